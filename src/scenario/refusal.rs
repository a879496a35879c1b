//! Why a part of a scenario could not be read.

use std::fmt;
use std::ops::Range;

use serde::de::{self, Expected};

use crate::error::Fault;

/// Names a value of the document by its address, since spans may be shared.
pub(super) type Part = usize;

/// Serde's error. The value that it first passes through gives it its place.
#[derive(Debug)]
pub(super) enum Refusal {
    /// A wrong value, with how to put it right.
    Wrong(String),
    EmptyList,
    Missing(&'static str),
    Repeated(&'static str),
    Unknown(&'static [&'static str]),
    /// Without a fault, it only follows from one that was reported.
    Placed {
        part: Part,
        fault: Option<(Fault, Range<usize>)>,
    },
}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(fix: T) -> Self {
        Self::Wrong(fix.to_string())
    }

    fn invalid_length(_: usize, _: &dyn Expected) -> Self {
        Self::EmptyList
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Self::Unknown(known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Missing(key)
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::Repeated(key)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self:?}")
    }
}

impl std::error::Error for Refusal {}
