//! What the columns of a cases file stand for.

use std::ops::ControlFlow;

use super::column::CaseColumn;
use super::names::{Names, is_result};
use crate::error::{Fault, Result, quoted};
use crate::input::sheet::{SheetCell, SheetReader, SheetRow};
use crate::value::spelling::trimmed;

pub(super) struct CasesHeader<'a> {
    /// The separator or the sheet.
    pub(super) reading: usize,
    pub(super) row: SheetRow,
    pub(super) columns: Vec<CaseColumn<'a>>,
    /// Where each of those stands in a row.
    positions: Vec<usize>,
    /// The positions of results and row keys, in a table that oddsmith wrote.
    pub(super) results: Vec<usize>,
    pub(super) row_keys: Vec<usize>,
    /// The position of a column that may only count the rows.
    pub(super) index: Option<usize>,
    /// What is wrong with the cell at some position.
    pub(super) faults: Vec<(Fault, usize)>,
    /// Its names have spaces around them, so the labels' spaces are padding too.
    is_padded: bool,
}

impl<'a> CasesHeader<'a> {
    pub(super) fn new(row: SheetRow, reading: usize, names: &Names<'a>) -> Self {
        let mut header = Self {
            reading,
            row: row.clone(),
            columns: Vec::new(),
            positions: Vec::new(),
            results: Vec::new(),
            row_keys: Vec::new(),
            index: row.filled().next().and_then(|(first, _)| first.checked_sub(1)),
            faults: Vec::new(),
            is_padded: row.filled().any(|(_, text)| text.starts_with(' ') || text.ends_with(' ')),
        };
        // `H17,DAS` alone may be the first case of a file that has no header.
        let has_known_name = row.filled().any(|(_, text)| names.column(text).is_some());
        let has_results = row.filled().any(|(_, text)| names.column(text).is_none() && is_result(text));
        for (position, text) in row.filled() {
            let by_other_name = || names.column_by_other_name(text).filter(|_| has_known_name);
            match names.column(text).or_else(by_other_name) {
                Some(column) => header.add(column, position),
                None if has_results && has_known_name && names.is_row_key(text) => header.row_keys.push(position),
                None if has_known_name && is_result(text) => header.results.push(position),
                // pandas gives this name to an index that it has read back.
                None if position == 0 && has_known_name && text == "Unnamed: 0" => header.index = Some(0),
                None => header.faults.push((names.unknown(text), position)),
            }
        }
        header
    }

    fn add(&mut self, column: CaseColumn<'a>, position: usize) {
        if self.columns.iter().any(|earlier| earlier.field == column.field) {
            let cause = format!("there are two columns for {}", quoted(column.name));
            return self.faults.push((Fault::new(cause, "keep one of them"), position));
        }
        self.columns.push(column);
        self.positions.push(position);
    }

    /// Visits the filled rows below the header.
    pub(super) fn rows(
        &self,
        reader: &mut SheetReader,
        mut visit: impl FnMut(&SheetRow) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut visit_below =
            |row: &SheetRow| if row.line > self.row.line { visit(row) } else { ControlFlow::Continue(()) };
        reader.rows(self.reading, &mut visit_below)
    }

    /// Where one of [`Self::columns`] stands in a row.
    pub(super) fn position(&self, column: usize) -> usize {
        self.positions[column]
    }

    pub(super) fn cell<'r>(&self, row: &'r SheetRow, column: usize) -> SheetCell<'r> {
        let cell = row.cell(self.positions[column]);
        if self.is_padded { SheetCell { label: cell.label.trim_matches(' '), ..cell } } else { cell }
    }

    pub(super) fn has_parameter(&self) -> bool {
        self.columns.iter().any(|column| column.parameter().is_some())
    }

    /// The text of each cell that stands under a parameter and is not empty.
    pub(super) fn parameter_cells<'r>(&self, row: &'r SheetRow) -> impl Iterator<Item = (CaseColumn<'a>, &'r str)> {
        let columns = self.columns.iter().zip(&self.positions).filter(|(column, _)| column.parameter().is_some());
        let cells = columns.map(|(column, &position)| (*column, trimmed(row.cell(position).text)));
        cells.filter(|(_, text)| !text.is_empty())
    }

    /// The position of a cell under no header, which would otherwise be dropped in silence.
    pub(super) fn stray_cell(&self, row: &SheetRow) -> Option<usize> {
        let is_headed = |position: usize| {
            self.index == Some(position)
                || [&self.positions, &self.results, &self.row_keys].iter().any(|own| own.contains(&position))
        };
        row.filled().map(|(position, _)| position).find(|&position| !is_headed(position))
    }
}
