//! The picks made so far, and what one of them is worth once its neighbours are known.
//!
//! A later pick never raises an earlier one's chance: it can only take outcomes away, share them, or, under a reroll,
//! make more rolls count. All pruning rests on that.

use std::cmp::Ordering;
use std::ops::Range;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use super::masses::{self, MassSum, Masses, Midpoints, SLACK, Slopes, Tails, Unreduced, WHOLE, WHOLE_TAIL, share};
use super::{DiceRules, Indifferent, Winner};
use crate::games::dice::roll::Distribution;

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

    pub(super) fn len(&self) -> usize {
        usize::from(self.len)
    }

    /// The picks, lowest first.
    pub(super) fn sorted(&self) -> &[u16] {
        &self.sorted[..self.len()]
    }

    /// The lowest pick, or a number above every outcome while there is none.
    pub(super) fn lowest(&self) -> u16 {
        self.sorted().first().copied().unwrap_or(u16::MAX)
    }

    /// The numbers that are picked, lowest first.
    pub(super) fn groups(&self) -> impl Iterator<Item = Group> {
        self.sorted().chunk_by(|a, b| a == b).map(|same| Group { pick: same[0], count: same.len() as u16 })
    }

    /// The seat of a pick that is among these.
    pub(super) fn seat(&self, pick: u16) -> Seat {
        let empty = Seat { own: Group { pick, count: 0 }, lowest: pick, ..Seat::default() };
        self.sorted().iter().fold(empty, |seat, &other| seat.after(other))
    }

    /// The seat that the next player would take with `pick`.
    pub(super) fn next_seat(&self, pick: u16) -> Seat {
        self.seat(pick).after(pick)
    }
}

/// The rough value of having nothing to pick. It is below all others, and safe to add to.
pub(super) const NO_PICK: i64 = i64::MIN / 4;

pub(super) struct Board {
    pub(super) rules: DiceRules,
    pub(super) masses: Masses,
    /// Two rough values that differ by more than this show the true order.
    pub(super) slack: i64,
    /// These two are empty unless the nearest pick wins.
    pub(super) midpoints: Midpoints,
    pub(super) slopes: Slopes,
    /// Empty unless the number is rolled again.
    tails: Tails,
}

/// A seat with its rough value, which settles most comparisons.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub(super) seat: Seat,
    pub(super) rough: i64,
}

impl Standing {
    #[inline(always)]
    pub(super) fn pick(self) -> u16 {
        self.seat.own.pick
    }
}

impl Board {
    pub(super) fn new(rules: DiceRules) -> Self {
        let below = Distribution::new(&rules.roll).into_weights_below();
        let rerolls = rules.winner == Winner::NotOverOrReroll;
        let tails = if rerolls { Tails::new(&below) } else { Tails::default() };
        let masses = Masses::new(below);
        let most_on_one_number = if rules.repeats { rules.players as u16 - 1 } else { 1 };
        let (midpoints, slopes) = match rules.winner {
            Winner::Closest => (Midpoints::new(&masses, most_on_one_number), Slopes::new(&masses, rules.indifferent)),
            _ => Default::default(),
        };
        let slack = if rerolls { SLACK } else { masses.slack };
        Self { rules, masses, slack, midpoints, slopes, tails }
    }

    #[inline(always)]
    pub(super) fn outcomes(&self) -> u16 {
        self.masses.outcomes()
    }

    #[inline(always)]
    pub(super) fn players_left(&self, picks: Picks) -> usize {
        self.rules.players - picks.len()
    }

    #[inline(always)]
    pub(super) fn prefers_highest(&self) -> bool {
        self.rules.indifferent == Indifferent::Highest
    }

    /// The weight that a seat wins as the nearest, if its players stood on every number from their own to `up_to`.
    #[inline(always)]
    pub(super) fn nearest_weight(&self, Seat { below, own, above, .. }: Seat, up_to: u16) -> MassSum {
        let low = if below.is_nobody() { 0 } else { below.pick + own.pick };
        let high = if above.is_nobody() { 2 * (self.outcomes() - 1) } else { up_to + above.pick };
        masses::between(low, high, [below.count, own.count, above.count])
    }

    /// The outcomes that a seat wins by not being over.
    #[inline(always)]
    fn run(&self, Seat { below, own, above, .. }: Seat) -> Range<u16> {
        let from = if below.is_nobody() && self.rules.winner == Winner::NotOverOrLowest { 0 } else { own.pick };
        let until = if above.is_nobody() { self.outcomes() } else { above.pick };
        from..until
    }

    /// The weight that a seat wins.
    #[inline(always)]
    fn weight(&self, seat: Seat) -> MassSum {
        if self.rules.winner == Winner::Closest {
            return self.nearest_weight(seat, seat.own.pick);
        }
        let (run, share) = (self.run(seat), share(seat.own.count));
        MassSum { at: [run.start, 0, 0, run.end], times: [-share, 0, 0, share] }
    }

    /// The lowest and highest outcome on which a seat wins or shares.
    pub(super) fn wins_on(&self, seat: Seat) -> (u16, u16) {
        let [from, .., until] = self.weight(seat).at;
        (from, until - 1)
    }

    /// The rough value of winning `from..until` alone, where `lowest` is the lowest pick of all.
    #[inline(always)]
    pub(super) fn rough_run(&self, from: u16, until: u16, lowest: u16) -> i64 {
        i64::from(WHOLE) * self.unshared(from..until, lowest)
    }

