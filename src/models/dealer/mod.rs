//! The models of the dealer's hand, and what they share: one hand from a shoe, its chances, its fractions and its play.

mod by_cards;
mod endings;

use num_rational::BigRational;

use super::any::Model;
use super::cache::Cache;
use super::job::{Job, JobRows};
use super::shoe::{ShoeParameters, check_lasts, draws_under};
use crate::error::Fault;
use crate::games::blackjack::sim::Pack;
use crate::games::blackjack::{
    Count, Dealer, DealerEnding, DealerWays, Endings, LANES, MOST_CARDS, RANKS, Rank, Shoe, Sizes, Soft17,
};
use crate::games::sim::{Estimate, Seed};

pub(super) const MODELS: &[&dyn Model] = &[&endings::ByUpcard, &endings::Overall, &by_cards::ByCards];

#[derive(Clone, Copy)]
pub(crate) struct DealerHand {
    shoe: Shoe,
    soft_17: Soft17,
    peek: bool,
}

impl DealerHand {
    #[inline]
    fn new(parameters: &ShoeParameters) -> Result<Self, Fault> {
        let shoe = parameters.shoe()?;
        check_lasts(&shoe, 17, "the dealer's hand")?;
        Ok(Self { shoe, soft_17: parameters.table.soft_17, peek: parameters.peek })
    }

    /// The upcards that have rows.
    fn upcards(&self) -> impl Iterator<Item = Rank> {
        (0..RANKS).filter(|&upcard| self.shoe.can_show(upcard, self.peek))
    }

    /// The draws of one trial under each of these upcards, which come in order and may repeat.
    fn draws(&self, upcards: impl Iterator<Item = Rank>) -> f64 {
        let mut upcards: Vec<Rank> = upcards.collect();
        upcards.dedup();
        upcards.into_iter().map(|upcard| draws_under(&self.shoe, upcard, self.peek)).sum()
    }

    /// Plays hands under one upcard, or under whichever is dealt, and says how often each final count came.
    fn play(&self, upcard: Option<Rank>, seed: &Seed, trials: u64) -> Played {
        let mut pack = Pack::new(&self.shoe, upcard.as_slice(), seed.stream(upcard.as_slice()));
        let mut times = [[0; 27]; MOST_CARDS + 1];
        for _ in 0..trials {
            let dealt = pack.deal_to_dealer(upcard, self.peek);
            let count = pack.finish_dealer(dealt, self.soft_17);
            times[usize::from(count.cards)][usize::from(count.total)] += 1;
        }
        let of_size = |(cards, by_total): (u8, [u64; 27])| {
            (0..).zip(by_total).map(move |(total, hands)| (Count { cards, total, is_soft: false }, hands))
        };
        Played { counts: (0..).zip(times).flat_map(of_size).filter(|(_, hands)| *hands > 0).collect(), trials }
    }

    /// How often each upcard shows, in deals that are dealt again if a peek finds a blackjack.
    fn upcard_shares(&self, seed: &Seed, stream: usize, trials: u64) -> [Estimate; RANKS] {
        let (mut pack, mut shown) = (Pack::new(&self.shoe, &[], seed.stream(&[stream])), [0; RANKS]);
        (0..trials).for_each(|_| shown[pack.deal_to_dealer(None, self.peek)[0]] += 1);
        shown.map(|times| Estimate::of_count(times, trials))
    }
}

/// The final counts that came in so many trials, and how often. Soft ones are not told from hard.
struct Played {
    counts: Vec<(Count, u64)>,
    trials: u64,
}

impl Played {
    fn share(&self, happens: impl Fn(Count) -> bool) -> Estimate {
        let hands = self.counts.iter().filter(|(count, _)| happens(*count)).map(|(_, hands)| hands);
        Estimate::of_count(hands.sum(), self.trials)
    }
}

/// Which of the kernel's sums a model needs.
#[derive(Clone, Copy)]
struct KernelSums {
    endings: bool,
    twenty_two: bool,
    sizes: bool,
}

/// One shoe's share of a run of the kernel.
///
/// A deal is counted unless a peek has found a blackjack. The chances here are given the upcard, of
/// something happening in a deal that is counted. Divide by [`Figures::counted`] to leave the others out.
struct Figures<'a> {
    deal: DealerHand,
    lane: usize,
    endings: &'a Endings,
    sizes: Option<&'a Sizes>,
}

