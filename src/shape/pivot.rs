//! The `pivot` step: one column written wide, with a column for each value of `across`.
//!
//! The long rows are sorted by the wide row that they belong to, so a wide row's cells come together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::codec::{self, ColumnCodec, RowCodec};
use super::sort::write_key;
use super::sorter::{Sorted, Sorter};
use crate::error::{Error, Fault, Result, Span, with_commas};
use crate::rows::{Batch, Column, Datum, Emit, Field, Role, Row, Schema};
use crate::value::Value;

const MOST_CELLS: u64 = 4_000_000;
pub(crate) const MOST_COLUMNS: u64 = 16_384;

/// A batch of wide rows ends once it has this many cells, or its rows take this many bytes.
const BATCH_CELLS: usize = 1 << 16;
const BATCH_BYTES: usize = 1 << 20;

/// Refuses a pivot or a heatmap of this size, if it is past a limit.
pub(crate) fn check_size(what: &str, rows: u64, columns: u64) -> Result<(), Fault> {
    let (limit, unit) = match rows.saturating_mul(columns) {
        _ if columns > MOST_COLUMNS => (MOST_COLUMNS, "columns"),
        ..=MOST_CELLS => return Ok(()),
        _ => (MOST_CELLS, "cells"),
    };
    Err(Fault::new(
        format!("the {what} is over the limit of {} {unit}", with_commas(limit)),
        "use fewer values, or split it in several",
    ))
}

pub(crate) struct Pivot {
    pub(crate) across: Vec<usize>,
    pub(crate) value: usize,
    /// The fields that head the wide rows.
    pub(crate) leading: Vec<usize>,
    /// The field that says why a row has no results, if it is written. It comes last.
    pub(crate) problem: Option<usize>,
    /// Wide rows differ in these fields, and come as their values first appear,
    pub(crate) rows_by_appearance: Vec<usize>,
    /// and then in these fields, whose values rise.
    pub(crate) rows_by_value: Vec<usize>,
    /// Wide columns come as these fields rise, and otherwise as they first appear.
    pub(crate) columns_by_value: Vec<usize>,
    pub(crate) span: Span,
}

impl Pivot {
    /// Every field that it reads.
    pub(crate) fn fields(&self) -> impl Iterator<Item = usize> {
        let lists = [&self.across, &self.leading, &self.rows_by_value, &self.columns_by_value];
        lists.into_iter().flatten().copied().chain([self.value]).chain(self.problem)
    }

    pub(crate) fn refuse(&self, fault: Fault) -> Error {
        Error::input(fault.at(&self.span))
    }
}

/// A wide column.
struct Header {
    values: Vec<Value>,
    /// Where it sorts, then the order in which it was met.
    order: (Vec<u8>, u32),
}

/// The parts of a long row that a wide row is made of.
struct Codecs {
    leading: RowCodec,
    /// Only for naming the row in an error.
    across: RowCodec,
    value: ColumnCodec,
}

/// Gathers the long rows.
pub(crate) struct Pivoting<'a> {
    pivot: &'a Pivot,
    schema: &'a Schema,
    sorter: Sorter,
    codecs: Option<Codecs>,
    headers: Vec<Header>,
    header_indices: FxHashMap<Vec<Value>, u32>,
    /// The order of first appearance, by a hash of the values: the values of four million rows would not fit in memory.
    appearances: BTreeMap<[u8; 16], u32>,
    cells: u64,
}

/// Stands for the wide column of a blank row that has no value of `across`.
const NO_HEADER: u32 = u32::MAX;

impl<'a> Pivoting<'a> {
    pub(crate) fn new(pivot: &'a Pivot, schema: &'a Schema, scratch: &Path) -> Self {
        Self {
            pivot,
            schema,
            sorter: Sorter::new(scratch),
            codecs: None,
            headers: Vec::new(),
            header_indices: FxHashMap::default(),
            appearances: BTreeMap::new(),
            cells: 0,
        }
    }

