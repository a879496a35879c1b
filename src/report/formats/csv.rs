//! Rows as CSV text. Workers do this, since formatting costs more than a cheap result does.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use super::Sink;
use crate::batch::{Batch, Column, Datum};
use crate::chunk::Cell;
use crate::error::{IoContext, Result};
use crate::report::view::{CsvStyle, Presented, Provenance};
use crate::value::Value;
use crate::value::spelling::would_run_as_formula;
use crate::value::style::NumberStyle;

/// Text as it is safe for a spreadsheet to open: one that it would run gets an apostrophe.
pub(crate) fn defused(text: &str) -> Cow<'_, str> {
    if would_run_as_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// A worker stops formatting a batch at about this size, so that long labels cannot fill the memory.
const MOST_BYTES_AT_ONCE: usize = 1 << 20;

/// The text of a batch's first rows, and usually of all.
#[derive(Default)]
pub(crate) struct Formatted {
    text: Vec<u8>,
    rows: usize,
}

/// A cell's text and separator, padded so that it is copied without a call. The last byte is its length, or 0 if it is
/// too long for that.
type ShortCell = [u8; 16];

struct CsvColumn {
    field: usize,
    style: NumberStyle,
    /// The text of each shared value, from the first batch on.
    shared: OnceLock<SharedTexts>,
}

/// The text of each value that a column's rows share, where it is short.
type SharedTexts = Arc<[ShortCell]>;

/// Formats rows. Any thread may use it.
pub(crate) struct CsvRows {
    locale: CsvStyle,
    quoting: csv_core::Writer,
    columns: Vec<CsvColumn>,
}

