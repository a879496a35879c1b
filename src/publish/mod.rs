//! Puts finished reports in place. It knows only files.
//!
//! A report is written under `.oddsmith-work`, and swapped with the old one in one step. Whatever
//! a dead run leaves there is enough for the next one to finish or undo its swap.

mod changes;
mod diff;
mod foreign;
mod manifest;
mod output;
mod owners;
pub(crate) mod steps;
mod swap;

pub(crate) use changes::{ChangeList, drift, front_page_drift};
pub(crate) use manifest::Manifest;
pub(crate) use output::{OutputFolder, reports};
