//! Rows put aside until their table is whole, each filed under its part.
//!
//! What is the same in every row, and which rows belong together, is known only at the end. Up to [`MOST_HELD`]
//! bytes of rows wait in memory, and the rest in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::report::words::{ReaderCell, TextForm};

const MOST_HELD: usize = 4 << 20;

/// A part's rows: stretches of the file, then those still in memory. Each stretch holds whole rows.
#[derive(Default)]
struct Filed {
    stretches: Vec<(u64, usize)>,
    held: Vec<u8>,
}

pub(super) struct RowStore {
    scratch: PathBuf,
    file: Option<File>,
    parts: Vec<Filed>,
    held: usize,
    width: usize,
}

impl RowStore {
    /// For rows of `width` cells.
    pub(super) fn new(scratch: &Path, width: usize) -> Self {
        Self { scratch: scratch.to_owned(), file: None, parts: Vec::new(), held: 0, width }
    }

    pub(super) fn parts(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn push(&mut self, part: usize, row: &[ReaderCell]) -> io::Result<()> {
        if part >= self.parts.len() {
            self.parts.resize_with(part + 1, Filed::default);
        }
        let held = &mut self.parts[part].held;
        let before = held.len();
        row.iter().for_each(|cell| encode(cell, held));
        self.held += held.len() - before;
        if self.held > MOST_HELD { self.spill() } else { Ok(()) }
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile_in(&self.scratch)?),
        };
        let mut end = file.seek(SeekFrom::End(0))?;
        for part in self.parts.iter_mut().filter(|part| !part.held.is_empty()) {
            let held = std::mem::take(&mut part.held);
            file.write_all(&held)?;
            part.stretches.push((end, held.len()));
            end += held.len() as u64;
        }
        self.held = 0;
        Ok(())
    }

    /// Visits a part's rows in the order in which they came.
    pub(super) fn each_row(
        &self,
        part: usize,
        mut visit: impl FnMut(&[ReaderCell]) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(Filed { stretches, held }) = self.parts.get(part) else { return Ok(()) };
        let mut row = vec![ReaderCell::default(); self.width];
        let mut visit_all = |mut bytes: &[u8]| -> io::Result<()> {
            while !bytes.is_empty() {
                row.iter_mut().try_for_each(|cell| decode(&mut bytes, cell))?;
                visit(&row)?;
            }
            Ok(())
        };
        if let Some(mut file) = self.file.as_ref() {
            let mut bytes = Vec::new();
            for &(start, length) in stretches {
                bytes.resize(length, 0);
                file.seek(SeekFrom::Start(start))?;
                file.read_exact(&mut bytes)?;
                visit_all(&bytes)?;
            }
        }
        visit_all(held)
    }
}

fn encode(cell: &ReaderCell, out: &mut Vec<u8>) {
    out.push(cell.form as u8);
    out.extend(cell.rank.unwrap_or(f64::NAN).to_le_bytes());
    for text in [&cell.text, &cell.phrase] {
        out.extend((text.len() as u32).to_le_bytes());
        out.extend(text.as_bytes());
    }
}

fn decode(bytes: &mut &[u8], cell: &mut ReaderCell) -> io::Result<()> {
    fn next<const N: usize>(bytes: &mut &[u8]) -> io::Result<[u8; N]> {
        let mut taken = [0; N];
        bytes.read_exact(&mut taken).map(|()| taken)
    }
    let [form] = next(bytes)?;
    cell.form = [TextForm::Number, TextForm::Fraction]
        .into_iter()
        .find(|known| *known as u8 == form)
        .unwrap_or(TextForm::Words);
    cell.rank = Some(f64::from_le_bytes(next(bytes)?)).filter(|rank| !rank.is_nan());
    for text in [&mut cell.text, &mut cell.phrase] {
        let length = u32::from_le_bytes(next(bytes)?) as usize;
        let taken = bytes.split_off(..length).ok_or(io::ErrorKind::UnexpectedEof)?;
        text.clear();
        text.push_str(str::from_utf8(taken).map_err(io::Error::other)?);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interleaved_parts_come_back_whole_and_in_order_from_the_file() {
        let scratch = tempfile::tempdir().unwrap();
        let cell = |number: usize| ReaderCell {
            text: "é".repeat(number % 900),
            form: [TextForm::Words, TextForm::Number, TextForm::Fraction][number % 3],
            phrase: number.to_string(),
            rank: number.is_multiple_of(2).then_some(number as f64),
        };
        let mut store = RowStore::new(scratch.path(), 1);
        (0..12_000).for_each(|number| store.push(number % 7, &[cell(number)]).unwrap());
        assert_eq!(store.parts[0].stretches.len(), 2);
        for part in 0..7 {
            let mut rows = Vec::new();
            let keep = |row: &[ReaderCell]| {
                rows.extend_from_slice(row);
                Ok(())
            };
            store.each_row(part, keep).unwrap();
            assert!(rows == (part..12_000).step_by(7).map(cell).collect::<Vec<_>>());
        }
    }
}
