//! Declares a model's words, parameters, row keys and results once, as Rust types.
//!
//! Each macro defines a type for the model's code, and from the same lines the declaration that
//! checks input, heads columns and writes the help. A field's doc comment is its help text.

mod keys;
mod lists;
mod parameters;
mod results;
mod values;
mod words;

pub(crate) use keys::{KeyValue, Keys, keys};
pub(crate) use lists::{joined, total_len};
pub(crate) use parameters::{ParameterList, Parameters, checked, declaration_of_field, parameters};
pub(crate) use results::{ResultColumn, ResultValue, Results, results, unit_of};
pub(crate) use values::{ParameterValue, Payout, Probability, WholeOrInfinite, WholeOrNone};
pub(crate) use words::{Words, words};
