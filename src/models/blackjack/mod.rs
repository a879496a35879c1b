//! The models of a player's round of blackjack.

mod actions;
mod advice;
mod games;
mod hand_names;
mod hands;
mod held;
mod long_hands;
mod outcomes;
mod outcomes_cost;
mod parameters;
mod player;
mod round;
mod session;
mod strategy;

use super::any::Model;

pub(super) const MODELS: &[&dyn Model] = &[
    &round::WholeRound,
    &hands::FirstHands,
    &advice::BestCard,
    &long_hands::DrawnHands,
    &outcomes::RoundOutcomes,
    &session::ManyRounds,
];
