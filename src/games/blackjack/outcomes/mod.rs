//! The chance of each net win at blackjack: in one round, and over a session of many.
//!
//! Split hands share the dealer and the shoe, so their results are not independent. But with a
//! fixed policy the order of the draws does not matter. So each hand, and the dealer, is written as
//! a polynomial whose terms are the cards that it draws, and a round is their product.
//! `docs/blackjack-outcomes.md` has the steps.

mod amounts;
mod dealer;
mod drawn;
mod hands;
mod joint;
mod lines;
mod nets;
mod pairs;
mod polynomial;
mod round;
mod session;
mod split;
mod tasks;
mod urn;

pub(crate) use round::{Outcomes, most_staked, std_dev};
pub(crate) use session::{FinalNet, Session};
