//! Listed points, inline or in a sheet. They are validated once, into a temporary file of typed rows.
//!
//! A case has one plain reading, or it is refused. `columns` says what the names stand for, `rows` tells the cases from
//! headings and notes, and `values` reads each case's cells.

mod codes;
mod columns;
mod rows;
mod values;

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

pub(crate) use codes::{Coded, RuleCodes, not_offered};
use columns::{Holds, Names};
use encoding_rs::Encoding;
use indexmap::IndexSet;
use rows::Rows;
use sha2::{Digest, Sha256};
use values::CaseReader;

use super::sheet::{RowFaults, SheetReader};
use super::toml::PlacedText;
use crate::declare::{Declaration, Origin};
use crate::error::{Diagnostics, Result, Span};
use crate::spill::{Records, decode, encode};
use crate::user_file::{InputFiles, UserFile};
use crate::value::{Value, spelling};

/// Up to this many cases are checked for repeats, which decides whether a table has a key.
const MOST_COMPARED: usize = 10_000;

/// What an empty cell under a parameter means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Empty {
    Default,
    Above,
    No,
}

/// What to do with a workbook's hidden rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hidden {
    Use,
    Skip,
}

/// A case's place, and its names and values.
pub(crate) type InlineCase = (Span, Vec<(PlacedText, PlacedText)>);

/// A table's `cases`, as they were typed.
pub(crate) enum TypedCases {
    Inline(Vec<InlineCase>),
    File(PlacedText),
}

/// The keys of a table that say how to read its cases.
#[derive(Default)]
pub(crate) struct CaseKeys {
    pub(crate) labels: Vec<PlacedText>,
    pub(crate) numbers: Vec<PlacedText>,
    pub(crate) ignore: Vec<PlacedText>,
    pub(crate) rename: Vec<(PlacedText, PlacedText)>,
    pub(crate) sheet: Option<PlacedText>,
    pub(crate) encoding: Option<PlacedText>,
    pub(crate) empty: Option<Empty>,
    pub(crate) hidden: Option<Hidden>,
}

/// What the rest of its table means for the reading of the cases.
pub(crate) struct Table<'a> {
    pub(crate) declaration: &'static Declaration,
    pub(crate) keys: &'a CaseKeys,
    /// The parameters that the grid sets.
    pub(crate) grid: Vec<usize>,
    /// The grid's values of `rules`.
    pub(crate) grid_codes: Vec<Value>,
    pub(crate) baseline: &'a [(PlacedText, PlacedText)],
    /// An invalid case is kept with its problem, to be skipped or left blank.
    pub(crate) keeps_invalid: bool,
    /// Whether some table of ours has figures under this plain name.
    pub(crate) is_result: fn(&str) -> bool,
}

/// The validated cases of a table.
pub(crate) struct Cases {
    /// Each is the line that the case is written on, its values, and its problem.
    records: Records,
    /// The point's field for each value: a point has the model's parameters, the labels, the numbers and the row keys.
    pub(crate) fields: Vec<usize>,
    /// How many of the fields are columns of the table.
    pub(crate) shown: usize,
    /// For each field: whether some value is text or a word, such as `infinite`.
    pub(crate) has_text: Vec<bool>,
    constants: Vec<Option<Value>>,
    pub(crate) are_distinct: bool,
    pub(crate) any_bad: bool,
    /// The bytes of the longest case.
    pub(crate) longest_record: usize,
    /// The case from which the others take what they leave out.
    pub(crate) baseline: Option<u64>,
    /// Each path that a parameter names, as it was typed, with that parameter's field.
    pub(crate) paths: IndexSet<(usize, String)>,
    /// Headings, notes and skipped hidden rows.
    pub(crate) rows_left_out: u64,
    written_at: WrittenAt,
}

