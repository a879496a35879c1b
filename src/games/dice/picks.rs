/// The picks so far, in rising order: a subgame depends on the set, not on who picked what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Picks {
    sorted: [u16; 6],
    len: u16,
}

/// The players on one number. A `count` of 0 stands for no neighbour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Group {
    pub pick: u16,
    pub count: u16,
}

impl Group {
    pub const NOBODY: Self = Self { pick: 0, count: 0 };

    #[inline(always)]
    pub fn one(pick: u16) -> Self {
        Self { pick, count: 1 }
    }
}

/// All that a pick's chance depends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seat {
    pub below: Group,
    pub own: Group,
    pub above: Group,
    /// The lowest pick of all.
    pub lowest: u16,
}

impl Picks {
    /// These picks and one more.
    #[inline]
    pub fn with(mut self, pick: u16) -> Self {
        let mut place = self.len();
        while place > 0 && self.sorted[place - 1] > pick {
            self.sorted[place] = self.sorted[place - 1];
            place -= 1;
        }
        self.sorted[place] = pick;
        self.len += 1;
        self
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        usize::from(self.len)
    }

    /// The picks, lowest first.
    #[inline]
    pub fn sorted(&self) -> &[u16] {
        &self.sorted[..self.len()]
    }

    #[inline]
    pub(super) fn groups(&self) -> impl Iterator<Item = Group> {
        self.sorted().chunk_by(|a, b| a == b).map(|same| Group { pick: same[0], count: same.len() as u16 })
    }

    /// The seat of a pick that is among these.
    #[inline]
    pub(super) fn seat(&self, pick: u16) -> Seat {
        let mut seat = Seat { lowest: self.sorted[0], ..Seat::default() };
        for group in self.groups() {
            match group.pick.cmp(&pick) {
                std::cmp::Ordering::Less => seat.below = group,
                std::cmp::Ordering::Equal => seat.own = group,
                std::cmp::Ordering::Greater => return Seat { above: group, ..seat },
            }
        }
        seat
    }
}
