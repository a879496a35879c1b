//! Orders in which to visit a table's points. A point's own number is its place in row order.

use std::ops::Range;

use crate::rows::Condition;
use crate::scenario::{Axis, Computation, Entries};
use crate::table::{Nesting, Parameter};

fn nestings(computation: &Computation) -> Vec<Nesting> {
    (0..computation.axes.len()).map(|axis| Axis::nesting(&computation.axes, axis)).collect()
}

/// Work order: the axes on which shared work depends are the slowest.
pub struct Order {
    /// Slowest first, without the axes of one entry.
    axes: Vec<Nesting>,
    /// How many neighbouring points share their work.
    pub group: u64,
}

impl Order {
    pub fn new(computation: &Computation) -> Self {
        let parameters = computation.model.declaration().parameters;
        let shares_work = computation.model.shares_work();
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
        let mut axes: Vec<(u8, Nesting)> = computation
            .axes
            .iter()
            .map(rank)
            .zip(nestings(computation))
            .filter(|(_, nesting)| nesting.len > 1)
            .collect();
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
    pub fn new(computation: &Computation, choose: impl Fn(&Axis) -> Option<Vec<u64>>) -> Self {
        Self { axes: nestings(computation).into_iter().zip(computation.axes.iter().map(choose)).collect() }
    }

    /// At least the points whose rows can meet some conditions.
    pub fn meeting(computation: &Computation, conditions: &[Condition]) -> Self {
        Self::new(computation, |axis| {
            let Entries::Values(values) = &axis.entries else { return None };
            let condition = conditions.iter().find(|condition| condition.field == axis.fields[0])?;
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
