//! A counter at a table with real cards, and tallies of what comes of it.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::plays::IndexPlays;
use super::shoe::{CountedShoe, Depths};
use super::terms::insurance_net;
use crate::games::blackjack::sim::{Pack, Seat};
use crate::games::blackjack::{Count, DealerEnding, Game, Hand, Rank};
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

/// A player who counts.
pub struct Counter<'a> {
    /// The game of the full shoe.
    pub game: &'a Game,
    /// That shoe, and how it is counted.
    pub shoe: &'a CountedShoe,
    /// Where the player leaves the game's strategy.
    pub plays: &'a IndexPlays,
    /// Where the rounds start.
    pub depths: Depths,
}

impl Counter<'_> {
    /// Deals whole shoes, two at least, until so many rounds are played. `record` enters each in the ledger.
    pub fn play<Key: Copy + Eq + Hash>(
        &self,
        rounds: u64,
        stream: Stream,
        mut record: impl FnMut(&PlayedRound, &mut Ledger<Key>),
    ) -> Ledger<Key> {
        let (mut pack, mut ledger) = (Pack::new(&self.shoe.shoe, &[], stream), Ledger::default());
        let depths = self.depths.range();
        while ledger.rounds < rounds as f64 || ledger.shoes < 2.0 {
            pack.gather();
            let mut tag_sum = (0..depths.start).map(|_| self.shoe.system.tags[pack.deal()]).sum();
            let mut rounds_in_shoe = 0.0;
            while pack.dealt().len() < depths.end {
                let depth = pack.dealt().len();
                record(&self.round(&mut pack, tag_sum), &mut ledger);
                tag_sum +=
                    pack.dealt()[depth..].iter().map(|&rank| self.shoe.system.tags[usize::from(rank)]).sum::<i32>();
                rounds_in_shoe += 1.0;
            }
            ledger.close_shoe(rounds_in_shoe);
        }
        ledger
    }

    fn round(&self, pack: &mut Pack, tag_sum: i32) -> PlayedRound {
        let (game, depth) = (self.game, pack.dealt().len());
        let (first, upcard, second, hole) = (pack.deal(), pack.deal(), pack.deal(), pack.deal());
        let (cards, dealer) = ([first, second, upcard], [upcard, hole]);
        let shown: i32 = cards.iter().map(|&rank| self.shoe.system.tags[rank]).sum();
        let plays = self.plays.at_count(self.shoe.count(depth + cards.len(), tag_sum + shown), upcard);

        // The cards that play the dealer's hand out go back unseen, so the round is as it would have been.
        let played_out = pack.finish_dealer(dealer, game.setup.soft_17);
        pack.gather_after(depth + 4);

        let action = plays.first_action(game, [first, second], upcard).expect("these cards were dealt");
        let decide = |hand: &Hand, stake| plays.action(game, hand, stake, upcard);
        let gain = Seat { setup: &game.setup, pack, dealer, decide }.play(Hand::of([first, second]), action).gain;
        let insurance = if plays.insures() { insurance_net(DealerEnding::of(played_out).index()) } else { 0.0 };
        PlayedRound { count: self.shoe.count(depth, tag_sum), cards, dealer: played_out, gain: gain + insurance }
    }
}

/// What a [`Ledger`] adds up for each of its keys.
#[derive(Clone, Copy)]
pub enum Total {
    /// All the rounds dealt, whether or not they were entered under the key.
    Rounds,
    /// The weights entered.
    Weight,
    /// The values entered.
    Value,
    /// Their squares.
    Square,
}

/// A figure for each [`Total`].
type Totals = [f64; 4];

#[derive(Clone, Copy, Default)]
struct Account {
    in_shoe: Totals,
    all: Totals,
    /// Over the shoes, the product of each two totals.
    products: [Totals; 4],
}

