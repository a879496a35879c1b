//! The report as an xlsx workbook: a sheet that explains it, then a sheet for each table.

mod about;
mod book;
mod cells;
mod failure;
mod parts;

pub(super) use book::{SheetRows, Workbook};
