//! Sums bins over the states of a shoe, and states over the counts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::bins::{Bins, DealerDraws, Listing};
use super::plays::Counter;
use super::shoe::Depths;
use super::states::{States, Sweep};
use super::terms::{Moment, PlayedOut, Player, Polynomial};
use super::{CARDS_SHOWN, Report, chain};
use crate::games::blackjack::{Cards, CardsTable, Hand, LEVEL, RANKS, Rank, Urn, two_card_hands};

/// The threads share the depths in runs of this length, whose states then stay in the processor's cache.
const DEPTHS_IN_A_RUN: usize = 16;

/// Bins with more weights than this are made again if further depths are asked for, rather than kept.
const MOST_WEIGHTS_KEPT: usize = 1 << 20;

/// What is summed over the rounds.
pub enum Payoffs {
    /// The player's net.
    Net,
    /// That, and its square, which is ten times the work.
    NetAndSquare,
    /// Any that no play can change, each by its terms: some cards, and the payoff times the number of their orders.
    Terms(Vec<Vec<(Cards, f64)>>),
}

/// The rounds that start at one count.
#[derive(Clone, Debug)]
pub struct AtCount {
    /// Their share of all rounds.
    pub chance: f64,
    /// The mean of each payoff in them.
    pub means: Vec<f64>,
}

/// The bins of the deals whose three cards have one tag sum, or of all deals if play never changes.
struct BinnedDeals {
    shown_sum: i32,
    weights: CardsTable<Vec<f64>>,
    sweep: Sweep,
}

/// The mean payoffs at each count. What is worked out for some depths is kept for any others.
pub struct CountTables {
    counter: Counter,
    payoffs: Payoffs,
    chances: States,
    /// For each payoff: its mean in a state, times the state's chance.
    sums: Vec<States>,
    summed_depths: BTreeSet<usize>,
    kept: Vec<BinnedDeals>,
    /// The chain's starts, and the cut up to which they are known.
    starts: (States, usize),
}

impl CountTables {
    /// Whatever the payoffs, it is the counter's rounds that move the chain.
    pub fn new(counter: Counter, payoffs: Payoffs) -> Self {
        let count = match &payoffs {
            Payoffs::Net => 1,
            Payoffs::NetAndSquare => 2,
            Payoffs::Terms(terms) => terms.len(),
        };
        let (shoe, depths) = (&counter.shoe, counter.shoe.size() + 1);
        let (chances, starts) = (States::chances(shoe, Cards::NONE, depths), (States::zeros(shoe, 0..0), 0));
        let sums = (0..count).map(|_| States::zeros(shoe, 0..depths)).collect();
        Self { counter, payoffs, chances, sums, summed_depths: BTreeSet::new(), kept: Vec::new(), starts }
    }

    /// Works out what these depths need and is not known yet, on every thread of the current pool.
    /// Each of the three reports is told the shares that are finished of the bins, the sums and the chain.
    pub fn work_out(&mut self, all: &[Depths], [of_bins, of_sums, of_chain]: [Report; 3]) {
        let wanted: BTreeSet<usize> = all.iter().flat_map(|depths| depths.range()).collect();
        let missing: Vec<usize> = wanted.difference(&self.summed_depths).copied().collect();
        match self.payoffs {
            _ if missing.is_empty() => {}
            Payoffs::Net | Payoffs::NetAndSquare if self.counter.plays.bands() == 1 => {
                self.sum_every_depth(of_bins, of_sums);
            }
            _ => self.sum_depths(&missing, of_bins, of_sums),
        }
        let cuts = all.iter().filter_map(|depths| if let Depths::UpToCut(cut) = depths { Some(*cut) } else { None });
        if let Some(cut) = cuts.max().filter(|&cut| cut > self.starts.1) {
            self.starts = (chain::starts(&self.counter.game, &self.counter.shoe, &self.chances, cut, of_chain), cut);
        }
    }

    /// Each count at which a round can start. These depths must have been worked out.
    pub fn by_count(&self, depths: Depths) -> BTreeMap<i64, AtCount> {
        let (mut counts, shoe) = (BTreeMap::new(), &self.counter.shoe);
        for depth in depths.range() {
            let starts = matches!(depths, Depths::UpToCut(_)).then(|| self.starts.0.row(depth));
            for (place, (tag_sum, chance)) in shoe.sums(depth).zip(self.chances.row(depth)).enumerate() {
                let starts = starts.map_or(1.0, |starts| starts[place]);
                // Only a shoe of some twenty decks has states so rare that doubles lose their digits.
                if starts * chance > 1e-290 {
                    let empty = || AtCount { chance: 0.0, means: vec![0.0; self.sums.len()] };
                    let at = counts.entry(shoe.count(depth, tag_sum)).or_insert_with(empty);
                    at.chance += starts * chance;
                    at.means.iter_mut().zip(&self.sums).for_each(|(sum, sums)| *sum += starts * sums.row(depth)[place]);
                }
            }
        }
        let rounds: f64 = counts.values().map(|at| at.chance).sum();
        for AtCount { chance, means } in counts.values_mut() {
            means.iter_mut().for_each(|sum| *sum /= *chance);
            *chance /= rounds;
        }
        counts
    }

