//! Looks at a table's points without solving them: is each valid, how many rows has it, and what will it cost?
//!
//! A long table takes seconds or minutes just to look through. So what must be quick goes by a
//! sample: cutting the table into shards, and refusing to play it.

use std::ops::Range;

use super::costs::{BlockCost, Costs, golden_share, pieces};
use super::grid::Grid;
use super::plan::Order;
use crate::error::{Error, Fault, MOST_DIAGNOSTICS, Result, with_commas};
use crate::models::Cost;
use crate::scenario::{Invalid, Limits};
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
pub(super) enum Depth {
    EveryPoint,
    Sample,
}

pub(crate) struct Survey {
    /// Whether every point has been checked. If not, `rows` is an estimate, and `invalid` is only of the sample.
    pub(crate) is_complete: bool,
    pub(crate) rows: u64,
    pub(crate) invalid: InvalidPoints,
    pub(super) costs: Costs,
    draws: f64,
}

fn sample_size(grid: &Grid) -> u64 {
    (ROWS_IN_SAMPLE / grid.most_rows_listed).clamp(SMALLEST_SAMPLE, MOST_BLOCKS)
}

fn needs_no_look(grid: &Grid) -> bool {
    grid.is_uniform() && grid.computation.simulation.is_none()
}

fn is_long(grid: &Grid) -> bool {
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
        let (rows, cost) = looked_at.map_err(|fault| grid.refusal(vec![(points / 2, fault)]))?;
        let mut sums = SurveySums::default();
        sums.add(0, points, PointSize { rows, cost, draws: 0.0 }, order);
        survey.add(sums);
        survey.costs.add_up();
        Ok(survey)
    }

    fn of_every_point(grid: &Grid, order: &Order, workers: &Workers) -> Result<Self> {
        let survey = Self::empty(grid, order, MOST_BLOCKS);
        let tasks = pieces(0..grid.computation.points, grid.points_at_once).map(Iterator::collect);
        survey.filled(grid, order, tasks, |_| 1, workers)
    }

    fn of_sample(grid: &Grid, order: &Order, workers: &Workers) -> Result<Self> {
        let survey = Self { is_complete: false, ..Self::empty(grid, order, sample_size(grid)) };
        let blocks: Vec<_> = pieces(0..grid.computation.points, survey.costs.block_len).collect();
        // The ends of a table are the likeliest to pass a limit, and the least like their neighbours in cost.
        let faults = look_at(grid, &[0, grid.computation.points - 1], |_, _| {})?.faults;
        if !faults.is_empty() {
            return Err(grid.refusal(faults));
        }
        let sampled = |block: u64| {
            let Range { start, end } = blocks[block as usize];
            start + (golden_share(block + 1) * (end - start) as f64) as u64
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
            return Err(grid.refusal(faults));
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
        self.rows += weight * rows;
        let weight = weight as f64;
        let added = BlockCost { shared: weight * cost.shared / order.group as f64, own: weight * own, most_rows: rows };
        self.draws += weight * draws;
        match self.blocks.last_mut() {
            Some((last, sum)) if *last == block => sum.add(added),
            _ => self.blocks.push((block, added)),
        }
    }
}

/// What one point that does not stop its table amounts to.
#[derive(Clone, Copy, Default)]
pub(super) struct PointSize {
    pub(super) rows: u64,
    pub(super) cost: Cost,
    /// The random draws of all its trials.
    pub(super) draws: f64,
}

/// The points that are skipped or left blank.
#[derive(Default)]
pub(crate) struct InvalidPoints {
    pub(crate) count: u64,
    /// The sum of their `shoe_chance`, if they have one.
    pub(crate) chance: Option<f64>,
    /// The number and the cause of the first few, in row order.
    pub(super) first: Vec<(u64, String)>,
}

impl InvalidPoints {
    const MOST_LISTED: usize = 100;

