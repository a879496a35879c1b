//! The validated cases of a table.

use std::ops::{ControlFlow, Range};

use encoding_rs::Encoding;

use super::record;
use crate::declare::Parameter;
use crate::error::{Result, Span};
use crate::input::sheet::SheetReader;
use crate::spill::Records;
use crate::user_file::UserFile;
use crate::value::Value;

pub(crate) struct Cases {
    pub(crate) records: Records,
    /// The point's field for each value of a case. One more value follows them: the case's problem.
    pub(crate) fields: Vec<usize>,
    /// The parameter of each value, if it has one.
    pub(crate) parameters: Vec<Option<&'static Parameter>>,
    /// How many of the fields are columns of the table.
    pub(crate) shown: usize,
    /// For each field: whether some value is text or a word, such as `infinite`.
    pub(crate) has_text: Vec<bool>,
    pub(crate) constants: Vec<Option<Value>>,
    pub(crate) are_distinct: bool,
    pub(crate) any_bad: bool,
    pub(crate) rows_left_out: u64,
    /// The bytes of the longest case.
    pub(crate) longest_record: usize,
    /// Release 0.1.0 read other points from the same cases, so its parts cannot be merged.
    pub(crate) was_misread: bool,
    pub(crate) written_at: WrittenAt,
}

/// Where the cases are written.
pub(crate) enum WrittenAt {
    Inline(Vec<Span>),
    File { file: UserFile, encoding: Option<&'static Encoding>, reading: usize },
}

impl Cases {
    pub(crate) fn is_in_a_file(&self) -> bool {
        matches!(self.written_at, WrittenAt::File { .. })
    }

    pub(crate) fn len(&self) -> u64 {
        self.records.len()
    }

    pub(crate) fn read(&self, cases: Range<u64>, out: &mut Vec<Value>) -> Result<()> {
        self.records.read(cases)?.iter().for_each(|bytes| record::decode(bytes, &self.parameters, out));
        Ok(())
    }

    pub(crate) fn constant(&self, field: usize) -> Option<&Value> {
        self.constants[field].as_ref()
    }

    /// Where some cases were written, given in rising order.
    pub(crate) fn locate(&self, cases: &[u64]) -> Vec<Span> {
        let (file, encoding, reading) = match &self.written_at {
            WrittenAt::Inline(spans) => return cases.iter().map(|&case| spans[case as usize].clone()).collect(),
            WrittenAt::File { file, encoding, reading } => (file, *encoding, *reading),
        };
        let line_of = |&case: &u64| self.records.read(case..case + 1).ok()?.iter().next().map(record::line);
        let lines: Vec<usize> = cases.iter().map_while(line_of).collect();
        let mut spans = Vec::new();
        let found = SheetReader::open(file, encoding).and_then(|mut reader| {
            reader.rows(reading, &mut |row| {
                while lines.get(spans.len()) == Some(&row.line) {
                    spans.push(row.whole_span());
                }
                if spans.len() == lines.len() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        });
        // If the copy cannot be read again, the file's name is still a fair place to point.
        drop(found);
        spans.resize(cases.len(), file.named_at().clone());
        spans
    }
}
