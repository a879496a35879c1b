//! The roll's weights, in the forms that make sums of them quick to compare, and still exact.
//!
//! Cumulative weights are cut into 48-bit digits. A comparison reads the leading digit, and goes on to the next only
//! while the difference is small enough for the rest to overturn it.
//!
//! A midpoint is given doubled, as the sum of the two picks beside it.

use std::cmp::Ordering;
use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{One, ToPrimitive, Zero};

use super::Indifferent;
use super::board::Group;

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
    pub(super) fn run(outcomes: Range<u16>) -> MassSum {
        MassSum { at: [outcomes.start, 0, 0, outcomes.end], times: [-WHOLE, 0, 0, WHOLE] }
    }

    /// The weight of `outcome` and all above it.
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

/// The weight between two midpoints. An outcome right on one is shared with the players on its other side.
#[inline(always)]
pub(super) fn between(low: u16, high: u16, [below, own, above]: [u16; 3]) -> MassSum {
    let [on_low, inside, on_high] = [share(own + below), share(own), share(own + above)];
    MassSum {
        at: [low.div_ceil(2), low / 2 + 1, high.div_ceil(2), high / 2 + 1],
        times: [-on_low, on_low - inside, inside - on_high, on_high],
    }
}

/// The rough weight that a player who is alone on a number wins is `until` less `from`.
///
/// Each table has a row for each count of players on the neighbouring number, from nobody up, and in
/// it an entry for each midpoint.
#[derive(Default)]
pub(super) struct Midpoints {
    starts: Vec<i64>,
    ends: Vec<i64>,
    row_len: usize,
}

impl Midpoints {
    pub(super) fn new(masses: &Masses, most_on_one_number: u16) -> Self {
        let last = 2 * (masses.outcomes() - 1);
        let (row_len, all) = (usize::from(last) + 1, masses.rough(masses.at_least(0)));
        let (mut starts, mut ends) = (vec![0; row_len], vec![all; row_len]);
        for others in 1..=most_on_one_number {
            starts.extend((0..=last).map(|midpoint| all - masses.rough(between(midpoint, last, [others, 1, 0]))));
            ends.extend((0..=last).map(|midpoint| masses.rough(between(0, midpoint, [0, 1, others]))));
        }
        Self { starts, ends, row_len }
    }

    /// The rough weight below all that `pick` wins.
    #[inline(always)]
    pub(super) fn from(&self, below: Group, pick: u16) -> i64 {
        self.starts[usize::from(below.count) * self.row_len + usize::from(below.pick + pick)]
    }

    /// The rough weight that `pick` wins, and all below it.
    #[inline(always)]
    pub(super) fn until(&self, pick: u16, above: Group) -> i64 {
        self.ends[usize::from(above.count) * self.row_len + usize::from(pick + above.pick)]
    }

    #[inline(always)]
    pub(super) fn won(&self, below: Group, pick: u16, above: Group) -> i64 {
        self.until(pick, above) - self.from(below, pick)
    }

    /// The rows of `from` and `until`, for so many players below and above.
    pub(super) fn rows(&self, below: u16, above: u16) -> (&[i64], &[i64]) {
        let row = |players: u16| usize::from(players) * self.row_len..usize::from(players + 1) * self.row_len;
        (&self.starts[row(below)], &self.ends[row(above)])
    }
}

/// Where the weights only fall or only rise. Between two lone players, the nearest pick wins a stretch of the same
/// length wherever it stands. So on a slope the best pick is the free number at the heavier end, and needs no search.
///
/// For each outcome, this holds where the slope that reaches it begins. Level ground counts as sloping
/// towards the end that a player takes of equally good picks.
#[derive(Default)]
pub(super) struct Slopes {
    falls_from: Vec<u16>,
    rises_from: Vec<u16>,
}

impl Slopes {
    pub(super) fn new(masses: &Masses, indifferent: Indifferent) -> Self {
        let mut slopes = Self { falls_from: vec![0], rises_from: vec![0] };
        let (mut fall_began, mut rise_began) = (0, 0);
        for outcome in 1..masses.outcomes() {
            let step = masses.compare(Masses::run(outcome..outcome + 1), Masses::run(outcome - 1..outcome));
            match (step, indifferent) {
                (Ordering::Less, _) | (Ordering::Equal, Indifferent::Lowest) => rise_began = outcome,
                (Ordering::Greater, _) | (Ordering::Equal, Indifferent::Highest) => fall_began = outcome,
                (Ordering::Equal, Indifferent::Random) => (fall_began, rise_began) = (outcome, outcome),
            }
            slopes.falls_from.push(fall_began);
            slopes.rises_from.push(rise_began);
        }
        slopes
    }

