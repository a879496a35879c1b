//! Lines up a column's numbers on their decimal points, where they differ in their decimals.

use crate::report::reader::{ReaderCell, TextForm};

/// A decimal point is about half as wide as a digit.
const POINT: f64 = 0.5;

/// The width, in digits, of a plain number from its decimal point on.
fn tail(cell: &ReaderCell) -> Option<f64> {
    let digits = cell.text.trim_end_matches('%');
    let is_plain = cell.form == TextForm::Number && digits.parse::<f64>().is_ok() && !digits.contains('e');
    is_plain.then(|| digits.split_once('.').map_or(0.0, |(_, decimals)| POINT + decimals.len() as f64))
}

/// The longest tail in each column.
pub(super) struct Alignment(Vec<f64>);

impl Alignment {
    pub(super) fn new(columns: usize, rows: &[Vec<ReaderCell>]) -> Self {
        let longest = |place: usize| rows.iter().filter_map(|row| tail(&row[place])).fold(0.0, f64::max);
        Self((0..columns).map(longest).collect())
    }

    /// The room, in digits, that a cell needs after its text.
    pub(super) fn padding(&self, place: usize, cell: &ReaderCell) -> f64 {
        tail(cell).map_or(0.0, |tail| self.0[place] - tail)
    }
}
