//! The models `dealer` and `dealer-overall`: the total on which the dealer ends.

use super::deal::Deal;
use super::figures::{Sums, in_lanes};
use crate::error::Fault;
use crate::games::blackjack::{BLACKJACK, BUST, ENDINGS, MOST_CARDS, RANKS};
use crate::models::cache::Cache;
use crate::models::declare::{ResultColumn, Results, keys, results};
use crate::models::job::Row;
use crate::models::request::{Cost, Request, Trials};
use crate::models::shoe::{Card, ShoeParameters};
use crate::models::typed::{JobOf, TypedModel};
use crate::play::dealer::Ends;
use crate::play::{Estimate, Tally};

/// What both models say of the dealer's final hand.
trait FinalHand: Results + Sized {
    /// In the order of the kernel's endings.
    const ENDINGS: [ResultColumn<Self>; ENDINGS];
    const EXPECTED_CARDS: ResultColumn<Self>;
}

/// Declares the results that both models have, and after them any of one model's own.
macro_rules! final_hand_results {
    ($name:ident { $($own:tt)* }) => {
        results! {
            pub(crate) struct $name {
                /// The chance that the dealer ends on 17.
                total_17: f64 as Chance = "Stands on 17",
                /// The chance that the dealer ends on 18.
                total_18: f64 as Chance = "Stands on 18",
                /// The chance that the dealer ends on 19.
                total_19: f64 as Chance = "Stands on 19",
                /// The chance that the dealer ends on 20.
                total_20: f64 as Chance = "Stands on 20",
                /// The chance that the dealer ends on 21 with three cards or more.
                total_21: f64 as Chance = "Stands on 21",
                /// The chance of a dealer blackjack; 0 under a peek, which has ruled it out.
                blackjack: f64 as Chance = "Dealer blackjack",
                /// The chance that the dealer goes over 21.
                bust: f64 as Chance = "Dealer busts",
                /// The mean size of the dealer's final hand, with the upcard.
                expected_cards: f64 as Mean = "Expected cards",
                $($own)*
            }
        }

        impl FinalHand for $name {
            const ENDINGS: [ResultColumn<Self>; ENDINGS] = [
                Self::total_17, Self::total_18, Self::total_19, Self::total_20, Self::total_21, Self::blackjack, Self::bust,
            ];
            const EXPECTED_CARDS: ResultColumn<Self> = Self::expected_cards;
        }
    };
}

final_hand_results!(OverAllDeals {});

final_hand_results!(UnderUpcard {
    /// The upcard's share of the deals; under a peek, of those without a dealer blackjack.
    upcard_chance: f64 as Chance = "Chance of the upcard".on_request(),
});

keys! {
    pub(crate) struct Upcard {
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
    }
}

fn sums<R: FinalHand>(request: &Request<R>) -> Sums {
    Sums { endings: true, sizes: request.wants(R::EXPECTED_CARDS) }
}

fn set_played<K, R: FinalHand>(row: &mut Row<K, R>, ends: &Ends, trials: u64) {
    for (ending, result) in R::ENDINGS.into_iter().enumerate() {
        let hands = ends.count(|cards, total| match ending {
            BUST => total > 21,
            _ if (cards, total) == (2, 21) => ending == BLACKJACK,
            _ => ending < BLACKJACK && total == 17 + ending,
        });
        row.set_played_share(result, Estimate::of_count(hands, trials));
    }
    let mut sizes = Tally::default();
    ends.kinds().for_each(|(cards, _, hands)| sizes.add_many(cards as f64, hands));
    row.set_played_mean(R::EXPECTED_CARDS, sizes.estimate(), (MOST_CARDS - 2) as f64);
}

pub(crate) struct ByUpcard;

impl TypedModel for ByUpcard {
    const NAME: &'static str = "dealer";
    const ABOUT: &'static str =
        "How the blackjack dealer's hand ends, given the upcard. Under a peek, also given that it is no blackjack.";

    type Parameters = ShoeParameters;
    type Game = Deal;
    type Keys = Upcard;
    type Results = UnderUpcard;

