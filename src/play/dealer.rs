//! The dealer's hand, a card at a time.

use super::cards::{CardValue, Count, Pack, rank};
use crate::games::blackjack::{RANKS, Soft17};

/// Deals the dealer's two cards from a gathered pack: any upcard, unless one is on the table.
/// With `no_blackjack`, a blackjack is dealt again.
#[inline(always)]
pub fn deal(pack: &mut Pack, upcard: Option<CardValue>, no_blackjack: bool) -> Count {
    loop {
        pack.gather();
        let hand = Count::of(upcard.unwrap_or_else(|| pack.deal()), pack.deal());
        if !(no_blackjack && hand.is_blackjack()) {
            return hand;
        }
    }
}

/// How often each rank is the upcard. With `no_blackjack`, a blackjack is dealt again.
pub fn count_upcards(pack: &mut Pack, no_blackjack: bool, trials: u64) -> [u64; RANKS] {
    let (mut shown, mut counted) = ([0; RANKS], 0);
    while counted < trials {
        pack.gather();
        let upcard = pack.deal();
        if !(no_blackjack && Count::of(upcard, pack.deal()).is_blackjack()) {
            shown[rank(upcard)] += 1;
            counted += 1;
        }
    }
    shown
}

/// Draws to 17.
#[inline(always)]
pub fn finish(pack: &mut Pack, mut hand: Count, soft_17: Soft17) -> Count {
    while hand.total < 17 || (hand.total == 17 && hand.high_aces > 0 && soft_17 == Soft17::Hit) {
        hand = hand.with(pack.deal());
    }
    hand
}

/// How many hands ended with each number of cards and each total.
pub struct Ends([[u64; 27]; 14]);

impl Ends {
    /// Plays `trials` hands.
    pub fn play(pack: &mut Pack, upcard: Option<CardValue>, soft_17: Soft17, peek: bool, trials: u64) -> Self {
        let mut ends = [[0; 27]; 14];
        for _ in 0..trials {
            let dealt = deal(pack, upcard, peek);
            let hand = finish(pack, dealt, soft_17);
            ends[usize::from(hand.cards)][usize::from(hand.total)] += 1;
        }
        Self(ends)
    }

    /// Each number of cards and total that came, and how often.
    pub fn kinds(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let all = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(cards, row)| row.iter().enumerate().map(move |(total, &hands)| (cards, total, hands)));
        all.filter(|&(.., hands)| hands > 0)
    }

    /// How many hands had a number of cards and a total that `counts`.
    pub fn count(&self, counts: impl Fn(usize, usize) -> bool) -> u64 {
        self.kinds().filter(|&(cards, total, _)| counts(cards, total)).map(|(.., hands)| hands).sum()
    }
}
