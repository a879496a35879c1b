//! The models of the coin game.

mod length;
mod parameters;
mod winner;

use super::any::Model;
pub(crate) use parameters::{MOST_STONES, chance, coin_parameter};

pub(super) const MODELS: &[&dyn Model] = &[&winner::Coin, &length::CoinLength];
