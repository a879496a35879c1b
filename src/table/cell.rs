use std::fmt;

use super::NumberStyle;
use crate::value::{Value, digits};

/// A row key or a result: a number, a word's place in its list, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u64);

impl Cell {
    /// A NaN that no arithmetic yields, so that a computed NaN is still caught as a fault.
    pub const EMPTY: Self = Self(0x7ff4_0000_656d_7074);

    #[inline]
    pub fn real(real: f64) -> Self {
        Self(real.to_bits())
    }

    #[inline]
    pub fn whole(whole: usize) -> Self {
        Self::real(whole as f64)
    }

    #[inline]
    pub fn get(self) -> Option<f64> {
        (self != Self::EMPTY).then(|| f64::from_bits(self.0))
    }

    /// The whole number or the place of a word.
    #[inline]
    pub fn index(self) -> usize {
        f64::from_bits(self.0) as usize
    }

    /// A row key's value as its cell.
    pub fn of_key(value: &Value) -> Self {
        match value {
            Value::Word(place, _) => Self::whole(usize::from(*place)),
            other => other.as_whole().map_or(Self::EMPTY, |whole| Self::real(whole as f64)),
        }
    }

    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    pub fn from_bytes(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }
}

impl From<Option<f64>> for Cell {
    fn from(real: Option<f64>) -> Self {
        real.map_or(Self::EMPTY, Self::real)
    }
}

/// What one column shows in one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum<'a> {
    Empty,
    Given(&'a Value),
    Word(u8, &'static str),
    Whole(i64),
    Real(f64),
}

impl<'a> Datum<'a> {
    #[inline]
    pub fn of(value: &'a Value) -> Self {
        if matches!(value, Value::Empty) { Self::Empty } else { Self::Given(value) }
    }

    pub fn to_f64(self) -> Option<f64> {
        match self {
            Self::Given(Value::Number(number)) => Some(number.to_f64()),
            Self::Given(Value::Real(bits)) => Some(f64::from_bits(*bits)),
            Self::Whole(whole) => Some(whole as f64),
            Self::Real(real) => Some(real),
            _ => None,
        }
    }

    pub fn to_value(self) -> Value {
        match self {
            Self::Empty => Value::Empty,
            Self::Given(value) => value.clone(),
            Self::Word(place, word) => Value::Word(place, word),
            Self::Whole(whole) => Value::whole(whole),
            Self::Real(real) => Value::Real(real.to_bits()),
        }
    }

    pub fn is(self, value: &Value) -> bool {
        match self {
            Self::Given(Value::Real(_)) | Self::Real(_) => self.to_f64() == Datum::Given(value).to_f64(),
            Self::Given(given) => given == value,
            other => &other.to_value() == value,
        }
    }

    #[inline]
    pub fn write(self, out: &mut Vec<u8>, style: NumberStyle, mark: u8) {
        match self {
            Self::Empty => {}
            Self::Given(value) => value.write(out, mark),
            Self::Word(_, word) => out.extend_from_slice(word.as_bytes()),
            Self::Whole(whole) => digits::write_whole(out, whole),
            Self::Real(real) => style.write(out, real, mark),
        }
    }

    pub fn text(self, style: NumberStyle) -> String {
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
