//! Runs a table's charts, pivot and expectations over its rows before there are any results, so
//! that their faults show before the work. Rows that steps may drop are judged when they are reached.

use super::grid::{Grid, Selection};
use crate::batch::{Batch, Column, Condition};
use crate::error::{Diagnostics, Result};
use crate::report::view::{Expectation, Outline, View};
use crate::report::{Collector, Matcher, check_chart_size, matches_no_row};
use crate::scenario::{Axis, Computation, Invalid};
use crate::shape::{self, Pivot, Pivoting};

/// Refuses the pivot and the charts that the lengths of the axes alone show to be too large.
pub(super) fn check_sizes(computation: &Computation, view: &View, errors: &mut Diagnostics) {
    let every_point_has_a_row =
        computation.invalid == Invalid::Error && computation.filters.iter().all(Option::is_none);
    if !every_point_has_a_row || !view.steps.keeps_all_rows() {
        return;
    }
    let values_on_own_axis = |field: usize| values_on_own_axis(computation, field);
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

pub(super) fn rehearse(grid: &Grid, outline: &Outline, view: &View, errors: &mut Diagnostics) {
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
