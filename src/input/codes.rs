//! The codes in `rules`, such as `6D H17 DAS`, which set other parameters of their point.
//!
//! A parameter that is given as well, in the grid or in the cases, keeps its own value. If a code says otherwise, the
//! point is invalid.

use rustc_hash::FxHashMap;

use crate::chunk::Points;
use crate::declare::{Declaration, Domain, Origin, Parameter, SetOthers, Setting};
use crate::error::{Fault, quoted};
use crate::value::Value;
use crate::value::spelling::Silence;

/// What an empty cell under a parameter means, and what it means that codes say nothing of `DAS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Empty {
    Default,
    Above,
    No,
}

/// A parameter's value where its rule is not offered, if it is such a rule.
///
/// Beside the flags, those are the parameters for which `no` is the default. So `surrender` is one, but `double_on`
/// is not: an empty cell there means no limit on doubling, if anything.
pub(super) fn not_offered(parameter: &Parameter) -> Option<Value> {
    let no = parameter.read("no", Origin::Typed).ok()?;
    (matches!(parameter.domain, Domain::Flag) || parameter.default(&|_| false).as_ref() == Some(&no)).then_some(no)
}

/// A [`Setting`] that its parameter has read.
#[derive(Clone)]
pub(crate) struct Coded {
    pub(crate) field: usize,
    pub(crate) value: Value,
    pub(super) code: Option<String>,
}

/// The value that some settings give a parameter.
pub(crate) fn coded(settings: &[Coded], field: usize) -> Option<&Value> {
    settings.iter().find(|own| own.field == field).map(|own| &own.value)
}

#[derive(Clone, Copy)]
pub(crate) struct RuleCodes {
    declaration: &'static Declaration,
    /// The parameter that holds the codes.
    pub(crate) field: usize,
    set_others: SetOthers,
}

impl RuleCodes {
    /// A model has one such parameter at most.
    pub(crate) fn of(declaration: &'static Declaration) -> Option<Self> {
        let mut parameters = declaration.parameters.iter().enumerate();
        parameters.find_map(|(field, own)| Some(Self { declaration, field, set_others: own.sets_others? }))
    }

    pub(super) fn read(self, codes: &Value) -> Result<Vec<Coded>, Fault> {
        let Value::Text(text) = codes else { return Ok(Vec::new()) };
        let read = |Setting { parameter, value, code }| {
            let field = self.declaration.parameter(parameter).expect("a code sets a parameter of its own model");
            Ok(Coded { field, value: self.declaration.parameters[field].read(&value, Origin::Typed)?, code })
        };
        (self.set_others)(text)?.into_iter().map(read).collect()
    }

    /// Why codes may not leave out this parameter, if they may not.
    pub(crate) fn fault_of_silence(self, parameter: &Parameter) -> Option<Fault> {
        let (Silence::UnclearInCodes(fix) | Silence::Unclear(fix)) = parameter.shorthand.silence else { return None };
        let codes = self.declaration.parameters[self.field].name;
        Some(Fault::new(format!("`{codes}` has no code for `{}`, and nothing else gives it", parameter.name), fix))
    }
}

/// Applies the codes to a table's points.
pub(crate) struct Expander {
    codes: RuleCodes,
    /// For each parameter: whether an axis sets it.
    is_given: Vec<bool>,
    /// What the table's `empty` makes of the parameters that codes may not otherwise leave out.
    unsaid: Vec<Coded>,
    /// What the baseline case's codes set, as the defaults of a case that has none.
    inherited: Vec<Coded>,
}

impl Expander {
    pub(crate) fn new(codes: RuleCodes, is_given: Vec<bool>, of_baseline: &Value, empty: Option<Empty>) -> Self {
        let mut inherited = codes.read(of_baseline).unwrap_or_default();
        inherited.iter_mut().for_each(|own| own.code = None);
        let unsaid = codes.declaration.parameters.iter().enumerate().filter_map(|(field, parameter)| {
            let value = match empty.filter(|_| matches!(parameter.shorthand.silence, Silence::UnclearInCodes(_)))? {
                Empty::No => not_offered(parameter),
                Empty::Default => coded(&inherited, field).cloned().or_else(|| parameter.default(&|_| false)),
                Empty::Above => None,
            };
            Some(Coded { field, value: value?, code: None })
        });
        Self { codes, is_given, unsaid: unsaid.collect(), inherited }
    }

    /// All that one point's codes come to.
    pub(crate) fn settings(&self, codes: &Value) -> Result<Vec<Coded>, Fault> {
        let mut settings = match codes {
            Value::Empty if self.inherited.is_empty() => return Ok(Vec::new()),
            Value::Empty => self.inherited.clone(),
            _ => self.codes.read(codes)?,
        };
        let unsaid: Vec<_> = self.unsaid.iter().filter(|own| coded(&settings, own.field).is_none()).cloned().collect();
        settings.extend(unsaid);
        Ok(settings)
    }

    /// Sets what each point's codes say, or marks the point as invalid. A bad case is left as it is.
    pub(crate) fn apply(&self, points: &mut Points, problem_field: usize) {
        let (mut settings_by_slot, field) = (FxHashMap::default(), self.codes.field);
        for index in 0..points.len() {
            let point = points.get(index);
            if *point.value(problem_field) != Value::Empty {
                continue;
            }
            let applied =
                match settings_by_slot.entry(point.slot(field)).or_insert_with(|| self.settings(point.value(field))) {
                    Ok(settings) => settings.iter().try_for_each(|setting| self.set(points, index, setting)),
                    Err(fault) => Err(fault.clone()),
                };
            applied.unwrap_or_else(|fault| points.mark_invalid(index, fault));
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
