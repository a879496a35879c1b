//! How the player decides: by the gains of the exact cards, or by a strategy card.

use super::cards::{Hand, RANKS, Rank, Shoe};
use super::rules::{Action, Moves, Rules, Soft17};

/// Gains this close count as equal.
pub const EQUAL_WITHIN: f64 = 1e-14;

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
    pub fn of(&self, action: Action) -> Option<f64> {
        Some(self.0[action as usize]).filter(|&gain| gain > Self::NOT_ALLOWED)
    }

    /// The best of those allowed.
    pub fn best(&self) -> Action {
        let greater = |greatest: f64, gain: f64| if gain > greatest { gain } else { greatest };
        let good_enough = self.0.into_iter().fold(Self::NOT_ALLOWED, greater) - EQUAL_WITHIN;
        let earlier_if_good = |later, action| if self.0[action as usize] >= good_enough { action } else { later };
        Action::ALL.into_iter().rfold(Action::Stand, earlier_if_good)
    }

    /// These gains, with one more action allowed.
    pub(super) fn with(mut self, action: Action, gain: f64) -> Self {
        self.0[action as usize] = gain;
        self
    }

    /// These gains, for the actions that are open.
    #[inline(always)]
    pub(super) fn only(self, moves: Moves) -> Self {
        Self::of_each(|action| moves.allow(action).then_some(self.0[action as usize]))
    }

    #[inline(always)]
    pub(super) fn of_each(gain: impl Fn(Action) -> Option<f64>) -> Self {
        Self(std::array::from_fn(|index| gain(Action::ALL[index]).unwrap_or(Self::NOT_ALLOWED)))
    }

    /// These gains, had `action` not been allowed.
    pub(super) fn without(self, action: Action) -> Self {
        self.with(action, Self::NOT_ALLOWED)
    }
}

/// How the player decides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Takes the action with the greatest gain for the exact cards held.
    Perfect,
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
    /// Before any card was removed. It tells how likely suits are, and how a card's player goes on after a double.
    pub full_shoe: Shoe,
    pub soft_17: Soft17,
    pub rules: Rules,
    pub policy: Policy,
}

impl Setup {
    /// The policy's choice for two cards, among the actions that have a gain.
    #[inline(always)]
    pub(super) fn choose(&self, hand: &Hand, upcard: Rank, gains: &Gains) -> Action {
        match &self.policy {
            Policy::Perfect => gains.best(),
            Policy::Card(card) => {
                let with_action = |moves: Moves, action| moves.with(action, gains.of(action).is_some());
                let moves = Action::ALL.into_iter().fold(Moves::STAND, with_action);
                card.action(hand, upcard, self.rules.double_after_split, moves)
            }
        }
    }
}

/// A kind of hand, as the margin of a strategy card names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CardRow {
    Hard(u8),
    Soft(u8),
    Pair(Rank),
}

impl CardRow {
    pub const COUNT: usize = 33;

    /// The rows of a card, in order: hard 5 to 19, soft 13 to 20, and the pairs from twos to aces.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (5..=19).map(Self::Hard).chain((13..=20).map(Self::Soft)).chain((0..RANKS).map(Self::Pair))
    }

    /// The row of a hand: a pair's own row, or else its total's.
    pub fn of(hand: &Hand) -> Self {
        hand.pair().map_or(Self::of_total(hand), Self::Pair)
    }

    /// The row of a hand's total, even if it is a pair.
    pub fn of_total(hand: &Hand) -> Self {
        if hand.count().is_soft { Self::Soft(hand.total()) } else { Self::Hard(hand.total()) }
    }

    /// Its index in [`CardRow::all`]. `None` for the totals that every card plays alike: hard 4 and
    /// soft 12 hit, and hard 20 and every 21 stand.
    pub fn index(self) -> Option<usize> {
        match self {
            Self::Hard(total @ 5..=19) => Some(usize::from(total) - 5),
            Self::Soft(total @ 13..=20) => Some(15 + usize::from(total) - 13),
            Self::Pair(rank) => Some(23 + rank),
            Self::Hard(_) | Self::Soft(_) => None,
        }
    }

    fn total(self) -> Option<u8> {
        match self {
            Self::Hard(total) | Self::Soft(total) => Some(total),
            Self::Pair(_) => None,
        }
    }
}

