//! A table's cells on a sheet.

use rust_xlsxwriter::{Color, Format, FormatAlign, FormatBorder, Worksheet, XlsxError};

use crate::batch::{Batch, Datum};
use crate::declare::Kind;
use crate::report::sink::Presented;
use crate::schema::Field;
use crate::value::Value;
use crate::value::style::{NumberFormat, NumberStyle};

/// In UTF-16 code units.
const LONGEST_TEXT: usize = 32_767;

/// A spreadsheet keeps this many digits. An exact number with more is stored as text.
const MOST_DIGITS: usize = 15;

/// From here on, the general format would show a whole number with an exponent.
const LONG_WHOLE: f64 = 1e11;

/// In points. A filter's button sits at the bottom right of its header, so the header gets a line of its own above it.
const HEADER_HEIGHT: f64 = 32.0;

/// In characters.
const GAP_BETWEEN_COLUMNS: usize = 3;

pub(super) fn fitting(text: &str) -> &str {
    let is_too_long = text.len() > LONGEST_TEXT && text.encode_utf16().nth(LONGEST_TEXT).is_some();
    if is_too_long { "(too long for a cell: see the CSV file)" } else { text }
}

pub(super) fn as_heading(format: Format) -> Format {
    format.set_bold().set_background_color(Color::RGB(0xE8_EEF4)).set_border_bottom(FormatBorder::Thin)
}

/// How one column is set.
struct SheetColumn {
    field: usize,
    style: NumberStyle,
    header: String,
    header_format: Format,
    format: Format,
    long_whole_format: Format,
    /// The characters in its widest cell so far.
    width: usize,
}

impl SheetColumn {
    fn new(index: usize, field: &Field) -> Self {
        let side = if field.kind.is_numeric() { FormatAlign::Right } else { FormatAlign::Left };
        // Text keeps clear of a number that ends just before it.
        let aligned = Format::new().set_align(side).set_indent(u8::from(side == FormatAlign::Left));
        let with_code = |code: &str| aligned.clone().set_num_format(code);
        let code = format_code(field);
        Self {
            field: index,
            style: field.style,
            header: fitting(field.header()).to_owned(),
            header_format: as_heading(aligned.clone()).set_align(FormatAlign::Top),
            format: code.as_deref().map_or_else(|| aligned.clone(), with_code),
            long_whole_format: with_code(code.as_deref().unwrap_or("0")),
            width: field.header().chars().count(),
        }
    }

    /// A cell that is given no format takes its column's.
    fn write(&mut self, sheet: &mut Worksheet, row: u32, column: u16, datum: Datum) -> Result<(), XlsxError> {
        let printed;
        let text = match datum {
            Datum::Empty => return Ok(()),
            Datum::Given(Value::Flag(flag)) => return sheet.write_boolean(row, column, *flag).map(drop),
            Datum::Given(Value::Text(text)) => fitting(text),
            _ => {
                printed = datum.text(self.style);
                fitting(&printed)
            }
        };
        self.width = self.width.max(text.chars().count());
        let is_exact =
            matches!(datum, Datum::Given(_) | Datum::Whole(_)) || self.style.format == NumberFormat::Fraction;
        let is_text = matches!(datum, Datum::Given(Value::Text(_) | Value::Weights(_)));
        let would_lose_digits = is_exact && significant_digits(text) > MOST_DIGITS;
        match number_in(text).filter(|_| !is_text && !would_lose_digits) {
            Some(number) if is_exact && number.abs() >= LONG_WHOLE && number.fract() == 0.0 => {
                sheet.write_number_with_format(row, column, number, &self.long_whole_format)?
            }
            Some(number) => sheet.write_number(row, column, number)?,
            None => sheet.write_string(row, column, text)?,
        };
        Ok(())
    }
}

/// The spreadsheet's code for how a column's numbers are shown, unless the general one will do.
fn format_code(field: &Field) -> Option<String> {
    let digits = field.style.decimals.map(|decimals| format!("{:.decimals$}", 0.0));
    match field.style.format {
        // Without this, LibreOffice may show 1 and 0.
        _ if field.kind == Kind::Flag => Some(r#""TRUE";"TRUE";"FALSE""#.to_owned()),
        NumberFormat::Number => digits,
        NumberFormat::Percent => Some(format!("{}%", digits.as_deref().unwrap_or("0.0#########"))),
        NumberFormat::OneIn | NumberFormat::Fraction => None,
    }
}

fn significant_digits(text: &str) -> usize {
    text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count()
}

/// The number that the CSV prints, so that there is one figure to cite. `14/27` and `1 in 12.5` have none, and
/// stay text.
fn number_in(text: &str) -> Option<f64> {
    let number: f64 = match text.strip_suffix('%') {
        // The decimal point moves in the text, since dividing by 100 would round again.
        Some(percent) => {
            let (mantissa, exponent) = percent.split_once('e').unwrap_or((percent, "0"));
            format!("{mantissa}e{}", exponent.parse::<i32>().ok()? - 2).parse().ok()?
        }
        None => text.parse().ok()?,
    };
    number.is_finite().then_some(number)
}

/// Writes one table's rows, from the top of a sheet.
pub(super) struct SheetCells {
    columns: Vec<SheetColumn>,
    rows: u32,
}

impl SheetCells {
    pub(super) fn new(table: &Presented) -> Self {
        let columns = table.fields.iter().map(|&field| SheetColumn::new(field, &table.schema[field])).collect();
        Self { columns, rows: 0 }
    }

    /// Every format that a cell may get.
    pub(super) fn formats(&self) -> Vec<Format> {
        let of_column =
            |own: &SheetColumn| [&own.header_format, &own.format, &own.long_whole_format].map(Format::clone);
        self.columns.iter().flat_map(of_column).collect()
    }

    pub(super) fn write_headers(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        sheet.set_row_height(0, HEADER_HEIGHT)?;
        for (index, column) in (0..).zip(&self.columns) {
            sheet.set_column_format(index, &column.format)?;
            sheet.write_string_with_format(0, index, &column.header, &column.header_format)?;
        }
        Ok(())
    }

    pub(super) fn write(&mut self, sheet: &mut Worksheet, batch: &Batch) -> Result<(), XlsxError> {
        for row in batch.rows() {
            self.rows += 1;
            for (index, column) in (0..).zip(&mut self.columns) {
                column.write(sheet, self.rows, index, row.get(column.field))?;
            }
        }
        Ok(())
    }

    pub(super) fn set_widths(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        for (index, column) in (0..).zip(&self.columns) {
            sheet.set_column_width(index, (column.width.clamp(6, 70) + GAP_BETWEEN_COLUMNS) as f64)?;
        }
        Ok(())
    }
}
