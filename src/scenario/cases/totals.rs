//! Spots a spreadsheet's row of totals, which would often pass for one more case.

use crate::error::Fault;
use crate::value::{Value, spelling};

const WORDS: [&str; 11] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "suma", "totale", "totaal", "razem"];

#[derive(Default)]
pub struct Totals {
    /// Of each field, over the values seen.
    sums: Vec<f64>,
    is_labelled: bool,
    adds_up: bool,
}

impl Totals {
    pub fn see(&mut self, place: usize, value: &Value) {
        self.sums.resize(self.sums.len().max(place + 1), 0.0);
        match value {
            Value::Text(text) => {
                let text = spelling::trimmed(text).trim_end_matches(':');
                self.is_labelled |= WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
            }
            Value::Number(number) => {
                let (number, sum) = (number.to_f64(), &mut self.sums[place]);
                self.adds_up |= (number - *sum).abs() < 1e-9 * number.abs();
                *sum += number;
            }
            _ => {}
        }
    }

    /// Call this after each case's values. A name alone is no proof, so a column must add up too.
    pub fn end_case(&mut self, cases_before: u64) -> Option<Fault> {
        let is_total = self.is_labelled && self.adds_up && cases_before >= 2;
        (self.is_labelled, self.adds_up) = (false, false);
        is_total.then(|| {
            Fault::new("this row totals the rows above it", "delete it; if it is a case, give it another label")
        })
    }
}
