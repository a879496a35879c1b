//! A counter at a table with real cards, and tallies of what comes of it.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::plays::Counter;
use super::shoe::Depths;
use super::terms::insurance_net;
use crate::games::blackjack::sim::{Pack, Seat};
use crate::games::blackjack::{Count, DealerEnding, LiveHand, Rank};
use crate::games::sim::{Estimate, Stream};

/// One round, as it was played.
#[derive(Clone, Copy, Debug)]
pub struct PlayedRound {
    /// As it started.
    pub count: i64,
    /// The player's two cards and the upcard.
    pub cards: [Rank; 3],
    /// The dealer's hand, played out even if no hand waited for it.
    pub dealer: Count,
    /// Per first bet, insurance included.
    pub gain: f64,
}

impl Counter {
    /// Deals whole shoes, two at least, until so many rounds are played. `record` enters each in the ledger.
    pub fn play<Key>(
        &self,
        (depths, rounds): (Depths, u64),
        stream: Stream,
        mut record: impl FnMut(&PlayedRound, &mut Ledger<Key>),
    ) -> Ledger<Key> {
        let (mut pack, depths, tags) = (Pack::new(&self.shoe.shoe, &[], stream), depths.range(), self.shoe.system.tags);
        let (mut ledger, mut played) = (Ledger { totals: FxHashMap::default(), rounds: [0.0; LOTS], shoes: 0 }, 0);
        while played < rounds || ledger.shoes < 2 {
            pack.gather();
            let mut tag_sum = (0..depths.start).map(|_| tags[pack.deal()]).sum();
            while let depth = pack.dealt().len()
                && depth < depths.end
            {
                record(&self.round(&mut pack, tag_sum), &mut ledger);
                tag_sum += pack.dealt()[depth..].iter().map(|&rank| tags[usize::from(rank)]).sum::<i32>();
                ledger.rounds[ledger.shoes % LOTS] += 1.0;
                played += 1;
            }
            ledger.shoes += 1;
        }
        ledger
    }

    fn round(&self, pack: &mut Pack, tag_sum: i32) -> PlayedRound {
        let (game, depth) = (&self.game, pack.dealt().len());
        let (first, upcard, second, hole) = (pack.deal(), pack.deal(), pack.deal(), pack.deal());
        let (cards, dealer) = ([first, second, upcard], [upcard, hole]);
        let shown: i32 = cards.iter().map(|&rank| self.shoe.system.tags[rank]).sum();
        let plays = self.plays.at_count(self.shoe.count(depth + cards.len(), tag_sum + shown), upcard);

        // The cards that play the dealer's hand out go back unseen, so the round is as it would have been.
        let played_out = pack.finish_dealer(dealer, game.setup.soft_17);
        pack.gather_after(depth + 4);

        let action = plays.first_action(game, [first, second], upcard).expect("these cards were dealt");
        let decide = |hand, stake| plays.action(game, hand, stake, upcard);
        let gain = Seat { setup: &game.setup, pack, dealer, decide }.play(LiveHand::of_two(first, second), action).gain;
        let insurance = if plays.insures() { insurance_net(DealerEnding::of(played_out).index()) } else { 0.0 };
        PlayedRound { count: self.shoe.count(depth, tag_sum), cards, dealer: played_out, gain: gain + insurance }
    }
}

/// The rounds of one shoe share their count, so only whole shoes are independent. They are tallied in so many lots.
const LOTS: usize = 256;

/// What was entered under a key.
#[derive(Clone, Copy)]
pub struct Totals {
    /// All the rounds dealt, entered or not.
    pub rounds: f64,
    /// The sum of the weights.
    pub weight: f64,
    /// The sum of the values.
    pub value: f64,
    /// The sum of their squares.
    pub square: f64,
}

/// Tallies rounds under keys.
pub struct Ledger<Key> {
    /// By lot: the weights, the values and their squares.
    totals: FxHashMap<Key, Box<[[f64; 3]; LOTS]>>,
    rounds: [f64; LOTS],
    shoes: usize,
}

impl<Key: Eq + Hash> Ledger<Key> {
    /// Enters a round under a key.
    pub fn add(&mut self, key: Key, weight: f64, value: f64) {
        let totals = &mut self.totals.entry(key).or_insert_with(|| Box::new([[0.0; 3]; LOTS]))[self.shoes % LOTS];
        *totals = [totals[0] + weight, totals[1] + value, totals[2] + value * value];
    }

    /// A ratio of a key's totals, and its denominator. Its standard error is the jackknife's: from how far it moves as
    /// each lot is left out. `None` if that leaves nothing to divide by.
    pub fn ratio(&self, key: &Key, ratio: impl Fn(Totals) -> [f64; 2]) -> Option<(Estimate, f64)> {
        let of_key = self.totals.get(key).map_or([[0.0; 3]; LOTS], |totals| **totals);
        let lots = of_key.into_iter().zip(self.rounds).map(|([weight, value, square], n)| [n, weight, value, square]);
        let all: [f64; 4] = std::array::from_fn(|place| lots.clone().map(|lot| lot[place]).sum());
        let without = |lot: [f64; 4]| {
            let [rounds, weight, value, square] = std::array::from_fn(|place| all[place] - lot[place]);
            let [top, bottom] = ratio(Totals { rounds, weight, value, square });
            (bottom > 0.0).then_some((top / bottom, bottom))
        };
        let ((mean, bottom), used) = (without([0.0; 4])?, self.shoes.min(LOTS));
        let moves: Option<f64> = lots.take(used).map(|lot| Some((without(lot)?.0 - mean).powi(2))).sum();
        Some((Estimate { mean: mean + 0.0, stderr: (moves? * (used - 1) as f64 / used as f64).sqrt() }, bottom))
    }
}
