use std::io::Write;

use super::provenance::Provenance;
use super::view::View;
use crate::batch::Batch;
use crate::error::Result;
use crate::schema::{Field, Schema};

/// A table as a sink is to write it: long, or wide after its pivot.
#[derive(Clone)]
pub(crate) struct Presented<'a> {
    pub(crate) view: &'a View,
    /// The view's own fields keep their indices. A pivot's wide columns come after them.
    pub(crate) schema: Schema,
    /// The fields to write, in order.
    pub(crate) fields: Vec<usize>,
}

impl<'a> Presented<'a> {
    /// The table before any pivot.
    pub(crate) fn long(view: &'a View) -> Self {
        let mut fields = view.written.clone();
        // `show` need not name the columns that a pivot takes.
        for field in view.pivot.iter().flat_map(|pivot| pivot.across.iter().chain([&pivot.value])) {
            if !fields.contains(field) {
                fields.push(*field);
            }
        }
        Self { view, schema: view.schema.clone(), fields }
    }

    pub(crate) fn written(&self) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().map(|&field| &self.schema[field])
    }
}

/// Writes one table in one format. It is given the same `out` each time, and batches may be empty.
pub(crate) trait Sink {
    fn add(&mut self, batch: &Batch, out: &mut dyn Write) -> Result<()>;

    /// Called once, after the last batch.
    fn finish(&mut self, provenance: &Provenance, out: &mut dyn Write) -> Result<()>;
}
