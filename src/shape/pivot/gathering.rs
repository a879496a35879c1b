//! Gathers a pivot's long rows, sorted by the wide row that each belongs to.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::arrangement::{Pivot, check_pivot_size};
use super::headers::{WideColumn, header_names, wide_field};
use super::wide::{Codecs, WideTable};
use crate::error::Result;
use crate::rows::{Batch, Datum, Role, Row, Schema};
use crate::shape::codec::{self, ColumnCodec, RowCodec};
use crate::shape::sort::write_key;
use crate::shape::sorter::Sorter;
use crate::value::Value;

pub(crate) struct Pivoting<'a> {
    pivot: &'a Pivot,
    schema: &'a Schema,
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
            check_pivot_size(least_rows, columns).map_err(|fault| pivot.refuse(fault))?;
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
        self.headers.push(WideColumn { values, order: (sorts_at, index) });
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
