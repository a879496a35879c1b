//! The rows of one chart as they were gathered, in a few bytes each.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::batch::Datum;
use crate::schema::Field;
use crate::value::Value;

/// Past so many different values, numbers are kept only as doubles. No chart could label them all.
const MOST_WHOLE_VALUES: usize = 20_000;

/// Set in the id of a number that is kept only as a double.
const DOUBLE_ONLY: u32 = 1 << 31;

/// Different values, numbered as they are met.
type Distinct<T> = IndexSet<T, FxBuildHasher>;

/// A value's number, which is a new one if it was not met before.
pub(super) fn index_in<T: Clone + Eq + Hash>(met: &mut Distinct<T>, value: &T) -> usize {
    met.get_index_of(value).unwrap_or_else(|| met.insert_full(value.clone()).0)
}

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
    pub(super) left_out: LeftOut,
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

/// How many values a scale had no place for. They are never drawn at its edge, which would be a wrong place.
#[derive(Default, PartialEq)]
pub(super) struct LeftOut {
    pub(super) not_positive: u64,
    pub(super) too_large: u64,
}

impl LeftOut {
    /// Whether a scale can show a value. If it cannot, the value is counted.
    pub(super) fn admits(&mut self, value: f64, is_log: bool) -> bool {
        // Beyond this, the distance between two numbers could overflow.
        let (not_positive, too_large) = (is_log && value <= 0.0, value.abs() > 1e300);
        self.not_positive += u64::from(not_positive);
        self.too_large += u64::from(too_large && !not_positive);
        !not_positive && !too_large
    }
}

/// The order in which values are drawn: numbers rising, and a model's words in its own order. It leaves the rest, such
/// as `infinite` and users' text, equal to each other and last.
pub(super) fn natural_order(one: &Value, other: &Value) -> Ordering {
    let rank = |value: &Value| match value {
        Value::Word(index, _) => f64::from(*index),
        _ => Datum::of(value).to_f64().unwrap_or(f64::INFINITY),
    };
    rank(one).total_cmp(&rank(other))
}

/// What each row holds in one column.
#[derive(Default)]
pub(super) struct Positions {
    /// For each row: its number, or NaN if it holds something else.
    pub(super) numbers: Vec<f64>,
    /// For each row: the index of its value. For a number that is kept only as a double, this is a hash of the exact
    /// value instead, since two of those can share a double.
    ids: Vec<u32>,
    /// The different values, unless there are too many numbers to keep them all.
    pub(super) kept: Distinct<Value>,
}

/// The different values of a column, in the order to draw them.
pub(super) struct Slots {
    /// For each row, its slot.
    pub(super) of_row: Vec<u32>,
    /// For each slot, the first row that is in it.
    pub(super) first_rows: Vec<u32>,
}

impl Positions {
    pub(super) fn push(&mut self, datum: Datum) {
        let (value, number) = (datum.to_value(), datum.to_f64());
        let is_kept = number.is_none() || self.kept.len() < MOST_WHOLE_VALUES || self.kept.contains(&value);
        self.ids.push(if is_kept {
            index_in(&mut self.kept, &value) as u32
        } else {
            FxBuildHasher.hash_one(&value) as u32 | DOUBLE_ONLY
        });
        self.numbers.push(number.unwrap_or(f64::NAN));
    }

    pub(super) fn value(&self, row: u32) -> Value {
        let kept = self.kept.get_index(self.ids[row as usize] as usize);
        kept.cloned().unwrap_or(Value::Real(self.numbers[row as usize].to_bits()))
    }

    /// A slot for each value, in the order in which the rows brought them.
    pub(super) fn slots_as_met(&self) -> Slots {
        // Each row is first pointed at the first row with its value. Sorting finds the equal doubles in less memory
        // than a hash table would.
        let mut first_of_kept = vec![None; self.kept.len()];
        let first_of = |(row, &id)| first_of_kept.get_mut(id as usize).map_or(row, |first| *first.get_or_insert(row));
        let mut of_row: Vec<u32> = (0..).zip(&self.ids).map(first_of).collect();
        let mut doubles: Vec<u32> =
            (0..self.ids.len() as u32).filter(|&row| self.ids[row as usize] >= DOUBLE_ONLY).collect();
        let identity = |row: u32| (self.numbers[row as usize].to_bits(), self.ids[row as usize]);
        doubles.sort_unstable_by_key(|&row| (identity(row), row));
        for alike in doubles.chunk_by(|&one, &other| identity(one) == identity(other)) {
            alike.iter().for_each(|&row| of_row[row as usize] = alike[0]);
        }
        // That row is never a later one, so it has its slot by now.
        let mut first_rows = Vec::new();
        for row in 0..of_row.len() {
            if of_row[row] as usize == row {
                of_row[row] = first_rows.len() as u32;
                first_rows.push(row as u32);
            } else {
                of_row[row] = of_row[of_row[row] as usize];
            }
        }
        Slots { of_row, first_rows }
    }

    /// A slot for each value, in their natural order.
    pub(super) fn slots_in_order(&self) -> Slots {
        let Slots { mut of_row, mut first_rows } = self.slots_as_met();
        first_rows.sort_by(|&one, &other| natural_order(&self.value(one), &self.value(other)));
        let mut new_slots = vec![0; first_rows.len()];
        for (slot, &row) in first_rows.iter().enumerate() {
            new_slots[of_row[row as usize] as usize] = slot as u32;
        }
        of_row.iter_mut().for_each(|slot| *slot = new_slots[*slot as usize]);
        Slots { of_row, first_rows }
    }
}