/// Tallies rounds by the shoe. The rounds of one shoe share their count, and only whole shoes are independent.
pub struct Ledger<Key> {
    accounts: FxHashMap<Key, Account>,
    /// The keys that the current shoe has entered.
    open: Vec<Key>,
    shoes: f64,
    rounds: f64,
    /// Over the shoes.
    rounds_squared: f64,
}

impl<Key> Default for Ledger<Key> {
    fn default() -> Self {
        Self { accounts: FxHashMap::default(), open: Vec::new(), shoes: 0.0, rounds: 0.0, rounds_squared: 0.0 }
    }
}

impl<Key: Copy + Eq + Hash> Ledger<Key> {
    /// Enters a round under a key.
    pub fn add(&mut self, key: Key, weight: f64, value: f64) {
        let totals = &mut self.accounts.entry(key).or_default().in_shoe;
        if totals[Total::Rounds as usize] == 0.0 {
            self.open.push(key);
        }
        totals.iter_mut().zip([1.0, weight, value, value * value]).for_each(|(total, more)| *total += more);
    }

    fn close_shoe(&mut self, rounds: f64) {
        (self.shoes, self.rounds) = (self.shoes + 1.0, self.rounds + rounds);
        self.rounds_squared += rounds * rounds;
        for key in self.open.drain(..) {
            let Account { in_shoe, all, products } = self.accounts.get_mut(&key).expect("it was entered");
            in_shoe[Total::Rounds as usize] = rounds;
            for (place, total) in in_shoe.iter().enumerate() {
                all[place] += total;
                products[place].iter_mut().zip(&*in_shoe).for_each(|(product, other)| *product += total * other);
            }
            *in_shoe = Totals::default();
        }
    }

    /// One total of a key.
    pub fn total(&self, key: Key, total: Total) -> f64 {
        self.account(key).all[total as usize]
    }

    /// One total over another, unless that is 0.
    pub fn ratio(&self, key: Key, top: Total, bottom: Total) -> Option<Estimate> {
        let account = self.account(key);
        let bottom_total = Some(account.all[bottom as usize]).filter(|&total| total > 0.0)?;
        let (mean, mut slopes) = (account.all[top as usize] / bottom_total, Totals::default());
        (slopes[top as usize], slopes[bottom as usize]) = (1.0 / bottom_total, -mean / bottom_total);
        Some(Estimate { mean, stderr: self.stderr(&account, slopes) })
    }

    /// The standard deviation of the values, where `among` counts the rounds. `None` if they have no spread.
    pub fn std_dev(&self, key: Key, among: Total) -> Option<Estimate> {
        let account = self.account(key);
        let [mean, square] =
            [Total::Value, Total::Square].map(|top| account.all[top as usize] / account.all[among as usize]);
        let std_dev = Some((square - mean * mean).sqrt()).filter(|&std_dev| std_dev > 0.0)?;
        let mut slopes = [0.0, 0.0, -2.0 * mean, 1.0];
        slopes[among as usize] = 2.0 * mean * mean - square;
        let slopes = slopes.map(|slope| slope / (2.0 * std_dev * account.all[among as usize]));
        Some(Estimate { mean: std_dev, stderr: self.stderr(&account, slopes) })
    }

    /// With the rounds of all the shoes, those in which the key was never entered too.
    fn account(&self, key: Key) -> Account {
        let mut account = self.accounts.get(&key).copied().unwrap_or_default();
        let rounds = Total::Rounds as usize;
        (account.all[rounds], account.products[rounds][rounds]) = (self.rounds, self.rounds_squared);
        account
    }

    /// The standard error of a figure that has these slopes by the totals, and that scaling them all leaves as it is.
    fn stderr(&self, account: &Account, slopes: Totals) -> f64 {
        let dot = |row: &Totals| row.iter().zip(slopes).map(|(product, slope)| product * slope).sum::<f64>();
        (dot(&account.products.each_ref().map(dot)).max(0.0) * self.shoes / (self.shoes - 1.0)).sqrt()
    }
}
