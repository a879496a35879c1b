//! Listed points, inline or in a sheet. They are validated once, into a temporary file of typed rows.
//!
//! A case has one plain reading, or it is refused. `columns` says what the names stand for, `file` tells a sheet's
//! cases from its headings and notes, and `values` reads each case's cells.

mod columns;
mod file;
mod values;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use columns::{Column, Holds, Names};
use encoding_rs::Encoding;
use file::CasesFile;
use indexmap::IndexSet;
use sha2::{Digest, Sha256};
use values::{CaseReader, Flaw};

use super::codes::Empty;
use super::sheet::{Content, EMPTY_CELL, RowFaults, SheetCell, SheetReader};
use super::toml::PlacedText;
use crate::declare::{Declaration, Origin};
use crate::error::{Diagnostics, Fault, Result, Span, quoted, with_commas};
use crate::spill::{Records, decode, encode};
use crate::user_file::UserFile;
use crate::value::{Value, spelling};

/// Up to this many cases are checked for repeats, which decides whether a table has a key.
const MOST_COMPARED: usize = 10_000;

/// What to do with a workbook's hidden rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hidden {
    Use,
    Skip,
}

/// A case's place, and its names and values.
pub(crate) type InlineCase = (Span, Vec<(PlacedText, PlacedText)>);

/// A table's keys that say how to read its cases, and what else of it bears on them.
pub(crate) struct Table<'a> {
    pub(crate) declaration: &'static Declaration,
    pub(crate) labels: &'a [PlacedText],
    pub(crate) numbers: &'a [PlacedText],
    pub(crate) ignore: &'a [PlacedText],
    pub(crate) rename: &'a [(PlacedText, PlacedText)],
    pub(crate) sheet: Option<&'a PlacedText>,
    pub(crate) encoding: Option<&'a PlacedText>,
    pub(crate) empty: Option<Empty>,
    pub(crate) hidden: Option<Hidden>,
    pub(crate) baseline: &'a [(PlacedText, PlacedText)],
    /// The parameters that the grid sets, and its values of `rules`.
    pub(crate) grid: Vec<usize>,
    pub(crate) grid_codes: Vec<Value>,
    /// An invalid case is kept with its problem, to be skipped or left blank.
    pub(crate) keeps_invalid: bool,
    /// Whether some table of ours has figures under this plain name.
    pub(crate) is_result: fn(&str) -> bool,
}

/// The validated cases of a table. They may be unfit to run if reading them added errors.
pub(crate) struct Cases {
    /// Each is the line that the case is written on, its values, and its problem.
    records: Records,
    /// The point's field for each value: a point has the model's parameters, the labels, the numbers and the row keys.
    pub(crate) fields: Vec<usize>,
    /// How many of the fields are columns of the table.
    pub(crate) shown: usize,
    /// For each field: whether some value is text or a word, such as `infinite`, and its value if all are the same.
    pub(crate) has_text: Vec<bool>,
    pub(crate) constants: Vec<Option<Value>>,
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

/// Is given a reader that has just read a case, the case's line, and the place of each position in its row. It says
/// whether to go on.
type Take<'t> = &'t mut dyn FnMut(&mut CaseReader, usize, &dyn Fn(usize) -> Span) -> bool;

/// Has a reader read each case in turn.
type EachCase<'t> = &'t mut dyn FnMut(&mut CaseReader, Take) -> Result<()>;

impl Cases {
    pub(crate) fn inline(cases: &[InlineCase], table: &Table, errors: &mut Diagnostics) -> Option<Self> {
        let (errors_before, names) = (errors.count(), Names::new(table, errors));
        let mut reader = CaseReader::new(&names, inline_columns(cases, &names, errors), Origin::Typed, true);
        if errors.count() == errors_before {
            names.check_own_columns_are_among(&reader.columns, errors);
        }
        let each = &mut |reader: &mut CaseReader, take: Take| {
            (1..).zip(cases).all(|(number, case)| read_inline(case, number, reader, take));
            Ok(())
        };
        let written_at = WrittenAt::Inline(cases.iter().map(|(span, _)| span.clone()).collect());
        let (cases, faults) = errors.attempt(Self::of(&mut reader, each, written_at))?;
        faults.report_with(errors, |lines| format!("in {} cases", with_commas(lines.count)));
        Some(cases)
    }