/// One column of one batch, ready to be written.
enum Cells<'a> {
    Reals(&'a [Cell], NumberStyle),
    Slots(&'a [u32], &'a [ShortCell], &'a Column, NumberStyle),
    Other(&'a Column, NumberStyle),
}

impl CsvRows {
    fn new(table: &Presented) -> Self {
        let locale = table.view.csv;
        let column = |&field: &usize| CsvColumn { field, style: table.schema[field].style, shared: OnceLock::new() };
        let quoting = csv_core::WriterBuilder::new().delimiter(locale.separator).build();
        Self { locale, quoting, columns: table.fields.iter().map(column).collect() }
    }

    fn write_text(&self, out: &mut Vec<u8>, text: &str) {
        let text = defused(text);
        if self.quoting.should_quote(text.as_bytes()) { write_quoted(out, &text) } else { out.extend(text.as_bytes()) }
    }

    /// Writes a cell and the separator after it.
    fn write_cell(&self, out: &mut Vec<u8>, datum: Datum, style: NumberStyle) {
        match datum {
            Datum::Given(Value::Text(text)) => self.write_text(out, text),
            _ => datum.write(out, style, self.locale.decimal),
        }
        out.push(self.locale.separator);
    }

    fn header(&self, table: &Presented) -> Vec<u8> {
        let mut out = Vec::new();
        if self.locale.bom && !table.fields.is_empty() {
            out.extend("\u{feff}".as_bytes());
        }
        for field in table.written() {
            // Excel takes a file that starts with a bare ID for a SYLK file.
            if out.is_empty() && field.header().starts_with("ID") {
                write_quoted(&mut out, field.header());
            } else {
                self.write_text(&mut out, field.header());
            }
            out.push(self.locale.separator);
        }
        out.last_mut().into_iter().for_each(|last| *last = b'\n');
        out
    }

    fn short_cells(&self, values: &[Value], style: NumberStyle) -> SharedTexts {
        let mut text = Vec::new();
        let short = |value| {
            text.clear();
            self.write_cell(&mut text, Datum::of(value), style);
            let (mut short, len) =
                (ShortCell::default(), if text.len() < size_of::<ShortCell>() { text.len() } else { 0 });
            short[..len].copy_from_slice(&text[..len]);
            short[15] = len as u8;
            short
        };
        values.iter().map(short).collect()
    }

    fn cells<'a>(&'a self, batch: &'a Batch) -> Vec<Cells<'a>> {
        // The fields of a point share one list of values, so its texts are made once for each style.
        let mut last_made: Option<(&Arc<Vec<Value>>, NumberStyle, &SharedTexts)> = None;
        let cells = self.columns.iter().map(|CsvColumn { field, style, shared }| match &batch.columns[*field] {
            Column::Reals(cells) => Cells::Reals(cells, *style),
            column @ Column::Dictionary(dictionary) => {
                let texts = shared.get_or_init(|| match last_made {
                    Some((values, made_in, texts)) if Arc::ptr_eq(values, &dictionary.shared) && made_in == *style => {
                        Arc::clone(texts)
                    }
                    _ => self.short_cells(&dictionary.shared, *style),
                });
                last_made = Some((&dictionary.shared, *style, texts));
                Cells::Slots(&dictionary.slots, texts, column, *style)
            }
            column => Cells::Other(column, *style),
        });
        cells.collect()
    }

    /// The rows from `start` on, or as many of them as are quick to hold.
    pub(crate) fn format(&self, batch: &Batch, start: usize) -> Formatted {
        let columns = self.cells(batch);
        let mut text = Vec::with_capacity(((batch.len - start) * 14 * columns.len()).min(MOST_BYTES_AT_ONCE));
        let mut row = start;
        while row < batch.len && text.len() < MOST_BYTES_AT_ONCE {
            let line_start = text.len();
            columns.iter().for_each(|cells| self.write_row_of(cells, row, &mut text));
            text.pop();
            // A blank line would be no row at all.
            if text.len() == line_start {
                text.extend(b"\"\"");
            }
            text.push(b'\n');
            row += 1;
        }
        Formatted { text, rows: row - start }
    }

    #[inline(always)]
    fn write_row_of(&self, cells: &Cells, row: usize, out: &mut Vec<u8>) {
        match *cells {
            Cells::Reals(cells, style) => {
                if let Some(real) = cells[row].get() {
                    style.write(out, real, self.locale.decimal);
                }
                out.push(self.locale.separator);
            }
            Cells::Slots(slots, texts, column, style) => match texts.get(slots[row] as usize) {
                Some(short @ [.., len @ 1..=u8::MAX]) => {
                    out.extend_from_slice(short);
                    out.truncate(out.len() - short.len() + usize::from(*len));
                }
                _ => self.write_cell(out, column.datum(row), style),
            },
            Cells::Other(column, style) => self.write_cell(out, column.datum(row), style),
        }
    }
}

fn write_quoted(out: &mut Vec<u8>, text: &str) {
    out.extend(["\"", &text.replace('"', "\"\""), "\""].concat().bytes());
}

pub(crate) struct CsvSink {
    rows: Arc<CsvRows>,
    /// Until it is written.
    header: Vec<u8>,
}

impl CsvSink {
    pub(crate) fn new(table: &Presented) -> Self {
        let rows = CsvRows::new(table);
        Self { header: rows.header(table), rows: Arc::new(rows) }
    }

    /// What workers can format batches with, for [`Self::add_formatted`].
    pub(crate) fn formatter(&self) -> Arc<CsvRows> {
        Arc::clone(&self.rows)
    }

    /// Writes a batch whose first rows are formatted already.
    pub(crate) fn add_formatted(&mut self, batch: &Batch, first: &Formatted, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&std::mem::take(&mut self.header))?;
        out.write_all(&first.text)?;
        let mut written = first.rows;
        while written < batch.len {
            let more = self.rows.format(batch, written);
            out.write_all(&more.text)?;
            written += more.rows;
        }
        Ok(())
    }
}

impl Sink for CsvSink {
    fn add(&mut self, batch: &Batch, out: &mut dyn Write) -> Result<()> {
        self.add_formatted(batch, &Formatted::default(), out).doing("write the table")
    }

    fn finish(&mut self, _: &Provenance, out: &mut dyn Write) -> Result<()> {
        out.write_all(&std::mem::take(&mut self.header)).doing("write the table")
    }
}
