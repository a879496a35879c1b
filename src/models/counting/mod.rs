//! The models of a counted shoe, and what they share: a valid point, its tables, and its play with real cards.

mod cost;
mod dealer;
mod indices;
mod parameters;
mod player;

use std::collections::BTreeMap;
use std::hash::Hash;

use parameters::{Bets, PlaysChoice};

use super::blackjack::Player;
use super::side_bet::Wager;
use crate::declare::ResultColumn;
use crate::games::counting::sim::{Ledger, PlayedRound, Totals};
use crate::games::counting::{
    AtCount, CountTables, CountedShoe, Counter, Depths, IndexPlays, Payoffs, Report, best_plays,
};
use crate::models::{Cache, Job, JobRow, Model, Trials, TypedModel, model};

pub(super) const MODELS: &[&dyn Model] = &[
    model::<player::EdgeByCount>(),
    model::<dealer::DealerByCount>(),
    model::<dealer::SideBetByCount>(),
    model::<indices::Indices>(),
    model::<player::Ramp>(),
];

/// A valid point of any of the models.
pub(crate) struct Counting {
    /// The one whose rounds take the cards from the shoe.
    player: Player,
    shoe: CountedShoe,
    depths: Depths,
    subject: Subject,
    bets: Bets,
}

/// What the figures are about.
enum Subject {
    Round(PlaysChoice),
    Dealer { peek: bool },
    SideBet(Wager),
}

impl Counting {
    /// Every count that may have a row, rising.
    fn counts(&self) -> impl Iterator<Item = i64> + use<> {
        self.shoe.counts(self.depths).into_iter()
    }

    /// The depths for which the plays are chosen, if they are. Its bins are then good for no others.
    fn own_depths(&self) -> Option<Depths> {
        matches!(self.subject, Subject::Round(PlaysChoice::All)).then_some(self.depths)
    }

    fn counter(&self, cache: &mut Cache, report: Report) -> Counter {
        let game = self.player.game(cache);
        let plays = match &self.subject {
            Subject::Round(PlaysChoice::All) => best_plays(&game, &self.shoe, self.depths, report),
            Subject::Round(PlaysChoice::Listed(plays)) => IndexPlays::new(plays),
            Subject::Dealer { .. } | Subject::SideBet(_) => IndexPlays::new(&[]),
        };
        Counter { game, shoe: self.shoe.clone(), plays }
    }

    fn payoffs(&self, with_square: bool) -> Payoffs {
        match &self.subject {
            Subject::Round(_) if with_square => Payoffs::NetAndSquare,
            Subject::Round(_) => Payoffs::Net,
            Subject::Dealer { .. } => dealer::endings_as_payoffs(self.player.soft_17),
            Subject::SideBet(wager) => dealer::bet_as_payoffs(wager, &self.player),
        }
    }
}

/// Hands over each job with its figures by the count. Jobs that differ only in depth or ramp share their tables.
fn by_count<M: TypedModel<Game = Counting>>(
    jobs: &mut [Job<M>],
    with_square: bool,
    cache: &mut Cache,
    mut fill: impl FnMut(&mut Job<M>, BTreeMap<i64, AtCount>),
) {
    for (shared_work, mut alike) in Job::by_shared_work(jobs) {
        alike.sort_by_key(|job| (job.game.own_depths(), job.game.depths));
        for together in alike.chunk_by_mut(|one, other| one.game.own_depths() == other.game.own_depths()) {
            let depths: Vec<Depths> = together.iter().map(|job| job.game.depths).collect();
            let (deepest, progress) = (&together[together.len() - 1].game, together[0].progress);
            let [of_plays, of_bins, of_sums, of_chain] =
                deepest.effort(with_square).steps().map(|step| progress.of(step));
            let make =
                |cache: &mut Cache| CountTables::new(deepest.counter(cache, &of_plays), deepest.payoffs(with_square));
            let tables = cache.shared((shared_work.clone(), deepest.own_depths(), with_square), make);
            tables.work_out(&depths, [&of_bins, &of_sums, &of_chain]);
            together.iter_mut().zip(depths).for_each(|(job, depths)| fill(job, tables.by_count(depths)));
        }
    }
}

/// The shoes that were dealt for one point.
struct Played<Key> {
    ledger: Ledger<Key>,
    trials: u64,
    depths: Depths,
}

/// How far a simulated figure may stray.
#[derive(Clone, Copy)]
struct Leeway {
    /// How far apart two rounds can put it.
    span: f64,
    /// How far the chain may put the computed figure from that of real shoes.
    by_chain: f64,
}

impl Leeway {
    /// For a share of the rounds. The chain knows no splits, so it fits one or two in a hundred more rounds into a shoe.
    const OF_SHARE: Self = Self { span: 1.0, by_chain: 0.015 };
}

/// The part of all rounds that was entered under a key.
fn share(totals: Totals) -> [f64; 2] {
    [totals.weight, totals.rounds]
}

/// The mean of what was entered under a key.
fn mean(totals: Totals) -> [f64; 2] {
    [totals.value, totals.weight]
}

impl<Key: Eq + Hash> Played<Key> {
    /// Deals a point's shoes. `record` enters each round in the ledger.
    fn new(
        counting: &Counting,
        trials: &Trials,
        cache: &mut Cache,
        record: impl FnMut(&PlayedRound, &mut Ledger<Key>),
    ) -> Self {
        let (counter, depths) = (counting.counter(cache, &|_| {}), counting.depths);
        Self {
            ledger: counter.play((depths, trials.count), trials.seed.stream(&[]), record),
            trials: trials.count,
            depths,
        }
    }

    /// Records a ratio of a key's totals, whose denominator counts the rounds that it rests on, unless those are too few.
    fn set<M: TypedModel>(
        &self,
        row: &mut JobRow<M>,
        result: ResultColumn,
        (key, ratio): (Key, impl Fn(Totals) -> [f64; 2]),
        Leeway { span, by_chain }: Leeway,
    ) {
        // Beside its standard errors, the check of play allows a gap of over 36 spans divided by the trials.
        let for_chain = if let Depths::UpToCut(_) = self.depths { by_chain / 36.0 } else { 0.0 };
        if let (Some((estimate, rounds @ 2.0..)), Some(_)) = (self.ledger.ratio(&key, ratio), row.result(result)) {
            row.set_played_mean(result, estimate, (span / rounds + for_chain) * self.trials as f64);
        }
    }
}
