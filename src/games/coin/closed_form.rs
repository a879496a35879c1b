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
use num_traits::{FromPrimitive, NumRef, One, Pow, Zero};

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

/// Doubles, or exact fractions.
trait Real: Clone + PartialOrd + NumRef + FromPrimitive {}

impl Real for f64 {}

impl Real for BigRational {}

/// The chances that the first and the second player flip next.
type NextFlip<T> = [T; 2];

/// One stone, by the chances that the first and the second player's flip takes it.
struct Stone<T> {
    first: Chance<T>,
    second: Chance<T>,
    /// The chance that it goes within two flips.
    goes: T,
}

impl<T: Real> Stone<T> {
    fn new([first, second]: [Chance<T>; 2]) -> Self {
        Self { goes: first.no.clone() * &second.yes + &first.yes, first, second }
    }

    fn turn_after(&self, [first, second]: NextFlip<T>) -> NextFlip<T> {
        [
            (first.clone() * &self.first.no + &second) * &self.second.yes / &self.goes,
            (second * &self.second.no + first) * &self.first.yes / &self.goes,
        ]
    }

    fn flips(&self, [first, second]: &NextFlip<T>) -> T {
        ((T::one() + &self.first.no) * first + (T::one() + &self.second.no) * second) / &self.goes
    }
}

/// The pile of a game that ends.
struct Pile<T> {
    stones: u64,
    top: Stone<T>,
    next: Stone<T>,
    /// Each pair of stones brings the turn nearer to `steady`, by `ratio`.
    steady: NextFlip<T>,
    ratio: T,
}

impl<T: Real> Pile<T> {
    /// `None` if the game never ends. It ends for certain or not at all.
    #[inline(always)]
    fn new(rules: &CoinRules<Chance<T>>) -> Option<Self> {
        let (takes, stones) = (rules.takes(), rules.stones);
        let (top, next) = (Stone::new(takes.clone()), Stone::new(takes.map(Chance::reversed)));
        if top.goes.is_zero() || (stones > 1 && next.goes.is_zero()) {
            return None;
        }
        let (mut steady, mut ratio) = ([T::one(), T::zero()], T::zero());
        if stones > 1 {
            let alone = [top.first.yes.clone() * &top.second.no, top.second.yes.clone() * &top.first.no];
            let either = alone[0].clone() + &alone[1];
            ratio = alone[0].clone() * &alone[1] / (top.goes.clone() * &next.goes);
            steady = alone.map(|chance| chance / &either);
        }
        Some(Self { stones, top, next, steady, ratio })
    }

    /// Who would flip after the last stone, and the mean number of flips, where `unsettled` stands for `ratio^pairs`.
    #[inline(always)]
    fn end(&self, unsettled: T, count_flips: bool) -> (NextFlip<T>, T) {
        let Self { stones, top, next, steady, ratio } = self;
        let (settled, mut flips) = (T::one() - &unsettled, T::zero());
        if count_flips && *stones > 1 {
            // The flips are as if this many pairs began on the first turn, and the rest on the steady one.
            let early_pairs = settled.clone() / (T::one() - ratio);
            let steady_pairs = T::from_u64(stones / 2).expect("a pile is a number") - &early_pairs;
            let for_pair = |turn: NextFlip<T>| top.flips(&turn) + next.flips(&top.turn_after(turn));
            flips = steady_pairs * for_pair(steady.clone()) + early_pairs * for_pair([T::one(), T::zero()]);
        }
        let turn = [unsettled * &steady[1] + &steady[0], settled * &steady[1]];
        if stones % 2 == 0 {
            return (turn, flips);
        }
        flips = if count_flips { flips + top.flips(&turn) } else { flips };
        (top.turn_after(turn), flips)
    }
}

impl<T> CoinEnding<T> {
    /// Whoever would flip next did not take the last stone.
    fn new<C>(rules: &CoinRules<C>, [first, second]: NextFlip<T>, expected_flips: T) -> Self {
        let (alice_wins, bob_wins) = if rules.alice_wins_on(1) { (second, first) } else { (first, second) };
        Self { alice_wins, bob_wins, expected_flips }
    }
}

impl CoinRules {
    /// `None` if the game never ends.
    #[inline(always)]
    pub fn solve(&self, count_flips: bool) -> Option<CoinEnding> {
        let pile = Pile::new(self)?;
        let (turn, flips) = pile.end(power(pile.ratio, self.stones / 2), count_flips);
        Some(CoinEnding::new(self, turn.map(|chance| chance.min(1.0)), flips))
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

impl CoinRules<Chance<BigRational>> {
    /// In lowest terms, or `None` if the game never ends. The digits grow in step with the pile.
    pub fn solve(&self) -> Option<CoinEnding<BigRational>> {
        let (pile, pairs) = (Pile::new(self)?, self.stones / 2);
        let (settled, unsettled) = (pile.end(BigRational::zero(), true), pile.end(BigRational::one(), true));
        let first = part_way(&settled.0[0], &unsettled.0[0], &pile.ratio, pairs);
        let second = BigRational::new_raw(first.denom() - first.numer(), first.denom().clone());
        Some(CoinEnding::new(self, [first, second], part_way(&settled.1, &unsettled.1, &pile.ratio, pairs)))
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
