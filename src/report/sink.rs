//! What every writer of a table is given: the table's columns at the start, and at the end how its rows were computed.

use std::io::Write;

use super::view::View;
use super::words::Rules;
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
    /// What is known of its rules before its rows come. A pivot's were found in its long rows.
    pub(super) rules: Rules,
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
        Self { view, schema: view.schema.clone(), fields, rules: Rules::new(&view.schema, &[]) }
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

/// How a table's rows were computed. A table that is made from another has that one's.
#[derive(Clone, Default)]
pub(crate) struct Provenance {
    /// Invalid points that have no row.
    pub(crate) skipped_points: u64,
    /// The first of those, by their written columns, or none if the table may not name them.
    pub(crate) skipped: Vec<String>,
    /// The rows of a cases file that are no case: headings, notes and hidden rows.
    pub(crate) rows_left_out: u64,
    /// Invalid points whose row has no results.
    pub(crate) blank_points: u64,
    /// The sum of the `shoe_chance` of the points of both kinds, if they have one.
    pub(crate) invalid_chance: Option<f64>,
    pub(crate) played: Option<Played>,
    /// Its shoes were dealt at random, and are not all that there are.
    pub(crate) has_sampled_shoes: bool,
}

/// Simulated play that agreed with theory.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub(crate) figures: u64,
    pub(crate) trials: u64,
    pub(crate) seed: u64,
}
