use std::fmt;

use super::style::{NumberFormat, NumberStyle};
use crate::value::{Number, Value, digits};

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
    #[inline]
    pub(crate) fn of(value: &'a Value) -> Self {
        match value {
            Value::Empty => Self::Empty,
            Value::Real(bits) => Self::Real(f64::from_bits(*bits)),
            _ => Self::Given(value),
        }
    }

    /// `None` for all that is not a finite number, `infinite` included.
    #[inline]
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
    #[inline]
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
    #[inline]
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
