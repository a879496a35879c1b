//! From a checked table to numbered points, in row order and in work order.

mod batch;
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
use crate::scenario::{Computation, Limits};
use crate::workers::Workers;

/// A table whose every point has been checked and counted.
pub struct Plan<'a> {
    pub computation: &'a Computation,
    pub grid: Grid<'a>,
    pub order: Order,
    pub survey: Survey,
}

impl<'a> Grid<'a> {
    /// The grid of a computation that is not absurdly large. This looks at few of its points.
    pub fn within(computation: &'a Computation, limits: Limits) -> Result<Self> {
        let grid = Self::new(computation)?;
        limits::check(&grid, limits)?;
        Ok(grid)
    }
}

impl<'a> Plan<'a> {
    pub fn new(grid: Grid<'a>, limits: Limits, workers: &Workers) -> Result<Self> {
        let (computation, order) = (grid.computation, Order::new(grid.computation));
        let survey = Survey::new(&grid, &order, limits, workers)?;
        Ok(Self { computation, grid, order, survey })
    }

    pub fn all_work(&self) -> Range<u64> {
        0..self.computation.points
    }
}
