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

/// How many random draws `simulate` may take for each unit of `--max-work`.
const DRAWS_FOR_A_POINT: f64 = 10.0;
const DRAWS_FOR_A_TABLE: f64 = 1000.0;

/// How many invalid points a report lists.
const MOST_LISTED: usize = 100;

pub(crate) struct Survey {
    /// Whether every point has been checked. If not, the rows are an estimate, and the invalid points only the sample's.
    pub(crate) is_complete: bool,
    pub(crate) found: Findings,
    pub(crate) costs: Costs,
}

/// What some points come to.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) rows: u64,
    /// How many are skipped or left blank, and the sum of their `shoe_chance`, if they have one.
    pub(crate) invalid: u64,
    pub(super) invalid_chance: Option<f64>,
    /// The number and the cause of the first few of those, in row order.
    pub(super) first_invalid: Vec<(u64, String)>,
    /// The random draws of all their trials.
    draws: f64,
    /// What stops the table, with each point's number.
    faults: Vec<(u64, Fault)>,
}

impl Findings {
    fn add_chance(&mut self, chance: Option<f64>) {
        self.invalid_chance = chance.map(|chance| self.invalid_chance.unwrap_or(0.0) + chance).or(self.invalid_chance);
    }

    fn add(&mut self, others: Self) {
        self.rows += others.rows;
        self.invalid += others.invalid;
        self.add_chance(others.invalid_chance);
        self.first_invalid.extend(others.first_invalid);
        self.first_invalid.sort_by_key(|(number, _)| *number);
        self.first_invalid.truncate(MOST_LISTED);
        self.draws += others.draws;
        self.faults.extend(others.faults);
    }

    fn unless_faulty(self, grid: &Grid) -> Result<Self> {
        if self.faults.is_empty() { Ok(self) } else { Err(grid.refusal(self.faults)) }
    }
}

impl Survey {
    /// Of a short table, every point is looked at. Of a long one, only a sample is, unless it `needs_all`.
    pub(super) fn new(grid: &Grid, order: &Order, needs_all: bool, workers: &Workers) -> Result<Self> {
        let (computation, is_played) = (grid.computation, grid.computation.simulation.is_some());
        if grid.is_uniform() && !is_played {
            return Ok(Self { is_complete: true, ..Self::of(grid, order, Some(1), workers)? });
        }
        let size = (ROWS_IN_SAMPLE / grid.most_rows_listed).clamp(SMALLEST_SAMPLE, MOST_BLOCKS);
        let sample = (computation.points > 2 * size && (is_played || !needs_all)).then_some(size);
        if sample.is_some() {
            // The ends of a table are the likeliest to pass a limit, and the least like their neighbours in cost.
            check_points(grid, &[0, computation.points - 1])?;
        }
        let refuse = |cause: &str, fix: &str| Err(Error::input(Fault::new(cause, fix).at(&computation.span)));
        let mut survey = Self::of(grid, order, sample, workers)?;
        // A long table is judged by its sample, as it is in each of its shards.
        if let Some(over) = over(survey.found.draws, DRAWS_FOR_A_TABLE, grid.limits) {
            let fix = "use fewer trials or fewer points, or raise the limit with --max-work";
            return refuse(&format!("`simulate` would take too long for the whole table: {over}"), fix);
        }
        if needs_all && !survey.is_complete {
            survey = Self::of(grid, order, None, workers)?;
        }
        let Findings { rows, invalid, .. } = survey.found;
        let blank_rows = if computation.invalid == Invalid::Blank { invalid } else { 0 };
        if survey.is_complete && rows <= blank_rows && invalid < computation.points {
            let named =
                computation.model.declaration().keys.iter().zip(&computation.filters).filter(|own| own.1.is_some());
            let meanings: String = named.map(|(key, _)| format!(" `{}`: {}", key.name, key.about)).collect();
            let fix = format!("keep values that can occur.{meanings}");
            return refuse("the row keys named in the grid leave no possible row", fix.trim_end_matches('.'));
        }
        Ok(survey)
    }

