//! A pay table of bonuses, as plain data: which of its lines each hand meets.
//!
//! Play never looks at suits, and removed cards have none that is known. So given a hand's values, its suits are as
//! likely as in the full shoe, whatever else was dealt. With six decks, say, a 6-7-8 is all spades once in 4³ times,
//! and 7-7-7 with the chance (6·5·4) / (24·23·22).

use super::cards::{Hand, RANKS, Rank, Shoe};
use super::hands::{HANDS, LiveHand};
use super::rules::{Origin, Rules, Settled, Stake};
use crate::value::Number;

/// The index of a line in its pay table.
pub type BonusLine = u16;

/// What one line pays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bonus {
    /// Per bet staked, and not below 0, which is a push.
    pub pays: Number,
    /// Whether the hand wins whatever the dealer has.
    pub always: bool,
}

/// The suit that all the cards of a hand have, if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandSuit {
    Spades,
    Hearts,
    Diamonds,
    Clubs,
    Mixed,
}

impl HandSuit {
    pub const ALL: [Self; 5] = [Self::Spades, Self::Hearts, Self::Diamonds, Self::Clubs, Self::Mixed];
}

/// All that a line can ask of a hand.
#[derive(Clone, Copy, Debug)]
pub struct BonusCase {
    /// Two cards or more.
    pub hand: LiveHand,
    pub doubled: bool,
    pub split: bool,
    pub upcard: Rank,
    pub suit: HandSuit,
}

/// Which parts of a [`BonusCase`], beside the hand, some line asks about. The others are judged for one value only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BonusSees {
    pub doubled: bool,
    pub split: bool,
    pub upcard: bool,
    pub suit: bool,
}

/// The line that a hand meets in each [`HandSuit`].
pub(super) type LinesBySuit = [Option<BonusLine>; HandSuit::ALL.len()];

/// The lines of a pay table, and the one that each hand meets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bonuses {
    lines: Vec<Bonus>,
    pub(super) sees: BonusSees,
    /// By doubled, split, upcard and hand, leaving out what no line sees.
    met: Vec<LinesBySuit>,
}

impl Bonuses {
    /// Asks `judge` for the line that each case meets, and stops at its first error.
    pub fn new<E>(
        lines: Vec<Bonus>,
        sees: BonusSees,
        mut judge: impl FnMut(&BonusCase) -> Result<Option<BonusLine>, E>,
    ) -> Result<Self, E> {
        let flags = |is_seen: bool| [false, true].into_iter().take(1 + usize::from(is_seen));
        let upcards = if sees.upcard { RANKS } else { 1 };
        let mut met = Vec::new();
        let stakes = flags(sees.doubled).flat_map(|doubled| flags(sees.split).map(move |split| (doubled, split)));
        for ((doubled, split), upcard) in stakes.flat_map(|stake| (0..upcards).map(move |upcard| (stake, upcard))) {
            for hand in LiveHand::all() {
                let mixed = BonusCase { hand, doubled, split, upcard, suit: HandSuit::Mixed };
                let mut by_suit: LinesBySuit = [if hand.size < 2 { None } else { judge(&mixed)? }; _];
                for &suit in HandSuit::ALL[..4].iter().filter(|_| sees.suit && hand.size >= 2) {
                    by_suit[suit as usize] = judge(&BonusCase { suit, ..mixed })?;
                }
                met.push(by_suit);
            }
        }
        Ok(Self { lines, sees, met })
    }

    pub fn lines(&self) -> &[Bonus] {
        &self.lines
    }

    /// What one line pays.
    pub fn line(&self, line: BonusLine) -> &Bonus {
        &self.lines[usize::from(line)]
    }

    /// The lines that a hand meets.
    pub(super) fn met(&self, hand: LiveHand, stake: Stake, upcard: Rank) -> LinesBySuit {
        let parts = [
            (self.sees.doubled, 2, usize::from(stake.doubles > 0)),
            (self.sees.split, 2, usize::from(stake.origin != Origin::Dealt)),
            (self.sees.upcard, RANKS, upcard),
        ];
        let seen = parts.into_iter().filter(|(is_seen, ..)| *is_seen);
        self.met[seen.fold(0, |index, (_, values, value)| index * values + value) * HANDS.all.len() + hand.0]
    }
}

impl Rules {
    /// How a finished hand is settled at each showdown, for each line of the bonuses that its suits may meet, with the
    /// chance of those suits. Without bonuses that is one entry, of chance 1.
    pub fn settlements(
        &self,
        hand: &Hand,
        stake: Stake,
        upcard: Rank,
        full_shoe: &Shoe,
    ) -> impl Iterator<Item = (f64, [Settled; 5])> + use<'_> {
        let lines =
            self.bonuses.as_ref().and_then(|bonuses| Some(bonuses.met(LiveHand::of(hand.cards())?, stake, upcard)));
        let ([suited @ .., mixed], count) = (lines.unwrap_or_default(), hand.count());
        let of_one_suit = if suited == [mixed; 4] { 0.0 } else { chance_of_one_suit(hand, full_shoe) };
        let share = move |line| of_one_suit * suited.iter().filter(|&&other| other == line).count() as f64;
        let is_new = move |&suit: &usize| suited[suit] != mixed && !suited[..suit].contains(&suited[suit]);
        let others = (0..4).filter(is_new).map(move |suit| (share(suited[suit]), suited[suit]));
        let rest = others.clone().fold(1.0, |rest, (chance, _)| rest - chance);
        let possible = others.chain([(rest, mixed)]).filter(|(chance, _)| *chance > 0.0);
        possible.map(move |(chance, line)| (chance, self.settle_each(count, stake, line)))
    }
}

/// The chance that these cards are all of one given suit.
fn chance_of_one_suit(hand: &Hand, full_shoe: &Shoe) -> f64 {
    let mut chance = 1.0;
    for (cards, held) in full_shoe.counts.into_iter().zip(hand.counts) {
        for gone in (0..u16::from(held)).map(|card| card * full_shoe.step) {
            chance *= f64::from((cards / 4).saturating_sub(gone)) / f64::from(cards.saturating_sub(gone).max(1));
        }
    }
    chance
}
