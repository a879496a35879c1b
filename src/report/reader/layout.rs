//! All that a reader's table has besides its rows.

use crate::error::{counted, with_commas};
use crate::report::provenance::{Played, Provenance};

/// What a column is to a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The user's own name for the row.
    Name,
    /// A parameter or a row key.
    Rule,
    Figure,
    /// One of the columns that a pivot spreads a figure over.
    Grid,
}

#[derive(Clone, Debug)]
pub(crate) struct ReaderColumn {
    /// Its index in the schema.
    pub(crate) field: usize,
    /// What scenarios call it.
    pub(crate) name: String,
    /// A heading above this one, which neighbours with the same spanner share: `House edge`.
    pub(crate) spanner: Option<String>,
    /// What stands under the spanner: `Simulated`.
    pub(crate) heading: String,
    /// The heading where there is no room for a spanner: `House edge, simulated`.
    pub(crate) full_heading: String,
    pub(crate) purpose: Purpose,
    /// Its cells are set flush right.
    pub(crate) is_numeric: bool,
    /// Otherwise it is only there for the rules or the heading of a part.
    pub(crate) is_written: bool,
}

impl ReaderColumn {
    pub(crate) fn labels_rows(&self) -> bool {
        matches!(self.purpose, Purpose::Name | Purpose::Rule)
    }
}

/// A run of neighbouring columns under one spanner, or under none.
pub(crate) fn spans<'a>(columns: &[&'a ReaderColumn]) -> Vec<(Option<&'a str>, usize)> {
    let runs = columns.chunk_by(|left, right| left.spanner.is_some() && left.spanner == right.spanner);
    runs.map(|run| (run[0].spanner.as_deref(), run.len())).collect()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TableLayout {
    pub(crate) title: String,
    /// The rules that the scenario holds fixed, each as a phrase.
    pub(crate) rules: Vec<String>,
    /// What a pivot's cells hold: `House edge, by decks`.
    pub(crate) measure: Option<String>,
    pub(crate) columns: Vec<ReaderColumn>,
    /// The scenario chose these columns and their order, so none is moved or left out.
    pub(crate) is_arranged: bool,
    /// The columns for each value of which there is a part.
    pub(crate) split_by: Vec<usize>,
    /// Some column holds figures from simulated play.
    pub(crate) has_simulated: bool,
    /// The published figures that they were checked against, as the scenario names them.
    pub(crate) sources: Vec<String>,
}

impl TableLayout {
    /// How the figures were made, in a sentence or a few.
    pub(crate) fn method(&self, provenance: &Provenance) -> String {
        let mut method = format!("Calculated exactly by oddsmith {}", crate::VERSION);
        method += if provenance.has_sampled_shoes { " for each of a random sample of shoes." } else { "." };
        if let Some(Played { trials, seed, .. }) = provenance.played.filter(|_| self.has_simulated) {
            method += &format!(" Simulated figures are from {} trials each, with seed {seed}.", with_commas(trials));
        }
        if provenance.skipped_points > 0 {
            method += &format!(" It leaves out {}.", counted(provenance.skipped_points, "invalid point"));
        }
        method
    }
}
