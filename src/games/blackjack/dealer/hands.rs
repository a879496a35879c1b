//! The hands on which the dealer can stop, and in how many orders the rules let each be drawn.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::games::blackjack::hands::{EMPTY_HAND, HANDS};
use crate::games::blackjack::{Count, Hand, RANKS, Rank, Shoe, Showdown, Soft17};

/// The most cards that a dealer's hand can hold.
pub const MOST_CARDS: usize = 13;

/// How the dealer's hand ends, as far as any rule cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DealerEnding {
    /// On a total from 17 to 21 that is no blackjack.
    Stands(u8),
    /// With a blackjack.
    Blackjack,
    /// On 22.
    TwentyTwo,
    /// On 23 or more.
    Bust,
}

impl DealerEnding {
    /// Every ending, at its index.
    pub const ALL: [Self; 8] = {
        use DealerEnding::{Blackjack, Bust, Stands, TwentyTwo};
        [Stands(17), Stands(18), Stands(19), Stands(20), Stands(21), Blackjack, TwentyTwo, Bust]
    };

    /// That of a final hand.
    #[inline(always)]
    pub fn of(count: Count) -> Self {
        match count.total {
            _ if count.is_blackjack() => Self::Blackjack,
            22 => Self::TwentyTwo,
            23.. => Self::Bust,
            total => Self::Stands(total),
        }
    }

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        match self {
            Self::Stands(total) => total as usize - 17,
            Self::Blackjack => 5,
            Self::TwentyTwo => 6,
            Self::Bust => 7,
        }
    }

    /// How a player's total stands against it.
    #[inline(always)]
    pub fn showdown(self, player: u8) -> Showdown {
        match self {
            Self::Stands(total) => Showdown::ALL[usize::from(player <= total) + usize::from(player < total)],
            Self::Blackjack => Showdown::AgainstBlackjack,
            Self::TwentyTwo => Showdown::Against22,
            Self::Bust => Showdown::Ahead,
        }
    }
}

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
pub(crate) fn standing_hands(soft_17: Soft17) -> &'static [FinalHand] {
    static STANDING: [OnceLock<Vec<FinalHand>>; 2] = [const { OnceLock::new() }; _];
    STANDING[soft_17 as usize].get_or_init(|| {
        let mut hands = Vec::with_capacity(HANDS.all.len());
        hands.extend(reached_hands(soft_17).filter(|(hand, _)| !soft_17.dealer_draws(hand.count())));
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
    for (hand, orders) in reached_hands(soft_17).filter(|(hand, _)| soft_17.dealer_draws(hand.count())) {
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
        if soft_17.dealer_draws(hand.count()) {
            let own = orders[id];
            HANDS.after_any(id).for_each(|longer| add_orders(&mut orders[longer], own));
        }
    }
    HANDS.all.iter().copied().zip(orders).filter(|(_, orders)| *orders != [0; RANKS])
}

fn add_orders(totals: &mut [u32; RANKS], more: [u32; RANKS]) {
    totals.iter_mut().zip(more).for_each(|(total, more)| *total += more);
}

/// How the dealer's hand ends in whole numbers, from which every figure is an exact fraction: for each upcard, how many
/// orders of the top of the shoe lead to each final count.
///
/// The orders are all of the same length, that of the longest hand, so they are equally likely.
pub struct DealerWays([BTreeMap<Count, BigUint>; RANKS]);

impl DealerWays {
    /// The shoe needs 17 points or more. Under a peek, the orders that give a blackjack are left out.
    pub fn new(shoe: &Shoe, soft_17: Soft17, peek: bool) -> Self {
        let hands = final_hands(soft_17).iter().filter(|(hand, _)| shoe.holds(hand) && !(peek && hand.is_blackjack()));
        let most_cards = hands.clone().map(|(hand, _)| hand.size).max().unwrap_or(0);
        let picks =
            |cards: u16, drawn: std::ops::Range<u8>| drawn.map(move |drawn| cards - shoe.step * u16::from(drawn));
        let mut by_upcard: [BTreeMap<Count, BigUint>; RANKS] = Default::default();
        for (hand, orders) in hands {
            // Any cards at all may follow a hand that has ended.
            let own = (0..RANKS).flat_map(|rank| picks(shoe.counts[rank], 0..hand.counts[rank]));
            let ways: BigUint = own.chain(picks(shoe.size(), hand.size..most_cards)).product();
            for (by_count, &orders) in by_upcard.iter_mut().zip(orders).filter(|(_, orders)| **orders > 0) {
                *by_count.entry(hand.count()).or_default() += &ways * orders;
            }
        }
        Self(by_upcard)
    }

    /// Adds up `score` over the orders with this upcard, or with any.
    pub fn sum(&self, upcard: Option<Rank>, score: impl Fn(Count) -> u8) -> BigUint {
        let upcards = upcard.map_or(&self.0[..], |upcard| &self.0[upcard..=upcard]);
        upcards.iter().flatten().map(|(count, ways)| ways * score(*count)).sum()
    }
}
