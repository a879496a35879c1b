//! Cases that are listed in the scenario itself.

use super::builder::CasesBuilder;
use super::column::{CaseColumn, GridParameter};
use super::list::{Cases, WrittenAt};
use super::names::Names;
use super::remarks::Home;
use super::values::{CaseCells, Trust};
use crate::declare::Origin;
use crate::error::{Diagnostics, Fault, Span, quoted};
use crate::input::sheet::SheetCell;
use crate::scenario::placed::PlacedText;

/// A case's place, and its names and values.
type InlineCase = (Span, Vec<(PlacedText, PlacedText)>);

pub(super) fn read(
    cases: &[InlineCase],
    names: &Names,
    grid: &[GridParameter],
    warnings: &mut Vec<String>,
    errors: &mut Diagnostics,
) -> Option<Cases> {
    let columns = columns_of(cases, names, errors);
    let trust = Trust { origin: Origin::Typed, point_is_decimal: true };
    let mut builder = CasesBuilder::new(names.draft, columns.clone(), grid, trust);
    for (index, (span, pairs)) in cases.iter().enumerate() {
        let given = by_column(pairs, &columns, names, errors);
        let cell = |column: usize| SheetCell::of_text(given[column].as_ref().map_or("", |typed| &typed.text));
        let span_of =
            |column: usize| given.get(column).and_then(Option::as_ref).map_or(span, |typed| &typed.span).clone();
        let case = CaseCells { cell: &cell, line: index + 1, reports_defaults: false };
        errors.attempt(builder.add(&case, span_of))?;
        if builder.is_full() {
            break;
        }
    }
    let spans = cases.iter().map(|(span, _)| span.clone()).collect();
    builder.finish(WrittenAt::Inline(spans), Home::Inline(&names.draft.name), warnings, errors)
}

/// In order of first appearance.
fn columns_of<'a>(cases: &[InlineCase], names: &Names<'a>, errors: &mut Diagnostics) -> Vec<CaseColumn<'a>> {
    let mut columns: Vec<CaseColumn> = Vec::new();
    let mut unknown: Vec<&str> = Vec::new();
    for (name, _) in cases.iter().flat_map(|(_, pairs)| pairs) {
        match names.column(&name.text) {
            _ if errors.is_full() => break,
            Some(column) if columns.iter().any(|earlier| earlier.field == column.field) => {}
            // Each case has keys of its own, so no one header asks a question of them all.
            Some(column) => columns.push(CaseColumn { question: None, ..column }),
            None if unknown.contains(&name.text.as_str()) => {}
            None => {
                unknown.push(&name.text);
                errors.push(names.unknown(&name.text).at(&name.span));
            }
        }
    }
    columns
}

fn by_column(
    pairs: &[(PlacedText, PlacedText)],
    columns: &[CaseColumn],
    names: &Names,
    errors: &mut Diagnostics,
) -> Vec<Option<PlacedText>> {
    let mut given = vec![None; columns.len()];
    for (name, value) in pairs {
        let Some(named) = names.column(&name.text) else { continue };
        let Some(column) = columns.iter().position(|column| column.field == named.field) else { continue };
        let answer = named.question.and_then(|question| question.answer(&value.text));
        let value = PlacedText { text: answer.unwrap_or(&value.text).to_owned(), span: value.span.clone() };
        if given[column].replace(value).is_some() {
            errors
                .push(Fault::new(format!("{} is given twice", quoted(&name.text)), "keep one of them").at(&name.span));
        }
    }
    given
}
