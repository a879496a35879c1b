//! The models of a counted shoe.

mod dealer;
mod indices;
mod parameters;
mod player;
mod side_bet;
mod work;

use super::any::Model;

pub(super) const MODELS: &[&dyn Model] = &[
    &player::EdgeByCount,
    &dealer::DealerByCount,
    dealer::DealerByCount,
    &side_bet::SideBetByCount,
    &indices::Indices,
    &player::Ramp,
];
