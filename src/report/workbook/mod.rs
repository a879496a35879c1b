//! The report as an xlsx workbook: a sheet that says what each table and column is, then a sheet for each table.
//!
//! The library holds either a sheet's cells in memory, or a file open for it, until the workbook is saved. With
//! hundreds of long tables, neither will do. So each sheet is saved in a workbook of its own. An xlsx file is a zip
//! archive with an entry for each sheet, and that entry is later copied over an empty one in the real workbook.

mod cells;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Cursor, Write};
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Url, Worksheet, XlsxError};
use tempfile::{NamedTempFile, TempPath};
use zip::result::ZipError;
use zip::{ZipArchive, ZipWriter};

use self::cells::{SheetColumn, as_heading, fitting};
use super::prose::Prose;
use super::view::{Outline, Presented};
use super::words::rules_sentence;
use super::writer::Written;
use crate::batch::Batch;
use crate::error::{IoContext, Result, counted, with_commas};
use crate::guard::guarded;
use crate::shape::{MOST_COLUMNS, Spool};

/// In UTF-16 code units.
const LONGEST_SHEET_NAME: usize = 31;

/// Our first sheet's name, and one that Excel keeps for itself.
const RESERVED_NAMES: [&str; 2] = ["about", "history"];

/// The first sheet of a workbook is marked as the selected one, so no table's sheet comes first.
const FIRST_TABLE: usize = 2;

pub(super) struct Workbook<'a> {
    outline: &'a Outline,
    scratch: &'a Path,
    /// The present table's rows, which wait until it is known whether they are few enough for a sheet.
    rows: Option<Spool>,
    /// For each table that has a sheet, that sheet and the file of its cells.
    sheets: Vec<Option<(Sheet, TempPath)>>,
    /// In lower case, as spreadsheets compare them.
    taken_names: HashSet<String>,
    /// Cells name their format by its number, so every workbook is given these first, in this order.
    formats: Vec<Format>,
}

struct Sheet {
    name: String,
    rows: u32,
    columns: u16,
}

impl Sheet {
    /// Sets all but the cells. Some of this is stored with the sheet, and some with the workbook.
    fn set_up(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        sheet.set_name(&self.name)?.set_freeze_panes(1, 0)?.autofilter(0, 0, self.rows, self.columns - 1)?;
        sheet.set_repeat_rows(0, 0)?.set_landscape().set_print_fit_to_pages(1, 0);
        Ok(())
    }
}

