//! Blackjack, drawn without replacement.
//!
//! [`Dealer`] gives the dealer's outcomes for eight shoes at a time. [`Analysis`] uses it to value
//! every hand that the player can hold, and depends only on the shoe and the soft-17 rule.
//! [`Game`] then applies the other rules, which is cheap.

mod analysis;
mod cards;
mod dealer;
mod dealer_cache;
mod fate;
mod game;
mod hands;
mod kernel;
mod program;
mod rules;
mod split;
mod strategy_card;
mod vectors;

pub use analysis::{Analysis, Analyst};
pub use cards::{ACE, HALF, Half, Hand, RANKS, Rank, Shoe, TEN, points, two_card_hands};
pub use dealer::{BLACKJACK, BUST, Dealer, ENDINGS, Endings, Sizes};
pub use game::{Deal, Game, Summary};
pub use kernel::LANES;
pub use program::MOST_CARDS;
pub use rules::{Action, DoubleOn, Gains, Rules, Soft17, Surrender};
pub use strategy_card::{CardRow, Code, StrategyCard};
pub use vectors::{VECTORS_VARIABLE, vector_paths};
