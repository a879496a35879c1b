//! The models `dealer` and `dealer-overall`: the total on which the dealer ends.

use super::{DealerHand, ExactFigures, KernelSums, Played, in_lanes};
use crate::declare::{ResultColumn, Results, keys, results};
use crate::error::Fault;
use crate::games::blackjack::{Count, DealerEnding, MOST_CARDS, RANKS, Rank};
use crate::games::sim::Tally;
use crate::models::cache::Cache;
use crate::models::job::JobRow;
use crate::models::request::{Cost, Request, Trials};
use crate::models::shoe::{Card, ShoeParameters};
use crate::models::typed::{JobOf, TypedModel};

/// What both models say of the dealer's final hand.
trait FinalHandResults: Results + Sized {
    /// By [`DealerEnding`], though a 22 is a bust too.
    const ENDINGS: [ResultColumn<Self>; DealerEnding::ALL.len()];
    const EXPECTED_CARDS: ResultColumn<Self>;
}

/// Declares the results that both models have, and after them any of one model's own.
macro_rules! final_hand_results {
    ($name:ident { $($own:tt)* }) => {
        results! {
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
                /// The chance that the dealer ends on 22, which is a part of `bust`.
                total_22: f64 as Chance = "Busts with 22".with_fraction().on_request(),
            }
        }

        impl FinalHandResults for $name {
            const ENDINGS: [ResultColumn<Self>; DealerEnding::ALL.len()] = [
                Self::total_17, Self::total_18, Self::total_19, Self::total_20, Self::total_21, Self::blackjack,
                Self::total_22, Self::bust,
            ];
            const EXPECTED_CARDS: ResultColumn<Self> = Self::expected_cards;
        }
    };
}

fn sums<R: FinalHandResults>(request: &Request<R>) -> KernelSums {
    KernelSums {
        endings: true,
        twenty_two: request.wants(R::ENDINGS[DealerEnding::TwentyTwo.index()]),
        sizes: request.wants(R::EXPECTED_CARDS),
    }
}

/// Whether a final hand counts for an ending's result.
fn counts_for(ending: DealerEnding, count: Count) -> bool {
    DealerEnding::of(count) == ending || (ending == DealerEnding::Bust && count.total == 22)
}

fn set_fractions<K, R: FinalHandResults>(row: &mut JobRow<K, R>, figures: &ExactFigures, upcard: Option<Rank>) {
    for (ending, result) in DealerEnding::ALL.into_iter().zip(R::ENDINGS) {
        row.set_fraction(result, figures.chance(upcard, |count| counts_for(ending, count)));
    }
    row.set_fraction(R::EXPECTED_CARDS, figures.mean(upcard, |count| count.cards));
}

fn set_played<K, R: FinalHandResults>(row: &mut JobRow<K, R>, played: &Played) {
    for (ending, result) in DealerEnding::ALL.into_iter().zip(R::ENDINGS) {
        row.set_played_share(result, played.share(|count| counts_for(ending, count)));
    }
    let mut sizes = Tally::default();
    played.counts.iter().for_each(|(count, hands)| sizes.add_many(count.cards.into(), *hands));
    row.set_played_mean(R::EXPECTED_CARDS, sizes.estimate(), (MOST_CARDS - 2) as f64);
}

final_hand_results!(OverAllDeals {});

final_hand_results!(UnderUpcard {
    /// The upcard's share of the deals; under a peek, of those without a dealer blackjack.
    upcard_chance: f64 as Chance = "Chance of the upcard".with_fraction().on_request().weighing_rows(),
});

keys! {
    pub(crate) struct Upcard {
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
    }
}

pub(crate) struct ByUpcard;

impl TypedModel for ByUpcard {
    const NAME: &'static str = "dealer";
    const ABOUT: &'static str =
        "How the blackjack dealer's hand ends, given the upcard. Under a peek, also given that it is no blackjack.";

    type Parameters = ShoeParameters;
    type Game = DealerHand;
    type Keys = Upcard;
    type Results = UnderUpcard;

    fn most_rows(_: &ShoeParameters, _: &Request<UnderUpcard>) -> Result<u64, Fault> {
        Ok(RANKS as u64)
    }

