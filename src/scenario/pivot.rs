//! Reads a table's `pivot`, and settles the order of its rows and columns.

use super::conditions::{distinct_fields, field_that};
use super::placed::Placed;
use super::sections::PivotSection;
use crate::error::{Diagnostics, Fault};
use crate::report::view::{RowOrder, View};
use crate::schema::{Field, Role, Schema};
use crate::shape::Pivot;

/// With `show`, the shown columns head the rows. Otherwise those that identify a row do.
pub(super) fn read(section: &Placed<PivotSection>, view: &View, errors: &mut Diagnostics) -> Option<Pivot> {
    let (schema, has_show) = (&view.schema, view.has_show);
    let can_go_across = |name: &str| {
        let fits = |field: &Field| has_show || field.identifies || matches!(field.role, Role::Formula(_));
        field_that(schema, name, fits, "a parameter of the grid, a column of `cases`, a row key or a computed column")
    };
    let across = distinct_fields("across", &section.value.across.0, can_go_across, errors);
    let value = errors.keep(section.value.value.read(|name| {
        let fits = |field: &Field| has_show || field.is_worked_out() || matches!(field.role, Role::CaseNumber);
        field_that(schema, name, fits, "a result or a computed column")
    }))?;
    if across.contains(&value) {
        let fault = Fault::new("the pivot's `value` is also in `across`", "name another column for the cells");
        errors.push(fault.at(&section.value.value.span));
    }

    let problem = schema.problem().filter(|problem| view.written.contains(problem));
    let heads_rows = |field: &usize| {
        let is_used = across.contains(field) || *field == value || Some(*field) == problem;
        !is_used && (has_show || schema[*field].identifies || matches!(schema[*field].role, Role::ShoeChance))
    };
    let leading: Vec<usize> = view.written.iter().copied().filter(heads_rows).collect();

    let mut pivot = Pivot {
        rows_by_appearance: leading.clone(),
        rows_by_value: Vec::new(),
        columns_by_value: Vec::new(),
        across,
        value,
        leading,
        problem,
        span: section.span.clone(),
    };
    if view.order == RowOrder::Grid && pivot.across.iter().all(|&field| schema[field].identifies) {
        follow_the_grid(&mut pivot, schema, has_show);
    }
    Some(pivot)
}

/// Orders wide columns, and rows too if they can be, as the grid does. First appearance would differ
/// from that wherever rows are missing.
fn follow_the_grid(pivot: &mut Pivot, schema: &Schema, has_show: bool) {
    // A row key has no axis, and rises by itself. Positions come in the schema in the axes' order, before the keys.
    let ordering_field = |field: &usize| schema[*field].position.unwrap_or(*field);
    let mut across: Vec<usize> = pivot.across.iter().map(ordering_field).collect();
    across.sort_by_key(|&field| (matches!(schema[field].role, Role::Key(_)), field));
    pivot.columns_by_value = across;

    if has_show || !pivot.keeps_rows_apart(schema) {
        return;
    }
    // Where one column of a list of cases goes across, cases that agree in the others share a row.
    let shares_axis_with_across = |field: &usize| pivot.columns_by_value.contains(&ordering_field(field));
    let (rest_of_list, others): (Vec<usize>, Vec<usize>) =
        pivot.leading.iter().partition(|field| shares_axis_with_across(field));
    pivot.rows_by_appearance = rest_of_list;
    pivot.rows_by_value = others.iter().map(ordering_field).collect();
    pivot.rows_by_value.sort_by_key(|&field| (matches!(schema[field].role, Role::Key(_)), field));
    pivot.rows_by_value.dedup();
}
