//! The report as an xlsx workbook: a sheet that explains it, then a sheet for each table.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use rust_xlsxwriter::{
    Color, DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Url, Worksheet, XlsxError,
};

use super::folder::{OpenFile, link};
use super::sink::Presented;
use super::written::Written;
use crate::error::{Error, Fault, Result, counted, with_commas};
use crate::guard::guarded;
use crate::rows::{Batch, Datum, Field, Kind, NumberFormat, NumberStyle};
use crate::shape::{MOST_COLUMNS, Spool};
use crate::value::Value;
use crate::view::{Outline, View};

const LONGEST_SHEET_NAME: usize = 31;
const LONGEST_TEXT: usize = 32_767;

/// A spreadsheet keeps this many digits. A longer parameter is stored as text.
const MOST_DIGITS: usize = 15;

/// Without this format, LibreOffice may show 1 and 0.
static FLAG: LazyLock<Format> = LazyLock::new(|| Format::new().set_num_format(r#""TRUE";"TRUE";"FALSE""#));

fn attempt<T>(work: impl FnOnce() -> Result<T, XlsxError>) -> Result<T> {
    let result = guarded(work).and_then(|result| result.map_err(|cause| cause.to_string()));
    result.map_err(|cause| {
        Error::failed(Fault::new(
            format!("cannot write the workbook: {cause}"),
            "check the free disk space and the limit on file size, and run again",
        ))
    })
}

fn fitting(text: &str) -> &str {
    if text.encode_utf16().count() > LONGEST_TEXT {
        "(too long for a cell: see the CSV file or the web page)"
    } else {
        text
    }
}

fn heading() -> Format {
    Format::new().set_bold().set_background_color(Color::RGB(0xE8_EEF4)).set_border_bottom(FormatBorder::Thin)
}

pub struct Workbook {
    book: rust_xlsxwriter::Workbook,
    most_rows: u64,
    /// Each table's sheet, if it has one.
    names: Vec<Option<String>>,
    taken: HashSet<String>,
}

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

struct Sheet {
    sheet: Worksheet,
    formats: Vec<Format>,
    widths: Vec<usize>,
    rows: u32,
}

impl Workbook {
    pub fn new(scenario: &Outline, scratch: &Path) -> Result<Self> {
        let mut book = rust_xlsxwriter::Workbook::new();
        attempt(|| {
            // A fixed time, so that the same input gives the same bytes.
            let title: String = scenario.title.chars().filter(|c| !c.is_control()).take(200).collect();
            book.set_properties(
                &DocProperties::new().set_title(title).set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
            );
            book.set_tempdir(scratch)?.add_worksheet().set_name("About").map(drop)
        })?;
        Ok(Self {
            book,
            most_rows: scenario.sheet_rows,
            names: Vec::new(),
            taken: ["about", "history"].map(String::from).into(),
        })
    }

    fn free_name(&mut self, wanted: &str) -> String {
        let numbered = (1..).map(|number| {
            let suffix = if number == 1 { String::new() } else { format!("~{number}") };
            let mut room = LONGEST_SHEET_NAME - suffix.len();
            wanted
                .chars()
                .take_while(|c| room.checked_sub(c.len_utf16()).inspect(|&left| room = left).is_some())
                .chain(suffix.chars())
                .collect::<String>()
        });
        numbered.into_iter().find(|name| self.taken.insert(name.to_lowercase())).expect("some number is free")
    }

    pub(super) fn sheet_rows(&self, scratch: &Path) -> SheetRows {
        SheetRows { spool: Some(Spool::new(scratch)), most_rows: self.most_rows }
    }

    /// Adds a sheet for the next table, unless it is too large for one.
    pub(super) fn add(&mut self, table: &Presented, rows: SheetRows) -> Result<()> {
        let columns: Vec<&Field> = table.written().collect();
        let Some(mut spool) = rows.spool.filter(|_| (1..=MOST_COLUMNS).contains(&(columns.len() as u64))) else {
            self.names.push(None);
            return Ok(());
        };
        let mut sheet = self.sheet(table.view, &columns, spool.rows())?;
        for batch in spool.batches() {
            for row in batch?.rows() {
                sheet.add(&columns, &table.fields.iter().map(|&field| row.get(field)).collect::<Vec<_>>())?;
            }
        }
        self.push(sheet)
    }

    fn sheet(&mut self, table: &View, columns: &[&Field], rows: u64) -> Result<Sheet> {
        let name = self.free_name(&table.name);
        self.names.push(Some(name.clone()));
        attempt(|| {
            let mut sheet = self.book.new_worksheet_with_constant_memory()?;
            sheet
                .set_name(name)?
                .set_freeze_panes(1, 0)?
                .set_repeat_rows(0, 0)?
                .set_landscape()
                .set_print_fit_to_pages(1, 0);
            sheet.autofilter(0, 0, rows as u32, columns.len() as u16 - 1)?;
            for (place, column) in (0..).zip(columns) {
                sheet.write_string_with_format(0, place, fitting(column.header()), &heading())?;
            }
            // The filter's button takes the room of three letters.
            let widths = columns.iter().map(|column| column.header().chars().count() + 3).collect();
            Ok(Sheet { sheet, formats: columns.iter().copied().map(format_of).collect(), widths, rows: 0 })
        })
    }

    fn push(&mut self, Sheet { mut sheet, widths, .. }: Sheet) -> Result<()> {
        attempt(|| {
            for (place, width) in (0..).zip(widths) {
                sheet.set_column_width(place, width.clamp(7, 70) as f64 + 2.0)?;
            }
            self.book.push_worksheet(sheet);
            Ok(())
        })
    }

    pub fn finish(mut self, scenario: &Outline, tables: &[&Written], out: &mut OpenFile) -> Result<()> {
        attempt(|| {
            let mut about = About { sheet: self.book.worksheet_from_index(0)?, row: 0 };
            about.write(scenario, tables.iter().copied().zip(&self.names))?;
            self.book.save_to_writer(out)
        })
    }
}

fn format_of(column: &Field) -> Format {
    let NumberStyle { decimals, format } = column.style;
    let percent = format == NumberFormat::Percent;
    let digits = match decimals {
        _ if column.style.is_plain() => {
            return Format::new().set_align(
                if column.is_mixed || !column.is_worked_out() && column.kind == Kind::Word {
                    FormatAlign::Right
                } else {
                    FormatAlign::General
                },
            );
        }
        Some(0) => "0".to_owned(),
        Some(decimals) => format!("0.{}", "0".repeat(decimals)),
        None if percent => "0.0#########".to_owned(),
        None => return Format::new(),
    };
    Format::new().set_num_format(digits + if percent { "%" } else { "" })
}

impl Sheet {
    fn add(&mut self, columns: &[&Field], data: &[Datum]) -> Result<()> {
        self.rows += 1;
        attempt(|| {
            for (place, (column, &datum)) in columns.iter().zip(data).enumerate() {
                let (text, format, cell) = (datum.text(column.style), &self.formats[place], place as u16);
                self.widths[place] = self.widths[place].max(text.chars().count());
                let digits = || text.trim_start_matches(['0', '.']).bytes().filter(u8::is_ascii_digit).count();
                // The number is the one that the CSV prints, so that there is one figure to cite.
                let number = match datum {
                    Datum::Given(Value::Text(_) | Value::Weights(_) | Value::Infinite) => None,
                    Datum::Given(Value::Number(_)) if digits() > MOST_DIGITS => None,
                    _ if column.style.format == NumberFormat::Percent => without_percent(&text),
                    _ => text.parse().ok(),
                };
                match (datum, number) {
                    (Datum::Empty, _) => continue,
                    (Datum::Given(Value::Flag(flag)), _) => {
                        self.sheet.write_boolean_with_format(self.rows, cell, *flag, &FLAG)?
                    }
                    // The general format would show a long whole number with an exponent.
                    (Datum::Given(Value::Number(_)), Some(number @ 1e11..)) => self.sheet.write_number_with_format(
                        self.rows,
                        cell,
                        number,
                        &Format::new().set_num_format("0"),
                    )?,
                    (_, Some(number)) => self.sheet.write_number_with_format(self.rows, cell, number, format)?,
                    (_, None) => self.sheet.write_string_with_format(self.rows, cell, fitting(&text), format)?,
                };
            }
            Ok(())
        })
    }
}

/// Moves the decimal point in the text, since dividing by 100 would round again.
fn without_percent(text: &str) -> Option<f64> {
    let number = text.strip_suffix('%')?;
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    format!("{mantissa}e{}", exponent.parse::<i32>().ok()? - 2).parse().ok()
}

struct About<'a> {
    sheet: &'a mut Worksheet,
    row: u32,
}

impl About<'_> {
    const TEXT_WIDTH: usize = 105;

    fn line(&mut self, name: &str, text: &str, name_format: &Format) -> Result<(), XlsxError> {
        let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
        let lines: usize = text.lines().map(|line| line.chars().count().div_ceil(Self::TEXT_WIDTH).max(1)).sum();
        self.sheet.write_string_with_format(
            self.row,
            0,
            fitting(name),
            &name_format.clone().set_align(FormatAlign::Top),
        )?;
        self.sheet
            .write_string_with_format(self.row, 1, fitting(text), &wrapped)?
            .set_row_height(self.row, 15.0 * lines.clamp(1, 27) as f64)?;
        self.row += 1;
        Ok(())
    }

    fn link(&mut self, name: &str, target: Url, text: &str) -> Result<(), XlsxError> {
        self.sheet
            .write_string_with_format(self.row, 0, name, &Format::new().set_bold())?
            .write_url_with_text(self.row, 1, target, text)?;
        self.row += 1;
        Ok(())
    }

    fn write<'t>(
        &mut self,
        scenario: &Outline,
        tables: impl Iterator<Item = (&'t Written<'t>, &'t Option<String>)>,
    ) -> Result<(), XlsxError> {
        let (bold, plain) = (Format::new().set_bold(), Format::new().set_indent(1));
        self.sheet
            .set_column_width(0, 28)?
            .set_column_width(1, Self::TEXT_WIDTH as f64)?
            .set_screen_gridlines(false)
            .set_landscape()
            .set_print_fit_to_pages(1, 0);
        self.sheet.write_string_with_format(
            0,
            0,
            fitting(&scenario.title),
            &Format::new().set_bold().set_font_size(16),
        )?;
        self.row = 1;
        scenario.description.iter().try_for_each(|description| self.line("About", description, &bold))?;
        self.line("Built by", &format!("oddsmith {}", crate::VERSION), &bold)?;
        for (written, sheet) in tables {
            let (table, declaration) = (written.view(), written.view().model);
            self.sheet.write_string_with_format(self.row + 1, 0, fitting(&table.title), &heading())?.write_blank(
                self.row + 1,
                1,
                &heading(),
            )?;
            self.row += 2;
            table.description.iter().try_for_each(|description| self.line("About", description, &bold))?;
            if let Some(sheet) = sheet {
                self.link(
                    "Sheet",
                    Url::new(format!("internal:'{sheet}'!A1")),
                    &format!("{sheet} ({})", counted(written.rows, "row")),
                )?;
            } else {
                let limit = with_commas(scenario.sheet_rows);
                let note = format!(
                    "With {} and {}, this table is too long or wide for a sheet (sheet_rows is {limit}). All of it is in {}.",
                    counted(written.rows, "row"),
                    counted(written.table.fields.len() as u64, "column"),
                    table.csv_file()
                );
                self.line("No sheet", &note, &bold)?;
                self.link("CSV file", Url::new(format!("file:///{}", link(&table.csv_file()))), &table.csv_file())?;
            }
            self.line("Model", &format!("{}: {}", declaration.name, declaration.about), &bold)?;
            let fixed: Vec<String> =
                table.schema.fixed().map(|(field, fixed)| format!("{} = {}", field.name, fixed.value)).collect();
            self.line("Held fixed", &fixed.join(", "), &bold)?;
            self.line("Columns", "", &bold)?;
            written.table.written().try_for_each(|column| self.line(column.header(), &column.about, &plain))?;
        }
        Ok(())
    }
}
