//! Reads what users write: TOML, sheets, and the cases, strategy cards and pay tables in them.

pub(crate) mod card;
pub(crate) mod cases;
pub(crate) mod codes;
pub(crate) mod index_plays;
pub(crate) mod pay_table;
pub(crate) mod sheet;
pub(crate) mod toml;
