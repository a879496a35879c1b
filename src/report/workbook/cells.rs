//! A table's cells on a sheet.

use rust_xlsxwriter::{Color, Format, FormatAlign, FormatBorder, Worksheet, XlsxError};

use crate::batch::{Batch, Datum};
use crate::declare::Kind;
use crate::report::words::is_chance;
use crate::schema::Field;
use crate::value::style::{NumberFormat, NumberStyle};
use crate::value::{Number, Value};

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

/// The codes for a number that its column's format would show wrongly: a long whole number, a number that would read
/// as 0, a chance that would read as 1, and a fraction by the digits of its denominator, up to five.
const WHOLE: &str = "0";
const TINY: &str = "0.00E+00";
const NEARLY_ONE: [&str; 2] = ["0.0###########", "0.0#########%"];
const FRACTIONS: [&str; 5] = ["?/?", "?/??", "?/???", "?/????", "?/?????"];

/// Writes a table's header and rows, from the top of a sheet.
pub(super) fn fill(
    sheet: &mut Worksheet,
    mut columns: Vec<SheetColumn>,
    batches: impl Iterator<Item = Batch>,
) -> Result<(), XlsxError> {
    sheet.set_row_height(0, HEADER_HEIGHT)?;
    for (index, column) in (0..).zip(&columns) {
        sheet.set_column_format(index, &column.format(column.code.as_deref()))?;
        sheet.write_string_with_format(0, index, &column.header, &column.header_format())?;
    }
    let mut lines = 1..;
    for batch in batches {
        for (row, line) in batch.rows().zip(&mut lines) {
            (0..).zip(&mut columns).try_for_each(|(index, own)| own.write(sheet, line, index, row.get(own.field)))?;
        }
    }
    let width = |column: &SheetColumn| (column.width.clamp(6, 70) + GAP_BETWEEN_COLUMNS) as f64;
    (0..).zip(&columns).try_for_each(|(index, column)| sheet.set_column_width(index, width(column)).map(drop))
}

/// How one column is set.
pub(super) struct SheetColumn {
    field: usize,
    style: NumberStyle,
    is_chance: bool,
    header: String,
    aligned: Format,
    code: Option<String>,
    /// The characters in its widest cell so far.
    width: usize,
}

impl SheetColumn {
    pub(super) fn new(index: usize, field: &Field) -> Self {
        let side = if field.kind.is_numeric() { FormatAlign::Right } else { FormatAlign::Left };
        Self {
            field: index,
            style: field.style,
            is_chance: is_chance(field),
            header: fitting(field.header()).to_owned(),
            // Text keeps clear of a number that ends just before it.
            aligned: Format::new().set_align(side).set_indent(u8::from(side == FormatAlign::Left)),
            code: format_code(field),
            width: field.header().chars().count(),
        }
    }

    /// Every format that a cell of it may get.
    pub(super) fn formats(&self) -> impl Iterator<Item = Format> {
        let codes = [WHOLE, TINY].into_iter().chain(NEARLY_ONE).chain(FRACTIONS).map(Some);
        codes.chain([self.code.as_deref()]).map(|code| self.format(code)).chain([self.header_format()])
    }

    fn header_format(&self) -> Format {
        as_heading(self.aligned.clone()).set_align(FormatAlign::Top)
    }

    fn format(&self, code: Option<&str>) -> Format {
        code.map_or_else(|| self.aligned.clone(), |code| self.aligned.clone().set_num_format(code))
    }

    /// A cell that is given no format takes its column's.
    fn write(&mut self, sheet: &mut Worksheet, row: u32, column: u16, datum: Datum) -> Result<(), XlsxError> {
        let text = match datum {
            Datum::Empty => return Ok(()),
            Datum::Given(Value::Flag(flag)) => return sheet.write_boolean(row, column, *flag).map(drop),
            Datum::Given(Value::Text(text)) => fitting(text),
            _ => &datum.text(self.style),
        };
        let number = self.number(datum, text);
        // A long fraction is shown as a decimal.
        let width = text.chars().count();
        self.width = self.width.max(if number.is_some() && text.contains('/') { width.min(12) } else { width });
        match number {
            Some((number, None)) => sheet.write_number(row, column, number)?,
            Some((number, code)) => {
                self.width = self.width.max(if code == Some(TINY) { 9 } else { 14 });
                sheet.write_number_with_format(row, column, number, &self.format(code))?
            }
            None => sheet.write_string(row, column, fitting(text))?,
        };
        Ok(())
    }

    /// The number in a cell whose text in the CSV this is, with a code if it needs one of its own.
    fn number(&self, datum: Datum, text: &str) -> Option<(f64, Option<&'static str>)> {
        let real = datum.to_f64()?;
        if let (Datum::Exact(_, number) | Datum::Given(Value::Number(number)), true) = (datum, text.contains('/')) {
            let digits = if let Number::Small(_, denominator) = number { denominator.ilog10() } else { u32::MAX };
            return Some((number.to_f64(), FRACTIONS.get(digits as usize).copied()));
        }
        let is_exact =
            matches!(datum, Datum::Given(_) | Datum::Whole(_)) || self.style.format == NumberFormat::Fraction;
        let printed = number_in(text).filter(|_| !is_exact || significant_digits(text) <= MOST_DIGITS)?;
        let is_percent = self.style.format == NumberFormat::Percent;
        let unrounded = || number_in(&Datum::Real(real).to_string()).unwrap_or(real);
        // With no `decimals`, a percentage shows ten places, and the general format about ten digits.
        let shown = if self.style.decimals.is_none() && is_percent && printed.abs() < 1e-8 { 0.0 } else { printed };
        Some(match real {
            _ if shown == 0.0 && real != 0.0 && (self.is_chance || printed != 0.0) => (unrounded(), Some(TINY)),
            0.0..1.0 if self.is_chance && printed > 1.0 - 1e-9 && unrounded() < 1.0 => {
                (unrounded(), Some(NEARLY_ONE[usize::from(is_percent)]))
            }
            _ if is_exact && self.code.is_none() && printed.abs() >= LONG_WHOLE && printed.fract() == 0.0 => {
                (printed, Some(WHOLE))
            }
            _ => (printed, None),
        })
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

/// The number that the CSV prints, so that there is one figure to cite. `1 in 12.5` has none, and stays text.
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
