//! The chance of each amount that a player may have won.
//!
//! Whether a player is ahead, even or ruined is an exact comparison, so amounts are exact too. Those
//! with the same fraction of a bet lie one bet apart, in a band. A payout of 3:2 makes two bands. An
//! awkward payout makes one for each number of blackjacks, however fine its fraction is.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use rayon::prelude::*;

/// The ends of a band are dropped where their chances are below this.
const NEGLIGIBLE_TAIL: f64 = 1e-20;

/// Fewer multiplications than this are done before another thread could be woken for them.
const WORTH_THREADS: usize = 200_000;

/// The chances of amounts that lie one bet apart.
#[derive(Clone, Default)]
struct Band {
    /// The whole bets in its first amount, rounded down.
    lowest: i64,
    chances: Vec<f64>,
}

impl Band {
    /// The chances of so many amounts from `lowest` on, after making room for them.
    fn stretch(&mut self, lowest: i64, len: usize) -> &mut [f64] {
        if self.chances.is_empty() {
            self.lowest = lowest;
        } else if lowest < self.lowest {
            self.chances.splice(..0, std::iter::repeat_n(0.0, (self.lowest - lowest) as usize));
            self.lowest = lowest;
        }
        let start = (lowest - self.lowest) as usize;
        self.chances.resize(self.chances.len().max(start + len), 0.0);
        &mut self.chances[start..start + len]
    }

    /// Adds the chances of each sum of two amounts and `carried` more bets.
    fn add_sums(&mut self, first: &Self, second: &Self, carried: i64) {
        let (mut short, mut long) = (&first.chances, &second.chances);
        if short.len() > long.len() {
            (short, long) = (long, short);
        }
        let sums = self.stretch(first.lowest + second.lowest + carried, short.len() + long.len() - 1);
        for (offset, factor) in short.iter().enumerate() {
            for (sum, chance) in sums[offset..].iter_mut().zip(long) {
                *sum += factor * chance;
            }
        }
    }

    /// `None` if all of it is negligible.
    fn without_tails(mut self) -> Option<Self> {
        let counts = |chance: &f64| *chance >= NEGLIGIBLE_TAIL;
        let (first, last) = (self.chances.iter().position(counts)?, self.chances.iter().rposition(counts)?);
        self.chances.truncate(last + 1);
        self.chances.drain(..first);
        Some(Self { lowest: self.lowest + first as i64, ..self })
    }
}

/// Some amounts with their chances, which need not sum to 1.
#[derive(Clone)]
pub(super) struct NetAmounts {
    /// Every amount is a whole number of these parts of a bet.
    parts_per_bet: BigInt,
    /// By the parts that are left over the whole bets. No band is empty.
    bands: BTreeMap<BigInt, Band>,
}

impl NetAmounts {
    pub(super) fn new(chances: &[(BigRational, f64)]) -> Self {
        let parts_per_bet = chances.iter().fold(BigInt::from(1), |parts, (amount, _)| parts.lcm(amount.denom()));
        let mut bands = BTreeMap::<BigInt, Band>::new();
        for (amount, chance) in chances.iter().filter(|(_, chance)| *chance > 0.0) {
            let (bets, parts) = (amount * &parts_per_bet).to_integer().div_mod_floor(&parts_per_bet);
            bands.entry(parts).or_default().stretch(bets.to_i64().expect("a round wins few bets"), 1)[0] += chance;
        }
        Self { parts_per_bet, bands }
    }

    /// No amounts, in the same parts of a bet.
    pub(super) fn emptied(&self) -> Self {
        Self { parts_per_bet: self.parts_per_bet.clone(), bands: BTreeMap::new() }
    }

    /// An amount of 0 for certain, in the same parts of a bet.
    pub(super) fn nothing_won(&self) -> Self {
        let bands = BTreeMap::from([(BigInt::zero(), Band { lowest: 0, chances: vec![1.0] })]);
        Self { bands, ..self.emptied() }
    }

    pub(super) fn count(&self) -> usize {
        self.bands.values().map(|band| band.chances.len()).sum()
    }

    /// The most that is lost, in whole bets rounded up.
    pub(super) fn greatest_loss(&self) -> i64 {
        self.bands.values().map(|band| -band.lowest).max().unwrap_or(0)
    }

    /// Each amount, to the nearest double, with its chance.
    pub(super) fn iter(&self) -> impl Iterator<Item = (f64, f64)> {
        self.bands.iter().flat_map(|(parts, band)| {
            let fraction = BigRational::new(parts.clone(), self.parts_per_bet.clone());
            let fraction = fraction.to_f64().expect("a fraction of a bet is a number");
            (band.lowest..).zip(&band.chances).map(move |(bets, &chance)| (bets as f64 + fraction, chance))
        })
    }

    pub(super) fn total_chance(&self) -> f64 {
        self.bands.values().flat_map(|band| &band.chances).fold(0.0, |total, chance| total + chance)
    }

    /// Takes in the chances of other amounts, which exclude these.
    pub(super) fn absorb(&mut self, other: Self) {
        for (parts, band) in other.bands {
            let sums = self.bands.entry(parts).or_default().stretch(band.lowest, band.chances.len());
            sums.iter_mut().zip(band.chances).for_each(|(sum, chance)| *sum += chance);
        }
    }

    pub(super) fn take_all(&mut self) -> Self {
        Self { bands: std::mem::take(&mut self.bands), ..self.emptied() }
    }

    /// Takes out the amounts of at most so many bets.
    pub(super) fn take_at_most(&mut self, bets: i64) -> Self {
        self.take_where(|parts| if parts.is_zero() { bets + 1 } else { bets })
    }

    /// Takes out the amounts of less than so many bets.
    pub(super) fn take_below(&mut self, bets: i64) -> Self {
        self.take_where(|_| bets)
    }

    /// Takes out of each band the amounts whose whole bets are fewer than it is to keep.
    fn take_where(&mut self, least_kept: impl Fn(&BigInt) -> i64) -> Self {
        let mut taken = self.emptied();
        self.bands.retain(|parts, band| {
            let count = (least_kept(parts) - band.lowest).clamp(0, band.chances.len() as i64);
            if count > 0 {
                let chances = band.chances.drain(..count as usize).collect();
                taken.bands.insert(parts.clone(), Band { lowest: band.lowest, chances });
                band.lowest += count;
            }
            !band.chances.is_empty()
        });
        taken
    }

    /// The sum of one of these amounts and an independent one of `next`.
    pub(super) fn followed_by(&self, next: &Self) -> Self {
        let mut pairs_by_parts = BTreeMap::<BigInt, Vec<(&Band, &Band, i64)>>::new();
        for (parts, band) in &self.bands {
            for (next_parts, next_band) in &next.bands {
                let sum = parts + next_parts;
                let (carried, left) = if sum < self.parts_per_bet { (0, sum) } else { (1, sum - &self.parts_per_bet) };
                pairs_by_parts.entry(left).or_default().push((band, next_band, carried));
            }
        }
        let add_up = |(parts, pairs): (BigInt, Vec<(&Band, &Band, i64)>)| {
            let mut sums = Band::default();
            pairs.into_iter().for_each(|(first, second, carried)| sums.add_sums(first, second, carried));
            Some((parts, sums.without_tails()?))
        };
        let bands = if self.count() * next.count() < WORTH_THREADS {
            pairs_by_parts.into_iter().filter_map(add_up).collect()
        } else {
            pairs_by_parts.into_par_iter().filter_map(add_up).collect()
        };
        Self { bands, ..self.emptied() }
    }
}
