//! What the counting models have in common: the cost of a point, the tables that points share, and recording play.

use std::hash::Hash;

use super::parameters::Counting;
use crate::declare::{Keys, ResultColumn, Results};
use crate::error::{Fault, with_commas};
use crate::games::blackjack::{RANKS, points};
use crate::games::counting::sim::{Ledger, PlayedRound, Total};
use crate::games::counting::{CountTables, Depths, Report};
use crate::games::sim::Estimate;
use crate::models::cache::Cache;
use crate::models::job::{Job, JobRow};
use crate::models::request::{Cost, Trials};

/// `--max-work` counts so many nanoseconds as a step, so that by default a point may take about five minutes of one core.
const NANOSECONDS_IN_A_STEP: f64 = 30.0;

/// Memory counts too, so that by default a point holds under a gigabyte.
const STEPS_FOR_A_NUMBER_HELD: f64 = 80.0;

/// About the most points, with aces as 1, in the cards of a term: of the dealer's hand, of a round's net, of its square.
pub(super) const DEALER_POINTS: usize = 26;
pub(super) const NET_POINTS: usize = 48;
pub(super) const SQUARE_POINTS: usize = 62;

/// What a point takes: nanoseconds, fitted to timings, and memory. Nothing is solved for them.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) bins: f64,
    pub(super) sums: f64,
    pub(super) chain: f64,
    /// Whether the sums serve every depth, or only the point's own.
    pub(super) sums_every_depth: bool,
    pub(super) numbers_held: f64,
}

impl Effort {
    /// Of so many payoffs, whose bins have up to so many points and take so long to make, swept `passes` times.
    pub(super) fn of_sweeps(counting: &Counting, payoffs: usize, (points, making): (usize, f64), passes: f64) -> Self {
        let (states, bins) = (counting.states(), counting.bins(points));
        let of_chain = 3e7 + 0.55 * counting.bins(NET_POINTS).min(1e5) * states;
        Self {
            bins: making + 3000.0 * bins * passes + counting.dealing() * (passes + 1.0),
            sums: 0.8 * bins * states * passes,
            chain: if let Depths::UpToCut(_) = counting.depths { of_chain } else { 0.0 },
            sums_every_depth: false,
            numbers_held: (12 + 2 * payoffs) as f64 * states.max(counting.all_states() / 4.0) + 20.0 * bins,
        }
    }

    /// The same by Horner's rule, which deals most of the shoe for each size of bin.
    pub(super) fn of_every_depth(counting: &Counting, payoffs: usize, (points, making): (usize, f64)) -> Self {
        let sums = payoffs as f64 * (15.0 * counting.dealing() + 3000.0 * counting.bins(points));
        Self { sums, sums_every_depth: true, ..Self::of_sweeps(counting, payoffs, (points, making), 1.0) }
    }

    pub(super) fn total(self) -> f64 {
        self.bins + self.sums + self.chain
    }

    pub(super) fn check(self, max_work: u64) -> Result<(), Fault> {
        let steps = (self.total() / NANOSECONDS_IN_A_STEP).max(self.numbers_held * STEPS_FOR_A_NUMBER_HELD);
        if steps <= max_work as f64 {
            return Ok(());
        }
        Err(Fault::new(
            format!(
                "the count takes about {} steps, over the limit of {}",
                with_commas(steps as u128),
                with_commas(max_work)
            ),
            "use fewer decks, or tags with fewer and smaller values; or raise the limit with --max-work",
        ))
    }
}

impl Counting {
    /// The states that are worked out for each bin. Even a single depth needs some before it.
    pub(super) fn states(&self) -> f64 {
        let depths = self.depths.range();
        (depths.start.saturating_sub(6)..depths.end).map(|depth| self.shoe.sums(depth).len() as f64).sum()
    }

    fn all_states(&self) -> f64 {
        let size = self.shoe.size();
        0.7 * size as f64 * self.shoe.sums(size / 2).len() as f64
    }

    /// The nanoseconds for adding every card of the shoe to all its states, which is slower once they outgrow the cache.
    fn dealing(&self) -> f64 {
        0.15 * self.shoe.size() as f64 * self.all_states() * (1.0 + self.all_states() / 2e6)
    }

    /// How many bins there can be whose cards have at most so many points, if each is the smallest of its class.
    pub(super) fn bins(&self, most_points: usize) -> f64 {
        let mut by_points = vec![0.0; most_points + 1];
        by_points[0] = 1.0;
        for class in 0..RANKS {
            let smallest = self.shoe.class(class).map(|rank| usize::from(points(rank))).min().unwrap_or(1);
            let cards = self.shoe.class_size(class);
            for total in (0..=most_points).rev() {
                by_points[total] =
                    (0..=cards.min(total / smallest)).map(|taken| by_points[total - taken * smallest]).sum();
            }
        }
        by_points.iter().sum()
    }

    /// The cards drawn for each round that is played. At one depth, each has a shoe of its own.
    pub(super) fn draws_per_round(&self) -> f64 {
        8.0 + self.depths.range().start as f64
    }
}

/// How many counts lie from the least of these to the greatest.
pub(super) fn spread(counts: impl Iterator<Item = i64> + Clone) -> u64 {
    counts.clone().max().zip(counts.min()).map_or(1, |(most, least)| most.abs_diff(least) + 1)
}

