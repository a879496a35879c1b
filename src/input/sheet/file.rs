//! A file of rows, whether it is delimited text or a workbook.

use std::io::{self, Read};
use std::ops::ControlFlow;

use encoding_rs::Encoding;

use super::delimited::Delimited;
use super::row::{SheetRow, Visit};
use super::workbook::WorkbookReader;
use crate::error::{Error, Fault, Result, Span};
use crate::user_file::UserFile;

/// The encoding that has this label in the WHATWG Encoding Standard.
pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, Fault> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Fault::new(
            format!("unknown `encoding` {}", crate::error::quoted(label)),
            "name one as web pages do, such as utf-8, windows-1252, windows-1251, shift_jis, gbk or macintosh",
        )
    })
}

impl SheetReader {
    /// Tells the format from the first bytes, whatever the file's name. `encoding` is for text only.
    pub(crate) fn open(file: &UserFile, encoding: Option<&'static Encoding>) -> Result<Self> {
        let format = || -> io::Result<SheetFormat> {
            let mut start = Vec::new();
            file.reader().take(4).read_to_end(&mut start)?;
            Ok(match &start[..] {
                b"PK\x03\x04" => SheetFormat::Workbook(Box::new(WorkbookReader::open_zipped(file)?)),
                b"\xd0\xcf\x11\xe0" => SheetFormat::Workbook(Box::new(WorkbookReader::open_xls(file)?)),
                _ => SheetFormat::Delimited(Delimited::open(file, encoding)?),
            })
        };
        let format = format().map_err(|cause| unreadable(file.path(), file.named_at(), &cause))?;
        let typed_path = file.path().rsplit('/').next().unwrap_or_default().to_owned();
        Ok(Self { format, path: file.path().to_owned(), typed_path })
    }
}

fn unreadable(path: &str, named_at: &Span, cause: &io::Error) -> Error {
    let fault = match cause.kind() {
        io::ErrorKind::InvalidData => {
            Fault::new(format!("{path}: {cause}"), "save it again, as xlsx with no password or as CSV in UTF-8")
        }
        io::ErrorKind::FileTooLarge => Fault::new(
            format!("{path}: it is over the limit of 1 GiB for a sheet, unpacked"),
            "split it among several tables, or use a grid",
        ),
        _ => return Error::io(&format!("read {path}"), cause),
    };
    Error::input(fault.at(named_at))
}

/// A file has several *readings*, numbered from 0: one for each separator that its text may use, or
/// one for each sheet of a workbook. The caller knows what header to expect, so the caller chooses.
pub(crate) struct SheetReader {
    format: SheetFormat,
    path: String,
    typed_path: String,
}

enum SheetFormat {
    Delimited(Delimited),
    Workbook(Box<WorkbookReader>),
}

impl SheetReader {
    pub(crate) fn is_workbook(&self) -> bool {
        matches!(self.format, SheetFormat::Workbook(_))
    }

    /// Whether the text is not Unicode and, with no encoding named, is taken for Windows-1252.
    pub(crate) fn is_encoding_guessed(&self) -> bool {
        matches!(&self.format, SheetFormat::Delimited(text) if text.is_encoding_guessed)
    }

    /// The readings to try, in order of preference. Hidden sheets are not among them.
    pub(crate) fn readings(&self) -> Vec<usize> {
        match &self.format {
            SheetFormat::Delimited(text) => (0..text.separators.len()).collect(),
            SheetFormat::Workbook(workbook) => workbook.visible_sheets(),
        }
    }

    /// The separator of a reading of text.
    pub(crate) fn separator(&self, reading: usize) -> Option<u8> {
        match &self.format {
            SheetFormat::Delimited(text) => Some(text.separators[reading]),
            SheetFormat::Workbook(_) => None,
        }
    }

    /// The name of each reading's sheet, hidden ones too. Text has none.
    pub(crate) fn sheet_names(&self) -> Vec<&str> {
        match &self.format {
            SheetFormat::Delimited(_) => Vec::new(),
            SheetFormat::Workbook(workbook) => workbook.sheet_names(),
        }
    }

    /// How a warning names a reading: `games.csv` or `games.xlsx[Sheet1]`.
    pub(crate) fn name(&self, reading: usize) -> String {
        self.with_sheet(&self.typed_path, reading)
    }

    fn with_sheet(&self, path: &str, reading: usize) -> String {
        self.sheet_names().get(reading).map_or_else(|| path.to_owned(), |sheet| format!("{path}[{sheet}]"))
    }

    /// Visits the rows that are not empty, from the top.
    pub(crate) fn rows(&mut self, reading: usize, visit: Visit) -> Result<()> {
        let row = SheetRow::new(self.with_sheet(&self.path, reading));
        let mut has_passed_empty_row = false;
        let visit_filled = &mut |row: &mut SheetRow| {
            if row.filled().next().is_none() {
                has_passed_empty_row = true;
                return ControlFlow::Continue(());
            }
            row.follows_empty_row |= std::mem::take(&mut has_passed_empty_row);
            visit(row)
        };
        match &mut self.format {
            SheetFormat::Delimited(text) => text.rows(reading, row, visit_filled),
            SheetFormat::Workbook(workbook) => workbook.rows(reading, row, visit_filled),
        }
    }
}