    /// The `warnings` quote the file, so they are not for publishing.
    pub(crate) fn in_file(
        file: &UserFile,
        table: &Table,
        warnings: &mut IndexSet<String>,
        errors: &mut Diagnostics,
    ) -> Option<Self> {
        let (errors_before, names) = (errors.count(), Names::new(table, errors));
        let (mut sheet, mut reader, written_at) = CasesFile::open(file, &names, errors)?;
        if errors.count() == errors_before {
            names.check_own_columns_are_among(&reader.columns, errors);
        }
        let read = Self::of(&mut reader, &mut |reader, take| sheet.each(reader, take), written_at);
        let (cases, faults) = errors.attempt(read)?;
        faults.report(errors);
        if cases.len() == 0 {
            let fix = match cases.rows_left_out {
                0 => "add a row for each case",
                _ => "give each case a parameter, or add empty = \"default\" to make cases of the rows that give none",
            };
            errors.push(Fault::new("the cases file has a header, but no cases", fix).at(file.named_at()));
        }
        warnings.extend(sheet.warnings(&reader));
        Some(cases)
    }

    fn of(reader: &mut CaseReader, each: EachCase, written_at: WrittenAt) -> Result<(Self, RowFaults)> {
        let mut cases = Self {
            records: Records::new(&std::env::temp_dir()),
            fields: reader.columns.iter().map(|column| column.field).collect(),
            shown: reader.columns[..reader.written].iter().filter(|own| !matches!(own.holds, Holds::Key(_))).count(),
            has_text: vec![false; reader.columns.len()],
            constants: vec![None; reader.columns.len() + 1],
            are_distinct: true,
            any_bad: false,
            longest_record: 0,
            baseline: inherit_from_baseline(reader, each)?,
            paths: IndexSet::new(),
            rows_left_out: 0,
            written_at,
        };
        let (mut faults, mut seen, mut record, mut stored) = (RowFaults::default(), HashSet::new(), Vec::new(), Ok(()));
        each(reader, &mut |reader, line, span| {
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
            stored.is_ok() && !faults.is_full()
        })?;
        cases.are_distinct &= seen.len() as u64 == cases.len();
        (cases.rows_left_out, cases.paths) = (reader.rows_left_out, std::mem::take(&mut reader.paths));
        stored.map(|()| (cases, faults))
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
            }
            self.constants[index].take_if(|constant| constant != value);
        }
        self.longest_record = self.longest_record.max(record.len());
        self.records.push(record)
    }

    pub(crate) fn len(&self) -> u64 {
        self.records.len()
    }

    /// Whether their values depend on more than the scenario's own words for each.
    pub(crate) fn are_inferred(&self) -> bool {
        self.baseline.is_some() || matches!(self.written_at, WrittenAt::File { .. })
    }

    /// Appends each case's values, and after them its problem.
    pub(crate) fn read(&self, cases: Range<u64>, out: &mut Vec<Value>) -> Result<()> {
        for mut record in self.records.read(cases)?.iter() {
            decode::<usize>(&mut record);
            out.extend((0..=self.fields.len()).map(|_| decode::<Value>(&mut record)));
        }
        Ok(())
    }

    /// Where some cases were written, given in rising order.
    pub(crate) fn locate(&self, cases: &[u64]) -> Vec<Span> {
        let (file, encoding, reading) = match &self.written_at {
            WrittenAt::Inline(spans) => return cases.iter().map(|&case| spans[case as usize].clone()).collect(),
            WrittenAt::File { file, encoding, reading } => (file, *encoding, *reading),
        };
        let line_of = |&case: &u64| Some(decode(&mut self.records.read(case..case + 1).ok()?.iter().next()?));
        let (lines, mut spans): (Vec<usize>, _) = (cases.iter().map_while(line_of).collect(), Vec::new());
        // If the copy cannot be read again, the file's name is still a fair place to point.
        let _ = SheetReader::open(file, encoding).and_then(|mut reader| {
            reader.rows(reading, &mut |row| {
                while lines.get(spans.len()) == Some(&row.line) {
                    spans.push(row.whole_span());
                }
                spans.len() < lines.len()
            })
        });
        spans.resize(cases.len(), file.named_at().clone());
        spans
    }
}

