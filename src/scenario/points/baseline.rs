//! Finds the rows that a table's `baseline` names.

use std::collections::BTreeMap;

use super::axis::Axis;
use super::columns::{Columns, FieldSource};
use super::key_filter::KeyFilter;
use crate::chunk::Cell;
use crate::error::{Diagnostic, Diagnostics, Fault, quoted};
use crate::scenario::placed::PlacedText;
use crate::value::Value;

/// Where to find a row's baseline: the same row, but for these.
pub(crate) struct Baseline {
    /// An axis, and its entry.
    pub(crate) entries: Vec<(usize, u64)>,
    /// A row key, and its value.
    pub(crate) keys: Vec<(usize, Cell)>,
}

/// The fields and values that name an entry of one axis, and the first value as it was typed.
type SoughtEntry<'a> = (Vec<(usize, Value)>, &'a PlacedText);

impl Baseline {
    pub(crate) fn find(
        pairs: &[(PlacedText, PlacedText)],
        columns: &Columns,
        axes: &[Axis],
        filters: &[Option<KeyFilter>],
        errors: &mut Diagnostics,
    ) -> Option<Self> {
        let mut baseline = Self { entries: Vec::new(), keys: Vec::new() };
        let mut by_axis: BTreeMap<usize, SoughtEntry> = BTreeMap::new();
        for (name, typed) in pairs {
            let Some(field) = errors.keep(name.read(|name| columns.schema.find(name))) else { continue };
            let column = &columns.schema[field];
            let Some(value) = errors.keep(typed.read(|text| column.read(text))) else { continue };
            let axis = axes.iter().position(|axis| column.position.is_some() && axis.fields.contains(&field));
            if let (FieldSource::Key(key), Some(declared)) = (columns.sources[field], column.parameter()) {
                let cell = declared.key_cell(&value);
                if filters[key].as_ref().is_some_and(|filter| !filter.keeps(cell)) {
                    errors.push(no_row(typed));
                }
                baseline.keys.push((key, cell));
            } else if let Some(axis) = axis {
                by_axis.entry(axis).or_insert((Vec::new(), typed)).0.push((field, value));
            } else {
                let cause = format!("`baseline` names `{}`, which does not tell rows apart", column.name);
                let fix = "name a column of `cases`, a parameter of the grid or a row key";
                errors.push(Fault::new(cause, fix).at(&name.span));
            }
        }
        for (axis, (values, typed)) in by_axis {
            match errors.attempt(axes[axis].search(&values))?[..] {
                [] => errors.push(no_row(typed)),
                [entry] => baseline.entries.push((axis, entry)),
                _ => {
                    let fix = "name more columns, or a label that only one case has";
                    errors.push(Fault::new("`baseline` fits more than one case", fix).at(&typed.span));
                }
            }
        }
        Some(baseline)
    }
}

fn no_row(typed: &PlacedText) -> Diagnostic {
    let cause = format!("no row has the `baseline` value {}", quoted(&typed.text));
    Fault::new(cause, "name a value that the table has").at(&typed.span)
}