    #[inline]
    fn game(parameters: ShoeParameters) -> Result<DealerHand, Fault> {
        DealerHand::new(&parameters)
    }

    fn list_rows(deal: &DealerHand, mut add: impl FnMut(Upcard)) {
        deal.upcards().for_each(|upcard| add(Upcard { upcard: Card(upcard) }));
    }

    fn cost(_: &DealerHand, request: &Request<UnderUpcard>) -> Cost {
        Cost { shared: 0.0, own: if request.wants_any_fraction() { ExactFigures::COST } else { 1000.0 } }
    }

    fn shoe_weight(parameters: &ShoeParameters) -> f64 {
        parameters.weight_after_peek()
    }

    fn draws_per_trial(deal: &DealerHand, rows: &[Upcard]) -> f64 {
        deal.draws(rows.iter().map(|row| row.upcard.0))
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<UnderUpcard>, cache: &mut Cache) {
        in_lanes(jobs, cache, sums(request), |rows, _, figures| {
            let total_weight = figures.total_weight();
            for mut row in rows.each() {
                let Card(upcard) = row.keys.upcard;
                let counted = figures.counted(upcard);
                let [total_17, total_18, total_19, total_20, total_21, blackjack, total_22, bust] =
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
                    total_22,
                });
            }
        });
    }

    fn add_fractions(job: &mut JobOf<Self>, _: &Request<UnderUpcard>, _: &mut Cache) {
        let figures = ExactFigures::new(&job.game);
        for mut row in job.rows.each() {
            let Card(upcard) = row.keys.upcard;
            set_fractions(&mut row, &figures, Some(upcard));
            row.set_fraction(UnderUpcard::upcard_chance, figures.upcard_chance(upcard));
        }
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<UnderUpcard>, _: &mut Cache) {
        let upcard_chance = UnderUpcard::upcard_chance;
        let shown = trials
            .wants(upcard_chance)
            .then(|| job.game.upcard_shares(&trials.seed, upcard_chance.stream(), trials.count));
        for mut row in job.rows.each() {
            let Card(upcard) = row.keys.upcard;
            set_played(&mut row, &job.game.play(Some(upcard), &trials.seed, trials.count));
            if let Some(shown) = shown {
                row.set_played_share(upcard_chance, shown[upcard]);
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
    type Game = DealerHand;
    type Keys = ();
    type Results = OverAllDeals;

    #[inline]
    fn game(parameters: ShoeParameters) -> Result<DealerHand, Fault> {
        DealerHand::new(&parameters)
    }

    fn list_rows(_: &DealerHand, mut add: impl FnMut(())) {
        add(());
    }

    fn cost(_: &DealerHand, request: &Request<OverAllDeals>) -> Cost {
        Cost { shared: 0.0, own: if request.wants_any_fraction() { ExactFigures::COST } else { 1000.0 } }
    }

    fn shoe_weight(parameters: &ShoeParameters) -> f64 {
        parameters.weight_after_peek()
    }

    fn draws_per_trial(_: &DealerHand, _: &[()]) -> f64 {
        4.0
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<OverAllDeals>, cache: &mut Cache) {
        in_lanes(jobs, cache, sums(request), |rows, deal, figures| {
            let (mut endings, mut cards) = ([0.0; DealerEnding::ALL.len()], 0.0);
            for upcard in 0..RANKS {
                let in_shoe = f64::from(deal.shoe.counts[upcard]);
                for (sum, chance) in endings.iter_mut().zip(figures.endings(upcard)) {
                    *sum += in_shoe * chance;
                }
                cards += in_shoe * figures.cards(upcard);
            }
            let total_weight = figures.total_weight();
            let [total_17, total_18, total_19, total_20, total_21, blackjack, total_22, bust] =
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
                total_22,
            });
        });
    }

    fn add_fractions(job: &mut JobOf<Self>, _: &Request<OverAllDeals>, _: &mut Cache) {
        set_fractions(&mut job.rows.only(), &ExactFigures::new(&job.game), None);
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<OverAllDeals>, _: &mut Cache) {
        let ends = job.game.play(None, &trials.seed, trials.count);
        set_played(&mut job.rows.only(), &ends);
    }
}
