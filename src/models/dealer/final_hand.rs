//! The results that the models `dealer` and `dealer-overall` have in common.

use super::figures::KernelSums;
use super::fractions::ExactFigures;
use crate::declare::{ResultColumn, Results};
use crate::games::blackjack::dealer_ways::FinalCount;
use crate::games::blackjack::sim::Ends;
use crate::games::blackjack::{BLACKJACK, BUST, ENDINGS, MOST_CARDS, Rank};
use crate::games::sim::{Estimate, Tally};
use crate::models::job::JobRow;
use crate::models::request::Request;

/// What both models say of the dealer's final hand.
pub(super) trait FinalHandResults: Results + Sized {
    /// In the order of the kernel's endings.
    const ENDINGS: [ResultColumn<Self>; ENDINGS];
    const EXPECTED_CARDS: ResultColumn<Self>;
}

/// Declares the results that both models have, and after them any of one model's own.
macro_rules! final_hand_results {
    ($name:ident { $($own:tt)* }) => {
        $crate::declare::results! {
            pub(crate) struct $name {
                /// The chance that the dealer ends on 17.
                total_17: f64 as Chance = "Stands on 17".with_fraction(),
                /// The chance that the dealer ends on 18.
                total_18: f64 as Chance = "Stands on 18".with_fraction(),
                /// The chance that the dealer ends on 19.
                total_19: f64 as Chance = "Stands on 19".with_fraction(),
                /// The chance that the dealer ends on 20.
                total_20: f64 as Chance = "Stands on 20".with_fraction(),
                /// The chance that the dealer ends on 21 with three cards or more.
                total_21: f64 as Chance = "Stands on 21".with_fraction(),
                /// The chance of a dealer blackjack; 0 under a peek, which has ruled it out.
                blackjack: f64 as Chance = "Dealer blackjack".with_fraction(),
                /// The chance that the dealer goes over 21.
                bust: f64 as Chance = "Dealer busts".with_fraction(),
                /// The mean size of the dealer's final hand, with the upcard.
                expected_cards: f64 as Mean = "Expected cards".with_fraction(),
                $($own)*
            }
        }

        impl $crate::models::dealer::final_hand::FinalHandResults for $name {
            const ENDINGS: [$crate::declare::ResultColumn<Self>; $crate::games::blackjack::ENDINGS] = [
                Self::total_17, Self::total_18, Self::total_19, Self::total_20, Self::total_21, Self::blackjack, Self::bust,
            ];
            const EXPECTED_CARDS: $crate::declare::ResultColumn<Self> = Self::expected_cards;
        }
    };
}

pub(super) use final_hand_results;

pub(super) fn sums<R: FinalHandResults>(request: &Request<R>) -> KernelSums {
    KernelSums { endings: true, sizes: request.wants(R::EXPECTED_CARDS) }
}

/// Whether a final hand counts for one of the kernel's endings.
fn is_ending(ending: usize, count: FinalCount) -> bool {
    match ending {
        BUST => count.total > 21,
        BLACKJACK => count.is_blackjack(),
        above_17 => count.total == 17 + above_17 && !count.is_blackjack(),
    }
}

pub(super) fn set_fractions<K, R: FinalHandResults>(
    row: &mut JobRow<K, R>,
    figures: &ExactFigures,
    upcard: Option<Rank>,
) {
    for (ending, result) in R::ENDINGS.into_iter().enumerate() {
        row.set_fraction(result, figures.chance(upcard, |count| is_ending(ending, count)));
    }
    row.set_fraction(R::EXPECTED_CARDS, figures.mean(upcard, |count| count.cards));
}

pub(super) fn set_played<K, R: FinalHandResults>(row: &mut JobRow<K, R>, ends: &Ends, trials: u64) {
    for (ending, result) in R::ENDINGS.into_iter().enumerate() {
        let hands = ends.count(|cards, total| is_ending(ending, FinalCount { cards, total }));
        row.set_played_share(result, Estimate::of_count(hands, trials));
    }
    let mut sizes = Tally::default();
    ends.kinds().for_each(|(cards, _, hands)| sizes.add_many(cards as f64, hands));
    row.set_played_mean(R::EXPECTED_CARDS, sizes.estimate(), (MOST_CARDS - 2) as f64);
}
