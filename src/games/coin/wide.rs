//! Numbers with twice a double's digits, held as the sum of two.
//!
//! A game's length multiplies by the same chance up to a million times. In doubles, that chance's
//! rounding alone would spoil the tenth digit.

use num_rational::BigRational;
use num_traits::ToPrimitive;

/// A number that is not negative.
#[derive(Clone, Copy, Default)]
pub(super) struct Wide {
    /// The nearest double.
    pub(super) high: f64,
    low: f64,
}

impl Wide {
    pub(super) const fn exactly(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    pub(super) fn nearest(chance: &BigRational) -> Self {
        let nearest = |ratio: &BigRational| ratio.to_f64().expect("a chance is a number");
        let high = nearest(chance);
        let rounded = BigRational::from_float(high).expect("a chance is finite");
        Self { high, low: nearest(&(chance - rounded)) }
    }

    #[inline]
    pub(super) fn plus(self, other: Self) -> Self {
        let sum = self.high + other.high;
        let taken_from_other = sum - self.high;
        let lost = (self.high - (sum - taken_from_other)) + (other.high - taken_from_other);
        Self::sum_of(sum, lost + (self.low + other.low))
    }

    #[inline]
    pub(super) fn times(self, other: Self) -> Self {
        let product = self.high * other.high;
        let ((a, b), (c, d)) = (halves(self.high), halves(other.high));
        let lost = (a * c - product) + a * d + b * c + b * d;
        Self::sum_of(product, lost + (self.high * other.low + self.low * other.high))
    }

    #[inline]
    fn sum_of(large: f64, small: f64) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }
}

/// Two parts of 26 bits, whose products are exact.
#[inline]
fn halves(number: f64) -> (f64, f64) {
    let spread = number * f64::from((1 << 27) + 1);
    let upper = spread - (spread - number);
    (upper, number - upper)
}
