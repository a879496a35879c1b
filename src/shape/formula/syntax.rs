//! A formula as it was written, before its names and types are checked.

use std::cmp::Ordering;
use std::ops::Range;

use crate::error::Fault;

/// Some bytes of a formula's text.
pub(super) type Stretch = Range<usize>;

/// What is wrong with a formula, and where in its text.
pub(super) struct Mistake {
    pub(super) fault: Fault,
    pub(super) at: Stretch,
}

impl Mistake {
    pub(super) fn new(cause: impl Into<String>, fix: impl Into<String>, at: &Stretch) -> Self {
        Self { fault: Fault::new(cause, fix), at: at.clone() }
    }
}

pub(super) struct Node {
    pub(super) term: Term,
    pub(super) at: Stretch,
}

/// A run of operators of one rank is a list, so a long sum is no deeper than a short one.
pub(super) enum Term {
    /// As typed, so that it can be compared exactly with a parameter.
    Number(String),
    Text(String),
    Flag(bool),
    Empty,
    Column(String),
    Negated(Box<Node>),
    Arithmetic(Box<Node>, Vec<(Operator, Node)>),
    Comparison(Relation, Box<[Node; 2]>),
    Not(Box<Node>),
    Logic(Connective, Vec<Node>),
    Call(String, Vec<Node>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    /// Whether it asks which side is the greater.
    pub(super) fn is_ordering(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }

    #[inline]
    pub(super) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Connective {
    And,
    Or,
}

impl Connective {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::And => "and",
            Self::Or => "or",
        }
    }
}
