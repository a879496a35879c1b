//! Orders in which to visit a table's points. A point's own number is its place in row order.

use std::ops::Range;

use crate::scenario::{Axis, Entries, Table};
use crate::table::{Condition, Nesting, Parameter};

fn nestings(table: &Table) -> Vec<Nesting> {
    (0..table.axes.len()).map(|axis| Axis::nesting(&table.axes, axis)).collect()
}

/// Work order: the axes on which shared work depends are the slowest.
pub struct Order {
    /// Slowest first, without the axes of one entry.
    axes: Vec<Nesting>,
    /// How many neighbouring points share their work.
    pub group: u64,
}

impl Order {
    pub fn new(table: &Table) -> Self {
        let parameters = table.model.declaration().parameters;
        let shares_work = table.model.shares_work();
        // 0 if the axis sets only what shared work depends on, 2 if none of that, and else 1.
        let rank = |axis: &Axis| {
            let varying = axis
                .fields
                .iter()
                .filter(|&&field| axis.constant(field).is_none())
                .filter_map(|&field| parameters.get(field));
            let (shared, own): (Vec<&Parameter>, Vec<_>) = varying.partition(|parameter| parameter.shares_work);
            if shares_work {
                u8::from(!own.is_empty() && !shared.is_empty()) + 2 * u8::from(shared.is_empty())
            } else {
                0
            }
        };
        let mut axes: Vec<(u8, Nesting)> =
            table.axes.iter().map(rank).zip(nestings(table)).filter(|(_, nesting)| nesting.len > 1).collect();
        axes.sort_by_key(|(rank, _)| *rank);
        let group = axes.iter().filter(|(rank, _)| *rank == 2).map(|(_, nesting)| nesting.len).product();
        Self { axes: axes.into_iter().map(|(_, nesting)| nesting).collect(), group }
    }

    pub fn is_row_order(&self) -> bool {
        self.axes.is_sorted_by(|slower, faster| slower.stride > faster.stride)
    }

    /// The numbers of the points at some places in work order.
    pub fn numbers(&self, work: Range<u64>) -> Vec<u64> {
        if self.is_row_order() {
            return work.collect();
        }
        let number = |place| {
            self.axes
                .iter()
                .rev()
                .fold((0, place), |(number, rest), axis| (number + rest % axis.len * axis.stride, rest / axis.len))
                .0
        };
        work.map(number).collect()
    }

    /// A point's place in work order.
    pub fn place(&self, number: u64) -> u64 {
        self.axes.iter().fold(0, |place, axis| place * axis.len + axis.entry(number))
    }
}

/// The points at chosen entries of some axes, in row order.
pub struct Selection {
    axes: Vec<(Nesting, Option<Vec<u64>>)>,
}

impl Selection {
    /// `choose` gives an axis's entries in rising order, or `None` for all.
    pub fn new(table: &Table, choose: impl Fn(&Axis) -> Option<Vec<u64>>) -> Self {
        Self { axes: nestings(table).into_iter().zip(table.axes.iter().map(choose)).collect() }
    }

    /// At least the points whose rows can meet some conditions.
    pub fn meeting(table: &Table, conditions: &[Condition]) -> Self {
        Self::new(table, |axis| {
            let Entries::Values(values) = &axis.entries else { return None };
            let condition = conditions.iter().find(|condition| condition.column == axis.fields[0])?;
            let entries: std::collections::BTreeSet<u64> =
                condition.values.iter().filter_map(|value| values.find(value)).collect();
            Some(entries.into_iter().collect())
        })
    }

    pub fn len(&self) -> u64 {
        self.axes
            .iter()
            .map(|(nesting, chosen)| chosen.as_ref().map_or(nesting.len, |chosen| chosen.len() as u64))
            .product()
    }

    /// The points' numbers, so many at a time.
    pub fn batches(&self, size: u64) -> impl Iterator<Item = Vec<u64>> {
        let is_whole = self.axes.iter().all(|(_, chosen)| chosen.is_none());
        super::survey::pieces(0..self.len(), size)
            .map(move |places| places.map(|place| if is_whole { place } else { self.number(place) }).collect())
    }

    fn number(&self, mut place: u64) -> u64 {
        let mut number = 0;
        for (nesting, chosen) in self.axes.iter().rev() {
            let len = chosen.as_ref().map_or(nesting.len, |chosen| chosen.len() as u64);
            number += nesting.stride * chosen.as_ref().map_or(place % len, |chosen| chosen[(place % len) as usize]);
            place /= len;
        }
        number
    }
}
