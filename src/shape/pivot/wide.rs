//! Joins sorted long rows into wide ones.

use super::arrangement::{Pivot, check_pivot_size};
use crate::error::{Error, Fault, Result};
use crate::rows::{Batch, Column, Emit, Schema};
use crate::shape::codec::{self, ColumnCodec, RowCodec};
use crate::shape::sorter::Sorted;
use crate::value::Value;

/// A batch of wide rows ends once it has this many cells, or its rows take this many bytes.
const BATCH_CELLS: usize = 1 << 16;
const BATCH_BYTES: usize = 1 << 20;

/// The parts of a long row that a wide row is made of.
pub(super) struct Codecs {
    pub(super) leading: RowCodec,
    /// Only for naming the row in an error.
    pub(super) across: RowCodec,
    pub(super) value: ColumnCodec,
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
                check_pivot_size(rows, wide_fields.len() as u64).map_err(|fault| pivot.refuse(fault))?;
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
