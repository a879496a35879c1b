use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashSet;

use super::cases::Cases;
use super::grid::GridValues;
use crate::chunk::Nesting;
use crate::error::Result;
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
    pub(crate) fn of_cases(cases: Cases, problem_field: usize) -> Self {
        let fields = cases.fields.iter().copied().chain([problem_field]).collect();
        Self { fields, entries: AxisEntries::Cases(Box::new(cases)) }
    }

    /// How one of a table's axes runs through its points.
    pub(crate) fn nesting(axes: &[Self], index: usize) -> Nesting {
        let stride = axes[index + 1..].iter().fold(1_u64, |stride, faster| stride.saturating_mul(faster.len()));
        Nesting { stride, len: axes[index].len() }
    }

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
    pub(crate) fn search(&self, wanted: &[(usize, Value)]) -> Result<Vec<u64>> {
        if let (AxisEntries::Values(values), [(_, value)]) = (&self.entries, wanted) {
            return Ok(values.find(value).into_iter().collect());
        }
        let mut found = Vec::new();
        self.scan(|entry, values| {
            let has = |(field, value): &(usize, Value)| self.fields.iter().zip(values).any(|own| own == (field, value));
            found.extend(wanted.iter().all(has).then_some(entry));
            if found.len() == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(found)
    }

    /// Each value of one of its fields, once, in order of first appearance.
    pub(crate) fn distinct_values(&self, field: usize) -> Result<Vec<Value>> {
        let own = self.fields.iter().position(|&own| own == field).expect("the axis sets the field");
        let (mut distinct, mut seen) = (Vec::new(), FxHashSet::default());
        self.scan(|_, values| {
            if seen.insert(values[own].clone()) {
                distinct.push(values[own].clone());
            }
            ControlFlow::Continue(())
        })?;
        Ok(distinct)
    }

    /// Goes through the entries, each with its fields' values.
    fn scan(&self, mut visit: impl FnMut(u64, &[Value]) -> ControlFlow<()>) -> Result<()> {
        let mut values = Vec::new();
        for start in (0..self.len()).step_by(ENTRIES_AT_ONCE as usize) {
            values.clear();
            self.read(start..self.len().min(start + ENTRIES_AT_ONCE), &mut values)?;
            let mut entries = (start..).zip(values.chunks(self.fields.len()));
            if entries.try_for_each(|(entry, values)| visit(entry, values)).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The value of a field that is the same in every entry.
    pub(crate) fn constant(&self, field: usize) -> Option<&Value> {
        match &self.entries {
            AxisEntries::Values(values) => values.only(),
            AxisEntries::Cases(cases) => cases.constant(self.fields.iter().position(|&own| own == field)?),
            AxisEntries::Shoes(_) => None,
        }
    }

    pub(crate) fn values(&self) -> Option<&GridValues> {
        match &self.entries {
            AxisEntries::Values(values) => Some(values),
            _ => None,
        }
    }

    pub(crate) fn cases(&self) -> Option<&Cases> {
        match &self.entries {
            AxisEntries::Cases(cases) => Some(cases),
            _ => None,
        }
    }

    /// Whether its entries are known to differ from each other.
    pub(crate) fn is_distinct(&self) -> bool {
        match &self.entries {
            AxisEntries::Values(_) => true,
            AxisEntries::Cases(cases) => cases.are_distinct,
            AxisEntries::Shoes(shoes) => !shoes.is_sample(),
        }
    }
}
