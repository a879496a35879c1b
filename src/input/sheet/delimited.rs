//! Rows of delimited text, with any usual separator and line end.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use csv_core::ReadFieldResult;
use encoding_rs::{Encoding, UTF_8};

use super::row::{SheetCell, SheetRow, VisitMut};
use crate::error::{Error, Fault, IoContext, Result};
use crate::user_file::UserFile;

/// In order of preference. A file of one column is not split at commas, which are decimal there.
const SEPARATORS: &[u8] = b"\t;,|";

const LONGEST_ROW: usize = 1 << 20;

pub(super) struct Delimited {
    file: UserFile,
    encoding: &'static Encoding,
    pub(super) is_encoding_guessed: bool,
    /// Those that it may have: one, if a `sep=` line names it.
    pub(super) separators: Vec<u8>,
    has_sep_line: bool,
}

impl Delimited {
    pub(super) fn open(file: &UserFile, named: Option<&'static Encoding>) -> io::Result<Self> {
        let encoding = named.map_or_else(|| crate::user_file::encoding_of(file.reader()), Ok)?;
        let mut start = Vec::new();
        decoded(file.reader(), encoding).take(512).read_to_end(&mut start)?;
        if start.contains(&0) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "it is neither text nor a workbook"));
        }
        let separator = separator_named_in(&start);
        Ok(Self {
            file: file.clone(),
            encoding,
            is_encoding_guessed: named.is_none() && crate::user_file::encoding_warning("", encoding).is_some(),
            separators: separator.map_or(SEPARATORS.to_vec(), |separator| vec![separator]),
            has_sep_line: separator.is_some(),
        })
    }

    pub(super) fn rows(&self, reading: usize, mut row: SheetRow, visit: VisitMut) -> Result<()> {
        let mut lookahead = Lookahead::new(decoded(self.file.reader(), self.encoding));
        let mut cutter = CellCutter::new(self.separators[reading]);
        let mut lines = LineCounter::default();
        let mut last_line_of_previous_row = 0;
        loop {
            let text = lookahead.ahead().doing("read a temporary file")?;
            let line_ends = text.iter().take_while(|byte| is_line_end(**byte)).count();
            if line_ends > 0 {
                lines.pass(&text[..line_ends]);
                lookahead.advance(line_ends);
                continue;
            }
            if text.is_empty() {
                return Ok(());
            }
            row.start(lines.current());
            row.follows_empty_row = row.line > last_line_of_previous_row + 1;
            let length = cutter.split(text, &mut row)?;
            lines.pass(&text[..length]);
            lookahead.advance(length);
            last_line_of_previous_row = lines.current();

            let is_sep_line = self.has_sep_line && row.line == 1;
            if !is_sep_line && visit(&mut row).is_break() {
                return Ok(());
            }
        }
    }
}

/// Excel takes the separator from a first line such as `sep=;`.
fn separator_named_in(start: &[u8]) -> Option<u8> {
    match start.strip_prefix(b"\"").unwrap_or(start).to_ascii_lowercase()[..] {
        [b's', b'e', b'p', b'=', separator, ..] if separator.is_ascii() && !b"\r\n\"".contains(&separator) => {
            Some(separator)
        }
        _ => None,
    }
}

/// The bytes have been decoded, so only a row that is cut off at the limit can end in half a character.
fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode_without_bom_handling(bytes).0
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\r' || byte == b'\n'
}

/// Cuts one row into cells.
struct CellCutter {
    separator: u8,
    /// Takes the quotes off a quoted cell.
    unquoter: csv_core::Reader,
    unquoted: Vec<u8>,
}

/// Where a cell stands in its row.
struct CellExtent {
    /// Without the padding around its quotes.
    bytes: Range<usize>,
    is_quoted: bool,
    /// The separator or line end after it.
    end: usize,
}

impl CellCutter {
    fn new(separator: u8) -> Self {
        Self { separator, unquoter: csv_core::ReaderBuilder::new().delimiter(separator).build(), unquoted: Vec::new() }
    }

