//! How actions and their gains appear in a table.

use crate::declare::{Word, words};
use crate::games::blackjack::{Action, EQUAL_WITHIN, Rules};

words! {
    impl Action {
        Stand = Word::new("stand"),
        Hit = Word::new("hit"),
        Double = Word::new("double"),
        Split = Word::new("split"),
        Surrender = Word::new("surrender"),
    }
}

/// Where wins and losses cancel, rounding can leave a speck that would print as a gain of 1e-16.
pub(super) fn without_dust(gain: f64) -> f64 {
    if gain.abs() < EQUAL_WITHIN { 0.0 } else { gain }
}

/// How far apart two rounds that start with an action can end.
pub(super) fn gain_span(rules: &Rules, action: Action) -> f64 {
    match action {
        Action::Stand => rules.blackjack_pays.max(2.0),
        Action::Hit | Action::Surrender => 2.0,
        Action::Double => 4.0,
        Action::Split => 4.0 * rules.split_hands as f64,
    }
}
