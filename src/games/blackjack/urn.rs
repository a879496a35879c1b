//! The chance of drawing some cards, and tables that are keyed by sets of cards.

use rustc_hash::FxHashMap;

use super::cards::{Cards, RANKS, Rank, Shoe};

/// More than four hands and the dealer can draw.
pub(crate) const MOST_DRAWN: usize = 128;

/// A shoe, with the tables that give the chance of drawing some cards from it.
///
/// The chance of one order of the cards is the ways to pick them, over the ways to pick so many of
/// any rank. Both are counted in shares of a power of two that is about the shoe's size, so that a
/// thousand decks do not overflow them, and a share is exact.
pub(crate) struct Urn {
    pub(super) shoe: Shoe,
    /// The share of the shoe that one draw takes out: 0 if the shoe is infinite.
    pub(crate) one_card: f64,
    /// By rank, and by how many of it are gone: the share that is left.
    left: [[f64; MOST_DRAWN]; RANKS],
    /// By rank, and by how many of it are picked.
    picks: [[f64; MOST_DRAWN]; RANKS],
    /// By size: 1 over the ways to pick so many cards, or 0 if the shoe has fewer.
    per_pick: [f64; MOST_DRAWN],
}

impl Urn {
    pub(crate) fn new(shoe: &Shoe) -> Self {
        let size = f64::from(u32::from(shoe.size()).next_power_of_two());
        let shares_left = |cards: u16| -> [f64; MOST_DRAWN] {
            std::array::from_fn(|gone| f64::from(cards.saturating_sub(gone as u16 * shoe.step)) / size)
        };
        let left = shoe.counts.map(shares_left);
        let any_picks = running_products(shares_left(shoe.size()));
        Self {
            shoe: *shoe,
            one_card: f64::from(shoe.step) / size,
            left,
            picks: left.map(running_products),
            per_pick: any_picks.map(|picks| if picks > 0.0 { 1.0 / picks } else { 0.0 }),
        }
    }

    pub(crate) fn is_infinite(&self) -> bool {
        self.one_card == 0.0
    }

    /// What a term must remember of its cards, and the weight that stands for the rest. In an
    /// infinite shoe a draw changes no later chance, so its own chance is all that matters.
    pub(crate) fn remembered(&self, cards: Cards) -> (Cards, f64) {
        if self.is_infinite() { (Cards::NONE, self.picks(cards) * self.per_pick(cards.size())) } else { (cards, 1.0) }
    }

    /// The share of the shoe that has this rank, once `gone` are out.
    #[inline(always)]
    pub(crate) fn left(&self, rank: Rank, gone: Cards) -> f64 {
        self.left[rank][gone.count(rank)]
    }

    /// The ways to pick these cards in one order.
    pub(crate) fn picks(&self, cards: Cards) -> f64 {
        self.picks_of_both(cards, Cards::NONE)
    }

    /// The same for two sets of cards, which together may be more than a [`Cards`] holds.
    #[inline(always)]
    pub(crate) fn picks_of_both(&self, first: Cards, second: Cards) -> f64 {
        (0..RANKS).map(|rank| self.picks[rank][first.count(rank) + second.count(rank)]).product()
    }

    /// What turns the ways to pick `size` cards into their chance.
    #[inline(always)]
    pub(crate) fn per_pick(&self, size: usize) -> f64 {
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

/// A value for each of some sets of cards, kept in the order of their arrival. Sums run in that
/// order, so their last bits do not depend on how a hash table is laid out.
///
/// An `IndexMap` gives the same bits, but is slower where most of the work is looking up.
pub(crate) struct CardsTable<Value> {
    pub(crate) entries: Vec<(Cards, Value)>,
    places: FxHashMap<Cards, u32>,
}

impl<Value> Default for CardsTable<Value> {
    fn default() -> Self {
        Self { entries: Vec::new(), places: FxHashMap::default() }
    }
}

impl<Value> CardsTable<Value> {
    /// Empties it, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.places.clear();
    }

    /// Where these cards are in `entries`, after adding them with `initial` if they are new.
    #[inline(always)]
    pub(crate) fn place(&mut self, cards: Cards, initial: Value) -> usize {
        let place = self.places.entry(cards).or_insert_with(|| {
            self.entries.push((cards, initial));
            self.entries.len() as u32 - 1
        });
        *place as usize
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, cards: Cards, initial: Value) -> &mut Value {
        let place = self.place(cards, initial);
        &mut self.entries[place].1
    }

    #[inline(always)]
    pub(crate) fn get(&self, cards: Cards) -> Option<&Value> {
        self.places.get(&cards).map(|&place| &self.entries[place as usize].1)
    }
}
