//! The models: each one's declaration, and its calls into `games`.
//!
//! A model declares its parameters, row keys and results with the macros of `declare`, implements
//! [`TypedModel`], and is named in its family's `MODELS`.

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

pub(crate) use job::{Cache, Cost, Progress, Request, Trials, WorkDone};
use job::{Job, JobRow};
pub(crate) use model::Model;
use model::{JobOf, TypedModel};
pub(crate) use shoe_list::{ShoeFields, ShoeList};

use crate::declare::{joined, total_len};
use crate::error::Fault;
use crate::value::spelling;

const FAMILIES: &[&[&dyn Model]] =
    &[coin::MODELS, dice::MODELS, dealer::MODELS, blackjack::MODELS, counting::MODELS, side_bet::MODELS];

pub(crate) static MODELS: [&dyn Model; total_len(FAMILIES)] = joined(FAMILIES);

pub(crate) fn find(typed: &str) -> Result<&'static dyn Model, Fault> {
    let name = spelling::plain_name(typed).replace('_', "-");
    let found = MODELS.into_iter().find(|model| model.declaration().name == name);
    found.ok_or_else(|| Fault::unknown("model", typed, MODELS.map(|model| model.declaration().name)))
}
