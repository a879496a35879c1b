//! Reads the sheets that users keep, such as cases files and strategy cards, as rows of text.
//!
//! A file has several *readings*, numbered from 0: one for each separator that its text may use, or one for each sheet
//! of a workbook. The caller knows what names a header has, and [`SheetReader::find_header`] chooses by them.

mod layout;
mod number_format;
mod row;
mod text;
mod workbook;

use std::io::{self, Read};
use std::ops::ControlFlow;

use encoding_rs::Encoding;
use row::Visit;
pub(crate) use row::{Content, Lines, RowFaults, SheetCell, SheetRow};
use text::TextReader;
use workbook::WorkbookReader;

use crate::error::{Error, Fault, Result, quoted, with_commas};
use crate::user_file::UserFile;
use crate::value::spelling::plain_name;

/// The header must be among this many filled rows at the top.
const ROWS_SEARCHED: usize = 50;

/// The most cells, empty ones included, of a file that is held in memory. No more are searched for a header.
const MOST_CELLS: usize = 100_000;

pub(crate) struct SheetReader {
    file: UserFile,
    format: Format,
}

enum Format {
    Text(TextReader),
    Workbook(Box<WorkbookReader>),
}

/// The row of one reading that has the most known names.
pub(crate) struct Header {
    pub(crate) reading: usize,
    pub(crate) row: SheetRow,
    /// How many of its cells are known names.
    pub(crate) names: usize,
    pub(crate) has_rows_below: bool,
}

/// How well a header suits what the caller looks for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Not,
    /// It will do if no sheet fits fully.
    Barely,
    Fully,
}

/// The encoding that has this label in the WHATWG Encoding Standard.
pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, Fault> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Fault::new(
            format!("unknown `encoding` {}", quoted(label)),
            "name one as web pages do, such as utf-8, utf-16, windows-1252, shift_jis, gbk or macintosh",
        )
    })
}

impl SheetReader {
    /// Tells the format from the first bytes, whatever the file's name. `encoding` is for text only.
    pub(crate) fn open(file: &UserFile, encoding: Option<&'static Encoding>) -> Result<Self> {
        let format = || -> io::Result<Format> {
            let mut start = Vec::new();
            file.reader().take(4).read_to_end(&mut start)?;
            Ok(match &start[..] {
                b"PK\x03\x04" => Format::Workbook(Box::new(WorkbookReader::open_zipped(file)?)),
                b"\xd0\xcf\x11\xe0" => Format::Workbook(Box::new(WorkbookReader::open_xls(file)?)),
                _ => Format::Text(TextReader::open(file, encoding)?),
            })
        };
        Ok(Self { format: format().map_err(|cause| unreadable(file, &cause))?, file: file.clone() })
    }

