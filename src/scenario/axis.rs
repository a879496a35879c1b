//! The axes of a table's points, and the entries on them that its `baseline` names.

use std::collections::BTreeMap;
use std::ops::Range;

use super::computation::{Computation, FieldSource};
use super::grid::GridValues;
use crate::chunk::Cell;
use crate::error::{Diagnostic, Diagnostics, Fault, Result, quoted};
use crate::input::cases::Cases;
use crate::input::toml::PlacedText;
use crate::models::ShoeList;
use crate::value::Value;

/// How many entries are read together when all are gone through. A case may take a megabyte.
const ENTRIES_AT_ONCE: u64 = 64;

/// One direction of a table's grid. Each entry sets one or more fields of the point.
pub(crate) struct Axis {
    pub(crate) fields: Vec<usize>,
    pub(crate) entries: AxisEntries,
}

pub(crate) enum AxisEntries {
    Values(GridValues),
    Cases(Box<Cases>),
    Shoes(Box<ShoeList>),
}

impl Axis {
    pub(crate) fn len(&self) -> u64 {
        match &self.entries {
            AxisEntries::Values(values) => values.len(),
            AxisEntries::Cases(cases) => cases.len(),
            AxisEntries::Shoes(shoes) => shoes.len(),
        }
    }

    /// Appends the fields of some entries.
    pub(crate) fn read(&self, entries: Range<u64>, out: &mut Vec<Value>) -> Result<()> {
        match &self.entries {
            AxisEntries::Values(values) => out.extend(entries.map(|entry| values.get(entry))),
            AxisEntries::Cases(cases) => cases.read(entries, out)?,
            AxisEntries::Shoes(shoes) => entries.for_each(|entry| shoes.push(entry, out)),
        }
        Ok(())
    }

    /// The first two entries whose fields have these values.
    fn search(&self, wanted: &[(usize, Value)]) -> Result<Vec<u64>> {
        if let (AxisEntries::Values(values), [(_, value)]) = (&self.entries, wanted) {
            return Ok(values.find(value).into_iter().collect());
        }
        // The other cases may have taken these values from the baseline.
        if let Some(case) = self.cases().and_then(|cases| cases.baseline) {
            return Ok(vec![case]);
        }
        let mut found = Vec::new();
        self.scan(|entry, values| {
            let has = |(field, value): &(usize, Value)| self.fields.iter().zip(values).any(|own| own == (field, value));
            found.extend(wanted.iter().all(has).then_some(entry));
            found.len() < 2
        })?;
        Ok(found)
    }

    /// Goes through the entries, each with its fields' values, for as long as `visit` gives true.
    pub(super) fn scan(&self, mut visit: impl FnMut(u64, &[Value]) -> bool) -> Result<()> {
        let mut values = Vec::new();
        for start in (0..self.len()).step_by(ENTRIES_AT_ONCE as usize) {
            values.clear();
            self.read(start..self.len().min(start + ENTRIES_AT_ONCE), &mut values)?;
            if !(start..).zip(values.chunks(self.fields.len())).all(|(entry, values)| visit(entry, values)) {
                break;
            }
        }
        Ok(())
    }

    /// The value of a field that is the same in every entry.
    pub(crate) fn constant(&self, field: usize) -> Option<&Value> {
        match &self.entries {
            AxisEntries::Values(values) => values.singles().next().filter(|_| values.len() == 1),
            AxisEntries::Cases(cases) => cases.constants[self.fields.iter().position(|&own| own == field)?].as_ref(),
            AxisEntries::Shoes(_) => None,
        }
    }

    pub(crate) fn values(&self) -> Option<&GridValues> {
        if let AxisEntries::Values(values) = &self.entries { Some(values) } else { None }
    }

    pub(crate) fn cases(&self) -> Option<&Cases> {
        if let AxisEntries::Cases(cases) = &self.entries { Some(cases) } else { None }
    }

    pub(super) fn shoes(&self) -> Option<&ShoeList> {
        if let AxisEntries::Shoes(shoes) = &self.entries { Some(shoes) } else { None }
    }

    /// Whether its entries are known to differ from each other.
    pub(super) fn is_distinct(&self) -> bool {
        self.cases().is_none_or(|cases| cases.are_distinct) && !self.shoes().is_some_and(ShoeList::is_sample)
    }
}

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
    pub(super) fn find(
        pairs: &[(PlacedText, PlacedText)],
        table: &Computation,
        errors: &mut Diagnostics,
    ) -> Option<Self> {
        let Computation { schema, sources, axes, filters, .. } = table;
        let mut baseline = Self { entries: Vec::new(), keys: Vec::new() };
        let mut by_axis: BTreeMap<usize, SoughtEntry> = BTreeMap::new();
        for (name, typed) in pairs {
            let Some(field) = errors.keep(name.read(|name| schema.find(name))) else { continue };
            let column = &schema[field];
            let Some(value) = errors.keep(typed.read(|text| column.read(text))) else { continue };
            let axis = axes.iter().position(|axis| column.position.is_some() && axis.fields.contains(&field));
            if let (FieldSource::Key(key), Some(declared)) = (sources[field], column.parameter()) {
                let cell = declared.key_cell(&value);
                if filters[key].as_ref().is_some_and(|kept| !kept.contains(&cell)) {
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
    let fix =
        "name a value that the table has; a row of a cases file that gives no parameter needs empty = \"default\"";
    Fault::new(cause, fix).at(&typed.span)
}
