//! Joins sorted long rows into wide ones.

use super::arrangement::{Pivot, check_pivot_size};
use crate::batch::{Batch, Column, Emit};
use crate::error::{Error, Fault, Result};
use crate::schema::Schema;
use crate::shape::rows::{BATCH_BYTES, RowCodec, decode_cell};
use crate::spill::{self, Sorted};
use crate::value::Value;

/// A batch of wide rows ends once it has this many cells.
const BATCH_CELLS: usize = 1 << 16;

/// The parts of a long row that a wide row is made of.
pub(super) struct Codecs {
    pub(super) leading: RowCodec,
    pub(super) value: RowCodec,
}

/// A table after its pivot.
pub(crate) struct WideTable<'a> {
    /// The long table's fields, then one for each wide column.
    pub(crate) schema: Schema,
    /// The fields to write, in order.
    pub(crate) fields: Vec<usize>,
    pub(super) pivot: &'a Pivot,
    pub(super) sorted: Sorted,
    pub(super) codecs: Option<Codecs>,
    /// By the order in which the wide columns were met.
    pub(super) field_of_header: Vec<usize>,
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
