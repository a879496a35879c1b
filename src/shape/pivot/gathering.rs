//! Gathers a pivot's long rows, sorted by the wide row that each belongs to.
//!
//! The cells of one wide row are first joined in memory, so the sorter gets a few long records and
//! not one for each cell. A record is the row's leading fields after their length, and then for
//! each cell its wide column, its problem and its value.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sha2::{Digest, Sha256};

use super::arrangement::{Pivot, check_pivot_size};
use super::headers::{WideColumn, header_names, wide_field};
use super::wide::{Codecs, WideTable};
use crate::batch::{Batch, Datum, Row};
use crate::error::Result;
use crate::schema::{Role, Schema};
use crate::shape::rows::RowCodec;
use crate::shape::sort::write_key;
use crate::spill::{self, Sorter};
use crate::value::Value;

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
            let columns = self.headers.len().max(1) as u64;
            let least_rows = self.cells.div_ceil(columns).max(self.appearances.len() as u64);
            check_pivot_size(least_rows, columns).map_err(|fault| pivot.refuse(fault))?;
        }
        Ok(())
    }

    fn add_cell(&mut self, key: &[u8], header: u32, problem: Datum, batch: &Batch, row: usize) {
        let pivot = self.pivot;
        let codecs = self.codecs.get_or_insert_with(|| Codecs {
            leading: RowCodec::new(batch, pivot.leading.iter().copied()),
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
