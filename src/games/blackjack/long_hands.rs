//! The gains of unsplit hands that have already drawn.

use super::cards::{Hand, Rank};
use super::drawing::{DrawingPass, Hits};
use super::hands::HANDS;
use super::rules::{Action, Gains};

/// A hand of three cards or more against one upcard.
#[derive(Clone, Copy, Debug)]
pub struct LongHand {
    /// Of standing, and of hitting if it may draw. They are after the peek, if there is one.
    pub gains: Gains,
    /// What the policy does.
    pub played: Action,
}

/// Every such hand in one game.
pub struct LongHands<'a> {
    pass: DrawingPass<'a>,
    hits: Hits,
    peek: bool,
}

impl<'a> LongHands<'a> {
    pub(super) fn new(mut pass: DrawingPass<'a>, peek: bool) -> Self {
        Self { hits: pass.decide(), pass, peek }
    }

    /// Needs an unbusted hand that the shoe can deal beside the upcard, and a peek that can pass.
    pub fn hand(&self, hand: &Hand, upcard: Rank) -> LongHand {
        let id = HANDS.id(hand).expect("the hand is not bust");
        let weight = self.pass.standing.weight(id, upcard);
        let (blackjack, no_blackjack) = self.pass.standing.shoe.less(hand).blackjack_chances(upcard);
        let as_seen = |joint: f64| if self.peek { joint / weight / no_blackjack } else { joint / weight - blackjack };
        let mut gains = Gains::default().with(Action::Stand, as_seen(self.pass.stood(id).gain()[upcard]));
        if let Some(fate) = self.pass.fate_by_hitting(id) {
            gains = gains.with(Action::Hit, as_seen(fate.gain()[upcard]));
        }
        LongHand { gains, played: if self.hits.takes_card(id, upcard) { Action::Hit } else { Action::Stand } }
    }
}
