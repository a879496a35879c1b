//! Rolls of dice, and the game of guessing one.
//!
//! `notation` says what a roll is, `parser` reads it, and `totals` counts the ways to each outcome, in whole numbers.
//! `solver` plays the guessing game on those weights, and `sim` rolls real dice.

mod notation;
mod parser;
mod roll;
pub(crate) mod sim;
mod size;
mod solver;
mod totals;

pub use notation::DiceNotation;
pub use roll::{Distribution, Roll};
pub use solver::board::Picks;
pub use solver::search::ShareDone;
pub use solver::{DiceGame, DiceRules, Finish, Indifferent, Turn, Winner};
