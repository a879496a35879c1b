//! The `pivot` step: one column written wide, with a column for each value of `across`.
//!
//! The long rows are sorted by the wide row that they belong to, so a wide row's cells come together.

mod arrangement;
mod gathering;
mod headers;
mod wide;

pub(crate) use arrangement::{MOST_COLUMNS, Pivot, check_pivot_size};
pub(crate) use gathering::Pivoting;
