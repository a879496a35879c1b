//! The games played for real, with coins, dice and cards.
//!
//! Play is evidence only if it shares no arithmetic with the exact side, so from `games` it takes
//! rule types and the players' decisions, and nothing else.

pub mod blackjack;
pub mod cards;
pub mod coin;
mod counts;
pub mod dealer;
pub mod dice;
mod stream;
mod tally;

pub use counts::counts_below;
pub use stream::{Seed, Stream};
pub use tally::{Estimate, RatioTally, Tally};
