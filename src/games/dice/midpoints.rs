//! The weight between two midpoints, which is what a pick wins when the nearest pick does.
//!
//! A midpoint is given doubled, as the sum of the two picks beside it.

use super::masses::{MassSum, Masses, share};
use super::picks::Group;

/// The weight between two midpoints. An outcome right on one is shared with the players on its other side.
#[inline(always)]
pub(super) fn between(low: u16, high: u16, [below, own, above]: [u16; 3]) -> MassSum {
    let [on_low, inside, on_high] = [share(own + below), share(own), share(own + above)];
    MassSum {
        at: [low.div_ceil(2), low / 2 + 1, high.div_ceil(2), high / 2 + 1],
        times: [-on_low, on_low - inside, inside - on_high, on_high],
    }
}

/// The rough weight that a player who is alone on a number wins is `until` less `from`.
///
/// Each table has a row for each count of players on the neighbouring number, from nobody up, and in
/// it an entry for each midpoint.
#[derive(Default)]
pub(super) struct Midpoints {
    starts: Vec<i64>,
    ends: Vec<i64>,
    row_len: usize,
}

impl Midpoints {
    pub(super) fn new(masses: &Masses, most_on_one_number: u16) -> Self {
        let last = 2 * (masses.outcomes() - 1);
        let (row_len, all) = (usize::from(last) + 1, masses.rough(masses.at_least(0)));
        let (mut starts, mut ends) = (vec![0; row_len], vec![all; row_len]);
        for others in 1..=most_on_one_number {
            starts.extend((0..=last).map(|midpoint| all - masses.rough(between(midpoint, last, [others, 1, 0]))));
            ends.extend((0..=last).map(|midpoint| masses.rough(between(0, midpoint, [0, 1, others]))));
        }
        Self { starts, ends, row_len }
    }

    /// The rough weight below all that `pick` wins.
    #[inline(always)]
    pub(super) fn from(&self, below: Group, pick: u16) -> i64 {
        self.starts[usize::from(below.count) * self.row_len + usize::from(below.pick + pick)]
    }

    /// The rough weight that `pick` wins, and all below it.
    #[inline(always)]
    pub(super) fn until(&self, pick: u16, above: Group) -> i64 {
        self.ends[usize::from(above.count) * self.row_len + usize::from(pick + above.pick)]
    }

    #[inline(always)]
    pub(super) fn won(&self, below: Group, pick: u16, above: Group) -> i64 {
        self.until(pick, above) - self.from(below, pick)
    }

    /// The rows of `from` and `until`, for so many players below and above.
    pub(super) fn rows(&self, below: u16, above: u16) -> (&[i64], &[i64]) {
        let row = |players: u16| usize::from(players) * self.row_len..usize::from(players + 1) * self.row_len;
        (&self.starts[row(below)], &self.ends[row(above)])
    }
}
