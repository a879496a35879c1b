//! Adds up what a table's points amount to, before any work starts.
//!
//! A long table takes seconds or minutes just to look through. So what must be quick goes by a
//! sample: cutting the table into shards, and refusing to play it.

use super::costs::{BlockCost, Costs};
use super::findings::{InvalidPoints, PointFindings, PointSize, look_at};
use super::grid::Grid;
use super::located::located;
use super::order::Order;
use super::pieces::pieces;
use super::play_limits::check_whole_table;
use crate::error::{Error, Fault, MOST_DIAGNOSTICS, Result};
use crate::scenario::Invalid;
use crate::workers::Workers;

/// Costs are kept for at most this many stretches of work order, and a sample has a point from each.
const MOST_BLOCKS: u64 = 1 << 16;

/// Where points list many rows the sample is smaller, so that it lists about this many in all.
const ROWS_IN_SAMPLE: u64 = 1 << 21;
const SMALLEST_SAMPLE: u64 = 1 << 10;

const NANOSECONDS_PER_DRAW: f64 = 5.0;
const NANOSECONDS_PER_ROW: f64 = 20.0;

/// How closely a long table is looked at. Of a short one, every point is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    EveryPoint,
    Sample,
}

pub(crate) struct Survey {
    /// Whether every point has been checked. If not, `rows` and `invalid` are only of the sample.
    pub(super) is_complete: bool,
    pub(crate) rows: u64,
    pub(crate) invalid: InvalidPoints,
    pub(crate) costs: Costs,
    draws: f64,
}

fn sample_size(grid: &Grid) -> u64 {
    (ROWS_IN_SAMPLE / grid.most_rows_listed).clamp(SMALLEST_SAMPLE, MOST_BLOCKS)
}

fn needs_no_look(grid: &Grid) -> bool {
    grid.is_uniform() && grid.computation.simulation.is_none()
}

pub(super) fn is_long(grid: &Grid) -> bool {
    !needs_no_look(grid) && grid.computation.points > 2 * sample_size(grid)
}

impl Survey {
    pub(super) fn new(grid: &Grid, order: &Order, depth: Depth, workers: &Workers) -> Result<Self> {
        let refuse = |fault: Fault| Error::input(fault.at(&grid.computation.span));
        if needs_no_look(grid) {
            return Self::of_alike_points(grid, order);
        }
        let is_long = is_long(grid);
        if is_long && (depth == Depth::Sample || grid.computation.simulation.is_some()) {
            let sample = Self::of_sample(grid, order, workers)?;
            check_whole_table(sample.draws, grid.limits).map_err(refuse)?;
            if depth == Depth::Sample {
                return Ok(sample);
            }
        }
        let survey = Self::of_every_point(grid, order, workers)?;
        // A long table has been judged by its sample, as it is in each of its shards.
        if !is_long {
            check_whole_table(survey.draws, grid.limits).map_err(refuse)?;
        }
        survey.check_has_rows(grid).map_err(refuse)?;
        Ok(survey)
    }

    /// In rough nanoseconds on one core.
    pub(crate) fn cost(&self) -> f64 {
        self.costs.total()
    }

    fn empty(grid: &Grid, order: &Order, most_blocks: u64) -> Self {
        // Playing a point dwarfs any work that it shares.
        let group = if grid.computation.simulation.is_some() { 1 } else { order.group };
        let costs = Costs::new(grid.computation.points, group, most_blocks, grid.most_points_in_chunk);
        Self { is_complete: true, rows: 0, invalid: InvalidPoints::default(), costs, draws: 0.0 }
    }

    fn of_alike_points(grid: &Grid, order: &Order) -> Result<Self> {
        let (mut survey, points) = (Self::empty(grid, order, 1), grid.computation.points);
        // A fraction's cost may grow along an axis, so neither end stands for the rest as well as the middle.
        let looked_at = grid.rows_and_cost(&grid.points(&[points / 2])?, 0);
        let (rows, cost) = looked_at.map_err(|fault| located(grid, vec![(points / 2, fault)]))?;
        let mut sums = SurveySums::default();
        sums.add(0, points, PointSize { rows, cost, draws: 0.0 }, order);
        survey.add(sums);
        survey.costs.add_up();
        Ok(Self { rows: points, ..survey })
    }

