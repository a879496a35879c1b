//! Formulas: the language of `compute`, `filter` and a summary's `values`.
//!
//! | step | module | gives |
//! |---|---|---|
//! | split the text | `tokens` | words, numbers and signs |
//! | read the grammar | `parser` | a `syntax` tree |
//! | find the columns and check the types | `checker`, with `calls` and `comparisons` | an `expression` |
//! | work it out for a row | `evaluation`, with `rounding` | a value |

mod aggregate;
mod calls;
mod checked;
mod checker;
mod comparisons;
mod evaluation;
mod expression;
mod parser;
mod rounding;
mod syntax;
mod tokens;

pub(crate) use aggregate::{Aggregate, Statistic};
pub(crate) use checked::Formula;
pub(crate) use checker::{Groups, read_formula};