impl<'a> Figures<'a> {
    /// For a run of the sizes with this one shoe.
    fn of_sizes(deal: DealerHand, endings: &'a Endings, sizes: &'a Sizes) -> Self {
        Self { deal, lane: 0, endings, sizes: Some(sizes) }
    }

    /// The chance that a deal with this upcard is counted.
    #[inline]
    fn counted(&self, upcard: Rank) -> f64 {
        if self.deal.peek { self.deal.shoe.blackjack_chances(upcard).1 } else { 1.0 }
    }

    /// In proportion to the chance of this upcard in a counted deal.
    #[inline]
    fn weight(&self, upcard: Rank) -> f64 {
        f64::from(self.deal.shoe.counts[upcard]) * self.counted(upcard)
    }

    #[inline]
    fn total_weight(&self) -> f64 {
        (0..RANKS).map(|upcard| self.weight(upcard)).sum()
    }

    #[inline]
    fn endings(&self, upcard: Rank) -> [f64; DealerEnding::ALL.len()] {
        let mut endings = DealerEnding::ALL.map(|ending| self.endings.chance(self.lane, upcard, ending));
        if self.deal.peek {
            endings[DealerEnding::Blackjack.index()] = 0.0;
        }
        endings
    }

    /// The chances of ending with `size` cards, and of busting with them.
    fn with_size(&self, upcard: Rank, size: usize) -> (f64, f64) {
        let (stands, busts) = self.sizes.map_or((0.0, 0.0), |sizes| sizes.chances(self.lane, upcard, size));
        let blackjack = if size == 2 && !self.deal.peek { self.deal.shoe.blackjack_chances(upcard).0 } else { 0.0 };
        (stands + busts + blackjack, busts)
    }

    /// The sum of each size times its chance, or 0 if the sizes were not asked for.
    #[inline]
    fn cards(&self, upcard: Rank) -> f64 {
        if self.sizes.is_none() {
            return 0.0;
        }
        (2..=MOST_CARDS).map(|size| size as f64 * self.with_size(upcard, size).0).sum()
    }
}

/// Runs the kernel on full sets of lanes, each set of one soft-17 rule, and hands every job its figures.
fn in_lanes<K, R>(
    jobs: &mut [Job<DealerHand, K, R>],
    cache: &mut Cache,
    sums: KernelSums,
    fill: impl Fn(&mut JobRows<K, R>, &DealerHand, &Figures),
) {
    let dealer = cache.space::<Dealer>();
    let (mut endings, mut shoes) = (Endings::default(), Vec::with_capacity(LANES));
    for soft_17 in [Soft17::Stand, Soft17::Hit] {
        let mut alike: Vec<_> = jobs.iter_mut().filter(|job| job.game.soft_17 == soft_17).collect();
        for together in alike.chunks_mut(LANES) {
            shoes.clear();
            shoes.extend(together.iter().map(|job| job.game.shoe));
            if sums.endings {
                dealer.endings(soft_17, &shoes, sums.twenty_two, &mut endings);
            }
            let sizes = sums.sizes.then(|| dealer.sizes(soft_17, &shoes));
            for (lane, job) in together.iter_mut().enumerate() {
                let figures = Figures { deal: job.game, lane, endings: &endings, sizes: sizes.as_ref() };
                fill(&mut job.rows, &job.game, &figures);
            }
        }
    }
}

/// Every fraction here is of the deals that a peek, if there is one, lets go on.
struct ExactFigures(DealerWays);

impl ExactFigures {
    /// About how many nanoseconds one shoe takes.
    const COST: f64 = 3e6;

    fn new(deal: &DealerHand) -> Self {
        Self(DealerWays::new(&deal.shoe, deal.soft_17, deal.peek))
    }

    /// The mean of `score` over the final hands, given the upcard if there is one.
    fn mean(&self, upcard: Option<Rank>, score: impl Fn(Count) -> u8) -> BigRational {
        BigRational::new(self.0.sum(upcard, score).into(), self.0.sum(upcard, |_| 1).into())
    }

    fn chance(&self, upcard: Option<Rank>, happens: impl Fn(Count) -> bool) -> BigRational {
        self.mean(upcard, |count| happens(count).into())
    }

    fn upcard_chance(&self, upcard: Rank) -> BigRational {
        BigRational::new(self.0.sum(Some(upcard), |_| 1).into(), self.0.sum(None, |_| 1).into())
    }
}
