//! The steps that turn a model's rows into the table that was asked for. None knows a grid or a game.
//!
//! | step | holds at most |
//! |---|---|
//! | compute, filter, limit | one batch |
//! | summary | 1,000,000 groups, and 20,000,000 figures for them |
//! | sort | 16 MB of rows; the rest wait in a temporary file |
//! | pivot | the same, and 8 MB of cells that are being joined |

mod formula;
mod pivot;
mod rows;
mod sort;
mod steps;
mod summary;

pub(crate) use formula::{Formula, Groups, Logic, read_formula, read_logic};
pub(crate) use pivot::{MOST_COLUMNS, Pivot, Pivoting, check_pivot_size};
pub(crate) use rows::Spool;
pub(crate) use sort::SortKey;
pub(crate) use steps::{Computed, Shaping, Steps};
pub(crate) use summary::Summary;