    /// Looks at every point, or else at a sample of about this size, in which each stands for its block.
    fn of(grid: &Grid, order: &Order, sample: Option<u64>, workers: &Workers) -> Result<Self> {
        let points = grid.computation.points;
        // Playing a point dwarfs any work that it shares.
        let group = if grid.computation.simulation.is_some() { 1 } else { order.group };
        let block_len = (points / group).div_ceil(sample.unwrap_or(MOST_BLOCKS)) * group;
        let stretch = if sample.is_some() { block_len } else { 1 };

        let look = |stretches: Range<u64>, (): &mut ()| {
            let weight = |index: u64| stretch.min(points - index * stretch);
            let position = |index: u64| index * stretch + (golden_share(index + 1) * weight(index) as f64) as u64;
            let (mut blocks, first) = (Vec::<(u64, BlockCost)>::new(), stretches.start);
            let found = look_at(grid, &order.numbers(stretches.map(position)), |index, rows, cost| {
                let (block, weight) = ((first + index) * stretch / block_len, weight(first + index));
                let [shared, own] = [cost.shared / order.group as f64, cost.own].map(|cost| weight as f64 * cost);
                match blocks.last_mut() {
                    Some((last, sum)) if *last == block => sum.add(BlockCost { shared, own, most_rows: rows }),
                    _ => blocks.push((block, BlockCost { shared, own, most_rows: rows })),
                }
                weight
            })?;
            Ok((found, blocks))
        };
        let (mut found, mut blocks) =
            (Findings::default(), vec![BlockCost::default(); points.div_ceil(block_len) as usize]);
        workers.in_order(pieces(0..points.div_ceil(stretch), grid.points_at_once), look, |(own, own_blocks)| {
            own_blocks.into_iter().for_each(|(block, cost)| blocks[block as usize].add(cost));
            found.add(own);
            Ok(found.faults.len() < MOST_DIAGNOSTICS)
        })?;
        let rows_missed = if sample.is_some() { grid.most_rows_listed } else { 1 };
        let costs = Costs::new(points, group, block_len, blocks, grid.most_points_in_chunk, rows_missed);
        Ok(Self { is_complete: sample.is_none(), found: found.unless_faulty(grid)?, costs })
    }
}

/// Refuses those of some points that stop their table.
pub(super) fn check_points(grid: &Grid, numbers: &[u64]) -> Result<()> {
    look_at(grid, numbers, |_, _, _| 1)?.unless_faulty(grid).map(drop)
}

/// Hands `count` each point's index among `numbers`, its rows and its cost, and is told how many points it stands for.
/// Ends early on many faults.
fn look_at(grid: &Grid, numbers: &[u64], mut count: impl FnMut(u64, u64, Cost) -> u64) -> Result<Findings> {
    let (policy, points, mut found) = (grid.computation.invalid, grid.points(numbers)?, Findings::default());
    for (index, &number) in numbers.iter().enumerate() {
        let mut rows = 0;
        let looked_at = match grid.list_rows((&points, index), Some(&grid.request), &mut |_| rows += 1) {
            _ if found.faults.len() >= MOST_DIAGNOSTICS => break,
            Ok(cost) => draws(grid, number)?.map(|draws| (rows, cost, draws)),
            Err(Fault { cause, fix }) if policy == Invalid::Error => {
                Err(Fault { cause, fix: format!("{fix}; or, in a scenario, set invalid = \"skip\"") })
            }
            Err(fault) => {
                found.invalid += 1;
                found.add_chance(grid.computation.shoe_chance(points.get(index)));
                found.first_invalid.push((number, fault.cause));
                Ok((u64::from(policy == Invalid::Blank), Cost::default(), 0.0))
            }
        };
        match looked_at {
            Ok((rows, Cost { shared, own }, draws)) => {
                let own = own + NANOSECONDS_PER_DRAW * draws + NANOSECONDS_PER_ROW * (1 + rows) as f64;
                let weight = count(index as u64, rows, Cost { shared, own });
                found.rows += weight * rows;
                found.draws += weight as f64 * draws;
            }
            Err(fault) => found.faults.push((number, fault)),
        }
    }
    Ok(found)
}

/// The random draws that playing a valid point takes, if it can be played.
fn draws(grid: &Grid, number: u64) -> Result<Result<f64, Fault>> {
    let Some(simulation) = grid.computation.simulation else { return Ok(Ok(0.0)) };
    let mut chunk = grid.chunk(vec![number])?;
    let per_trial = chunk.jobs().map(|rows| grid.computation.model.draws_per_trial(rows)).sum();
    Ok(draws_within_limit(per_trial, simulation.trials, grid.limits))
}

/// The draws that playing one point takes, unless they are too many.
pub(super) fn draws_within_limit(per_trial: f64, trials: u64, limits: Limits) -> Result<f64, Fault> {
    if per_trial.is_infinite() {
        let fix = "leave this point out, or leave out `simulate`";
        return Err(Fault::new("the game never ends, so `simulate` cannot play it", fix));
    }
    let Some(over) = over(per_trial * trials as f64, DRAWS_FOR_A_POINT, limits) else {
        return Ok(per_trial * trials as f64);
    };
    let fix = "use fewer trials or a shorter game, or raise the limit with --max-work";
    Err(Fault::new(format!("`simulate` would take too long: {over}"), fix))
}

/// Says by how much so many draws pass their limit, if they do.
fn over(draws: f64, draws_per_step: f64, limits: Limits) -> Option<String> {
    let limit = draws_per_step * limits.max_work as f64;
    (draws > limit).then(|| format!("about {draws:.1e} random draws, over the limit of {}", with_commas(limit as u128)))
}