    fn most_rows(_: &ShoeParameters, _: &Request<UnderUpcard>) -> Result<u64, Fault> {
        Ok(RANKS as u64)
    }

    #[inline]
    fn game(parameters: ShoeParameters) -> Result<Deal, Fault> {
        Deal::new(&parameters)
    }

    fn list_rows(deal: &Deal, mut add: impl FnMut(Upcard)) {
        deal.upcards().for_each(|upcard| add(Upcard { upcard: Card(upcard) }));
    }

    fn cost(_: &Deal, _: &Request<UnderUpcard>) -> Cost {
        Cost { shared: 0.0, own: 1000.0 }
    }

    fn draws_per_trial(deal: &Deal, rows: &[Upcard]) -> f64 {
        deal.draws(rows.iter().map(|row| row.upcard.0))
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<UnderUpcard>, cache: &mut Cache) {
        in_lanes(jobs, cache, sums(request), |rows, _, figures| {
            let total_weight = figures.total_weight();
            for mut row in rows.each() {
                let Card(upcard) = row.keys.upcard;
                let counted = figures.counted(upcard);
                let [total_17, total_18, total_19, total_20, total_21, blackjack, bust] =
                    figures.endings(upcard).map(|chance| chance / counted);
                row.set(UnderUpcard {
                    total_17,
                    total_18,
                    total_19,
                    total_20,
                    total_21,
                    blackjack,
                    bust,
                    expected_cards: figures.cards(upcard) / counted,
                    upcard_chance: figures.weight(upcard) / total_weight,
                });
            }
        });
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<UnderUpcard>, _: &mut Cache) {
        let upcard_chance = UnderUpcard::upcard_chance;
        let shown = trials
            .wants(upcard_chance)
            .then(|| job.game.count_upcards(&trials.seed, upcard_chance.stream(), trials.count));
        for mut row in job.rows.each() {
            let Card(upcard) = row.keys.upcard;
            set_played(&mut row, &job.game.play(Some(upcard), &trials.seed, trials.count), trials.count);
            if let Some(shown) = shown {
                row.set_played_share(upcard_chance, Estimate::of_count(shown[upcard], trials.count));
            }
        }
    }
}

pub(crate) struct Overall;

impl TypedModel for Overall {
    const NAME: &'static str = "dealer-overall";
    const ABOUT: &'static str =
        "How the dealer's hand ends, over all deals. Under a peek, over the deals without a dealer blackjack.";

    type Parameters = ShoeParameters;
    type Game = Deal;
    type Keys = ();
    type Results = OverAllDeals;

    #[inline]
    fn game(parameters: ShoeParameters) -> Result<Deal, Fault> {
        Deal::new(&parameters)
    }

    fn list_rows(_: &Deal, mut add: impl FnMut(())) {
        add(());
    }

    fn cost(_: &Deal, _: &Request<OverAllDeals>) -> Cost {
        Cost { shared: 0.0, own: 1000.0 }
    }

    fn draws_per_trial(_: &Deal, _: &[()]) -> f64 {
        4.0
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<OverAllDeals>, cache: &mut Cache) {
        in_lanes(jobs, cache, sums(request), |rows, deal, figures| {
            let (mut endings, mut cards) = ([0.0; ENDINGS], 0.0);
            for upcard in 0..RANKS {
                let in_shoe = f64::from(deal.shoe.counts[upcard]);
                for (sum, chance) in endings.iter_mut().zip(figures.endings(upcard)) {
                    *sum += in_shoe * chance;
                }
                cards += in_shoe * figures.cards(upcard);
            }
            let total_weight = figures.total_weight();
            let [total_17, total_18, total_19, total_20, total_21, blackjack, bust] =
                endings.map(|sum| sum / total_weight);
            let expected_cards = cards / total_weight;
            rows.only().set(OverAllDeals {
                total_17,
                total_18,
                total_19,
                total_20,
                total_21,
                blackjack,
                bust,
                expected_cards,
            });
        });
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<OverAllDeals>, _: &mut Cache) {
        let ends = job.game.play(None, &trials.seed, trials.count);
        set_played(&mut job.rows.only(), &ends, trials.count);
    }
}
