//! Reads the keys that a file may set for all its tables: `csv` and `formats`.

use super::placed::{Placed, PlacedText};
use super::sections::CsvSection;
use crate::error::{Diagnostics, Fault};
use crate::report::formats;
use crate::report::view::CsvStyle;

/// What the top of a file sets for all its tables.
#[derive(Default)]
pub(super) struct Defaults {
    pub(super) csv: CsvStyle,
    pub(super) formats: Vec<&'static str>,
}

pub(super) fn format_names(names: &[PlacedText], errors: &mut Diagnostics) -> Vec<&'static str> {
    let mut found: Vec<_> = names.iter().filter_map(|name| errors.keep(name.read(formats::find_extra))).collect();
    found.sort_unstable();
    found.dedup();
    found
}

pub(super) fn csv_style(csv: Option<&Placed<CsvSection>>, inherited: CsvStyle, errors: &mut Diagnostics) -> CsvStyle {
    let Some(Placed { value: section, span, .. }) = csv else { return inherited };
    let decimal = section.decimal.map_or(inherited.decimal, |mark| mark as u8);
    let usual_separator = if decimal == inherited.separator { b';' } else { inherited.separator };
    let separator = section.separator.map_or(usual_separator, |separator| separator as u8);
    if separator == decimal {
        let cause = "a comma cannot be both the `separator` and the `decimal` mark";
        errors.push(Fault::new(cause, "set separator = \";\" or decimal = \".\"").at(span));
    }
    CsvStyle { separator, decimal, bom: section.bom.unwrap_or(inherited.bom) }
}
