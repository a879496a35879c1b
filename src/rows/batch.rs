use super::column::Column;
use super::datum::Datum;
use crate::error::Result;

/// Where a step hands the batches that it makes.
pub(crate) type Emit<'a> = &'a mut dyn FnMut(&Batch) -> Result<()>;

/// Some neighbouring rows of a table, with a column for each field of its schema.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) len: usize,
    pub(crate) columns: Vec<Column>,
}

impl Batch {
    /// About how many rows a step puts in each batch that it makes.
    pub(crate) const USUAL_LEN: usize = 2048;

    #[inline]
    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        Row { batch: self, index }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len).map(|index| self.row(index))
    }

    /// The batch with only these rows, in this order.
    pub(crate) fn take(&self, rows: &[u32]) -> Self {
        Self { len: rows.len(), columns: self.columns.iter().map(|column| column.take(rows)).collect() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    batch: &'a Batch,
    index: usize,
}

impl<'a> Row<'a> {
    /// What the row holds in a field, which is named by its index in the schema.
    #[inline]
    pub(crate) fn get(self, field: usize) -> Datum<'a> {
        self.batch.columns[field].datum(self.index)
    }
}
