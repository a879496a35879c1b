//! Keeps finished sheets in closed files, and joins them into one workbook.
//!
//! The library holds either a sheet's cells in memory, or a file open for it, until the workbook is saved. With
//! hundreds of long tables, neither will do. So each sheet is saved in a workbook of its own. An xlsx file is a zip
//! archive with an entry for each sheet, and that entry is later copied over an empty one in the real workbook.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Cursor, Write};
use std::path::{Path, PathBuf};

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use tempfile::{NamedTempFile, TempPath};
use zip::result::ZipError;
use zip::{ZipArchive, ZipWriter};

use crate::error::{IoContext, Result};
use crate::guard::guarded;

/// A sheet's entry in the archive, counting sheets from 1.
fn entry_name(sheet: usize) -> String {
    format!("xl/worksheets/sheet{sheet}.xml")
}

/// The first sheet of a workbook is marked as the selected one, so no table's sheet comes first.
const FIRST_TABLE: usize = 2;

pub(super) struct SheetParts {
    scratch: PathBuf,
    /// Cells name their format by its number, so every workbook is given these first, in this order.
    formats: Vec<Format>,
    saved: Vec<TempPath>,
}

impl SheetParts {
    pub(super) fn new(scratch: &Path) -> Self {
        Self { scratch: scratch.to_owned(), formats: Vec::new(), saved: Vec::new() }
    }

    /// Saves the next sheet, which `fill` writes row by row, using no formats but these.
    pub(super) fn add(
        &mut self,
        formats: Vec<Format>,
        fill: impl FnOnce(&mut Worksheet) -> Result<(), XlsxError>,
    ) -> Result<(), XlsxError> {
        for format in formats {
            if !self.formats.contains(&format) {
                self.formats.push(format);
            }
        }
        let mut book = Workbook::new();
        self.formats.iter().for_each(|format| book.register_format(format));
        book.set_tempdir(&self.scratch)?.add_worksheet();
        let mut sheet = book.new_worksheet_with_constant_memory()?;
        fill(&mut sheet)?;
        book.push_worksheet(sheet);

        let (file, path) = NamedTempFile::new_in(&self.scratch)?.into_parts();
        ErrorKept::writing(BufWriter::new(file), |out| book.save_to_writer(out))?;
        self.saved.push(path);
        Ok(())
    }

    /// Writes `book`, with the saved sheets in place of those after its first.
    pub(super) fn join(self, mut book: Workbook, out: impl Write) -> Result<(), XlsxError> {
        self.formats.iter().for_each(|format| book.register_format(format));
        let mut frame = ZipArchive::new(Cursor::new(book.save_to_buffer()?))?;
        let saved: HashMap<String, &TempPath> = (FIRST_TABLE..).map(entry_name).zip(&self.saved).collect();

        ErrorKept::writing(out, |out| {
            let mut whole = ZipWriter::new_stream(out);
            for index in 0..frame.len() {
                let entry = frame.by_index_raw(index)?;
                let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
                match saved.get(&name) {
                    Some(path) => {
                        let mut part = ZipArchive::new(BufReader::new(File::open(path)?))?;
                        whole.raw_copy_file_rename(part.by_name(&entry_name(FIRST_TABLE))?, name)?;
                    }
                    None => whole.raw_copy_file(entry)?,
                }
            }
            whole.finish()?;
            Ok(())
        })
    }
}

/// Gets the system's own error out of the spreadsheet libraries, which wrap it, print it or panic with it.
pub(super) fn attempt<T>(work: impl FnOnce() -> Result<T, XlsxError>) -> Result<T> {
    let result = match guarded(work) {
        Ok(result) => result.map_err(cause_of),
        Err(panic) => Err(cause_in_panic(&panic)),
    };
    result.doing("write the workbook")
}

fn cause_of(error: XlsxError) -> io::Error {
    match error {
        XlsxError::IoError(cause) | XlsxError::TempFileError(_, cause) | XlsxError::ZipError(ZipError::Io(cause)) => {
            cause
        }
        other => io::Error::other(other.to_string()),
    }
}

/// When a sheet's temporary file cannot be written, the panic shows the error as `Os { code: 28, … }`.
fn cause_in_panic(message: &str) -> io::Error {
    let code = message.split_once("Os { code: ").and_then(|(_, rest)| rest.split(',').next()?.parse().ok());
    code.map_or_else(|| io::Error::other(message), io::Error::from_raw_os_error)
}

/// Passes bytes on until that fails, and keeps the error for later. A zip archive that meets an error
/// prints its own account of it when it is dropped.
pub(super) struct ErrorKept<W> {
    out: W,
    result: io::Result<()>,
}

impl<W: Write> ErrorKept<W> {
    /// Lets `work` write to `out`, and fails afterwards if any write did.
    pub(super) fn writing(out: W, work: impl FnOnce(&mut Self) -> Result<(), XlsxError>) -> Result<(), XlsxError> {
        let mut kept = Self { out, result: Ok(()) };
        work(&mut kept)?;
        kept.result?;
        Ok(kept.out.flush()?)
    }
}

impl<W: Write> Write for ErrorKept<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.result.is_ok() {
            self.result = self.out.write_all(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