    /// Whether the lowest free number is the one to pick between these neighbours, and also between
    /// any higher lone neighbour and `above`.
    #[inline(always)]
    pub(super) fn favour_lowest(&self, below: Group, above: Group) -> bool {
        above.is_nobody() || (are_alone(below, above) && self.falls_from[usize::from(above.pick)] <= below.pick)
    }

    /// Whether the highest free number is the one to pick between these neighbours, and also between
    /// `below` and any lower lone neighbour.
    #[inline(always)]
    pub(super) fn favour_highest(&self, below: Group, above: Group) -> bool {
        below.is_nobody() || (are_alone(below, above) && self.rises_from[usize::from(above.pick)] <= below.pick)
    }

    /// Whether the whole roll is one slope.
    pub(super) fn are_one(&self) -> bool {
        self.falls_from.last() == Some(&0) || self.rises_from.last() == Some(&0)
    }
}

#[inline(always)]
fn are_alone(below: Group, above: Group) -> bool {
    below.count == 1 && above.count == 1
}

const KEPT_BITS: u64 = 62;

/// What [`Tails::share`] gives for all of a tail.
pub(super) const WHOLE_TAIL: i64 = 1 << 48;

/// The weight of an outcome and all above it.
struct Tail {
    /// Its first [`KEPT_BITS`] bits.
    leading: i64,
    bits: u32,
    /// [`WHOLE_TAIL`] over `leading`, or 0 for a tail with no weight.
    scale: f64,
}

/// Rough chances under a reroll, where a pick's weight is a share of the weight from the lowest pick up. That can be
/// too small a part of the total for a double, so each tail keeps its own leading bits and its own length.
#[derive(Default)]
pub(super) struct Tails(Vec<Tail>);

impl Tails {
    /// From the weight below each outcome, with the total last.
    pub(super) fn new(below: &[BigUint]) -> Self {
        let total = &below[below.len() - 1];
        let tail = |below: &BigUint| {
            let weight = total - below;
            let bits = weight.bits();
            let leading = ((weight << KEPT_BITS) >> bits).to_i64().expect("62 bits fit");
            let scale = if leading == 0 { 0.0 } else { WHOLE_TAIL as f64 / leading as f64 };
            Tail { leading, bits: bits as u32, scale }
        };
        Self(below.iter().map(tail).collect())
    }

    /// The part of the tail at `lowest` that lies in `from..until`. It is out by less than 1.1.
    #[inline(always)]
    pub(super) fn share(&self, from: u16, until: u16, lowest: u16) -> i64 {
        let whole = &self.0[usize::from(lowest)];
        let aligned = |outcome: u16| {
            let tail = &self.0[usize::from(outcome)];
            tail.leading >> (whole.bits - tail.bits).min(63)
        };
        ((aligned(from) - aligned(until)) as f64 * whole.scale) as i64
    }
}

/// A fraction that is never reduced: most are compared once and dropped.
#[derive(Clone)]
pub(super) struct Unreduced {
    pub(super) top: BigInt,
    pub(super) bottom: BigInt,
}

impl Unreduced {
    pub(super) fn zero() -> Self {
        Self { top: BigInt::zero(), bottom: BigInt::one() }
    }

    /// The sum. Adding 0 changes nothing, even if it is the 0/0 of a reroll that nobody can win.
    pub(super) fn plus(self, other: &Self) -> Self {
        if other.top.is_zero() {
            return self;
        }
        if self.top.is_zero() {
            return other.clone();
        }
        if self.bottom == other.bottom {
            return Self { top: self.top + &other.top, ..self };
        }
        let common = self.bottom.gcd(&other.bottom);
        let (own_factor, other_factor) = (&other.bottom / &common, &self.bottom / &common);
        Self { top: self.top * &own_factor + &other.top * other_factor, bottom: self.bottom * own_factor }
    }

    pub(super) fn divided_by(self, count: usize) -> Self {
        Self { bottom: self.bottom * count, ..self }
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        (&self.top * &other.bottom).cmp(&(&other.top * &self.bottom))
    }
}
