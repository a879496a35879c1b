//! Diagnostics: what went wrong, where, and how to put it right.
//!
//! A [`Fault`] is a cause and its fix. With a [`Span`] it becomes a [`Diagnostic`], and one or more
//! of those make an [`Error`].

mod collector;
mod diagnostic;
mod failure;
mod fault;
mod io;
mod span;
mod words;

pub(crate) use collector::Diagnostics;
pub(crate) use diagnostic::Diagnostic;
pub use failure::{Error, ErrorKind};
pub(crate) use failure::{MOST_DIAGNOSTICS, Result};
pub(crate) use fault::Fault;
pub(crate) use io::IoContext;
pub(crate) use span::{Source, Span};
pub(crate) use words::{counted, quoted, with_commas};
