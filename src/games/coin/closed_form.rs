//! The coin game in closed form, for any size of pile.
//!
//! Both players want the top stone on every other stone, so the game repeats in pairs of stones.
//! Each pair shrinks the distance to a steady state by a ratio of at most 1/9.

use super::rules::{Chance, CoinRules};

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
