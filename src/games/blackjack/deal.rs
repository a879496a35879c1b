//! Applies a table's rules and a policy to one deal.

use super::cards::{Hand, Rank};
use super::fate::Play;
use super::opening::Opening;
use super::rules::{Action, Gains, Surrender};
use super::setup::Setup;

/// Expected amounts: the gain in first bets, and numbers of hands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RoundMeans {
    pub(super) gain: f64,
    pub(super) won: f64,
    pub(super) pushed: f64,
    /// Busts included.
    pub(super) lost: f64,
    pub(super) bust: f64,
}

impl RoundMeans {
    /// A whole round, where a dealer blackjack has the chance `blackjack`. Under a peek it ends the
    /// round at once, with one hand and one bet lost.
    #[inline]
    fn of(play: &Play, peek: bool, blackjack: f64) -> Self {
        let hands = &play.hands;
        let (hands_taken, bets_taken, bust_anyway) = if peek {
            (blackjack, blackjack, 0.0)
        } else {
            (play.hands_under_blackjack, play.bets_under_blackjack, hands.bust_under_blackjack)
        };
        Self {
            gain: play.gain - bets_taken,
            won: hands.won,
            pushed: hands.pushed,
            lost: hands.beaten + hands.bust + hands_taken,
            bust: hands.bust + bust_anyway,
        }
    }

    #[inline]
    pub(super) fn add(&mut self, weight: f64, other: Self) {
        self.gain += weight * other.gain;
        self.won += weight * other.won;
        self.pushed += weight * other.pushed;
        self.lost += weight * other.lost;
        self.bust += weight * other.bust;
    }

    pub(super) fn hands(&self) -> f64 {
        self.won + self.pushed + self.lost
    }
}

/// An upcard and the player's two cards.
#[derive(Clone, Copy, Debug)]
pub struct Deal {
    /// Of these three cards, before any peek.
    pub chance: f64,
    /// Of taking each action and then following the policy, as the player sees them when deciding.
    pub gains: Gains,
    /// The action that the policy takes.
    pub played: Action,
    /// What the same cards do as a split hand, where that may draw and is not split again.
    pub(super) after_split: Action,
    /// The whole round under `played`, dealer blackjacks included.
    pub(super) round: RoundMeans,
}

impl Deal {
    /// The mean gain of a round that starts with this deal, dealer blackjacks included.
    pub fn round_gain(&self) -> f64 {
        self.round.gain
    }

    /// The policy's choice among all the actions but splitting.
    #[inline(always)]
    pub(super) fn without_splitting(setup: &Setup, opening: &Opening, hand: &Hand, upcard: Rank) -> Self {
        let rules = &setup.rules;
        let Opening { chance, blackjack, no_blackjack, .. } = *opening;
        if hand.is_blackjack() {
            let gain = rules.blackjack_pays * no_blackjack;
            let gain_as_seen = if rules.decides_after_peek() { rules.blackjack_pays } else { gain };
            let gains = Gains::default().with(Action::Stand, gain_as_seen);
            let round = RoundMeans { gain, won: no_blackjack, pushed: blackjack, ..RoundMeans::default() };
            return Self { chance, gains, played: Action::Stand, after_split: Action::Stand, round };
        }

        let mut gains = opening.gains(rules);
        if !rules.may_double(hand) {
            gains = gains.without(Action::Double);
        }
        let open_after_split = if rules.double_after_split { gains } else { gains.without(Action::Double) };
        let after_split = setup.choose(hand, upcard, &open_after_split);

        let surrendered = if rules.surrender == Surrender::Early { -0.5 } else { -0.5 * no_blackjack - blackjack };
        if rules.may_surrender(upcard) {
            gains = gains.with(Action::Surrender, if rules.peek { -0.5 } else { surrendered });
        }
        let played = setup.choose(hand, upcard, &gains);
        let round = match played {
            Action::Surrender => RoundMeans { gain: surrendered, lost: 1.0, ..RoundMeans::default() },
            action => RoundMeans::of(&opening.play(action), rules.peek, blackjack),
        };
        Self { chance, gains, played, after_split, round }
    }

    /// Lets the policy choose again, now that it may split this pair.
    #[inline]
    pub(super) fn offer_split(&mut self, setup: &Setup, opening: &Opening, pair: &Hand, upcard: Rank, split: &Play) {
        self.gains = self.gains.with(Action::Split, opening.gain(&setup.rules, split));
        if setup.choose(pair, upcard, &self.gains) == Action::Split {
            self.played = Action::Split;
            self.round = RoundMeans::of(split, setup.rules.peek, opening.blackjack);
        }
    }
}
