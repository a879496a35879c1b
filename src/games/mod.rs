//! The mathematics, as plain typed functions.
//!
//! Results use only + − × ÷, never fused or reordered, so they have the same bits on every machine.

pub mod blackjack;
pub mod coin;
pub mod counting;
pub mod dice;
pub(crate) mod side_bet;
pub mod sim;
