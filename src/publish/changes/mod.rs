//! How the rows of a report differ between two builds.
//!
//! It reads only the two folders: the CSV files, and the Data Packages, which say what identifies a row.

mod compare;
mod list;
mod package;
mod pairing;
mod record;

pub(super) use compare::{Change, compare};
pub(crate) use list::ChangeList;
pub(super) use package::{TablePair, table_pairs};
