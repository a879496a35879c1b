//! Chooses the columns that readers get, and heads them.

use super::layout::{Purpose, ReaderColumn};
use crate::report::sink::Presented;
use crate::report::words;
use crate::report::words::capitalised;
use crate::schema::{Field, Figure, Role};
use crate::value::Value;

/// Fewer neighbours than this share a word of their titles by chance.
const LEAST_SPANNED: usize = 3;

/// The written columns, less the rules that never change. After them come the rules that are not written, since
/// one of those may prove to be the same in every row.
pub(super) fn columns(table: &Presented) -> Vec<ReaderColumn> {
    let (view, schema) = (table.view, &table.schema);
    let goes_in_sentence =
        |field: usize| !view.has_show && schema[field].fixed.is_some() && !view.split_by.contains(&field);
    let mut shown: Vec<usize> = table.fields.iter().copied().filter(|&field| !goes_in_sentence(field)).collect();
    if shown.is_empty() {
        shown.clone_from(&table.fields);
    }
    let mut columns: Vec<ReaderColumn> = shown.iter().map(|&field| column(table, field)).collect();
    let fields: Vec<&Field> = shown.iter().map(|&field| &schema[field]).collect();
    span_figures_of_one_result(&mut columns, &fields);
    span_shared_words(&mut columns, &fields);

    let may_be_a_rule = |field: usize| schema[field].parameter().is_some() && schema[field].fixed.is_none();
    let unwritten = (0..view.schema.width_without_copies()).filter(|field| !shown.contains(field));
    let unwritten = unwritten.filter(|&field| may_be_a_rule(field) || view.split_by.contains(&field));
    columns.extend(unwritten.map(|field| ReaderColumn { is_written: false, ..column(table, field) }));
    columns
}

fn column(table: &Presented, index: usize) -> ReaderColumn {
    let field = &table.schema[index];
    let heads_wide_rows = table.view.pivot.as_ref().is_some_and(|pivot| pivot.leading.contains(&index));
    let purpose = match field.role {
        _ if field.wide.is_some() => Purpose::Grid,
        Role::Label => Purpose::Name,
        Role::Parameter(_) | Role::Key(_) | Role::CaseNumber => Purpose::Rule,
        Role::ShoeChance | Role::Problem => Purpose::Figure,
        _ if field.identifies || heads_wide_rows => Purpose::Rule,
        _ => Purpose::Figure,
    };
    let title = words::title(field);
    let plain = ReaderColumn {
        field: index,
        name: field.name.clone(),
        spanner: None,
        heading: title.clone(),
        full_heading: title,
        purpose,
        is_numeric: is_numeric(field),
        is_written: true,
    };
    match &field.wide {
        Some(across) => headed_by_values(plain, across, table.view.csv.decimal),
        None => plain,
    }
}

/// Heads a pivot's column with its values of the fields that go across.
fn headed_by_values(column: ReaderColumn, across: &[(Field, Value)], mark: u8) -> ReaderColumn {
    let phrases: Vec<String> = across.iter().map(|(field, value)| words::phrase(field, value, mark)).collect();
    let (spanner, heading) = match (across, phrases.split_last()) {
        ([(field, value)], _) => (words::title(field), words::label(field, value, mark)),
        (_, Some((last, others))) => (capitalised(&others.join(", ")), last.clone()),
        (_, None) => return column,
    };
    ReaderColumn { spanner: Some(spanner), heading, full_heading: capitalised(&phrases.join(", ")), ..column }
}

/// The result and the figure that a column holds, unless the scenario or a pivot has headed it.
fn figure_of(field: &Field) -> Option<(&'static str, Figure)> {
    match field.role {
        Role::Result(output, figure) if field.heading.is_none() && field.wide.is_none() => Some((output.title, figure)),
        _ => None,
    }
}

/// Puts "House edge" over "Exact", "Simulated" and "Standard error".
fn span_figures_of_one_result(columns: &mut [ReaderColumn], fields: &[&Field]) {
    let result = |field: &Field| figure_of(field).map(|(title, _)| title);
    let mut columns = columns.iter_mut();
    for run in fields.chunk_by(|left, right| result(left).is_some() && result(left) == result(right)) {
        let is_played = run.iter().filter_map(|field| figure_of(field)).any(|(_, figure)| figure == Figure::Simulated);
        for (field, column) in run.iter().zip(columns.by_ref()) {
            let Some((title, figure)) = figure_of(field).filter(|_| run.len() > 1) else { continue };
            column.spanner = is_played.then(|| title.to_owned());
            let heading = match figure {
                Figure::Exact if is_played => "Exact",
                Figure::Exact => title,
                Figure::Change => "Change",
                Figure::Simulated => "Simulated",
                Figure::Stderr => "Standard error",
            };
            heading.clone_into(&mut column.heading);
        }
    }
}

/// Puts "Stands on" over "17", "18" and "19", and "Removed" over "Twos", "Threes" and "Fours".
fn span_shared_words(columns: &mut [ReaderColumn], fields: &[&Field]) {
    type Split = fn(&str) -> Option<(&str, &str)>;
    let own_word_last: Split = |title| title.rsplit_once(' ');
    let own_word_first: Split = |title| title.split_once(' ').map(|(own, shared)| (shared, own));
    for split in [own_word_last, own_word_first] {
        let parts = columns.iter().zip(fields).map(|(column, field)| {
            let is_models_own = field.parameter().is_some() || matches!(figure_of(field), Some((_, Figure::Exact)));
            let is_free = is_models_own && field.heading.is_none() && column.spanner.is_none();
            split(&field.title).filter(|_| is_free)
        });
        let parts: Vec<Option<(&str, &str)>> = parts.collect();
        let shared = |part: &Option<(&str, &str)>| part.map(|(shared, _)| shared.to_owned());
        let mut columns = columns.iter_mut();
        for run in parts.chunk_by(|left, right| shared(left) == shared(right)) {
            for (part, column) in run.iter().zip(columns.by_ref()) {
                if let Some((shared, own)) = part.filter(|_| run.len() >= LEAST_SPANNED) {
                    (column.spanner, column.heading) = (Some(capitalised(shared)), own.to_owned());
                }
            }
        }
    }
}

/// Whether a field's cells line up on the right. Cards are words, but read as numbers.
fn is_numeric(field: &Field) -> bool {
    field.kind.is_numeric() || field.numbers_of_words().is_some()
}
