//! Reads which columns a table writes, and how: `columns`, `show`, its numbers' style, `pivot` and `split_by`.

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
pub(super) fn choose_results(names: &[PlacedText], View { schema, written, .. }: &mut View, errors: &mut Diagnostics) {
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

/// Reads the keys that come after the steps.
pub(super) fn read(section: &TableSection, view: &mut View, errors: &mut Diagnostics) {
    apply_table_style(section, view, errors);
    if let Some(entries) = &section.show {
        (view.written, view.has_show) = (shown_fields(&entries.0, view, errors), true);
    }
    view.pivot = section.pivot.as_ref().and_then(|section| pivot(section, view, errors));
    let can_split = |name: &str| {
        let field = view.schema.find(name)?;
        if view.pivot.as_ref().is_some_and(|pivot| !pivot.leading.contains(&field)) {
            let cause = format!("{} does not head the pivot's rows, so it cannot split them", quoted(name));
            return Err(Fault::new(cause, "name a column that is written, and is neither `across` nor `value`"));
        }
        Ok(field)
    };
    if let Some(names) = &section.split_by {
        view.split_by = distinct_fields("split_by", &names.0, can_split, errors);
    }
}

/// Gives every field the style that the table's own keys ask for, whatever it had before.
fn apply_table_style(section: &TableSection, View { model, schema, .. }: &mut View, errors: &mut Diagnostics) {
    let fractions = section.fractions.as_ref().filter(|fractions| fractions.value);
    if let Some(fractions) = fractions {
        errors.keep(model.check_has_fractions().map_err(|fault| fault.at(&fractions.span)));
    }
    for field in &mut schema.fields {
        field.heading = None;
        field.style = if fractions.is_some() && field.has_fraction() {
            NumberStyle { format: NumberFormat::Fraction, decimals: None }
        } else if field.is_worked_out() && field.kind.is_real() {
            let is_percent = field.kind.is_share() && section.percent == Some(true);
            let format = if is_percent { NumberFormat::Percent } else { NumberFormat::Number };
            NumberStyle { format, decimals: section.decimals.map(|decimals| decimals.0 as usize) }
        } else {
            NumberStyle::default()
        };
    }
}

/// The fields that `show` names. They get its headings and formats.
fn shown_fields(entries: &[TextOr<ShowSection>], view: &mut View, errors: &mut Diagnostics) -> Vec<usize> {
    let (View { model, schema, .. }, mut shown) = (view, Vec::new());
    for entry in entries {
        let (TextOr::Text(name) | TextOr::Other(ShowSection { column: name, .. })) = entry;
        let Some(mut field) = errors.keep(name.read(|name| schema.find(name))) else { continue };
        if let TextOr::Other(section) = entry {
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
    let span = entry.format.as_ref().map(|own| &own.span).or(entry.decimals.as_ref().map(|own| &own.span));
    let Some(span) = span else { return Ok(()) };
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
fn pivot(section: &Placed<PivotSection>, view: &View, errors: &mut Diagnostics) -> Option<Pivot> {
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
    let slowest_first = |fields: &[usize]| {
        let mut ordering: Vec<usize> = fields.iter().map(ordering_field).collect();
        ordering.sort_by_key(|&field| (matches!(schema[field].role, Role::Key(_)), field));
        ordering.dedup();
        ordering
    };
    pivot.columns_by_value = slowest_first(&pivot.across);
    if has_show || !pivot.keeps_rows_apart(schema) {
        return;
    }
    // Where one column of a list of cases goes across, cases that agree in the others share a row.
    let shares_axis_with_across = |field: &usize| pivot.columns_by_value.contains(&ordering_field(field));
    let (rest_of_list, others): (Vec<usize>, Vec<usize>) =
        pivot.leading.iter().partition(|field| shares_axis_with_across(field));
    (pivot.rows_by_appearance, pivot.rows_by_value) = (rest_of_list, slowest_first(&others));
}

/// The field of this name, if it passes `fits`. Otherwise the error says what is `needed`.
pub(super) fn field_that(
    schema: &Schema,
    name: &str,
    fits: impl Fn(&Field) -> bool,
    needed: &str,
) -> Result<usize, Fault> {
    let refusal = || Fault::new(format!("{} cannot be used here", quoted(name)), format!("name {needed}"));
    Some(schema.find(name)?).filter(|&field| fits(&schema[field])).ok_or_else(refusal)
}

/// The fields that the list under `key` names, each of which it may name once.
pub(super) fn distinct_fields(
    key: &str,
    names: &[PlacedText],
    find: impl Fn(&str) -> Result<usize, Fault>,
    errors: &mut Diagnostics,
) -> Vec<usize> {
    let mut found = Vec::new();
    for name in names {
        match errors.keep(name.read(&find)) {
            Some(field) if found.contains(&field) => {
                let cause = format!("`{key}` names {} twice", quoted(&name.text));
                errors.push(Fault::new(cause, "name each column once").at(&name.span));
            }
            field => found.extend(field),
        }
    }
    found
}