/// A valid point whose figures are read from [`CountTables`].
pub(super) trait Tabled {
    fn counting(&self) -> &Counting;

    /// Whether its bins are good only for its own depths.
    fn has_own_bins(&self) -> bool {
        false
    }

    /// `with_square` is whether the table wants a standard deviation.
    fn effort(&self, with_square: bool) -> Effort;

    fn tables(&self, with_square: bool, cache: &mut Cache, report: Report) -> CountTables;

    fn cost(&self, with_square: bool) -> Cost {
        let (effort, reading) = (self.effort(with_square), 30.0 * self.counting().states());
        match self.counting().depths {
            Depths::At(_) if self.has_own_bins() => Cost { shared: 0.0, own: effort.total() },
            Depths::At(_) if !effort.sums_every_depth => Cost { shared: effort.bins, own: effort.sums + reading },
            _ => Cost { shared: effort.total(), own: reading },
        }
    }

    /// At least as many as there are counts, unless the point is over the limit on work.
    fn most_counts(&self, with_square: bool, max_work: u64) -> Result<u64, Fault> {
        self.effort(with_square).check(max_work)?;
        let Counting { shoe, depths } = self.counting();
        let ends = |depth| [shoe.sums(depth).start, shoe.sums(depth).end - 1].map(|sum| shoe.count(depth, sum));
        Ok(spread(depths.range().flat_map(ends)))
    }
}

/// Hands over each job with its tables. Jobs that differ only in depth or ramp get the same, worked out for all of them.
pub(super) fn with_tables<G: Tabled, K, R>(
    jobs: &mut [Job<G, K, R>],
    with_square: bool,
    cache: &mut Cache,
    mut fill: impl FnMut(&mut Job<G, K, R>, &CountTables),
) {
    let own_depths = |job: &Job<G, K, R>| job.game.has_own_bins().then_some(job.game.counting().depths);
    for (shared_work, mut alike) in Job::by_shared_work(jobs) {
        alike.sort_by_key(|job| own_depths(job));
        for together in alike.chunk_by_mut(|one, other| own_depths(one) == own_depths(other)) {
            let depths: Vec<Depths> = together.iter().map(|job| job.game.counting().depths).collect();
            let (last, progress) = (&together[together.len() - 1], together[0].progress);
            let effort = last.game.effort(with_square);
            let [of_bins, of_sums, of_chain] = [effort.bins, effort.sums, effort.chain].map(|part| progress.of(part));
            let make = |cache: &mut Cache| last.game.tables(with_square, cache, &of_bins);
            let tables = cache.shared((shared_work.clone(), own_depths(last), with_square), make);
            tables.work_out(&depths, [&of_bins, &of_sums, &of_chain]);
            together.iter_mut().for_each(|job| fill(job, tables));
        }
    }
}

/// The shoes that were dealt for one point.
pub(super) struct Played<Key> {
    pub(super) ledger: Ledger<Key>,
    trials: u64,
    depths: Depths,
}

/// How far a simulated figure may stray.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    /// How far apart two rounds can put it.
    pub(super) span: f64,
    /// How far the chain may put the computed figure from that of real shoes.
    pub(super) by_chain: f64,
}

impl Leeway {
    /// For a share of the rounds. The chain knows no splits, so it fits one or two in a hundred more rounds into a shoe.
    pub(super) const OF_SHARE: Self = Self { span: 1.0, by_chain: 0.015 };
}

impl<Key: Copy + Eq + Hash> Played<Key> {
    /// Deals a job's shoes. `record` enters each round in the ledger.
    pub(super) fn new<G: Tabled, K, R>(
        job: &Job<G, K, R>,
        trials: &Trials<R>,
        cache: &mut Cache,
        record: impl FnMut(&PlayedRound, &mut Ledger<Key>),
    ) -> Self {
        // Tables sum nothing until they are asked to, and these are wanted only for their game and plays.
        let (tables, depths) = (job.game.tables(false, cache, &|_| {}), job.game.counting().depths);
        Self {
            ledger: tables.counter(depths).play(trials.count, trials.seed.stream(&[]), record),
            trials: trials.count,
            depths,
        }
    }

    /// Records one total of a key over another.
    pub(super) fn set_ratio<K: Keys, R: Results>(
        &self,
        row: &mut JobRow<K, R>,
        result: ResultColumn<R>,
        (key, top, bottom): (Key, Total, Total),
        leeway: Leeway,
    ) {
        self.set(row, result, self.ledger.ratio(key, top, bottom), self.ledger.total(key, bottom), leeway);
    }

    /// Records an estimate that rests on so many rounds, unless they are too few to give one.
    pub(super) fn set<K: Keys, R: Results>(
        &self,
        row: &mut JobRow<K, R>,
        result: ResultColumn<R>,
        estimate: Option<Estimate>,
        rounds: f64,
        Leeway { span, by_chain }: Leeway,
    ) {
        // Beside its standard errors, the check of play allows a gap of over 36 spans divided by the trials.
        let for_chain = if let Depths::UpToCut(_) = self.depths { by_chain / 36.0 } else { 0.0 };
        if let Some(estimate) = estimate.filter(|_| rounds >= 2.0 && row.result(result).is_some()) {
            row.set_played_mean(result, estimate, (span / rounds + for_chain) * self.trials as f64);
        }
    }
}