    /// The most that a rough value can still be, once there is a pick at or under `pick` besides the `lowest`.
    #[inline(always)]
    pub(super) fn diluted(&self, rough: i64, lowest: u16, pick: u16) -> i64 {
        if self.rules.winner != Winner::NotOverOrReroll || pick >= lowest || rough == NO_PICK {
            return rough;
        }
        let still_counting = self.tails.share(lowest, self.outcomes(), pick);
        (i128::from(rough) * i128::from(still_counting) / i128::from(WHOLE_TAIL)) as i64 + self.slack
    }

    #[inline(always)]
    fn unshared(&self, run: Range<u16>, lowest: u16) -> i64 {
        match self.rules.winner {
            Winner::NotOverOrReroll => self.tails.share(run.start, run.end, lowest),
            _ => self.masses.rough_below(run.end) - self.masses.rough_below(run.start),
        }
    }

    /// The rough weight of the outcomes below this one.
    #[inline(always)]
    pub(super) fn below(&self, outcome: u16) -> i64 {
        i64::from(WHOLE) * self.masses.rough_below(outcome)
    }

    #[inline(always)]
    pub(super) fn standing(&self, seat: Seat) -> Standing {
        let rough = match self.rules.winner {
            Winner::Closest if seat.own.count == 1 => self.midpoints.won(seat.below, seat.own.pick, seat.above),
            Winner::Closest => self.masses.rough(self.nearest_weight(seat, seat.own.pick)),
            _ => i64::from(share(seat.own.count)) * self.unshared(self.run(seat), seat.lowest),
        };
        Standing { seat, rough }
    }

    /// Whether the first of two rough values is certainly the smaller.
    #[inline(always)]
    pub(super) fn is_behind(&self, rough: i64, other: i64) -> bool {
        rough + self.slack < other
    }

    /// Whether a ceiling is certainly below a rough value. It can be the difference of two rough
    /// values, so it is given the slack twice.
    #[inline(always)]
    pub(super) fn is_ruled_out(&self, ceiling: i64, best: i64) -> bool {
        self.is_behind(ceiling + self.slack, best)
    }

    /// The exact order of two chances.
    #[inline(always)]
    pub(super) fn compare(&self, a: Standing, b: Standing) -> Ordering {
        if (a.rough - b.rough).abs() > self.slack || self.slack == 0 {
            a.rough.cmp(&b.rough)
        } else {
            self.compare_closely(a.seat, b.seat)
        }
    }

    #[cold]
    #[inline(never)]
    fn compare_closely(&self, a: Seat, b: Seat) -> Ordering {
        let masses = &self.masses;
        if self.rules.winner == Winner::NotOverOrReroll && a.lowest != b.lowest {
            masses.compare_ratios(self.weight(a), masses.at_least(a.lowest), self.weight(b), masses.at_least(b.lowest))
        } else {
            masses.compare(self.weight(a), self.weight(b))
        }
    }

    /// Whether a player who is never in doubt takes `a` rather than `b`.
    #[inline(always)]
    pub(super) fn prefers(&self, a: Standing, b: Standing) -> bool {
        match self.compare(a, b) {
            Ordering::Equal => (a.pick() > b.pick()) == self.prefers_highest(),
            order => order == Ordering::Greater,
        }
    }

    /// The one that such a player takes, of two picks that may be missing.
    #[inline(always)]
    pub(super) fn better(&self, a: Option<Standing>, b: Option<Standing>) -> Option<Standing> {
        match (a, b) {
            (Some(a), Some(b)) => Some(if self.prefers(b, a) { b } else { a }),
            _ => a.or(b),
        }
    }

    /// The total chance of some seats, in a unit that [`Self::chance`] undoes.
    pub(super) fn exact(&self, seats: impl IntoIterator<Item = Seat>) -> Unreduced {
        if self.rules.winner != Winner::NotOverOrReroll {
            let top = self.masses.exact(seats.into_iter().map(|seat| self.weight(seat)));
            return Unreduced { top, bottom: BigInt::one() };
        }
        let seats: Vec<Seat> = seats.into_iter().collect();
        seats.chunk_by(|a, b| a.lowest == b.lowest).fold(Unreduced::zero(), |total, alike| {
            let top = self.masses.exact(alike.iter().map(|&seat| self.weight(seat)));
            let bottom = self.masses.exact([self.masses.at_least(alike[0].lowest)]);
            total.plus(&Unreduced { top, bottom })
        })
    }

    /// The rough value of an exact one.
    pub(super) fn rough_of(&self, Unreduced { top, bottom }: &Unreduced) -> i64 {
        let rough = match self.rules.winner {
            Winner::NotOverOrReroll => top * (i64::from(WHOLE) * WHOLE_TAIL) / bottom,
            _ => self.masses.leading_digit(top / bottom),
        };
        rough.to_i64().expect("a chance is at most 1")
    }

    /// An exact value as a chance, not yet in lowest terms.
    pub(super) fn chance(&self, Unreduced { top, bottom }: Unreduced) -> BigRational {
        match self.rules.winner {
            Winner::NotOverOrReroll => BigRational::new_raw(top, bottom),
            _ => BigRational::new_raw(top, bottom * self.masses.exact([self.masses.at_least(0)])),
        }
    }
}
