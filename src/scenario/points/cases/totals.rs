//! Spots a spreadsheet's row of totals, which would often pass for one more case.

use crate::error::Fault;
use crate::value::{Value, spelling};

const WORDS: [&str; 11] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "suma", "totale", "totaal", "razem"];

#[derive(Default)]
pub(super) struct Totals {
    /// Of each column, over the cases seen.
    sums: Vec<f64>,
    cases: u64,
}

impl Totals {
    /// A name alone is no proof, so a column must add up too.
    pub(super) fn add_case(&mut self, values: &[Value]) -> Option<Fault> {
        self.sums.resize(values.len(), 0.0);
        let (mut is_labelled, mut adds_up) = (false, false);
        for (value, sum) in values.iter().zip(&mut self.sums) {
            match value {
                Value::Text(text) => {
                    let text = spelling::trimmed(text).trim_end_matches(':');
                    is_labelled |= WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
                }
                Value::Number(number) => {
                    let number = number.to_f64();
                    adds_up |= (number - *sum).abs() < 1e-9 * number.abs();
                    *sum += number;
                }
                _ => {}
            }
        }
        self.cases += 1;
        (is_labelled && adds_up && self.cases > 2).then(|| {
            Fault::new("this row totals the rows above it", "delete it; if it is a case, give it another label")
        })
    }
}
