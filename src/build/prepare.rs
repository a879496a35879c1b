//! Checks all that can be checked of a scenario before the work, and plans its computations.

use super::rehearse::{check_sizes, rehearse};
use crate::error::{Diagnostics, Result};
use crate::plan::{Grid, Plan};
use crate::scenario::{Limits, Scenario};
use crate::view::{Source, View};
use crate::workers::Workers;

/// A table with more points than this takes seconds just to look through.
const LONG: u64 = 1_000_000;

/// What a command will do with the plans.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Report,
    /// A shard draws no chart, so it need not look through a long table for their faults.
    Shard,
}

/// A plan for each computation, or all of the scenario's errors together.
pub(super) fn plans<'s>(
    scenario: &'s Scenario,
    purpose: Purpose,
    limits: Limits,
    workers: &Workers,
    mut errors: Diagnostics,
) -> Result<Vec<Plan<'s>>> {
    let mut plans = Vec::new();
    for view in &scenario.outline.views {
        if let Source::Computation(index) = view.source
            && !errors.is_full()
            && let Some(grid) = errors.attempt(Grid::within(&scenario.computations[index], limits))
        {
            plans.extend(plan(grid, view, purpose, limits, workers, &mut errors));
        }
    }
    errors.finish().map(|()| plans)
}

fn plan<'s>(
    grid: Grid<'s>,
    view: &View,
    purpose: Purpose,
    limits: Limits,
    workers: &Workers,
    errors: &mut Diagnostics,
) -> Option<Plan<'s>> {
    let (errors_before, is_long) = (errors.count(), grid.computation.points > LONG);
    check_sizes(grid.computation, view, errors);
    // A chart meets its limit long before the survey of a long table would end.
    if is_long && purpose == Purpose::Report && errors.count() == errors_before {
        rehearse(&grid, view, errors);
    }
    if errors.count() > errors_before {
        return None;
    }
    let plan = errors.attempt(Plan::new(grid, limits, workers))?;
    if !is_long {
        rehearse(&plan.grid, view, errors);
    }
    Some(plan)
}
