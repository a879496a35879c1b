//! Which fields a pivot puts where, and how large it may be.

use crate::error::{Error, Fault, Span, with_commas};
use crate::schema::Schema;

const MOST_CELLS: u64 = 4_000_000;
pub(crate) const MOST_COLUMNS: u64 = 16_384;

/// Refuses a pivot of this size, if it is past a limit.
pub(crate) fn check_pivot_size(rows: u64, columns: u64) -> Result<(), Fault> {
    let (limit, unit) = match rows.saturating_mul(columns) {
        _ if columns > MOST_COLUMNS => (MOST_COLUMNS, "columns"),
        ..=MOST_CELLS => return Ok(()),
        _ => (MOST_CELLS, "cells"),
    };
    Err(Fault::new(
        format!("the pivot is over the limit of {} {unit}", with_commas(limit)),
        "use fewer values, or split it in several",
    ))
}

pub(crate) struct Pivot {
    pub(crate) across: Vec<usize>,
    pub(crate) value: usize,
    /// The fields that head the wide rows.
    pub(crate) leading: Vec<usize>,
    /// The field that says why a row has no results, if it is written. It comes last.
    pub(crate) problem: Option<usize>,
    /// Wide rows differ in these fields, and come as their values first appear,
    pub(crate) rows_by_appearance: Vec<usize>,
    /// and then in these fields, whose values rise.
    pub(crate) rows_by_value: Vec<usize>,
    /// Wide columns come as these fields rise, and otherwise as they first appear.
    pub(crate) columns_by_value: Vec<usize>,
    pub(crate) span: Span,
}

impl Pivot {
    /// Every field that it reads.
    pub(crate) fn fields(&self) -> impl Iterator<Item = usize> {
        let lists = [&self.across, &self.leading, &self.rows_by_value, &self.columns_by_value];
        lists.into_iter().flatten().copied().chain([self.value]).chain(self.problem)
    }

    /// Whether each field that tells the long rows apart heads the wide rows or goes across.
    pub(crate) fn keeps_rows_apart(&self, schema: &Schema) -> bool {
        schema.identifying().all(|field| self.leading.contains(&field) || self.across.contains(&field))
    }

    pub(crate) fn refuse(&self, fault: Fault) -> Error {
        Error::input(fault.at(&self.span))
    }
}