impl<'a> Workbook<'a> {
    pub(super) fn new(outline: &'a Outline, scratch: &'a Path) -> Self {
        let (rows, taken_names) = (Some(Spool::new(scratch)), RESERVED_NAMES.map(String::from).into());
        Self { outline, scratch, rows, sheets: Vec::new(), taken_names, formats: Vec::new() }
    }

    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        self.rows.take_if(|spool| spool.rows() + batch.len as u64 > self.outline.sheet_rows);
        self.rows.as_mut().map_or(Ok(()), |spool| spool.add(batch))
    }

    /// Makes a sheet of the rows since the last table, unless they are too many for one.
    pub(super) fn end_table(&mut self, table: &Presented) -> Result<()> {
        let rows = self.rows.replace(Spool::new(self.scratch));
        let rows = rows.filter(|_| (1..=MOST_COLUMNS).contains(&(table.fields.len() as u64)));
        let sheet = rows.map(|rows| self.save_sheet(table, rows)).transpose()?;
        self.sheets.push(sheet);
        Ok(())
    }

    fn save_sheet(&mut self, table: &Presented, mut rows: Spool) -> Result<(Sheet, TempPath)> {
        let name = self.free_name(&table.view.name);
        let frame = Sheet { name, rows: rows.rows() as u32, columns: table.fields.len() as u16 };
        let columns: Vec<_> = table.fields.iter().map(|&field| SheetColumn::new(field, &table.schema[field])).collect();
        for format in columns.iter().flat_map(SheetColumn::formats) {
            if !self.formats.contains(&format) {
                self.formats.push(format);
            }
        }
        let mut reading = Ok(());
        let batches = rows.batches().map_while(|batch| batch.map_err(|error| reading = Err(error)).ok());
        let saved = attempt(|| {
            let mut book = self.empty_book();
            book.set_tempdir(self.scratch)?.add_worksheet();
            let mut sheet = book.new_worksheet_with_constant_memory()?;
            frame.set_up(&mut sheet)?;
            cells::fill(&mut sheet, columns, batches)?;
            book.push_worksheet(sheet);
            let (file, path) = NamedTempFile::new_in(self.scratch)?.into_parts();
            ErrorKept::writing(BufWriter::new(file), |out| book.save_to_writer(out)).map(|()| path)
        })?;
        reading.map(|()| (frame, saved))
    }

    fn empty_book(&self) -> rust_xlsxwriter::Workbook {
        let mut book = rust_xlsxwriter::Workbook::new();
        self.formats.iter().for_each(|format| book.register_format(format));
        book
    }

    /// The table's name, cut to fit, and numbered if another sheet has it.
    fn free_name(&mut self, wanted: &str) -> String {
        let units: Vec<u16> = wanted.encode_utf16().collect();
        let cut_to = |most: usize| char::decode_utf16(units.iter().copied().take(most)).flatten().collect::<String>();
        let suffixes = (1..).map(|number| if number == 1 { String::new() } else { format!("~{number}") });
        let mut names = suffixes.map(|suffix| cut_to(LONGEST_SHEET_NAME - suffix.len()) + &suffix);
        names.find(|name| self.taken_names.insert(name.to_lowercase())).expect("some number is free")
    }

    pub(super) fn finish(&self, tables: &[&Written], out: impl Write) -> Result<()> {
        let entry_name = |sheet: usize| format!("xl/worksheets/sheet{sheet}.xml");
        let saved: HashMap<String, _> = (FIRST_TABLE..).map(entry_name).zip(self.sheets.iter().flatten()).collect();
        let title: String = self.outline.title.chars().filter(|c| !c.is_control()).take(200).collect();
        attempt(|| {
            // A fixed time, so that the same input gives the same bytes.
            let (mut book, created) = (self.empty_book(), ExcelDateTime::from_ymd(2000, 1, 1)?);
            book.set_properties(&DocProperties::new().set_title(title).set_creation_datetime(&created));
            self.fill_about(About { sheet: book.add_worksheet(), row: 1 }, tables)?;
            self.sheets.iter().flatten().try_for_each(|(sheet, _)| sheet.set_up(book.add_worksheet()))?;

            let mut frame = ZipArchive::new(Cursor::new(book.save_to_buffer()?))?;
            ErrorKept::writing(out, |out| {
                let mut whole = ZipWriter::new_stream(out);
                for index in 0..frame.len() {
                    let entry = frame.by_index_raw(index)?;
                    if let Some((name, (_, path))) = saved.get_key_value(&*String::from_utf8_lossy(entry.name_raw())) {
                        let mut part = ZipArchive::new(BufReader::new(File::open(path)?))?;
                        whole.raw_copy_file_rename(part.by_name(&entry_name(FIRST_TABLE))?, name)?;
                    } else {
                        whole.raw_copy_file(entry)?;
                    }
                }
                Ok(whole.finish().map(drop)?)
            })
        })
    }

    fn fill_about(&self, mut about: About, tables: &[&Written]) -> Result<(), XlsxError> {
        let (outline, band, heading) = (self.outline, as_heading(Format::new()), Format::new().set_font_size(16));
        about.sheet.set_name("About")?.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
        about.sheet.set_column_width(0, NAME_WIDTH as f64)?.set_column_width(1, TEXT_WIDTH as f64)?;
        about.sheet.write_string_with_format(0, 0, fitting(&outline.title), &heading.set_bold())?;
        outline.description.iter().try_for_each(|text| about.fact("About", &Prose::new(text).text()))?;
        about.fact("Built by", &format!("oddsmith {}", crate::VERSION))?;
        for (written, sheet) in tables.iter().zip(&self.sheets) {
            let (view, table, row) = (written.view(), written.table(), about.row + 1);
            about.sheet.write_string_with_format(row, 0, fitting(&view.title), &band)?.write_blank(row, 1, &band)?;
            about.row += 2;
            view.description.iter().try_for_each(|text| about.fact("About", &Prose::new(text).text()))?;
            let (rows, file) = (counted(written.rows, "row"), view.csv_file());
            if let Some((Sheet { name, .. }, _)) = sheet {
                about.link("Sheet", &format!("internal:'{name}'!A1"), &format!("{name} ({rows})"))?;
            } else {
                let (columns, most) = (counted(table.fields.len() as u64, "column"), with_commas(outline.sheet_rows));
                let cause = format!("With {rows} and {columns}, this table is too long or wide for a sheet");
                about.fact("No sheet", &format!("{cause} (sheet_rows is {most}). All of it is in {file}."))?;
                // The library escapes the name.
                about.link("CSV file", &format!("file:///{file}"), &file)?;
            }
            about.fact("Model", &format!("{}: {}", view.model.name, view.model.about))?;
            let rules = rules_sentence(&table.all_rules());
            rules.iter().try_for_each(|sentence| about.fact("Rules", sentence.trim_start_matches("Rules: ")))?;
            about.fact("Columns", "")?;
            table.written().try_for_each(|own| about.line(own.header(), Format::new().set_indent(1), &own.about))?;
        }
        Ok(())
    }
}

