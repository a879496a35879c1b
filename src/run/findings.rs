//! Looks at points without solving them: is each valid, how many rows has it, and what will it cost?

use super::grid::Grid;
use super::play_limits::draws_within_limit;
use crate::error::{Fault, MOST_DIAGNOSTICS, Result};
use crate::models::Cost;
use crate::scenario::Invalid;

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
    let per_trial = chunk.jobs().iter_mut().map(|job| grid.computation.model.draws_per_trial(job)).sum();
    Ok(draws_within_limit(per_trial, simulation.trials, grid.limits))
}
