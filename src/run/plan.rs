//! Checks all that can be checked of a scenario before the work, and settles the order of that work.
//!
//! A point has a *number*, its place among the rows, and a *position*, its place in the work. They differ where
//! points share work. In `grid = { peek = [true, false], decks = [6, 8] }` the rows run through the decks for each
//! rule. The work runs through the rules for each shoe, so positions 0 to 3 are the points 0, 2, 1 and 3.

use std::ops::Range;

use super::costs::pieces;
use super::grid::Grid;
use super::rehearse::{check_sizes, rehearse};
use super::survey::{Depth, Survey, look_at};
use crate::batch::Batch;
use crate::chunk::Nesting;
use crate::declare::Parameter;
use crate::error::{Diagnostics, Result};
use crate::report::view::{Outline, RowSource, View};
use crate::scenario::{Axis, Computation, Invalid, Limits, Scenario};
use crate::workers::Workers;

/// A table with more points than this takes seconds just to look through.
const SLOW_TO_SURVEY: u64 = 1_000_000;

/// A prime, so that the points do not fall in with an axis.
const POINTS_IN_SAMPLE: u64 = 7;

/// What a command will do with the plans.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Report,
    /// A shard of a long table checks only a sample, and its own points as it comes to them.
    Shard,
}

/// A computation that is ready to run.
pub(crate) struct Plan<'a> {
    pub(crate) computation: &'a Computation,
    pub(crate) survey: Survey,
    /// The table has a `limit` that its first rows fill, so the rest need not be computed.
    pub(crate) stops_early: bool,
    pub(super) grid: Grid<'a>,
    pub(super) order: Order,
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
        if let RowSource::Computation(index) = view.source
            && !errors.is_full()
            && let Some(grid) = errors.attempt(Grid::within(&scenario.computations[index], limits))
        {
            plans.extend(rehearsed_plan(grid, &scenario.outline, view, purpose, workers, &mut errors));
        }
    }
    errors.finish().map(|()| plans)
}

fn rehearsed_plan<'s>(
    grid: Grid<'s>,
    outline: &Outline,
    view: &View,
    purpose: Purpose,
    workers: &Workers,
    errors: &mut Diagnostics,
) -> Option<Plan<'s>> {
    let (errors_before, is_slow) = (errors.count(), grid.computation.points > SLOW_TO_SURVEY);
    check_sizes(grid.computation, view, errors);
    // A chart meets its limit long before the survey of a long table would end.
    if is_slow && purpose == Purpose::Report && errors.count() == errors_before {
        rehearse(&grid, outline, view, errors);
    }
    if errors.count() > errors_before {
        return None;
    }
    let plan = errors.attempt(Plan::new(grid, view, purpose, workers))?;
    if !is_slow {
        rehearse(&plan.grid, outline, view, errors);
    }
    Some(plan)
}

impl<'a> Plan<'a> {
    fn new(grid: Grid<'a>, view: &View, purpose: Purpose, workers: &Workers) -> Result<Self> {
        let (computation, steps) = (grid.computation, &view.steps);
        let mut order = Order::sharing_work(computation);
        let limit =
            steps.limit.filter(|_| purpose == Purpose::Report && steps.sort.is_empty() && steps.summary.is_none());
        // A few rows cost less than the whole table even if they share nothing. A filter may need any number.
        let is_few = |limit: u64| steps.filter.is_none() && limit < computation.points / order.group;
        let stops_early = limit.is_some_and(|limit| order.is_row_order() || is_few(limit));
        if stops_early && !order.is_row_order() {
            order = Order::of_axes(computation, long_axes(computation).collect(), 1);
        }
        // The report counts the points that are skipped or blank, which takes a look at every one.
        let needs_all = purpose == Purpose::Report && !(stops_early && computation.invalid == Invalid::Error);
        let survey = Survey::new(&grid, &order, if needs_all { Depth::EveryPoint } else { Depth::Sample }, workers)?;
        Ok(Self { computation, survey, stops_early, grid, order })
    }

    pub(super) fn all_work(&self) -> Range<u64> {
        0..self.computation.points
    }

