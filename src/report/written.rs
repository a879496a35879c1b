//! What is known of a table once it is written, for the files that describe it.

use super::chart::Drawn;
use super::provenance::Provenance;
use super::reader::ReaderTable;
use super::sink::Presented;
use super::view::View;

pub(crate) struct Written<'a> {
    /// As in its CSV, so wide after a pivot.
    pub(crate) table: Presented<'a>,
    pub(crate) rows: u64,
    /// The fields whose texts tell all its rows apart, or none.
    pub(crate) key: Vec<usize>,
    pub(crate) provenance: Provenance,
    /// The rows that the page shows.
    pub(crate) for_page: ReaderTable,
    pub(crate) charts: Vec<Drawn>,
    /// How many rows each expectation held on.
    pub(crate) rows_checked: Vec<u64>,
}

impl<'a> Written<'a> {
    pub(crate) fn view(&self) -> &'a View {
        self.table.view
    }
}
