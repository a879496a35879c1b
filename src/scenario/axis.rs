use std::ops::Range;

use super::cases::Cases;
use super::grid::Values;
use super::shoes::Shoes;
use crate::error::Result;
use crate::table::Nesting;
use crate::value::Value;

/// One direction of a table's grid. Each entry sets one or more fields of the point.
pub struct Axis {
    pub fields: Vec<usize>,
    pub entries: Entries,
}

pub enum Entries {
    Values(Values),
    Cases(Box<Cases>),
    Shoes(Box<Shoes>),
}

impl Axis {
    pub(super) fn of_cases(cases: Cases, problem_field: usize) -> Self {
        let fields = cases.fields.iter().copied().chain([problem_field]).collect();
        Self { fields, entries: Entries::Cases(Box::new(cases)) }
    }

    /// How one of a table's axes runs through its points.
    pub fn nesting(axes: &[Self], place: usize) -> Nesting {
        let stride = axes[place + 1..].iter().fold(1_u64, |stride, faster| stride.saturating_mul(faster.len()));
        Nesting { stride, len: axes[place].len() }
    }

    pub fn len(&self) -> u64 {
        match &self.entries {
            Entries::Values(values) => values.len(),
            Entries::Cases(cases) => cases.len(),
            Entries::Shoes(shoes) => shoes.len(),
        }
    }

    /// Appends the fields of some entries.
    pub fn read(&self, entries: Range<u64>, out: &mut Vec<Value>) -> Result<()> {
        match &self.entries {
            Entries::Values(values) => out.extend(entries.map(|entry| values.get(entry))),
            Entries::Cases(cases) => cases.read(entries, out)?,
            Entries::Shoes(shoes) => entries.for_each(|entry| shoes.push(entry, out)),
        }
        Ok(())
    }

    /// The first two entries whose fields have these values.
    pub fn search(&self, wanted: &[(usize, Value)]) -> Result<Vec<u64>> {
        if let (Entries::Values(values), [(_, value)]) = (&self.entries, wanted) {
            return Ok(values.find(value).into_iter().collect());
        }
        let (mut found, mut values) = (Vec::new(), Vec::new());
        for start in (0..self.len()).step_by(1024) {
            values.clear();
            self.read(start..self.len().min(start + 1024), &mut values)?;
            for (entry, values) in (start..).zip(values.chunks(self.fields.len())) {
                let has =
                    |(field, value): &(usize, Value)| self.fields.iter().zip(values).any(|own| own == (field, value));
                found.extend(wanted.iter().all(has).then_some(entry));
                if found.len() == 2 {
                    return Ok(found);
                }
            }
        }
        Ok(found)
    }

    /// The value of a field that is the same in every entry.
    pub fn constant(&self, field: usize) -> Option<&Value> {
        match &self.entries {
            Entries::Values(values) => values.only(),
            Entries::Cases(cases) => cases.constant(self.fields.iter().position(|&own| own == field)?),
            Entries::Shoes(_) => None,
        }
    }

    pub fn cases(&self) -> Option<&Cases> {
        match &self.entries {
            Entries::Cases(cases) => Some(cases),
            _ => None,
        }
    }

    /// Whether its entries are known to differ from each other.
    pub fn is_distinct(&self) -> bool {
        match &self.entries {
            Entries::Values(_) => true,
            Entries::Cases(cases) => cases.are_distinct,
            Entries::Shoes(shoes) => !shoes.is_sample(),
        }
    }
}
