//! Works out all that a reader's table says besides its rows.

use super::columns::columns;
use super::layout::TableLayout;
use crate::report::sink::Presented;
use crate::report::words;

pub(super) fn layout(table: &Presented) -> TableLayout {
    let (view, schema) = (table.view, &table.schema);
    let columns = columns(table);
    let place_of = |field: usize| columns.iter().position(|column| column.field == field);
    let fixed = words::Rules::new(&view.schema, &[]).stated(&view.schema, view.csv.decimal);
    let mut sources: Vec<String> = Vec::new();
    for source in view.expectations.iter().filter_map(|expectation| expectation.source.as_ref()) {
        if !sources.contains(source) {
            sources.push(source.clone());
        }
    }
    TableLayout {
        title: view.title.clone(),
        rules: fixed.into_iter().filter(|(field, _)| place_of(*field).is_none()).map(|(_, phrase)| phrase).collect(),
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
