//! Reads the sheets that users keep, such as cases files and strategy cards, as rows of text.
//!
//! A file has several *readings*, numbered from 0: one for each separator that its text may use, or one for each sheet
//! of a workbook. The caller knows what names a header has, and [`SheetReader::find_header`] chooses by them.

mod layout;
mod row;
mod shown;
mod text;
mod workbook;

use std::cmp::Reverse;
use std::io::BufRead;

use encoding_rs::Encoding;
use row::Visit;
pub(crate) use row::{Content, EMPTY_CELL, Lines, RowFaults, SheetCell, SheetRow};
use text::TextReader;
use workbook::WorkbookReader;

use crate::error::{Error, Fault, IoContext, Result, quoted, with_commas};
use crate::user_file::UserFile;
use crate::value::spelling::plain_name;

/// The header must be among this many filled rows at the top.
const ROWS_SEARCHED: usize = 50;

/// The most cells, empty ones included, of a file that is held in memory. No more are searched for a header.
const MOST_CELLS: usize = 100_000;

pub(crate) struct SheetReader {
    pub(crate) file: UserFile,
    /// The name of each reading's sheet, hidden ones too. Text has none.
    pub(crate) sheets: Vec<String>,
    pub(crate) format: Format,
}

pub(crate) enum Format {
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

impl SheetReader {
    /// Tells the format from the first bytes, whatever the file's name. `encoding` is for text only.
    pub(crate) fn open(file: &UserFile, encoding: Option<&'static Encoding>) -> Result<Self> {
        let workbook = match file.reader().fill_buf().doing("read a temporary file")? {
            [b'P', b'K', 3, 4, ..] => WorkbookReader::open_zipped(file)?,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => WorkbookReader::open_xls(file)?,
            _ => {
                let format = Format::Text(TextReader::open(file, encoding)?);
                return Ok(Self { file: file.clone(), sheets: Vec::new(), format });
            }
        };
        let sheets = workbook.sheets().map(|sheet| sheet.name.clone()).collect();
        Ok(Self { file: file.clone(), sheets, format: Format::Workbook(Box::new(workbook)) })
    }

    /// The reading of the sheet that has this name, in any letter case.
    pub(crate) fn sheet_named(&self, name: &str) -> Result<usize, Fault> {
        if matches!(self.format, Format::Text(_)) {
            let cause = format!("the file is text, so it has no sheet {}", quoted(name));
            return Err(Fault::new(cause, "leave out `sheet`, or name a workbook"));
        }
        let exact = self.sheets.iter().position(|own| own == name);
        let found = exact.or_else(|| self.sheets.iter().position(|own| plain_name(own) == plain_name(name)));
        found.ok_or_else(|| Fault::unknown("sheet", name, self.sheets.iter().map(String::as_str)))
    }

    /// Visits the rows that are not empty, from the top.
    pub(crate) fn rows(&mut self, reading: usize, visit: Visit) -> Result<()> {
        let (mut row, path, mut next_line) = (SheetRow::default(), self.file.path(), 1);
        row.file = self.sheets.get(reading).map_or(path.to_owned(), |sheet| format!("{path}[{sheet}]"));
        let visit_filled = &mut |row: &mut SheetRow| {
            if row.filled().next().is_none() {
                return true;
            }
            row.follows_empty_row = row.line > std::mem::replace(&mut next_line, row.last_line + 1);
            visit(row)
        };
        match &mut self.format {
            Format::Text(text) => text.rows(&self.file, reading, row, visit_filled),
            Format::Workbook(workbook) => workbook.rows(&self.file, &self.sheets[reading], row, visit_filled),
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
            Format::Text(text) => ((0..text.separators.len()).collect(), true),
            Format::Workbook(workbook) => (only.map_or_else(|| workbook.visible_sheets(), |only| vec![only]), false),
        };
        let (mut headers, mut unreadable) = (Vec::new(), None);
        for reading in readings {
            let (mut best, mut rows, mut cells) = (None::<Header>, 0, 0);
            let read = self.rows(reading, &mut |row| {
                let names = row.filled().take(MOST_CELLS).filter(|(_, text)| is_name(text)).count();
                match &mut best {
                    Some(header) if !header.gives_way_to(row, names) => header.has_rows_below = true,
                    _ => best = Some(Header { reading, row: row.clone(), names, has_rows_below: false }),
                }
                (rows, cells) = (rows + 1, cells + row.len());
                rows < ROWS_SEARCHED && cells < MOST_CELLS
            });
            match read {
                // Under the wrong separator, a quote may well seem never to close.
                Err(error) if is_text => unreadable = unreadable.or(Some(error)),
                read => read?,
            }
            headers.extend(best.map(|header| (if is_text { Fit::Not } else { fit(&header) }, header)));
        }
        headers.sort_by_key(|(fit, header)| Reverse((*fit, (*fit == Fit::Not).then(|| header.likeness()))));
        if let [(best, first), (next, second), ..] = &headers[..]
            && *best != Fit::Not
            && best == next
        {
            let [one, other] = [first, second].map(|header| &self.sheets[header.reading]);
            let cause = format!("two sheets have such a header: {} and {}", quoted(one), quoted(other));
            let fix = format!("keep one of them, or for `cases` name it: sheet = {one:?}");
            return Err(Error::input(Fault::new(cause, fix).at(&second.row.whole_span())));
        }
        let empty =
            || unreadable.unwrap_or_else(|| refusal(&self.file, "the file is empty", "give it a header, and rows"));
        headers.into_iter().next().map(|(_, header)| header).ok_or_else(empty)
    }

    /// The filled rows of some readings, for a file that is small enough to hold. None of them may be hidden.
    pub(crate) fn whole(&mut self, readings: impl IntoIterator<Item = usize>) -> Result<Vec<Vec<SheetRow>>> {
        let (mut sheets, mut cells_left) = (Vec::new(), MOST_CELLS);
        for reading in readings {
            let (mut rows, mut width) = (Vec::new(), 0);
            self.rows(reading, &mut |row| {
                width = row.len().max(width);
                rows.push(row.clone());
                width * rows.len() <= cells_left && !row.is_hidden
            })?;
            let fault = if width * rows.len() > cells_left {
                let most = with_commas(MOST_CELLS as u64);
                let cause = format!("the file is over the limit of {most} cells, empty ones included");
                Fault::new(cause, "delete the rows, columns and sheets that it does not need")
            } else if rows.last().is_some_and(|row| row.is_hidden) {
                Fault::new("this row is hidden, so it may or may not be meant", "show the row, or delete it")
            } else {
                cells_left -= width * rows.len();
                sheets.push(rows);
                continue;
            };
            return Err(Error::input(fault.at(&rows[rows.len() - 1].whole_span())));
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
        let is_title = self.row.filled().nth(1).is_none() && !self.has_rows_below;
        match self.names {
            0 => (names, below.filled().count()) > self.likeness(),
            own => names > own || (names == own && is_title && !self.row.filled().eq(below.filled())),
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

/// Refuses a whole file, where it is named.
fn refusal(file: &UserFile, cause: &str, fix: &str) -> Error {
    Error::input(Fault::new(format!("{}: {cause}", file.path()), fix).at(file.named_at()))
}
