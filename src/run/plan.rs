//! Checks all that can be checked of a scenario before the work, and settles the order of that work.
//!
//! A point has a *number*, its place among the rows, and a *position*, its place in the work. They differ where
//! points share work. In `grid = { peek = [true, false], decks = [6, 8] }` the rows run through the decks for each
//! rule. The work runs through the rules for each shoe, so positions 0 to 3 are the points 0, 2, 1 and 3.

use std::ops::Range;

use super::Builder;
use super::costs::pieces;
use super::grid::{Grid, Selection};
use super::survey::Survey;
use crate::batch::{Batch, Column, Condition};
use crate::chunk::Nesting;
use crate::declare::Parameter;
use crate::error::{Diagnostics, Result};
use crate::report::view::{Expectation, Outline, RowSource, View};
use crate::report::{Collector, Matcher, check_chart_size, matches_no_row};
use crate::scenario::{Axis, Computation, Invalid, Scenario};
use crate::shape::{self, Pivot, Pivoting};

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
    /// How many tables of its report have `simulate`.
    pub(super) simulated_tables: u64,
}

impl Builder<'_> {
    /// A plan for each computation, or all of the scenario's errors together.
    pub(super) fn plans<'s>(
        &self,
        scenario: &'s Scenario,
        purpose: Purpose,
        mut errors: Diagnostics,
    ) -> Result<Vec<Plan<'s>>> {
        let plans = scenario.outline.views.iter().filter_map(|view| match view.source {
            RowSource::Computation(index) if !errors.is_full() => {
                let grid = errors.attempt(Grid::new(&scenario.computations[index], self.limits))?;
                self.plan(grid, scenario, view, purpose, &mut errors)
            }
            _ => None,
        });
        let plans = plans.collect();
        errors.finish().map(|()| plans)
    }

    fn plan<'s>(
        &self,
        grid: Grid<'s>,
        Scenario { outline, computations, .. }: &Scenario,
        view: &View,
        purpose: Purpose,
        errors: &mut Diagnostics,
    ) -> Option<Plan<'s>> {
        let (computation, steps, errors_before) = (grid.computation, &view.steps, errors.count());
        let (is_report, is_slow) = (purpose == Purpose::Report, computation.points > SLOW_TO_SURVEY);
        check_sizes(computation, view, errors);
        // A chart meets its limit long before the survey of a long table would end.
        if is_slow && is_report && errors.count() == errors_before {
            rehearse(&grid, outline, view, errors);
        }
        if errors.count() > errors_before {
            return None;
        }
        let mut order = Order::sharing_work(computation);
        let limit = steps.limit.filter(|_| is_report && steps.sort.is_empty() && steps.summary.is_none());
        // A few rows cost less than the whole table even if they share nothing. A filter may need any number.
        let is_few = |limit: u64| steps.filter.is_none() && limit < computation.points / order.group;
        let stops_early = limit.is_some_and(|limit| order.is_row_order() || is_few(limit));
        if stops_early && !order.is_row_order() {
            order = Order::of_axes(computation, long_axes(computation).collect(), 1);
        }
        // The report counts the points that are skipped or blank, which takes a look at every one.
        let needs_all = is_report && !(stops_early && computation.invalid == Invalid::Error);
        let survey = errors.attempt(Survey::new(&grid, &order, needs_all, &self.workers))?;
        if !is_slow {
            rehearse(&grid, outline, view, errors);
        }
        let simulated_tables = computations.iter().filter(|own| own.simulation.is_some()).count() as u64;
        Some(Plan { computation, survey, stops_early, grid, order, simulated_tables })
    }
}

impl Plan<'_> {
    pub(super) fn all_work(&self) -> Range<u64> {
        0..self.computation.points
    }

    /// The rows of a few points from all through the table, without their results.
    pub(crate) fn sample_of_rows(&self) -> Result<Batch> {
        let step = self.computation.points.div_ceil(POINTS_IN_SAMPLE);
        let numbers = pieces(self.all_work(), step).map(|numbers| numbers.start.midpoint(numbers.end - 1));
        Ok(self.grid.batch(&mut self.grid.chunk(numbers.collect())?))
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
    if !computation.model.declaration().shares_work {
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
        Self { nestings: axes.iter().map(|&axis| computation.nesting(axis)).collect(), axes, group }
    }

    pub(super) fn is_row_order(&self) -> bool {
        self.axes.is_sorted()
    }

    /// The numbers of the points at some positions.
    pub(super) fn numbers(&self, positions: impl Iterator<Item = u64>) -> Vec<u64> {
        let number = |mut rest: u64| {
            let mut number = 0;
            for axis in self.nestings.iter().rev() {
                (number, rest) = (number + rest % axis.len * axis.stride, rest / axis.len);
            }
            number
        };
        if self.is_row_order() { positions.collect() } else { positions.map(number).collect() }
    }

    pub(super) fn position(&self, number: u64) -> u64 {
        if self.is_row_order() {
            return number;
        }
        self.nestings.iter().fold(0, |position, axis| position * axis.len + axis.entry(number))
    }
}

