//! Points of a grid. A point's fields are the model's parameters in declared order, then its
//! labels and the like. Fields refer to pooled values, so a point costs no allocation.

use super::FileContents;
use crate::error::Fault;
use crate::value::Value;

pub(crate) struct Points<'a> {
    /// The values that every chunk of a table uses.
    shared: &'a [Value],
    /// The values that only these points use, numbered after the shared ones.
    local: Vec<Value>,
    slots: Vec<u32>,
    width: usize,
    files: &'a FileContents,
    /// Why some of the points are invalid, by their indices in rising order.
    faults: Vec<(usize, Fault)>,
}

impl<'a> Points<'a> {
    pub(crate) fn new(shared: &'a [Value], files: &'a FileContents, width: usize, capacity: usize) -> Self {
        Self {
            shared,
            local: Vec::new(),
            slots: Vec::with_capacity(width * capacity),
            width,
            files,
            faults: Vec::new(),
        }
    }

    /// The slot of the next value to be pooled, and the pool to append it to.
    pub(crate) fn pool(&mut self) -> (u32, &mut Vec<Value>) {
        ((self.shared.len() + self.local.len()) as u32, &mut self.local)
    }

    /// The values that come after the shared ones. Only the points' slots can be read afterwards.
    pub(crate) fn take_own_values(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.local)
    }

    #[inline]
    pub(crate) fn push(&mut self, slots: &[u32]) {
        self.slots.extend_from_slice(slots);
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() / self.width
    }

    /// Points must be marked in rising order.
    pub(crate) fn mark_invalid(&mut self, point: usize, fault: Fault) {
        self.faults.push((point, fault));
    }

    #[inline]
    pub(crate) fn fault(&self, point: usize) -> Option<&Fault> {
        let found = self.faults.binary_search_by_key(&point, |(index, _)| *index).ok()?;
        Some(&self.faults[found].1)
    }

    pub(crate) fn set(&mut self, point: usize, field: usize, value: Value) {
        let (slot, pool) = self.pool();
        pool.push(value);
        self.slots[point * self.width + field] = slot;
    }

    #[inline]
    pub(crate) fn get(&self, point: usize) -> Point<'_> {
        Point { points: self, slots: &self.slots[point * self.width..][..self.width] }
    }
}

/// One value for each parameter.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    points: &'a Points<'a>,
    slots: &'a [u32],
}

impl<'a> Point<'a> {
    /// The files that the table's parameters name.
    #[inline]
    pub(crate) fn files(self) -> &'a FileContents {
        self.points.files
    }

    /// Equal slots within a chunk hold equal values.
    #[inline]
    pub(crate) fn slot(self, field: usize) -> usize {
        self.slots[field] as usize
    }

    #[inline]
    pub(crate) fn value(self, field: usize) -> &'a Value {
        let Points { shared, local, .. } = self.points;
        shared.get(self.slot(field)).unwrap_or_else(|| &local[self.slot(field) - shared.len()])
    }
}
