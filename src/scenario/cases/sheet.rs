//! A cases file as rows of text, whether it is delimited text or a workbook.

use std::fs::File;
use std::io::{self, Read};
use std::ops::{ControlFlow, Range};
use std::path::Path;

use super::delimited::Delimited;
use super::workbook::Workbook;
use crate::error::{Error, Fault, Result, Source, Span};
use crate::value::spelling::trimmed;

pub const MOST_BYTES: u64 = 1 << 30;

pub type Visit<'a> = &'a mut dyn FnMut(&SheetRow) -> ControlFlow<()>;

pub enum Sheet {
    Delimited(Delimited),
    Workbook(Box<Workbook>),
}

impl Sheet {
    pub fn open(path: &Path, named_at: &Span) -> Result<Self> {
        let refuse = |cause: String, fix: &str| {
            Error::input(Fault::new(format!("{}: {cause}", path.display()), fix).at(named_at))
        };
        let unreadable = |cause: io::Error| match cause.kind() {
            io::ErrorKind::InvalidData => refuse(cause.to_string(), "save it again, as xlsx or as CSV in UTF-8"),
            io::ErrorKind::FileTooLarge => refuse(
                "it is over the limit of 1 GiB for a cases file, unpacked".to_owned(),
                "split it among several tables, or use a grid",
            ),
            _ => Error::io(&format!("read {}", path.display()), &cause),
        };
        let size = match path.metadata() {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => return Err(unreadable(cause)),
            _ => {
                return Err(refuse(
                    "there is no such cases file".to_owned(),
                    "give the path of a CSV or xlsx file, from the scenario's folder",
                ));
            }
        };
        if size > MOST_BYTES {
            return Err(unreadable(io::ErrorKind::FileTooLarge.into()));
        }
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).map_err(unreadable)?;
        match &start[..] {
            b"PK\x03\x04" => {
                Workbook::open(path).map(|workbook| Self::Workbook(Box::new(workbook))).map_err(unreadable)
            }
            b"\xd0\xcf\x11\xe0" => Err(refuse(
                "it is an old xls workbook, or one with a password".to_owned(),
                "save it as xlsx with no password, or as CSV",
            )),
            _ => Delimited::open(path).map(Self::Delimited).map_err(unreadable),
        }
    }

    pub fn is_workbook(&self) -> bool {
        matches!(self, Self::Workbook(_))
    }

    /// In how many ways it can be read: by separator, or by sheet.
    pub fn readings(&self) -> usize {
        match self {
            Self::Delimited(text) => text.separators.len(),
            Self::Workbook(workbook) => workbook.sheets.len(),
        }
    }

    pub fn name(&self, reading: usize) -> String {
        match self {
            Self::Delimited(text) => text.path.display().to_string(),
            Self::Workbook(workbook) => format!("{}[{}]", workbook.path.display(), workbook.sheets[reading]),
        }
    }

    /// Visits the rows that are not empty.
    pub fn rows(&mut self, reading: usize, visit: Visit) -> Result<()> {
        let row = SheetRow { file: self.name(reading), ..SheetRow::default() };
        let visit =
            &mut |row: &SheetRow| if row.filled().next().is_some() { visit(row) } else { ControlFlow::Continue(()) };
        match self {
            Self::Delimited(text) => text.rows(reading, row, visit),
            Self::Workbook(workbook) => workbook.rows(reading, row, visit),
        }
    }
}

#[derive(Clone, Default)]
pub struct SheetRow {
    pub file: String,
    pub line: usize,
    /// The row as it is shown in a message.
    pub shown: String,
    /// The cells' own text, end to end.
    text: String,
    cells: Vec<SheetCell>,
}

#[derive(Clone, Default)]
struct SheetCell {
    text: Range<usize>,
    shown: Range<usize>,
    fault: Option<Box<Fault>>,
}

impl SheetRow {
    pub fn start(&mut self, line: usize) {
        self.line = line;
        self.shown.clear();
        self.text.clear();
        self.cells.clear();
    }

    pub fn push(&mut self, text: &str, shown: Range<usize>, fault: Option<Fault>) {
        self.text.push_str(text);
        self.cells.push(SheetCell {
            text: self.text.len() - text.len()..self.text.len(),
            shown,
            fault: fault.map(Box::new),
        });
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// A cell's text, and why it cannot be trusted as a value.
    pub fn cell(&self, position: usize) -> Option<(&str, Option<&Fault>)> {
        self.cells.get(position).map(|cell| (&self.text[cell.text.clone()], cell.fault.as_deref()))
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(|cell| &self.text[cell.text.clone()])
            .enumerate()
            .filter(|(_, text)| !trimmed(text).is_empty())
    }

    pub fn span(&self, position: usize) -> Span {
        self.span_of(self.cells.get(position).map_or(self.shown.len()..self.shown.len(), |cell| cell.shown.clone()))
    }

    pub fn whole_span(&self) -> Span {
        self.span_of(0..self.shown.len())
    }

    fn span_of(&self, bytes: Range<usize>) -> Span {
        Source::new(&self.file, self.shown.replace('\r', "\n"), self.line).span(bytes)
    }
}
