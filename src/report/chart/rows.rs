//! The rows of one chart, as they were gathered.

use super::positions::{Distinct, Positions};
use crate::schema::Field;
use crate::value::Value;

/// A row of a line chart takes 22 bytes here, so that a report can hold several charts of a million points.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) x: Positions,
    /// Only a heatmap has these.
    pub(super) y: Positions,
    /// For each row, the index of its values in `facets` and in `series`. The limits keep both small.
    pub(super) groups: Vec<(u8, u8)>,
    pub(super) facets: Distinct<Value>,
    pub(super) series: Distinct<Vec<Value>>,
    /// What a heatmap shows, if that is not numbers. Its cells then hold indices in this list.
    pub(super) words: Distinct<Value>,
    /// The fields that are drawn, with their simulated figures and standard errors. Each has a number for every row,
    /// which is NaN if it is empty.
    pub(super) columns: Vec<(usize, Vec<f64>)>,
    /// How many rows were left out because their x is not on a log scale.
    pub(super) off_log_scale: u64,
}

impl Rows {
    pub(super) fn len(&self) -> u32 {
        self.groups.len() as u32
    }

    pub(super) fn column(&self, field: usize) -> Option<&[f64]> {
        self.columns.iter().find(|(own, _)| *own == field).map(|(_, numbers)| numbers.as_slice())
    }

    /// A row that is drawn in the same place as another, if there is one.
    pub(super) fn repeated(&self) -> Option<u32> {
        let (xs, ys, rows) = (self.x.slots_as_met().of_row, self.y.slots_as_met().of_row, u64::from(self.len()));
        // One number for each place. A heatmap has no series, and the other kinds have no y.
        let place = |&row: &u32| {
            let (facet, series) = self.groups[row as usize];
            let group = ys.get(row as usize).copied().unwrap_or(series.into());
            (u64::from(group) * rows + u64::from(xs[row as usize])) << u8::BITS | u64::from(facet)
        };
        let mut places: Vec<u64> = (0..self.len()).map(|row| place(&row)).collect();
        places.sort_unstable();
        let repeated = places.windows(2).find(|pair| pair[0] == pair[1])?[0];
        (0..self.len()).find(|row| place(row) == repeated)
    }
}

/// Whether a heatmap of this field shows words, as opposed to shades.
pub(super) fn shows_words(field: &Field) -> bool {
    field.is_mixed || !field.kind.is_numeric()
}
