//! The models: each one's declaration, and its calls into `games` and `play`.
//!
//! A model declares its parameters, row keys and results with the macros of [`declare`], implements
//! [`TypedModel`], and is named in its family's `MODELS`.

mod any;
mod blackjack;
mod cache;
pub(crate) mod coin;
mod counting;
mod dealer;
mod dice;
mod job;
mod list;
mod request;
pub(crate) mod rule_codes;
pub(crate) mod shoe;
mod shoe_list;
mod shorthand;
pub(crate) mod side_bet;
mod typed;

pub(crate) use any::Model;
pub(crate) use cache::Cache;
pub(crate) use list::{MODELS, find};
pub(crate) use request::{Cost, Progress, Request, Trials, WorkDone};
pub(crate) use shoe_list::{ShoeFields, ShoeList};
