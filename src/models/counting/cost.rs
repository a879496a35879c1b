//! What a counted point takes, in time and in memory. The figures are fitted to timings, and nothing is solved for them.

use super::parameters::PlaysChoice;
use super::{Counting, Subject};
use crate::error::Fault;
use crate::games::blackjack::{DealerEnding, FreeSplit, RANKS, Rules, Shoe, points};
use crate::games::counting::{Depths, IndexPlays};
use crate::games::side_bet::Sight;
use crate::models::{Cost, Request};

/// `--max-work` counts so many nanoseconds as a step, so that by default a point may take about five minutes of one core.
const NANOSECONDS_IN_A_STEP: f64 = 30.0;

/// Memory counts too, so that by default a point holds under a gigabyte.
const STEPS_FOR_A_NUMBER_HELD: f64 = 80.0;

/// About the most points, with aces as 1, in the cards of a term: of the dealer's hand, of a round's net, of its square.
const DEALER_POINTS: usize = 26;
const NET_POINTS: usize = 48;
const SQUARE_POINTS: usize = 62;

/// The nanoseconds of each step, and the memory.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    plays: f64,
    pub(super) bins: f64,
    pub(super) sums: f64,
    chain: f64,
    /// Whether the sums serve every depth, or only the point's own.
    sums_every_depth: bool,
    numbers_held: f64,
}

impl Effort {
    pub(super) fn steps(self) -> [f64; 4] {
        [self.plays, self.bins, self.sums, self.chain]
    }

    pub(super) fn total(self) -> f64 {
        self.steps().iter().sum()
    }

    pub(super) fn check(self, request: &Request) -> Result<(), Fault> {
        let steps = (self.total() / NANOSECONDS_IN_A_STEP).max(self.numbers_held * STEPS_FOR_A_NUMBER_HELD) as u128;
        request.check_work("the count takes about", steps, "use fewer decks, or tags with fewer and smaller values;")
    }
}

/// At least as many as a point has counts, unless it is over the limit on work. An invalid one is refused later.
pub(super) fn most_counts(point: Result<Counting, Fault>, with_square: bool, request: &Request) -> Result<u64, Fault> {
    let Ok(counting @ Counting { shoe, depths, .. }) = &point else { return Ok(1) };
    counting.effort(with_square).check(request)?;
    let ends = |depth| [shoe.sums(depth).start, shoe.sums(depth).end - 1].map(|sum| shoe.count(depth, sum));
    Ok(spread(depths.range().flat_map(ends)))
}

/// How many counts lie from the least of these to the greatest.
fn spread(counts: impl Iterator<Item = i64> + Clone) -> u64 {
    counts.clone().max().zip(counts.min()).map_or(1, |(most, least)| most.abs_diff(least) + 1)
}

impl Counting {
    /// `with_square` is whether the table wants a standard deviation.
    pub(super) fn cost(&self, with_square: bool) -> Cost {
        let (effort, reading) = (self.effort(with_square), 30.0 * self.states());
        match self.depths {
            Depths::At(_) if self.own_depths().is_some() => Cost::own(effort.total()),
            Depths::At(_) if !effort.sums_every_depth => Cost { shared: effort.bins, own: effort.sums + reading },
            _ => Cost { shared: effort.total(), own: reading },
        }
    }

    /// The cards drawn for each round that is played. At one depth, each has a shoe of its own.
    pub(super) fn draws_per_round(&self) -> f64 {
        10.0 + self.depths.range().start as f64
    }

    pub(super) fn effort(&self, with_square: bool) -> Effort {
        let (bands, plays) = match &self.subject {
            Subject::Dealer { .. } => return self.sweeps(RANKS * DealerEnding::ALL.len(), DEALER_POINTS, 2e7, 6.0),
            Subject::SideBet(wager) if wager.table.bet.sight == Sight::WholeHand => {
                return self.sweeps(2, DEALER_POINTS + 10, 2e7, 1.5);
            }
            Subject::SideBet(_) => return self.sweeps(2, 12, 2e7, 1.5),
            Subject::Round(PlaysChoice::All) => (self.likely_counts(), self.effort_of_indices().total()),
            Subject::Round(PlaysChoice::Listed(plays)) => (IndexPlays::new(plays).bands() as f64, 0.0),
        };
        let (payoffs, points, making) = if with_square { (2, SQUARE_POINTS, 5e8) } else { (1, NET_POINTS, 4e7) };
        let (making, weights) = (making * self.share_of_hands(), bands * payoffs as f64 * self.bins(points));
        if bands == 1.0 {
            // Horner's rule deals most of the shoe for each size of bin.
            let sums = payoffs as f64 * 15.0 * self.dealing() + 3000.0 * weights;
            return Effort { plays, sums, sums_every_depth: true, ..self.sweeps(payoffs, points, making, 1.0) };
        }
        let (making, passes) = (making * (1.0 + bands.min(60.0) / 3.0), (0.3 + bands / 60.0) * self.shown_sums());
        let effort = self.sweeps(payoffs, points, making, passes);
        Effort { plays, numbers_held: effort.numbers_held + weights, ..effort }
    }

