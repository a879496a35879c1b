//! Reads the sheets that users keep, such as cases files and strategy cards, as rows of text.
//!
//! A file is copied and hashed once, and all reading is of that copy. So a report rests on one
//! version of it, the one that its fingerprint names, even if the file is saved during the build.

mod delimited;
mod encoding;
mod file;
mod inputs;
mod repeats;
mod row;
mod snapshot;
mod workbook;

pub(crate) use encoding::{encoding_named, text_of};
pub(crate) use file::{SheetFile, SheetReader};
pub(crate) use inputs::InputFiles;
pub(crate) use repeats::{Lines, RowFaults};
pub(crate) use row::{Content, SheetCell, SheetRow};
