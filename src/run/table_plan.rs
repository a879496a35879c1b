use std::ops::Range;

use super::findings::look_at;
use super::grid::Grid;
use super::located::located;
use super::order::{Cutting, Order};
use super::pieces::pieces;
use super::survey::{Depth, Survey};
use crate::batch::Batch;
use crate::error::Result;
use crate::scenario::Computation;
use crate::workers::Workers;

/// A prime, so that the points do not fall in with an axis.
const POINTS_IN_SAMPLE: u64 = 7;

/// A computation that is ready to run.
pub(crate) struct Plan<'a> {
    pub(crate) computation: &'a Computation,
    pub(crate) grid: Grid<'a>,
    pub(crate) order: Order,
    pub(crate) survey: Survey,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(grid: Grid<'a>, depth: Depth, cutting: Cutting, workers: &Workers) -> Result<Self> {
        let (computation, order) = (grid.computation, Order::new(grid.computation, cutting));
        let survey = Survey::new(&grid, &order, depth, workers)?;
        Ok(Self { computation, grid, order, survey })
    }

    pub(crate) fn all_work(&self) -> Range<u64> {
        0..self.computation.points
    }

    /// Checks some points that are about to be evaluated, unless the survey has done so.
    pub(crate) fn check_unsurveyed(&self, work: Range<u64>) -> Result<()> {
        if self.survey.is_complete {
            return Ok(());
        }
        for positions in pieces(work, self.grid.points_at_once) {
            let faults = look_at(&self.grid, &self.order.numbers(positions), |_, _| {})?.faults;
            if !faults.is_empty() {
                return Err(located(&self.grid, faults));
            }
        }
        Ok(())
    }

    /// The rows of a few points from all through the table, without their results.
    pub(crate) fn sample_of_rows(&self) -> Result<Batch> {
        let step = self.computation.points.div_ceil(POINTS_IN_SAMPLE);
        let numbers = pieces(self.all_work(), step).map(|numbers| numbers.start.midpoint(numbers.end - 1));
        Ok(self.grid.batch(self.grid.chunk(numbers.collect())?))
    }

    /// The first few invalid points, each as `decks = 1, removed_5 = 5: why`.
    pub(crate) fn first_invalid_points(&self) -> Result<Vec<String>> {
        let (numbers, causes): (Vec<u64>, Vec<&String>) =
            self.survey.invalid.first.iter().map(|(number, cause)| (*number, cause)).unzip();
        let points = self.grid.describe(&numbers)?;
        Ok(points.iter().zip(causes).map(|(point, cause)| format!("{point}: {cause}")).collect())
    }
}
