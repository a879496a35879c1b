//! Sets of cards, and tables that are keyed by them.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::games::blackjack::{Hand, RANKS, Rank};

/// Enough for the most aces that are ever put together: 20 for each of two hands, and the dealer's 16.
const BITS_PER_RANK: usize = 6;
const RANK_MASK: u64 = (1 << BITS_PER_RANK) - 1;

/// Some cards, in no order, packed so that putting two sets together is one addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct DrawnCards(u64);

impl Hash for DrawnCards {
    /// The hasher only multiplies, which would let no high rank's count reach the bits that a small table uses.
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0 ^ self.0 >> 33);
    }
}

impl DrawnCards {
    pub(super) const NOTHING: Self = Self(0);

    #[inline(always)]
    pub(super) fn card(rank: Rank) -> Self {
        Self(1 << (rank * BITS_PER_RANK))
    }

    pub(super) fn of(hand: &Hand) -> Self {
        Self((0..RANKS).map(|rank| u64::from(hand.counts[rank]) * Self::card(rank).0).sum())
    }

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    /// These cards less some that are among them.
    #[inline(always)]
    pub(super) fn less(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }

    /// Those of these cards that have one of some ranks.
    pub(super) fn only(self, ranks: &[Rank]) -> Self {
        Self(ranks.iter().map(|rank| self.0 & RANK_MASK << (rank * BITS_PER_RANK)).sum())
    }

    #[inline(always)]
    pub(super) fn count(self, rank: Rank) -> usize {
        (self.0 >> (rank * BITS_PER_RANK) & RANK_MASK) as usize
    }

    #[inline(always)]
    pub(super) fn size(self) -> usize {
        (0..RANKS).map(|rank| self.count(rank)).sum()
    }

    /// Each rank that is among these cards, once.
    #[inline(always)]
    pub(super) fn ranks(self) -> impl Iterator<Item = Rank> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            (rest != 0).then(|| {
                let rank = rest.trailing_zeros() as usize / BITS_PER_RANK;
                rest &= !(RANK_MASK << (rank * BITS_PER_RANK));
                rank
            })
        })
    }
}

/// A value for each of some sets of cards, kept in the order of their arrival. Sums run in that
/// order, so their last bits do not depend on how a hash table is laid out.
///
/// An `IndexMap` gives the same bits, but makes four split hands a tenth slower.
pub(super) struct CardsTable<Value> {
    pub(super) entries: Vec<(DrawnCards, Value)>,
    places: FxHashMap<DrawnCards, u32>,
}

impl<Value> Default for CardsTable<Value> {
    fn default() -> Self {
        Self { entries: Vec::new(), places: FxHashMap::default() }
    }
}

impl<Value> CardsTable<Value> {
    /// Empties it, and keeps its memory.
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.places.clear();
    }

    /// Where these cards are in `entries`, after adding them with `initial` if they are new.
    #[inline(always)]
    pub(super) fn place(&mut self, cards: DrawnCards, initial: Value) -> usize {
        let place = self.places.entry(cards).or_insert_with(|| {
            self.entries.push((cards, initial));
            self.entries.len() as u32 - 1
        });
        *place as usize
    }

    #[inline(always)]
    pub(super) fn value(&mut self, cards: DrawnCards, initial: Value) -> &mut Value {
        let place = self.place(cards, initial);
        &mut self.entries[place].1
    }

    #[inline(always)]
    pub(super) fn get(&self, cards: DrawnCards) -> Option<&Value> {
        self.places.get(&cards).map(|&place| &self.entries[place as usize].1)
    }
}
