//! The closed form in exact fractions.
//!
//! Every figure is a short fraction plus a short multiple of one long power: the part of the first
//! turn's effect that is still unsettled after all the pairs of stones.

use num_rational::BigRational;
use num_traits::{One, Pow, Zero};

use super::closed_form::CoinEnding;
use super::lowest_terms::lowest_terms;
use super::rules::CoinRules;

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
