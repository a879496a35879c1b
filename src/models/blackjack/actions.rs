//! How actions and their gains appear in a table.

use crate::declare::{Word, words};
use crate::games::blackjack::{Action, EQUAL_WITHIN, Rules};

// Each action's colour, on cards and in charts. A card's code takes that of its first choice.
pub(crate) const STANDING: [u8; 3] = [0xed, 0xc9, 0x48];
pub(crate) const HITTING: [u8; 3] = [0xee, 0x88, 0x66];
pub(crate) const DOUBLING: [u8; 3] = [0x77, 0xaa, 0xdd];
pub(crate) const SPLITTING: [u8; 3] = [0x44, 0xbb, 0x99];
pub(crate) const SURRENDERING: [u8; 3] = [0xc9, 0xa7, 0xe0];

words! {
    impl Action {
        Stand = Word::new("stand").lettered("S").coloured(STANDING),
        Hit = Word::new("hit").lettered("H").coloured(HITTING),
        Double = Word::new("double").lettered("D").coloured(DOUBLING),
        Split = Word::new("split").lettered("P").coloured(SPLITTING),
        Surrender = Word::new("surrender").lettered("R").coloured(SURRENDERING),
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
