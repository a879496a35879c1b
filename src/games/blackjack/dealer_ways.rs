//! How the dealer's hand ends, in whole numbers, from which every figure is an exact fraction.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Hand, RANKS, Rank, Shoe, Soft17};

/// What matters of a final hand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FinalCount {
    pub(crate) cards: usize,
    pub(crate) total: usize,
}

impl FinalCount {
    pub(crate) fn is_blackjack(self) -> bool {
        (self.cards, self.total) == (2, 21)
    }
}

/// For each upcard, how many orders of the top of the shoe lead to each final count.
///
/// The orders are all of the same length, that of the longest hand, so they are equally likely.
pub(crate) struct DealerWays([BTreeMap<FinalCount, BigUint>; RANKS]);

impl DealerWays {
    /// The shoe needs 17 points or more. Under a peek, the orders that give a blackjack are left out.
    pub(crate) fn new(shoe: &Shoe, soft_17: Soft17, peek: bool) -> Self {
        let mut by_upcard: [_; RANKS] = std::array::from_fn(|upcard| draws_to_final_counts(shoe, soft_17, upcard));
        let most_cards = by_upcard.iter().flat_map(BTreeMap::keys).map(|count| count.cards).max().unwrap_or(0);
        for by_count in &mut by_upcard {
            by_count.retain(|count, _| !(peek && count.is_blackjack()));
            for (count, ways) in by_count {
                // Any cards at all may follow a hand that has ended.
                for drawn in count.cards..most_cards {
                    *ways *= shoe.size() - shoe.step * drawn as u16;
                }
            }
        }
        Self(by_upcard)
    }

    /// Adds up `score` over the orders with this upcard, or with any.
    pub(crate) fn sum(&self, upcard: Option<Rank>, score: impl Fn(FinalCount) -> usize) -> BigUint {
        let upcards = upcard.map_or(&self.0[..], |upcard| &self.0[upcard..=upcard]);
        upcards.iter().flatten().map(|(count, ways)| ways * score(*count)).sum()
    }
}

/// In how many ways real cards can be drawn to each final count, the upcard among them.
fn draws_to_final_counts(shoe: &Shoe, soft_17: Soft17, upcard: Rank) -> BTreeMap<FinalCount, BigUint> {
    let mut finished: BTreeMap<FinalCount, BigUint> = BTreeMap::new();
    let mut drawing = BTreeMap::new();
    if shoe.counts[upcard] > 0 {
        drawing.insert(Hand::of([upcard]), BigUint::from(shoe.counts[upcard]));
    }
    while !drawing.is_empty() {
        for (hand, ways) in std::mem::take(&mut drawing) {
            let left = shoe.less(&hand).counts;
            for rank in (0..RANKS).filter(|&rank| left[rank] > 0) {
                let longer = hand.with(rank);
                let hits_soft_17 = longer.total() == 17 && longer.is_soft() && soft_17 == Soft17::Hit;
                let sum = if longer.total() < 17 || hits_soft_17 {
                    drawing.entry(longer).or_default()
                } else {
                    finished.entry(FinalCount { cards: longer.size.into(), total: longer.total().into() }).or_default()
                };
                *sum += &ways * left[rank];
            }
        }
    }
    finished
}