    /// The encoding of text, whether named or found.
    pub(crate) fn encoding(&self) -> Option<&'static Encoding> {
        match &self.format {
            Format::Text(text) => Some(text.encoding),
            Format::Workbook(_) => None,
        }
    }

    /// Whether commas stand between the cells, so that no comma is a decimal mark.
    pub(crate) fn has_commas(&self, reading: usize) -> bool {
        matches!(&self.format, Format::Text(text) if text.has_commas(reading))
    }

    /// Whether a row may be hidden although it does not say so.
    pub(crate) fn conceals_hidden_rows(&self) -> bool {
        matches!(&self.format, Format::Workbook(workbook) if workbook.conceals_hidden_rows())
    }

    /// The name of each reading's sheet, hidden ones too. Text has none.
    pub(crate) fn sheet_names(&self) -> Vec<&str> {
        match &self.format {
            Format::Text(_) => Vec::new(),
            Format::Workbook(workbook) => workbook.sheet_names(),
        }
    }

    /// The reading of the sheet that has this name, in any letter case.
    pub(crate) fn sheet_named(&self, name: &str) -> Result<usize, Fault> {
        if matches!(self.format, Format::Text(_)) {
            let cause = format!("the file is text, so it has no sheet {}", quoted(name));
            return Err(Fault::new(cause, "leave out `sheet`, or name a workbook"));
        }
        let sheets = self.sheet_names();
        let exact = sheets.iter().position(|own| *own == name);
        let found = exact.or_else(|| sheets.iter().position(|own| plain_name(own) == plain_name(name)));
        found.ok_or_else(|| Fault::unknown("sheet", name, sheets))
    }

    /// Visits the rows that are not empty, from the top.
    pub(crate) fn rows(&mut self, reading: usize, visit: Visit) -> Result<()> {
        let (path, sheets) = (self.file.path(), self.sheet_names());
        let row = SheetRow::new(sheets.get(reading).map_or(path.to_owned(), |sheet| format!("{path}[{sheet}]")));
        let mut next_line = 1;
        let visit_filled = &mut |row: &mut SheetRow| {
            if row.filled().next().is_none() {
                return ControlFlow::Continue(());
            }
            row.follows_empty_row = row.line > std::mem::replace(&mut next_line, row.last_line + 1);
            visit(row)
        };
        match &mut self.format {
            Format::Text(text) => text.rows(&self.file, reading, row, visit_filled),
            Format::Workbook(workbook) => workbook.rows(reading, row, visit_filled),
        }
    }

    /// Finds the header: under which separator or on which visible sheet, and in which row. `only` names the reading.
    ///
    /// If no header fits, it gives the likeliest, so that the caller can say what is wrong with it.
    pub(crate) fn find_header(
        &mut self,
        only: Option<usize>,
        is_name: &dyn Fn(&str) -> bool,
        fit: &dyn Fn(&Header) -> Fit,
    ) -> Result<Header> {
        let (readings, is_text) = match &self.format {
            Format::Text(text) => ((0..text.readings()).collect(), true),
            Format::Workbook(workbook) => (only.map_or_else(|| workbook.visible_sheets(), |only| vec![only]), false),
        };
        let (mut headers, mut unreadable) = (Vec::new(), None);
        for reading in readings {
            let (header, read) = self.likeliest_header(reading, is_name);
            // Under the wrong separator, a quote may well seem never to close.
            unreadable = unreadable.or(read.err());
            if let Some(error) = unreadable.take_if(|_| !is_text) {
                return Err(error);
            }
            headers.extend(header.map(|header| (if is_text { Fit::Not } else { fit(&header) }, header)));
        }
        headers.sort_by_key(|(fit, header)| std::cmp::Reverse((*fit, (*fit == Fit::Not).then(|| header.likeness()))));
        if let [(best, first), (next, second), ..] = &headers[..]
            && *best != Fit::Not
            && best == next
        {
            let [first_name, second_name] = [first, second].map(|header| quoted(self.sheet_names()[header.reading]));
            let cause = format!("two sheets have such a header: {first_name} and {second_name}");
            let fix =
                format!("keep one of them, or for `cases` name it: sheet = {:?}", self.sheet_names()[first.reading]);
            return Err(Error::input(Fault::new(cause, fix).at(&second.row.whole_span())));
        }
        let empty = || {
            let fault = Fault::new(format!("{}: the file is empty", self.file.path()), "give it a header, and rows");
            unreadable.unwrap_or_else(|| Error::input(fault.at(self.file.named_at())))
        };
        headers.into_iter().next().map(|(_, header)| header).ok_or_else(empty)
    }

    fn likeliest_header(&mut self, reading: usize, is_name: &dyn Fn(&str) -> bool) -> (Option<Header>, Result<()>) {
        let (mut best, mut rows, mut cells) = (None::<Header>, 0, 0);
        let read = self.rows(reading, &mut |row| {
            let names = row.filled().take(MOST_CELLS).filter(|(_, text)| is_name(text)).count();
            match &mut best {
                Some(header) if !header.gives_way_to(row, names) => header.has_rows_below = true,
                _ => best = Some(Header { reading, row: row.clone(), names, has_rows_below: false }),
            }
            (rows, cells) = (rows + 1, cells + row.len());
            if rows < ROWS_SEARCHED && cells < MOST_CELLS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        (best, read)
    }

    /// The filled rows of some readings, for a file that is small enough to hold. None of them may be hidden.
    pub(crate) fn whole(&mut self, readings: impl IntoIterator<Item = usize>) -> Result<Vec<Vec<SheetRow>>> {
        let (mut sheets, mut cells_left, mut refusal) = (Vec::new(), MOST_CELLS, None);
        for reading in readings {
            let (mut rows, mut width) = (Vec::new(), 0);
            self.rows(reading, &mut |row| {
                width = row.len().max(width);
                let fault = if width * (rows.len() + 1) > cells_left {
                    let most = with_commas(MOST_CELLS as u64);
                    let cause = format!("the file is over the limit of {most} cells, empty ones included");
                    Fault::new(cause, "delete the rows, columns and sheets that it does not need")
                } else if row.is_hidden {
                    Fault::new("this row is hidden, so it may or may not be meant", "show the row, or delete it")
                } else {
                    rows.push(row.clone());
                    return ControlFlow::Continue(());
                };
                refusal = Some(fault.at(&row.whole_span()));
                ControlFlow::Break(())
            })?;
            if let Some(refusal) = refusal {
                return Err(Error::input(refusal));
            }
            cells_left -= width * rows.len();
            sheets.push(rows);
        }
        Ok(sheets)
    }
}

impl Header {
    /// With no name known, the fullest row is the likeliest.
    fn likeness(&self) -> (usize, usize) {
        (self.names, if self.names == 0 { self.row.filled().count() } else { self.row.len() })
    }

    /// Of two rows with equally many names, the upper is the header, unless it is a title such as `Rules`.
    fn gives_way_to(&self, below: &SheetRow, names: usize) -> bool {
        let is_title = || {
            let is_alone = self.row.filled().count() == 1 && !self.has_rows_below;
            is_alone && !self.row.filled().eq(below.filled())
        };
        match self.names {
            0 => (names, below.filled().count()) > self.likeness(),
            own => names > own || (names == own && is_title()),
        }
    }
}

/// Reads a small table that has a column for each of `names`, and passes over any other.
///
/// Gives the rows that have a value in one of those columns, and where each column stands in a row.
pub(crate) fn small_table<const N: usize>(file: &UserFile, names: [&str; N]) -> Result<(Vec<SheetRow>, [usize; N])> {
    let mut reader = SheetReader::open(file, None)?;
    let is_name = |text: &str| names.contains(&plain_name(text).as_str());
    let fit = |header: &Header| if header.names >= N { Fit::Fully } else { Fit::Not };
    let Header { reading, row: header, .. } = reader.find_header(None, &is_name, &fit)?;
    let mut positions = [0; N];
    for (name, position) in names.iter().zip(&mut positions) {
        let found: Vec<_> = header.filled().filter(|(_, text)| plain_name(text) == *name).collect();
        let [(only, _)] = found[..] else {
            let cause = format!("the header has {} columns `{name}`", found.len());
            let fix = format!("give it one column each for {}", names.join(", "));
            return Err(Error::input(Fault::new(cause, fix).at(&header.whole_span())));
        };
        *position = only;
    }
    let mut rows = reader.whole([reading])?.remove(0);
    // A row above the header is a title, unless it is as full as the table's own.
    rows.retain(|row| {
        let filled = positions.iter().filter(|&&position| !row.cell(position).is_empty()).count();
        !row.filled().eq(header.filled()) && filled >= if row.line < header.line { N } else { 1 }
    });
    Ok((rows, positions))
}

fn unreadable(file: &UserFile, cause: &io::Error) -> Error {
    let path = file.path();
    let fault = match cause.kind() {
        io::ErrorKind::InvalidData => Fault::new(
            format!("{path}: {cause}"),
            "save it again, as xlsx with no password or as CSV in UTF-8; \
             for cases in UTF-16 with no byte-order mark, add encoding = \"utf-16le\" or \"utf-16be\"",
        ),
        io::ErrorKind::FileTooLarge => Fault::new(
            format!("{path}: it is over the limit of 1 GiB for a sheet, unpacked"),
            "split it among several tables, or use a grid",
        ),
        _ => return Error::io(&format!("read {path}"), cause),
    };
    Error::input(fault.at(file.named_at()))
}
