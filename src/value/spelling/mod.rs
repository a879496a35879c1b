//! The ways in which people and spreadsheets write numbers, flags and names.

mod amounts;
mod dates;
mod numbers;
mod shorthand;
mod words;

pub use amounts::{CURRENCIES, amount};
pub use dates::{became_a_date, looks_like_date_or_time};
pub use numbers::{Notation, Reading, number};
pub use shorthand::{Question, Shorthand};
pub use words::{
    FALSE_WORDS, INFINITE_WORDS, TRUE_WORDS, flag, is_infinite, plain_name, trimmed, unguarded, would_run_as_formula,
};
