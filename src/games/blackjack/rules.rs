use super::{ACE, Hand, Rank};

/// Gains this close count as equal.
pub const EQUAL_WITHIN: f64 = 1e-14;

/// What the dealer does with a soft 17.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Soft17 {
    /// Stands.
    Stand,
    /// Draws.
    Hit,
}

/// Which two-card hands may be doubled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surrender {
    /// Never.
    None,
    /// A dealer blackjack still takes the whole bet.
    Late,
    /// Before a dealer blackjack is known.
    Early,
}

/// The rules of a table, other than its shoe and soft 17.
#[derive(Clone, Copy, Debug)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// The expected gain of each allowed [`Action`], per first bet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gains(pub [Option<f64>; 5]);

impl Gains {
    /// The best of those allowed.
    #[inline]
    pub fn best(&self) -> Action {
        let greatest = self.0.iter().flatten().fold(f64::MIN, |greatest, &gain| greatest.max(gain));
        let is_best = |action: &Action| self.0[*action as usize].is_some_and(|gain| gain >= greatest - EQUAL_WITHIN);
        Action::ALL.into_iter().find(is_best).unwrap_or(Action::Stand)
    }

    /// These gains, had `action` not been allowed.
    #[inline]
    pub fn without(mut self, action: Action) -> Self {
        self.0[action as usize] = None;
        self
    }
}
