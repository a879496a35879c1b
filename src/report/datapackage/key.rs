//! Finds out whether a table has a primary key. Readers judge a key by the CSV's text: it may have no empty cell,
//! and rows that differ must print differently, which those of `2/3` and `0.666666666667` do not.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::identity::is_fully_identified;
use crate::batch::{Batch, Column, Datum};
use crate::report::formats::csv::defused;
use crate::report::sink::Presented;
use crate::value::style::{NumberFormat, NumberStyle};
use crate::value::{Number, Value};

/// A column with more distinct values than this stays in a key only if all of them print in full.
const MOST_COMPARED: usize = 1 << 14;

/// Watches a table's rows as they are written.
pub(in crate::report) struct KeyCheck {
    /// Empty once it is known that there is no key.
    columns: Vec<KeyColumn>,
}

impl KeyCheck {
    pub(in crate::report) fn new(table: &Presented) -> Self {
        let view = table.view;
        let fields: Vec<usize> = match &view.pivot {
            Some(pivot) if view.has_show => pivot.leading.clone(),
            _ if view.rows_are_distinct && is_fully_identified(table) => {
                table.fields.iter().copied().filter(|&field| table.schema[field].identifies).collect()
            }
            _ => Vec::new(),
        };
        Self { columns: fields.into_iter().map(|field| KeyColumn::new(field, table.schema[field].style)).collect() }
    }

    pub(in crate::report) fn add(&mut self, batch: &Batch) {
        if !self.columns.iter_mut().all(|column| column.admits_all(batch)) {
            self.columns.clear();
        }
    }

    /// The key's fields, or none.
    pub(in crate::report) fn finish(self) -> Vec<usize> {
        self.columns.iter().map(|column| column.field).collect()
    }
}

struct KeyColumn {
    field: usize,
    style: NumberStyle,
    /// Which of the values that all batches share have been looked at.
    is_shared_seen: Vec<bool>,
    /// Hashes stand for the values and their texts, which may be long.
    values: FxHashSet<u64>,
    texts: FxHashSet<u64>,
    all_print_in_full: bool,
}

impl KeyColumn {
    fn new(field: usize, style: NumberStyle) -> Self {
        let (values, texts) = Default::default();
        Self { field, style, is_shared_seen: Vec::new(), values, texts, all_print_in_full: true }
    }

    fn admits_all(&mut self, batch: &Batch) -> bool {
        let Column::Dictionary(dictionary) = &batch.columns[self.field] else {
            return batch.rows().all(|row| self.admits(&row.get(self.field).to_value()));
        };
        self.is_shared_seen.resize(dictionary.shared.len(), false);
        for (row, &slot) in dictionary.slots.iter().enumerate() {
            let is_seen = match self.is_shared_seen.get_mut(slot as usize) {
                Some(is_seen) => std::mem::replace(is_seen, true),
                None => row > 0 && dictionary.slots[row - 1] == slot,
            };
            if !is_seen && !self.admits(dictionary.value(row)) {
                return false;
            }
        }
        true
    }

    /// False if the value is empty, or may print as another does.
    fn admits(&mut self, value: &Value) -> bool {
        if *value == Value::Empty || matches!(value, Value::Text(text) if text.is_empty()) {
            return false;
        }
        self.all_print_in_full = self.all_print_in_full && self.prints_in_full(value);
        if self.values.len() >= MOST_COMPARED {
            return self.all_print_in_full;
        }
        let is_new = self.values.insert(FxBuildHasher.hash_one(value));
        !is_new || self.texts.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(self.printed(value)))
    }

    fn printed(&self, value: &Value) -> String {
        match value {
            Value::Text(text) => defused(text).into_owned(),
            _ => Datum::of(value).text(self.style),
        }
    }

    fn prints_in_full(&self, value: &Value) -> bool {
        const POWER_OF_TEN: i64 = 10_i64.pow(18);
        match value {
            Value::Number(_) if !self.style.is_plain() => self.style.format == NumberFormat::Fraction,
            // This settles nearly every number, and far sooner than the general test.
            Value::Number(Number::Small(_, bottom)) if *bottom == 1 || POWER_OF_TEN % bottom == 0 => true,
            Value::Number(number) => number.has_ending_decimals(),
            // The CSV gives some other texts an apostrophe.
            Value::Text(text) => !text.starts_with('\''),
            Value::Real(_) | Value::Weights(_) => false,
            Value::Empty | Value::Infinite | Value::Flag(_) | Value::Word(..) => true,
        }
    }
}
