//! The rows of a stored table, as they are read and as they wait in a sorter.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use csv::ByteRecord;

use super::package::StoredTable;
use crate::error::{IoContext, Result};

#[derive(Default)]
pub(super) struct StoredRow {
    /// Its place in its table, from 1.
    pub(super) number: u64,
    cells: ByteRecord,
}

impl StoredRow {
    /// A row that was edited by hand may be short.
    pub(super) fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default()
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        out.extend(self.number.to_le_bytes());
        out.extend((self.cells.len() as u64).to_le_bytes());
        self.cells.iter().for_each(|cell| encode_cell(cell, out));
    }

    /// Reads a row from the front of `bytes`.
    pub(super) fn decode(bytes: &mut &[u8]) -> Self {
        let mut row = Self { number: u64::from_le_bytes(take(bytes)), cells: ByteRecord::new() };
        for _ in 0..u64::from_le_bytes(take(bytes)) {
            let len = u32::from_le_bytes(take(bytes)) as usize;
            row.cells.push_field(bytes.split_off(..len).expect("the cell was written whole"));
        }
        row
    }
}

pub(super) fn encode_cell(cell: &[u8], out: &mut Vec<u8>) {
    out.extend((cell.len() as u32).to_le_bytes());
    out.extend(cell);
}

fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (first, rest) = bytes.split_first_chunk().expect("the row was written whole");
    *bytes = rest;
    *first
}

/// Reads a table's rows in order. A table that is not there has no columns and no rows.
pub(super) struct StoredRows {
    file: Option<(csv::Reader<File>, PathBuf)>,
    pub(super) headers: Vec<String>,
    /// The row last read.
    pub(super) row: StoredRow,
}

impl StoredRows {
    pub(super) fn open(table: &StoredTable) -> Result<Self> {
        let Some(path) = &table.file else {
            return Ok(Self { file: None, headers: Vec::new(), row: StoredRow::default() });
        };
        let file = File::open(path).on("read", path)?;
        let mut reader = csv::ReaderBuilder::new().delimiter(table.separator).flexible(true).from_reader(file);
        let headers = reader.byte_headers().map_err(io::Error::from).on("read", path)?;
        let headers = headers.iter().map(|header| String::from_utf8_lossy(header).into_owned()).collect();
        Ok(Self { file: Some((reader, path.clone())), headers, row: StoredRow::default() })
    }

    /// Moves on to the next row, and says whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        let Some((reader, path)) = &mut self.file else { return Ok(false) };
        self.row.number += 1;
        reader.read_byte_record(&mut self.row.cells).map_err(io::Error::from).on("read", path)
    }
}
