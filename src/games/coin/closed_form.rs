//! The coin game in closed form, for any size of pile, in doubles and in exact fractions.
//!
//! Let `a` and `b` be the chances that the first and the second player's flip takes the top stone. Both want every other
//! stone, so the game repeats in pairs of stones, and the chance `t` that the first player flips next obeys
//!
//! ```text
//! t after n pairs = steady + (1 − steady) × ratio^n
//! steady = a(1 − b) / (a(1 − b) + b(1 − a))        ratio = a(1 − a) b(1 − b) / ((a + b − ab)(1 − ab))
//! ```
//!
//! With fair coins `steady` is 1/2 and `ratio` is 1/9, its greatest. After two stones `t` is 5/9, and whoever would flip
//! next did not take the last stone, so the first player wins 4/9.
//!
//! So every exact figure is a short fraction plus a short multiple of one long power.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Pow, Zero};

use super::{Chance, CoinRules};

/// How a game that is sure to end does so.
#[derive(Clone, Copy, Debug)]
pub struct CoinEnding<T = f64> {
    /// The chance that Alice wins.
    pub alice_wins: T,
    /// The chance that Bob wins.
    pub bob_wins: T,
    /// The mean number of flips, or 0 if it was not asked for.
    pub expected_flips: T,
}

impl<T> CoinEnding<T> {
    /// From the chances that the first player, and that the second, takes the last stone.
    #[inline(always)]
    pub(super) fn new<C>(rules: &CoinRules<C>, [first, second]: [T; 2], expected_flips: T) -> Self {
        let (alice_wins, bob_wins) = if rules.alice_wins_on(1) { (first, second) } else { (second, first) };
        Self { alice_wins, bob_wins, expected_flips }
    }
}

/// The chances that the first and the second player flip next.
type NextFlip = (f64, f64);

/// One stone, by the chances that the first and the second player's flip takes it.
#[derive(Clone, Copy)]
struct Stone {
    first: Chance,
    second: Chance,
}

impl Stone {
    fn next(self) -> Self {
        Self { first: self.first.reversed(), second: self.second.reversed() }
    }

    /// The chance that it goes within two flips.
    fn goes(self) -> f64 {
        self.first.yes + self.first.no * self.second.yes
    }

    fn turn_after(self, (first, second): NextFlip) -> NextFlip {
        let goes = self.goes();
        (
            self.second.yes * (self.first.no * first + second) / goes,
            self.first.yes * (first + self.second.no * second) / goes,
        )
    }

    fn flips(self, (first, second): NextFlip) -> f64 {
        (first * (1.0 + self.first.no) + second * (1.0 + self.second.no)) / self.goes()
    }

    fn flips_with_next(self, turn: NextFlip) -> f64 {
        self.flips(turn) + self.next().flips(self.turn_after(turn))
    }
}

impl CoinRules {
    /// `None` if the game never ends. It ends for certain or not at all.
    #[inline(always)]
    pub fn solve(&self, count_flips: bool) -> Option<CoinEnding> {
        let takes = |&control: &Chance| {
            let control = if self.informed && control.yes < control.no { control.reversed() } else { control };
            if self.wants_top_of(self.stones) { control } else { control.reversed() }
        };
        let [first, second] = self.in_turn();
        let top = Stone { first: takes(first), second: takes(second) };
        let pairs = self.stones / 2;
        if top.goes() == 0.0 || (pairs > 0 && top.next().goes() == 0.0) {
            return None;
        }

        let (mut turn, mut flips) = ((1.0, 0.0), 0.0);
        if pairs > 0 {
            // Each pair of stones brings the turn nearer to `steady`, by `ratio`.
            let (first_alone, second_alone) = (top.first.yes * top.second.no, top.second.yes * top.first.no);
            let steady = (first_alone / (first_alone + second_alone), second_alone / (first_alone + second_alone));
            let ratio = first_alone * second_alone / (top.goes() * top.next().goes());
            let unsettled = power(ratio, pairs);
            if count_flips {
                // The flips are as if this many pairs began on the first turn, and the rest on the steady one.
                let early_pairs = (1.0 - unsettled) / (1.0 - ratio);
                flips = (pairs as f64 - early_pairs) * top.flips_with_next(steady)
                    + early_pairs * top.flips_with_next(turn);
            }
            turn = (steady.0 + steady.1 * unsettled, steady.1 * (1.0 - unsettled));
        }
        if self.stones % 2 == 1 {
            flips += if count_flips { top.flips(turn) } else { 0.0 };
            turn = top.turn_after(turn);
        }

        // Whoever would flip next did not take the last stone.
        let (second_took_last, first_took_last) = (turn.0.min(1.0), turn.1.min(1.0));
        Some(CoinEnding::new(self, [first_took_last, second_took_last], flips))
    }
}