    /// Of finding what each departure gains at each count.
    pub(super) fn effort_of_indices(&self) -> Effort {
        let bins = self.bins(NET_POINTS);
        let effort = self.sweeps(1, NET_POINTS, 3e8 * self.share_of_hands() + 2e4 * bins, 0.6 * self.shown_sums());
        let for_each_count = bins * (1000.0 + 3.0 * self.depths.range().len() as f64);
        Effort { sums: effort.sums + self.likely_counts() * for_each_count, chain: 0.0, ..effort }
    }

    /// Of so many payoffs, whose bins have up to so many points and take so long to make, swept `passes` times.
    fn sweeps(&self, payoffs: usize, points: usize, making: f64, passes: f64) -> Effort {
        let (states, bins) = (self.states(), self.bins(points));
        let of_chain = 3e7 + 0.55 * self.bins(NET_POINTS).min(1e5) * states;
        Effort {
            bins: making + 3000.0 * bins * passes + self.dealing() * (passes + 1.0),
            sums: 0.8 * bins * states * passes,
            chain: if let Depths::UpToCut(_) = self.depths { of_chain } else { 0.0 },
            numbers_held: (12 + 2 * payoffs) as f64 * states.max(self.all_states() / 4.0) + 20.0 * bins,
            ..Effort::default()
        }
    }

    /// The states that are worked out for each bin. Even a single depth needs some before it.
    fn states(&self) -> f64 {
        let depths = self.depths.range();
        (depths.start.saturating_sub(6)..depths.end).map(|depth| self.shoe.sums(depth).len() as f64).sum()
    }

    fn all_states(&self) -> f64 {
        0.7 * self.shoe.size() as f64 * self.shoe.sums(self.shoe.size() / 2).len() as f64
    }

    /// The nanoseconds for adding every card of the shoe to all its states, which is slower once they outgrow the cache.
    fn dealing(&self) -> f64 {
        0.15 * self.shoe.size() as f64 * self.all_states() * (1.0 + self.all_states() / 2e6)
    }

    /// How many bins there can be whose cards have at most so many points, if each is the smallest of its class.
    fn bins(&self, most_points: usize) -> f64 {
        let mut by_points = vec![0.0; most_points + 1];
        by_points[0] = 1.0;
        for class in 0..RANKS {
            let smallest = self.shoe.class(class).map(|rank| usize::from(points(rank))).min().unwrap_or(1);
            let cards = self.shoe.class_size(class);
            for total in (0..=most_points).rev() {
                let taken = 0..=cards.min(total / smallest);
                by_points[total] = taken.map(|taken| by_points[total - taken * smallest]).sum();
            }
        }
        by_points.iter().sum()
    }

    /// The work on this game's hands, as a multiple of that for eight decks under the usual rules.
    fn share_of_hands(&self) -> f64 {
        let Rules { free_split, double_cards, redoubles, .. } = self.player.rules;
        let more_hands = 4 * u8::from(free_split != FreeSplit::None) + 2 * (u8::from(double_cards > 2) + redoubles);
        f64::from(1 + more_hands) * f64::from(self.player.shoe.live_hands()) / f64::from(Shoe::decks(8).live_hands())
    }

    /// About how many tag sums a deal's three cards can have. Work that depends on the count after them is done for each.
    fn shown_sums(&self) -> f64 {
        self.shoe.sums(3).len().min(220) as f64
    }

    /// About how many counts are at all likely: those within six standard deviations, at the first and last depths.
    fn likely_counts(&self) -> f64 {
        let ends = [self.depths.range().start, self.depths.range().end + 2].into_iter().flat_map(|depth| {
            let sums = self.shoe.sums(depth);
            let reach = (sums.len() as f64 * (3.0 / (depth + 1) as f64).sqrt().min(1.0)) as i32 / 2;
            [-reach, reach].map(|away| self.shoe.count(depth, sums.start.midpoint(sums.end) + away))
        });
        spread(ends) as f64
    }
}
