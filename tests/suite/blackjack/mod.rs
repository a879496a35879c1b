//! The models of a blackjack player.

mod against_oracle;
mod long_hands;
mod properties;
mod published;
pub(crate) mod random;
mod rule_codes;
mod strategies;