    fn add_chance(&mut self, chance: Option<f64>) {
        self.chance = chance.map(|chance| self.chance.unwrap_or(0.0) + chance).or(self.chance);
    }

    pub(super) fn merge(&mut self, others: Self) {
        self.count += others.count;
        self.add_chance(others.chance);
        self.first.extend(others.first);
        self.first.sort_by_key(|(number, _)| *number);
        self.first.truncate(Self::MOST_LISTED);
    }
}

#[derive(Default)]
pub(super) struct PointFindings {
    pub(super) invalid: InvalidPoints,
    /// What stops the table, with each point's number.
    pub(super) faults: Vec<(u64, Fault)>,
}

/// Hands `count` the size of each point, with its index among `numbers`. Ends early on many faults.
pub(super) fn look_at(grid: &Grid, numbers: &[u64], mut count: impl FnMut(usize, PointSize)) -> Result<PointFindings> {
    let (policy, points) = (grid.computation.invalid, grid.points(numbers)?);
    let mut found = PointFindings::default();
    for (index, &number) in numbers.iter().enumerate() {
        match grid.rows_and_cost(&points, index) {
            Ok((rows, cost)) => match draws(grid, number)? {
                Ok(draws) => count(index, PointSize { rows, cost, draws }),
                Err(fault) => found.faults.push((number, fault)),
            },
            Err(Fault { cause, fix }) if policy == Invalid::Error => {
                let fix = format!("{fix}; or, in a scenario, set invalid = \"skip\"");
                found.faults.push((number, Fault { cause, fix }));
            }
            Err(fault) => {
                found.invalid.count += 1;
                found.invalid.add_chance(grid.computation.shoe_chance(points.get(index)));
                found.invalid.first.push((number, fault.cause));
                count(index, PointSize { rows: u64::from(policy == Invalid::Blank), ..PointSize::default() });
            }
        }
        if found.faults.len() >= MOST_DIAGNOSTICS {
            break;
        }
    }
    Ok(found)
}

/// The random draws that playing a valid point takes, if it can be played.
#[inline]
fn draws(grid: &Grid, number: u64) -> Result<Result<f64, Fault>> {
    let Some(simulation) = grid.computation.simulation else { return Ok(Ok(0.0)) };
    let mut chunk = grid.chunk(vec![number])?;
    let per_trial = chunk.jobs().map(|mut job| grid.computation.model.draws_per_trial(&mut job)).sum();
    Ok(draws_within_limit(per_trial, simulation.trials, grid.limits))
}

/// How many random draws `simulate` may take for each unit of `--max-work`.
const DRAWS_FOR_A_POINT: f64 = 10.0;
const DRAWS_FOR_A_TABLE: f64 = 1000.0;

/// The draws that playing one point takes, unless they are too many.
pub(super) fn draws_within_limit(per_trial: f64, trials: u64, limits: Limits) -> Result<f64, Fault> {
    if per_trial.is_infinite() {
        let fix = "leave this point out, or leave out `simulate`";
        return Err(Fault::new("the game never ends, so `simulate` cannot play it", fix));
    }
    let (draws, limit) = (per_trial * trials as f64, DRAWS_FOR_A_POINT * limits.max_work as f64);
    if draws > limit {
        let fix = "use fewer trials or a shorter game, or raise the limit with --max-work";
        return Err(Fault::new(format!("`simulate` would take too long: {}", over(draws, limit)), fix));
    }
    Ok(draws)
}

fn check_whole_table(draws: f64, limits: Limits) -> Result<(), Fault> {
    let limit = DRAWS_FOR_A_TABLE * limits.max_work as f64;
    if draws > limit {
        let cause = format!("`simulate` would take too long for the whole table: {}", over(draws, limit));
        return Err(Fault::new(cause, "use fewer trials or fewer points, or raise the limit with --max-work"));
    }
    Ok(())
}

fn over(draws: f64, limit: f64) -> String {
    format!("about {draws:.1e} random draws, over the limit of {}", with_commas(limit as u128))
}