    /// For one or two payoffs of many bins, Horner's rule gives every depth for less than a sweep gives a few.
    fn sum_every_depth(&mut self, of_bins: Report, of_sums: Report) {
        let mut by_size = BTreeMap::<_, Vec<_>>::new();
        for (bin, weights) in self.weights(0, of_bins).entries {
            for (payoff, weight) in weights.into_iter().enumerate().filter(|&(_, weight)| weight != 0.0) {
                by_size.entry((payoff, bin.size())).or_default().push((bin, weight));
            }
        }
        by_size.values_mut().for_each(|bins| bins.sort_unstable_by_key(|&(bin, _)| std::cmp::Reverse(bin)));
        let (tasks, shoe) = (Vec::from_iter(by_size), &self.counter.shoe);
        for some in tasks.chunks(rayon::current_num_threads()) {
            let sums = some.par_iter().map(|((payoff, _), bins)| (*payoff, States::weighted_sum(shoe, bins)));
            sums.collect::<Vec<_>>().iter().for_each(|(payoff, sum)| self.sums[*payoff].add(sum));
            of_sums(some.len() as f64 / tasks.len() as f64);
        }
        self.summed_depths.extend(0..=shoe.size());
    }

    fn sum_depths(&mut self, depths: &[usize], of_bins: Report, of_sums: Report) {
        let runs = depths.chunk_by(|depth, next| depth + 1 == *next).flat_map(|run| run.chunks(DEPTHS_IN_A_RUN));
        let runs: Vec<Range<usize>> = runs.map(|run| run[0]..run[0] + run.len()).collect();
        let deals =
            two_card_hands().flat_map(|(high, low)| (0..RANKS).map(move |upcard| (Hand::of([high, low]), upcard)));
        let shown_sums: BTreeSet<i32> = deals.map(|(hand, upcard)| self.shown_sum(&hand, upcard)).collect();
        let (share, shoe) = (1.0 / shown_sums.len() as f64, &self.counter.shoe);
        for shown_sum in shown_sums {
            let kept = self.kept.iter().position(|deals| deals.shown_sum == shown_sum);
            let deals = kept.map(|place| self.kept.swap_remove(place)).unwrap_or_else(|| {
                let weights = self.weights(shown_sum, &|done| of_bins(share * done));
                let sweep = Sweep::new(shoe, weights.entries.iter().map(|(bin, _)| *bin), shoe.size() + 1);
                BinnedDeals { shown_sum, weights, sweep }
            });
            let sum = |run: &Range<usize>| {
                let sums = self.sums_at(&deals, run.clone());
                of_sums(share * run.len() as f64 / depths.len() as f64);
                sums
            };
            for sums in runs.par_iter().map(sum).collect::<Vec<_>>() {
                self.sums.iter_mut().zip(&sums).for_each(|(all, some)| all.add(some));
            }
            if deals.weights.entries.iter().map(|(_, weights)| weights.len()).sum::<usize>() <= MOST_WEIGHTS_KEPT {
                self.kept.push(deals);
            }
        }
        self.summed_depths.extend(depths);
    }

    /// The tag sum of a deal's three cards. It matters only if the count after the deal does.
    fn shown_sum(&self, hand: &Hand, upcard: Rank) -> i32 {
        let Counter { shoe, plays, .. } = &self.counter;
        if plays.bands() == 1 { 0 } else { shoe.system.tag_sum(Cards::of(&hand.with(upcard))) }
    }

