//! Which tables get a sheet, under which name.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Worksheet, XlsxError};

use super::about::about_sheet;
use super::cells::SheetCells;
use super::failure::attempt;
use super::parts::SheetParts;
use crate::batch::Batch;
use crate::error::Result;
use crate::report::sink::Presented;
use crate::report::view::Outline;
use crate::report::written::Written;
use crate::shape::{MOST_COLUMNS, Spool};

/// In UTF-16 code units.
const LONGEST_SHEET_NAME: usize = 31;

/// Our first sheet's name, and one that Excel keeps for itself.
const RESERVED_NAMES: [&str; 2] = ["about", "history"];

/// A table's rows, which wait until it is known whether they are few enough for a sheet.
pub(in crate::report) struct SheetRows {
    spool: Option<Spool>,
    most_rows: u64,
}

impl SheetRows {
    pub(in crate::report) fn add(&mut self, batch: &Batch) -> Result<()> {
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

pub(in crate::report) struct Workbook {
    most_rows: u64,
    /// Each table's sheet, if it has one.
    frames: Vec<Option<SheetFrame>>,
    /// In lower case, as spreadsheets compare them.
    taken_names: HashSet<String>,
    parts: SheetParts,
}

impl Workbook {
    pub(in crate::report) fn new(outline: &Outline, scratch: &Path) -> Self {
        Self {
            most_rows: outline.sheet_rows,
            frames: Vec::new(),
            taken_names: RESERVED_NAMES.map(String::from).into(),
            parts: SheetParts::new(scratch),
        }
    }

    pub(in crate::report) fn sheet_rows(&self, scratch: &Path) -> SheetRows {
        SheetRows { spool: Some(Spool::new(scratch)), most_rows: self.most_rows }
    }

    /// Adds a sheet for the next table, unless it is too large for one.
    pub(in crate::report) fn add(&mut self, table: &Presented, rows: SheetRows) -> Result<()> {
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

    pub(in crate::report) fn finish(self, outline: &Outline, tables: &[&Written], out: impl Write) -> Result<()> {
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
