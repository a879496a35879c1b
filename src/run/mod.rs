//! Takes a checked scenario to a finished report.
//!
//! | file | job |
//! |---|---|
//! | `commands` | what each command does with each scenario |
//! | `plan`, `survey`, `costs`, `rehearse` | all that can be known and refused before any work |
//! | `grid`, `batch` | from a point's number to its rows, and from those to columns |
//! | `results`, `agreement` | has the model solve and play the points, on every thread |
//! | `flow` | carries the rows through a table's steps to its files |
//! | `parts`, `merge` | a sweep that is cut into shards |

mod agreement;
mod batch;
mod commands;
mod costs;
mod flow;
mod grid;
mod merge;
mod parts;
mod plan;
mod rehearse;
mod results;
mod survey;

pub use agreement::Comparison;
pub(crate) use commands::{Builder, Listener, Publishing, ResultSource};
pub use flow::unrounded;
pub(crate) use parts::Shard;
pub(crate) use plan::Plan;
