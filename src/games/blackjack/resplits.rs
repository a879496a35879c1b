//! Exact resplits.
//!
//! With a fixed strategy the order of the draws does not matter, so the second cards can be dealt
//! first. Each is a pair card, which makes one more hand while there is room, or it is not. "Not a
//! pair card" is "any card" less "a pair card", so every case comes down to single hands in shoes
//! with only pair cards removed, each counted a whole number of times.

use std::sync::LazyLock;

/// The most pair cards, beside its own, that are ever out of a split hand's shoe.
pub(super) const MOST_DEPTH: usize = 5;

pub(super) fn depth_for(split_hands: usize) -> usize {
    (2 * split_hands).saturating_sub(3)
}

/// How often a hand counts when `k` further pair cards have been drawn, by `k`.
#[derive(Clone, Copy, Default)]
pub(super) struct TimesCounted {
    /// A hand whose second card is a pair card that it cannot split.
    pub(super) paired: [f64; MOST_DEPTH],
    pub(super) unpaired: [f64; MOST_DEPTH],
}

/// By the most hands allowed, from 2 to 4.
pub(super) static COUNTS: LazyLock<[TimesCounted; 5]> = LazyLock::new(|| {
    std::array::from_fn(|most_hands| {
        let mut counts = TimesCounted::default();
        if most_hands >= 2 {
            deal_second_cards(most_hands, 0, 0, &mut counts);
        }
        counts
    })
});

fn deal_second_cards(most_hands: usize, pair_cards: usize, other_cards: usize, counts: &mut TimesCounted) {
    let hands = 2 + pair_cards;
    let waiting = hands - other_cards;
    if hands < most_hands && waiting > 0 {
        deal_second_cards(most_hands, pair_cards + 1, other_cards, counts);
        return deal_second_cards(most_hands, pair_cards, other_cards + 1, counts);
    }
    if other_cards > 0 {
        add_unseen(&mut counts.unpaired[pair_cards..], other_cards - 1, other_cards as f64);
    }
    if waiting > 0 {
        add_unseen(&mut counts.paired[pair_cards..], other_cards, waiting as f64);
        add_unseen(&mut counts.unpaired[pair_cards..], other_cards, waiting as f64);
    }
}

/// Counts `hands` hands beside which lie `unseen` cards known only not to be pair cards.
fn add_unseen(counts: &mut [f64], unseen: usize, hands: f64) {
    if unseen == 0 {
        counts[0] += hands;
    } else {
        add_unseen(counts, unseen - 1, hands);
        add_unseen(&mut counts[1..], unseen - 1, -hands);
    }
}
