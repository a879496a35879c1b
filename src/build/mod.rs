//! The sequence that the commands share: load, plan, run, shape, report, publish.

mod commands;
mod each;
mod flow;
mod listener;
mod prepare;
mod rehearse;
mod summary;
mod unrounded;
mod write;

pub(crate) use commands::{Builder, Publishing, ResultSource};
pub(crate) use listener::Listener;
pub use unrounded::unrounded;