    /// Checks some points that are about to be evaluated, unless the survey has done so.
    pub(super) fn check_unsurveyed(&self, numbers: &[u64]) -> Result<()> {
        if self.survey.is_complete {
            return Ok(());
        }
        let faults = look_at(&self.grid, numbers, |_, _| {})?.faults;
        if faults.is_empty() { Ok(()) } else { Err(self.grid.refusal(faults)) }
    }

    /// The rows of a few points from all through the table, without their results.
    pub(crate) fn sample_of_rows(&self) -> Result<Batch> {
        let step = self.computation.points.div_ceil(POINTS_IN_SAMPLE);
        let numbers = pieces(self.all_work(), step).map(|numbers| numbers.start.midpoint(numbers.end - 1));
        Ok(self.grid.batch(self.grid.chunk(numbers.collect())?))
    }
}

/// The order in which a table's points are worked on.
#[derive(Clone)]
pub(super) struct Order {
    /// The table's axes that have more than one entry, by their indices, slowest first.
    pub(super) axes: Vec<usize>,
    nestings: Vec<Nesting>,
    /// How many neighbouring points share their work.
    pub(super) group: u64,
}

/// How much of what varies along an axis is something that shared work depends on. Slowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sharing {
    All,
    Some,
    Nothing,
}

fn sharing(computation: &Computation, axis: &Axis) -> Sharing {
    if !computation.model.shares_work() {
        return Sharing::All;
    }
    let varying = axis.fields.iter().filter(|&&field| axis.constant(field).is_none());
    let parameters = varying.filter_map(|&field| computation.model.declaration().parameters.get(field));
    let (shared, own): (Vec<&Parameter>, Vec<_>) = parameters.partition(|parameter| parameter.shares_work);
    match (shared.is_empty(), own.is_empty()) {
        (true, _) => Sharing::Nothing,
        (false, false) => Sharing::Some,
        (false, true) => Sharing::All,
    }
}

fn long_axes(computation: &Computation) -> impl Iterator<Item = usize> {
    (0..computation.axes.len()).filter(|&axis| computation.axes[axis].len() > 1)
}

impl Order {
    /// The axes on which shared work depends are the slowest.
    pub(super) fn sharing_work(computation: &Computation) -> Self {
        let sharing = |&axis: &usize| sharing(computation, &computation.axes[axis]);
        let mut axes: Vec<usize> = long_axes(computation).collect();
        axes.sort_by_key(sharing);
        let within_group = axes.iter().filter(|axis| sharing(axis) == Sharing::Nothing);
        let group = within_group.map(|&axis| computation.axes[axis].len()).product();
        Self::of_axes(computation, axes, group)
    }

    /// The order that a part names, if those are this table's axes.
    pub(super) fn named(computation: &Computation, axes: &[usize]) -> Option<Self> {
        let mut sorted = axes.to_vec();
        sorted.sort_unstable();
        sorted.into_iter().eq(long_axes(computation)).then(|| Self::of_axes(computation, axes.to_vec(), 1))
    }

    fn of_axes(computation: &Computation, axes: Vec<usize>, group: u64) -> Self {
        Self { nestings: axes.iter().map(|&axis| Axis::nesting(&computation.axes, axis)).collect(), axes, group }
    }

    pub(super) fn is_row_order(&self) -> bool {
        self.axes.is_sorted()
    }

    /// The numbers of the points at some positions.
    pub(super) fn numbers(&self, positions: impl Iterator<Item = u64>) -> Vec<u64> {
        if self.is_row_order() {
            positions.collect()
        } else {
            positions.map(|position| self.number(position)).collect()
        }
    }

    fn number(&self, position: u64) -> u64 {
        let (mut number, mut rest) = (0, position);
        for axis in self.nestings.iter().rev() {
            number += rest % axis.len * axis.stride;
            rest /= axis.len;
        }
        number
    }

    pub(super) fn position(&self, number: u64) -> u64 {
        if self.is_row_order() {
            return number;
        }
        self.nestings.iter().fold(0, |position, axis| position * axis.len + axis.entry(number))
    }
}
