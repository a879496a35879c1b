//! Applies the codes in `rules`, such as `6D H17 DAS`, to each point.
//!
//! A parameter that is given as well, in the grid or in the cases, keeps its own value. If a code
//! says otherwise, the point is invalid.

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::axis::Axis;
use crate::chunk::Points;
use crate::error::{Fault, Result, quoted};
use crate::input::cases::{Coded, Empty, RuleCodes, not_offered};
use crate::value::Value;
use crate::value::spelling::Silence;

pub(crate) struct Expander {
    codes: RuleCodes,
    /// For each parameter: whether an axis sets it.
    is_given: Vec<bool>,
    /// What the table's `empty` makes of the parameters that codes may not otherwise leave out.
    unsaid: Vec<Coded>,
    /// The baseline case's codes, which are the defaults of a case that has none.
    inherited: Vec<Coded>,
}

/// What the codes make of a parameter that no axis sets.
pub(crate) enum Effect {
    Always(Value),
    Varies,
}

/// What the codes of all a table's points come to.
#[derive(Default)]
pub(crate) struct Expansion {
    /// Each parameter that only the codes set, in some point or in all.
    pub(crate) effects: Vec<(usize, Effect)>,
    /// For each parameter that must be given and is not, the first entry of the codes' axis that lacks it.
    pub(crate) lacking: Vec<(u64, Fault)>,
}

impl Expander {
    /// For a table that gives `rules`, with the axis that does.
    pub(crate) fn new<'a>(
        codes: RuleCodes,
        axes: &[&'a Axis],
        empty: Option<Empty>,
    ) -> Result<Option<(Self, &'a Axis)>> {
        let axis_of = |field: usize| axes.iter().copied().find(|axis| axis.fields.contains(&field));
        let Some(axis) = axis_of(codes.field) else { return Ok(None) };
        let of_baseline = match axis.cases().and_then(|cases| cases.baseline) {
            Some(case) => codes.read(&axis.value(case, codes.field)?).unwrap_or_default(),
            None => Vec::new(),
        };
        let parameters = codes.declaration.parameters.iter().enumerate();
        let unsaid = parameters.clone().filter_map(|(field, parameter)| {
            let value = match (parameter.shorthand.silence, empty?) {
                (Silence::UnclearInCodes(_), Empty::No) => not_offered(parameter)?,
                (Silence::UnclearInCodes(_), Empty::Default) => match of_baseline.iter().find(|own| own.field == field)
                {
                    Some(inherited) => inherited.value.clone(),
                    None => parameter.default(&|_| false)?,
                },
                _ => return None,
            };
            Some(Coded { field, value, code: None })
        });
        let is_given = parameters.map(|(field, _)| axis_of(field).is_some()).collect();
        let inherited = of_baseline.iter().map(|own| Coded { code: None, ..own.clone() }).collect();
        Ok(Some((Self { codes, is_given, unsaid: unsaid.collect(), inherited }, axis)))
    }

    fn settings(&self, codes: &Value) -> Result<Vec<Coded>, Fault> {
        let mut settings = match codes {
            Value::Empty if self.inherited.is_empty() => return Ok(Vec::new()),
            Value::Empty => self.inherited.clone(),
            _ => self.codes.read(codes)?,
        };
        for unsaid in &self.unsaid {
            if settings.iter().all(|own| own.field != unsaid.field) {
                settings.push(unsaid.clone());
            }
        }
        Ok(settings)
    }

    /// Goes through the axis of the codes. With `is_real_game`, even a point with no codes must give its decks.
    pub(crate) fn survey(&self, axis: &Axis, defaults: &[Value], is_real_game: bool) -> Result<Expansion> {
        let (parameters, own) = (self.codes.declaration.parameters, axis.index_of(self.codes.field));
        let (mut first, mut seen) = (None, FxHashSet::default());
        let (mut is_set, mut varies) = (vec![false; parameters.len()], vec![false; parameters.len()]);
        let mut lacking = vec![None; parameters.len()];
        axis.scan(|entry, values| {
            let is_bad_case = axis.cases().is_some() && values.last() != Some(&Value::Empty);
            if is_bad_case || !seen.insert(values[own].clone()) {
                return ControlFlow::Continue(());
            }
            let Ok(settings) = self.settings(&values[own]) else { return ControlFlow::Continue(()) };
            let coded = |field: usize| settings.iter().find(|own| own.field == field).map(|own| &own.value);
            let value = |field: usize| coded(field).unwrap_or(&defaults[field]);
            let first: &Vec<Value> = first.get_or_insert_with(|| (0..parameters.len()).map(value).cloned().collect());
            for (field, parameter) in parameters.iter().enumerate().filter(|(field, _)| !self.is_given[*field]) {
                is_set[field] |= coded(field).is_some();
                varies[field] |= *value(field) != first[field];
                let is_always_needed = is_real_game && matches!(parameter.shorthand.silence, Silence::Unclear(_));
                if coded(field).is_none()
                    && lacking[field].is_none()
                    && (values[own] != Value::Empty || is_always_needed)
                {
                    lacking[field] = self.codes.fault_of_silence(parameter).map(|fault| (entry, fault));
                }
            }
            ControlFlow::Continue(())
        })?;
        let effect = |(field, value)| (field, if varies[field] { Effect::Varies } else { Effect::Always(value) });
        let effects = first.into_iter().flatten().enumerate().filter(|(field, _)| is_set[*field]).map(effect);
        Ok(Expansion { effects: effects.collect(), lacking: lacking.into_iter().flatten().collect() })
    }

    /// Sets what each point's codes say, or marks the point as invalid. A bad case is left as it is.
    pub(crate) fn apply(&self, points: &mut Points, problem_field: usize) {
        let (mut settings_by_slot, field) = (FxHashMap::default(), self.codes.field);
        for index in 0..points.len() {
            let point = points.get(index);
            if *point.value(problem_field) != Value::Empty {
                continue;
            }
            let settings =
                settings_by_slot.entry(point.slot(field)).or_insert_with(|| self.settings(point.value(field)));
            let applied = match settings {
                Ok(settings) => settings.iter().try_for_each(|setting| self.set(points, index, setting)),
                Err(fault) => Err(fault.clone()),
            };
            if let Err(fault) = applied {
                points.mark_invalid(index, fault);
            }
        }
    }

    fn set(&self, points: &mut Points, index: usize, setting: &Coded) -> Result<(), Fault> {
        let own = points.get(index).value(setting.field);
        match &setting.code {
            _ if *own == setting.value => {}
            _ if !self.is_given[setting.field] => points.set(index, setting.field, setting.value.clone()),
            None => {}
            Some(code) => {
                let [codes, name] =
                    [self.codes.field, setting.field].map(|field| self.codes.declaration.parameters[field].name);
                let cause = format!("the code {} in `{codes}` contradicts `{name}`, which is {own}", quoted(code));
                return Err(Fault::new(cause, format!("make them agree, or leave out the code or `{name}`")));
            }
        }
        Ok(())
    }
}
