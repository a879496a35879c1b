//! Cumulative weights, cut into 48-bit digits so that sums of them compare exactly and quickly.
//!
//! A comparison reads the leading digit, and goes on to the next only while the difference is
//! small enough for the rest to overturn it.

use std::cmp::Ordering;
use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_rational::Ratio;
use num_traits::{ToPrimitive, Zero};

const DIGIT_BITS: u64 = 48;

/// Up to six players share an outcome, so shares are counted in sixtieths.
pub(super) const WHOLE: i8 = 60;

/// One player's share of an outcome that so many players win together.
#[inline(always)]
pub(super) fn share(players: u16) -> i8 {
    // With eight entries, a count modulo 8 needs no bounds check.
    const SHARES: [i8; 8] = [0, WHOLE, WHOLE / 2, WHOLE / 3, WHOLE / 4, WHOLE / 5, WHOLE / 6, 0];
    SHARES[usize::from(players) % 8]
}

/// All later digits of a [`MassSum`] come to less than [`WHOLE`] units of the current one, either way.
/// So two sums whose digits so far differ by more than this are in that order.
pub(super) const SLACK: i64 = 2 * WHOLE as i64;

/// Σ `times` × the weight below `at`. The positive and the negative `times` each total at most [`WHOLE`].
#[derive(Clone, Copy)]
pub(super) struct MassSum {
    pub(super) at: [u16; 4],
    pub(super) times: [i8; 4],
}

pub(super) struct Masses {
    /// The leading digit of the weight below each outcome, and last of the total.
    leading: Vec<i64>,
    /// Each weight's later digits, together.
    later: Vec<i64>,
    later_digits: usize,
    /// [`SLACK`], or 0 if the leading digits are all that there is.
    pub(super) slack: i64,
}

impl Masses {
    /// From the weight below each outcome, with the total last.
    pub(super) fn new(below: Vec<BigUint>) -> Self {
        let bits = below.last().map_or(1, BigUint::bits);
        let digits = bits.div_ceil(DIGIT_BITS) as usize;
        let mut leading = Vec::with_capacity(below.len());
        let mut later = Vec::with_capacity(below.len() * (digits - 1));
        for weight in below {
            // Shifted so that the total fills its leading digit.
            let mut bytes = (weight << (digits as u64 * DIGIT_BITS - bits)).to_bytes_le();
            bytes.resize(digits * 6, 0);
            let mut from_top = bytes
                .as_chunks()
                .0
                .iter()
                .rev()
                .map(|&[a, b, c, d, e, f]| i64::from_le_bytes([a, b, c, d, e, f, 0, 0]));
            leading.extend(from_top.next());
            later.extend(from_top);
        }
        Self { leading, later, later_digits: digits - 1, slack: if digits == 1 { 0 } else { SLACK } }
    }

    #[inline(always)]
    pub(super) fn outcomes(&self) -> u16 {
        (self.leading.len() - 1) as u16
    }

    /// The weight of some outcomes in a row.
    #[inline]
    pub(super) fn run(outcomes: Range<u16>) -> MassSum {
        MassSum { at: [outcomes.start, 0, 0, outcomes.end], times: [-WHOLE, 0, 0, WHOLE] }
    }

    /// The weight of `outcome` and all above it.
    #[inline]
    pub(super) fn at_least(&self, outcome: u16) -> MassSum {
        Self::run(outcome..self.outcomes())
    }

    /// The leading digit of the weight below `outcome`.
    #[inline(always)]
    pub(super) fn rough_below(&self, outcome: u16) -> i64 {
        self.leading[usize::from(outcome)]
    }

    /// The leading digit of a sum.
    #[inline(always)]
    pub(super) fn rough(&self, sum: MassSum) -> i64 {
        let term = |term: usize| i64::from(sum.times[term]) * self.leading[usize::from(sum.at[term])];
        term(0) + term(1) + term(2) + term(3)
    }

    #[inline]
    fn later_digit(&self, sum: MassSum, digit: usize) -> i64 {
        (0..4)
            .map(|term| i64::from(sum.times[term]) * self.later[usize::from(sum.at[term]) * self.later_digits + digit])
            .sum()
    }

    /// The exact order of two sums.
    pub(super) fn compare(&self, a: MassSum, b: MassSum) -> Ordering {
        let mut difference = self.rough(a) - self.rough(b);
        for digit in 0..self.later_digits {
            if difference.abs() > self.slack {
                break;
            }
            difference = (difference << DIGIT_BITS) + self.later_digit(a, digit) - self.later_digit(b, digit);
        }
        difference.cmp(&0)
    }

    /// Compares `a / a_whole` with `b / b_whole`, where 0/0 counts as 0.
    pub(super) fn compare_ratios(&self, a: MassSum, a_whole: MassSum, b: MassSum, b_whole: MassSum) -> Ordering {
        let [x, x_whole, y, y_whole] = [a, a_whole, b, b_whole].map(|sum| i128::from(self.rough(sum)));
        let (difference, slack) = (x * y_whole - y * x_whole, i128::from(self.slack));
        // A whole of 0 makes both products 0, which is no tie.
        let is_exact = slack == 0 && x_whole > 0 && y_whole > 0;
        if is_exact || difference.abs() > slack * (x.abs() + x_whole + y.abs() + y_whole + slack) {
            return difference.cmp(&0);
        }
        let (x, y) = (self.exact([a]), self.exact([b]));
        if x.is_zero() || y.is_zero() {
            return x.cmp(&y);
        }
        (x * self.exact([b_whole])).cmp(&(y * self.exact([a_whole])))
    }

    /// The total of some sums, in full.
    pub(super) fn exact(&self, sums: impl IntoIterator<Item = MassSum>) -> BigInt {
        let mut digits = vec![0_i128; 1 + self.later_digits];
        for sum in sums {
            digits[0] += i128::from(self.rough(sum));
            for (digit, total) in digits[1..].iter_mut().enumerate() {
                *total += i128::from(self.later_digit(sum, digit));
            }
        }
        let mut bytes = Vec::with_capacity(6 * digits.len() + 16);
        let mut carry = 0;
        for digit in digits.iter().rev() {
            carry += digit;
            bytes.extend_from_slice(&carry.to_le_bytes()[..6]);
            carry >>= DIGIT_BITS;
        }
        bytes.extend_from_slice(&carry.to_le_bytes());
        BigInt::from_signed_bytes_le(&bytes)
    }

    /// The leading digit of an amount that [`Self::exact`] gave.
    pub(super) fn leading_digit(&self, exact: BigInt) -> BigInt {
        exact >> (DIGIT_BITS * self.later_digits as u64)
    }

    /// How many rolls it takes, on average, to roll `outcome` or more, or else the highest that can come.
    pub(super) fn rolls_to_reach(&self, outcome: u16) -> f64 {
        let mut reachable = (0..=outcome).rev().map(|outcome| self.exact([self.at_least(outcome)]));
        let weight = reachable.find(|weight| !weight.is_zero()).expect("some outcome has weight");
        Ratio::new_raw(self.exact([self.at_least(0)]), weight).to_f64().unwrap_or(f64::INFINITY)
    }
}