    pub(crate) fn add(&mut self, batch: &Batch) -> Result<()> {
        let (pivot, problem) = (self.pivot, self.schema.problem());
        let (mut key, mut body) = (Vec::new(), Vec::new());
        for (index, row) in batch.rows().enumerate() {
            let problem = problem.map_or(Datum::Empty, |field| row.get(field));
            let is_key = |field: &usize| matches!(self.schema[*field].role, Role::Key(_));
            let has_no_column = problem != Datum::Empty && pivot.across.iter().any(is_key);
            let header = if has_no_column { NO_HEADER } else { self.header_of(row) };
            self.write_row_key(row, &mut key);

            let codecs = self.codecs.get_or_insert_with(|| Codecs {
                leading: RowCodec::new(batch, pivot.leading.iter().copied()),
                across: RowCodec::new(batch, pivot.across.iter().copied()),
                value: ColumnCodec::new(&batch.columns[pivot.value]),
            });
            body.clear();
            body.extend(header.to_le_bytes());
            codec::encode_bytes(problem.to_string().as_bytes(), &mut body);
            codecs.value.encode(&batch.columns[pivot.value], index, &mut body);
            codecs.leading.encode(batch, index, &mut body);
            codecs.across.encode(batch, index, &mut body);
            self.sorter.add(&key, &body)?;

            self.cells += u64::from(header != NO_HEADER);
            let columns = self.headers.len().max(1) as u64;
            let least_rows = self.cells.div_ceil(columns).max(self.appearances.len() as u64);
            check_size("pivot", least_rows, columns).map_err(|fault| pivot.refuse(fault))?;
        }
        Ok(())
    }

    fn header_of(&mut self, row: Row) -> u32 {
        let values: Vec<Value> = self.pivot.across.iter().map(|&field| row.get(field).to_value_as_compared()).collect();
        if let Some(&index) = self.header_indices.get(&values) {
            return index;
        }
        let (index, mut sorts_at) = (self.headers.len() as u32, Vec::new());
        self.pivot.columns_by_value.iter().for_each(|&field| write_key(row.get(field), false, &mut sorts_at));
        self.header_indices.insert(values.clone(), index);
        self.headers.push(Header { values, order: (sorts_at, index) });
        index
    }

    /// Bytes that are the same for the long rows of one wide row, and that put wide rows in order.
    fn write_row_key(&mut self, row: Row, key: &mut Vec<u8>) {
        key.clear();
        if !self.pivot.rows_by_appearance.is_empty() {
            for &field in &self.pivot.rows_by_appearance {
                write_key(Datum::of(&row.get(field).to_value_as_compared()), false, key);
            }
            let hash = *Sha256::digest(&*key).first_chunk().expect("the hash is longer");
            let next = self.appearances.len() as u32;
            key.clear();
            key.extend(self.appearances.entry(hash).or_insert(next).to_be_bytes());
        }
        for &field in &self.pivot.rows_by_value {
            match row.get(field) {
                // A blank row has no keys, and comes before the rows that have.
                Datum::Empty => key.push(0),
                datum => write_key(datum, false, key),
            }
        }
    }

    /// The wide table. `decimal` is the mark for the numbers in its headers.
    pub(crate) fn finish(mut self, decimal: u8) -> Result<Wide<'a>> {
        self.headers.sort_by(|a, b| a.order.cmp(&b.order));
        let mut schema = self.schema.clone();
        let mut field_of_header = vec![0; self.headers.len()];
        let mut fields = self.pivot.leading.clone();
        for (header, name) in self.headers.iter().zip(self.header_names(decimal)) {
            let field = schema.push(self.wide_field(header, name));
            field_of_header[header.order.1 as usize] = field;
            fields.push(field);
        }
        fields.extend(self.pivot.problem);
        let sorted = self.sorter.finish()?;
        Ok(Wide { schema, fields, pivot: self.pivot, sorted, codecs: self.codecs, field_of_header })
    }

    /// `decks=1 soft_17=hit` for each wide column. No two are the same.
    fn header_names(&self, decimal: u8) -> Vec<String> {
        let name = |header: &Header, text: &dyn Fn(&Field, &Value) -> String| {
            let fields = self.pivot.across.iter().map(|&field| &self.schema[field]);
            let pairs =
                fields.zip(&header.values).map(|(field, value)| format!("{}={}", field.header(), text(field, value)));
            pairs.collect::<Vec<_>>().join(" ")
        };
        let as_written = |field: &Field, value: &Value| {
            let mut text = Vec::new();
            Datum::of(value).write(&mut text, field.style, decimal);
            String::from_utf8_lossy(&text).into_owned()
        };
        let usual: Vec<String> = self.headers.iter().map(|header| name(header, &as_written)).collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        usual.iter().for_each(|name| *uses.entry(name).or_default() += 1);

        // Readers trim a header before they match it.
        let others = self.pivot.leading.iter().chain(&self.pivot.problem);
        let mut taken: HashSet<String> = others.map(|&field| self.schema[field].header().trim().to_owned()).collect();
        let distinct = self.headers.iter().zip(&usual).map(|(header, usual)| {
            // 2/3 prints as 0.666666666667 does, so where both are there it is written as a fraction.
            let in_full = |field: &Field, value: &Value| match value.as_number() {
                Some(number) if !number.has_ending_decimals() => number.exact_text(),
                _ => as_written(field, value),
            };
            let name = if uses[usual.as_str()] > 1 { name(header, &in_full) } else { usual.clone() };
            let numbered = (1..).map(|number| if number == 1 { name.clone() } else { format!("{name} ({number})") });
            numbered.into_iter().find(|name| taken.insert(name.trim().to_owned())).expect("some number is free")
        });
        distinct.collect()
    }

    fn wide_field(&self, header: &Header, name: String) -> Field {
        let value = &self.schema[self.pivot.value];
        let across = self.pivot.across.iter().map(|&field| self.schema[field].clone());
        let across: Vec<(Field, Value)> = across.zip(header.values.iter().cloned()).collect();
        let joined =
            |text: fn(&(Field, Value)) -> String, between| across.iter().map(text).collect::<Vec<_>>().join(between);
        let title = joined(|(field, value)| format!("{}: {value}", field.header_in_words()), ", ");
        let held = joined(|(field, value)| format!("{} is {value}", field.name), " and ");
        let about = format!("{} where {held}. {}", value.name, value.about);
        Field { name, heading: None, title, about, identifies: false, fixed: None, wide: Some(across), ..value.clone() }
    }
}

