//! The closest-number game, solved backwards from the last player, and the rolls that it is played on.
//!
//! Every choice rests on an exact comparison, since one wrong tie changes the whole equilibrium.
//! Rough values only rule out picks that are behind by more than rounding could explain. Inside
//! this module an outcome is its distance from the roll's lowest.

mod answers;
mod bisection;
mod board;
mod ceilings;
mod decided;
mod game;
mod gaps;
mod last_player;
mod leaders;
mod masses;
mod memo;
mod midpoints;
mod notation;
mod pairs;
mod picks;
mod random;
mod roll;
mod rules;
mod search;
pub(crate) mod sim;
mod slider;
mod slopes;
mod tails;
mod totals;
mod unreduced;

pub use game::{DiceGame, Finish, Turn};
pub use notation::{DiceNotation, Keep, Pool};
pub use picks::Picks;
pub use roll::{Distribution, Roll};
pub use rules::{DiceRules, Indifferent, Winner};
pub use search::ShareDone;
