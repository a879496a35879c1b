//! The dealer's hand, a card at a time.

use std::collections::BTreeMap;

use num_rational::BigRational;

use super::{Counts, dealer_draws, total, whole};

/// The chance of each number of cards and final total, given the upcard and before any peek.
pub(crate) fn endings(
    counts: &Counts,
    infinite: bool,
    upcard: u8,
    hits_soft_17: bool,
) -> BTreeMap<(usize, u8), BigRational> {
    let (mut hands, mut endings) = (BTreeMap::from([(vec![upcard], whole(1))]), BTreeMap::new());
    while !hands.is_empty() {
        for (hand, chance) in std::mem::take(&mut hands) {
            if !dealer_draws(&hand, hits_soft_17) {
                *endings.entry((hand.len(), total(&hand).0)).or_insert(whole(0)) += chance;
                continue;
            }
            let left = |card: u8| {
                i64::from(counts[usize::from(card)])
                    - hand.iter().filter(|&&held| held == card && !infinite).count() as i64
            };
            let all_left: i64 = (1..=10).map(left).sum();
            for card in (1..=10).filter(|&card| left(card) > 0) {
                let mut longer = [&hand[..], &[card]].concat();
                longer.sort_unstable();
                *hands.entry(longer).or_insert(whole(0)) += &chance * whole(left(card)) / whole(all_left);
            }
        }
    }
    endings
}
