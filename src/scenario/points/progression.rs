//! The exact values of a range, which are never listed.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::value::Number;

/// The values `(first + i × step) / denominator`.
pub(crate) struct Progression {
    first: BigInt,
    step: BigInt,
    denominator: BigInt,
    pub(crate) len: u64,
    /// The same three, if every numerator fits.
    small: Option<[i64; 3]>,
}

impl Progression {
    pub(crate) fn new(from: &BigRational, step: &BigRational, len: u64) -> Self {
        let denominator = from.denom().lcm(step.denom());
        let [first, step] = [from, step].map(|ratio| ratio.numer() * (&denominator / ratio.denom()));
        let small =
            || (&first + &step * len).to_i64().and(Some([first.to_i64()?, step.to_i64()?, denominator.to_i64()?]));
        Self { small: small(), first, step, denominator, len }
    }

    #[inline]
    pub(crate) fn get(&self, index: u64) -> Number {
        match self.small {
            Some([first, step, denominator]) => Number::fraction(first + index as i64 * step, denominator),
            None => BigRational::new(&self.first + &self.step * index, self.denominator.clone()).into(),
        }
    }

    pub(crate) fn find(&self, number: &Number) -> Option<u64> {
        let index = (number.to_ratio() * &self.denominator - &self.first) / &self.step;
        index.is_integer().then(|| index.to_integer().to_u64()).flatten().filter(|&index| index < self.len)
    }

    /// The least value that both hold, by the Chinese remainder theorem.
    pub(crate) fn shared_with(&self, other: &Self) -> Option<Number> {
        let (first, step) = (&self.first * &other.denominator, &self.step * &other.denominator);
        let (other_first, other_step) = (&other.first * &self.denominator, &other.step * &self.denominator);
        let common = step.extended_gcd(&other_step);
        let (times, remainder) = (&other_first - &first).div_rem(&common.gcd);
        let period = &step / &common.gcd * &other_step;
        let start = first.clone().max(other_first);
        let least = &start + (first + step * common.x * times - &start).mod_floor(&period);
        let least = Number::from(BigRational::new(least, &self.denominator * &other.denominator));
        (remainder.is_zero() && self.find(&least).is_some() && other.find(&least).is_some()).then_some(least)
    }
}
