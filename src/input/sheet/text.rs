//! Rows of delimited text, with any usual separator and line end, and of a table in Markdown.
//!
//! The `csv` crate's parser cuts the cells. It is fed a line at a time, so that each cell's place is known, and so that
//! a quote that is never closed cannot swallow the rest of the file.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use csv_core::{ReadFieldResult, Terminator};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::refusal;
use super::row::{SheetRow, Visit};
use crate::error::{Error, Fault, IoContext, Result};
use crate::user_file::{UserFile, encoding_of};

/// In order of preference. A file of one column is not split at commas, which are decimal there.
const SEPARATORS: &[u8] = b"\t;,|";

const LONGEST_ROW: usize = 1 << 20;

/// How much of the start is looked at for a `sep=` line, for Markdown, and for bytes that no text has.
const BYTES_LOOKED_AT: u64 = 16 << 10;

pub(crate) struct TextReader {
    /// Whether named or found.
    pub(crate) encoding: &'static Encoding,
    /// One for each reading.
    pub(crate) separators: Vec<u8>,
    /// A first line such as `sep=;` tells Excel the separator.
    names_separator: bool,
    is_markdown: bool,
}

impl TextReader {
    pub(super) fn open(file: &UserFile, named: Option<&'static Encoding>) -> Result<Self> {
        let encoding = named.map_or_else(|| encoding_of(file.reader()), Ok).doing("read a temporary file")?;
        let mut start = Vec::new();
        decoded(file, encoding).take(BYTES_LOOKED_AT).read_to_end(&mut start).doing("read a temporary file")?;
        if start.iter().take(512).any(|&byte| byte == 0) {
            let fix = "save it again, as xlsx or as CSV in UTF-8; \
                       for cases in UTF-16 with no byte-order mark, add encoding = \"utf-16le\" or \"utf-16be\"";
            return Err(refusal(file, "it is neither text nor a workbook", fix));
        }
        let start = String::from_utf8_lossy(&start).to_ascii_lowercase();
        let named = start.trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.bytes().next());
        let named = named.filter(|separator| separator.is_ascii() && !b"\r\n\"".contains(separator));
        let is_markdown = named.is_none() && start.split(['\r', '\n']).any(is_markdown_rule);
        let separators = named.or(is_markdown.then_some(b'|')).map_or(SEPARATORS.to_vec(), |only| vec![only]);
        Ok(Self { encoding, separators, names_separator: named.is_some(), is_markdown })
    }

    pub(super) fn rows(&self, file: &UserFile, reading: usize, mut row: SheetRow, visit: Visit) -> Result<()> {
        let separator = self.separators[reading];
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\n')).build();
        let input = BufReader::new(decoded(file, self.encoding));
        let mut lines = TextLines { input, parser, separator, bytes: Vec::new(), cell: Vec::new() };
        loop {
            row.start(row.last_line + 1);
            if !lines.add_to(&mut row)? {
                return Ok(());
            }
            match self.is_markdown {
                _ if row.quote == "\n" || (self.names_separator && row.line == 1) => {}
                true if is_markdown_rule(&row.quote) => {}
                true => cut_markdown(&mut row),
                false => lines.cut(&mut row)?,
            }
            row.quote.pop();
            if !visit(&mut row) {
                return Ok(());
            }
        }
    }
}

/// The file as UTF-8, without a byte-order mark.
fn decoded(file: &UserFile, encoding: &'static Encoding) -> impl Read + use<> {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).strip_bom(true).build(file.reader())
}

/// Reads lines that end in `\n`, `\r` or both, and cuts them into cells.
struct TextLines<R> {
    input: R,
    parser: csv_core::Reader,
    separator: u8,
    /// The current line, and the current cell without its quotes.
    bytes: Vec<u8>,
    cell: Vec<u8>,
}

