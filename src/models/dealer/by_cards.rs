//! The model `dealer-cards`: how many cards the dealer ends with.

use super::{DealerHand, ExactFigures, Figures, KernelSums, in_lanes};
use crate::declare::{keys, results};
use crate::error::Fault;
use crate::games::blackjack::{Dealer, Endings, MOST_CARDS, RANKS};
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::shoe::{Card, ShoeParameters};
use crate::models::typed::{JobOf, TypedModel};

keys! {
    pub(crate) struct UpcardAndSize {
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
        /// The size of the dealer's final hand.
        cards: usize = "Cards in the final hand".within(2, MOST_CARDS as i64).phrased("{} cards"),
    }
}

results! {
    pub(crate) struct OfSize {
        /// The chance that the dealer ends with this many cards.
        chance: f64 as Chance = "Chance of this many cards".with_fraction().weighing_rows(),
        /// The chance that the dealer ends with this many cards and is bust.
        bust: f64 as Chance = "Busts with this many cards".with_fraction(),
        /// The upcard's share of the deals; under a peek, of those without a dealer blackjack.
        upcard_chance: f64 as Chance = "Chance of the upcard".with_fraction().on_request().weighing_rows(),
    }
}

pub(crate) struct ByCards;

impl TypedModel for ByCards {
    const NAME: &'static str = "dealer-cards";
    const ABOUT: &'static str =
        "How many cards the dealer ends with, given the upcard. Under a peek, also given that it is no blackjack.";

    type Parameters = ShoeParameters;
    type Game = DealerHand;
    type Keys = UpcardAndSize;
    type Results = OfSize;

    fn most_rows(_: &ShoeParameters, _: &Request<OfSize>) -> Result<u64, Fault> {
        Ok((RANKS * (MOST_CARDS - 1)) as u64)
    }

    fn game(parameters: ShoeParameters) -> Result<DealerHand, Fault> {
        DealerHand::new(&parameters)
    }

    fn list_rows(deal: &DealerHand, mut add: impl FnMut(UpcardAndSize)) {
        let (endings, sizes) = (Endings::default(), Dealer::default().sizes(deal.soft_17, &[deal.shoe]));
        let figures = Figures::of_sizes(*deal, &endings, &sizes);
        for upcard in deal.upcards() {
            let possible = (2..=MOST_CARDS).filter(|&cards| figures.with_size(upcard, cards).0 > 0.0);
            possible.for_each(|cards| add(UpcardAndSize { upcard: Card(upcard), cards }));
        }
    }

    fn cost(_: &DealerHand, request: &Request<OfSize>) -> Cost {
        Cost { shared: 0.0, own: if request.wants_any_fraction() { ExactFigures::COST } else { 8000.0 } }
    }

    fn shoe_weight(parameters: &ShoeParameters) -> f64 {
        parameters.weight_after_peek()
    }

    fn draws_per_trial(deal: &DealerHand, rows: &[UpcardAndSize]) -> f64 {
        deal.draws(rows.iter().map(|row| row.upcard.0))
    }

    fn evaluate(jobs: &mut [JobOf<Self>], _: &Request<OfSize>, cache: &mut Cache) {
        in_lanes(jobs, cache, KernelSums { endings: false, twenty_two: false, sizes: true }, |rows, _, figures| {
            let total_weight = figures.total_weight();
            for mut row in rows.each() {
                let UpcardAndSize { upcard: Card(upcard), cards } = row.keys;
                let (counted, (chance, bust)) = (figures.counted(upcard), figures.with_size(upcard, cards));
                let upcard_chance = figures.weight(upcard) / total_weight;
                row.set(OfSize { chance: chance / counted, bust: bust / counted, upcard_chance });
            }
        });
    }

    fn add_fractions(job: &mut JobOf<Self>, _: &Request<OfSize>, _: &mut Cache) {
        let figures = ExactFigures::new(&job.game);
        for mut row in job.rows.each() {
            let UpcardAndSize { upcard: Card(upcard), cards } = row.keys;
            let bust = figures.chance(Some(upcard), |count| usize::from(count.cards) == cards && count.total > 21);
            row.set_fraction(OfSize::chance, figures.chance(Some(upcard), |count| usize::from(count.cards) == cards));
            row.set_fraction(OfSize::bust, bust);
            row.set_fraction(OfSize::upcard_chance, figures.upcard_chance(upcard));
        }
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<OfSize>, _: &mut Cache) {
        let (deal, seed, upcard_chance) = (&job.game, &trials.seed, OfSize::upcard_chance);
        let shown = trials.wants(upcard_chance).then(|| deal.upcard_shares(seed, upcard_chance.stream(), trials.count));
        let mut ends_by_upcard = [const { None }; RANKS];
        for mut row in job.rows.each() {
            let UpcardAndSize { upcard: Card(upcard), cards: size } = row.keys;
            let ends = ends_by_upcard[upcard].get_or_insert_with(|| deal.play(Some(upcard), seed, trials.count));
            row.set_played_share(OfSize::chance, ends.share(|count| count.cards == size as u8));
            row.set_played_share(OfSize::bust, ends.share(|count| count.cards == size as u8 && count.total > 21));
            if let Some(shown) = shown {
                row.set_played_share(upcard_chance, shown[upcard]);
            }
        }
    }
}
