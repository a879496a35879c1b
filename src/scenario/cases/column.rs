//! The columns of a list of cases, and the parameters that the grid sets beside them.

use crate::table::Parameter;
use crate::value::Value;
use crate::value::spelling::Question;

/// A parameter that the grid sets.
pub(in crate::scenario) struct GridParameter {
    pub(in crate::scenario) field: usize,
    /// Its value, if it has just one.
    pub(in crate::scenario) only: Option<Value>,
}

#[derive(Clone, Copy)]
pub(super) struct CaseColumn<'a> {
    /// Its place among a point's fields: the model's parameters, then `labels`, then `numbers`.
    pub(super) field: usize,
    pub(super) name: &'a str,
    pub(super) holds: Holds,
    /// Its header names a rule, such as `H17`, so its cells may say yes or no.
    pub(super) question: Option<&'static Question>,
}

#[derive(Clone, Copy)]
pub(super) enum Holds {
    Parameter(&'static Parameter),
    Label,
    Number,
}

impl CaseColumn<'_> {
    pub(super) fn of_parameter(field: usize, parameter: &'static Parameter) -> Self {
        Self { field, name: parameter.name, holds: Holds::Parameter(parameter), question: None }
    }

    pub(super) fn parameter(&self) -> Option<&'static Parameter> {
        match self.holds {
            Holds::Parameter(parameter) => Some(parameter),
            Holds::Label | Holds::Number => None,
        }
    }
}
