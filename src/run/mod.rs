//! Evaluates a plan in parallel, and streams its rows in order or keeps them in a shard's part.

mod agreement;
mod baseline;
mod chunks;
mod evaluate;
mod part_file;
mod part_folder;
mod parts;
mod row_stream;
mod stored;

pub(crate) use agreement::Agreement;
pub use agreement::Comparison;
pub(crate) use chunks::Advance;
pub(crate) use parts::{ShardParts, cutting_of_sweep};
pub(crate) use row_stream::RowStream;
