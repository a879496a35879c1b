//! The models of a blackjack player.

mod against_oracle;
mod bonuses;
mod long_hands;
mod outcomes;
mod properties;
mod published;
pub(crate) mod random;
mod refusals;
mod rule_codes;
mod sessions;
mod strategies;
