//! The costs by which release 0.1.0 cut shards, so that a sweep which it began can be finished.
//!
//! A cut can fall on a tie, so even the order of these sums must stay as it is.

use std::ops::Range;

use super::grid::Grid;
use super::order::Order;
use super::pieces::pieces;
use crate::chunk::Wanted;
use crate::error::Result;
use crate::games::sim::Seed;
use crate::models::{self, Cache, Progress, Trials};
use crate::scenario::Invalid;
use crate::workers::Workers;

const MOST_BLOCKS: u64 = 1 << 16;
const NANOSECONDS_PER_DRAW: f64 = 5.0;
const NANOSECONDS_PER_ROW: f64 = 20.0;

pub(super) struct ReleasedCosts {
    points: u64,
    block_len: u64,
    /// The cost before each block, and last the total.
    before: Vec<f64>,
}

impl ReleasedCosts {
    pub(super) fn new(grid: &Grid, order: &Order, workers: &Workers) -> Result<Self> {
        let (points, is_played) = (grid.computation.points, grid.computation.simulation.is_some());
        let group = if is_played { 1 } else { order.group };
        let block_len = (points / group).div_ceil(MOST_BLOCKS) * group;

        let has_bad_cases = grid.computation.has_bad_cases();
        let cost_of_each = models::released::uniform_cost(grid.computation.model.declaration());
        let cost_of_block = |block: Range<u64>, cache: &mut Cache| match cost_of_each {
            Some(each) if !is_played && !has_bad_cases => Ok((0.0, each * (block.end - block.start) as f64)),
            _ => shared_and_own_cost(grid, order, block, cache),
        };
        let cost_of_blocks = |blocks: Range<u64>, cache: &mut Cache| {
            pieces(blocks, block_len).map(|block| cost_of_block(block, cache)).collect::<Result<Vec<_>>>()
        };
        let mut before = vec![0.0];
        let tasks = pieces(0..points, grid.points_at_once.div_ceil(block_len) * block_len);
        workers.in_order(tasks, cost_of_blocks, |costs| {
            costs.into_iter().for_each(|(shared, own)| before.push(before[before.len() - 1] + shared + own));
            Ok(true)
        })?;
        Ok(Self { points, block_len, before })
    }

    pub(super) fn total(&self) -> f64 {
        self.before[self.before.len() - 1]
    }

    /// The position between two blocks that comes nearest to having this cost before it.
    pub(super) fn position_at(&self, cost: f64) -> u64 {
        let block = self.before.partition_point(|&before| before <= cost).saturating_sub(1);
        let is_nearer_next = self.before.get(block + 1).is_some_and(|after| after - cost < cost - self.before[block]);
        self.points.min((block as u64 + u64::from(is_nearer_next)).saturating_mul(self.block_len))
    }
}

fn shared_and_own_cost(grid: &Grid, order: &Order, block: Range<u64>, cache: &mut Cache) -> Result<(f64, f64)> {
    let (mut shared, mut own) = (0.0, 0.0);
    for positions in pieces(block, grid.points_at_once) {
        let numbers = order.numbers(positions);
        let points = grid.points(&numbers)?;
        for (index, &number) in numbers.iter().enumerate() {
            let rows = match grid.rows_and_cost(&points, index) {
                Ok((rows, _)) => {
                    let cost = models::released::cost(grid.computation.model.declaration(), points.get(index));
                    shared += cost.shared / order.group as f64;
                    own += cost.own;
                    own += NANOSECONDS_PER_DRAW * draws(grid, number, cache)?;
                    rows
                }
                Err(_) => u64::from(grid.computation.invalid == Invalid::Blank),
            };
            own += NANOSECONDS_PER_ROW * (1 + rows) as f64;
        }
    }
    Ok((shared, own))
}

/// The release counted the draws for every result, and solved the game where that took it.
fn draws(grid: &Grid, number: u64, cache: &mut Cache) -> Result<f64> {
    let (model, Some(simulation)) = (grid.computation.model, grid.computation.simulation) else { return Ok(0.0) };
    let every_result = Trials::new(simulation.trials, Seed::new(0), Wanted::first(model.declaration().outputs.len()));
    let mut chunk = grid.chunk(vec![number])?;
    let per_trial = chunk.jobs().first_mut().map_or(0.0, |job| {
        let once_solved = model.draws_once_solved(job, &every_result, cache, &Progress::default());
        once_solved.unwrap_or_else(|| model.draws_per_trial(job))
    });
    Ok(per_trial * simulation.trials as f64)
}