/// The one case that `baseline` names, if the others take their defaults from it. The reader then has those.
fn inherit_from_baseline(reader: &mut CaseReader, each: EachCase) -> Result<Option<u64>> {
    let wanted = reader.names.table.baseline.iter().filter_map(|(name, typed)| {
        let named = reader.names.column(&name.text)?;
        let value = match named.holds {
            Holds::Parameter(parameter) => parameter.read(&typed.text, Origin::Typed).ok()?,
            Holds::Label => Value::Text(spelling::label(&typed.text).into()),
            Holds::Number => Value::Number(spelling::number(&typed.text).ok()?.number),
            // That names one of each case's rows.
            Holds::Key(_) => return None,
        };
        Some((reader.column_of(named.field)?, value))
    });
    let wanted: Vec<(usize, Value)> = wanted.collect();
    if wanted.is_empty() || (reader.origin == Origin::Sheet && reader.names.table.empty != Some(Empty::Default)) {
        return Ok(None);
    }
    let (mut found, mut case) = (Vec::new(), 0);
    each(&mut reader.clone(), &mut |reader, _, _| {
        if wanted.iter().all(|(column, value)| reader.values[*column] == *value) {
            found.push((case, reader.as_baseline()));
        }
        case += 1;
        found.len() < 2
    })?;
    let Ok([(case, inherited)]) = <[_; 1]>::try_from(found) else { return Ok(None) };
    reader.inherited = inherited;
    Ok(Some(case))
}

/// In order of first appearance.
fn inline_columns<'a>(cases: &[InlineCase], names: &Names<'a>, errors: &mut Diagnostics) -> Vec<Column<'a>> {
    let (mut columns, mut unknown) = (Vec::<Column>::new(), HashSet::new());
    for (name, _) in cases.iter().flat_map(|(_, pairs)| pairs).filter(|(name, _)| !names.is_ignored(&name.text)) {
        match names.column(&name.text) {
            _ if errors.is_full() => break,
            Some(column) if columns.iter().any(|earlier| earlier.field == column.field) => {}
            // Each case has keys of its own, so no one header asks a question of them all.
            Some(column) => columns.push(Column { question: None, position: column.field, ..column }),
            None if unknown.insert(&name.text) => errors.push(names.unknown(&name.text).at(&name.span)),
            None => {}
        }
    }
    columns
}

/// An inline case is a row in which each field is a position.
fn read_inline((span, pairs): &InlineCase, number: usize, reader: &mut CaseReader, take: Take) -> bool {
    let (names, mut given, mut twice) = (reader.names, HashMap::new(), None);
    for (name, value) in pairs.iter().filter(|(name, _)| !names.is_ignored(&name.text)) {
        let Some(column) = names.column(&name.text) else { continue };
        let cell = SheetCell::new(column.answer(&value.text).unwrap_or(&value.text).to_owned(), Content::Text);
        if given.insert(column.field, (cell, &value.span)).is_some() {
            twice = Some((Fault::new(format!("{} is given twice", quoted(&name.text)), "keep one"), column.field));
        }
    }
    reader.read(&|field| given.get(&field).map_or(&EMPTY_CELL, |(cell, _)| cell), number);
    reader.flaws.extend(twice.map(|(fault, field)| (Flaw::Unclear(fault), field)));
    take(reader, number, &|field| given.get(&field).map_or(span, |(_, span)| span).clone())
}
