//! What a summary keeps of one aggregate while a group's rows go by.

use super::formula::Statistic;
use crate::chunk::Cell;

/// Neumaier's sum, which carries along what each addition rounds away.
#[derive(Clone, Copy, Default)]
struct CompensatedSum {
    sum: f64,
    lost: f64,
}

impl CompensatedSum {
    #[inline]
    fn add(&mut self, term: f64) {
        let sum = self.sum + term;
        self.lost += if self.sum.abs() >= term.abs() { (self.sum - sum) + term } else { (term - sum) + self.sum };
        self.sum = sum;
    }

    fn total(self) -> f64 {
        self.sum + self.lost
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Accumulator {
    weights: CompensatedSum,
    /// Of the weighted values. For a spread, of the weighted squares of their distances from the mean.
    terms: CompensatedSum,
    /// The least or the greatest value so far, or for a spread the mean so far.
    running: CompensatedSum,
}

impl Accumulator {
    /// Takes in a value that is not empty, whose weight is above 0.
    #[inline]
    pub(super) fn add(&mut self, statistic: Statistic, value: f64, weight: f64) {
        let weight_before = self.weights.total();
        self.weights.add(weight);
        let extreme = &mut self.running.sum;
        match statistic {
            Statistic::Count => {}
            Statistic::Sum | Statistic::Mean | Statistic::Share => self.terms.add(weight * value),
            Statistic::Min | Statistic::Max if weight_before == 0.0 => *extreme = value,
            Statistic::Min => *extreme = extreme.min(value),
            Statistic::Max => *extreme = extreme.max(value),
            // West's update (1979). Subtracting the squared mean at the end would lose a small spread.
            Statistic::Stdev => {
                let distance = (value - self.running.sum) - self.running.lost;
                let step = distance * (weight / self.weights.total());
                self.running.add(step);
                self.terms.add(weight_before * distance * step);
            }
        }
    }

    pub(super) fn result(&self, statistic: Statistic) -> Cell {
        let (weight, total) = (self.weights.total(), self.terms.total());
        let result = match statistic {
            Statistic::Count => weight,
            Statistic::Sum => total,
            _ if weight == 0.0 => return Cell::EMPTY,
            Statistic::Min | Statistic::Max => self.running.sum,
            Statistic::Mean | Statistic::Share => total / weight,
            Statistic::Stdev => (total / weight).sqrt(),
        };
        // A sum that overflowed is NaN, which a formula would take for empty. It refuses an infinity.
        Cell::real(if result.is_nan() { f64::INFINITY } else { result })
    }
}
