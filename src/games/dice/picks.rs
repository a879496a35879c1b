//! The picks made so far, and where one of them stands among the others.

/// The picks so far, in rising order: a subgame depends on the set, not on who picked what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Picks {
    sorted: [u16; 6],
    len: u16,
}

/// The players on one number. A `count` of 0 stands for no neighbour.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Group {
    pub(super) pick: u16,
    pub(super) count: u16,
}

impl Group {
    pub(super) const NOBODY: Self = Self { pick: 0, count: 0 };

    #[inline(always)]
    pub(super) fn one(pick: u16) -> Self {
        Self { pick, count: 1 }
    }

    #[inline(always)]
    pub(super) fn is_nobody(self) -> bool {
        self.count == 0
    }
}

/// All that a pick's chance depends on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seat {
    pub(super) below: Group,
    pub(super) own: Group,
    pub(super) above: Group,
    /// The lowest pick of all, which says when the number is rolled again.
    pub(super) lowest: u16,
}

impl Seat {
    /// This seat once another player has made `pick`.
    #[inline(always)]
    pub(super) fn after(mut self, pick: u16) -> Self {
        self.lowest = self.lowest.min(pick);
        if pick < self.own.pick {
            if self.below.is_nobody() || pick > self.below.pick {
                self.below = Group::one(pick);
            } else if pick == self.below.pick {
                self.below.count += 1;
            }
        } else if pick > self.own.pick {
            if self.above.is_nobody() || pick < self.above.pick {
                self.above = Group::one(pick);
            } else if pick == self.above.pick {
                self.above.count += 1;
            }
        } else {
            self.own.count += 1;
        }
        self
    }
}

impl Picks {
    /// Of up to six picks, in any order.
    pub fn of(picks: &[u16]) -> Self {
        picks.iter().fold(Self::default(), |picks, &pick| picks.with(pick))
    }

    /// These picks and one more.
    #[inline]
    pub(super) fn with(mut self, pick: u16) -> Self {
        let mut slot = self.len();
        while slot > 0 && self.sorted[slot - 1] > pick {
            self.sorted[slot] = self.sorted[slot - 1];
            slot -= 1;
        }
        self.sorted[slot] = pick;
        self.len += 1;
        self
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        usize::from(self.len)
    }

    /// The picks, lowest first.
    #[inline]
    pub(super) fn sorted(&self) -> &[u16] {
        &self.sorted[..self.len()]
    }

    /// The lowest pick, or a number above every outcome while there is none.
    #[inline]
    pub(super) fn lowest(&self) -> u16 {
        self.sorted().first().copied().unwrap_or(u16::MAX)
    }

    /// The numbers that are picked, lowest first.
    #[inline]
    pub(super) fn groups(&self) -> impl Iterator<Item = Group> {
        self.sorted().chunk_by(|a, b| a == b).map(|same| Group { pick: same[0], count: same.len() as u16 })
    }

    /// The seat of a pick that is among these.
    #[inline]
    pub(super) fn seat(&self, pick: u16) -> Seat {
        let empty = Seat { own: Group { pick, count: 0 }, lowest: pick, ..Seat::default() };
        self.sorted().iter().fold(empty, |seat, &other| seat.after(other))
    }

    /// The seat that the next player would take with `pick`.
    #[inline]
    pub(super) fn next_seat(&self, pick: u16) -> Seat {
        self.seat(pick).after(pick)
    }
}
