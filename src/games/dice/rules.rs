//! What makes one dice game differ from another.

use super::roll::Roll;

/// Which pick wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    /// The nearest.
    Closest,
    /// The nearest that is not over; nobody if all are.
    NotOver,
    /// The nearest that is not over, or else the lowest.
    NotOverOrLowest,
    /// The nearest that is not over, rolling again until there is one.
    NotOverOrReroll,
}

/// Which of several equally good picks a player takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indifferent {
    /// The lowest.
    Lowest,
    /// The highest.
    Highest,
    /// Any, evenly.
    Random,
}

impl Indifferent {
    /// The one that stands for some equally good picks, given lowest first.
    pub(super) fn shown(self, best: &[u16]) -> u16 {
        match self {
            Self::Lowest | Self::Random => best[0],
            Self::Highest => best[best.len() - 1],
        }
    }
}

/// One game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiceRules {
    /// The secret number.
    pub roll: Roll,
    /// From 1 to 6.
    pub players: usize,
    /// Which pick wins.
    pub winner: Winner,
    /// Whether a number may be picked again.
    pub repeats: bool,
    /// How ties between picks are settled.
    pub indifferent: Indifferent,
}
