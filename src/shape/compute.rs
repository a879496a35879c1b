//! The `compute` step: new columns, each from a formula.

use super::formula::Formula;
use crate::batch::{Batch, Column};
use crate::error::Result;
use crate::schema::Schema;

pub(crate) struct Computed {
    pub(crate) field: usize,
    pub(crate) formula: Formula,
}

/// Fills in the columns in order, since a later one may read an earlier one.
pub(super) fn add_computed(computed: &[Computed], batch: &mut Batch, schema: &Schema) -> Result<()> {
    batch.columns.resize(schema.fields.len(), Column::Absent);
    for Computed { field, formula } in computed {
        batch.columns[*field] = formula.column(batch, schema)?;
    }
    Ok(())
}
