use crate::error::Span;
use crate::rows::Condition;
use crate::value::Value;

/// Known figures that some rows must hold.
pub(crate) struct Expectation {
    pub(crate) span: Span,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) values: Vec<Expected>,
    pub(crate) source: Option<String>,
}

pub(crate) struct Expected {
    pub(crate) field: usize,
    pub(crate) span: Span,
    pub(crate) typed: String,
    pub(crate) value: Value,
    /// How far a number may be off. `None` if the value must match exactly, as text and fractions must.
    pub(crate) within: Option<f64>,
}
