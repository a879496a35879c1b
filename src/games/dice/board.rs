//! What a pick is worth once its neighbours are known.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{One, ToPrimitive, Zero};

use super::masses::{Masses, Sum, WHOLE};
use super::picks::{Picks, Seat};
use super::{Distribution, Indifferent, Rules, Winner};

/// One player's share of an outcome that this many players win together.
const SHARE: [i8; 8] = [0, WHOLE, WHOLE / 2, WHOLE / 3, WHOLE / 4, WHOLE / 5, WHOLE / 6, 0];

pub struct Board {
    pub rules: Rules,
    pub masses: Masses,
    /// The leading digit of the weight below each doubled midpoint between two lone players, and last of all the weight.
    below_midpoint: Vec<i64>,
}

/// A seat with the leading digit of its weight, which settles most comparisons.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub seat: Seat,
    pub rough: i64,
}

impl Board {
    pub fn new(rules: Rules) -> Self {
        let masses = Masses::new(Distribution::new(&rules.roll));
        let below = (0..2 * masses.outcomes() - 1).map(|midpoint| Self::between(0, midpoint, [0, 1, 1]));
        let below_midpoint = below.chain([masses.at_least(0)]).map(|weight| masses.rough(weight)).collect();
        Self { rules, masses, below_midpoint }
    }

    pub fn prefers_highest(&self) -> bool {
        self.rules.indifferent == Indifferent::Highest
    }

    /// The numbers that the next player may pick, lowest first.
    pub fn open_picks(&self, picks: Picks) -> impl DoubleEndedIterator<Item = u16> + use<> {
        let repeats = self.rules.repeats;
        (0..self.masses.outcomes()).filter(move |pick| repeats || !picks.sorted().contains(pick))
    }

    /// The weight between two midpoints, each given doubled. An outcome right on a midpoint is
    /// shared with the players on its other side.
    #[inline(always)]
    pub fn between(low: u16, high: u16, [below, own, above]: [u16; 3]) -> Sum {
        let [on_low, inside, on_high] = [own + below, own, own + above].map(|players| SHARE[usize::from(players) % 8]);
        Sum {
            at: [low.div_ceil(2), low / 2 + 1, high.div_ceil(2), high / 2 + 1],
            times: [-on_low, on_low - inside, inside - on_high, on_high],
        }
    }

    /// The weight that a seat wins.
    #[inline(always)]
    fn weight(&self, Seat { below, own, above, .. }: Seat) -> Sum {
        let outcomes = self.masses.outcomes();
        if self.rules.winner == Winner::Closest {
            let low = if below.count == 0 { 0 } else { below.pick + own.pick };
            let high = if above.count == 0 { 2 * (outcomes - 1) } else { own.pick + above.pick };
            return Self::between(low, high, [below.count, own.count, above.count]);
        }
        let from = if below.count == 0 && self.rules.winner == Winner::NotOverOrLowest { 0 } else { own.pick };
        let until = if above.count == 0 { outcomes } else { above.pick };
        let share = SHARE[usize::from(own.count) % 8];
        Sum { at: [from, 0, 0, until], times: [-share, 0, 0, share] }
    }

    /// The lowest and highest outcome on which a seat wins or shares.
    pub fn wins_on(&self, seat: Seat) -> (u16, u16) {
        let at = self.weight(seat).at;
        (at[0], at[3] - 1)
    }

    #[inline(always)]
    pub fn standing(&self, seat: Seat) -> Standing {
        let Seat { below, own, above, .. } = seat;
        if self.rules.winner != Winner::Closest || (below.count | own.count | above.count) > 1 {
            return Standing { seat, rough: self.masses.rough(self.weight(seat)) };
        }
        let from = if below.count == 0 { 0 } else { self.below_midpoint[usize::from(below.pick + own.pick)] };
        let until = if above.count == 0 { self.below_midpoint.len() - 1 } else { usize::from(own.pick + above.pick) };
        Standing { seat, rough: self.below_midpoint[until] - from }
    }

    /// Whether two chances are shares of different wholes.
    #[inline(always)]
    fn rerolls_differ(&self, a: Seat, b: Seat) -> bool {
        self.rules.winner == Winner::NotOverOrReroll && a.lowest != b.lowest
    }

