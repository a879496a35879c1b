//! The report as an xlsx workbook: a sheet that says what each table and column is, then a sheet for each table.

mod archive;
mod cells;

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Url, Worksheet, XlsxError};

use super::prose::plain_text;
use super::sink::Presented;
use super::view::Outline;
use super::words::rules_sentence;
use super::writer::Written;
use crate::batch::Batch;
use crate::error::{Result, counted, with_commas};
use crate::shape::{MOST_COLUMNS, Spool};
use archive::{SheetParts, attempt};
use cells::{SheetCells, as_heading, fitting};

/// In UTF-16 code units.
const LONGEST_SHEET_NAME: usize = 31;

/// Our first sheet's name, and one that Excel keeps for itself.
const RESERVED_NAMES: [&str; 2] = ["about", "history"];

/// A table's rows, which wait until it is known whether they are few enough for a sheet.
pub(super) struct SheetRows {
    spool: Option<Spool>,
    most_rows: u64,
}

impl SheetRows {
    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        self.spool.take_if(|spool| spool.rows() + batch.len as u64 > self.most_rows);
        self.spool.as_mut().map_or(Ok(()), |spool| spool.add(batch))
    }
}

struct SheetFrame {
    name: String,
    rows: u32,
    columns: u16,
}

impl SheetFrame {
    /// Sets all but the cells. Some of this is stored with the sheet, and some with the workbook.
    fn set_up(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        sheet.set_name(&self.name)?.set_freeze_panes(1, 0)?.autofilter(0, 0, self.rows, self.columns - 1)?;
        sheet.set_repeat_rows(0, 0)?.set_landscape().set_print_fit_to_pages(1, 0);
        Ok(())
    }
}

pub(super) struct Workbook {
    most_rows: u64,
    /// Each table's sheet, if it has one.
    frames: Vec<Option<SheetFrame>>,
    /// In lower case, as spreadsheets compare them.
    taken_names: HashSet<String>,
    parts: SheetParts,
}

impl Workbook {
    pub(super) fn new(outline: &Outline, scratch: &Path) -> Self {
        Self {
            most_rows: outline.sheet_rows,
            frames: Vec::new(),
            taken_names: RESERVED_NAMES.map(String::from).into(),
            parts: SheetParts::new(scratch),
        }
    }

    pub(super) fn sheet_rows(&self, scratch: &Path) -> SheetRows {
        SheetRows { spool: Some(Spool::new(scratch)), most_rows: self.most_rows }
    }

    /// Adds a sheet for the next table, unless it is too large for one.
    pub(super) fn add(&mut self, table: &Presented, rows: SheetRows) -> Result<()> {
        let columns = table.fields.len() as u64;
        let Some(mut spool) = rows.spool.filter(|_| (1..=MOST_COLUMNS).contains(&columns)) else {
            self.frames.push(None);
            return Ok(());
        };
        let name = self.free_name(&table.view.name);
        let frame = SheetFrame { name, rows: spool.rows() as u32, columns: columns as u16 };

        let mut cells = SheetCells::new(table);
        let formats = cells.formats();
        let mut reading = Ok(());
        let fill = |sheet: &mut Worksheet| {
            frame.set_up(sheet)?;
            cells.write_headers(sheet)?;
            for batch in spool.batches().map_while(|batch| batch.map_err(|error| reading = Err(error)).ok()) {
                cells.write(sheet, &batch)?;
            }
            cells.set_widths(sheet)
        };
        attempt(|| self.parts.add(formats, fill))?;
        self.frames.push(Some(frame));
        reading
    }

    /// The table's name, cut to fit, and numbered if another sheet has it.
    fn free_name(&mut self, wanted: &str) -> String {
        let suffixes = (1..).map(|number| if number == 1 { String::new() } else { format!("~{number}") });
        let mut names = suffixes.map(|suffix| cut_to(wanted, LONGEST_SHEET_NAME - suffix.len()) + &suffix);
        names.find(|name| self.taken_names.insert(name.to_lowercase())).expect("some number is free")
    }

    pub(super) fn finish(self, outline: &Outline, tables: &[&Written], out: impl Write) -> Result<()> {
        attempt(|| {
            let mut book = rust_xlsxwriter::Workbook::new();
            let title: String = outline.title.chars().filter(|c| !c.is_control()).take(200).collect();
            // A fixed time, so that the same input gives the same bytes.
            let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
            book.set_properties(&DocProperties::new().set_title(title).set_creation_datetime(&created));

            let names = self.frames.iter().map(|frame| frame.as_ref().map(|frame| frame.name.as_str()));
            book.push_worksheet(about_sheet(outline, tables.iter().copied().zip(names))?);
            for frame in self.frames.iter().flatten() {
                frame.set_up(book.add_worksheet())?;
            }
            self.parts.join(book, out)
        })
    }
}

