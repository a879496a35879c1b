//! The models of a counted shoe.

mod dealer;
mod indices;
mod parameters;
mod player;
mod work;

use super::any::Model;

pub(super) const MODELS: &[&dyn Model] =
    &[&player::EdgeByCount, &dealer::DealerByCount, &indices::Indices, &player::Ramp];
