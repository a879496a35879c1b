//! Many rounds of one bet each, until they are all played or the bankroll is lost.
//!
//! The net of 2, 4, 8, … rounds is worked out first. A player who is too far from ruin to reach it
//! in so many rounds takes them in one leap. Only those who are nearer take two leaps of half the
//! length, and so on down to single rounds.

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::amounts::NetAmounts;
use super::round::Outcomes;

/// How long a player plays, and for what.
#[derive(Clone, Debug)]
pub(crate) struct Session {
    /// At least 1.
    pub(crate) rounds: u32,
    /// Play stops after a round that leaves so many bets or more lost.
    pub(crate) bankroll: Option<u32>,
    /// What a blackjack pays, exactly.
    pub(crate) payout: BigRational,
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
        let exactly = |net| BigRational::from_float(net).expect("a net is finite");
        let round = NetAmounts::new(&outcomes.chances(self.payout.clone(), exactly));
        let (mut playing, mut ruined) = (round.nothing_won(), round.emptied());
        let leaps = Leap::up_to(self.rounds, round);
        let report = |rounds: u32| progress(f64::from(rounds) / f64::from(self.rounds));
        let mut walk =
            Walk { leaps: &leaps, bankroll: self.bankroll.map(i64::from), ruined: &mut ruined, report: &report };
        for level in (0..leaps.len()).rev().filter(|level| self.rounds >> level & 1 == 1) {
            playing = walk.play(playing, level);
        }
        FinalNet::new(playing, ruined)
    }

    /// The least and the greatest net at which play stops in all but one of 10¹² sessions.
    pub(crate) fn likely_nets(&self, outcomes: &Outcomes) -> (f64, f64) {
        // The logarithm of 2 × 10¹², rounded up.
        const SURPRISE: f64 = 29.0;
        let (rounds, payout) = (f64::from(self.rounds), self.payout.to_f64().expect("a payout is a number"));
        let (mean, variance) = outcomes.moments(payout);
        let possible = outcomes.chances(payout, |net| net).into_iter().filter(|(_, chance)| *chance > 0.0);
        let (worst, best) = possible.fold((0.0, 0.0), |(worst, best), (net, _)| (net.min(worst), net.max(best)));

        // Bernstein's inequality, which holds for every round on the way.
        let farthest_round = (best - mean).max(mean - worst);
        let stray = (2.0 * SURPRISE * rounds * variance).sqrt() + 2.0 / 3.0 * SURPRISE * farthest_round;
        let past_ruin = self.bankroll.map_or(f64::MIN, |bets| worst - f64::from(bets));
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

impl Leap {
    /// By level, all that are no longer than `rounds`.
    fn up_to(rounds: u32, round: NetAmounts) -> Vec<Self> {
        let mut leaps = vec![Self { depth: round.greatest_loss(), least_work: round.count(), nets: round }];
        for level in 0..rounds.ilog2() as usize {
            let half = &leaps[level];
            let mut walk = Walk { leaps: &leaps, bankroll: None, ruined: &mut half.nets.emptied(), report: &|_| {} };
            let nets = walk.play(half.nets.clone(), level);
            let (depth, least_work) = (half.depth.max(nets.greatest_loss()), nets.count().min(2 * half.least_work));
            leaps.push(Self { nets, depth, least_work });
        }
        leaps
    }

    /// Under an awkward payout, a leap can have more amounts than its two halves together.
    fn saves_work(&self) -> bool {
        self.nets.count() == self.least_work
    }
}

/// Takes players through rounds, and keeps those who are ruined.
struct Walk<'a> {
    leaps: &'a [Leap],
    bankroll: Option<i64>,
    ruined: &'a mut NetAmounts,
    /// Is told how many more rounds are finished.
    report: &'a dyn Fn(u32),
}

impl Walk<'_> {
    /// The nets of those who are still playing after the rounds of a level.
    fn play(&mut self, mut nets: NetAmounts, level: usize) -> NetAmounts {
        let leap = &self.leaps[level];
        if level == 0 {
            let mut after = nets.followed_by(&leap.nets);
            if let Some(bankroll) = self.bankroll {
                self.ruined.absorb(after.take_at_most(-bankroll));
            }
            (self.report)(1);
            return after;
        }

        let stepping = match self.bankroll {
            _ if !leap.saves_work() => nets.take_all(),
            Some(bankroll) => nets.take_at_most(leap.depth - bankroll),
            None => nets.emptied(),
        };
        let mut after = nets.followed_by(&leap.nets);
        if stepping.count() > 0 {
            let halfway = self.play(stepping, level - 1);
            after.absorb(self.play(halfway, level - 1));
        } else {
            (self.report)(1 << level);
        }
        after
    }
}

impl FinalNet {
    fn new(playing: NetAmounts, ruined: NetAmounts) -> Self {
        // A round's chances sum to 1 only within a rounding error, which every round would multiply.
        let (ruin, mut nets) = (ruined.total_chance(), playing);
        nets.absorb(ruined);
        let total = nets.total_chance();
        let mean = nets.iter().map(|(net, chance)| net * chance).sum::<f64>() / total;
        let variance = nets.iter().map(|(net, chance)| (net - mean) * (net - mean) * chance).sum::<f64>() / total;

        let behind = nets.take_below(0).total_chance();
        let even = nets.take_at_most(0).total_chance();
        let [ahead, even, behind, ruin] =
            [nets.total_chance(), even, behind, ruin].map(|chance| (chance / total).min(1.0));
        Self { mean, std_dev: variance.sqrt(), ahead, even, behind, ruin }
    }
}
