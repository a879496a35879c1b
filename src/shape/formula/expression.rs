//! A formula whose names and types are checked, in the form that is worked out for each row.

use super::syntax::{Connective, Operator, Relation, Stretch};
use crate::value::Value;

/// Those that can fail for some row keep their place in the text.
pub(super) enum Expression {
    Number(f64),
    /// Text, a flag, nothing, or a value as a parameter reads it.
    Constant(Value),
    Column(usize),
    /// A column of words that stand for numbers, with the number of each.
    NumberedWords(usize, Vec<f64>),
    Arithmetic(Box<Expression>, Vec<(Operator, Expression)>, Stretch),
    Function(fn(f64) -> f64, Box<Expression>, Stretch),
    /// A number, and the digits to round it to.
    Round(Box<[Expression; 2]>, Stretch),
    /// The least or the greatest, by the function that picks it from two.
    Extreme(fn(f64, f64) -> f64, Vec<Expression>),
    Comparison(Relation, Box<[Expression; 2]>),
    Not(Box<Expression>),
    Logic(Connective, Vec<Expression>),
    IsEmpty(Box<Expression>),
    If(Box<[Expression; 3]>),
    Switch(Box<Switch>),
}

pub(super) struct Switch {
    pub(super) subject: Expression,
    /// Each key, and its value.
    pub(super) arms: Vec<[Expression; 2]>,
    pub(super) default: Option<Expression>,
    pub(super) at: Stretch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Flag,
    Text,
    /// Of `empty` itself, which may stand for any other.
    Empty,
}

impl Type {
    /// The type of what may be either, if there is one.
    pub(super) fn shared_with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Empty, only) | (only, Self::Empty) => Some(only),
            _ => (self == other).then_some(self),
        }
    }

    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Flag => "true or false",
            Self::Text => "text",
            Self::Empty => "empty",
        }
    }
}
