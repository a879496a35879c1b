//! Listed points, inline or in a sheet. They are validated once, into a temporary file of typed rows.
//!
//! A file goes through `search`, which finds its `header`, then `file`, which tells cases from notes.
//! From there both kinds take the same way: `values` reads a case, and `builder` stores it in a `list`.

mod builder;
mod column;
mod file;
mod header;
mod index;
mod inline;
mod label_codes;
mod list;
mod names;
mod notes;
mod read;
mod record;
mod remarks;
mod search;
#[cfg(test)]
mod tests;
mod totals;
mod values;

pub(crate) use column::GridParameter;
pub(crate) use list::Cases;
pub(crate) use read::read;
