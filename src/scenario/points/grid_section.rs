//! Reads a table's grid: an axis for each parameter, and a filter for each row key.

use super::axis::{Axis, AxisEntries};
use super::draft::{Draft, GridEntry};
use super::grid::GridValues;
use super::key_filter::KeyFilter;
use crate::declare::{Declaration, Parameter};
use crate::error::{Diagnostics, Fault, Span};
use crate::scenario::limits::Limits;
use crate::scenario::sections::TableSection;
use crate::value::spelling;

pub(crate) struct GridAxes {
    /// In written order, each with where it is named.
    pub(crate) axes: Vec<(Axis, Span)>,
    pub(crate) filters: Vec<Option<KeyFilter>>,
}

impl GridAxes {
    pub(crate) fn read(draft: &Draft, limits: Limits, errors: &mut Diagnostics) -> Self {
        let declaration = draft.model.declaration();
        let mut grid = Self { axes: Vec::new(), filters: vec![None; declaration.keys.len()] };
        let mut named = Vec::new();
        for entry in &draft.grid {
            if errors.is_full() {
                break;
            }
            let (name, span) = (spelling::plain_name(&entry.name.text), &entry.name.span);
            if named.contains(&name) {
                errors.push(Fault::new(format!("`{name}` is given twice"), "give all its values in one list").at(span));
            } else if let Some(field) = declaration.parameter(&name) {
                let values = GridValues::read(&declaration.parameters[field], &entry.items, limits, errors);
                grid.axes.push((Axis { fields: vec![field], entries: AxisEntries::Values(values) }, span.clone()));
            } else if let Some(key) = declaration.key(&name) {
                grid.filters[key] = Some(filter(&declaration.keys[key], entry, errors).unwrap_or_default());
            } else {
                errors.push(unknown(declaration, &entry.name.text).at(span));
            }
            named.push(name);
        }
        grid
    }
}

fn filter(key: &Parameter, entry: &GridEntry, errors: &mut Diagnostics) -> Option<KeyFilter> {
    let before = errors.count();
    // The values of a filter add no rows, so a low `--max-rows` has no bearing on them.
    let values = GridValues::read(key, &entry.items, Limits::default(), errors);
    if errors.count() > before {
        return None;
    }
    errors.keep(KeyFilter::new(key, &values).map_err(|fault| fault.at(&entry.name.span)))
}

fn unknown(declaration: &Declaration, typed: &str) -> Fault {
    let known = declaration.parameters.iter().chain(declaration.keys).map(|parameter| parameter.name);
    let (mut fault, name) = (Fault::unknown("parameter", typed, known), spelling::plain_name(typed));
    if TableSection::has_key(&name) {
        fault.fix = format!("`{name}` is a key of the table: move it above [table.grid]");
    }
    fault
}