/// In characters.
const NAME_WIDTH: usize = 28;
const TEXT_WIDTH: usize = 105;

/// In points. A row can be at most 409 points high.
const LINE_HEIGHT: f64 = 15.0;
const MOST_LINES: usize = 27;

/// The first sheet, as lines of a name and a text.
struct About<'a> {
    sheet: &'a mut Worksheet,
    /// The next to write.
    row: u32,
}

impl About<'_> {
    fn line(&mut self, name: &str, name_format: Format, text: &str) -> Result<(), XlsxError> {
        let mut height = 1;
        for (column, text, format, width) in [(0, name, name_format, NAME_WIDTH), (1, text, Format::new(), TEXT_WIDTH)]
        {
            let format = format.set_text_wrap().set_align(FormatAlign::Top);
            self.sheet.write_string_with_format(self.row, column, fitting(text), &format)?;
            height = height.max(text.lines().map(|line| line.chars().count().div_ceil(width)).sum());
        }
        self.sheet.set_row_height(self.row, LINE_HEIGHT * height.min(MOST_LINES) as f64)?;
        self.row += 1;
        Ok(())
    }

    fn fact(&mut self, name: &str, text: &str) -> Result<(), XlsxError> {
        self.line(name, Format::new().set_bold(), text)
    }

    fn link(&mut self, name: &str, target: &str, text: &str) -> Result<(), XlsxError> {
        self.fact(name, "")?;
        self.sheet.write_url_with_text(self.row - 1, 1, Url::new(target), text).map(drop)
    }
}

/// Gets the system's own error out of the spreadsheet libraries, which wrap it, print it or panic with it.
fn attempt<T>(work: impl FnOnce() -> Result<T, XlsxError>) -> Result<T> {
    use XlsxError::{IoError, TempFileError};
    let cause = match guarded(work) {
        Ok(Ok(done)) => return Ok(done),
        Ok(Err(IoError(cause) | TempFileError(_, cause) | XlsxError::ZipError(ZipError::Io(cause)))) => cause,
        Ok(Err(other)) => io::Error::other(other.to_string()),
        // When a sheet's temporary file cannot be written, the panic shows the error as `Os { code: 28, … }`.
        Err(panic) => {
            match panic.split_once("Os { code: ").and_then(|(_, rest)| rest.split(',').next()?.parse().ok()) {
                Some(code) => io::Error::from_raw_os_error(code),
                None => io::Error::other(panic),
            }
        }
    };
    Err(cause).doing("write the workbook")
}

/// Passes bytes on until that fails, and keeps the error for later. A zip archive that meets an error
/// prints its own account of it when it is dropped.
struct ErrorKept<W> {
    out: W,
    result: io::Result<()>,
}

impl<W: Write> ErrorKept<W> {
    /// Lets `work` write to `out`, and fails afterwards if any write did.
    fn writing(out: W, work: impl FnOnce(&mut Self) -> Result<(), XlsxError>) -> Result<(), XlsxError> {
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
