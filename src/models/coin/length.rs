//! The model `coin-length`: on which flip the game ends.

use super::{CoinParameters, Flipper, chance, check_fractions_fit, exact_chance, expected_flips};
use crate::declare::{keys, parameters, results};
use crate::error::{Fault, counted, with_commas};
use crate::games::coin::{self, CoinRules, FinalFlip};
use crate::games::sim::counts_below;
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};
use crate::value::Number;

/// A point's rows are in memory together.
const MOST_FLIPS: i64 = 1_000_000;

/// Without `up_to`, the rows leave out less of the chance than this, so that sums and means over them are right.
const LEFT_OUT: f64 = 1e-12;

parameters! {
    pub(crate) struct LengthParameters {
        coin: CoinParameters = group.setting_size(),
        /// The longest game that has a row. It cannot be below `stones`. Without it, the rows go on until under 1e-12
        /// is left of the chance that the game ends.
        up_to: Option<u64> = "Most flips".within(1, MOST_FLIPS).setting_size().either("up to 1 flip", "up to {} flips"),
    }
}

keys! {
    pub(crate) struct Flips {
        /// The length of the game, from `stones` to `up_to`.
        flips: u64 = "Flips".within(1, MOST_FLIPS).either("1 flip", "{} flips"),
    }
}

results! {
    pub(crate) struct CoinLength {
        /// The chance that this flip ends the game.
        chance: f64 as Chance = "Chance of ending here".with_fraction().weighing_rows(),
        /// The chance that this flip or an earlier one ends the game.
        at_most: f64 as Chance = "Chance of ending by here".with_fraction(),
        /// Who wins if this flip ends the game.
        winner: Flipper = "Winner",
    }
}

impl LengthParameters {
    /// `up_to`, or else the flip by which the game is all but sure to be over, if that is not past `most`.
    fn last_flip(&self, most: u64) -> Option<u64> {
        let rules = self.coin.clone().rules();
        self.up_to.or_else(|| match expected_flips(rules.with_chances(chance)) {
            // A game that never ends has no chance of ending left out.
            f64::INFINITY => Some(rules.stones).filter(|&flips| flips <= most),
            mean if mean > most as f64 => None,
            _ => rules.with_chances(exact_chance).flips_until(LEFT_OUT, most),
        })
    }
}

fn too_long(most: u64) -> Fault {
    let cause = format!("the game may well last past {} flips, which is the limit for this pile", with_commas(most));
    Fault::new(cause, "set `up_to` to the longest game that should have a row, or lower `stones`")
}

/// A game, followed for so many flips.
pub(crate) struct Followed {
    rules: CoinRules<Number>,
    up_to: u64,
}

impl Followed {
    /// Where a row stands among all the point's rows.
    fn index(&self, Flips { flips }: Flips) -> usize {
        (flips - self.rules.stones) as usize
    }

    fn rows(&self) -> u64 {
        self.up_to - self.rules.stones + 1
    }

    /// About how many piles are weighed, over all the flips.
    fn piles(&self) -> f64 {
        // Only the piles within some 40 standard deviations of the likeliest have a chance that a double can hold.
        let not_negligible = 40.0 * (self.up_to as f64).sqrt();
        self.up_to as f64 * not_negligible.min(self.rules.stones.min(self.rows()) as f64)
    }

    fn nanoseconds(&self) -> f64 {
        10_000.0 + 40.0 * self.up_to as f64 + 6.0 * self.piles()
    }
}

impl TypedModel for CoinLength {
    const NAME: &'static str = "coin-length";
    const ABOUT: &'static str = "How long the coin game lasts: the chance that each flip ends it, and who then wins.";

    type Parameters = LengthParameters;
    type Game = Followed;
    type Keys = Flips;

    fn most_rows(parameters: &LengthParameters, request: &Request) -> Result<u64, Fault> {
        let stones = parameters.coin.stones;
        let most = (request.max_work / stones).min(MOST_FLIPS as u64);
        let up_to = parameters.last_flip(most).ok_or_else(|| too_long(most))?;
        if up_to < stones {
            return Ok(1);
        }
        if request.wants_any_fraction() {
            check_fractions_fit("up_to", up_to)?;
        }
        let what =
            format_args!("the game's length takes {} flips × {} stones =", with_commas(up_to), with_commas(stones));
        request.check_work(what, (up_to * stones).into(), "lower `up_to` or `stones`,")?;
        Ok(up_to - stones + 1)
    }

    fn game(parameters: LengthParameters) -> Result<Followed, Fault> {
        let up_to = parameters.last_flip(MOST_FLIPS as u64).ok_or_else(|| too_long(MOST_FLIPS as u64))?;
        let coin = parameters.coin;
        if up_to < coin.stones {
            let (pile, flips) = (counted(coin.stones, "stone"), with_commas(up_to));
            let cause =
                format!("`up_to` is {flips}, but a pile of {pile} takes at least as many flips as it has stones");
            return Err(Fault::new(cause, "raise `up_to`, or lower `stones`"));
        }
        Ok(Followed { rules: coin.rules(), up_to })
    }

    fn list_rows(game: &Followed, mut add: impl FnMut(Flips)) {
        (game.rules.stones..=game.up_to).for_each(|flips| add(Flips { flips }));
    }

    fn cost(game: &Followed, request: &Request) -> Cost {
        let exact = 150.0 * game.piles() + 10_000.0 * game.rows() as f64;
        Cost::own(game.nanoseconds() + if request.wants_any_fraction() { exact } else { 0.0 })
    }

    fn draws_per_trial(game: &Followed, _: &[Flips]) -> f64 {
        expected_flips(game.rules.with_chances(chance)).min(game.up_to as f64)
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, _: &mut Cache) {
        for job in jobs {
            let game = &job.game;
            let progress = job.progress.of(game.nanoseconds());
            let lengths = game.rules.with_chances(exact_chance).lengths(game.up_to, progress);
            for mut row in job.rows.each() {
                let FinalFlip { chance, at_most } = lengths[game.index(row.keys)];
                let winner = if game.rules.alice_wins_on(row.keys.flips) { Flipper::Alice } else { Flipper::Bob };
                row.set(Self { chance, at_most, winner });
            }
        }
    }

    fn add_fractions(job: &mut Job<Self>, _: &Request, _: &mut Cache) {
        let game = &job.game;
        let lengths = game.rules.with_chances(exact_chance).exact_lengths(game.up_to);
        for mut row in job.rows.each() {
            let FinalFlip { chance, at_most } = lengths[game.index(row.keys)].clone();
            row.set_fraction(Self::chance, chance);
            row.set_fraction(Self::at_most, at_most);
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, _: &mut Cache) {
        let game = &job.game;
        let (rules, mut stream) = (game.rules.with_chances(chance), trials.seed.stream(&[]));
        let games = (0..trials.count).filter_map(|_| coin::play(&rules, game.up_to, &mut stream));
        let before = counts_below(game.rows() as usize, games.map(|(_, flips)| game.index(Flips { flips })));
        for mut row in job.rows.each() {
            let index = game.index(row.keys);
            row.set_played_share(Self::chance, trials.share(before[index + 1] - before[index]));
            row.set_played_share(Self::at_most, trials.share(before[index + 1]));
        }
    }
}
