//! The columns of a list of cases, and the parameters that the grid sets beside them.

use crate::declare::Parameter;
use crate::value::Value;
use crate::value::spelling::Question;

/// A parameter that the grid sets.
pub(crate) struct GridParameter {
    pub(crate) field: usize,
    /// Its value, if it has just one.
    pub(crate) only: Option<Value>,
}

#[derive(Clone, Copy)]
pub(crate) struct CaseColumn<'a> {
    /// Its place among a point's fields: the model's parameters, then `labels`, then `numbers`.
    pub(crate) field: usize,
    pub(crate) name: &'a str,
    pub(crate) holds: Holds,
    /// Its header names a rule, such as `H17`, so its cells may say yes or no.
    pub(crate) question: Option<&'static Question>,
}

#[derive(Clone, Copy)]
pub(crate) enum Holds {
    Parameter(&'static Parameter),
    Label,
    Number,
}

impl CaseColumn<'_> {
    pub(crate) fn of_parameter(field: usize, parameter: &'static Parameter) -> Self {
        Self { field, name: parameter.name, holds: Holds::Parameter(parameter), question: None }
    }

    pub(crate) fn parameter(&self) -> Option<&'static Parameter> {
        match self.holds {
            Holds::Parameter(parameter) => Some(parameter),
            Holds::Label | Holds::Number => None,
        }
    }
}
