//! Many rounds of one bet each, until they are all played or the bankroll is lost.
//!
//! The net of 2, 4, 8, … rounds is worked out first. A player who is too far from ruin to reach it
//! in so many rounds takes them in one leap. Only those who are nearer take two leaps of half the
//! length, and so on down to single rounds.
//!
//! Whether a player is ahead, even or ruined is an exact comparison, so amounts are exact too. Those with the same
//! fraction of a bet lie one bet apart, in a band. A payout of 3:2 makes two bands. An awkward payout makes one for each
//! number of blackjacks, however fine its fraction is.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{Outcomes, add_scaled};
use crate::value::Number;

/// How long a player plays, and for what.
#[derive(Clone, Debug)]
pub(crate) struct Session {
    /// At least 1.
    pub(crate) rounds: u32,
    /// Play stops after a round that leaves so many bets or more lost.
    pub(crate) bankroll: Option<Number>,
}

/// The net win when play stops.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FinalNet {
    pub(crate) mean: f64,
    pub(crate) std_dev: f64,
    pub(crate) ahead: f64,
    pub(crate) even: f64,
    pub(crate) behind: f64,
    pub(crate) ruin: f64,
}

impl Session {
    /// Tells `progress` each share of the rounds that it finishes.
    pub(crate) fn final_net(&self, outcomes: &Outcomes, progress: &dyn Fn(f64)) -> FinalNet {
        let parts_per_bet = outcomes.0.iter().fold(BigInt::from(1), |parts, (net, _)| parts.lcm(net.denom()));
        let mut round = NetAmounts::default();
        for (net, chance) in &outcomes.0 {
            round.add(amount(net, &parts_per_bet), *chance);
        }
        let leaps = vec![Leap { depth: round.greatest_loss(), least_work: round.count(), nets: round }];
        let mut walk = Walk { parts_per_bet, leaps, ruin: None, ruined: NetAmounts::default() };
        (0..self.rounds.ilog2() as usize).for_each(|level| walk.add_leap_after(level));

        walk.ruin = self.bankroll.as_ref().map(|bets| amount(&-bets.to_ratio(), &walk.parts_per_bet));
        let mut playing = NetAmounts::default();
        playing.add(Amount::default(), 1.0);
        for level in (0..walk.leaps.len()).rev().filter(|level| self.rounds >> level & 1 == 1) {
            playing = walk.play(playing, level, &|rounds| progress(f64::from(rounds) / f64::from(self.rounds)));
        }
        FinalNet::new(playing, walk.ruined, &walk.parts_per_bet)
    }

    /// The least and the greatest net at which play stops in all but one of 10¹² sessions.
    pub(crate) fn likely_nets(&self, outcomes: &Outcomes) -> (f64, f64) {
        // The logarithm of 2 × 10¹², rounded up.
        const SURPRISE: f64 = 29.0;
        let (rounds, (mean, variance)) = (f64::from(self.rounds), outcomes.moments());
        let (worst, best) =
            outcomes.chances().fold((0.0, 0.0), |(worst, best), (net, _)| (net.min(worst), net.max(best)));

        // Bernstein's inequality, which holds for every round on the way.
        let farthest_round = (best - mean).max(mean - worst);
        let stray = (2.0 * SURPRISE * rounds * variance).sqrt() + 2.0 / 3.0 * SURPRISE * farthest_round;
        let past_ruin = self.bankroll.as_ref().map_or(f64::MIN, |bets| worst - bets.to_f64());
        let least = (rounds * mean.min(0.0) - stray).max(rounds * worst).max(past_ruin);
        (least, (rounds * mean.max(0.0) + stray).min(rounds * best))
    }
}

/// The net of so many rounds as 2 to the power of its level, whatever the bankroll.
struct Leap {
    nets: NetAmounts,
    /// The greatest loss on the way, in whole bets, whose chance is not negligible.
    depth: i64,
    /// The multiplications for each amount that takes these rounds, in one leap or in shorter ones.
    least_work: usize,
}

/// Takes players through rounds, and keeps those who are ruined.
struct Walk {
    /// Every amount is a whole number of these parts of a bet.
    parts_per_bet: BigInt,
    /// By level.
    leaps: Vec<Leap>,
    /// The greatest net at which a player is ruined.
    ruin: Option<Amount>,
    ruined: NetAmounts,
}

impl Walk {
    fn add_leap_after(&mut self, level: usize) {
        let (nets, half) = (self.play(self.leaps[level].nets.clone(), level, &|_| {}), &self.leaps[level]);
        let (depth, least_work) = (half.depth.max(nets.greatest_loss()), nets.count().min(2 * half.least_work));
        self.leaps.push(Leap { nets, depth, least_work });
    }

