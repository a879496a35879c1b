//! Sums bins over the states of a shoe, and states over the counts.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::bins::{Bins, DealerDraws, Listing};
use super::plays::IndexPlays;
use super::shoe::{CountedShoe, Depths};
use super::sim::Counter;
use super::states::{States, Sweep};
use super::terms::{Moment, PlayedOut, Player, Polynomial};
use super::{CARDS_SHOWN, Report, chain};
use crate::games::blackjack::{Cards, CardsTable, DealerEnding, Game, LEVEL, RANKS, Rank, Urn, final_hands};

/// The threads share the depths in runs of this length, whose states then stay in the processor's cache.
const DEPTHS_IN_A_RUN: usize = 16;

/// Bins with more weights than this are made again if further depths are asked for, rather than kept.
const MOST_WEIGHTS_KEPT: usize = 1 << 20;

/// What is summed over the rounds. Each kind has a list of payoffs.
pub enum Subject {
    /// The player's round: its net, and then that net's square if wanted.
    Round {
        /// Where the player leaves the strategy.
        plays: IndexPlays,
        /// The square is ten times the work.
        with_square: bool,
    },
    /// The dealer's hand, played out on every deal: 1 for each upcard and each [`DealerEnding`], the upcard slowest.
    Dealer,
    /// Any two payoffs, by their terms: some cards, and each payoff times the number of their orders.
    Terms(Vec<(Cards, [f64; 2])>),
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

/// A subject's figures at each count. What is worked out for some depths is kept for any others.
pub struct CountTables {
    game: Game,
    shoe: CountedShoe,
    subject: Subject,
    chances: States,
    /// For each payoff: its mean in a state, times the state's chance.
    sums: Vec<States>,
    /// By depth.
    is_summed: Vec<bool>,
    kept: Vec<BinnedDeals>,
    /// The chain's starts, and the cut up to which they are known.
    starts: (States, usize),
}

impl CountTables {
    /// `game` is of the full shoe, played by a card. It is what the player plays, and what moves the chain.
    pub fn new(game: Game, shoe: CountedShoe, subject: Subject) -> Self {
        let payoffs = match &subject {
            Subject::Round { with_square, .. } => 1 + usize::from(*with_square),
            Subject::Dealer => RANKS * DealerEnding::ALL.len(),
            Subject::Terms(_) => 2,
        };
        let depths = shoe.size() + 1;
        Self {
            chances: States::chances(&shoe, Cards::NONE, depths),
            sums: (0..payoffs).map(|_| States::zeros(&shoe, 0..depths)).collect(),
            is_summed: vec![false; depths],
            kept: Vec::new(),
            starts: (States::zeros(&shoe, 0..0), 0),
            game,
            shoe,
            subject,
        }
    }

    /// Works out what these depths need and is not known yet, on every thread of the current pool.
    /// Each of the three reports is told the shares that are finished of the bins, the sums and the chain.
    pub fn work_out(&mut self, all: &[Depths], [of_bins, of_sums, of_chain]: [Report; 3]) {
        let is_wanted = |depth: &usize| all.iter().any(|depths| depths.range().contains(depth));
        let missing: Vec<usize> =
            (0..self.is_summed.len()).filter(|&depth| !self.is_summed[depth]).filter(is_wanted).collect();
        match &self.subject {
            _ if missing.is_empty() => {}
            Subject::Round { plays, .. } if plays.bands() == 1 => self.sum_every_depth(of_bins, of_sums),
            _ => self.sum_depths(&missing, of_bins, of_sums),
        }
        let cuts = all.iter().filter_map(|depths| if let Depths::UpToCut(cut) = depths { Some(*cut) } else { None });
        if let Some(cut) = cuts.max().filter(|&cut| cut > self.starts.1) {
            self.starts = (chain::starts(&self.game, &self.shoe, &self.chances, cut, of_chain), cut);
        }
    }