/// A table after its pivot.
pub(crate) struct Wide<'a> {
    /// The long table's fields, then one for each wide column.
    pub(crate) schema: Schema,
    /// The fields to write, in order.
    pub(crate) fields: Vec<usize>,
    pivot: &'a Pivot,
    sorted: Sorted,
    codecs: Option<Codecs>,
    /// By the order in which the wide columns were met.
    field_of_header: Vec<usize>,
}

impl Wide<'_> {
    pub(crate) fn emit_rows(&mut self, emit: Emit) -> Result<()> {
        let Some(codecs) = &self.codecs else { return Ok(()) };
        let (pivot, wide_fields) = (self.pivot, &self.field_of_header);
        let new_batch = || {
            let mut batch = codecs.leading.batch();
            batch.columns.resize(self.schema.fields.len(), codecs.value.column());
            batch
        };
        // Pads the rows so far, and gives them their problems.
        let mut emit_whole = |mut batch: Batch, problems: Vec<Value>| {
            wide_fields.iter().for_each(|&field| batch.columns[field].pad_to(batch.len));
            if let Some(field) = pivot.problem {
                batch.columns[field] = Column::of_values(problems);
            }
            emit(&batch)
        };

        let (mut batch, mut problems, mut bytes) = (new_batch(), Vec::new(), 0);
        let (mut last_key, mut rows) = (None::<Vec<u8>>, 0);
        while let Some((key, mut body)) = self.sorted.next_record()? {
            let starts_row = last_key.as_deref() != Some(key);
            if starts_row {
                if batch.len * self.fields.len() >= BATCH_CELLS || bytes >= BATCH_BYTES {
                    emit_whole(std::mem::replace(&mut batch, new_batch()), std::mem::take(&mut problems))?;
                    bytes = 0;
                }
                key.clone_into(last_key.get_or_insert_default());
                problems.push(Value::Empty);
                rows += 1;
                check_size("pivot", rows, wide_fields.len() as u64).map_err(|fault| pivot.refuse(fault))?;
            }
            bytes += body.len();
            let row = problems.len() - 1;

            let header = u32::from_le_bytes(codec::take(&mut body));
            let problem = codec::decode_bytes(&mut body);
            if problems[row] == Value::Empty && !problem.is_empty() {
                problems[row] = Value::Text(String::from_utf8_lossy(problem).into());
            }
            match wide_fields.get(header as usize).map(|&field| &mut batch.columns[field]) {
                Some(column) if column.len() > row => return Err(two_rows(pivot, &self.schema, codecs, body)),
                Some(column) => {
                    column.pad_to(row);
                    codecs.value.decode(&mut body, column);
                }
                None => codecs.value.decode(&mut body, &mut codecs.value.column()),
            }
            if starts_row {
                codecs.leading.decode(&mut body, &mut batch);
            }
        }
        emit_whole(batch, problems)
    }
}

/// The error for a long row, from its value on, whose cell is taken.
fn two_rows(pivot: &Pivot, schema: &Schema, codecs: &Codecs, mut body: &[u8]) -> Error {
    let (mut leading, mut across) = (codecs.leading.batch(), codecs.across.batch());
    codecs.value.decode(&mut body, &mut codecs.value.column());
    codecs.leading.decode(&mut body, &mut leading);
    codecs.across.decode(&mut body, &mut across);
    pivot.across.iter().for_each(|&field| leading.columns[field] = std::mem::take(&mut across.columns[field]));
    let cell = schema.describe_by(pivot.leading.iter().chain(&pivot.across).copied(), leading.row(0));
    pivot.refuse(Fault::new(
        format!("the pivot has two rows for one cell (at {cell})"),
        "tell the rows apart with a label or another column in `show`, or drop the repeated case",
    ))
}
