//! Reads which columns a table writes, and how: `columns`, `show`, `decimals`, `percent` and `fractions`.

use super::conditions::distinct_fields;
use super::placed::{Placed, PlacedText, TextOr};
use super::sections::{ShowSection, TableSection};
use crate::declare::{Declaration, Kind};
use crate::error::{Diagnostic, Diagnostics, Fault, quoted};
use crate::schema::{Field, Figure, Role, Schema};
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
        field.style = if fractions.is_some() && is_exactly_known(field) {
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

/// Whether it is a number that need not be whole, and is known as a fraction.
fn is_exactly_known(field: &Field) -> bool {
    field.kind.is_real()
        && match field.role {
            Role::Result(output, figure) => figure == Figure::Exact && output.has_fraction,
            Role::Parameter(_) | Role::Key(_) | Role::CaseNumber => true,
            _ => false,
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
        Some(NumberFormat::Fraction) if !is_exactly_known(field) && !is_whole_and_exact(field) => {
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
