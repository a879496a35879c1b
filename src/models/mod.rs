//! The models: each one's declaration, and its calls into `games`.
//!
//! A model declares its parameters, row keys and results with the macros of `declare`, implements
//! [`TypedModel`] on its results, and is named in its family's `MODELS`.

mod blackjack;
pub(crate) mod coin;
mod counting;
mod dealer;
mod dice;
mod job;
mod model;
pub(crate) mod rule_codes;
pub(crate) mod shoe;
mod shoe_list;
mod shorthand;
pub(crate) mod side_bet;

pub(crate) use job::{Cache, Cost, Progress, Request, Trials};
use job::{Job, JobRow};
pub(crate) use model::Model;
use model::{TypedModel, model};
pub(crate) use shoe_list::{ShoeFields, ShoeList};

use crate::declare::Declaration;
use crate::error::Fault;
use crate::value::spelling;

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Model> + Clone {
    let families = [coin::MODELS, dice::MODELS, dealer::MODELS, blackjack::MODELS, counting::MODELS, side_bet::MODELS];
    families.into_iter().flatten().copied()
}

pub(crate) fn declarations() -> impl Iterator<Item = &'static Declaration> + Clone {
    all().map(Model::declaration)
}

pub(crate) fn find(typed: &str) -> Result<&'static dyn Model, Fault> {
    let name = spelling::plain_name(typed).replace('_', "-");
    let found = all().find(|model| model.declaration().name == name);
    found.ok_or_else(|| Fault::unknown("model", typed, declarations().map(|declaration| declaration.name)))
}