/// `ratio^exponent` for a ratio of at most 1/9, by squaring: `powi` differs between platforms.
#[inline]
fn power(mut ratio: f64, mut exponent: u64) -> f64 {
    // The result is added to 1 or to a steady chance above 1e-130, so less than this is lost.
    const NEGLIGIBLE: f64 = 1e-150;
    let mut product = 1.0;
    loop {
        if exponent % 2 == 1 {
            product *= ratio;
        }
        exponent /= 2;
        if exponent == 0 {
            return product;
        }
        ratio *= ratio;
        if ratio < NEGLIGIBLE {
            return 0.0;
        }
    }
}

/// One stone, by the chances that the first and the second player's flip takes it. A `turn` is the
/// chance that the first player flips next.
struct ExactStone {
    first: BigRational,
    second: BigRational,
    /// The chance that it goes within two flips.
    goes: BigRational,
}

impl ExactStone {
    fn new(first: BigRational, second: BigRational) -> Self {
        let goes = &first + &second - &first * &second;
        Self { first, second, goes }
    }

    fn turn_after(&self, turn: &BigRational) -> BigRational {
        &self.second * not(&(&self.first * turn)) / &self.goes
    }

    fn flips(&self, turn: &BigRational) -> BigRational {
        let first_flip_misses = turn * not(&self.first) + not(turn) * not(&self.second);
        (first_flip_misses + BigRational::one()) / &self.goes
    }
}

fn not(chance: &BigRational) -> BigRational {
    BigRational::one() - chance
}

impl CoinRules<BigRational> {
    /// In lowest terms, or `None` if the game never ends. The digits grow in step with the pile.
    pub fn solve(&self) -> Option<CoinEnding<BigRational>> {
        let [[first_top, first_next], [second_top, second_next]] = self.takes();
        let (top, next) = (ExactStone::new(first_top, second_top), ExactStone::new(first_next, second_next));
        let pairs = self.stones / 2;
        if top.goes.is_zero() || (pairs > 0 && next.goes.is_zero()) {
            return None;
        }

        // Each pair of stones takes the turn from `steady + d` to `steady + ratio × d`.
        let (mut steady, mut ratio) = (BigRational::one(), BigRational::zero());
        if pairs > 0 {
            let (first_alone, second_alone) = (&top.first * &next.second, &top.second * &next.first);
            steady = &first_alone / (&first_alone + &second_alone);
            ratio = first_alone * second_alone / (&top.goes * &next.goes);
        }
        let flips_for_pair = |turn: &BigRational| top.flips(turn) + next.flips(&top.turn_after(turn));

        // The last turn and the flips, if so much were left unsettled.
        let figures = |unsettled: BigRational| {
            let (mut turn, mut flips) = (&steady + not(&steady) * &unsettled, BigRational::zero());
            if pairs > 0 {
                let early_pairs = not(&unsettled) / not(&ratio);
                let steady_pairs = BigRational::from_integer(pairs.into()) - &early_pairs;
                flips = steady_pairs * flips_for_pair(&steady) + early_pairs * flips_for_pair(&BigRational::one());
            }
            if self.stones % 2 == 1 {
                flips += top.flips(&turn);
                turn = top.turn_after(&turn);
            }
            (turn, flips)
        };
        let (settled_turn, settled_flips) = figures(BigRational::zero());
        let (unsettled_turn, unsettled_flips) = figures(BigRational::one());

        // Whoever would flip next did not take the last stone.
        let second_took_last = part_way(&settled_turn, &unsettled_turn, &ratio, pairs);
        let (share, whole) = (second_took_last.numer(), second_took_last.denom());
        let first_took_last = BigRational::new_raw(whole - share, whole.clone());
        let expected_flips = part_way(&settled_flips, &unsettled_flips, &ratio, pairs);
        Some(CoinEnding::new(self, [first_took_last, second_took_last], expected_flips))
    }
}

/// `from + (to − from) × ratio^exponent`
fn part_way(from: &BigRational, to: &BigRational, ratio: &BigRational, exponent: u64) -> BigRational {
    let distance = to - from;
    let [power_top, power_bottom] = [ratio.numer(), ratio.denom()].map(|part| Pow::pow(part, exponent));
    let short_bottom = from.denom() * distance.denom();
    let top = from.numer() * distance.denom() * &power_bottom + distance.numer() * from.denom() * power_top;
    lowest_terms(top, &short_bottom * power_bottom, &(short_bottom * ratio.denom()))
}

/// `top / bottom` in lowest terms, where every prime factor of `bottom` divides `base`.
///
/// Euclid's algorithm on the two long numbers would take time in the square of their length.
pub(super) fn lowest_terms(mut top: BigInt, mut bottom: BigInt, base: &BigInt) -> BigRational {
    if top.is_zero() {
        return BigRational::zero();
    }
    loop {
        let in_top = (&top % base).gcd(base);
        let common = (&bottom % &in_top).gcd(&in_top);
        if common.is_one() {
            return BigRational::new_raw(top, bottom);
        }
        top /= &common;
        bottom /= &common;
    }
}
