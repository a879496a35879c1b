//! Blackjack, drawn without replacement.
//!
//! [`Dealer`] gives the dealer's outcomes for eight shoes at a time. [`Analyst`] turns a [`Setup`]
//! into a [`Game`] in four steps. Each needs more of the setup than the last, so a grid of rules
//! shares the early ones:
//!
//! | step | works out | from |
//! |---|---|---|
//! | `standing` | what comes of standing on each hand | the shoe and soft 17 |
//! | `drawing` | when each hand hits, and what comes of that | the policy and the Charlie rule |
//! | `split` | what comes of splitting a pair | the rules for split hands |
//! | `game` | each deal's first action, and the house edge | the other rules |

mod analysis;
mod analyst;
mod basic;
mod cards;
mod deal;
mod dealer;
pub(crate) mod dealer_ways;
pub(crate) mod depletions;
mod drawing;
mod fate;
mod final_hands;
mod game;
mod hands;
mod kernel;
mod long_hands;
mod opening;
pub(crate) mod outcomes;
mod packed;
mod program;
mod resplits;
mod rules;
mod setup;
pub mod sim;
mod split;
mod split_group;
mod split_kernel;
mod split_program;
mod standing;
mod strategy_card;
mod vectors;

pub use analyst::{Analyst, BasicCards};
pub use basic::{Advice, hands_in_row};
pub use cards::{ACE, HALF, Half, Hand, RANKS, Rank, Shoe, TEN, completing_card, points, two_card_hands};
pub use deal::Deal;
pub use dealer::{BLACKJACK, BUST, Dealer, ENDINGS, Endings, Sizes};
pub use final_hands::{FinalHand, MOST_CARDS, final_hands};
pub use game::{Game, GameSummary};
pub use hands::unbusted_hands;
pub use kernel::LANES;
pub use long_hands::{LongHand, LongHands};
pub use rules::{Action, DoubleOn, EQUAL_WITHIN, Gains, Rules, Soft17, Surrender};
pub use setup::{Policy, Setup};
pub use strategy_card::{CardCode, CardRow, StrategyCard};
pub(crate) use vectors::LEVEL;
pub use vectors::{VECTORS_VARIABLE, vector_paths};
