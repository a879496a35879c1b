//! What is known of a deal before the rules say which actions are allowed.

use super::fate::{Fate, Play};
use super::rules::{Action, Gains, Rules};

/// An upcard and two cards, with what comes of standing, hitting and doubling on them.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// Of these three cards.
    pub(super) chance: f64,
    /// The chances of a dealer blackjack and of none, given the three cards.
    pub(super) blackjack: f64,
    pub(super) no_blackjack: f64,
    /// By action, given the three cards.
    fates: [Fate; 3],
    /// The gains of those actions if the dealer is known to have no blackjack.
    gains_after_peek: Gains,
}

impl Opening {
    const ACTIONS: [Action; 3] = [Action::Stand, Action::Hit, Action::Double];

    pub(super) fn new(chance: f64, (blackjack, no_blackjack): (f64, f64), fates: [Fate; 3]) -> Self {
        let mut opening = Self { chance, blackjack, no_blackjack, fates, gains_after_peek: Gains::default() };
        opening.gains_after_peek = opening.gains_by(|play| play.gain / no_blackjack);
        opening
    }

    /// What comes of standing, hitting or doubling.
    #[inline(always)]
    pub(super) fn play(&self, action: Action) -> Play {
        let bet = if action == Action::Double { 2.0 } else { 1.0 };
        Play::of_one_hand(self.fates[action as usize], bet, self.blackjack)
    }

    /// The gains of those three actions, at the moment of deciding.
    #[inline(always)]
    pub(super) fn gains(&self, rules: &Rules) -> Gains {
        if self.is_after_peek(rules) { self.gains_after_peek } else { self.gains_by(|play| self.gain(rules, play)) }
    }

    /// The gain of any play of these cards, at the moment of deciding.
    #[inline(always)]
    pub(super) fn gain(&self, rules: &Rules, play: &Play) -> f64 {
        if self.is_after_peek(rules) {
            play.gain / self.no_blackjack
        } else if rules.peek {
            play.gain - self.blackjack
        } else {
            play.gain - play.bets_under_blackjack
        }
    }

    /// Where a dealer blackjack is certain, there is nothing after the peek.
    #[inline(always)]
    fn is_after_peek(&self, rules: &Rules) -> bool {
        rules.decides_after_peek() && self.no_blackjack > 0.0
    }

    #[inline(always)]
    fn gains_by(&self, gain: impl Fn(&Play) -> f64) -> Gains {
        Self::ACTIONS.into_iter().fold(Gains::default(), |gains, action| gains.with(action, gain(&self.play(action))))
    }
}
