//! The steps that turn a model's rows into the table that was asked for. None knows a grid or a game.
//!
//! | step | holds at most |
//! |---|---|
//! | formula, filter, limit | one batch |
//! | summary | 1,000,000 groups |
//! | sort, pivot | 16 MB of rows; the rest wait in a temporary file |

mod codec;
mod pivot;
mod sort;
mod sorter;
mod spool;
mod steps;

pub(crate) use pivot::{MOST_COLUMNS, Pivot, Pivoting, check_size};
pub(crate) use sort::SortKey;
pub(crate) use spool::Spool;
pub(crate) use steps::{Shaping, Steps};
