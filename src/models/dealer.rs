//! The models of the dealer's hand: `dealer`, `dealer-overall` and `dealer-cards`.
//!
//! Each result is the mean of a [`Score`] over the dealer's final hands, in the deals that a peek, if there is one, lets
//! go on. So the three have one way to their fractions and to their play, and differ in their rows and columns.

use num_rational::BigRational;

use super::shoe::{ShoeParameters, check_lasts, draws_under};
use crate::declare::{Keys, ResultColumn, Results, keys, results};
use crate::error::Fault;
use crate::games::blackjack::sim::Pack;
use crate::games::blackjack::{
    Count, Dealer, DealerEnding, DealerSums, DealerWays, Endings, LANES, MOST_CARDS, RANKS, Rank, Shoe, ShoeLanes,
    Sizes, Soft17, Summed, Upcards, final_hands,
};
use crate::games::sim::Tally;
use crate::input::card::Card;
use crate::models::{Cache, Cost, Job, Model, Request, Trials, TypedModel, model};

pub(super) const MODELS: &[&dyn Model] = &[model::<UnderUpcard>(), model::<OverAllDeals>(), model::<OfSize>()];

/// What sets one of these models apart, stated on its results.
pub(crate) trait DealerResults: Results + Sized {
    const NAME: &str;
    const ABOUT: &str;
    const MOST_ROWS: usize;
    /// Of a point without fractions, in nanoseconds.
    const COST: f64;
    /// For a model whose rows are given an upcard.
    const UPCARD_CHANCE: Option<ResultColumn>;
    type Row: Keys;

    fn rows(deal: &DealerHand, add: impl FnMut(Self::Row));

    /// A row's upcard, and the score of each result but that upcard's chance.
    fn scores(keys: Self::Row) -> (Option<Rank>, Vec<(ResultColumn, Score)>);

