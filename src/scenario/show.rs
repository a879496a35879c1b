//! Reads which columns a table writes, and how: `columns`, `show`, `decimals`, `percent`, `fractions` and `pivot`.

use super::conditions::{distinct_fields, field_that};
use super::sections::{PivotSection, ShowSection, TableSection};
use crate::declare::{Declaration, Kind};
use crate::error::{Diagnostic, Diagnostics, Fault, quoted};
use crate::input::toml::{Placed, PlacedText, TextOr};
use crate::report::view::{RowOrder, View};
use crate::schema::{Field, Figure, Role, Schema};
use crate::shape::Pivot;
use crate::value::spelling;
use crate::value::style::{NumberFormat, NumberStyle};

/// Narrows the results among the written fields to those that `columns` names.
pub(super) fn choose_results(
    names: &[PlacedText],
    schema: &Schema,
    written: &mut Vec<usize>,
    errors: &mut Diagnostics,
) {
    let results = schema.those(|field| matches!(field.role, Role::Result(_, Figure::Exact)) && !field.is_hidden);
    let find = |typed: &str| {
        let found = results.clone().find(|&field| schema[field].name == spelling::plain_name(typed));
        found.ok_or_else(|| Fault::unknown("result column", typed, results.clone().map(|field| &*schema[field].name)))
    };
    let chosen = distinct_fields("columns", names, find, errors).into_iter().flat_map(|exact| schema.figures_of(exact));

    let is_result = |field: &usize| matches!(schema[*field].role, Role::Result(..));
    let comes_later =
        |field: &usize| is_result(field) || matches!(schema[*field].role, Role::Problem | Role::Formula(_));
    let start = written.iter().position(comes_later).unwrap_or(written.len());
    written.retain(|field| !is_result(field));
    written.splice(start..start, chosen);
}

/// Gives every field the style that the table's own keys ask for, whatever it had before.
pub(super) fn apply_table_style(
    section: &TableSection,
    model: &Declaration,
    schema: &mut Schema,
    errors: &mut Diagnostics,
) {
    let fractions = section.fractions.as_ref().filter(|fractions| fractions.value);
    if let Some(fractions) = fractions {
        errors.keep(model.check_has_fractions().map_err(|fault| fault.at(&fractions.span)));
    }
    for field in &mut schema.fields {
        let is_share = field.kind.is_share();
        field.heading = None;
        field.style = if fractions.is_some() && field.has_fraction() {
            NumberStyle { format: NumberFormat::Fraction, decimals: None }
        } else if field.is_worked_out() && field.kind.is_real() {
            let is_percent = is_share && section.percent == Some(true);
            let format = if is_percent { NumberFormat::Percent } else { NumberFormat::Number };
            NumberStyle { format, decimals: section.decimals.map(|decimals| decimals.0 as usize) }
        } else {
            NumberStyle::default()
        };
    }
}

/// The fields that `show` names. They get its headings and formats.
pub(super) fn shown_fields(
    entries: &[Placed<TextOr<ShowSection>>],
    model: &Declaration,
    schema: &mut Schema,
    errors: &mut Diagnostics,
) -> Vec<usize> {
    let name_of = |entry: &Placed<TextOr<ShowSection>>| match &entry.value {
        TextOr::Text(name) => PlacedText { text: name.clone(), span: entry.span.clone() },
        TextOr::Other(section) => section.column.clone(),
    };
    let mut shown: Vec<usize> = Vec::new();
    for entry in entries {
        let name = name_of(entry);
        let Some(mut field) = errors.keep(name.read(|name| schema.find(name))) else { continue };
        if let TextOr::Other(section) = &entry.value {
            // A column may be shown twice, say as a percentage and as "1 in N", under two headings.
            if shown.contains(&field) {
                field = schema.push_copy_of(field);
            }
            errors.keep(apply_entry(section, model, &mut schema.fields[field]));
        }
        let header = schema[field].header().trim();
        if shown.iter().any(|&earlier| schema[earlier].header().trim() == header) {
            let cause = format!("`show` has the header {} twice", quoted(header));
            errors.push(Fault::new(cause, "name each column once, or give each a `heading` of its own").at(&name.span));
        }
        shown.push(field);
    }
    shown
}

fn apply_entry(entry: &ShowSection, model: &Declaration, field: &mut Field) -> Result<(), Diagnostic> {
    if let Some(heading) = &entry.heading {
        if spelling::trimmed(&heading.text).is_empty() {
            return Err(Fault::new("the `heading` is empty", "write a heading, or leave the key out").at(&heading.span));
        }
        field.heading = Some(heading.text.clone());
    }
    let spans =
        [entry.format.as_ref().map(|format| &format.span), entry.decimals.as_ref().map(|decimals| &decimals.span)];
    let Some(span) = spans.into_iter().flatten().next() else { return Ok(()) };
    let refuse = |cause: &str, fix: &str| Err(Fault::new(format!("{} {cause}", quoted(&field.name)), fix).at(span));
    if !field.kind.is_numeric() {
        return refuse("is not a column of numbers, so it has no format", "leave out `format` and `decimals`");
    }
    let decimals = entry.decimals.as_ref().map(|decimals| decimals.value.0 as usize);
    let format = match entry.format.as_ref().map(|format| format.value) {
        Some(NumberFormat::Fraction) if decimals.is_some() => {
            return refuse("cannot have decimals as a fraction", "leave out `decimals`");
        }
        Some(NumberFormat::Fraction) if !field.has_fraction() && !is_whole_and_exact(field) => {
            model.check_has_fractions().map_err(|fault| fault.at(span))?;
            let fix = "write it in decimals: only a model's own results and parameters are known as fractions";
            return refuse("is worked out in decimals, so it has no exact fraction", fix);
        }
        Some(format) => format,
        None if field.style.format == NumberFormat::Fraction => NumberFormat::Number,
        None => field.style.format,
    };
    field.style = NumberStyle { format, decimals };
    Ok(())
}

fn is_whole_and_exact(field: &Field) -> bool {
    field.kind == Kind::Whole && (!field.is_worked_out() || matches!(field.role, Role::Result(_, Figure::Exact)))
}

/// With `show`, the shown columns head the rows. Otherwise those that identify a row do.
pub(super) fn pivot(section: &Placed<PivotSection>, view: &View, errors: &mut Diagnostics) -> Option<Pivot> {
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
