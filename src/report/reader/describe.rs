//! Works out all that a reader's table says besides its rows.

use super::columns::columns;
use super::layout::TableLayout;
use super::words;
use crate::report::sink::Presented;

pub(super) fn layout(table: &Presented) -> TableLayout {
    let (view, schema) = (table.view, &table.schema);
    let columns = columns(table);
    let place_of = |field: usize| columns.iter().position(|column| column.field == field);
    let without_column = (0..view.schema.width_without_copies()).filter(|&field| place_of(field).is_none());
    let mut sources: Vec<String> = Vec::new();
    for source in view.expectations.iter().filter_map(|expectation| expectation.source.as_ref()) {
        if !sources.contains(source) {
            sources.push(source.clone());
        }
    }
    TableLayout {
        title: view.title.clone(),
        rules: without_column.filter_map(|field| words::fixed_rule(&schema[field], schema)).collect(),
        measure: measure(table),
        is_arranged: view.has_show,
        split_by: view.split_by.iter().filter_map(|&field| place_of(field)).collect(),
        has_simulated: columns.iter().any(|column| schema[column.field].is_from_play),
        sources,
        columns,
    }
}

/// What a pivot's cells hold.
fn measure(table: &Presented) -> Option<String> {
    let pivot = table.view.pivot.as_ref()?;
    let across: Vec<String> =
        pivot.across.iter().map(|&field| words::title_in_sentence(&table.schema[field])).collect();
    Some(format!("{}, by {}", words::title(&table.schema[pivot.value]), across.join(" and ")))
}
