//! Stores each case, and keeps what the table must know of them all.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::column::{CaseColumn, GridParameter};
use super::list::{Cases, WrittenAt};
use super::record;
use super::remarks::Home;
use super::totals::Totals;
use super::values::{CaseCells, Trust, ValueReader, text_value};
use crate::declare::Origin;
use crate::error::{Diagnostics, Fault, Result, Span};
use crate::input::sheet::RowFaults;
use crate::scenario::points::draft::{Draft, Invalid};
use crate::spill::RecordWriter;
use crate::value::Value;

/// Up to this many cases are checked for repeats, which decides whether a table has a key.
const MOST_COMPARED: usize = 10_000;

pub(super) struct CasesBuilder<'a> {
    pub(super) reader: ValueReader<'a>,
    invalid: Invalid,
    /// Only a sheet can have a row of totals.
    totals: Option<Totals>,
    faults: RowFaults,
    /// The first thing wrong with the case that is being added, where that does not stop the table.
    problem: Option<String>,
    records: RecordWriter,
    record: Vec<u8>,
    pub(super) count: u64,
    /// The hashes of the first cases.
    seen: HashSet<[u8; 32]>,
    has_text: Vec<bool>,
    constants: Vec<Option<Value>>,
    any_bad: bool,
    longest_record: usize,
}

impl<'a> CasesBuilder<'a> {
    pub(super) fn new(draft: &Draft, columns: Vec<CaseColumn<'a>>, grid: &'a [GridParameter], trust: Trust) -> Self {
        let reader = ValueReader::new(draft.model.declaration(), columns, grid, trust);
        Self {
            invalid: draft.invalid,
            totals: (trust.origin == Origin::Sheet).then(Totals::default),
            faults: RowFaults::default(),
            problem: None,
            records: RecordWriter::new(&std::env::temp_dir()),
            record: Vec::new(),
            count: 0,
            seen: HashSet::new(),
            has_text: vec![false; reader.columns.len()],
            constants: vec![None; reader.columns.len() + 1],
            any_bad: false,
            longest_record: 0,
            reader,
        }
    }

    /// Makes the next case invalid.
    pub(super) fn refuse(&mut self, fault: Fault, line: usize, span: impl FnOnce() -> Span) {
        match self.invalid {
            Invalid::Error => self.faults.add(fault, line, span),
            Invalid::Skip | Invalid::Blank => drop(self.problem.get_or_insert(fault.cause)),
        }
    }

    /// Whether there are more errors than one run shows.
    pub(super) fn is_full(&self) -> bool {
        self.faults.is_full()
    }

    /// `span` gives the place of a column's cell.
    pub(super) fn add(&mut self, case: &CaseCells, span: impl Fn(usize) -> Span) -> Result<()> {
        self.reader.read(case);
        for (column, fault) in std::mem::take(&mut self.reader.faults) {
            self.refuse(fault, case.line, || span(column));
        }
        if let Some(fault) = self.totals.as_mut().and_then(|totals| totals.add_case(&self.reader.values)) {
            self.refuse(fault, case.line, || span(0));
        }

        self.record.clear();
        for (column, value) in self.reader.values.iter().enumerate() {
            record::encode(value, &mut self.record);
            let is_number_or_word =
                self.reader.columns[column].parameter().is_some_and(|own| own.domain.bounds().is_some());
            self.has_text[column] |= match value {
                Value::Text(_) | Value::Infinite => true,
                Value::Word(..) => is_number_or_word,
                _ => false,
            };
            if self.count == 0 {
                self.constants[column] = Some(value.clone());
            } else {
                self.constants[column].take_if(|constant| constant != value);
            }
        }
        if self.seen.len() <= MOST_COMPARED {
            self.seen.insert(Sha256::digest(&self.record).into());
        }
        self.any_bad |= self.problem.is_some();
        record::encode(&text_value(&self.problem.take().unwrap_or_default()), &mut self.record);
        record::end(case.line, &mut self.record);
        self.longest_record = self.longest_record.max(self.record.len());
        self.count += 1;
        self.records.push(&self.record)
    }

    pub(super) fn finish(
        self,
        written_at: WrittenAt,
        home: Home,
        warnings: &mut Vec<String>,
        errors: &mut Diagnostics,
    ) -> Option<Cases> {
        let columns = &self.reader.columns;
        match home {
            Home::Inline(_) => self.faults.report_without_lines(errors),
            Home::Text(_) | Home::Workbook(_) => self.faults.report(errors),
        }
        warnings.extend(self.reader.remarks.warnings(columns, home));
        Some(Cases {
            records: errors.attempt(self.records.finish())?,
            fields: columns.iter().map(|column| column.field).collect(),
            parameters: columns.iter().map(CaseColumn::parameter).chain([None]).collect(),
            shown: self.reader.written,
            has_text: self.has_text,
            constants: self.constants,
            are_distinct: self.seen.len() as u64 == self.count,
            any_bad: self.any_bad,
            rows_left_out: 0,
            longest_record: self.longest_record,
            was_misread: self.reader.differs_from_release,
            written_at,
        })
    }
}
