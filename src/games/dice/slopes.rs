//! Where the weights only fall or only rise.
//!
//! Between two lone players, the nearest pick wins a stretch of the same length wherever it stands.
//! So on a slope the best pick is the free number at the heavier end, and needs no search.

use std::cmp::Ordering;

use super::masses::Masses;
use super::picks::Group;
use super::rules::Indifferent;

/// For each outcome, where the slope that reaches it begins. Level ground counts as sloping
/// towards the end that a player takes of equally good picks.
#[derive(Default)]
pub(super) struct Slopes {
    falls_from: Vec<u16>,
    rises_from: Vec<u16>,
}

impl Slopes {
    pub(super) fn new(masses: &Masses, indifferent: Indifferent) -> Self {
        let mut slopes = Self { falls_from: vec![0], rises_from: vec![0] };
        let (mut fall_began, mut rise_began) = (0, 0);
        for outcome in 1..masses.outcomes() {
            let step = masses.compare(Masses::run(outcome..outcome + 1), Masses::run(outcome - 1..outcome));
            match (step, indifferent) {
                (Ordering::Less, _) | (Ordering::Equal, Indifferent::Lowest) => rise_began = outcome,
                (Ordering::Greater, _) | (Ordering::Equal, Indifferent::Highest) => fall_began = outcome,
                (Ordering::Equal, Indifferent::Random) => (fall_began, rise_began) = (outcome, outcome),
            }
            slopes.falls_from.push(fall_began);
            slopes.rises_from.push(rise_began);
        }
        slopes
    }

    /// Whether the lowest free number is the one to pick between these neighbours, and also between
    /// any higher lone neighbour and `above`.
    #[inline(always)]
    pub(super) fn favour_lowest(&self, below: Group, above: Group) -> bool {
        above.is_nobody() || (are_alone(below, above) && self.falls_from[usize::from(above.pick)] <= below.pick)
    }

    /// Whether the highest free number is the one to pick between these neighbours, and also between
    /// `below` and any lower lone neighbour.
    #[inline(always)]
    pub(super) fn favour_highest(&self, below: Group, above: Group) -> bool {
        below.is_nobody() || (are_alone(below, above) && self.rises_from[usize::from(above.pick)] <= below.pick)
    }

    /// Whether the whole roll is one slope.
    pub(super) fn are_one(&self) -> bool {
        self.falls_from.last() == Some(&0) || self.rises_from.last() == Some(&0)
    }
}

#[inline(always)]
fn are_alone(below: Group, above: Group) -> bool {
    below.count == 1 && above.count == 1
}
