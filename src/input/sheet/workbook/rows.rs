//! Gathers a workbook's cells into rows, and carries each merged value down its first column.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::layout::{Position, SheetLayout};
use super::value::OwnedCell;
use crate::input::sheet::row::{SheetCell, SheetRow, VisitMut};

const MOST_COLUMNS: u32 = 16_384;

pub(super) struct RowBuilder<'a> {
    layout: &'a SheetLayout,
    row: SheetRow,
    visit: VisitMut<'a>,
    /// The row whose cells are being gathered, and those cells by column.
    index: u32,
    cells: BTreeMap<u32, OwnedCell>,
    /// By column, the value of a merge that began above, and the last row that it covers.
    merged: BTreeMap<u32, (OwnedCell, u32)>,
}

impl<'a> RowBuilder<'a> {
    pub(super) fn new(layout: &'a SheetLayout, row: SheetRow, visit: VisitMut<'a>) -> Self {
        Self { layout, row, visit, index: 0, cells: BTreeMap::new(), merged: BTreeMap::new() }
    }

    /// Cells must come row by row.
    pub(super) fn add(&mut self, (index, column): Position, cell: OwnedCell) -> ControlFlow<()> {
        if index != self.index {
            self.end_row()?;
            self.index = index;
        }
        self.cells.insert(column.min(MOST_COLUMNS), cell);
        ControlFlow::Continue(())
    }

    /// A row with no cell of its own is not visited: merges only make the row above it taller.
    pub(super) fn end_row(&mut self) -> ControlFlow<()> {
        let Some(&last_own) = self.cells.keys().next_back() else { return ControlFlow::Continue(()) };
        self.merged.retain(|_, (_, last_row)| *last_row >= self.index);
        let last_column = self.merged.keys().next_back().map_or(last_own, |&merged| merged.max(last_own));

        let previous_line = self.row.line;
        self.row.start(self.index as usize + 1);
        self.row.follows_empty_row = self.row.line > previous_line + 1;
        self.row.is_hidden = self.layout.is_hidden(self.index);
        for column in 0..=last_column {
            let own = self.cells.get(&column).map(OwnedCell::as_cell).unwrap_or_default();
            // A covered cell may keep a value from before the merge, which the sheet no longer shows.
            let cell = match self.merged.get(&column).map(|(above, _)| above.as_cell()) {
                Some(above) if above.text != own.text => SheetCell { is_merged: true, ..above },
                _ => own,
            };
            push(&mut self.row, cell);
        }
        for (column, cell) in std::mem::take(&mut self.cells) {
            if let Some(&last_row) = self.layout.merges.get(&(self.index, column)) {
                self.merged.insert(column, (cell, last_row));
            }
        }
        (self.visit)(&mut self.row)
    }
}

fn push(row: &mut SheetRow, cell: SheetCell) {
    if row.len() > 0 {
        row.quote.push_str(" | ");
    }
    let start = row.quote.len();
    row.quote.extend(cell.text.chars().map(|c| if c == '\r' || c == '\n' { ' ' } else { c }));
    let end = row.quote.len();
    row.push(cell, start..end);
}
