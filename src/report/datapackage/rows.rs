//! What a Data Package may claim of a table's rows: their key, their identity, and the types of their cells.
//!
//! Readers judge a primary key by the CSV's text: it may have no empty cell, and rows that differ must print
//! differently, which those of `2/3` and `0.666666666667` do not.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::batch::{Batch, Column, Datum};
use crate::declare::Kind;
use crate::report::formats::csv::defused;
use crate::report::sink::Presented;
use crate::schema::{Field, Role};
use crate::value::style::{NumberFormat, NumberStyle};
use crate::value::{Number, Value};

/// A column with more distinct values than this stays in a key only if all of them print in full.
const MOST_COMPARED: usize = 1 << 14;

/// Watches a table's rows as they are written.
pub(in crate::report) struct RowCheck {
    /// Empty once it is known that there is no key.
    key: Vec<KeyColumn>,
    fields: Vec<usize>,
    /// The formulas' columns of whole numbers in which none has been so large that it prints with an exponent.
    pub(super) integers: Vec<usize>,
    pub(super) has_blank_row: bool,
}

impl RowCheck {
    pub(in crate::report) fn new(table: &Presented) -> Self {
        let view = table.view;
        let fields: Vec<usize> = match &view.pivot {
            Some(pivot) if view.has_show => pivot.leading.clone(),
            _ if view.rows_are_distinct && is_fully_identified(table) => {
                table.fields.iter().copied().filter(|&field| table.schema[field].identifies).collect()
            }
            _ => Vec::new(),
        };
        let is_whole_formula = |field: &Field| field.kind == Kind::Whole && matches!(field.role, Role::Formula(_));
        Self {
            key: fields.into_iter().map(|field| KeyColumn::new(field, table.schema[field].style)).collect(),
            fields: table.fields.clone(),
            integers: table.fields.iter().copied().filter(|&field| is_whole_formula(&table.schema[field])).collect(),
            has_blank_row: false,
        }
    }

    pub(in crate::report) fn add(&mut self, batch: &Batch) {
        if !self.key.iter_mut().all(|column| column.admits_all(batch)) {
            self.key.clear();
        }
        self.integers.retain(|&field| batch.rows().all(|row| !matches!(row.get(field), Datum::Real(_))));
        // A key has no empty cell.
        if self.key.is_empty() && !self.has_blank_row {
            self.has_blank_row = batch.rows().any(|row| self.fields.iter().all(|&field| is_blank(row.get(field))));
        }
    }

    /// The fields whose texts tell all the rows apart, or none.
    pub(super) fn key(&self) -> Vec<usize> {
        self.key.iter().map(|column| column.field).collect()
    }
}

fn is_blank(datum: Datum) -> bool {
    datum == Datum::Empty || matches!(datum, Datum::Given(Value::Text(text)) if text.is_empty())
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
        if is_blank(Datum::of(value)) {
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

/// Whether every column that tells the rows apart is written, or goes across.
pub(super) fn is_fully_identified(table: &Presented) -> bool {
    let view = table.view;
    let goes_across = |field: usize| view.pivot.as_ref().is_some_and(|pivot| pivot.across.contains(&field));
    let is_known = |field: usize| table.fields.contains(&field) || goes_across(field);
    view.schema.identifying().all(|field| is_known(field) || view.schema[field].fixed.is_some())
}

/// The written columns by which a row is found again in the next build: the parameters and keys, or a summary's `by`.
/// A case is known by its labels if it has any, so that it is still the same case after a rule is edited.
pub(super) fn identity(table: &Presented) -> Vec<usize> {
    let is_label = |field: &Field| matches!(field.role, Role::Label);
    // The columns of the cases share an axis. A summary's columns have none.
    let labelled_axis = table.written().filter(|field| is_label(field)).find_map(|field| field.position);
    let only_describes_its_case = |field: &Field| match field.role {
        Role::CaseNumber => field.position.is_some(),
        Role::Parameter(_) => labelled_axis.is_some() && field.position == labelled_axis,
        _ => false,
    };
    let identifies = |field: &Field| field.identifies && !only_describes_its_case(field);
    match &table.view.pivot {
        // What `show` puts at the head of the wide rows is then all that tells them apart.
        Some(pivot) if labelled_axis.is_none() && !is_fully_identified(table) => pivot.leading.clone(),
        _ => table.fields.iter().copied().filter(|&field| identifies(&table.schema[field])).collect(),
    }
}
