//! A parameter whose text sets others, as `rules = "6D H17"` does.
//!
//! A parameter that is given as well, in the grid or in the cases, keeps its own value. If a code
//! says otherwise, the point is invalid.

use rustc_hash::FxHashMap;

use super::axis::Axis;
use crate::chunk::Points;
use crate::declare::{Declaration, Origin, SetOthers, Setting};
use crate::error::{Fault, Result, quoted};
use crate::value::Value;

pub(crate) struct Expander {
    declaration: &'static Declaration,
    /// The parameter that sets the others.
    field: usize,
    set_others: SetOthers,
    /// For each parameter: whether an axis sets it.
    is_given: Vec<bool>,
}

/// A [`Setting`] that its parameter has read.
struct ReadSetting {
    field: usize,
    value: Value,
    code: Option<String>,
}

/// What the expanded text makes of a parameter that no axis sets.
pub(crate) enum Effect {
    Always(Value),
    Varies,
}

impl Expander {
    /// For a table that gives such a parameter. A model has one at most.
    pub(crate) fn new(declaration: &'static Declaration, axes: &[&Axis]) -> Option<Self> {
        let mut parameters = declaration.parameters.iter().enumerate();
        let (field, set_others) = parameters.find_map(|(field, parameter)| Some((field, parameter.sets_others?)))?;
        let is_on_axis = |field: usize| axes.iter().any(|axis| axis.fields.contains(&field));
        let is_given = (0..declaration.parameters.len()).map(is_on_axis).collect();
        is_on_axis(field).then_some(Self { declaration, field, set_others, is_given })
    }

    fn settings(&self, value: &Value) -> Result<Vec<ReadSetting>, Fault> {
        let Value::Text(text) = value else { return Ok(Vec::new()) };
        let read = |Setting { parameter, value, code }| {
            let field = self.declaration.parameter(parameter).expect("a code sets a parameter of its own model");
            Ok(ReadSetting { field, value: self.declaration.parameters[field].read(&value, Origin::Typed)?, code })
        };
        (self.set_others)(text)?.into_iter().map(read).collect()
    }

    /// Each parameter that only the text sets, in some point or in all.
    pub(crate) fn effects(&self, axes: &[&Axis], defaults: &[Value]) -> Result<Vec<(usize, Effect)>> {
        let axis = axes.iter().find(|axis| axis.fields.contains(&self.field)).expect("the parameter is given");
        let (mut first, mut is_set) = (None, vec![false; self.is_given.len()]);
        let mut varies = is_set.clone();
        for text in axis.distinct_values(self.field)? {
            let mut values = defaults[..self.is_given.len()].to_vec();
            for setting in self.settings(&text).unwrap_or_default() {
                is_set[setting.field] = !self.is_given[setting.field];
                values[setting.field] = setting.value;
            }
            let first = first.get_or_insert_with(|| values.clone());
            (0..values.len()).for_each(|field| varies[field] |= values[field] != first[field]);
        }
        let effect = |(field, value)| (field, if varies[field] { Effect::Varies } else { Effect::Always(value) });
        Ok(first.into_iter().flatten().enumerate().filter(|(field, _)| is_set[*field]).map(effect).collect())
    }

    /// Sets what each point's text says, or marks the point as invalid. A bad case is left as it is.
    pub(crate) fn apply(&self, points: &mut Points, problem_field: usize) {
        let mut settings_by_slot = FxHashMap::default();
        for index in 0..points.len() {
            let point = points.get(index);
            if *point.value(problem_field) != Value::Empty {
                continue;
            }
            let settings = settings_by_slot
                .entry(point.slot(self.field))
                .or_insert_with(|| self.settings(point.value(self.field)));
            let applied = match settings {
                Ok(settings) => settings.iter().try_for_each(|setting| self.set(points, index, setting)),
                Err(fault) => Err(fault.clone()),
            };
            if let Err(fault) = applied {
                points.mark_invalid(index, fault);
            }
        }
    }

    fn set(&self, points: &mut Points, index: usize, setting: &ReadSetting) -> Result<(), Fault> {
        let own = points.get(index).value(setting.field);
        match &setting.code {
            _ if *own == setting.value => {}
            _ if !self.is_given[setting.field] => points.set(index, setting.field, setting.value.clone()),
            None => {}
            Some(code) => {
                let [shorthand, name] =
                    [self.field, setting.field].map(|field| self.declaration.parameters[field].name);
                let cause = format!("the code {} in `{shorthand}` contradicts `{name}`, which is {own}", quoted(code));
                return Err(Fault::new(cause, format!("make them agree, or leave out the code or `{name}`")));
            }
        }
        Ok(())
    }
}
