//! A table in the reader's form, gathered from its batches.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::describe;
use super::layout::{Purpose, ReaderColumn, TableLayout};
use super::part::TablePart;
use super::store::RowStore;
use crate::batch::{Batch, Row};
use crate::error::{IoContext, Result};
use crate::report::sink::Presented;
use crate::report::words;
use crate::report::words::ReaderCell;
use crate::schema::Schema;

pub(crate) struct ReaderTable {
    pub(crate) layout: TableLayout,
    /// How many rows it holds.
    pub(crate) len: u64,
    /// More rows came than it had room for.
    pub(crate) is_cut: bool,
    most_rows: u64,
    schema: Schema,
    mark: u8,
    rows: RowStore,
    /// By a hash of their `split_by` values, so that long labels take no room.
    part_numbers: HashMap<[u8; 32], usize>,
}

impl ReaderTable {
    /// It keeps the first `most_rows` rows.
    pub(crate) fn new(table: &Presented, most_rows: u64, scratch: &Path) -> Self {
        let layout = describe::layout(table);
        let rows = RowStore::new(scratch, layout.columns.len());
        let schema = table.schema.clone();
        Self {
            layout,
            len: 0,
            is_cut: false,
            most_rows,
            schema,
            mark: table.view.csv.decimal,
            rows,
            part_numbers: HashMap::new(),
        }
    }

    pub(crate) fn add(&mut self, batch: &Batch) -> Result<()> {
        for row in batch.rows() {
            if self.len == self.most_rows {
                self.is_cut = true;
                break;
            }
            let cells: Vec<ReaderCell> = self.layout.columns.iter().map(|column| self.cell(column, row)).collect();
            let part = self.part_of(row);
            self.rows.push(part, &cells).doing("write a temporary file")?;
            self.len += 1;
        }
        Ok(())
    }

    fn cell(&self, column: &ReaderColumn, row: Row) -> ReaderCell {
        let (field, datum) = (&self.schema[column.field], row.get(column.field));
        match column.purpose {
            Purpose::Rule => words::rule_cell(&self.schema, column.field, row, self.mark),
            _ => words::cell(field, datum, self.mark),
        }
    }

    /// Goes by the values themselves, since two of them may print alike.
    fn part_of(&mut self, row: Row) -> usize {
        if self.layout.split_by.is_empty() {
            return 0;
        }
        let mut hash = Sha256::new();
        for &place in &self.layout.split_by {
            let text = row.get(self.layout.columns[place].field).to_value_as_compared().exact_text();
            hash.update((text.len() as u64).to_le_bytes());
            hash.update(text);
        }
        let next = self.part_numbers.len();
        *self.part_numbers.entry(hash.finalize().into()).or_insert(next)
    }

    /// In the order of their first rows. A table with no rows has one part, for its headings.
    pub(crate) fn parts(&self) -> impl Iterator<Item = io::Result<TablePart<'_>>> {
        (0..self.rows.parts().max(1)).map(|number| TablePart::new(&self.layout, &self.rows, number, self.is_cut))
    }
}
