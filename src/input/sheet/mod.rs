//! Reads the sheets that users keep, such as cases files and strategy cards, as rows of text.

mod delimited;
mod file;
mod repeats;
mod row;
mod workbook;

pub(crate) use file::{SheetReader, encoding_named};
pub(crate) use repeats::{Lines, RowFaults};
pub(crate) use row::{Content, SheetCell, SheetRow};

pub(crate) use crate::user_file::InputFiles;

pub(crate) fn text_of(bytes: &[u8]) -> std::io::Result<String> {
    Ok(crate::user_file::text_of(bytes).0)
}