/// One cell of a card: an action, and what to do where the rules do not allow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CardCode {
    Stand,
    Hit,
    Split,
    DoubleOrStand,
    DoubleOrHit,
    DoubleOrSplit,
    SurrenderOrStand,
    SurrenderOrHit,
    SurrenderOrSplit,
    /// This and the next two split only if a split hand may be doubled.
    SplitOrStand,
    SplitOrHit,
    SplitOrDouble,
}

impl CardCode {
    /// The actions to try, in order.
    pub fn actions(self, double_after_split: bool) -> &'static [Action] {
        use Action::{Double, Hit, Split, Stand, Surrender};
        let split_or = |both: &'static [Action]| if double_after_split { both } else { &both[1..] };
        match self {
            Self::Stand => &[Stand],
            Self::Hit => &[Hit],
            Self::Split => &[Split],
            Self::DoubleOrStand => &[Double, Stand],
            Self::DoubleOrHit => &[Double, Hit],
            Self::DoubleOrSplit => &[Double, Split],
            Self::SurrenderOrStand => &[Surrender, Stand],
            Self::SurrenderOrHit => &[Surrender, Hit],
            Self::SurrenderOrSplit => &[Surrender, Split],
            Self::SplitOrStand => split_or(&[Split, Stand]),
            Self::SplitOrHit => split_or(&[Split, Hit]),
            Self::SplitOrDouble => split_or(&[Split, Double]),
        }
    }

    /// Whether it can ask for a split, and so belongs only in a pair's row.
    pub fn splits(self) -> bool {
        self.actions(true).contains(&Action::Split)
    }
}

/// A code for each row and upcard. Every total has one; a pair without one plays as its total.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StrategyCard {
    codes: [[Option<CardCode>; RANKS]; CardRow::COUNT],
}

impl StrategyCard {
    /// The card of a player who hits as the dealer does, and does nothing else.
    pub fn mimic_dealer(soft_17: Soft17) -> Self {
        Self::from_fn(|row, _| {
            let hits = row.total()? < 17 || (row == CardRow::Soft(17) && soft_17 == Soft17::Hit);
            Some(if hits { CardCode::Hit } else { CardCode::Stand })
        })
    }

    /// The card with this code for each of [`CardRow::all`] and each upcard. A pair that is given
    /// none plays as its total, and a total that is given none hits below 17.
    pub fn from_fn(mut code: impl FnMut(CardRow, Rank) -> Option<CardCode>) -> Self {
        let mut codes = [[None; RANKS]; CardRow::COUNT];
        for (row, by_upcard) in CardRow::all().zip(&mut codes) {
            *by_upcard = std::array::from_fn(|upcard| code(row, upcard));
        }
        Self { codes }
    }

    /// The code in a cell. `None` only for a pair that plays as its total.
    pub fn code(&self, row: CardRow, upcard: Rank) -> Option<CardCode> {
        let written = row.index().and_then(|index| self.codes[index][upcard]);
        written.or_else(|| Some(if row.total()? < 17 { CardCode::Hit } else { CardCode::Stand }))
    }

    /// Whether any pair has a code of its own.
    pub fn has_pairs(&self) -> bool {
        (0..RANKS).any(|pair| (0..RANKS).any(|upcard| self.code(CardRow::Pair(pair), upcard).is_some()))
    }

    /// The code that decides a row's first action: for a pair that has none, that of its total.
    pub fn code_followed(&self, row: CardRow, upcard: Rank) -> CardCode {
        let of_total = || match row {
            CardRow::Pair(rank) => self.code(CardRow::of_total(&Hand::of([rank, rank])), upcard),
            CardRow::Hard(_) | CardRow::Soft(_) => None,
        };
        self.code(row, upcard).or_else(of_total).expect("every total has a code")
    }

    /// Whether a total's code has this action, first or otherwise.
    pub(super) fn lists(&self, total: CardRow, upcard: Rank, action: Action) -> bool {
        self.code(total, upcard).is_some_and(|code| code.actions(false).contains(&action))
    }

    /// The first open action in the hand's own row, and then in its total's.
    pub fn action(&self, hand: &Hand, upcard: Rank, double_after_split: bool, moves: Moves) -> Action {
        let codes = [CardRow::of(hand), CardRow::of_total(hand)].into_iter().filter_map(|row| self.code(row, upcard));
        let mut actions = codes.flat_map(|code| code.actions(double_after_split)).copied();
        actions.find(|&action| moves.allow(action)).unwrap_or(Action::Stand)
    }
}