    fn of(keys: Self::Row, figures: &Figures) -> Self;
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Score {
    /// Here a 22 is a bust too.
    Ends(DealerEnding),
    Cards,
    HasCards(u8),
    BustsWith(u8),
}

impl Score {
    fn of(self, count: Count) -> u8 {
        match self {
            Self::Ends(DealerEnding::Bust) => (count.total > 21).into(),
            Self::Ends(ending) => (DealerEnding::of(count) == ending).into(),
            Self::Cards => count.cards,
            Self::HasCards(cards) => (count.cards == cards).into(),
            Self::BustsWith(cards) => (count.cards == cards && count.total > 21).into(),
        }
    }
}

/// Declares the results that `dealer` and `dealer-overall` both have, with the upcard's chance among them for the first.
macro_rules! final_hand_results {
    ($name:ident $(, #[doc = $about:literal] $upcard_chance:ident)?) => {
        results! {
            struct $name {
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
                $(
                    #[doc = $about]
                    $upcard_chance: f64 as Chance = "Chance of the upcard".with_fraction().on_request().weighing_rows(),
                )?
                /// The chance that the dealer ends on 22, which is a part of `bust`.
                total_22: f64 as Chance = "Busts with 22".with_fraction().on_request(),
            }
        }

        impl $name {
            fn all_scores() -> Vec<(ResultColumn, Score)> {
                let totals = [Self::total_17, Self::total_18, Self::total_19, Self::total_20, Self::total_21];
                let endings = totals.into_iter().chain([Self::blackjack, Self::total_22, Self::bust]);
                endings.zip(DealerEnding::ALL.map(Score::Ends)).chain([(Self::expected_cards, Score::Cards)]).collect()
            }

            fn under(upcard: Rank, figures: &Figures) -> Self {
                let [total_17, total_18, total_19, total_20, total_21, blackjack, total_22, bust] = figures.endings(upcard);
                Self {
                    total_17, total_18, total_19, total_20, total_21, blackjack, bust, total_22,
                    expected_cards: figures.mean_size(upcard),
                    $($upcard_chance: figures.upcard_chance(upcard),)?
                }
            }
        }
    };
}

final_hand_results!(OverAllDeals);

final_hand_results!(
    UnderUpcard,
    /// The upcard's share of the deals; under a peek, of those without a dealer blackjack.
    upcard_chance
);

keys! {
    pub(crate) struct Upcard {
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
    }
}

impl DealerResults for UnderUpcard {
    const NAME: &str = "dealer";
    const ABOUT: &str =
        "How the blackjack dealer's hand ends, given the upcard. Under a peek, also given that it is no blackjack.";
    const MOST_ROWS: usize = RANKS;
    const COST: f64 = 1000.0;
    const UPCARD_CHANCE: Option<ResultColumn> = Some(Self::upcard_chance);
    type Row = Upcard;

    fn rows(deal: &DealerHand, add: impl FnMut(Upcard)) {
        deal.upcards().map(|upcard| Upcard { upcard: Card(upcard) }).for_each(add);
    }

    fn scores(keys: Upcard) -> (Option<Rank>, Vec<(ResultColumn, Score)>) {
        (Some(keys.upcard.0), Self::all_scores())
    }

    fn of(keys: Upcard, figures: &Figures) -> Self {
        Self::under(keys.upcard.0, figures)
    }
}

impl DealerResults for OverAllDeals {
    const NAME: &str = "dealer-overall";
    const ABOUT: &str =
        "How the dealer's hand ends, over all deals. Under a peek, over the deals without a dealer blackjack.";
    const MOST_ROWS: usize = 1;
    const COST: f64 = 1000.0;
    const UPCARD_CHANCE: Option<ResultColumn> = None;
    type Row = ();

    fn rows(_: &DealerHand, mut add: impl FnMut(())) {
        add(());
    }

    fn scores((): ()) -> (Option<Rank>, Vec<(ResultColumn, Score)>) {
        (None, Self::all_scores())
    }

    fn of((): (), figures: &Figures) -> Self {
        Self::under(0, figures)
    }
}

keys! {
    pub(crate) struct UpcardAndSize {
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
        /// The size of the dealer's final hand.
        cards: usize = "Cards in the final hand".within(2, MOST_CARDS as i64).phrased("{} cards"),
    }
}

results! {
    struct OfSize {
        /// The chance that the dealer ends with this many cards.
        chance: f64 as Chance = "Chance of this many cards".with_fraction().weighing_rows(),
        /// The chance that the dealer ends with this many cards and is bust.
        bust: f64 as Chance = "Busts with this many cards".with_fraction(),
        /// The upcard's share of the deals; under a peek, of those without a dealer blackjack.
        upcard_chance: f64 as Chance = "Chance of the upcard".with_fraction().on_request().weighing_rows(),
    }
}

impl DealerResults for OfSize {
    const NAME: &str = "dealer-cards";
    const ABOUT: &str =
        "How many cards the dealer ends with, given the upcard. Under a peek, also given that it is no blackjack.";
    const MOST_ROWS: usize = RANKS * (MOST_CARDS - 1);
    const COST: f64 = 8000.0;
    const UPCARD_CHANCE: Option<ResultColumn> = Some(Self::upcard_chance);
    type Row = UpcardAndSize;

    fn rows(deal: &DealerHand, mut add: impl FnMut(UpcardAndSize)) {
        let by_size = Vec::from_iter(final_hands(deal.soft_17).chunk_by(|first, second| first.0.size == second.0.size));
        for upcard in deal.upcards() {
            for hands in &by_size {
                let mut shown = hands.iter().filter(|(_, orders)| orders[upcard] > 0);
                if shown.any(|(hand, _)| deal.shoe.holds(hand) && !(deal.peek && hand.is_blackjack())) {
                    add(UpcardAndSize { upcard: Card(upcard), cards: hands[0].0.size.into() });
                }
            }
        }
    }

    fn scores(keys: UpcardAndSize) -> (Option<Rank>, Vec<(ResultColumn, Score)>) {
        let cards = keys.cards as u8;
        (Some(keys.upcard.0), vec![(Self::chance, Score::HasCards(cards)), (Self::bust, Score::BustsWith(cards))])
    }

    fn of(UpcardAndSize { upcard: Card(upcard), cards }: UpcardAndSize, figures: &Figures) -> Self {
        let [stands, bust] = figures.with_size(upcard, cards).map(|weight| weight / figures.counted[upcard]);
        Self { chance: stands + bust, bust, upcard_chance: figures.upcard_chance(upcard) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct DealerHand {
    shoe: Shoe,
    soft_17: Soft17,
    peek: bool,
}

impl DealerHand {
    /// The upcards that have rows.
    fn upcards(&self) -> impl Iterator<Item = Rank> {
        (0..RANKS).filter(|&upcard| self.shoe.can_show(upcard, self.peek))
    }

    /// Plays hands under one upcard, or under whichever is dealt, and says how often each final count came.
    fn play(&self, upcard: Option<Rank>, trials: &Trials) -> Vec<(Count, u64)> {
        let mut pack = Pack::new(&self.shoe, upcard.as_slice(), trials.seed.stream(upcard.as_slice()));
        let mut times = [[0; 27]; MOST_CARDS + 1];
        for _ in 0..trials.count {
            let dealt = pack.deal_to_dealer(upcard, self.peek);
            let count = pack.finish_dealer(dealt, self.soft_17);
            times[usize::from(count.cards)][usize::from(count.total)] += 1;
        }
        let of_size = |(cards, by_total): (u8, [u64; 27])| {
            (0..).zip(by_total).map(move |(total, hands)| (Count { cards, total, is_soft: false }, hands))
        };
        (0..).zip(times).flat_map(of_size).filter(|(_, hands)| *hands > 0).collect()
    }
}

/// The kernel's sums for eight shoes. Those that no result needs stay 0.
#[derive(Default)]
struct Sums {
    endings: Endings,
    /// Kept apart, so that asking for `total_22` changes no bit of `bust`.
    with_22: Endings,
    sizes: Sizes,
}

/// One shoe's lane of the sums. Over all deals, they have only the column of the first upcard.
pub(crate) struct Figures<'a> {
    sums: &'a Sums,
    lane: usize,
    peek: bool,
    /// By upcard, the chance that it shows and the deal goes on.
    counted: [f64; RANKS],
}

impl Figures<'_> {
    /// The weights of standing and of busting with so many cards.
    fn with_size(&self, upcard: Rank, size: usize) -> [f64; 2] {
        let weight = |size: usize, is_bust: bool| self.sums.sizes[size][usize::from(is_bust)][upcard].0[self.lane];
        [weight(size, false) + if size == 2 && !self.peek { weight(0, false) } else { 0.0 }, weight(size, true)]
    }

    fn endings(&self, upcard: Rank) -> [f64; DealerEnding::ALL.len()] {
        std::array::from_fn(|index| match DealerEnding::ALL[index] {
            DealerEnding::Blackjack if self.peek => 0.0,
            DealerEnding::TwentyTwo => self.sums.with_22[index][upcard].0[self.lane] / self.counted[upcard],
            _ => self.sums.endings[index][upcard].0[self.lane] / self.counted[upcard],
        })
    }

    fn mean_size(&self, upcard: Rank) -> f64 {
        let cards = |size: usize| size as f64 * self.with_size(upcard, size).iter().sum::<f64>();
        (2..=MOST_CARDS).map(cards).sum::<f64>() / self.counted[upcard]
    }

    fn upcard_chance(&self, upcard: Rank) -> f64 {
        self.counted[upcard] / self.counted.iter().sum::<f64>()
    }
}

impl<R: DealerResults> TypedModel for R {
    const NAME: &'static str = <R as DealerResults>::NAME;
    const ABOUT: &'static str = <R as DealerResults>::ABOUT;

    type Parameters = ShoeParameters;
    type Game = DealerHand;
    type Keys = R::Row;

    fn most_rows(_: &ShoeParameters, _: &Request) -> Result<u64, Fault> {
        Ok(R::MOST_ROWS as u64)
    }

    fn game(parameters: ShoeParameters) -> Result<DealerHand, Fault> {
        let shoe = parameters.shoe()?;
        check_lasts(&shoe, 17, "the dealer's hand")?;
        Ok(DealerHand { shoe, soft_17: parameters.table.soft_17, peek: parameters.peek })
    }

    fn list_rows(deal: &DealerHand, add: impl FnMut(R::Row)) {
        R::rows(deal, add);
    }

    fn cost(_: &DealerHand, request: &Request) -> Cost {
        Cost::own(if request.wants_any_fraction() { 3e6 } else { R::COST })
    }

    fn shoe_weight(parameters: &ShoeParameters) -> f64 {
        parameters.weight_after_peek()
    }

    fn draws_per_trial(deal: &DealerHand, rows: &[R::Row]) -> f64 {
        let mut upcards = Vec::from_iter(rows.iter().map(|&keys| R::scores(keys).0));
        upcards.dedup();
        upcards.iter().map(|upcard| upcard.map_or(4.0, |upcard| draws_under(&deal.shoe, upcard, deal.peek))).sum()
    }

    fn evaluate(jobs: &mut [Job<Self>], request: &Request, cache: &mut Cache) {
        let Some(keys) = jobs.iter_mut().find_map(|job| Some(job.rows.each().next()?.keys)) else { return };
        let (upcard, scores) = R::scores(keys);
        let wants =
            |is_kind: fn(Score) -> bool| scores.iter().any(|&(column, score)| is_kind(score) && request.wants(column));
        let needs_endings = wants(|score| matches!(score, Score::Ends(_)));
        let needs_22 = wants(|score| score == Score::Ends(DealerEnding::TwentyTwo));
        let needs_sizes = wants(|score| !matches!(score, Score::Ends(_)));
        let upcards = if upcard.is_some() { Upcards::Each } else { Upcards::Any };

        let (dealer, sums) = cache.space::<(Dealer, Box<Sums>)>();
        for soft_17 in [Soft17::Stand, Soft17::Hit] {
            for together in Vec::from_iter(jobs.iter_mut().filter(|job| job.game.soft_17 == soft_17)).chunks_mut(LANES)
            {
                let shoes = ShoeLanes::of(together.iter().map(|job| job.game.shoe));
                let runs =
                    [(needs_endings, Summed::UpTo21, &mut sums.endings), (needs_22, Summed::UpTo22, &mut sums.with_22)];
                for (_, summed, endings) in runs.into_iter().filter(|(is_needed, ..)| *is_needed) {
                    dealer.endings(DealerSums { soft_17, upcards, summed }, 0, &shoes, endings);
                }
                if needs_sizes {
                    dealer.sizes(soft_17, upcards, &shoes, &mut sums.sizes);
                }
                for (lane, job) in together.iter_mut().enumerate() {
                    let DealerHand { shoe, peek, .. } = job.game;
                    let goes_on =
                        |upcard| shoe.chance(upcard) * if peek { shoe.blackjack_chances(upcard).1 } else { 1.0 };
                    let counted = match upcard {
                        Some(_) => std::array::from_fn(goes_on),
                        None => [if peek { shoe.passes_peek() } else { 1.0 }; RANKS],
                    };
                    let figures = Figures { sums, lane, peek, counted };
                    job.rows.each().for_each(|mut row| row.set(R::of(row.keys, &figures)));
                }
            }
        }
    }

    fn add_fractions(job: &mut Job<Self>, _: &Request, _: &mut Cache) {
        let ways = DealerWays::new(&job.game.shoe, job.game.soft_17, job.game.peek);
        for mut row in job.rows.each() {
            let (upcard, scores) = R::scores(row.keys);
            let all = ways.sum(upcard, |_| 1);
            for (column, score) in scores {
                row.set_fraction(
                    column,
                    BigRational::new(ways.sum(upcard, |count| score.of(count)).into(), all.clone().into()),
                );
            }
            if let Some(column) = R::UPCARD_CHANCE {
                row.set_fraction(column, BigRational::new(all.into(), ways.sum(None, |_| 1).into()));
            }
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, _: &mut Cache) {
        let (deal, mut shown, mut played) = (&job.game, [0; RANKS], [const { None }; RANKS]);
        let upcard_chance = R::UPCARD_CHANCE.filter(|&column| trials.wants(column));
        if let Some(column) = upcard_chance {
            let mut pack = Pack::new(&deal.shoe, &[], trials.seed.stream(&[column.stream()]));
            (0..trials.count).for_each(|_| shown[pack.deal_to_dealer(None, deal.peek)[0]] += 1);
        }
        for mut row in job.rows.each() {
            let (upcard, scores) = R::scores(row.keys);
            let counts = played[upcard.unwrap_or(0)].get_or_insert_with(|| deal.play(upcard, trials));
            for (column, score) in scores {
                if score == Score::Cards {
                    let mut sizes = Tally::default();
                    counts.iter().for_each(|(count, hands)| sizes.add_many(count.cards.into(), *hands));
                    row.set_played_mean(column, sizes.estimate(), (MOST_CARDS - 2) as f64);
                } else {
                    let hands = counts.iter().map(|&(count, hands)| u64::from(score.of(count)) * hands);
                    row.set_played_share(column, trials.share(hands.sum()));
                }
            }
            if let Some((column, upcard)) = upcard_chance.zip(upcard) {
                row.set_played_share(column, trials.share(shown[upcard]));
            }
        }
    }
}
