//! What is known of a table once it is written, for the files that describe it.

use super::chart::Drawn;
use super::sink::Presented;
use crate::view::View;

pub(crate) struct Written<'a> {
    /// As in its CSV, so wide after a pivot.
    pub(crate) table: Presented<'a>,
    pub(crate) rows: u64,
    pub(crate) provenance: Provenance,
    /// Its cells, unless it is too long for the page.
    pub(crate) text: Option<Vec<Vec<String>>>,
    pub(crate) charts: Vec<Drawn>,
    /// How many rows each expectation held on.
    pub(crate) rows_checked: Vec<u64>,
}

impl<'a> Written<'a> {
    pub(crate) fn view(&self) -> &'a View {
        self.table.view
    }
}

/// How a table's rows were computed. A table that is made from another has that one's.
#[derive(Clone, Default)]
pub(crate) struct Provenance {
    /// Invalid points that have no row.
    pub(crate) skipped_points: u64,
    /// Invalid points whose row has no results.
    pub(crate) blank_points: u64,
    pub(crate) played: Option<Played>,
}

/// Simulated play that agreed with theory.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub(crate) figures: u64,
    pub(crate) trials: u64,
    pub(crate) seed: u64,
}