    /// The bins of the deals with this tag sum, each with its weights by band and then by payoff.
    fn weights(&self, shown_sum: i32, report: Report) -> CardsTable<Vec<f64>> {
        let (Counter { shoe, plays, .. }, payoffs) = (&self.counter, self.sums.len());
        let mut weights = CardsTable::<Vec<f64>>::default();
        let mut add = |bin: Cards, bands: Range<usize>, payoff: usize, weight: f64| {
            let weights = weights.value(bin, Vec::new());
            weights.resize(payoffs * plays.bands(), 0.0);
            bands.for_each(|band| weights[band * payoffs + payoff] += weight);
        };
        if let Payoffs::Terms(all) = &self.payoffs {
            let urn = Urn::new(&shoe.shoe);
            for (payoff, terms) in all.iter().enumerate() {
                for &(cards, weight) in terms.iter().filter(|&&(cards, weight)| weight * urn.picks(cards) != 0.0) {
                    let chance = urn.picks(cards) * urn.per_pick(cards.size());
                    add(shoe.system.bin_of(cards), 0..plays.bands(), payoff, weight * chance);
                }
            }
        } else {
            let by_upcard = (0..RANKS).into_par_iter().flat_map(|upcard| self.round_bins(upcard, shown_sum, report));
            for (bands, moment, bins) in by_upcard.collect::<Vec<_>>() {
                bins.entries.into_iter().for_each(|(bin, weight)| add(bin, bands.clone(), moment as usize, weight));
            }
        }
        weights
    }

    /// The bins of some deals: for some bands, a moment's bins in each of them.
    fn round_bins(&self, upcard: Rank, shown_sum: i32, report: Report) -> Vec<(Range<usize>, Moment, Bins)> {
        let (alike, moments) =
            (self.played_alike(upcard, shown_sum), &[Moment::Net, Moment::Square][..self.sums.len()]);
        if alike.is_empty() {
            return Vec::new();
        }
        let dealer = DealerDraws::new(&self.counter.shoe, self.counter.game.setup.soft_17, upcard, Listing::ToSettle);
        let tasks: Vec<_> = alike.iter().flat_map(|deals| moments.iter().map(move |&moment| (deals, moment))).collect();
        let bins = tasks.par_iter().map(|&((&[first, end], deals), moment)| {
            let (mut terms, mut bins) = (Polynomial::default(), Bins::default());
            deals.iter().for_each(|deal| deal.add_to(&mut terms, moment, 1.0));
            dealer.add_rounds(&terms, &mut bins);
            report(1.0 / (RANKS * tasks.len()) as f64);
            (first..end, moment, bins)
        });
        bins.collect()
    }

    /// The deals under an upcard, by the first band and the end of the bands in which they are played in one way.
    fn played_alike(&self, upcard: Rank, shown_sum: i32) -> BTreeMap<[usize; 2], Vec<PlayedOut>> {
        let (Counter { game, plays, .. }, mut alike) = (&self.counter, BTreeMap::<_, Vec<_>>::new());
        let mut current = BTreeMap::<Cards, (usize, PlayedOut)>::new();
        let changes = |&band: &usize| band == 0 || plays.lists[band][upcard] != plays.lists[band - 1][upcard];
        for band in (0..plays.bands()).filter(changes) {
            let player = Player { game, plays: &plays.lists[band][upcard], upcard };
            for start in player.deals().filter(|start| self.shown_sum(&start.hand, upcard) == shown_sum) {
                let (cards, played) = (Cards::of(&start.hand), player.play_out(start));
                if current.get(&cards).is_none_or(|(_, earlier)| *earlier != played)
                    && let Some((first, earlier)) = current.insert(cards, (band, played))
                {
                    alike.entry([first, band]).or_default().push(earlier);
                }
            }
        }
        current.into_values().for_each(|(first, played)| alike.entry([first, plays.bands()]).or_default().push(played));
        alike
    }

    /// Each payoff's sums at some depths, over some deals.
    fn sums_at(&self, deals: &BinnedDeals, depths: Range<usize>) -> Vec<States> {
        let Counter { shoe, plays, .. } = &self.counter;
        // By depth: where each band starts among the states, and where the last one ends.
        let places_at = |depth: usize| {
            let sums = shoe.sums(depth);
            let least = |&count: &i64| shoe.least_sum(depth + CARDS_SHOWN, count) - deals.shown_sum;
            let edges = [sums.start].into_iter().chain(plays.edges.iter().map(least)).chain([sums.end]);
            edges.map(|sum| (sum.clamp(sums.start, sums.end) - sums.start) as usize).collect()
        };
        let places: Vec<Vec<usize>> = depths.clone().map(places_at).collect();
        let mut sums = vec![States::zeros(shoe, depths.clone()); self.sums.len()];
        deals.sweep.run(shoe, depths.clone(), |bin, chances| {
            dispatch!(*LEVEL, _simd => {
                for (slot, &weight) in deals.weights.entries[bin].1.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
                    let (band, sums) = (slot / self.sums.len(), &mut sums[slot % self.sums.len()]);
                    for (depth, places) in depths.clone().zip(&places) {
                        let states = places[band]..places[band + 1];
                        for (sum, chance) in sums.row_mut(depth)[states.clone()].iter_mut().zip(&chances.row(depth)[states]) {
                            *sum += weight * chance;
                        }
                    }
                }
            });
        });
        sums
    }
}