enum WrittenAt {
    Inline(Vec<Span>),
    File { file: UserFile, encoding: Option<&'static Encoding>, reading: usize },
}

/// The cases may be unfit to run if errors were added.
pub(crate) fn read(
    typed: &TypedCases,
    table: &Table,
    inputs: &mut InputFiles,
    warnings: &mut Vec<String>,
    errors: &mut Diagnostics,
) -> Option<Cases> {
    let errors_before = errors.count();
    let names = Names::new(table, errors);
    let mut rows = Rows::open(typed, &names, inputs, errors)?;
    if errors.count() == errors_before {
        names.check_own_columns_are_among(&rows.columns, errors);
    }
    let mut reader = rows.reader(table);
    let baseline = errors.attempt(find_baseline(&mut rows, &names))?;
    let baseline = baseline.map(|(case, found)| {
        reader.inherit_from(&found);
        case
    });

    let mut cases = Cases::new(&reader, rows.written_at(), baseline);
    let (mut faults, mut seen, mut record, mut stored) = (RowFaults::default(), HashSet::new(), Vec::new(), Ok(()));
    let read = rows.each(&mut reader, &mut |reader, line, span| {
        let problem = reader.report(&mut |fault, position| faults.add(fault, line, || span(position)));
        record.clear();
        encode(&line, &mut record);
        let start = record.len();
        reader.values.iter().for_each(|value| encode(value, &mut record));
        if seen.len() <= MOST_COMPARED {
            seen.insert(Sha256::digest(&record[start..]));
        }
        cases.any_bad |= problem.is_some();
        encode(&problem.map_or(Value::Empty, |cause| Value::Text(cause.into())), &mut record);
        stored = cases.add(reader, &record);
        if stored.is_err() || faults.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    errors.attempt(read.and(stored))?;
    if cases.is_in_a_file() {
        faults.report(errors)
    } else {
        faults.report_without_lines(errors)
    }
    errors.keep(rows.check_has_cases(cases.len(), &reader));

    cases.are_distinct &= seen.len() as u64 == cases.len();
    cases.rows_left_out = reader.rows_left_out;
    // Several tables may read one file.
    for warning in rows.warnings(&reader) {
        warnings.extend((!warnings.contains(&warning)).then_some(warning));
    }
    cases.paths = reader.paths;
    Some(cases)
}

/// The one case that `baseline` names, and a reader that has just read it, if the others take their defaults from it.
fn find_baseline<'a>(rows: &mut Rows<'a>, names: &Names<'a>) -> Result<Option<(u64, CaseReader<'a>)>> {
    let wanted = names.table.baseline.iter().filter_map(|(name, typed)| {
        let named = names.column(&name.text)?;
        let value = match named.holds {
            Holds::Parameter(parameter) => parameter.read(&typed.text, Origin::Typed).ok()?,
            Holds::Label => Value::Text(spelling::label(&typed.text).into()),
            Holds::Number => Value::Number(spelling::number(&typed.text).ok()?.number),
            // That names one of each case's rows.
            Holds::Key(_) => return None,
        };
        Some((rows.columns.iter().position(|column| column.field == named.field)?, value))
    });
    let wanted: Vec<(usize, Value)> = wanted.collect();
    if wanted.is_empty() || !rows.takes_defaults() {
        return Ok(None);
    }
    let (mut found, mut case) = (Vec::new(), 0);
    rows.each(&mut rows.reader(names.table), &mut |reader, _, _| {
        if wanted.iter().all(|(column, value)| reader.values[*column] == *value) {
            found.push((case, reader.clone()));
        }
        case += 1;
        if found.len() > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(found.pop().filter(|_| found.is_empty()))
}

impl Cases {
    fn new(reader: &CaseReader, written_at: WrittenAt, baseline: Option<u64>) -> Self {
        let (columns, written) = (&reader.columns, &reader.columns[..reader.written]);
        Self {
            records: Records::new(&std::env::temp_dir()),
            fields: columns.iter().map(|column| column.field).collect(),
            shown: written.iter().filter(|column| !matches!(column.holds, Holds::Key(_))).count(),
            has_text: vec![false; columns.len()],
            constants: vec![None; columns.len() + 1],
            are_distinct: true,
            any_bad: false,
            longest_record: 0,
            baseline,
            paths: IndexSet::new(),
            rows_left_out: 0,
            written_at,
        }
    }

    fn add(&mut self, reader: &CaseReader, record: &[u8]) -> Result<()> {
        for (index, (column, value)) in reader.columns.iter().zip(&reader.values).enumerate() {
            self.has_text[index] |= match value {
                Value::Text(_) | Value::Infinite => true,
                Value::Word(..) => column.parameter().is_some_and(|parameter| parameter.domain.bounds().is_some()),
                _ => false,
            };
            // A case that keeps all its rows may repeat one that another case picks.
            self.are_distinct &= !(matches!(column.holds, Holds::Key(_)) && *value == Value::Empty);
            if self.len() == 0 {
                self.constants[index] = Some(value.clone());
            } else {
                self.constants[index].take_if(|constant| constant != value);
            }
        }
        self.longest_record = self.longest_record.max(record.len());
        self.records.push(record)
    }

    pub(crate) fn len(&self) -> u64 {
        self.records.len()
    }

    pub(crate) fn is_in_a_file(&self) -> bool {
        matches!(self.written_at, WrittenAt::File { .. })
    }

    /// Appends each case's values, and after them its problem.
    pub(crate) fn read(&self, cases: Range<u64>, out: &mut Vec<Value>) -> Result<()> {
        for mut record in self.records.read(cases)?.iter() {
            decode::<usize>(&mut record);
            out.extend((0..=self.fields.len()).map(|_| decode::<Value>(&mut record)));
        }
        Ok(())
    }

    /// The value at an index among [`Self::fields`], if every case has the same.
    pub(crate) fn constant(&self, index: usize) -> Option<&Value> {
        self.constants[index].as_ref()
    }

    /// Where some cases were written, given in rising order.
    pub(crate) fn locate(&self, cases: &[u64]) -> Vec<Span> {
        let (file, encoding, reading) = match &self.written_at {
            WrittenAt::Inline(spans) => return cases.iter().map(|&case| spans[case as usize].clone()).collect(),
            WrittenAt::File { file, encoding, reading } => (file, *encoding, *reading),
        };
        let line_of = |&case: &u64| Some(decode(&mut &self.records.get(case).ok()?[..]));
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
