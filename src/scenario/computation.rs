//! A model and its points. Only this part of a table is planned, computed and sharded.

use super::axis::{Axis, Entries};
use super::columns::{Columns, Origin};
use super::draft::{Invalid, Simulation};
use crate::error::Span;
use crate::models::Model;
use crate::rows::{Figure, Need, Needs};
use crate::table::{Cell, CellPlaces, Wanted};
use crate::value::Value;

pub(crate) struct Computation {
    /// The name of its table.
    pub(crate) name: String,
    /// Where to point for a fault of the whole table.
    pub(crate) span: Span,
    pub(crate) model: &'static dyn Model,
    /// In row order, slowest first.
    pub(crate) axes: Vec<Axis>,
    pub(crate) points: u64,
    /// Each field's value where no axis sets it. The last field is the point's problem.
    pub(crate) defaults: Vec<Value>,
    /// For each row key: the values kept, in rising order, if it is filtered.
    pub(crate) filters: Vec<Option<Vec<usize>>>,
    pub(crate) baseline: Option<Baseline>,
    pub(crate) invalid: Invalid,
    pub(crate) simulation: Option<Simulation>,
    pub(crate) columns: Columns,
    pub(crate) places: CellPlaces,
    /// Which of the columns its batches have.
    pub(crate) needs: Needs,
    /// The results to compute, those to estimate by play, and those to give as fractions.
    pub(crate) wanted: Wanted,
    pub(crate) played: Wanted,
    pub(crate) fractions: Wanted,
}

impl Computation {
    pub(crate) fn problem_field(&self) -> usize {
        self.defaults.len() - 1
    }

    pub(crate) fn has_sampled_shoes(&self) -> bool {
        self.axes.iter().any(|axis| matches!(&axis.entries, Entries::Shoes(shoes) if shoes.is_sample()))
    }

    pub(super) fn has_distinct_points(&self) -> bool {
        self.axes.iter().all(Axis::is_distinct)
    }

    /// Makes sure that these columns are worked out. With `plays_all`, `simulate` checks every result
    /// that is computed, and not only those whose simulated figures are needed.
    pub(super) fn work_out(&mut self, needs: &Needs, plays_all: bool) {
        self.needs.add_all(needs, self.columns.origins.len());
        // Messages name a row by these.
        self.needs.add_values(self.columns.schema.identifying());
        for (field, origin) in self.columns.origins.iter().enumerate() {
            let (Origin::Result(output, figure), need @ (Need::Value | Need::Fraction)) = (*origin, needs.of(field))
            else {
                continue;
            };
            let declared = &self.model.declaration().outputs[output];
            self.wanted.insert(output);
            let can_be_played = self.simulation.is_some() && declared.playable;
            if matches!(figure, Figure::Simulated | Figure::Stderr) || (plays_all && can_be_played) {
                self.played.insert(output);
            }
            if need == Need::Fraction && declared.has_fraction {
                self.fractions.insert(output);
            }
        }
        // A table that only counts its rows needs no result, but a stored record must hold something.
        if self.wanted.is_empty() {
            self.wanted.insert(0);
        }
    }
}

/// Where to find a row's baseline: the same row, but for these.
pub(crate) struct Baseline {
    /// An axis, and its entry.
    pub(crate) entries: Vec<(usize, u64)>,
    /// A row key, and its value.
    pub(crate) keys: Vec<(usize, Cell)>,
}
