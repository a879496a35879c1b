//! The coin game: who wins it, and how long it lasts.

mod closed_form;
mod exact;
mod length;
mod lowest_terms;
mod rules;
pub(crate) mod sim;
mod wide;

pub use closed_form::CoinEnding;
pub use length::FinalFlip;
pub use rules::{Chance, CoinRules};
