//! Draws cards to a hand in every way, merging the orders that lead to the same cards.

use super::drawn::{CardsTable, DrawnCards};
use crate::games::blackjack::{Hand, RANKS, Rank, Shoe};

/// A hand, the cards that it has taken from the shoe, and how many orders of those lead to it.
#[derive(Clone, Copy)]
pub(super) struct DrawLine {
    pub(super) hand: Hand,
    pub(super) drawn: DrawnCards,
    pub(super) orders: f64,
}

impl DrawLine {
    /// A hand of one card that is already out of the shoe.
    pub(super) fn from_card(rank: Rank) -> Self {
        Self { hand: Hand::of([rank]), drawn: DrawnCards::NOTHING, orders: 1.0 }
    }

    /// This line after each card that it can still draw from `unseen`.
    pub(super) fn draws(self, unseen: &Shoe) -> impl Iterator<Item = Self> {
        let step = usize::from(unseen.step);
        let is_left = move |&rank: &Rank| usize::from(unseen.counts[rank]) > self.drawn.count(rank) * step;
        (0..RANKS).filter(is_left).map(move |rank| self.with(rank))
    }

    pub(super) fn with(self, rank: Rank) -> Self {
        Self { hand: self.hand.with(rank), drawn: self.drawn.and(DrawnCards::card(rank)), orders: self.orders }
    }
}

/// The lines that end when each of `hitting` takes a card, and then more for as long as it `hits`.
pub(super) fn hit_until_done(unseen: &Shoe, mut hitting: Vec<DrawLine>, hits: impl Fn(&Hand) -> bool) -> Vec<DrawLine> {
    let (mut finished, mut longer) = (Vec::new(), CardsTable::default());
    while !hitting.is_empty() {
        longer.clear();
        for line in hitting.drain(..).flat_map(|line| line.draws(unseen)) {
            longer.value(line.drawn, DrawLine { orders: 0.0, ..line }).orders += line.orders;
        }
        for &(_, line) in &longer.entries {
            if hits(&line.hand) { hitting.push(line) } else { finished.push(line) }
        }
    }
    finished
}
