//! From a checked computation to numbered points, their order, their cost and their shards.
//!
//! A point's *number* is where it stands in row order, and its *position* where it stands in work order.

mod batch;
mod costs;
mod cuts;
mod findings;
mod fingerprint;
mod grid;
mod limits;
mod located;
mod order;
mod pieces;
mod play_limits;
mod released;
mod selection;
mod shard;
mod survey;
mod table_plan;

pub(crate) use cuts::Cuts;
pub(crate) use fingerprint::{fingerprint, fingerprint_in};
pub(crate) use grid::Grid;
pub(crate) use limits::grid_within;
pub(crate) use located::located;
pub(crate) use order::Cutting;
pub(crate) use pieces::pieces;
pub(crate) use play_limits::draws_within_limit;
pub(crate) use selection::Selection;
pub(crate) use shard::Shard;
pub(crate) use survey::Depth;
pub(crate) use table_plan::Plan;
