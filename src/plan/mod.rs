//! From a checked table to numbered points, in row order and in work order.

mod grid;
mod limits;
mod order;
mod shard;
mod survey;

use std::ops::Range;

pub use grid::Grid;
pub use order::{Order, Selection};
pub use shard::{Shard, fingerprint};
pub use survey::{Survey, pieces};

use crate::error::Result;
use crate::scenario::{Limits, Table};
use crate::workers::Workers;

/// A table whose every point has been checked and counted.
pub struct Plan<'a> {
    pub table: &'a Table,
    pub grid: Grid<'a>,
    pub order: Order,
    pub survey: Survey,
}

impl<'a> Plan<'a> {
    pub fn new(table: &'a Table, limits: Limits, workers: &Workers) -> Result<Self> {
        let (grid, order) = (Grid::new(table)?, Order::new(table));
        limits::check(&grid, limits)?;
        let survey = Survey::new(&grid, &order, limits, workers)?;
        Ok(Self { table, grid, order, survey })
    }

    pub fn all_work(&self) -> Range<u64> {
        0..self.table.points
    }
}
