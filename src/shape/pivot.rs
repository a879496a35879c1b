//! The `pivot` step: one column written wide, with a column for each value of `across`.
//!
//! The long rows are sorted by the wide row that they belong to, so a wide row's cells come together. They are first
//! joined in memory, so the sorter gets a few long records and not one for each cell. A record is the row's leading
//! fields after their length, and then for each cell its wide column, its problem and its value.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sha2::{Digest, Sha256};

use super::rows::{BATCH_BYTES, RowCodec, decode_cell};
use super::sort::write_key;
use crate::batch::{Batch, Column, Datum, Emit, Row};
use crate::error::{Error, Fault, Result, Span, with_commas};
use crate::schema::{Field, Role, Schema};
use crate::spill::{self, Sorted, Sorter};
use crate::value::Value;

const MOST_CELLS: u64 = 4_000_000;
pub(crate) const MOST_COLUMNS: u64 = 16_384;

/// Refuses a pivot of this size, if it is past a limit.
pub(crate) fn check_pivot_size(rows: u64, columns: u64) -> Result<(), Fault> {
    let (limit, unit) = match rows.saturating_mul(columns) {
        _ if columns > MOST_COLUMNS => (MOST_COLUMNS, "columns"),
        ..=MOST_CELLS => return Ok(()),
        _ => (MOST_CELLS, "cells"),
    };
    Err(Fault::new(
        format!("the pivot is over the limit of {} {unit}", with_commas(limit)),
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

    /// Whether each field that tells the long rows apart heads the wide rows or goes across.
    pub(crate) fn keeps_rows_apart(&self, schema: &Schema) -> bool {
        schema.identifying().all(|field| self.leading.contains(&field) || self.across.contains(&field))
    }

    /// The parameters that head no row, but follow from a field that does: from the trade's codes, or from a case's
    /// label. Wide rows carry them, so that a part of the table can state its rules.
    fn implied(&self, schema: &Schema) -> impl Iterator<Item = usize> {
        let leading = || self.leading.iter().map(|&field| &schema[field]);
        let has_codes = leading().any(|field| field.parameter().is_some_and(|own| own.sets_others.is_some()));
        let is_labelled = move |axis| {
            leading().any(|field| field.position == Some(axis) && matches!(field.role, Role::Label))
                && self.across.iter().all(|&field| schema[field].position != Some(axis))
        };
        let follows = move |field: &Field| field.position.map_or(has_codes && !field.identifies, is_labelled);
        let varies = |field: &Field| matches!(field.role, Role::Parameter(_)) && field.fixed.is_none();
        let implied = schema.those(move |field| varies(field) && field.copy_of.is_none() && follows(field));
        implied.filter(|field| !self.leading.contains(field) && !self.across.contains(field))
    }

    pub(crate) fn refuse(&self, fault: Fault) -> Error {
        Error::input(fault.at(&self.span))
    }
}

pub(crate) struct Pivoting<'a> {
    pivot: &'a Pivot,
    schema: &'a Schema,
    /// The records that may still gain cells, by their row's key, and about how much memory they take.
    open_records: IndexMap<Vec<u8>, Vec<u8>, FxBuildHasher>,
    open_bytes: usize,
    sorter: Sorter,
    codecs: Option<Codecs>,
    headers: Vec<WideColumn>,
    header_indices: FxHashMap<Vec<Value>, u32>,
    /// The order of first appearance, by a hash of the values: the values of four million rows would not fit in memory.
    appearances: BTreeMap<[u8; 16], u32>,
    cells: u64,
}

/// Stands for the wide column of a blank row that has no value of `across`.
const NO_HEADER: u32 = u32::MAX;

/// Past this, the open records go to the sorter.
const MOST_OPEN_BYTES: usize = 8 << 20;

/// What a record takes beyond its bytes: two allocations, and an entry of the map.
const BYTES_TO_HOLD_A_RECORD: usize = 128;

impl<'a> Pivoting<'a> {
    pub(crate) fn new(pivot: &'a Pivot, schema: &'a Schema, scratch: &Path) -> Self {
        Self {
            pivot,
            schema,
            open_records: IndexMap::default(),
            open_bytes: 0,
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
        let (mut key, mut across) = (Vec::new(), Vec::new());
        for (index, row) in batch.rows().enumerate() {
            let problem = problem.map_or(Datum::Empty, |field| row.get(field));
            let is_key = |field: &usize| matches!(self.schema[*field].role, Role::Key(_));
            let has_no_column = problem != Datum::Empty && pivot.across.iter().any(is_key);
            let header = if has_no_column { NO_HEADER } else { self.header_of(row, &mut across) };
            self.write_row_key(row, &mut key);
            self.add_cell(&key, header, problem, batch, index);
            if self.open_bytes > MOST_OPEN_BYTES {
                self.close_records()?;
            }
            self.cells += u64::from(header != NO_HEADER);
        }
        let columns = self.headers.len().max(1) as u64;
        let least_rows = self.cells.div_ceil(columns).max(self.appearances.len() as u64);
        check_pivot_size(least_rows, columns).map_err(|fault| pivot.refuse(fault))
    }

    fn add_cell(&mut self, key: &[u8], header: u32, problem: Datum, batch: &Batch, row: usize) {
        let pivot = self.pivot;
        let codecs = self.codecs.get_or_insert_with(|| Codecs {
            leading: RowCodec::new(batch, pivot.leading.iter().copied().chain(pivot.implied(self.schema))),
            value: RowCodec::new(batch, [pivot.value]),
        });
        let index = self.open_records.get_index_of(key).unwrap_or_else(|| {
            let (mut leading, mut record) = (Vec::new(), Vec::new());
            codecs.leading.encode(batch, row, &mut leading);
            spill::encode_bytes(&leading, &mut record);
            self.open_bytes += BYTES_TO_HOLD_A_RECORD + key.len() + record.len();
            self.open_records.insert_full(key.to_vec(), record).0
        });
        let record = &mut self.open_records[index];
        let bytes_before = record.len();
        spill::encode(&(header, (problem != Datum::Empty).then(|| problem.to_string())), record);
        codecs.value.encode(batch, row, record);
        self.open_bytes += record.len() - bytes_before;
    }

    fn close_records(&mut self) -> Result<()> {
        self.open_bytes = 0;
        self.open_records.drain(..).try_for_each(|(key, record)| self.sorter.add(&key, &record))
    }

    /// `values` is only working space.
    fn header_of(&mut self, row: Row, values: &mut Vec<Value>) -> u32 {
        values.clear();
        values.extend(self.pivot.across.iter().map(|&field| row.get(field).to_value_as_compared()));
        if let Some(&index) = self.header_indices.get(values) {
            return index;
        }
        let (index, mut sorts_at) = (self.headers.len() as u32, Vec::new());
        self.pivot.columns_by_value.iter().for_each(|&field| write_key(row.get(field), false, &mut sorts_at));
        self.header_indices.insert(values.clone(), index);
        self.headers.push(WideColumn { values: values.clone(), order: (sorts_at, index) });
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
    pub(crate) fn finish(mut self, decimal: u8) -> Result<WideTable<'a>> {
        self.close_records()?;
        self.headers.sort_by(|a, b| a.order.cmp(&b.order));
        let mut schema = self.schema.clone();
        let mut field_of_header = vec![0; self.headers.len()];
        let mut fields = self.pivot.leading.clone();
        for (header, name) in self.headers.iter().zip(header_names(self.pivot, self.schema, &self.headers, decimal)) {
            let field = schema.push(wide_field(self.pivot, self.schema, header, name));
            field_of_header[header.order.1 as usize] = field;
            fields.push(field);
        }
        fields.extend(self.pivot.problem);
        let sorted = self.sorter.finish()?;
        Ok(WideTable { schema, fields, pivot: self.pivot, sorted, codecs: self.codecs, field_of_header })
    }
}

struct WideColumn {
    /// Of the fields that go across.
    values: Vec<Value>,
    /// Where it sorts, then the order in which it was met.
    order: (Vec<u8>, u32),
}

/// `decks=1 soft_17=hit` for each wide column. No two are the same.
fn header_names(pivot: &Pivot, schema: &Schema, headers: &[WideColumn], decimal: u8) -> Vec<String> {
    let name = |header: &WideColumn, text: &dyn Fn(&Field, &Value) -> String| {
        let fields = pivot.across.iter().map(|&field| &schema[field]);
        let pairs =
            fields.zip(&header.values).map(|(field, value)| format!("{}={}", field.header(), text(field, value)));
        pairs.collect::<Vec<_>>().join(" ")
    };
    let as_written = |field: &Field, value: &Value| {
        let mut text = Vec::new();
        Datum::of(value).write(&mut text, field.style, decimal);
        String::from_utf8_lossy(&text).into_owned()
    };
    let usual: Vec<String> = headers.iter().map(|header| name(header, &as_written)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    usual.iter().for_each(|name| *uses.entry(name).or_default() += 1);

    // Readers trim a header before they match it.
    let others = pivot.leading.iter().chain(&pivot.problem);
    let mut taken: HashSet<String> = others.map(|&field| schema[field].header().trim().to_owned()).collect();
    let distinct = headers.iter().zip(&usual).map(|(header, usual)| {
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

fn wide_field(pivot: &Pivot, schema: &Schema, header: &WideColumn, name: String) -> Field {
    let value = &schema[pivot.value];
    let across = pivot.across.iter().map(|&field| schema[field].clone());
    let across: Vec<(Field, Value)> = across.zip(header.values.iter().cloned()).collect();
    let joined =
        |text: fn(&(Field, Value)) -> String, between| across.iter().map(text).collect::<Vec<_>>().join(between);
    let title = joined(|(field, value)| format!("{}: {value}", field.header_in_words()), ", ");
    let held = joined(|(field, value)| format!("{} is {value}", field.name), " and ");
    let about = format!("{} where {held}. {}", value.name, value.about);
    Field { name, heading: None, title, about, identifies: false, fixed: None, wide: Some(across), ..value.clone() }
}

/// A batch of wide rows ends once it has this many cells.
const BATCH_CELLS: usize = 1 << 16;

/// The parts of a long row that a wide row is made of.
struct Codecs {
    leading: RowCodec,
    value: RowCodec,
}

/// A table after its pivot.
pub(crate) struct WideTable<'a> {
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

impl WideTable<'_> {
    pub(crate) fn emit_rows(&mut self, emit: Emit) -> Result<()> {
        let Some(codecs) = &self.codecs else { return Ok(()) };
        let (pivot, wide_fields) = (self.pivot, &self.field_of_header);
        let no_values = codecs.value.batch().columns.swap_remove(pivot.value);
        let new_batch = || {
            let mut batch = codecs.leading.batch();
            batch.columns.resize(self.schema.fields.len(), no_values.clone());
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
        while let Some((key, mut record)) = self.sorted.next_record()? {
            let record_bytes = record.len();
            let mut leading: &[u8] = spill::decode(&mut record);
            if last_key.as_deref() != Some(key) {
                if batch.len * self.fields.len() >= BATCH_CELLS || bytes >= BATCH_BYTES {
                    emit_whole(std::mem::replace(&mut batch, new_batch()), std::mem::take(&mut problems))?;
                    bytes = 0;
                }
                key.clone_into(last_key.get_or_insert_default());
                codecs.leading.decode(&mut leading, &mut batch);
                problems.push(Value::Empty);
                rows += 1;
                check_pivot_size(rows, wide_fields.len() as u64).map_err(|fault| pivot.refuse(fault))?;
            }
            bytes += record_bytes;
            let row = batch.len - 1;
            while !record.is_empty() {
                let (header, problem): (u32, Option<&str>) = spill::decode(&mut record);
                if let (Some(problem), Value::Empty) = (problem, &problems[row]) {
                    problems[row] = Value::Text(problem.into());
                }
                match wide_fields.get(header as usize) {
                    Some(&field) if batch.columns[field].len() > row => {
                        return Err(two_rows(pivot, &self.schema, batch, field));
                    }
                    Some(&field) => {
                        batch.columns[field].pad_to(row);
                        decode_cell(&mut record, &mut batch.columns[field]);
                    }
                    None => decode_cell(&mut record, &mut no_values.clone()),
                }
            }
        }
        emit_whole(batch, problems)
    }
}

/// The error for a second value in one wide column of the batch's last row.
fn two_rows(pivot: &Pivot, schema: &Schema, mut batch: Batch, wide_field: usize) -> Error {
    for (&field, (_, value)) in pivot.across.iter().zip(schema[wide_field].wide.iter().flatten()) {
        batch.columns[field] = Column::of_values(vec![value.clone(); batch.len]);
    }
    let cell = schema.describe_by(pivot.leading.iter().chain(&pivot.across).copied(), batch.row(batch.len - 1));
    pivot.refuse(Fault::new(
        format!("the pivot has two rows for one cell (at {cell})"),
        "tell the rows apart with a label or another column in `show`, or drop the repeated case",
    ))
}
