//! The rows of batches as bytes, for a sort, a pivot, or a table that is read again later.
//!
//! The bytes hold only the cells. A column's type and its shared values stay in memory, in a batch with no rows.

use std::path::Path;
use std::sync::Arc;

use crate::batch::{Batch, Column};
use crate::chunk::Cell;
use crate::error::Result;
use crate::spill::{Records, decode, encode};

/// A batch that is read back ends once its rows take this many bytes, however long their texts are.
pub(super) const BATCH_BYTES: usize = 1 << 20;

/// Writes and reads some fields of rows. The other fields come back absent.
pub(super) struct RowCodec {
    empty: Batch,
    fields: Vec<usize>,
}

impl RowCodec {
    /// For these fields of batches like this one.
    pub(super) fn new(like: &Batch, fields: impl IntoIterator<Item = usize>) -> Self {
        let fields: Vec<usize> =
            fields.into_iter().filter(|&field| !matches!(like.columns[field], Column::Absent)).collect();
        let mut columns = vec![Column::Absent; like.columns.len()];
        for &field in &fields {
            columns[field] = like.columns[field].take(&[]);
            if let Column::Dictionary(dictionary) = &mut columns[field] {
                dictionary.own = Arc::default();
            }
        }
        Self { empty: Batch { len: 0, columns }, fields }
    }

    pub(super) fn of_all_fields(like: &Batch) -> Self {
        Self::new(like, 0..like.columns.len())
    }

    /// A batch with no rows, to decode into.
    pub(super) fn batch(&self) -> Batch {
        self.empty.clone()
    }

    pub(super) fn encode(&self, batch: &Batch, row: usize, out: &mut Vec<u8>) {
        for &field in &self.fields {
            match &batch.columns[field] {
                Column::Absent => {}
                Column::Reals(cells) | Column::Wholes(cells) => out.extend(cells[row].to_bytes()),
                Column::Exact(cells) => {
                    out.extend(cells[row].0.to_bytes());
                    encode(&cells[row].1, out);
                }
                // A shared value is its slot, from 1. Any other follows a 0.
                Column::Dictionary(dictionary) => match (&self.empty.columns[field], dictionary.slots[row]) {
                    (Column::Dictionary(known), slot)
                        if Arc::ptr_eq(&known.shared, &dictionary.shared) && (slot as usize) < known.shared.len() =>
                    {
                        out.extend((slot + 1).to_le_bytes());
                    }
                    _ => {
                        out.extend(0_u32.to_le_bytes());
                        encode(dictionary.value(row), out);
                    }
                },
            }
        }
    }

    /// Takes one row off the front of `bytes`, and adds it to a batch that [`Self::batch`] began.
    pub(super) fn decode(&self, bytes: &mut &[u8], batch: &mut Batch) {
        self.fields.iter().for_each(|&field| decode_cell(bytes, &mut batch.columns[field]));
        batch.len += 1;
    }
}

/// Takes one cell off the front of `bytes`, and adds it to a column like the one that it came from.
pub(super) fn decode_cell(bytes: &mut &[u8], column: &mut Column) {
    fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
        let (taken, rest) = bytes.split_first_chunk().expect("the cell was written whole");
        *bytes = rest;
        *taken
    }
    match column {
        Column::Absent => {}
        Column::Reals(cells) | Column::Wholes(cells) => cells.push(Cell::from_bytes(take(bytes))),
        Column::Exact(cells) => cells.push((Cell::from_bytes(take(bytes)), decode(bytes))),
        Column::Dictionary(dictionary) => match u32::from_le_bytes(take(bytes)).checked_sub(1) {
            Some(slot) => dictionary.slots.push(slot),
            None => dictionary.push(decode(bytes)),
        },
    }
}

/// Rows that wait in a temporary file, to be read again in the same order, as often as needed.
pub(crate) struct Spool {
    /// Each holds a batch, and ends with its number of rows.
    records: Records,
    codec: Option<RowCodec>,
    rows: u64,
}

impl Spool {
    pub(crate) fn new(scratch: &Path) -> Self {
        Self { records: Records::new(scratch), codec: None, rows: 0 }
    }

    pub(crate) fn rows(&self) -> u64 {
        self.rows
    }

    pub(crate) fn add(&mut self, batch: &Batch) -> Result<()> {
        let codec = self.codec.get_or_insert_with(|| RowCodec::of_all_fields(batch));
        let (mut record, mut first_row) = (Vec::new(), 0);
        for row in 0..batch.len {
            codec.encode(batch, row, &mut record);
            if record.len() >= BATCH_BYTES || row + 1 == batch.len {
                record.extend((row + 1 - first_row).to_le_bytes());
                self.records.push(&record)?;
                first_row = row + 1;
                record.clear();
            }
        }
        self.rows += batch.len as u64;
        Ok(())
    }

    /// The rows from the start.
    pub(crate) fn batches(&mut self) -> impl Iterator<Item = Result<Batch>> + Send {
        (0..self.records.len()).map(|number| {
            let codec = self.codec.as_ref().expect("a row was written, so there is a codec");
            let record = self.records.get(number)?;
            let (mut cells, rows) = record.split_last_chunk().expect("the record was written whole");
            let mut batch = codec.batch();
            (0..usize::from_le_bytes(*rows)).for_each(|_| codec.decode(&mut cells, &mut batch));
            Ok(batch)
        })
    }
}
