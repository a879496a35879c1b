//! Blackjack, drawn without replacement.
//!
//! [`Rules`] states the game once. Three methods work from it, and share nothing else but the cards:
//!
//! | part | gives | by |
//! |---|---|---|
//! | `means` | every action's mean gain, and the best play | a backward pass over the hands |
//! | `outcomes` | the chance of each net win | products of the hands' polynomials |
//! | `sim` | estimates of both | dealing real cards |

#![expect(missing_docs, reason = "public only for the benchmarks, and a name such as `Action::Hit` needs no gloss")]

mod bonuses;
mod cards;
mod dealer;
pub(crate) mod depletions;
mod hands;
mod means;
pub(crate) mod outcomes;
mod rules;
pub mod sim;
mod splits;
mod strategy;
mod urn;
mod vectors;
mod walk;

pub use bonuses::{Bonus, BonusCase, BonusLine, BonusSees, Bonuses, HandSuit};
pub use cards::{ACE, Cards, Count, Hand, RANKS, Rank, Shoe, TEN, completing_card, points, two_card_hands};
pub use dealer::{
    Dealer, DealerEnding, DealerSums, DealerWays, Endings, FinalHand, MOST_CARDS, ShoeLanes, Sizes, Summed, Upcards,
    final_hands,
};
pub(crate) use dealer::{Factors, Picks, Table};
pub use hands::LiveHand;
pub use means::{Advice, Analyst, Deal, Game, GameSummary, LongHands, hands_in_row};
pub use rules::{
    Action, Dealer22, DoubleOn, FreeSplit, HandResult, Moves, Odds, Origin, Rules, Settled, Showdown, Soft17, Stake,
    Surrender,
};
pub use splits::{MOST_PAIR_CARDS, SplitFactor, SplitProduct};
pub use strategy::{CardCode, CardRow, EQUAL_WITHIN, Gains, Policy, Setup, StrategyCard};
pub(crate) use urn::{CardsTable, Urn};
pub(crate) use vectors::LEVEL;
pub use vectors::{LANES, VECTORS_VARIABLE, vector_paths};
pub use walk::{Finish, Start, finishes};
