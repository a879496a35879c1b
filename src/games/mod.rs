//! The mathematics, as plain typed functions.
//!
//! Results use only + − × ÷, never fused or reordered, so they have the same bits on every machine.

pub mod blackjack;
pub mod coin;
pub(crate) mod dealer_ways;
pub(crate) mod depletions;
pub mod dice;
pub(crate) mod outcomes;
