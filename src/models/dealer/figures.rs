//! Runs the dealer's kernel for many points at once, and reads one point's figures from it.

use super::deal::DealerHand;
use crate::games::blackjack::{BLACKJACK, Dealer, ENDINGS, Endings, LANES, MOST_CARDS, RANKS, Rank, Sizes, Soft17};
use crate::models::cache::Cache;
use crate::models::job::{Job, JobRows};

/// Which of the kernel's sums a model needs.
#[derive(Clone, Copy)]
pub(super) struct KernelSums {
    pub(super) endings: bool,
    pub(super) sizes: bool,
}

/// One shoe's share of a run of the kernel.
///
/// A deal is counted unless a peek has found a blackjack. The chances here are given the upcard, of
/// something happening in a deal that is counted. Divide by [`Figures::counted`] to leave the others out.
pub(super) struct Figures<'a> {
    deal: DealerHand,
    lane: usize,
    endings: &'a Endings,
    sizes: Option<&'a Sizes>,
}

impl<'a> Figures<'a> {
    /// For a run of the sizes with this one shoe.
    pub(super) fn of_sizes(deal: DealerHand, endings: &'a Endings, sizes: &'a Sizes) -> Self {
        Self { deal, lane: 0, endings, sizes: Some(sizes) }
    }

    /// The chance that a deal with this upcard is counted.
    #[inline]
    pub(super) fn counted(&self, upcard: Rank) -> f64 {
        if self.deal.peek { self.deal.shoe.blackjack_chances(upcard).1 } else { 1.0 }
    }

    /// In proportion to the chance of this upcard in a counted deal.
    #[inline]
    pub(super) fn weight(&self, upcard: Rank) -> f64 {
        f64::from(self.deal.shoe.counts[upcard]) * self.counted(upcard)
    }

    #[inline]
    pub(super) fn total_weight(&self) -> f64 {
        (0..RANKS).map(|upcard| self.weight(upcard)).sum()
    }

    #[inline]
    pub(super) fn endings(&self, upcard: Rank) -> [f64; ENDINGS] {
        let mut endings = std::array::from_fn(|ending| self.endings.chance(self.lane, upcard, ending));
        if self.deal.peek {
            endings[BLACKJACK] = 0.0;
        }
        endings
    }

    /// The chances of ending with `size` cards, and of busting with them.
    pub(super) fn with_size(&self, upcard: Rank, size: usize) -> (f64, f64) {
        let (stands, busts) = self.sizes.map_or((0.0, 0.0), |sizes| sizes.chances(self.lane, upcard, size));
        let blackjack = if size == 2 && !self.deal.peek { self.deal.shoe.blackjack_chances(upcard).0 } else { 0.0 };
        (stands + busts + blackjack, busts)
    }

    /// The sum of each size times its chance, or 0 if the sizes were not asked for.
    #[inline]
    pub(super) fn cards(&self, upcard: Rank) -> f64 {
        if self.sizes.is_none() {
            return 0.0;
        }
        (2..=MOST_CARDS).map(|size| size as f64 * self.with_size(upcard, size).0).sum()
    }
}

/// Runs the kernel on full sets of lanes, each set of one soft-17 rule, and hands every job its figures.
pub(super) fn in_lanes<K, R>(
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
                dealer.endings(soft_17, &shoes, &mut endings);
            }
            let sizes = sums.sizes.then(|| dealer.sizes(soft_17, &shoes));
            for (lane, job) in together.iter_mut().enumerate() {
                let figures = Figures { deal: job.game, lane, endings: &endings, sizes: sizes.as_ref() };
                fill(&mut job.rows, &job.game, &figures);
            }
        }
    }
}