    /// The exact order of two chances.
    #[inline(always)]
    pub fn compare(&self, a: Standing, b: Standing) -> Ordering {
        if (a.rough - b.rough).abs() > self.masses.slack && !self.rerolls_differ(a.seat, b.seat) {
            a.rough.cmp(&b.rough)
        } else {
            self.compare_closely(a.seat, b.seat)
        }
    }

    #[cold]
    #[inline(never)]
    fn compare_closely(&self, a: Seat, b: Seat) -> Ordering {
        let masses = &self.masses;
        if self.rerolls_differ(a, b) {
            masses.compare_ratios(self.weight(a), masses.at_least(a.lowest), self.weight(b), masses.at_least(b.lowest))
        } else {
            masses.compare(self.weight(a), self.weight(b))
        }
    }

    /// Whether a player who is never in doubt takes `a` rather than `b`.
    #[inline(always)]
    pub fn prefers(&self, a: Standing, b: Standing) -> bool {
        match self.compare(a, b) {
            Ordering::Equal => (a.seat.own.pick > b.seat.own.pick) == self.prefers_highest(),
            order => order == Ordering::Greater,
        }
    }

    /// The total chance of some seats, in a unit that [`Self::chance`] undoes.
    pub fn exact(&self, seats: impl IntoIterator<Item = Seat>) -> Fraction {
        if self.rules.winner != Winner::NotOverOrReroll {
            return Fraction {
                top: self.masses.exact(seats.into_iter().map(|seat| self.weight(seat))),
                bottom: BigInt::one(),
            };
        }
        let seats: Vec<Seat> = seats.into_iter().collect();
        seats.chunk_by(|a, b| a.lowest == b.lowest).fold(Fraction::zero(), |total, alike| {
            let top = self.masses.exact(alike.iter().map(|&seat| self.weight(seat)));
            total.plus(&Fraction { top, bottom: self.masses.exact([self.masses.at_least(alike[0].lowest)]) })
        })
    }

    /// The nearest double.
    pub fn chance(&self, Fraction { top, bottom }: &Fraction) -> f64 {
        let unit = match self.rules.winner {
            Winner::NotOverOrReroll => BigInt::one(),
            _ => self.masses.exact([self.masses.at_least(0)]),
        };
        Ratio::new_raw(top.clone(), bottom * unit).to_f64().unwrap_or(0.0)
    }
}

/// A fraction that is never reduced: most are compared once and dropped.
#[derive(Clone)]
pub struct Fraction {
    top: BigInt,
    bottom: BigInt,
}

impl Fraction {
    pub fn zero() -> Self {
        Self { top: BigInt::zero(), bottom: BigInt::one() }
    }

    pub fn plus(self, other: &Self) -> Self {
        if other.top.is_zero() {
            return self;
        }
        if self.top.is_zero() {
            return other.clone();
        }
        if self.bottom == other.bottom {
            return Self { top: self.top + &other.top, ..self };
        }
        let common = self.bottom.gcd(&other.bottom);
        let (own_factor, other_factor) = (&other.bottom / &common, &self.bottom / &common);
        Self { top: self.top * &own_factor + &other.top * other_factor, bottom: self.bottom * own_factor }
    }

    pub fn over(self, count: usize) -> Self {
        Self { bottom: self.bottom * count, ..self }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        (&self.top * &other.bottom).cmp(&(&other.top * &self.bottom))
    }
}

/// Every pick that ties for the greatest value, in the order offered.
pub struct Leaders<T> {
    pub picks: Vec<u16>,
    pub value: Option<T>,
}

impl<T> Leaders<T> {
    pub fn new() -> Self {
        Self { picks: Vec::new(), value: None }
    }

    #[inline(always)]
    pub fn offer(&mut self, pick: u16, value: T, compare: impl FnOnce(&T, &T) -> Ordering) {
        match self.value.as_ref().map_or(Ordering::Greater, |best| compare(&value, best)) {
            Ordering::Less => {}
            Ordering::Equal => self.picks.push(pick),
            Ordering::Greater => {
                self.picks.clear();
                self.picks.push(pick);
                self.value = Some(value);
            }
        }
    }

    pub fn finish(self) -> (Vec<u16>, T) {
        (self.picks, self.value.expect("every player has a number to pick"))
    }
}
