//! A row key is held in a cell, as a number. These are the ways between its value and that cell.

use num_rational::{BigRational, Rational64};

use super::parameter::Parameter;
use crate::table::{Cell, Domain};
use crate::value::{Number, Value};

impl Parameter {
    /// The cell of a value that this row key has read.
    pub(crate) fn key_cell(&self, value: &Value) -> Cell {
        match (value, self.domain) {
            (Value::Word(index, _), _) => Cell::whole(usize::from(*index)),
            (Value::Number(number), _) => Cell::real(number.to_f64()),
            (Value::Text(text), Domain::Coded(code)) => (code.read)(text).ok().map(f64::from).into(),
            _ => Cell::EMPTY,
        }
    }

    /// The value that a cell of this row key stands for.
    pub(crate) fn key_value(&self, cell: Cell) -> Value {
        let Some(real) = cell.get() else { return Value::Empty };
        match self.domain {
            Domain::Words(words) => Value::Word(cell.index() as u8, words[cell.index()].0),
            Domain::Coded(code) => Value::Text((code.text)(real as u32).into()),
            _ if real.fract() == 0.0 => Value::whole(real as i64),
            _ => Value::Number(simplest_fraction(real)),
        }
    }
}

/// A short fraction whose nearest double this is, so that a key made from a parameter prints as that does.
fn simplest_fraction(real: f64) -> Number {
    let short = Rational64::approximate_float(real).map(|ratio| Number::fraction(*ratio.numer(), *ratio.denom()));
    short
        .filter(|short| short.to_f64() == real)
        .unwrap_or_else(|| BigRational::from_float(real).expect("a row key is finite").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fractional_key_comes_back_as_it_was_typed() {
        let net = Parameter::new("net", "Net win", "", Domain::Number { least: -8, most: 10 });
        for (top, bottom) in [(-1, 2), (-8, 1), (0, 1), (6, 5), (4, 3), (1_234_567, 1_000_000)] {
            let value = Value::Number(Number::fraction(top, bottom));
            assert_eq!(net.key_value(net.key_cell(&value)), value);
        }
    }
}
