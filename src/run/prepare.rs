//! Checks all that can be checked of a scenario before the work, and plans its computations.

use std::path::Path;

use super::cutting_of_sweep;
use super::grid::Grid;
use super::limits::grid_within;
use super::order::Cutting;
use super::rehearse::{check_sizes, rehearse};
use super::survey::Depth;
use super::table_plan::Plan;
use crate::error::{Diagnostics, Result};
use crate::report::view::{RowSource, View};
use crate::scenario::{Limits, Scenario};
use crate::workers::Workers;

/// A table with more points than this takes seconds just to look through.
const LONG: u64 = 1_000_000;

/// What a command will do with the plans.
#[derive(Clone, Copy)]
pub(super) enum PlanPurpose<'a> {
    Report,
    /// Also to say which parts a merge lacks. That comes before a sweep's shards, so it finds their faults early.
    Merge {
        parts: &'a Path,
    },
    /// A shard of a long table checks only a sample, and its own points as it comes to them.
    Shard {
        parts: &'a Path,
    },
}

/// A plan for each computation, or all of the scenario's errors together.
pub(super) fn plans<'s>(
    scenario: &'s Scenario,
    purpose: PlanPurpose,
    limits: Limits,
    workers: &Workers,
    mut errors: Diagnostics,
) -> Result<Vec<Plan<'s>>> {
    let (depth, cutting) = match purpose {
        PlanPurpose::Report => (Depth::EveryPoint, Cutting::Current),
        PlanPurpose::Merge { parts } => (Depth::EveryPoint, cutting_of_sweep(parts, scenario)),
        PlanPurpose::Shard { parts } => (Depth::Sample, cutting_of_sweep(parts, scenario)),
    };
    let mut plans = Vec::new();
    for view in &scenario.outline.views {
        if let RowSource::Computation(index) = view.source
            && !errors.is_full()
            && let Some(grid) = errors.attempt(grid_within(&scenario.computations[index], limits))
        {
            plans.extend(plan(grid, view, depth, cutting, workers, &mut errors));
        }
    }
    errors.finish().map(|()| plans)
}

fn plan<'s>(
    grid: Grid<'s>,
    view: &View,
    depth: Depth,
    cutting: Cutting,
    workers: &Workers,
    errors: &mut Diagnostics,
) -> Option<Plan<'s>> {
    let (errors_before, is_long) = (errors.count(), grid.computation.points > LONG);
    check_sizes(grid.computation, view, errors);
    // A chart meets its limit long before the survey of a long table would end.
    if is_long && depth == Depth::EveryPoint && errors.count() == errors_before {
        rehearse(&grid, view, errors);
    }
    if errors.count() > errors_before {
        return None;
    }
    let plan = errors.attempt(Plan::new(grid, depth, cutting, workers))?;
    if !is_long {
        rehearse(&plan.grid, view, errors);
    }
    Some(plan)
}