fn cut_to(name: &str, most_units: usize) -> String {
    let mut units = 0;
    let fits = |letter: &char| {
        units += letter.len_utf16();
        units <= most_units
    };
    name.chars().take_while(fits).collect()
}

/// In characters.
const NAME_WIDTH: usize = 28;
const TEXT_WIDTH: usize = 105;

/// In points. A row can be at most 409 points high.
const LINE_HEIGHT: f64 = 15.0;
const MOST_LINES: usize = 27;

/// Each table comes with the name of its sheet, if it has one.
fn about_sheet<'a>(
    outline: &Outline,
    tables: impl Iterator<Item = (&'a Written<'a>, Option<&'a str>)>,
) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    sheet.set_name("About")?.set_column_width(0, NAME_WIDTH as f64)?.set_column_width(1, TEXT_WIDTH as f64)?;
    sheet.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
    sheet.write_string_with_format(0, 0, fitting(&outline.title), &Format::new().set_bold().set_font_size(16))?;

    let mut about = About { sheet, row: 1 };
    if let Some(description) = &outline.description {
        about.fact("About", &plain_text(description))?;
    }
    about.fact("Built by", &format!("oddsmith {}", crate::VERSION))?;
    for (written, sheet_name) in tables {
        about.table(written, sheet_name, outline.sheet_rows)?;
    }
    Ok(about.sheet)
}

struct About {
    sheet: Worksheet,
    /// The next to write.
    row: u32,
}

impl About {
    fn table(&mut self, written: &Written, sheet_name: Option<&str>, most_rows: u64) -> Result<(), XlsxError> {
        let view = written.view();
        self.heading(&view.title)?;
        if let Some(description) = &view.description {
            self.fact("About", &plain_text(description))?;
        }

        let rows = counted(written.rows, "row");
        if let Some(name) = sheet_name {
            self.link("Sheet", &format!("internal:'{name}'!A1"), &format!("{name} ({rows})"))?;
        } else {
            let (columns, file) = (counted(written.table.fields.len() as u64, "column"), view.csv_file());
            let note = format!(
                "With {rows} and {columns}, this table is too long or wide for a sheet (sheet_rows is {}). \
                 All of it is in {file}.",
                with_commas(most_rows)
            );
            self.fact("No sheet", &note)?;
            // The library escapes the name.
            self.link("CSV file", &format!("file:///{file}"), &file)?;
        }

        self.fact("Model", &format!("{}: {}", view.model.name, view.model.about))?;
        if let Some(sentence) = rules_sentence(&written.rules()) {
            self.fact("Rules", sentence.trim_start_matches("Rules: "))?;
        }
        self.fact("Columns", "")?;
        for field in written.table.written() {
            self.line(field.header(), Format::new().set_indent(1), &field.about)?;
        }
        Ok(())
    }

    /// A band across both columns, after an empty row.
    fn heading(&mut self, title: &str) -> Result<(), XlsxError> {
        let (row, band) = (self.row + 1, as_heading(Format::new()));
        self.sheet.write_string_with_format(row, 0, fitting(title), &band)?.write_blank(row, 1, &band)?;
        self.row += 2;
        Ok(())
    }

    fn fact(&mut self, name: &str, text: &str) -> Result<(), XlsxError> {
        self.line(name, Format::new().set_bold(), text)
    }

    fn line(&mut self, name: &str, name_format: Format, text: &str) -> Result<(), XlsxError> {
        let wrapped = |format: Format| format.set_text_wrap().set_align(FormatAlign::Top);
        self.sheet.write_string_with_format(self.row, 0, fitting(name), &wrapped(name_format))?;
        self.sheet.write_string_with_format(self.row, 1, fitting(text), &wrapped(Format::new()))?;
        let lines = lines_of(name, NAME_WIDTH).max(lines_of(text, TEXT_WIDTH));
        self.sheet.set_row_height(self.row, LINE_HEIGHT * lines.clamp(1, MOST_LINES) as f64)?;
        self.row += 1;
        Ok(())
    }

    fn link(&mut self, name: &str, target: &str, text: &str) -> Result<(), XlsxError> {
        self.sheet.write_string_with_format(self.row, 0, name, &Format::new().set_bold())?;
        self.sheet.write_url_with_text(self.row, 1, Url::new(target), text)?;
        self.row += 1;
        Ok(())
    }
}

/// About how many lines a text takes once it is wrapped.
fn lines_of(text: &str, width: usize) -> usize {
    text.lines().map(|line| line.chars().count().div_ceil(width).max(1)).sum()
}
