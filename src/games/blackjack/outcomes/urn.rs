//! The chance of drawing some cards.

use super::drawn::DrawnCards;
use crate::games::blackjack::{RANKS, Rank, Shoe};

/// More than four hands and the dealer can draw.
pub(super) const MOST_DRAWN: usize = 128;

/// A shoe, with the tables that give the chance of drawing some cards from it.
///
/// The chance of one order of the cards is the ways to pick them, over the ways to pick so many of
/// any rank. Both are counted in shares of a power of two that is about the shoe's size, so that a
/// thousand decks do not overflow them, and a share is exact.
pub(super) struct Urn {
    /// The share of the shoe that one draw takes out: 0 if the shoe is infinite.
    pub(super) one_card: f64,
    /// By rank, and by how many of it are gone: the share that is left.
    left: [[f64; MOST_DRAWN]; RANKS],
    /// By rank, and by how many of it are picked.
    picks: [[f64; MOST_DRAWN]; RANKS],
    /// By size: 1 over the ways to pick so many cards, or 0 if the shoe has fewer.
    per_pick: [f64; MOST_DRAWN],
}

impl Urn {
    pub(super) fn new(shoe: &Shoe) -> Self {
        let size = f64::from(u32::from(shoe.size()).next_power_of_two());
        let shares_left = |cards: u16| -> [f64; MOST_DRAWN] {
            std::array::from_fn(|gone| f64::from(cards.saturating_sub(gone as u16 * shoe.step)) / size)
        };
        let left = shoe.counts.map(shares_left);
        let any_picks = running_products(shares_left(shoe.size()));
        Self {
            one_card: f64::from(shoe.step) / size,
            left,
            picks: left.map(running_products),
            per_pick: any_picks.map(|picks| if picks > 0.0 { 1.0 / picks } else { 0.0 }),
        }
    }

    pub(super) fn is_infinite(&self) -> bool {
        self.one_card == 0.0
    }

    /// What a term must remember of its cards, and the weight that stands for the rest. In an
    /// infinite shoe a draw changes no later chance, so its own chance is all that matters.
    pub(super) fn remembered(&self, cards: DrawnCards) -> (DrawnCards, f64) {
        if self.is_infinite() {
            (DrawnCards::NOTHING, self.picks(cards) * self.per_pick(cards.size()))
        } else {
            (cards, 1.0)
        }
    }

    /// The share of the shoe that has this rank, once `gone` are out.
    #[inline(always)]
    pub(super) fn left(&self, rank: Rank, gone: DrawnCards) -> f64 {
        self.left[rank][gone.count(rank)]
    }

    /// The ways to pick these cards in one order.
    #[inline]
    pub(super) fn picks(&self, cards: DrawnCards) -> f64 {
        self.picks_of_both(cards, DrawnCards::NOTHING)
    }

    /// The same for two sets of cards, which together may be more than a [`DrawnCards`] holds.
    #[inline(always)]
    pub(super) fn picks_of_both(&self, first: DrawnCards, second: DrawnCards) -> f64 {
        (0..RANKS).map(|rank| self.picks[rank][first.count(rank) + second.count(rank)]).product()
    }

    /// What turns the ways to pick `size` cards into their chance.
    #[inline(always)]
    pub(super) fn per_pick(&self, size: usize) -> f64 {
        self.per_pick[size]
    }
}

/// For each place, the product of the factors before it.
fn running_products(factors: [f64; MOST_DRAWN]) -> [f64; MOST_DRAWN] {
    let mut products = [1.0; MOST_DRAWN];
    for place in 1..MOST_DRAWN {
        products[place] = products[place - 1] * factors[place - 1];
    }
    products
}
