//! The models of dice: a roll's chances, and the game of guessing it.

mod game;
mod outcomes;
mod parameters;
mod playing;
mod roll;
mod work;

use super::any::Model;

pub(super) const MODELS: &[&dyn Model] = &[&game::Dice, &outcomes::DiceRoll];
