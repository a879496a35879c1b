use std::sync::Arc;

use super::datum::Datum;
use crate::table::Cell;
use crate::value::{Number, Value};

/// One column of a batch. It is the same variant in every batch of a table.
#[derive(Clone, Default)]
pub(crate) enum Column {
    /// Nothing names this column, so it was not worked out. It reads as empty.
    #[default]
    Absent,
    Reals(Vec<Cell>),
    Wholes(Vec<Cell>),
    /// Results as doubles, and as exact fractions wherever the double is not empty.
    Exact(Vec<(Cell, Number)>),
    Dictionary(Dictionary),
}

impl Column {
    /// A value for each row.
    pub(crate) fn of_values(values: Vec<Value>) -> Self {
        let slots = (0..values.len() as u32).collect();
        Self::Dictionary(Dictionary { shared: Arc::default(), own: Arc::new(values), slots })
    }

    #[inline]
    pub(crate) fn datum(&self, row: usize) -> Datum<'_> {
        match self {
            Self::Absent => Datum::Empty,
            Self::Reals(cells) => cells[row].get().map_or(Datum::Empty, Datum::Real),
            Self::Wholes(cells) => cells[row].get().map_or(Datum::Empty, whole),
            Self::Exact(cells) => cells[row].0.get().map_or(Datum::Empty, |real| Datum::Exact(real, &cells[row].1)),
            Self::Dictionary(dictionary) => Datum::of(dictionary.value(row)),
        }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Absent => 0,
            Self::Reals(cells) | Self::Wholes(cells) => cells.len(),
            Self::Exact(cells) => cells.len(),
            Self::Dictionary(dictionary) => dictionary.slots.len(),
        }
    }

    /// Adds empty cells until it has `len` rows.
    pub(crate) fn pad_to(&mut self, len: usize) {
        match self {
            Self::Absent => {}
            Self::Reals(cells) | Self::Wholes(cells) => cells.resize(len, Cell::EMPTY),
            Self::Exact(cells) => cells.resize(len, (Cell::EMPTY, Number::whole(0))),
            Self::Dictionary(dictionary) => (dictionary.slots.len()..len).for_each(|_| dictionary.push(Value::Empty)),
        }
    }

    /// The column with only these rows, in this order.
    pub(crate) fn take(&self, rows: &[u32]) -> Self {
        fn pick<T: Clone>(all: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| all[row as usize].clone()).collect()
        }
        match self {
            Self::Absent => Self::Absent,
            Self::Reals(cells) => Self::Reals(pick(cells, rows)),
            Self::Wholes(cells) => Self::Wholes(pick(cells, rows)),
            Self::Exact(cells) => Self::Exact(pick(cells, rows)),
            Self::Dictionary(Dictionary { shared, own, slots }) => {
                Self::Dictionary(Dictionary { shared: shared.clone(), own: own.clone(), slots: pick(slots, rows) })
            }
        }
    }
}

/// A formula can give a whole number that is too large for an `i64`.
#[inline]
fn whole(number: f64) -> Datum<'static> {
    if number.abs() < i64::MAX as f64 { Datum::Whole(number as i64) } else { Datum::Real(number) }
}

/// Values that many rows repeat, each held once. A row is a slot among them.
#[derive(Clone)]
pub(crate) struct Dictionary {
    /// The same list in every batch of the table, so a sink can format each value once.
    pub(crate) shared: Arc<Vec<Value>>,
    /// The values of this batch alone, whose slots come after the shared ones.
    pub(crate) own: Arc<Vec<Value>>,
    pub(crate) slots: Vec<u32>,
}

impl Dictionary {
    /// Adds a row with a value of its own.
    pub(crate) fn push(&mut self, value: Value) {
        self.slots.push((self.shared.len() + self.own.len()) as u32);
        Arc::make_mut(&mut self.own).push(value);
    }

    #[inline]
    pub(crate) fn value(&self, row: usize) -> &Value {
        let slot = self.slots[row] as usize;
        self.shared.get(slot).unwrap_or_else(|| &self.own[slot - self.shared.len()])
    }
}
