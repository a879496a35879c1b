//! The models of the dealer's hand.

mod by_cards;
mod deal;
mod endings;
mod figures;
mod final_hand;
mod fractions;

use super::any::Model;

pub(super) const MODELS: &[&dyn Model] = &[&endings::ByUpcard, &endings::Overall, &by_cards::ByCards];
