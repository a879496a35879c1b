//! Tells the index that pandas and R save from a column of values that has lost its header.

use std::ops::ControlFlow;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::header::CasesHeader;
use crate::error::Result;
use crate::input::sheet::SheetReader;
use crate::value::spelling::trimmed;

/// Whether the cells at `position` number the rows from 0 or 1. A sorted frame has them in any order.
pub(super) fn counts_rows(position: usize, header: &CasesHeader, reader: &mut SheetReader) -> Result<bool> {
    // Fingerprints add up alike for the same numbers in any order, so the numbers need not be kept.
    let (mut rows, mut found, mut from_zero, mut from_one) = (0, 0_u64, 0_u64, 0_u64);
    let mut are_all_numbered = true;
    header.rows(reader, |row| {
        let text = trimmed(row.cell(position).text);
        match text.strip_suffix(".0").unwrap_or(text).parse() {
            Ok(number) => {
                found = found.wrapping_add(fingerprint(number));
                from_zero = from_zero.wrapping_add(fingerprint(rows));
                from_one = from_one.wrapping_add(fingerprint(rows + 1));
                rows += 1;
            }
            // A note has no number.
            Err(_) if header.parameter_cells(row).next().is_none() => {}
            Err(_) => {
                are_all_numbered = false;
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    })?;
    Ok(are_all_numbered && rows > 0 && (found == from_zero || found == from_one))
}

/// A hash whose sums do not follow the sums of the numbers.
fn fingerprint(number: u64) -> u64 {
    SplitMix64::seed_from_u64(number).next_u64()
}