/// Refuses the summary, the pivot and the charts that the lengths of the axes alone show to be too large.
fn check_sizes(computation: &Computation, view: &View, errors: &mut Diagnostics) {
    let every_point_has_a_row =
        computation.invalid == Invalid::Error && computation.filters.iter().all(Option::is_none);
    let values_on_own_axis = |field: usize| values_on_own_axis(computation, field);
    if let Some(summary) = view.steps.summary.as_ref().filter(|_| every_point_has_a_row && view.steps.filter.is_none())
    {
        errors.attempt(summary.check_size(summary.by.iter().filter_map(|&field| values_on_own_axis(field)).product()));
    }
    if !every_point_has_a_row || !view.steps.keeps_all_rows() {
        return;
    }
    if let Some(pivot) = view.pivot.as_ref().filter(|_| view.is_published) {
        let columns: u64 = pivot.across.iter().filter_map(|&field| values_on_own_axis(field)).product();
        let size = shape::check_pivot_size(computation.points.div_ceil(columns), columns);
        errors.attempt(size.map_err(|fault| pivot.refuse(fault)));
    }
    for chart in &view.charts {
        let is_tested = |field: usize| chart.conditions.iter().any(|condition| condition.field == field);
        let is_countable = chart.conditions.iter().all(|condition| values_on_own_axis(condition.field).is_some());
        if is_countable && !view.schema[chart.x].is_worked_out() {
            let least_values = |field| values_on_own_axis(field).filter(|_| !is_tested(field)).unwrap_or(1);
            let least_rows = Selection::meeting(computation, &chart.conditions).len();
            errors.attempt(check_chart_size(chart, &least_values, least_rows));
        }
    }
}

/// How many values a field has, if the grid gives it an axis to itself.
fn values_on_own_axis(computation: &Computation, field: usize) -> Option<u64> {
    let axis = computation.axes.iter().find(|axis| axis.fields == [field]);
    axis.filter(|axis| axis.values().is_some()).map(Axis::len)
}

/// Runs a table's charts, pivot and expectations over its rows before there are any results, so that their faults show
/// before the work. Rows that steps may drop are judged when they are reached.
fn rehearse(grid: &Grid, outline: &Outline, view: &View, errors: &mut Diagnostics) {
    if !view.steps.keeps_all_rows() {
        return;
    }
    let is_known = |field: usize| !view.schema[field].is_worked_out();
    let can_be_placed = |pivot: &&Pivot| pivot.across.iter().chain(&pivot.leading).all(|&field| is_known(field));
    if let Some(pivot) = view.pivot.as_ref().filter(|_| view.is_published).filter(can_be_placed) {
        errors.attempt(rehearse_pivot(grid, view, pivot));
    }
    for chart in view.charts.iter().filter(|chart| chart.placing_fields().all(is_known)) {
        let mut collector = Collector::new(outline, view, chart);
        let collected = visit(grid, view, &chart.conditions, |batch| collector.add(batch).map(|()| true));
        errors.attempt(collected.and_then(|()| collector.check()));
    }
    for index in errors.attempt(unmatched_expectations(grid, view)).unwrap_or_default() {
        errors.absorb(matches_no_row(&view.expectations[index]));
    }
}

fn rehearse_pivot(grid: &Grid, view: &View, pivot: &Pivot) -> Result<()> {
    // The axes alone may show that each point gets a cell of its own, within the limits.
    let has_own_cells = view.model.keys.is_empty() && view.rows_are_distinct && pivot.keeps_rows_apart(&view.schema);
    let columns: Option<u64> = pivot.across.iter().map(|&field| values_on_own_axis(grid.computation, field)).product();
    if has_own_cells && columns.is_some_and(|own| shape::check_pivot_size(grid.computation.points / own, own).is_ok()) {
        return Ok(());
    }
    let mut pivoting = Pivoting::new(pivot, &view.schema, &std::env::temp_dir());
    visit(grid, view, &[], |batch| pivoting.add(batch).map(|()| true))?;
    pivoting.finish(b'.')?.emit_rows(&mut |_| Ok(()))
}

/// The indices of the expectations that no row can match.
fn unmatched_expectations(grid: &Grid, view: &View) -> Result<Vec<usize>> {
    let is_known = |condition: &Condition| !view.schema[condition.field].is_worked_out();
    let mut is_sought: Vec<bool> =
        view.expectations.iter().map(|sought| sought.conditions.iter().all(is_known)).collect();
    let matcher = Matcher::new(&view.expectations, &view.schema);
    // A search ticks off every expectation that it meets, so many of them cost little more than one.
    for (index, Expectation { conditions, .. }) in view.expectations.iter().enumerate() {
        if !is_sought[index] {
            continue;
        }
        let is_whole_table =
            !conditions.is_empty() && Selection::meeting(grid.computation, conditions).len() == grid.computation.points;
        visit(grid, view, conditions, |batch| {
            batch.rows().for_each(|row| matcher.each_match(row, |found| is_sought[found] = false));
            Ok(is_sought[index] || (is_whole_table && is_sought.contains(&true)))
        })?;
        if is_whole_table {
            break;
        }
    }
    Ok((0..is_sought.len()).filter(|&index| is_sought[index]).collect())
}

/// Visits at least the rows that meet the conditions, until `look` returns false.
fn visit(
    grid: &Grid,
    view: &View,
    conditions: &[Condition],
    mut look: impl FnMut(&Batch) -> Result<bool>,
) -> Result<()> {
    let selection = Selection::meeting(grid.computation, conditions);
    // A point may have thousands of rows, so the number of points taken at once follows the rows that they gave.
    let (mut start, mut points_at_once) = (0, 1);
    while start < selection.len() {
        let end = selection.len().min(start + points_at_once);
        let mut batch = grid.batch(&mut grid.chunk(selection.numbers(start..end))?);
        batch.columns.resize(view.schema.fields.len(), Column::Absent);
        if !look(&batch)? {
            break;
        }
        let has_room = batch.len < Batch::USUAL_LEN && 2 * points_at_once <= grid.points_at_once;
        (start, points_at_once) = (end, if has_room { 2 * points_at_once } else { points_at_once.div_ceil(2) });
    }
    Ok(())
}