    /// Each count at which a round can start. These depths must have been worked out.
    pub fn by_count(&self, depths: Depths) -> BTreeMap<i64, AtCount> {
        let mut counts = BTreeMap::new();
        for depth in depths.range() {
            let starts = matches!(depths, Depths::UpToCut(_)).then(|| self.starts.0.row(depth));
            for (place, (tag_sum, chance)) in self.shoe.sums(depth).zip(self.chances.row(depth)).enumerate() {
                let starts = starts.map_or(1.0, |starts| starts[place]);
                // Only a shoe of some twenty decks has states so rare that doubles lose their digits.
                if starts * chance > 1e-290 {
                    let empty = || AtCount { chance: 0.0, means: vec![0.0; self.sums.len()] };
                    let at = counts.entry(self.shoe.count(depth, tag_sum)).or_insert_with(empty);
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

    /// The same player at a table with real cards.
    pub fn counter(&self, depths: Depths) -> Counter<'_> {
        static NO_PLAYS: LazyLock<IndexPlays> = LazyLock::new(IndexPlays::default);
        let plays = if let Subject::Round { plays, .. } = &self.subject { plays } else { &*NO_PLAYS };
        Counter { game: &self.game, shoe: &self.shoe, plays, depths }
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
        let tasks = Vec::from_iter(by_size);
        for some in tasks.chunks(rayon::current_num_threads()) {
            let sums = some.par_iter().map(|((payoff, _), bins)| (*payoff, States::weighted_sum(&self.shoe, bins)));
            sums.collect::<Vec<_>>().iter().for_each(|(payoff, sum)| self.sums[*payoff].add(sum));
            of_sums(some.len() as f64 / tasks.len() as f64);
        }
        self.is_summed.fill(true);
    }

    fn sum_depths(&mut self, depths: &[usize], of_bins: Report, of_sums: Report) {
        let runs = depths.chunk_by(|depth, next| depth + 1 == *next).flat_map(|run| run.chunks(DEPTHS_IN_A_RUN));
        let runs: Vec<Range<usize>> = runs.map(|run| run[0]..run[0] + run.len()).collect();
        let shown_sums = self.shown_sums();
        let share = 1.0 / shown_sums.len() as f64;
        for shown_sum in shown_sums {
            let kept = self.kept.iter().position(|deals| deals.shown_sum == shown_sum);
            let deals = kept.map(|place| self.kept.swap_remove(place)).unwrap_or_else(|| {
                let weights = self.weights(shown_sum, &|done| of_bins(share * done));
                let sweep = Sweep::new(&self.shoe, weights.entries.iter().map(|(bin, _)| *bin), self.shoe.size() + 1);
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
        depths.iter().for_each(|&depth| self.is_summed[depth] = true);
    }

    /// The counts at which play changes.
    fn edges(&self) -> &[i64] {
        if let Subject::Round { plays, .. } = &self.subject { plays.edges() } else { &[] }
    }

    /// The tag sum of a deal's three cards. It matters only if the count after the deal does.
    fn shown_sum(&self, upcard: Rank, hand: Cards) -> i32 {
        if self.edges().is_empty() { 0 } else { self.shoe.system.tag_sum(hand.and(Cards::card(upcard))) }
    }

    fn shown_sums(&self) -> Vec<i32> {
        let pairs =
            (0..RANKS).flat_map(|first| (0..=first).map(move |second| Cards::card(first).and(Cards::card(second))));
        let mut sums: Vec<i32> =
            pairs.flat_map(|hand| (0..RANKS).map(move |upcard| self.shown_sum(upcard, hand))).collect();
        sums.sort_unstable();
        sums.dedup();
        sums
    }

    /// The bins of the deals with this tag sum, each with its weights by band and then by payoff.
    fn weights(&self, shown_sum: i32, report: Report) -> CardsTable<Vec<f64>> {
        let (payoffs, urn) = (self.sums.len(), Urn::new(&self.shoe.shoe));
        let bin_and_chance = |cards: Cards| {
            let chance = urn.picks(cards) * urn.per_pick(cards.size());
            (chance > 0.0).then(|| (self.shoe.system.bin_of(cards), chance))
        };
        let mut weights = CardsTable::<Vec<f64>>::default();
        let width = payoffs * (self.edges().len() + 1);
        let mut add = |bin: Cards, slot: usize, weight: f64| {
            let weights = weights.value(bin, Vec::new());
            weights.resize(width, 0.0);
            weights[slot] += weight;
        };
        match &self.subject {
            Subject::Round { plays, .. } => {
                for (bands, payoff, bins) in self.round_bins(plays, shown_sum, report) {
                    for (bin, weight) in bins.entries {
                        bands.clone().for_each(|band| add(bin, band * payoffs + payoff, weight));
                    }
                }
            }
            Subject::Dealer => {
                for (hand, orders) in final_hands(self.game.setup.soft_17) {
                    let Some((bin, chance)) = bin_and_chance(Cards::of(hand)) else { continue };
                    let slots = (DealerEnding::of(hand.count()).index()..).step_by(DealerEnding::ALL.len());
                    orders.iter().zip(slots).for_each(|(&orders, slot)| add(bin, slot, chance * f64::from(orders)));
                }
            }
            Subject::Terms(terms) => {
                for (cards, payoffs) in terms {
                    let Some((bin, chance)) = bin_and_chance(*cards) else { continue };
                    payoffs.iter().enumerate().for_each(|(slot, payoff)| add(bin, slot, chance * payoff));
                }
            }
        }
        weights
    }

    /// The bins of some deals: for some bands, a payoff's index, and its bins in each of those bands.
    fn round_bins(&self, plays: &IndexPlays, shown_sum: i32, report: Report) -> Vec<(Range<usize>, usize, Bins)> {
        let moments = &[Moment::Net, Moment::Square][..self.sums.len()];
        let under_upcard = |upcard: Rank| {
            let alike = self.played_alike(plays, upcard, shown_sum);
            if alike.is_empty() {
                return Vec::new();
            }
            let dealer = DealerDraws::new(&self.shoe, self.game.setup.soft_17, upcard, Listing::ToSettle);
            let tasks: Vec<_> =
                alike.iter().flat_map(|deals| moments.iter().map(move |&moment| (deals, moment))).collect();
            let bins_of = |&((bands, deals), moment): &((&(usize, usize), &Vec<PlayedOut>), Moment)| {
                let (mut terms, mut bins) = (Polynomial::default(), Bins::default());
                deals.iter().for_each(|deal| deal.add_to(&mut terms, moment, 1.0));
                dealer.add_rounds(&terms, &mut bins);
                report(1.0 / (RANKS * tasks.len()) as f64);
                (bands.0..bands.1, moment as usize, bins)
            };
            tasks.par_iter().map(bins_of).collect()
        };
        (0..RANKS).into_par_iter().flat_map(under_upcard).collect()
    }

    /// The deals under an upcard, by the first band and the end of the bands in which they are played in one way.
    fn played_alike(
        &self,
        plays: &IndexPlays,
        upcard: Rank,
        shown_sum: i32,
    ) -> BTreeMap<(usize, usize), Vec<PlayedOut>> {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        let mut current = BTreeMap::<Cards, (usize, PlayedOut)>::new();
        let changes = |&band: &usize| band == 0 || plays.in_band(band, upcard) != plays.in_band(band - 1, upcard);
        for band in (0..plays.bands()).filter(changes) {
            let player = Player { game: &self.game, plays: plays.in_band(band, upcard), upcard };
            for start in player.deals().filter(|start| self.shown_sum(upcard, Cards::of(&start.hand)) == shown_sum) {
                let (cards, played) = (Cards::of(&start.hand), player.play_out(start));
                if current.get(&cards).is_none_or(|(_, earlier)| *earlier != played)
                    && let Some((first, earlier)) = current.insert(cards, (band, played))
                {
                    alike.entry((first, band)).or_default().push(earlier);
                }
            }
        }
        current.into_values().for_each(|(first, played)| alike.entry((first, plays.bands())).or_default().push(played));
        alike
    }

    /// Each payoff's sums at some depths, over some deals.
    fn sums_at(&self, deals: &BinnedDeals, depths: Range<usize>) -> Vec<States> {
        // By depth: where each band starts among the states, and where the last one ends.
        let places_at = |depth: usize| {
            let sums = self.shoe.sums(depth);
            let least = |&count: &i64| self.shoe.least_sum(depth + CARDS_SHOWN, count) - deals.shown_sum;
            let edges = [sums.start].into_iter().chain(self.edges().iter().map(least)).chain([sums.end]);
            edges.map(|sum| (sum.clamp(sums.start, sums.end) - sums.start) as usize).collect()
        };
        let places: Vec<Vec<usize>> = depths.clone().map(places_at).collect();
        let mut sums = vec![States::zeros(&self.shoe, depths.clone()); self.sums.len()];
        deals.sweep.run(&self.shoe, depths.clone(), |bin, chances| {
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
