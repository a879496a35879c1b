//! Reads the files that a scenario names: sheets, and the strategy cards in them.

pub(crate) mod card;
pub(crate) mod cases;
pub(crate) mod index_plays;
pub(crate) mod pay_table;
pub(crate) mod sheet;
pub(crate) mod toml;
