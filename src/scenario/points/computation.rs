//! A model and its points. Only this part of a table is planned, computed and sharded.

use super::axis::{Axis, AxisEntries};
use super::baseline::Baseline;
use super::cases::Cases;
use super::columns::{Columns, FieldSource};
use super::draft::{Invalid, Simulation};
use super::expander::Expander;
use super::key_filter::KeyFilter;
use crate::chunk::{CellLayout, FileContents, Point, Wanted};
use crate::error::Span;
use crate::models::Model;
use crate::schema::{Figure, Need, Needs, Role};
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
    pub(crate) expander: Option<Expander>,
    pub(crate) files: FileContents,
    /// For each row key, if the grid names it.
    pub(crate) filters: Vec<Option<KeyFilter>>,
    pub(crate) baseline: Option<Baseline>,
    pub(crate) invalid: Invalid,
    pub(crate) simulation: Option<Simulation>,
    pub(crate) columns: Columns,
    pub(crate) layout: CellLayout,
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
        self.axes.iter().any(|axis| matches!(&axis.entries, AxisEntries::Shoes(shoes) if shoes.is_sample()))
    }

    /// The chance of a point's shoe, if the table lists every shoe.
    pub(crate) fn shoe_chance(&self, point: Point) -> Option<f64> {
        let field = self.columns.schema.those(|field| matches!(field.role, Role::ShoeChance)).next()?;
        let Value::Real(bits) = point.value(field) else { return None };
        Some(f64::from_bits(*bits))
    }

    /// A valid point's share of the rounds that the figures of its case and grid point are about: 1 without `shoes`.
    pub(crate) fn share_of_shoes(&self, point: Point) -> f64 {
        let Some(shoes) = self.axes.iter().find(|axis| matches!(axis.entries, AxisEntries::Shoes(_))) else {
            return 1.0;
        };
        self.shoe_chance(point).unwrap_or(1.0 / shoes.len() as f64) * self.model.shoe_weight(point)
    }

    fn cases(&self) -> Option<&Cases> {
        self.axes.first()?.cases()
    }

    pub(crate) fn has_cases_file(&self) -> bool {
        self.cases().is_some_and(Cases::is_in_a_file)
    }

    /// How many rows of its cases file are no cases: headings, notes and skipped hidden rows.
    pub(crate) fn rows_left_out(&self) -> u64 {
        self.cases().map_or(0, |cases| cases.rows_left_out)
    }

    /// Whether the grid or the cases pick some of a point's rows.
    pub(crate) fn picks_rows(&self) -> bool {
        self.filters.iter().any(Option::is_some)
    }

    /// Whether the table keeps the point's row with these keys.
    #[inline]
    pub(crate) fn keeps(&self, _: Point, keys: &[crate::chunk::Cell]) -> bool {
        self.filters.iter().zip(keys).all(|(filter, &key)| filter.as_ref().is_none_or(|filter| filter.keeps(key)))
    }

    pub(crate) fn has_bad_cases(&self) -> bool {
        self.cases().is_some_and(|cases| cases.any_bad)
    }

    /// In bytes.
    pub(crate) fn longest_case(&self) -> u64 {
        self.cases().map_or(0, |cases| cases.longest_record as u64)
    }

    /// Whether release 0.1.0 read other points from its cases.
    pub(crate) fn was_misread(&self) -> bool {
        self.cases().is_some_and(|cases| cases.was_misread)
    }

    pub(crate) fn has_distinct_points(&self) -> bool {
        self.axes.iter().all(Axis::is_distinct)
    }

    /// Makes sure that these columns are worked out. With `plays_all`, `simulate` checks every result
    /// that is computed, and not only those whose simulated figures are needed.
    pub(crate) fn work_out(&mut self, needs: &Needs, plays_all: bool) {
        self.needs.add_all(needs, self.columns.sources.len());
        // Messages name a row by these.
        self.needs.add_values(self.columns.schema.identifying());
        for (field, source) in self.columns.sources.iter().enumerate() {
            if matches!(source, FieldSource::RowChance) && needs.has(field) {
                self.model.declaration().row_weights().for_each(|output| self.wanted.insert(output));
            }
            let (FieldSource::Result(output, figure), need @ (Need::Value | Need::Fraction)) =
                (*source, needs.of(field))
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
