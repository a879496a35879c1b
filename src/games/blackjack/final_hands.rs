//! The hands on which the dealer can stop, and in how many orders the rules let each be drawn.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::cards::{Hand, RANKS};
use super::hands::{EMPTY_HAND, HANDS};
use super::rules::Soft17;

/// The most cards that a dealer's hand can hold.
pub const MOST_CARDS: usize = 13;

/// A final hand, upcard included, and for each upcard the number of orders that draw the rest.
pub type FinalHand = (Hand, [u32; RANKS]);

/// Every final hand, in rising order. The order of a sum decides its last bits.
pub fn final_hands(soft_17: Soft17) -> &'static [FinalHand] {
    static ALL: [OnceLock<Vec<FinalHand>>; 2] = [const { OnceLock::new() }; _];
    ALL[soft_17 as usize].get_or_init(|| {
        let mut hands = Vec::from_iter(bust_hands(soft_17));
        hands.extend(standing_hands(soft_17));
        hands.sort_unstable();
        hands
    })
}

/// The final hands of 17 to 21, in rising order. They are the fewer, and usually all that is needed.
pub(super) fn standing_hands(soft_17: Soft17) -> &'static [FinalHand] {
    static STANDING: [OnceLock<Vec<FinalHand>>; 2] = [const { OnceLock::new() }; _];
    STANDING[soft_17 as usize].get_or_init(|| {
        let mut hands = Vec::with_capacity(HANDS.all.len());
        hands.extend(reached_hands(soft_17).filter(|(hand, _)| !soft_17.dealer_draws(hand)));
        hands.sort_by_cached_key(|(hand, _)| sort_key(hand));
        hands
    })
}

/// Orders hands as their own `Ord` does, in one comparison.
fn sort_key(hand: &Hand) -> u64 {
    let size_and_total = u64::from(hand.size) << 5 | u64::from(hand.hard);
    hand.counts.iter().fold(size_and_total, |key, &count| key << 5 | u64::from(count))
}

fn bust_hands(soft_17: Soft17) -> FxHashMap<Hand, [u32; RANKS]> {
    let mut busts = FxHashMap::default();
    for (hand, orders) in reached_hands(soft_17).filter(|(hand, _)| soft_17.dealer_draws(hand)) {
        for bust in (0..RANKS).map(|rank| hand.with(rank)).filter(|longer| longer.hard > 21) {
            add_orders(busts.entry(bust).or_default(), orders);
        }
    }
    busts
}

/// Every unbusted hand that the dealer can hold on the way, with its orders under each upcard.
fn reached_hands(soft_17: Soft17) -> impl Iterator<Item = FinalHand> {
    let mut orders = vec![[0; RANKS]; HANDS.all.len()];
    let upcards_alone = (0..RANKS).map(|upcard| HANDS.after(EMPTY_HAND, upcard).expect("one card cannot bust"));
    for (upcard, hand) in upcards_alone.enumerate() {
        orders[hand][upcard] = 1;
    }
    for (id, hand) in HANDS.all.iter().enumerate() {
        if soft_17.dealer_draws(hand) {
            let own = orders[id];
            HANDS.after_any(id).for_each(|longer| add_orders(&mut orders[longer], own));
        }
    }
    HANDS.all.iter().copied().zip(orders).filter(|(_, orders)| *orders != [0; RANKS])
}

fn add_orders(totals: &mut [u32; RANKS], more: [u32; RANKS]) {
    totals.iter_mut().zip(more).for_each(|(total, more)| *total += more);
}