    /// Fills `row` from the start of `text`, and gives the row's length without its line end.
    fn split(&mut self, text: &[u8], row: &mut SheetRow) -> Result<usize> {
        let mut start = 0;
        loop {
            let extent = self.extent(text, start);
            let end = extent.as_ref().map_or(text.len(), |extent| extent.end);
            // The quote is made once, when the row ends or is refused.
            if end > LONGEST_ROW || text.get(end) != Some(&self.separator) {
                row.quote.push_str(&as_text(&text[..end]));
            }
            if end > LONGEST_ROW {
                let fault = Fault::new("this row is over the limit of 1 MiB", "close its quotes, or shorten it");
                return Err(Error::input(fault.at(&row.whole_span())));
            }
            let Some(CellExtent { bytes, is_quoted, .. }) = extent else {
                row.push(SheetCell::default(), start..end);
                let fault = Fault::new("this quote is never closed", "add the closing quote, or take this one out");
                return Err(Error::input(fault.at(&row.span(row.len() - 1))));
            };
            row.has_separator_in_padded_quote |= bytes.start > start && text[bytes.clone()].contains(&self.separator);
            let own = if is_quoted { self.unquote(&text[bytes]) } else { &text[bytes] };
            row.push(SheetCell::of_text(&as_text(own)), start..end);
            if text.get(end) != Some(&self.separator) {
                return Ok(end);
            }
            start = end + 1;
        }
    }

    /// The cell that starts at `start`, unless its quote is never closed. The CSV libraries would let
    /// that swallow the rest of the file, and they take a quote after a space for text.
    fn extent(&self, text: &[u8], start: usize) -> Option<CellExtent> {
        let ends_cell = |byte: &u8| *byte == self.separator || is_line_end(*byte);
        let end_from = |from: usize| text[from..].iter().position(ends_cell).map_or(text.len(), |length| from + length);
        if text.get(start) == Some(&b'"') {
            let end = end_from(after_closing_quote(text, start, |_| false)?);
            return Some(CellExtent { bytes: start..end, is_quoted: true, end });
        }
        let is_padding = |byte: &&u8| **byte == b' ' && self.separator != b' ';
        let quote = start + text[start..].iter().take_while(is_padding).count();
        // After padding, a quote may be text, as in ` "5 inch`. It counts only if it wraps the whole cell.
        if text.get(quote) == Some(&b'"')
            && let Some(closed) = after_closing_quote(text, quote, is_line_end)
        {
            let end = closed + text[closed..].iter().take_while(is_padding).count();
            if text.get(end).is_none_or(ends_cell) {
                return Some(CellExtent { bytes: quote..closed, is_quoted: true, end });
            }
        }
        let end = end_from(start);
        Some(CellExtent { bytes: start..end, is_quoted: false, end })
    }

    fn unquote(&mut self, cell: &[u8]) -> &[u8] {
        self.unquoted.resize(cell.len(), 0);
        self.unquoter.reset();
        let (result, _, written) = self.unquoter.read_field(cell, &mut self.unquoted);
        debug_assert!(matches!(result, ReadFieldResult::InputEmpty), "the cell ends with its input");
        &self.unquoted[..written]
    }
}

/// The position after the quote that closes the one at `opening`. Two quotes in a row close nothing.
fn after_closing_quote(text: &[u8], opening: usize, gives_up_at: impl Fn(u8) -> bool) -> Option<usize> {
    let mut position = opening + 1;
    loop {
        position += text[position..].iter().position(|&byte| byte == b'"' || gives_up_at(byte))?;
        match text[position..] {
            [b'"', b'"', ..] => position += 2,
            [b'"', ..] => return Some(position + 1),
            _ => return None,
        }
    }
}

/// Counts line ends of any kind.
#[derive(Default)]
struct LineCounter {
    ended: usize,
    is_after_return: bool,
}

impl LineCounter {
    fn pass(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.ended += usize::from(byte == b'\r' || (byte == b'\n' && !self.is_after_return));
            self.is_after_return = byte == b'\r';
        }
    }

    fn current(&self) -> usize {
        self.ended + 1
    }
}

/// Keeps more than the longest row in view, so that a row can be split as one slice.
struct Lookahead<R> {
    input: R,
    bytes: Vec<u8>,
    start: usize,
    is_exhausted: bool,
}

impl<R: Read> Lookahead<R> {
    fn new(input: R) -> Self {
        Self { input, bytes: Vec::new(), start: 0, is_exhausted: false }
    }

    fn ahead(&mut self) -> io::Result<&[u8]> {
        if !self.is_exhausted && self.bytes.len() - self.start <= LONGEST_ROW {
            self.bytes.drain(..self.start);
            self.start = 0;
            let wanted = LONGEST_ROW * 3 / 2 - self.bytes.len();
            self.is_exhausted = self.input.by_ref().take(wanted as u64).read_to_end(&mut self.bytes)? < wanted;
        }
        Ok(&self.bytes[self.start..])
    }

    fn advance(&mut self, length: usize) {
        self.start += length;
    }
}

/// The input as UTF-8, without a byte-order mark.
fn decoded(input: impl Read, encoding: &'static Encoding) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_override(true)
        .strip_bom(true)
        .build(input)
}
