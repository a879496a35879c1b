//! A table's rules, and the actions that they allow.

use super::cards::{ACE, Hand, Rank};

/// Gains this close count as equal.
pub const EQUAL_WITHIN: f64 = 1e-14;

/// What the dealer does with a soft 17.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Soft17 {
    /// Stands.
    Stand,
    /// Draws.
    Hit,
}

impl Soft17 {
    /// Whether the dealer takes a card to this hand.
    #[inline]
    pub fn dealer_draws(self, hand: &Hand) -> bool {
        hand.total() < 17 || (hand.total() == 17 && hand.is_soft() && self == Self::Hit)
    }
}

/// Which two-card hands may be doubled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DoubleOn {
    /// All.
    Any,
    /// Hard 9 to 11.
    NineToEleven,
    /// Hard 10 and 11.
    TenToEleven,
    /// None.
    None,
}

/// When half the bet may be given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surrender {
    /// Never.
    None,
    /// A dealer blackjack still takes the whole bet.
    Late,
    /// Before a dealer blackjack is known.
    Early,
}

/// The rules of a table, other than its shoe and soft 17.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// Whether the dealer looks for a blackjack before the player acts.
    pub peek: bool,
    /// What a blackjack wins, per bet.
    pub blackjack_pays: f64,
    /// Which hands may be doubled.
    pub double_on: DoubleOn,
    /// Whether a split hand may be.
    pub double_after_split: bool,
    /// The most hands that splitting may make, 1 to 4.
    pub split_hands: usize,
    /// Whether aces may be split more than once.
    pub resplit_aces: bool,
    /// Whether a split ace is a hand like any other.
    pub hit_split_aces: bool,
    /// Which surrender is offered.
    pub surrender: Surrender,
    /// Whether it is offered against an ace.
    pub surrender_to_ace: bool,
    /// An unbusted hand of so many cards, three or more, stands and wins unless the dealer has a blackjack.
    pub charlie: Option<u8>,
}

impl Rules {
    /// Whether these two cards may be doubled.
    #[inline]
    pub fn may_double(&self, hand: &Hand) -> bool {
        match self.double_on {
            DoubleOn::Any => true,
            DoubleOn::NineToEleven => (9..=11).contains(&hand.total()),
            DoubleOn::TenToEleven => (10..=11).contains(&hand.total()),
            DoubleOn::None => false,
        }
    }

    /// Whether this hand has won by its number of cards.
    #[inline]
    pub fn is_charlie(&self, hand: &Hand) -> bool {
        hand.hard <= 21 && self.charlie.is_some_and(|cards| hand.size >= cards)
    }

    /// Whether surrender is offered against this upcard.
    pub fn may_surrender(&self, upcard: Rank) -> bool {
        self.surrender != Surrender::None && (upcard != ACE || self.surrender_to_ace)
    }

    /// The most hands that a pair of this rank may become.
    pub fn most_hands(&self, pair: Rank) -> usize {
        if pair == ACE && !self.resplit_aces { self.split_hands.min(2) } else { self.split_hands }
    }

    /// Whether the player decides knowing that the dealer has no blackjack.
    pub fn decides_after_peek(&self) -> bool {
        self.peek && self.surrender != Surrender::Early
    }
}

/// What a player can do. Of equally good actions, the earliest here is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Take no card.
    Stand,
    /// Take a card, and decide again.
    Hit,
    /// Double the bet, and take one card.
    Double,
    /// Make two hands of a pair.
    Split,
    /// Give up half the bet.
    Surrender,
}

impl Action {
    /// Every action, in order.
    pub const ALL: [Self; 5] = [Self::Stand, Self::Hit, Self::Double, Self::Split, Self::Surrender];
}

/// The expected gain of each allowed [`Action`], per first bet. By default none is allowed.
#[derive(Clone, Copy, Debug)]
pub struct Gains([f64; Action::ALL.len()]);

impl Default for Gains {
    fn default() -> Self {
        Self([Self::NOT_ALLOWED; _])
    }
}

impl Gains {
    /// Below every gain, so that choosing the best needs no test of what is allowed.
    const NOT_ALLOWED: f64 = f64::NEG_INFINITY;

    /// The gain of an action, if it is allowed.
    #[inline]
    pub fn of(&self, action: Action) -> Option<f64> {
        Some(self.0[action as usize]).filter(|&gain| gain > Self::NOT_ALLOWED)
    }

    /// The best of those allowed.
    #[inline]
    pub fn best(&self) -> Action {
        let greater = |greatest: f64, gain: f64| if gain > greatest { gain } else { greatest };
        let good_enough = self.0.into_iter().fold(Self::NOT_ALLOWED, greater) - EQUAL_WITHIN;
        let earlier_if_good = |later, action| if self.0[action as usize] >= good_enough { action } else { later };
        Action::ALL.into_iter().rfold(Action::Stand, earlier_if_good)
    }

    /// These gains, with one more action allowed.
    #[inline]
    pub(super) fn with(mut self, action: Action, gain: f64) -> Self {
        self.0[action as usize] = gain;
        self
    }

    #[inline]
    pub(super) fn divided_by(self, chance: f64) -> Self {
        Self(self.0.map(|gain| gain / chance))
    }

    /// These gains, had `action` not been allowed.
    #[inline]
    pub(super) fn without(self, action: Action) -> Self {
        self.with(action, Self::NOT_ALLOWED)
    }
}
