//! Listed points. They are validated once, into a temporary file of typed rows.

mod delimited;
mod header;
mod record;
mod sheet;
mod totals;
mod workbook;

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use super::context::Context;
use super::draft::{CasesDraft, Draft, Typed};
use super::{Axis, Entries, Invalid};
use crate::digest::Digest;
use crate::error::{Diagnostics, Error, Fault, IoContext, Result, Span, quoted};
use crate::table::{Origin, Parameter, Preset, RecordWriter, Records};
use crate::value::{Value, spelling};
use header::{Header, Names};
use sheet::{Sheet, SheetRow};
use totals::Totals;

/// Up to this many cases are checked for repeats, which decides whether a table has a key.
const MOST_COMPARED: usize = 10_000;

pub struct Cases {
    records: Records,
    /// The parameter of each field, or `None` for text. The last field is the case's problem.
    parameters: Vec<Option<&'static Parameter>>,
    /// How many of the fields are columns of the table.
    pub shown: usize,
    pub irregular: Vec<bool>,
    constants: Vec<Option<Value>>,
    pub are_distinct: bool,
    pub any_bad: bool,
    origin: Whence,
}

enum Whence {
    Inline(Vec<Span>),
    File(PathBuf, Header),
}

impl Cases {
    pub fn axis(
        draft: &Draft,
        (cases, span): (&CasesDraft, &Span),
        in_grid: &dyn Fn(&str) -> bool,
        problem_field: usize,
        context: &mut Context,
        errors: &mut Diagnostics,
    ) -> Option<Axis> {
        let names = Names::new(draft, errors);
        let before = errors.count();
        let mut builder;
        let origin = match cases {
            CasesDraft::Inline(cases) => {
                builder = Builder::new(draft, names.of_inline(cases, errors), in_grid);
                for (span, pairs) in cases {
                    builder.add_inline(span, pairs, &names, errors);
                }
                Whence::Inline(cases.iter().map(|(span, _)| span.clone()).collect())
            }
            CasesDraft::File(typed) => {
                // Scenarios travel between systems.
                let path = context.folder.join(typed.text.replace('\\', "/"));
                let mut sheet = errors.attempt(Sheet::open(&path, &typed.span))?;
                context
                    .cases_files
                    .push((typed.text.clone(), errors.attempt(Digest::of_file(&path).on("read", &path))?));
                let header = Header::find(&mut sheet, &names, &typed.span, &mut context.warnings, errors)?;
                builder = Builder::new(draft, header.fields.iter().flatten().copied().collect(), in_grid);
                let read = header.rows(&mut sheet, |row| builder.add_row(row, &header, errors));
                errors.attempt(read)?;
                Whence::File(path, header)
            }
        };
        if errors.count() == before {
            names.check_labels_are_among(&builder.fields, errors);
            if builder.count == 0 {
                errors
                    .push(Fault::new("the cases file has a header, but no cases", "add a row for each case").at(span));
            }
        }
        let fields = builder.fields.iter().copied().chain([problem_field]).collect();
        Some(Axis { fields, entries: Entries::Cases(Box::new(errors.attempt(builder.finish(origin))?)) })
    }

    pub fn len(&self) -> u64 {
        self.records.len()
    }

    pub fn read(&self, cases: Range<u64>, out: &mut Vec<Value>) -> Result<()> {
        self.records.read(cases)?.iter().for_each(|bytes| record::decode(bytes, &self.parameters, out));
        Ok(())
    }

    pub fn constant(&self, field: usize) -> Option<&Value> {
        self.constants[field].as_ref()
    }

    /// Where some cases were written, given in rising order. A file is read again for this.
    pub fn locate(&self, cases: &[u64]) -> Vec<Span> {
        let (path, header) = match &self.origin {
            Whence::Inline(spans) => return cases.iter().map(|&case| spans[case as usize].clone()).collect(),
            Whence::File(path, header) => (path, header),
        };
        let (mut spans, mut case) = (Vec::new(), 0);
        let visit = |row: &SheetRow| {
            while cases.get(spans.len()) == Some(&case) {
                spans.push(row.whole_span());
            }
            case += 1;
            if spans.len() == cases.len() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        // If the file has gone since, its header is still a fair place to point.
        Sheet::open(path, &header.span).and_then(|mut sheet| header.rows(&mut sheet, visit)).ok();
        spans.resize(cases.len(), header.span.clone());
        spans
    }
}

/// What a case holds for one field.
enum Given<'a> {
    Text(&'a str),
    /// Shown as this text, but unfit to be a parameter's value.
    Suspect(&'a str, &'a Fault),
}

struct Builder<'a> {
    draft: &'a Draft,
    in_grid: &'a dyn Fn(&str) -> bool,
    /// The shown fields, then those whose default depends on them.
    fields: Vec<usize>,
    shown: usize,
    records: Result<RecordWriter>,
    record: Vec<u8>,
    count: u64,
    seen: HashSet<Digest>,
    totals: Totals,
    irregular: Vec<bool>,
    constants: Vec<Option<Value>>,
    any_bad: bool,
}

impl<'a> Builder<'a> {
    fn new(draft: &'a Draft, mut fields: Vec<usize>, in_grid: &'a dyn Fn(&str) -> bool) -> Self {
        let shown = fields.len();
        for (field, parameter) in draft.model.declaration().parameters.iter().enumerate() {
            if matches!(parameter.preset, Preset::Derived(..)) && !fields.contains(&field) && !in_grid(parameter.name) {
                fields.push(field);
            }
        }
        let (irregular, constants) = (vec![false; fields.len()], vec![None; fields.len() + 1]);
        let records = Ok(RecordWriter::new(&std::env::temp_dir()));
        Self {
            draft,
            in_grid,
            fields,
            shown,
            records,
            record: Vec::new(),
            count: 0,
            seen: HashSet::new(),
            totals: Totals::default(),
            irregular,
            constants,
            any_bad: false,
        }
    }