    /// The nets of those who are still playing after the rounds of a level. `report` is told the rounds as they finish.
    fn play(&mut self, mut nets: NetAmounts, level: usize, report: &dyn Fn(u32)) -> NetAmounts {
        let leap = &self.leaps[level];
        let stepping = match &self.ruin {
            // Under an awkward payout, a leap can have more amounts than its two halves together.
            _ if leap.nets.count() > leap.least_work => std::mem::take(&mut nets),
            Some(ruin) if level > 0 => nets.take_at_most(ruin, leap.depth),
            _ => NetAmounts::default(),
        };
        let mut after = nets.followed_by(&leap.nets, &self.parts_per_bet);
        if let Some(ruin) = self.ruin.as_ref().filter(|_| level == 0) {
            self.ruined.absorb(after.take_at_most(ruin, 0));
        }
        if stepping.count() > 0 {
            let halfway = self.play(stepping, level - 1, report);
            after.absorb(self.play(halfway, level - 1, report));
        } else {
            report(1 << level);
        }
        after
    }
}

impl FinalNet {
    fn new(playing: NetAmounts, ruined: NetAmounts, parts_per_bet: &BigInt) -> Self {
        // A round's chances sum to 1 only within a rounding error, which every round would multiply.
        let (ruin, mut nets) = (ruined.total_chance(), playing);
        nets.absorb(ruined);
        let (total, all) = (nets.total_chance(), || nets.iter(parts_per_bet));
        let mean = all().map(|(net, chance)| net * chance).sum::<f64>() / total;
        let variance = all().map(|(net, chance)| (net - mean) * (net - mean) * chance).sum::<f64>() / total;

        let behind = nets.take_at_most(&(-1, parts_per_bet - 1), 0).total_chance();
        let even = nets.take_at_most(&Amount::default(), 0).total_chance();
        let [ahead, even, behind, ruin] =
            [nets.total_chance(), even, behind, ruin].map(|chance| (chance / total).min(1.0));
        Self { mean, std_dev: variance.sqrt(), ahead, even, behind, ruin }
    }
}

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
            add_scaled(&mut sums[offset..], long, *factor);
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

/// Whole bets, rounded down, and the parts of a bet that are left over.
type Amount = (i64, BigInt);

/// The greatest amount that is no more than so many bets.
fn amount(bets: &BigRational, parts_per_bet: &BigInt) -> Amount {
    let (bets, parts) = (bets * parts_per_bet).floor().to_integer().div_mod_floor(parts_per_bet);
    (bets.to_i64().expect("payouts and bankrolls are within their limits"), parts)
}

/// Some amounts with their chances, which need not sum to 1.
#[derive(Clone, Default)]
struct NetAmounts {
    /// By the parts that are left over the whole bets. No band is empty.
    bands: BTreeMap<BigInt, Band>,
}

impl NetAmounts {
    fn add(&mut self, (bets, parts): Amount, chance: f64) {
        self.bands.entry(parts).or_default().stretch(bets, 1)[0] += chance;
    }

    fn count(&self) -> usize {
        self.bands.values().map(|band| band.chances.len()).sum()
    }

    /// The most that is lost, in whole bets rounded up.
    fn greatest_loss(&self) -> i64 {
        self.bands.values().map(|band| -band.lowest).max().unwrap_or(0)
    }

    /// Each amount, to the nearest double, with its chance.
    fn iter(&self, parts_per_bet: &BigInt) -> impl Iterator<Item = (f64, f64)> {
        self.bands.iter().flat_map(|(parts, band)| {
            let fraction = BigRational::new(parts.clone(), parts_per_bet.clone());
            let fraction = fraction.to_f64().expect("a fraction of a bet is a number");
            (band.lowest..).zip(&band.chances).map(move |(bets, &chance)| (bets as f64 + fraction, chance))
        })
    }

    fn total_chance(&self) -> f64 {
        self.bands.values().flat_map(|band| &band.chances).fold(0.0, |total, chance| total + chance)
    }

    /// Takes in the chances of other amounts, which exclude these.
    fn absorb(&mut self, other: Self) {
        for (parts, band) in other.bands {
            let sums = self.bands.entry(parts).or_default().stretch(band.lowest, band.chances.len());
            add_scaled(sums, &band.chances, 1.0);
        }
    }

    /// Takes out the amounts that are no more than `most` and so many more bets.
    fn take_at_most(&mut self, (bets, most_parts): &Amount, more_bets: i64) -> Self {
        let least_kept = |parts: &BigInt| bets + more_bets + i64::from(parts <= most_parts);
        let mut taken = Self::default();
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
    fn followed_by(&self, next: &Self, parts_per_bet: &BigInt) -> Self {
        let mut pairs_by_parts = BTreeMap::<BigInt, Vec<(&Band, &Band, i64)>>::new();
        for (parts, band) in &self.bands {
            for (next_parts, next_band) in &next.bands {
                let sum = parts + next_parts;
                let (carried, left) = if sum < *parts_per_bet { (0, sum) } else { (1, sum - parts_per_bet) };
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
        Self { bands }
    }
}