    fn of_every_point(grid: &Grid, order: &Order, workers: &Workers) -> Result<Self> {
        let survey = Self::empty(grid, order, MOST_BLOCKS);
        let tasks = pieces(0..grid.computation.points, grid.points_at_once).map(Iterator::collect);
        survey.filled(grid, order, tasks, |_| 1, workers)
    }

    pub(super) fn of_sample(grid: &Grid, order: &Order, workers: &Workers) -> Result<Self> {
        let survey = Self { is_complete: false, ..Self::empty(grid, order, sample_size(grid)) };
        let blocks: Vec<_> = pieces(0..grid.computation.points, survey.costs.block_len).collect();
        let sampled = |block: u64| {
            let positions = &blocks[block as usize];
            let len = positions.end - positions.start;
            // The ends of a table are the likeliest to pass a limit. Elsewhere, steps of the golden
            // ratio keep the sample from falling in with an axis.
            let turn = u128::from(block.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let is_last = positions.end == grid.computation.points;
            positions.start + if is_last { len - 1 } else { ((turn * u128::from(len)) >> 64) as u64 }
        };
        let tasks = pieces(0..blocks.len() as u64, grid.points_at_once).map(|some| some.map(sampled).collect());
        let mut survey = survey.filled(grid, order, tasks, |block| blocks[block].end - blocks[block].start, workers)?;
        survey.costs.allow_for_rows(grid.most_rows_listed);
        Ok(survey)
    }

    /// Looks at the points at some rising positions, each of which stands for `weight(its block)` points.
    fn filled(
        mut self,
        grid: &Grid,
        order: &Order,
        tasks: impl Iterator<Item = Vec<u64>> + Send,
        weight: impl Fn(usize) -> u64 + Sync,
        workers: &Workers,
    ) -> Result<Self> {
        let block_len = self.costs.block_len;
        let look = |positions: Vec<u64>, (): &mut ()| {
            let mut sums = SurveySums::default();
            let findings = look_at(grid, &order.numbers(positions.iter().copied()), |index, size| {
                let block = (positions[index] / block_len) as usize;
                sums.add(block, weight(block), size, order);
            })?;
            Ok((sums, findings))
        };
        let mut faults = Vec::new();
        workers.in_order(tasks, look, |(sums, findings): (SurveySums, PointFindings)| {
            self.add(sums);
            self.invalid.merge(findings.invalid);
            faults.extend(findings.faults);
            Ok(faults.len() < MOST_DIAGNOSTICS)
        })?;
        if !faults.is_empty() {
            return Err(located(grid, faults));
        }
        self.costs.add_up();
        Ok(self)
    }

    fn add(&mut self, sums: SurveySums) {
        self.rows += sums.rows;
        self.draws += sums.draws;
        sums.blocks.into_iter().for_each(|(block, cost)| self.costs.add(block, cost));
    }

    fn check_has_rows(&self, grid: &Grid) -> Result<(), Fault> {
        let blank_rows = if grid.computation.invalid == Invalid::Blank { self.invalid.count } else { 0 };
        if self.rows > blank_rows || self.invalid.count == grid.computation.points {
            return Ok(());
        }
        let keys = grid.computation.model.declaration().keys.iter().zip(&grid.computation.filters);
        let named = keys.filter(|(_, filter)| filter.is_some());
        let meanings: String = named.map(|(key, _)| format!(" `{}`: {}", key.name, key.about)).collect();
        let fix = format!("keep values that can occur.{meanings}");
        Err(Fault::new("the row keys named in the grid leave no possible row", fix.trim_end_matches('.')))
    }
}

/// What some neighbouring points add to a survey.
#[derive(Default)]
struct SurveySums {
    rows: u64,
    draws: f64,
    blocks: Vec<(usize, BlockCost)>,
}

impl SurveySums {
    /// Counts a point that stands for `weight` points of its block.
    #[inline]
    fn add(&mut self, block: usize, weight: u64, PointSize { rows, cost, draws }: PointSize, order: &Order) {
        let own = cost.own + NANOSECONDS_PER_DRAW * draws + NANOSECONDS_PER_ROW * (1 + rows) as f64;
        let weight = weight as f64;
        let added = BlockCost { shared: weight * cost.shared / order.group as f64, own: weight * own, most_rows: rows };
        self.rows += rows;
        self.draws += weight * draws;
        match self.blocks.last_mut() {
            Some((last, sum)) if *last == block => sum.add(added),
            _ => self.blocks.push((block, added)),
        }
    }
}
