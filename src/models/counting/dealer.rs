//! The model `dealer-count`: the dealer's final hand at each count.

use super::parameters::{CountParameters, Counting};
use super::work::{DEALER_POINTS, Effort, Leeway, Played, Tabled, with_tables};
use crate::declare::{ResultColumn, keys, parameters, results};
use crate::error::Fault;
use crate::games::blackjack::{DealerEnding, Game, RANKS, Rank, Rules, Soft17};
use crate::games::counting::sim::Total;
use crate::games::counting::{CountTables, Report, Subject};
use crate::models::blackjack::{Games, NamedStrategy, Player, Strategy};
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::shoe::{Card, ShoeParameters};
use crate::models::typed::{JobOf, TypedModel};

/// The rounds that take the cards from the shoe: basic strategy, under the default rules.
pub(super) fn usual_game(counting: &Counting, soft_17: Soft17, cache: &mut Cache) -> Game {
    let (shoe, strategy) = (counting.shoe.shoe, Strategy::Named(NamedStrategy::Basic));
    Games::of(cache).game(&Player { shoe, full_shoe: shoe, soft_17, rules: Rules::default(), strategy })
}

parameters! {
    pub(crate) struct DealerCountParameters {
        shoe: ShoeParameters = group.setting_size(),
        count: CountParameters = group.setting_size(),
    }
}

keys! {
    pub(crate) struct CountAndUpcard {
        /// The count as the round starts, rounded down: the true count, unless the system is unbalanced or `count_by`
        /// says otherwise.
        count: i64 = "Count".within(-1_000_000_000, 1_000_000_000).phrased("a count of {}"),
        /// The dealer's face-up card.
        upcard: Card = "Upcard".phrased("upcard {}"),
    }
}

results! {
    pub(crate) struct DealerAtCount {
        /// The share of the rounds that start at this count and show this upcard, before any peek.
        chance: f64 as Chance = "Share of the rounds",
        /// The chance that the dealer ends on 17. Like the others, it is empty if the peek always finds a blackjack.
        total_17: Option<f64> as Chance = "Stands on 17",
        /// The chance that the dealer ends on 18.
        total_18: Option<f64> as Chance = "Stands on 18",
        /// The chance that the dealer ends on 19.
        total_19: Option<f64> as Chance = "Stands on 19",
        /// The chance that the dealer ends on 20.
        total_20: Option<f64> as Chance = "Stands on 20",
        /// The chance that the dealer ends on 21 with three cards or more.
        total_21: Option<f64> as Chance = "Stands on 21",
        /// The chance of a dealer blackjack; 0 under a peek, which has ruled it out.
        blackjack: Option<f64> as Chance = "Dealer blackjack",
        /// The chance that the dealer goes over 21.
        bust: Option<f64> as Chance = "Dealer busts",
        /// The chance that the dealer ends on 22, which is a part of `bust`.
        total_22: Option<f64> as Chance = "Ends on 22".on_request(),
        /// The share of this count and upcard among the rounds that go on after any peek.
        chance_after_peek: f64 as Chance = "Share after the peek".on_request().beyond_play().weighing_rows(),
    }
}

/// The results that are endings, in the order of [`DealerEnding::ALL`]. The last takes in the one before it.
const ENDINGS: [ResultColumn<DealerAtCount>; DealerEnding::ALL.len()] = [
    DealerAtCount::total_17,
    DealerAtCount::total_18,
    DealerAtCount::total_19,
    DealerAtCount::total_20,
    DealerAtCount::total_21,
    DealerAtCount::blackjack,
    DealerAtCount::total_22,
    DealerAtCount::bust,
];

pub(crate) struct CountedDealer {
    counting: Counting,
    soft_17: Soft17,
    peek: bool,
}

impl DealerCountParameters {
    fn dealer(&self) -> Result<CountedDealer, Fault> {
        let counting = self.count.counting(self.shoe.shoe()?, self.shoe.table.full_shoe())?;
        Ok(CountedDealer { counting, soft_17: self.shoe.table.soft_17, peek: self.shoe.peek })
    }
}

impl Tabled for CountedDealer {
    fn counting(&self) -> &Counting {
        &self.counting
    }

    fn effort(&self, _: bool) -> Effort {
        Effort::of_sweeps(&self.counting, RANKS * ENDINGS.len(), (DEALER_POINTS, 2e7), 6.0)
    }

    fn tables(&self, _: bool, cache: &mut Cache, _: Report) -> CountTables {
        CountTables::new(usual_game(&self.counting, self.soft_17, cache), self.counting.shoe.clone(), Subject::Dealer)
    }
}

pub(crate) struct DealerByCount;

