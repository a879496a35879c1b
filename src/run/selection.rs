use std::collections::BTreeSet;

use super::pieces::pieces;
use crate::batch::Condition;
use crate::chunk::Nesting;
use crate::scenario::{Axis, Computation};

/// The points at chosen entries of some axes, in row order.
pub(crate) struct Selection {
    axes: Vec<ChosenEntries>,
}

struct ChosenEntries {
    nesting: Nesting,
    /// In rising order, or `None` for all.
    entries: Option<Vec<u64>>,
}

impl ChosenEntries {
    fn len(&self) -> u64 {
        self.entries.as_ref().map_or(self.nesting.len, |entries| entries.len() as u64)
    }

    fn get(&self, index: u64) -> u64 {
        self.entries.as_ref().map_or(index, |entries| entries[index as usize])
    }
}

impl Selection {
    /// `choose` gives an axis's entries in rising order, or `None` for all.
    pub(super) fn new(computation: &Computation, choose: impl Fn(&Axis) -> Option<Vec<u64>>) -> Self {
        let axes = &computation.axes;
        let chosen = |(index, axis)| ChosenEntries { nesting: Axis::nesting(axes, index), entries: choose(axis) };
        Self { axes: axes.iter().enumerate().map(chosen).collect() }
    }

    /// At least the points whose rows can meet some conditions.
    pub(crate) fn meeting(computation: &Computation, conditions: &[Condition]) -> Self {
        Self::new(computation, |axis| {
            let values = axis.values()?;
            let condition = conditions.iter().find(|condition| condition.field == axis.fields[0])?;
            let entries: BTreeSet<u64> = condition.values.iter().filter_map(|value| values.find(value)).collect();
            Some(entries.into_iter().collect())
        })
    }

    pub(crate) fn len(&self) -> u64 {
        self.axes.iter().map(ChosenEntries::len).product()
    }

    /// The points' numbers, so many at a time.
    pub(crate) fn batches(&self, size: u64) -> impl Iterator<Item = Vec<u64>> {
        let is_whole = self.axes.iter().all(|axis| axis.entries.is_none());
        let number = move |index| if is_whole { index } else { self.number(index) };
        pieces(0..self.len(), size).map(move |indices| indices.map(number).collect())
    }

    fn number(&self, index: u64) -> u64 {
        let (mut number, mut rest) = (0, index);
        for axis in self.axes.iter().rev() {
            number += axis.nesting.stride * axis.get(rest % axis.len());
            rest /= axis.len();
        }
        number
    }
}
