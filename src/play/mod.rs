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
pub(crate) mod session;
mod spread;
mod stream;
mod tally;

pub use counts::counts_below;
pub(crate) use spread::SpreadTally;
pub use stream::{Seed, Stream};
pub use tally::{Estimate, RatioTally, Tally};
