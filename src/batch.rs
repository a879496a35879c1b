//! A table's rows on their way to a report: a few thousand at a time, as typed columns.

use std::fmt;
use std::sync::Arc;

use crate::chunk::Cell;
use crate::error::Result;
use crate::value::style::{NumberFormat, NumberStyle};
use crate::value::{Number, Value, digits};

/// Where a step hands the batches that it makes.
pub(crate) type Emit<'a> = &'a mut dyn FnMut(&Batch) -> Result<()>;

/// Some neighbouring rows of a table, with a column for each field of its schema.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) len: usize,
    pub(crate) columns: Vec<Column>,
}

impl Batch {
    /// About how many rows a step puts in each batch that it makes.
    pub(crate) const USUAL_LEN: usize = 2048;

    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        Row { batch: self, index }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len).map(|index| self.row(index))
    }

    /// The batch with only these rows, in this order.
    pub(crate) fn take(&self, rows: &[u32]) -> Self {
        Self { len: rows.len(), columns: self.columns.iter().map(|column| column.take(rows)).collect() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    batch: &'a Batch,
    index: usize,
}

impl<'a> Row<'a> {
    /// What the row holds in a field, which is named by its index in the schema.
    pub(crate) fn get(self, field: usize) -> Datum<'a> {
        self.batch.columns[field].datum(self.index)
    }
}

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

    pub(crate) fn value(&self, row: usize) -> &Value {
        let slot = self.slots[row] as usize;
        self.shared.get(slot).unwrap_or_else(|| &self.own[slot - self.shared.len()])
    }
}

/// What one column holds in one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Datum<'a> {
    Empty,
    /// A parameter, a row key, a word or a text. It is never `Value::Empty`.
    Given(&'a Value),
    Whole(i64),
    Real(f64),
    /// A result as a double, and as the fraction that it really is.
    Exact(f64, &'a Number),
}

impl<'a> Datum<'a> {
    pub(crate) fn of(value: &'a Value) -> Self {
        match value {
            Value::Empty => Self::Empty,
            Value::Real(bits) => Self::Real(f64::from_bits(*bits)),
            _ => Self::Given(value),
        }
    }

    /// `None` for all that is not a finite number, `infinite` included.
    pub(crate) fn to_f64(self) -> Option<f64> {
        match self {
            Self::Given(Value::Number(number)) => Some(number.to_f64()),
            Self::Whole(whole) => Some(whole as f64),
            Self::Real(real) | Self::Exact(real, _) => Some(real),
            Self::Given(_) | Self::Empty => None,
        }
    }

    pub(crate) fn to_value(self) -> Value {
        match self {
            Self::Empty => Value::Empty,
            Self::Given(value) => value.clone(),
            Self::Whole(whole) => Value::whole(whole),
            Self::Real(real) | Self::Exact(real, _) => Value::Real(real.to_bits()),
        }
    }

    /// Its value for telling groups apart: computed numbers that compare as equal are the same.
    pub(crate) fn to_value_as_compared(self) -> Value {
        match self {
            Self::Real(real) | Self::Exact(real, _) => Value::Real(digits::round_to_15_digits(real).to_bits()),
            other => other.to_value(),
        }
    }

    /// Whether it is this value, as a `where` means it.
    pub(crate) fn is(self, value: &Value) -> bool {
        match self {
            Self::Empty => *value == Value::Empty,
            Self::Given(given) => given == value,
            Self::Whole(whole) => value.as_whole() == Some(whole),
            Self::Exact(_, fraction) if value.as_number() == Some(fraction) => true,
            Self::Real(real) | Self::Exact(real, _) => Datum::of(value).to_f64() == Some(real),
        }
    }

    /// Appends the text that a CSV holds, unquoted, with `mark` for the decimal point.
    pub(crate) fn write(self, out: &mut Vec<u8>, style: NumberStyle, mark: u8) {
        let is_fraction = style.format == NumberFormat::Fraction;
        match self {
            Self::Empty => {}
            Self::Exact(_, number) | Self::Given(Value::Number(number)) if is_fraction => {
                out.extend_from_slice(number.exact_text().as_bytes());
            }
            Self::Real(real) | Self::Exact(real, _) => style.write(out, real, mark),
            Self::Whole(whole) if style.is_plain() || is_fraction => digits::write_whole(out, whole),
            Self::Whole(whole) => style.write(out, whole as f64, mark),
            Self::Given(Value::Number(number)) if !style.is_plain() => style.write(out, number.to_f64(), mark),
            Self::Given(value) => value.write(out, mark),
        }
    }

    pub(crate) fn text(self, style: NumberStyle) -> String {
        let mut text = Vec::new();
        self.write(&mut text, style, b'.');
        String::from_utf8_lossy(&text).into_owned()
    }
}

impl fmt::Display for Datum<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text(NumberStyle::default()))
    }
}

/// One entry of a `where`: the field holds one of these values.
#[derive(Clone)]
pub(crate) struct Condition {
    pub(crate) field: usize,
    pub(crate) values: Vec<Value>,
}

impl Condition {
    pub(crate) fn all_hold(conditions: &[Self], row: Row) -> bool {
        conditions.iter().all(|condition| {
            let datum = row.get(condition.field);
            condition.values.iter().any(|value| datum.is(value))
        })
    }
}