impl<R: BufRead> TextLines<R> {
    /// Adds the next line to the row's quote, with `\n` for its end. False if there is none.
    fn add_to(&mut self, row: &mut SheetRow) -> Result<bool> {
        let is_line = self.read().doing("read a temporary file")?;
        row.quote += as_text(&self.bytes);
        if row.quote.len().max(self.bytes.len()) > LONGEST_ROW {
            let fault = Fault::new("this row is over the limit of 1 MiB", "close its quotes, or shorten it");
            return Err(Error::input(fault.at(&row.whole_span())));
        }
        row.quote.push('\n');
        Ok(is_line)
    }

    fn read(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        while self.bytes.len() <= LONGEST_ROW {
            let ahead = self.input.fill_buf()?;
            let length = ahead.iter().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(ahead.len());
            let end = ahead.get(length).copied();
            self.bytes.extend_from_slice(&ahead[..length]);
            self.input.consume(length + usize::from(end.is_some()));
            match end {
                Some(b'\r') if self.input.fill_buf()?.starts_with(b"\n") => self.input.consume(1),
                Some(_) => {}
                None if length > 0 => continue,
                None => break,
            }
            return Ok(true);
        }
        Ok(!self.bytes.is_empty())
    }

    /// Cuts a row whose first line has been read. A quoted cell may go on over more lines.
    fn cut(&mut self, row: &mut SheetRow) -> Result<()> {
        let mut start = 0;
        loop {
            let (first_line, mut end, mut length) = (row.last_line, start + self.padding(&row.quote[start..]), 0);
            let is_last = loop {
                self.cell.resize(row.quote.len().max(self.cell.len()), 0);
                let (result, read, written) =
                    self.parser.read_field(&row.quote.as_bytes()[end..], &mut self.cell[length..]);
                (end, length) = (end + read, length + written);
                match result {
                    ReadFieldResult::Field { record_end } => break record_end,
                    _ if self.add_to(row)? => row.last_line += 1,
                    _ => return Err(never_closed(row, start..end)),
                }
            };
            // Two stray quotes, lines apart, would make one cell of the rows between them.
            if row.last_line > first_line && !row.quote[..end - 1].trim_end().ends_with('"') {
                return Err(never_closed(row, start..end));
            }
            row.push(start..end - 1).text += as_text(&self.cell[..length]);
            if is_last {
                return Ok(());
            }
            start = end;
        }
    }

    /// How many spaces stand before a quoted cell, as in `a, "b, c"`. The parser would take that quote for text.
    fn padding(&self, rest: &str) -> usize {
        let unpadded = rest.trim_start_matches(' ');
        let is_quoted = self.separator != b' ' && unpadded.strip_prefix('"').is_some_and(|rest| rest.contains('"'));
        if is_quoted { rest.len() - unpadded.len() } else { 0 }
    }
}

/// The decoder gives only UTF-8, but a line that is over the limit may be cut within a character.
fn as_text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_else(|cut| as_text(&bytes[..cut.valid_up_to()]))
}

fn never_closed(row: &SheetRow, cell: Range<usize>) -> Error {
    let fault = Fault::new("this quote is never closed", "add the closing quote, or take this one out");
    Error::input(fault.at(&row.span_of(cell)))
}

/// Whether this is the line under a Markdown table's header, such as `|---|--:|`.
fn is_markdown_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| c.is_whitespace() || "|-:".contains(c))
}

/// As GitHub does: quotes are text, the outer bars are optional, and a backslash makes text of punctuation.
fn cut_markdown(row: &mut SheetRow) {
    let line = row.quote.clone();
    let mut start = line.len() - line.trim_start_matches(' ').strip_prefix('|').unwrap_or(&line).len();
    let (mut text, mut chars) = (String::new(), line.char_indices().skip(start).peekable());
    while let Some((at, symbol)) = chars.next() {
        match symbol {
            '\\' => text.push(chars.next_if(|(_, next)| next.is_ascii_punctuation()).map_or('\\', |(_, next)| next)),
            '|' | '\n' => {
                row.push(start..at).text = std::mem::take(&mut text);
                start = at + 1;
            }
            _ => text.push(symbol),
        }
    }
}
