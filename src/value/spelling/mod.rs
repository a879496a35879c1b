//! The ways in which people and spreadsheets write numbers, flags and names.

mod amounts;
mod dates;
mod numbers;
mod shorthand;
mod words;

pub(crate) use amounts::{CURRENCIES, amount};
pub(crate) use dates::{became_a_date, looks_like_date_or_time};
pub(crate) use numbers::{Notation, Reading, number};
pub(crate) use shorthand::{Question, Shorthand};
pub(crate) use words::{
    FALSE_WORDS, INFINITE_WORDS, TRUE_WORDS, flag, is_infinite, plain_name, trimmed, unguarded, would_run_as_formula,
};
