use crate::error::counted;
use crate::report::view::RowSource;
use crate::report::{Provenance, Written};

/// One line on a finished report: `2 tables, 30 rows, 1 chart; 3 expectations met`.
pub(super) fn summary(tables: &[Written]) -> String {
    let published = || tables.iter().filter(|written| written.view().is_published);
    let sizes = [
        counted(published().count() as u64, "table"),
        counted(published().map(|written| written.rows).sum(), "row"),
        counted(published().map(|written| written.charts.len() as u64).sum(), "chart"),
    ];

    // A table made from another has the same points, which must not be counted twice.
    let computed = tables.iter().filter(|written| matches!(written.view().source, RowSource::Computation(_)));
    let total = |count: fn(&Provenance) -> u64| computed.clone().map(|written| count(&written.provenance)).sum::<u64>();
    let expectations = tables.iter().map(|written| written.rows_checked.len() as u64).sum();
    let notes = [
        ("", total(|rows| rows.skipped_points), "invalid point", " skipped"),
        ("", total(|rows| rows.blank_points), "invalid point", " left blank"),
        ("", expectations, "expectation", " met"),
        ("play and theory agree in ", total(|rows| rows.played.map_or(0, |played| played.figures)), "figure", ""),
    ];
    let mut line = sizes.join(", ");
    for (before, count, noun, after) in notes.into_iter().filter(|(_, count, ..)| *count > 0) {
        line += &format!("; {before}{}{after}", counted(count, noun));
    }
    line
}