    fn parameter(&self, place: usize) -> Option<&'static Parameter> {
        self.draft.model.declaration().parameters.get(self.fields[place])
    }

    fn add_inline(&mut self, span: &Span, pairs: &[(Typed, Typed)], names: &Names, errors: &mut Diagnostics) {
        let mut by_place: Vec<Option<&Typed>> = vec![None; self.fields.len()];
        for (name, value) in pairs {
            let place = names.field(&name.text).and_then(|field| self.fields.iter().position(|&own| own == field));
            if place.is_some_and(|place| by_place[place].replace(value).is_some()) {
                errors.push(
                    Fault::new(format!("{} is given twice", quoted(&name.text)), "keep one of them").at(&name.span),
                );
            }
        }
        let given = |place: usize| Given::Text(by_place[place].map_or("", |typed| &typed.text));
        self.add(Origin::Typed, given, |place| by_place[place].map_or(span, |typed| &typed.span).clone(), None, errors);
    }

    fn add_row(&mut self, row: &SheetRow, header: &Header, errors: &mut Diagnostics) -> ControlFlow<()> {
        let given = |place: usize| match header.positions.get(place).and_then(|&position| row.cell(position)) {
            Some((text, Some(fault))) => Given::Suspect(text, fault),
            Some((text, None)) => Given::Text(if header.is_padded { text.trim_matches(' ') } else { text }),
            None => Given::Text(""),
        };
        self.add(Origin::Sheet, given, |place| row.span(header.positions[place]), header.stray_cell(row), errors);
        if errors.is_full() || self.records.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn add<'t>(
        &mut self,
        origin: Origin,
        given: impl Fn(usize) -> Given<'t>,
        span: impl Fn(usize) -> Span,
        stray: Option<(Fault, Span)>,
        errors: &mut Diagnostics,
    ) {
        let mut problem = None;
        let mut report = |fault: Fault, span: &dyn Fn() -> Span| match self.draft.invalid {
            Invalid::Error => errors.push(fault.at(&span())),
            _ => drop(problem.get_or_insert(fault.cause)),
        };
        if let Some((fault, span)) = stray {
            report(fault, &|| span.clone());
        }
        self.record.clear();
        for place in 0..self.fields.len() {
            let value = self.value(place, origin, &given).unwrap_or_else(|fault| {
                report(fault, &|| span(place));
                let (Given::Text(text) | Given::Suspect(text, _)) = given(place);
                text_value(spelling::trimmed(text))
            });
            self.irregular[place] |= matches!(value, Value::Text(_) | Value::Infinite);
            record::encode(&value, &mut self.record);
            self.totals.see(place, &value);
            if self.count == 0 {
                self.constants[place] = Some(value);
            } else {
                self.constants[place].take_if(|constant| *constant != value);
            }
        }
        if let Some(fault) = self.totals.end_case(self.count).filter(|_| matches!(origin, Origin::Sheet)) {
            report(fault, &|| span(0));
        }
        if self.seen.len() <= MOST_COMPARED {
            self.seen.insert(Digest::of(&self.record));
        }
        self.any_bad |= problem.is_some();
        record::encode(&text_value(&problem.unwrap_or_default()), &mut self.record);
        self.count += 1;
        if let Some(error) = self.records.as_mut().ok().and_then(|records| records.push(&self.record).err()) {
            self.records = Err(error);
        }
    }

    fn value<'t>(&self, place: usize, origin: Origin, given: &impl Fn(usize) -> Given<'t>) -> Result<Value, Fault> {
        let is_empty = |place: usize| matches!(given(place), Given::Text(text) if spelling::trimmed(text).is_empty());
        match (self.parameter(place), given(place)) {
            (None, Given::Text(text) | Given::Suspect(text, _)) => Ok(text_value(text)),
            (Some(parameter), Given::Suspect(_, fault)) => {
                Err(Fault::new(format!("`{}`: {}", parameter.name, fault.cause), &fault.fix))
            }
            (Some(parameter), Given::Text(text)) if !is_empty(place) => parameter.read(text, origin),
            (Some(parameter), Given::Text(_)) => {
                let in_case = |name: &str| {
                    (0..self.shown)
                        .any(|other| self.parameter(other).is_some_and(|other| other.name == name) && !is_empty(other))
                };
                let missing = || {
                    Fault::new(
                        format!("`{}` is empty, and has no default", parameter.name),
                        format!("give it {}", parameter.domain.in_words()),
                    )
                };
                parameter.default(&|name| (self.in_grid)(name) || in_case(name)).ok_or_else(missing)
            }
        }
    }

    fn finish(self, origin: Whence) -> Result<Cases, Error> {
        let parameters = (0..self.fields.len()).map(|place| self.parameter(place)).chain([None]).collect();
        let Self { shown, irregular, constants, any_bad, .. } = self;
        let are_distinct = self.seen.len() as u64 == self.count;
        Ok(Cases {
            records: self.records?.finish()?,
            parameters,
            shown,
            irregular,
            constants,
            are_distinct,
            any_bad,
            origin,
        })
    }
}

fn text_value(text: &str) -> Value {
    if text.is_empty() { Value::Empty } else { Value::Text(text.into()) }
}
