//! What each row of a chart holds in one column, kept in a few bytes a row.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::batch::Datum;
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

    /// A slot for each value, in the order in which the rows brought them.
    pub(super) fn slots_as_met(&self) -> Slots {
        // Each row is first pointed at the first row with its value, which is never a later one.
        let mut of_row = self.first_row_of_each();
        let mut first_rows = Vec::new();
        for row in 0..of_row.len() {
            let first = of_row[row] as usize;
            if first == row {
                of_row[row] = first_rows.len() as u32;
                first_rows.push(row as u32);
            } else {
                of_row[row] = of_row[first];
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

    /// For each row, the first row that holds the same value.
    fn first_row_of_each(&self) -> Vec<u32> {
        let mut first_of_kept = vec![None; self.kept.values.len()];
        let (mut firsts, mut doubles) = (Vec::with_capacity(self.ids.len()), Vec::new());
        for (row, &id) in (0..).zip(&self.ids) {
            if id & DOUBLE_ONLY == 0 {
                firsts.push(*first_of_kept[id as usize].get_or_insert(row));
            } else {
                firsts.push(row);
                doubles.push(row);
            }
        }
        // Sorting finds the equal doubles in less memory than a hash table would.
        let identity = |row: u32| (self.numbers[row as usize].to_bits(), self.ids[row as usize]);
        doubles.sort_unstable_by_key(|&row| (identity(row), row));
        for alike in doubles.chunk_by(|&one, &other| identity(one) == identity(other)) {
            alike.iter().for_each(|&row| firsts[row as usize] = alike[0]);
        }
        firsts
    }
}
