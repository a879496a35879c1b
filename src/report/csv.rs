//! Rows as CSV text. Workers do this, since formatting costs more than a cheap result does.

use std::borrow::Cow;

use crate::plan::Plan;
use crate::table::{Chunk, Column, CsvStyle, Datum, NumberStyle};
use crate::value::Value;

/// Text as it is safe for a spreadsheet to open: one that it would run gets an apostrophe.
pub fn defused(text: &str) -> Cow<'_, str> {
    let is_digits = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |unsigned: &str| {
        let unsigned = unsigned.strip_suffix('%').unwrap_or(unsigned);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (digits, exponent) =
            (mantissa.replacen(['.', ','], "", 1), exponent.strip_prefix(['+', '-']).unwrap_or(exponent));
        [digits.as_str(), exponent].iter().all(|part| !part.is_empty() && is_digits(part))
    };
    let would_run =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.strip_prefix(['+', '-']).is_some_and(is_number);
    if would_run { format!("'{text}").into() } else { text.into() }
}

/// Writes single cells and lines in one locale.
pub struct Cells {
    style: CsvStyle,
    quoting: csv_core::Writer,
}

impl Cells {
    pub fn new(style: CsvStyle) -> Self {
        Self { style, quoting: csv_core::WriterBuilder::new().delimiter(style.separator).build() }
    }

    fn write_text(&self, out: &mut Vec<u8>, text: &str) {
        let text = defused(text);
        if !self.quoting.should_quote(text.as_bytes()) {
            return out.extend_from_slice(text.as_bytes());
        }
        let mut escaped = vec![0; 2 * text.len()];
        let (.., written) = csv_core::quote(text.as_bytes(), &mut escaped, b'"', b'\\', true);
        out.extend([b"\"", &escaped[..written], b"\""].concat());
    }

    /// Writes a cell and the separator after it.
    #[inline]
    fn write(&self, out: &mut Vec<u8>, datum: Datum, style: NumberStyle) {
        match datum {
            Datum::Given(Value::Text(text)) => self.write_text(out, text),
            _ => datum.write(out, style, self.style.decimal),
        }
        out.push(self.style.separator);
    }

    /// Turns the last separator into the line's end.
    #[inline]
    fn end_line(out: &mut [u8]) {
        out[out.len() - 1] = b'\n';
    }

    pub fn header<'a>(&self, columns: impl Iterator<Item = &'a Column>) -> Vec<u8> {
        let mut out = Vec::from(if self.style.bom { "\u{feff}" } else { "" });
        for column in columns {
            self.write_text(&mut out, &column.name);
            out.push(self.style.separator);
        }
        Self::end_line(&mut out);
        out
    }

    pub fn line(&self, columns: &[Column], data: &[Datum]) -> Vec<u8> {
        let mut out = Vec::new();
        columns.iter().zip(data).for_each(|(column, &datum)| self.write(&mut out, datum, column.style));
        Self::end_line(&mut out);
        // A blank line would be no row at all.
        if out.len() == 1 { b"\"\"\n".into() } else { out }
    }
}

/// A cell's text and separator, if short enough to copy without a call.
#[derive(Clone, Copy)]
struct Short {
    bytes: [u8; 15],
    len: u8,
}

/// Writes a table's chunks.
pub struct Rows<'a> {
    cells: Cells,
    /// The columns that describe the point, which come first, and the rest.
    leading: Vec<&'a Column>,
    others: Vec<&'a Column>,
    /// By slot, for the values that all chunks share.
    shared: Vec<Option<Short>>,
}

impl<'a> Rows<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let cells = Cells::new(plan.table.csv);
        let mut leading: Vec<&Column> = plan.table.layout.shown().collect();
        let others = leading.split_off(leading.iter().take_while(|column| column.is_field()).count());
        let mut text = Vec::new();
        let short = |value| {
            text.clear();
            cells.write(&mut text, Datum::of(value), NumberStyle::default());
            let mut bytes = [0; 15];
            bytes.get_mut(..text.len())?.copy_from_slice(&text);
            Some(Short { bytes, len: text.len() as u8 })
        };
        let shared = plan.grid.shared.iter().map(short).collect();
        Self { cells, leading, others, shared }
    }

    pub fn header(&self) -> Vec<u8> {
        self.cells.header(self.leading.iter().chain(&self.others).copied())
    }

    pub fn format(&self, chunk: &Chunk) -> Vec<u8> {
        let mut out = Vec::with_capacity(chunk.row_count() * (8 * self.leading.len() + 16 * self.others.len()));
        for place in 0..chunk.numbers.len() {
            let (point, mut leading) = (chunk.points.get(place), None::<std::ops::Range<usize>>);
            for row in chunk.rows_of(place) {
                if let Some(written) = leading.clone() {
                    out.extend_from_within(written);
                } else {
                    let start = out.len();
                    for column in &self.leading {
                        match self.shared.get(point.slot(column.place)) {
                            Some(Some(Short { bytes, len })) => {
                                out.extend_from_slice(bytes);
                                out.truncate(out.len() - bytes.len() + usize::from(*len));
                            }
                            _ => self.cells.write(&mut out, Datum::of(point.value(column.place)), column.style),
                        }
                    }
                    leading = Some(start..out.len());
                }
                for column in &self.others {
                    let datum = if column.is_field() {
                        Datum::of(point.value(column.place))
                    } else {
                        column.datum_of(row[column.place])
                    };
                    self.cells.write(&mut out, datum, column.style);
                }
                Cells::end_line(&mut out);
            }
        }
        out
    }
}
