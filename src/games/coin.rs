//! The coin game in closed form, for any size of pile.
//!
//! Both players want the top stone on every other stone, so the game repeats in pairs of stones.
//! Each pair shrinks the distance to a steady state by a ratio of at most 1/9.

/// A chance beside its complement. Each is rounded from the exact value, since one taken from the
/// other would lose digits.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    /// That it happens.
    pub yes: f64,
    /// That it does not.
    pub no: f64,
}

impl Chance {
    fn reversed(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

/// One game.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The pile, at least 1.
    pub stones: u64,
    /// That Alice's flip lands as she wishes.
    pub alice: Chance,
    /// That Bob's flip lands as he wishes.
    pub bob: Chance,
    /// Whether Alice flips first.
    pub alice_first: bool,
    /// Whether taking the last stone wins.
    pub last_stone_wins: bool,
    /// Whether a player whose wishes mostly fail wishes for the other side.
    pub informed: bool,
}

/// How a game that is sure to end does so.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    /// The chance that Alice wins.
    pub alice_wins: f64,
    /// The chance that Bob wins.
    pub bob_wins: f64,
    /// The mean number of flips, or 0 if it was not asked for.
    pub expected_flips: f64,
}

/// The chances that the first and the second player flip next.
type Turn = (f64, f64);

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

    fn turn_after(self, (first, second): Turn) -> Turn {
        let goes = self.goes();
        (
            self.second.yes * (self.first.no * first + second) / goes,
            self.first.yes * (first + self.second.no * second) / goes,
        )
    }

    fn flips(self, (first, second): Turn) -> f64 {
        (first * (1.0 + self.first.no) + second * (1.0 + self.second.no)) / self.goes()
    }

    fn flips_with_next(self, turn: Turn) -> f64 {
        self.flips(turn) + self.next().flips(self.turn_after(turn))
    }
}

impl Rules {
    /// Whether both players wish to take the top stone.
    #[inline]
    pub fn wants_top_stone(&self) -> bool {
        (self.stones % 2 == 1) == self.last_stone_wins
    }

    /// `None` if the game never ends. It ends for certain or not at all.
    #[inline(always)]
    pub fn solve(&self, count_flips: bool) -> Option<Ending> {
        let takes = |skill: Chance| {
            let skill = if self.informed && skill.yes < skill.no { skill.reversed() } else { skill };
            if self.wants_top_stone() { skill } else { skill.reversed() }
        };
        let (first, second) = if self.alice_first { (self.alice, self.bob) } else { (self.bob, self.alice) };
        let top = Stone { first: takes(first), second: takes(second) };
        let pairs = self.stones / 2;
        if top.goes() == 0.0 || (pairs > 0 && top.next().goes() == 0.0) {
            return None;
        }

        let (mut turn, mut flips) = ((1.0, 0.0), 0.0);
        if pairs > 0 {
            let (first_alone, second_alone) = (top.first.yes * top.second.no, top.second.yes * top.first.no);
            let steady = (first_alone / (first_alone + second_alone), second_alone / (first_alone + second_alone));
            let ratio = first_alone * second_alone / (top.goes() * top.next().goes());
            let unsettled = power(ratio, pairs);
            if count_flips {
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
        let (alice_wins, bob_wins) = if self.alice_first == self.last_stone_wins {
            (first_took_last, second_took_last)
        } else {
            (second_took_last, first_took_last)
        };
        Some(Ending { alice_wins, bob_wins, expected_flips: flips })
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
