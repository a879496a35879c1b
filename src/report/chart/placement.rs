//! Decides whether a column's values lie on a scale of numbers or each take a slot, and so where each row is drawn.

use rustc_hash::FxHashSet;

use super::diagram::{ChartAxis, Scale};
use super::numbers::NumberForm;
use super::positions::{Positions, Slots};
use super::wording::{is_percent, label, renames_number};
use crate::batch::Datum;
use crate::schema::Field;
use crate::value::Value;

/// More rising numbers than this are read as a run, even if their steps are uneven.
const MOST_NAMED_NUMBERS: usize = 100;

/// A line over no more than this many numbers that have names of their own gives each a slot, for its name.
const MOST_RENAMED_NUMBERS: u64 = 12;

pub(super) struct Placement<'a> {
    field: &'a Field,
    positions: &'a Positions,
    /// `None` on a scale of numbers.
    slots: Option<Slots>,
    is_log: bool,
}

impl<'a> Placement<'a> {
    /// A slot for each value. The categories of a sorted table keep its order.
    pub(super) fn in_slots(field: &'a Field, positions: &'a Positions, is_sorted: bool) -> Self {
        let slots = if is_sorted { positions.slots_as_met() } else { positions.slots_in_order() };
        Self { field, positions, slots: Some(slots), is_log: false }
    }

    /// On a scale of numbers if it can be. Words, `infinite` and a lone value take slots.
    pub(super) fn on_scale(field: &'a Field, positions: &'a Positions, is_sorted: bool, is_log: bool) -> Self {
        let numbers = &positions.numbers;
        let is_spread =
            numbers.iter().all(|number| !number.is_nan()) && numbers.iter().any(|&number| number != numbers[0]);
        let is_better_named =
            !is_log && positions.least_distinct() <= MOST_RENAMED_NUMBERS && has_own_names(field, positions);
        if is_spread && !is_better_named {
            Self { field, positions, slots: None, is_log }
        } else {
            // A line through numbers runs from the least to the greatest, however the table is sorted.
            Self::in_slots(field, positions, is_sorted && !field.kind.is_numeric())
        }
    }

    pub(super) fn has_slots(&self) -> bool {
        self.slots.is_some()
    }

    pub(super) fn of_row(&self, row: usize) -> f64 {
        self.slots.as_ref().map_or(self.positions.numbers[row], |slots| slots.of_row[row].into())
    }

    /// The number in each slot, if they all hold numbers and these rise.
    fn rising_numbers(&self) -> Option<Vec<f64>> {
        let rows = self.slots.as_ref()?.first_rows.iter();
        let numbers: Vec<f64> = rows.map(|&row| self.positions.numbers[row as usize]).collect();
        (!numbers[0].is_nan() && numbers.windows(2).all(|pair| pair[0] < pair[1])).then_some(numbers)
    }

    /// Where a value is, whether or not a row holds it. A number between those of two slots lies between them.
    pub(super) fn of_value(&self, value: &Value) -> Option<f64> {
        let number = Datum::of(value).to_f64();
        let Some(slots) = &self.slots else { return number.filter(|&number| !self.is_log || number > 0.0) };
        let holds = |&row: &u32| Datum::of(&self.positions.value(row)).is(value);
        if let Some(slot) = slots.first_rows.iter().position(holds) {
            return Some(slot as f64);
        }
        let (number, numbers) = (number?, self.rising_numbers()?);
        let before = numbers.windows(2).position(|pair| pair[0] <= number && number <= pair[1])?;
        Some(before as f64 + (number - numbers[before]) / (numbers[before + 1] - numbers[before]))
    }

    pub(super) fn axis(&self, title: String) -> ChartAxis {
        let percent = is_percent(self.field);
        let Some(slots) = &self.slots else {
            return ChartAxis { title, scale: Scale::Numbers { percent, log: self.is_log }, reads_down: false };
        };
        let numbers = self.rising_numbers();
        let reads_down = numbers.is_none();
        let is_run = |numbers: &Vec<f64>| {
            numbers.len() > MOST_NAMED_NUMBERS
                || (has_even_steps(numbers) && !has_own_names(self.field, self.positions))
        };
        let scale = numbers
            .filter(is_run)
            .map_or_else(|| Scale::Names(self.names(slots)), |values| Scale::Steps { values, percent });
        ChartAxis { title, scale, reads_down }
    }

    fn names(&self, slots: &Slots) -> Vec<String> {
        let values = slots.first_rows.iter().map(|&row| self.positions.value(row));
        let names: Vec<String> = values.clone().map(|value| label(self.field, &value)).collect();
        if names.iter().collect::<FxHashSet<_>>().len() == names.len() {
            return names;
        }
        // Computed numbers that round alike are written in full.
        let in_full = |(value, name)| match value {
            Value::Real(bits) => NumberForm::brief(is_percent(self.field)).write(f64::from_bits(bits)),
            Value::Number(_) => value.exact_text(),
            _ => name,
        };
        values.zip(names).map(in_full).collect()
    }
}

fn has_own_names(field: &Field, positions: &Positions) -> bool {
    positions.kept().iter().any(|value| renames_number(field, value))
}

fn has_even_steps(numbers: &[f64]) -> bool {
    let [first, second, _, ..] = numbers else { return false };
    let step = second - first;
    numbers.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= 1e-6 * step)
}
