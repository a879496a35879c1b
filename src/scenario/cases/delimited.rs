//! Cases in delimited text, in any usual encoding, separator and line end.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::sheet::{SheetRow, Visit};
use crate::error::{Error, Fault, IoContext, Result};
use crate::scenario::encoding;

/// In order of preference. A file of one column is not split at commas, which are decimal there.
const SEPARATORS: &[u8] = b"\t;,|";

const LONGEST_ROW: usize = 1 << 20;
const READ_AHEAD: usize = 32 << 10;

pub struct Delimited {
    pub path: PathBuf,
    encoding: &'static Encoding,
    /// Those that it may have: one, if a `sep=` line names it.
    pub separators: Vec<u8>,
    has_sep_line: bool,
}

impl Delimited {
    pub fn open(path: &Path) -> io::Result<Self> {
        let encoding = encoding::detect(File::open(path)?)?;
        let mut start = Vec::new();
        encoding::decoded(File::open(path)?, encoding).take(512).read_to_end(&mut start)?;
        if start.contains(&0) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "it is neither text nor an xlsx workbook"));
        }
        let named = match start.strip_prefix(b"\"").unwrap_or(&start).to_ascii_lowercase()[..] {
            [b's', b'e', b'p', b'=', separator, ..] if separator.is_ascii() && !b"\r\n\"".contains(&separator) => {
                Some(separator)
            }
            _ => None,
        };
        let separators = named.map_or(SEPARATORS.to_vec(), |separator| vec![separator]);
        Ok(Self { path: path.to_owned(), encoding, separators, has_sep_line: named.is_some() })
    }

    pub fn rows(&self, reading: usize, mut row: SheetRow, visit: Visit) -> Result<()> {
        let separator = self.separators[reading];
        let input = Remembering {
            input: encoding::decoded(File::open(&self.path).on("read", &self.path)?, self.encoding),
            unclaimed: VecDeque::new(),
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(READ_AHEAD)
            .from_reader(input);
        let (mut record, mut lines, mut claimed, mut raw) = (csv::StringRecord::new(), Lines::default(), 0, Vec::new());
        loop {
            let read = reader.read_record(&mut record);
            let end = reader.position().byte();
            let unclaimed = &mut reader.get_mut().unclaimed;
            let too_long = unclaimed.len() > LONGEST_ROW + READ_AHEAD;
            raw.clear();
            raw.extend(unclaimed.drain(..if too_long { unclaimed.len() } else { (end - claimed) as usize }));
            claimed = end;

            // The reader passes over empty lines, and over the `\n` of the last `\r\n`.
            let (skipped, own) = raw.split_at(raw.iter().position(|byte| !b"\r\n".contains(byte)).unwrap_or(raw.len()));
            lines.pass(skipped);
            row.start(1 + lines.ended);
            lines.pass(own);
            row.shown.push_str(String::from_utf8_lossy(own).trim_end_matches(['\r', '\n']));
            if too_long {
                let fault = Fault::new("this row is over the limit of 1 MiB", "close its quotes, or shorten it");
                return Err(Error::input(fault.at(&row.whole_span())));
            }
            if !read.map_err(io::Error::from).on("read", &self.path)? {
                return Ok(());
            }
            fill(&mut row, &record, separator)?;
            if !(self.has_sep_line && row.line == 1) && visit(&row).is_break() {
                return Ok(());
            }
        }
    }
}

/// Adds the cells, with where each stands in the line. The CSV reader lets an open quote swallow
/// the rest of the file, so that is caught here.
fn fill(row: &mut SheetRow, record: &csv::StringRecord, separator: u8) -> Result<()> {
    let mut start = 0;
    for text in record {
        let rest = row.shown.as_bytes().get(start..).unwrap_or_default();
        let (mut length, mut is_open) = (0, false);
        let is_quoted = rest.first() == Some(&b'"');
        while let Some(&byte) = rest.get(length).filter(|&&byte| is_open || byte != separator) {
            is_open ^= is_quoted && byte == b'"' && (is_open || length == 0 || rest[length - 1] == b'"');
            length += 1;
        }
        // The reader takes a quote after padding for text.
        let unpadded = text.trim_matches(' ');
        let inner = unpadded.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|_| !is_quoted);
        row.push(
            &inner.map_or(std::borrow::Cow::from(text), |inner| inner.replace("\"\"", "\"").into()),
            start..start + length,
            None,
        );
        if is_open {
            return Err(Error::input(
                Fault::new("this quote is never closed", "add the closing quote, or take this one out")
                    .at(&row.span(row.len() - 1)),
            ));
        }
        start += length + 1;
    }
    Ok(())
}

/// Counts line ends of any kind.
#[derive(Default)]
struct Lines {
    ended: usize,
    after_return: bool,
}

impl Lines {
    fn pass(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.ended += usize::from(byte == b'\r' || (byte == b'\n' && !self.after_return));
            self.after_return = byte == b'\r';
        }
    }
}

/// Keeps what the CSV reader takes, so that a row can be shown as it was written.
struct Remembering<R> {
    input: R,
    unclaimed: VecDeque<u8>,
}

impl<R: Read> Read for Remembering<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unclaimed.len() > LONGEST_ROW + READ_AHEAD {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let read = self.input.read(buffer)?;
        self.unclaimed.extend(&buffer[..read]);
        Ok(read)
    }
}
