//! The models of a player's round of blackjack, and what they share: a valid point, and the solving of its game.

mod advice;
mod cost;
mod hands;
mod outcomes;
mod parameters;
mod round;
mod words;

use super::shoe::{check_lasts, draws_under};
use crate::error::Fault;
use crate::games::blackjack::outcomes::net_range;
use crate::games::blackjack::{
    Action, Analyst, Dealer22, EQUAL_WITHIN, FreeSplit, Game, Hand, Policy, Rank, Rules, Setup, Shoe, Soft17,
    StrategyCard,
};
use crate::models::{Cache, Cost, Job, Model, TypedModel, model};
pub(crate) use parameters::{NamedStrategy, PlayerParameters, Strategy};
pub(crate) use words::RowName;

pub(super) const MODELS: &[&dyn Model] = &[
    model::<round::WholeRound>(),
    model::<hands::FirstHands>(),
    model::<advice::BestCard>(),
    model::<hands::DrawnHands>(),
    model::<outcomes::RoundOutcomes>(),
    model::<outcomes::ManyRounds>(),
];

/// The most points that one hand takes from the shoe: a ten on 20.
const MOST_POINTS_A_HAND: u32 = 30;
/// The points that the dealer needs to finish.
const DEALER_POINTS: u32 = 17;

/// A player with a strategy, at a table with a shoe and rules.
#[derive(Clone, PartialEq)]
pub(crate) struct Player {
    pub(crate) shoe: Shoe,
    pub(crate) soft_17: Soft17,
    pub(crate) rules: Rules,
    pub(crate) strategy: Strategy,
    /// Before any card was removed. Basic strategy is made for this shoe.
    pub(crate) full_shoe: Shoe,
}

impl Player {
    pub(crate) fn new(parameters: &PlayerParameters) -> Result<Self, Fault> {
        let (shoe, rules) = (parameters.shoe.shoe()?, parameters.table_rules());
        check_lasts(&shoe, DEALER_POINTS + MOST_POINTS_A_HAND * rules.split_hands as u32, "a round")
            .map_err(|fault| Fault { fix: format!("{}; a lower `split_hands` needs fewer", fault.fix), ..fault })?;
        if matches!(&parameters.strategy, Strategy::FromFile(card) if rules.split_hands > 1 && !card.has_pairs()) {
            return Err(Fault::new(
                "the strategy card has no pairs",
                "add a row for each pair that is split, such as 8,8, or set split_hands = 1",
            ));
        }
        let (table, strategy) = (&parameters.shoe.table, parameters.strategy.clone());
        Ok(Self { shoe, soft_17: table.soft_17, rules, strategy, full_shoe: table.full_shoe() })
    }

    /// The cost of solving the game as it is played.
    pub(crate) fn cost(&self) -> Cost {
        self.cost_with_splits(700.0)
    }

    /// The same with the splits that are never played, which are the dearer ones.
    fn cost_of_every_gain(&self) -> Cost {
        self.cost_with_splits(1800.0)
    }

    fn cost_of_long_hands(&self) -> Cost {
        Cost { own: 600.0 * self.live_hands(), ..self.cost_with_splits(0.0) }
    }

    /// The figures are nanoseconds, fitted to timings. The work grows with the hands that a shoe can deal.
    fn cost_with_splits(&self, splits_per_hand: f64) -> Cost {
        let per_hand = if self.rules.split_hands > 1 { 500.0 + splits_per_hand } else { 500.0 };
        // Each rule set has a basic card of its own, which has to be found and then followed.
        let own = if self.strategy == Strategy::Named(NamedStrategy::Basic) { 200_000.0 } else { 30_000.0 };
        // Free hands, hands that draw on, and a dealer's 22 each add to the splits.
        let Rules { free_split, bonuses, dealer_22, .. } = &self.rules;
        let extras = [*free_split != FreeSplit::None, bonuses.is_some(), *dealer_22 == Dealer22::Pushes];
        let times = 1.0 + 0.5 * extras.into_iter().filter(|&is_so| is_so).count() as f64;
        Cost { shared: times * per_hand * self.live_hands(), own }
    }

    fn live_hands(&self) -> f64 {
        let shoe = if self.shoe.is_infinite() { Shoe::decks(8) } else { self.shoe };
        100.0 + f64::from(shoe.live_hands())
    }

    /// About how many cards the dealer draws against these, where a blackjack is dealt again if `after_peek`.
    fn dealer_draws(&self, upcard: Rank, hand: &Hand, after_peek: bool) -> f64 {
        draws_under(&self.shoe.less(hand), upcard, after_peek)
    }

    /// The game as it is played. A split that the strategy does not take may have no gain.
    pub(crate) fn game(&self, cache: &mut Cache) -> Game {
        let (setup, analyst) = self.setup(cache);
        analyst.game(&setup)
    }

    fn game_with_every_gain(&self, cache: &mut Cache) -> Game {
        let (setup, analyst) = self.setup(cache);
        analyst.game_with_every_gain(&setup)
    }

    /// With the worker's analyst, who shares what work it can between games.
    fn setup<'a>(&self, cache: &'a mut Cache) -> (Setup, &'a mut Analyst) {
        let (&Self { shoe, soft_17, ref rules, full_shoe, .. }, analyst) = (self, cache.space::<Analyst>());
        let policy = match &self.strategy {
            Strategy::Named(NamedStrategy::Perfect) => Policy::Perfect,
            Strategy::Named(NamedStrategy::Basic) => analyst.basic_card(full_shoe, soft_17, rules).into(),
            Strategy::Named(NamedStrategy::MimicDealer) => StrategyCard::mimic_dealer(soft_17).into(),
            Strategy::FromFile(card) => StrategyCard::clone(card).into(),
        };
        (Setup { shoe, full_shoe, soft_17, rules: rules.clone(), policy }, analyst)
    }
}

/// The jobs in an order in which each shoe is analysed only once, and games that share the most come together.
fn by_shoe<'a, 'b, M: TypedModel<Game = Player>>(jobs: &'a mut [Job<'b, M>]) -> Vec<&'a mut Job<'b, M>> {
    let mut jobs = Vec::from_iter(jobs);
    jobs.sort_by_key(|job| {
        let Player { shoe, soft_17, rules, .. } = &job.game;
        (shoe.counts, shoe.step, *soft_17 as u8, rules.dealer_22 as u8, rules.charlie)
    });
    jobs
}

/// Where wins and losses cancel, rounding can leave a speck that would print as a gain of 1e-16.
pub(crate) fn without_dust(gain: f64) -> f64 {
    if gain.abs() < EQUAL_WITHIN { 0.0 } else { gain }
}

/// By action, how far apart two rounds that start with it can end.
fn gain_spans(rules: &Rules) -> [f64; Action::ALL.len()] {
    Action::ALL.map(|action| {
        // Any round may be stopped by the peek, and so stand.
        let (least, most) = net_range(rules, &[Action::Stand, action]);
        most - least
    })
}