impl TypedModel for DealerByCount {
    const NAME: &'static str = "dealer-count";
    const ABOUT: &'static str = "The dealer's final hand at each count, summed over every shoe. It is exact at `cards_left`. \
        Under `penetration` each depth and count is exact, and a Markov chain models how often a round starts there.";
    const SHARES_WORK: bool = true;

    type Parameters = DealerCountParameters;
    type Game = CountedDealer;
    type Keys = CountAndUpcard;
    type Results = DealerAtCount;

    fn most_rows(parameters: &DealerCountParameters, request: &Request<DealerAtCount>) -> Result<u64, Fault> {
        parameters.dealer().map_or(Ok(1), |dealer| Ok(RANKS as u64 * dealer.most_counts(false, request.max_work)?))
    }

    fn game(parameters: DealerCountParameters) -> Result<CountedDealer, Fault> {
        parameters.dealer()
    }

    fn list_rows(dealer: &CountedDealer, add: impl FnMut(CountAndUpcard)) {
        let at_count = |count| (0..RANKS).map(move |upcard| CountAndUpcard { count, upcard: Card(upcard) });
        dealer.counting.counts().flat_map(at_count).for_each(add);
    }

    fn cost(dealer: &CountedDealer, _: &Request<DealerAtCount>) -> Cost {
        dealer.cost(false)
    }

    fn draws_per_trial(dealer: &CountedDealer, _: &[CountAndUpcard]) -> f64 {
        dealer.counting.draws_per_round()
    }

    fn evaluate(jobs: &mut [JobOf<Self>], _: &Request<DealerAtCount>, cache: &mut Cache) {
        with_tables(jobs, false, cache, |job, tables| {
            let by_count = tables.by_count(job.game.counting.depths);
            let blackjack = DealerEnding::Blackjack.index();
            let goes_on = |slot: usize, chance: f64| {
                if job.game.peek && slot % ENDINGS.len() == blackjack { 0.0 } else { chance }
            };
            let all_going_on: f64 = by_count
                .values()
                .flat_map(|at| at.means.iter().enumerate().map(|(slot, mean)| goes_on(slot, at.chance * mean)))
                .sum();
            for mut row in job.rows.each() {
                let Card(upcard) = row.keys.upcard;
                let found = by_count
                    .get(&row.keys.count)
                    .map(|at| (at.chance, &at.means[upcard * ENDINGS.len()..][..ENDINGS.len()]));
                let Some((of_count, endings)) = found.filter(|(_, endings)| endings.iter().any(|&chance| chance > 0.0))
                else {
                    row.leave_out();
                    continue;
                };
                let chance = of_count * endings.iter().sum::<f64>();
                let mut endings: [f64; ENDINGS.len()] = std::array::from_fn(|ending| goes_on(ending, endings[ending]));
                let going_on: f64 = endings.iter().sum();
                endings[DealerEnding::Bust.index()] += endings[DealerEnding::TwentyTwo.index()];
                let [total_17, total_18, total_19, total_20, total_21, blackjack, total_22, bust] =
                    endings.map(|chance| (going_on > 0.0).then(|| chance / going_on));
                let chance_after_peek = of_count * going_on / all_going_on;
                row.set(DealerAtCount {
                    chance,
                    total_17,
                    total_18,
                    total_19,
                    total_20,
                    total_21,
                    blackjack,
                    bust,
                    total_22,
                    chance_after_peek,
                });
            }
        });
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<DealerAtCount>, cache: &mut Cache) {
        // A key with no ending stands for the upcard itself.
        let played = Played::<(i64, Rank, Option<usize>)>::new(job, trials, cache, |round, ledger| {
            let ([.., upcard], own) = (round.cards, DealerEnding::of(round.dealer));
            ledger.add((round.count, upcard, None), 1.0, 0.0);
            for ending in DealerEnding::ALL.into_iter().filter(|_| !(job.game.peek && round.dealer.is_blackjack())) {
                let counts = own == ending || (own, ending) == (DealerEnding::TwentyTwo, DealerEnding::Bust);
                ledger.add((round.count, upcard, Some(ending.index())), 1.0, counts.into());
            }
        });
        for mut row in job.rows.each() {
            let CountAndUpcard { count, upcard: Card(upcard) } = row.keys;
            let shown = ((count, upcard, None), Total::Weight, Total::Rounds);
            played.set_ratio(&mut row, DealerAtCount::chance, shown, Leeway::OF_SHARE);
            for (ending, result) in ENDINGS.into_iter().enumerate() {
                let ended = ((count, upcard, Some(ending)), Total::Value, Total::Weight);
                played.set_ratio(&mut row, result, ended, Leeway { span: 1.0, by_chain: 0.002 });
            }
        }
    }
}
