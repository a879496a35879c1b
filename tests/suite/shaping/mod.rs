//! Shaping a table: formulas, summaries, sorting, `show` and `from`.

mod formulas;
mod random_formulas;
mod refusals;
mod sorting;
mod sources;
mod summaries;
mod written;

use crate::support::{Project, Ran, Row, rows};

/// Runs `oddsmith table` with more arguments, which may hold spaces.
fn table_with(arguments: &str, more: &[&str]) -> Ran {
    Ran::of(Project::empty().command(&format!("table {arguments}")).args(more), b"")
}

/// The cells of one column of a CSV, with spaces between them.
fn column(csv: &str, name: &str) -> String {
    rows(csv).iter().map(|row| row[name].as_str()).collect::<Vec<_>>().join(" ")
}

/// The rows of a small table with one computed column, `x`, unrounded.
fn computed(model: &str, settings: &str, formula: &str) -> Result<Vec<Row>, oddsmith::Error> {
    let settings = settings.split_whitespace().map(str::to_owned).chain([format!("--compute=x={formula}")]);
    oddsmith::internal::unrounded(model, &settings.collect::<Vec<_>>())
}
