//! The hands on which the dealer can stop, and in how many orders the rules let each be drawn.

mod kernel;
mod picks;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::BigUint;

use super::hands::{EMPTY_HAND, HANDS};
use super::{Count, Hand, RANKS, Rank, Shoe, Showdown, Soft17};
pub use kernel::{Dealer, DealerSums, Endings, Sizes, Upcards};
pub(crate) use picks::{Factors, Layout, Layouts, Picks, Table};
pub use picks::{ShoeLanes, Summed};

/// The most cards that a dealer's hand can hold.
pub const MOST_CARDS: usize = 13;

/// How the dealer's hand ends, as far as any rule cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DealerEnding {
    /// On a total from 17 to 21 that is no blackjack.
    Stands(u8),
    Blackjack,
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

/// The indices of the endings after the totals 17 to 21.
pub(super) const BLACKJACK: usize = DealerEnding::Blackjack.index();
pub(super) const TWENTY_TWO: usize = DealerEnding::TwentyTwo.index();
pub(super) const BUST: usize = DealerEnding::Bust.index();

/// A chance that is a smaller share than this is summed over its own hands. As what is left of the
/// other endings it would lose digits, and leave dust where the truth is 0.
pub(super) const LEAST_SHARE_BY_SUBTRACTION: f64 = 0.01;

/// A final hand, upcard included, and for each upcard the number of orders that draw the rest.
pub type FinalHand = (Hand, [u32; RANKS]);

/// Every final hand, the shortest first.
pub fn final_hands(soft_17: Soft17) -> &'static [FinalHand] {
    static ALL: [OnceLock<Vec<FinalHand>>; 2] = [const { OnceLock::new() }; _];
    ALL[soft_17 as usize].get_or_init(|| {
        let mut hands = BTreeMap::from_iter(reached_hands(soft_17).iter().copied());
        hands.retain(|hand, _| !soft_17.dealer_draws(hand.count()));
        for &(hand, orders) in reached_hands(soft_17).iter().filter(|(hand, _)| soft_17.dealer_draws(hand.count())) {
            for bust in (0..RANKS).map(|rank| hand.with(rank)).filter(|longer| longer.hard > 21) {
                add_orders(hands.entry(bust).or_default(), orders);
            }
        }
        Vec::from_iter(hands)
    })
}

/// Every unbusted hand that the dealer can hold, at the end or on the way, with its orders under each upcard.
fn reached_hands(soft_17: Soft17) -> &'static [FinalHand] {
    static REACHED: [OnceLock<Vec<FinalHand>>; 2] = [const { OnceLock::new() }; _];
    REACHED[soft_17 as usize].get_or_init(|| {
        let mut hands = Vec::from_iter(HANDS.all.iter().map(|&hand| (hand, [0; RANKS])));
        HANDS.after_any(EMPTY_HAND).enumerate().for_each(|(upcard, hand)| hands[hand].1[upcard] = 1);
        for id in (0..hands.len()).filter(|&id| soft_17.dealer_draws(HANDS.all[id].count())) {
            let (_, orders) = hands[id];
            HANDS.after_any(id).for_each(|longer| add_orders(&mut hands[longer].1, orders));
        }
        hands.retain(|(_, orders)| *orders != [0; RANKS]);
        hands
    })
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
