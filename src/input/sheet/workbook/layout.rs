//! What a sheet says of its cells beside their values. Rows and columns count from 0.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A row, then a column.
pub(super) type Position = (u32, u32);

#[derive(Default)]
pub(super) struct SheetLayout {
    /// The first cell of each merge, and the last row that it covers.
    pub(super) merges: BTreeMap<Position, u32>,
    /// In rising order.
    hidden_rows: Vec<Range<u32>>,
    /// The formulas whose stored value is missing or 0.
    pub(super) blank_formulas: BTreeSet<Position>,
    /// Some formula has another value, so a program that can work them out has saved the sheet.
    pub(super) has_worked_formula: bool,
    /// The file asks for its formulas to be worked out on opening, so their zeros are placeholders.
    pub(super) awaits_recalculation: bool,
    /// The text of zero-padded numbers and percentages, where the file stores it.
    pub(super) shown: BTreeMap<Position, String>,
}

impl SheetLayout {
    /// Hides rows below those hidden so far.
    pub(super) fn hide(&mut self, rows: Range<u32>) {
        match self.hidden_rows.last_mut() {
            Some(last) if last.end == rows.start => last.end = rows.end,
            _ => self.hidden_rows.push(rows),
        }
    }

    pub(super) fn is_hidden(&self, row: u32) -> bool {
        let next = self.hidden_rows.partition_point(|rows| rows.end <= row);
        self.hidden_rows.get(next).is_some_and(|rows| rows.contains(&row))
    }

    pub(super) fn add_formula(&mut self, position: Position, is_blank: bool) {
        if is_blank {
            self.blank_formulas.insert(position);
        } else {
            self.has_worked_formula = true;
        }
    }
}
