//! Work order: the axes on which shared work depends are the slowest.

use crate::chunk::Nesting;
use crate::declare::Parameter;
use crate::models;
use crate::scenario::{Axis, Computation};

/// Whose way of ordering the work, and of cutting it into shards, a sweep follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cutting {
    Current,
    /// That of release 0.1.0, which began the sweep.
    AsReleased,
}

pub(crate) struct Order {
    /// Slowest first, without the axes of one entry.
    axes: Vec<Nesting>,
    /// How many neighbouring points share their work.
    pub(super) group: u64,
    pub(crate) cutting: Cutting,
}

/// How much of what varies along an axis is something that shared work depends on. Slowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sharing {
    All,
    Some,
    Nothing,
}

fn sharing(computation: &Computation, axis: &Axis, cutting: Cutting) -> Sharing {
    let (model, declaration) = (computation.model, computation.model.declaration());
    let (model_shares_work, shares_work): (bool, &dyn Fn(&Parameter) -> bool) = match cutting {
        Cutting::Current => (model.shares_work(), &|parameter| parameter.shares_work),
        Cutting::AsReleased => (models::released::shares_work(declaration), &models::released::is_shared),
    };
    if !model_shares_work {
        return Sharing::All;
    }
    let varying = axis.fields.iter().filter(|&&field| axis.constant(field).is_none());
    let parameters = varying.filter_map(|&field| declaration.parameters.get(field));
    let (shared, own): (Vec<&Parameter>, Vec<_>) = parameters.partition(|parameter| shares_work(parameter));
    match (shared.is_empty(), own.is_empty()) {
        (true, _) => Sharing::Nothing,
        (false, false) => Sharing::Some,
        (false, true) => Sharing::All,
    }
}

impl Order {
    pub(super) fn new(computation: &Computation, cutting: Cutting) -> Self {
        let with_sharing =
            |(index, axis)| (sharing(computation, axis, cutting), Axis::nesting(&computation.axes, index));
        let mut axes: Vec<(Sharing, Nesting)> = computation.axes.iter().enumerate().map(with_sharing).collect();
        axes.retain(|(_, nesting)| nesting.len > 1);
        axes.sort_by_key(|(sharing, _)| *sharing);
        let within_group = axes.iter().filter(|(sharing, _)| *sharing == Sharing::Nothing);
        let group = within_group.map(|(_, nesting)| nesting.len).product();
        Self { axes: axes.into_iter().map(|(_, nesting)| nesting).collect(), group, cutting }
    }

    pub(crate) fn is_row_order(&self) -> bool {
        self.axes.is_sorted_by(|slower, faster| slower.stride > faster.stride)
    }

    /// The numbers of the points at some positions.
    pub(crate) fn numbers(&self, positions: impl Iterator<Item = u64>) -> Vec<u64> {
        if self.is_row_order() {
            positions.collect()
        } else {
            positions.map(|position| self.number(position)).collect()
        }
    }

    fn number(&self, position: u64) -> u64 {
        let (mut number, mut rest) = (0, position);
        for axis in self.axes.iter().rev() {
            number += rest % axis.len * axis.stride;
            rest /= axis.len;
        }
        number
    }

    pub(crate) fn position(&self, number: u64) -> u64 {
        self.axes.iter().fold(0, |position, axis| position * axis.len + axis.entry(number))
    }
}
