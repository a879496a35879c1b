//! A valid point of a blackjack model, before anything is solved.

use super::parameters::PlayerParameters;
use super::strategy::{NamedStrategy, Strategy};
use crate::declare::WholeOrInfinite;
use crate::error::Fault;
use crate::games::blackjack::{Hand, Rank, Rules, Shoe, Soft17};
use crate::models::request::Cost;
use crate::models::shoe::{check_lasts, draws_under};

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
    pub(super) strategy: Strategy,
    /// Before any card was removed. Basic strategy is made for this shoe.
    pub(super) full_shoe: Shoe,
}

impl Player {
    #[inline]
    pub(crate) fn new(parameters: &PlayerParameters) -> Result<Self, Fault> {
        let (shoe, rules) = (parameters.shoe.shoe()?, parameters.table_rules());
        check_lasts(&shoe, DEALER_POINTS + MOST_POINTS_A_HAND * rules.split_hands as u32, "a round")
            .map_err(|fault| Fault { fix: format!("{}; a lower `split_hands` needs fewer", fault.fix), ..fault })?;
        let WholeOrInfinite(decks) = parameters.shoe.decks;
        Ok(Self {
            shoe,
            soft_17: parameters.shoe.soft_17,
            rules,
            strategy: parameters.strategy.clone(),
            full_shoe: decks.map_or(Shoe::INFINITE, |decks| Shoe::decks(decks as u16)),
        })
    }

    /// The cost of solving the game as it is played.
    pub(crate) fn cost(&self) -> Cost {
        self.cost_with_splits(700.0)
    }

    /// The same with the splits that are never played, which are the dearer ones.
    pub(super) fn cost_of_every_gain(&self) -> Cost {
        self.cost_with_splits(1800.0)
    }

    pub(super) fn cost_of_long_hands(&self) -> Cost {
        Cost { own: 600.0 * self.live_hands(), ..self.cost_with_splits(0.0) }
    }

    /// The figures are nanoseconds, fitted to timings. The work grows with the hands that a shoe can deal.
    fn cost_with_splits(&self, splits_per_hand: f64) -> Cost {
        let per_hand = if self.rules.split_hands > 1 { 500.0 + splits_per_hand } else { 500.0 };
        // Each rule set has a basic card of its own, which has to be found and then followed.
        let own = if self.strategy == Strategy::Named(NamedStrategy::Basic) { 200_000.0 } else { 30_000.0 };
        Cost { shared: per_hand * self.live_hands(), own }
    }

    fn live_hands(&self) -> f64 {
        let shoe = if self.shoe.is_infinite() { Shoe::decks(8) } else { self.shoe };
        100.0 + f64::from(shoe.live_hands())
    }

    /// About how many cards the dealer draws against these, where a blackjack is dealt again if `after_peek`.
    pub(super) fn dealer_draws(&self, upcard: Rank, hand: &Hand, after_peek: bool) -> f64 {
        draws_under(&self.shoe.less(hand), upcard, after_peek)
    }
}
