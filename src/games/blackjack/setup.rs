//! All that decides how a round goes.

use super::cards::{Hand, Rank, Shoe};
use super::rules::{Action, Gains, Rules, Soft17};
use super::strategy_card::StrategyCard;

/// How the player decides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Takes the action with the greatest gain for the exact cards held.
    Perfect,
    /// Follows a card.
    Card(Box<StrategyCard>),
}

impl From<StrategyCard> for Policy {
    fn from(card: StrategyCard) -> Self {
        Self::Card(Box::new(card))
    }
}

/// A shoe, a table's rules and a player.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// It needs 17 + 30 × `split_hands` points, so that no round runs out of cards.
    pub shoe: Shoe,
    /// The dealer's rule.
    pub soft_17: Soft17,
    /// The other rules.
    pub rules: Rules,
    /// The player's decisions.
    pub policy: Policy,
}

impl Setup {
    /// The policy's choice for two cards, among the actions that have a gain.
    #[inline(always)]
    pub(super) fn choose(&self, hand: &Hand, upcard: Rank, gains: &Gains) -> Action {
        match &self.policy {
            Policy::Perfect => gains.best(),
            Policy::Card(card) => {
                card.action(hand, upcard, self.rules.double_after_split, |action| gains.of(action).is_some())
            }
        }
    }
}
