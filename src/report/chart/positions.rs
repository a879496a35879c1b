//! What each row of a chart holds in one column, kept in a few bytes a row.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::rows::Datum;
use crate::value::Value;

/// Past so many different values, numbers are kept only as doubles. No chart could label them all.
const MOST_WHOLE_VALUES: usize = 20_000;

/// Set in the id of a number that is kept only as a double.
const DOUBLE_ONLY: u32 = 1 << 31;

/// Distinct values, numbered as they are met.
pub(super) struct Distinct<T> {
    pub(super) values: Vec<T>,
    indices: FxHashMap<T, u32>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { values: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    pub(super) fn insert(&mut self, value: &T) -> u32 {
        if let Some(&index) = self.indices.get(value) {
            return index;
        }
        let index = self.values.len() as u32;
        self.indices.insert(value.clone(), index);
        self.values.push(value.clone());
        index
    }
}

/// The order in which values are drawn: numbers rising, and a model's words in its own order. It leaves the rest, such
/// as `infinite` and users' text, equal to each other and last.
pub(super) fn natural_order(one: &Value, other: &Value) -> Ordering {
    rank(one).total_cmp(&rank(other))
}

fn rank(value: &Value) -> f64 {
    match value {
        Value::Word(index, _) => f64::from(*index),
        _ => Datum::of(value).to_f64().unwrap_or(f64::INFINITY),
    }
}

#[derive(Default)]
pub(super) struct Positions {
    /// For each row: its number, or NaN if it holds something else.
    pub(super) numbers: Vec<f64>,
    /// For each row: the index of its value. For a number that is kept only as a double, this is a hash of the exact
    /// value instead, since two of those can share a double.
    ids: Vec<u32>,
    kept: Distinct<Value>,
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
        let is_kept =
            number.is_none() || self.kept.values.len() < MOST_WHOLE_VALUES || self.kept.indices.contains_key(&value);
        self.ids.push(if is_kept {
            self.kept.insert(&value)
        } else {
            FxBuildHasher.hash_one(&value) as u32 | DOUBLE_ONLY
        });
        self.numbers.push(number.unwrap_or(f64::NAN));
    }

    /// The different values, unless there are too many numbers to keep them all.
    pub(super) fn kept(&self) -> &[Value] {
        &self.kept.values
    }

    /// How many different values there are at least.
    pub(super) fn least_distinct(&self) -> u64 {
        self.kept.values.len() as u64
    }

    pub(super) fn value(&self, row: u32) -> Value {
        let kept = self.kept.values.get(self.ids[row as usize] as usize);
        kept.cloned().unwrap_or(Value::Real(self.numbers[row as usize].to_bits()))
    }

    /// Equal for two rows just if they hold the same value.
    pub(super) fn identity(&self, row: u32) -> (u64, u32) {
        (self.numbers[row as usize].to_bits(), self.ids[row as usize])
    }

    /// With `as_met`, values keep the order in which the rows brought them.
    pub(super) fn slots(&self, as_met: bool) -> Slots {
        let mut rows: Vec<u32> = (0..self.ids.len() as u32).collect();
        rows.sort_unstable_by_key(|&row| (self.identity(row), row));
        let same_value = |&one: &u32, &other: &u32| self.identity(one) == self.identity(other);
        let mut first_rows: Vec<u32> = rows.chunk_by(same_value).map(|alike| alike[0]).collect();
        first_rows.sort_unstable();
        if !as_met {
            first_rows.sort_by(|&one, &other| natural_order(&self.value(one), &self.value(other)));
        }

        let mut of_row = vec![0; rows.len()];
        for (slot, &row) in first_rows.iter().enumerate() {
            of_row[row as usize] = slot as u32;
        }
        for alike in rows.chunk_by(same_value) {
            let slot = of_row[alike[0] as usize];
            alike.iter().for_each(|&row| of_row[row as usize] = slot);
        }
        Slots { of_row, first_rows }
    }
}
