//! Eight hands of a split, one in each lane, and their weights jointly with the dealer's draws.
//!
//! A split hand is counted once for each number of pair cards that can be out beside it (see
//! [`super::resplits`]). Those cases differ only in the pair cards left and in the shoe's size, so
//! they are summed into one factor, and each of the dealer's draws is then visited only once.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::cards::{RANKS, Rank, Shoe, completing_card, points};
use super::hands::BITS_PER_RANK;
use super::kernel::{LANES, Lanes, load, zeroed_lanes};
use super::resplits::{COUNTS, MOST_DEPTH, depth_for};
use super::split_program::{COUNT_LIMIT, DrawTerm, MOST_PICKS, SplitProgram};

/// A hand that a split can reach.
#[derive(Clone, Copy, Default)]
pub(super) struct Reached {
    pub(super) packed_counts: u64,
    /// The chance of drawing it by the policy, with a second card that is no pair card.
    pub(super) unpaired: f64,
    /// The same with a second card that is one.
    pub(super) paired: f64,
    pub(super) size: u8,
    pub(super) hard: u8,
    pub(super) total: u8,
    pub(super) bet: u8,
}

/// Where a split takes place. The shoe still holds the upcard and the pair.
pub(super) struct SplitShoe {
    pub(super) shoe: Shoe,
    pub(super) upcard: Rank,
    pub(super) pair: Rank,
    pub(super) most_hands: usize,
}

/// The factors of a program's terms. The last two are indexed by a byte, so they need no bounds check.
pub(super) struct Factors {
    picks: Box<[Lanes; MOST_PICKS]>,
    left: Box<[Lanes; 256]>,
    pair: Box<[Lanes; 256]>,
}

impl Default for Factors {
    fn default() -> Self {
        Self { picks: zeroed_lanes(), left: zeroed_lanes(), pair: zeroed_lanes() }
    }
}

/// The most cards that are ever drawn beyond a hand and the upcard, and one more.
const DRAWS_LIMIT: usize = MOST_DEPTH + COUNT_LIMIT;

/// Up to eight hands, one in each lane. A lane with no hand has no weight.
pub(super) struct HandGroup<'a, S: Simd> {
    pub(super) simd: S,
    split: &'a SplitShoe,
    pub(super) hands: [Reached; LANES],
    step: f64,
    depth: usize,
    pub(super) bets: f64x8<S>,
    /// The cards of each rank, and of all, that are left beside the hand and the upcard.
    counts: [f64x8<S>; RANKS],
    size: f64x8<S>,
    /// One over the ways to pick so many of those cards in one order.
    divisors: [f64x8<S>; DRAWS_LIMIT],
    /// By the number of pair cards out beside the hand, less one: how often the hand counts, times
    /// the chance of the hand and the upcard, times the ways to pick those pair cards.
    weights: [f64x8<S>; MOST_DEPTH],
}

impl<'a, S: Simd> HandGroup<'a, S> {
    /// `draws` is the most cards that will be drawn after the pair cards.
    #[inline(always)]
    pub(super) fn new(simd: S, split: &'a SplitShoe, some_hands: &[Reached], draws: usize) -> Self {
        let hands: [Reached; LANES] = std::array::from_fn(|lane| some_hands.get(lane).copied().unwrap_or_default());
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        let (step, depth) = (f64::from(split.shoe.step), depth_for(split.most_hands));

        let packed = hands.map(|hand| hand.packed_counts);
        let mut counts = [zero; RANKS];
        for (rank, count) in counts.iter_mut().enumerate() {
            let held =
                packed.map(|packed| f64::from((packed >> (BITS_PER_RANK * rank)) as i32 & ((1 << BITS_PER_RANK) - 1)));
            *count = f64x8::splat(simd, split.shoe.counts[rank].into()) - load(simd, &Lanes(held)) * step;
        }
        let held = load(simd, &Lanes(hands.map(|hand| hand.size.into())));
        let mut size = f64x8::splat(simd, split.shoe.size().into()) - held * step;
        let upcard_chance = counts[split.upcard] / size;
        counts[split.upcard] -= step;
        size -= step;

        // A draw too long for the shoe has a zero pick already, so its ways only need to stay positive.
        let mut ways = one;
        for drawn in 0..depth + draws {
            ways *= (size - step * drawn as f64).max(one);
        }
        let mut divisors = [zero; DRAWS_LIMIT];
        divisors[depth + draws] = one / ways;
        for drawn in (0..depth + draws).rev() {
            divisors[drawn] = divisors[drawn + 1] * (size - step * drawn as f64).max(one);
        }

        let unpaired = load(simd, &Lanes(hands.map(|hand| hand.unpaired)));
        let paired = load(simd, &Lanes(hands.map(|hand| hand.paired)));
        let (times, mut picks, mut weights) = (&COUNTS[split.most_hands], upcard_chance, [zero; MOST_DEPTH]);
        for (further, weight) in weights.iter_mut().enumerate() {
            picks *= counts[split.pair] - step * further as f64;
            *weight = (unpaired * times.unpaired[further] + paired * times.paired[further]) * picks;
        }
        let bets = load(simd, &Lanes(hands.map(|hand| hand.bet.into())));
        Self { simd, split, hands, step, depth, bets, counts, size, divisors, weights }
    }

    #[inline(always)]
    pub(super) fn zero(&self) -> f64x8<S> {
        f64x8::splat(self.simd, 0.0)
    }

    /// The hole cards that make a blackjack, once `out` pair cards have gone.
    #[inline(always)]
    fn completing_cards(&self, out: usize) -> f64x8<S> {
        match completing_card(self.split.upcard) {
            Some(hole) if hole == self.split.pair => self.counts[hole] - self.step * out as f64,
            Some(hole) => self.counts[hole],
            None => self.zero(),
        }
    }

    /// Each hand's weight with a dealer blackjack, and with none.
    #[inline(always)]
    pub(super) fn blackjack_weights(&self) -> (f64x8<S>, f64x8<S>) {
        let (mut blackjack, mut no_blackjack) = (self.zero(), self.zero());
        for out in 1..=self.depth {
            let per_hole = self.weights[out - 1] * self.divisors[out + 1];
            let (holes, completing) = (self.size - self.step * out as f64, self.completing_cards(out));
            blackjack += per_hole * completing;
            no_blackjack += per_hole * (holes - completing);
        }
        (blackjack, no_blackjack)
    }

    /// Each hand's weight of busting with its next card, with a dealer blackjack and with none.
    #[inline(always)]
    pub(super) fn bust_weights(&self) -> (f64x8<S>, f64x8<S>) {
        let (zero, one) = (self.zero(), f64x8::splat(self.simd, 1.0));
        let hard = load(self.simd, &Lanes(self.hands.map(|hand| hand.hard.into())));
        let (mut busts, mut busting_cards) = ([zero; RANKS], zero);
        for (rank, busts) in busts.iter_mut().enumerate() {
            *busts = hard.simd_gt(f64::from(21 - points(rank))).select(one, zero);
            busting_cards += *busts * self.counts[rank];
        }
        // A card cannot be both the hole card and the busting one.
        let taken_by_hole = completing_card(self.split.upcard).map_or(zero, |hole| busts[hole]) * self.step;
        let (mut blackjack, mut no_blackjack) = (zero, zero);
        for out in 1..=self.depth {
            busting_cards -= busts[self.split.pair] * self.step;
            let per_way = self.weights[out - 1] * self.divisors[out + 2];
            let all_ways = busting_cards * (self.size - self.step * (out + 1) as f64);
            let with_blackjack = self.completing_cards(out) * (busting_cards - taken_by_hole);
            blackjack += per_way * with_blackjack;
            no_blackjack += per_way * (all_ways - with_blackjack);
        }
        (blackjack, no_blackjack)
    }

    #[inline(always)]
    pub(super) fn fill(&self, program: &SplitProgram, factors: &mut Factors) {
        let (pair, one) = (self.split.pair, f64x8::splat(self.simd, 1.0));
        // The pair cards are picked in the pair's own factor, and so count as 1 in the picks.
        for (rank, left) in factors.left.chunks_mut(COUNT_LIMIT).take(RANKS).enumerate() {
            let (mut cards, step) = if rank == pair { (one, 0.0) } else { (self.counts[rank], self.step) };
            for left in &mut left[..program.most_of_rank[rank]] {
                cards.store_array(&mut left.0);
                cards -= step;
            }
        }
        one.store_array(&mut factors.picks[0].0);
        for (index, pick) in (1..).zip(&program.picks) {
            let earlier = load(self.simd, &factors.picks[usize::from(pick.earlier) % MOST_PICKS]);
            let left = load(self.simd, &factors.left[usize::from(pick.left)]);
            (earlier * left).store_array(&mut factors.picks[index % MOST_PICKS].0);
        }

        let mut weights = self.weights;
        for drawn in 0..=program.most_of_rank[pair] {
            let mut sizes = program.sizes[pair][drawn];
            while sizes != 0 {
                let size = sizes.trailing_zeros() as usize;
                sizes &= sizes - 1;
                let mut factor = self.zero();
                for (&weight, &divisor) in weights.iter().zip(&self.divisors[size + 1..][..MOST_DEPTH]) {
                    factor += weight * divisor;
                }
                factor.store_array(&mut factors.pair[COUNT_LIMIT * drawn + size].0);
            }
            for (further, weight) in weights.iter_mut().enumerate() {
                *weight *= self.counts[pair] - self.step * (1 + further + drawn) as f64;
            }
        }
    }

    /// Each hand's weight jointly with any of these draws.
    #[inline(always)]
    pub(super) fn sum(&self, terms: &[DrawTerm], factors: &Factors) -> f64x8<S> {
        // Two sums let one addition start before the last has ended.
        let (mut even, mut odd) = (self.zero(), self.zero());
        let (couples, last) = terms.as_chunks();
        for [first, second] in couples {
            even += self.term(first, factors);
            odd += self.term(second, factors);
        }
        for term in last {
            even += self.term(term, factors);
        }
        even + odd
    }

    #[inline(always)]
    fn term(&self, term: &DrawTerm, factors: &Factors) -> f64x8<S> {
        let small = load(self.simd, &factors.picks[usize::from(term.picks[0]) % MOST_PICKS]);
        let others = load(self.simd, &factors.picks[usize::from(term.picks[1]) % MOST_PICKS]);
        let pair = load(self.simd, &factors.pair[usize::from(term.pair_factors[self.split.pair])]);
        (small * others) * (pair * term.orders)
    }
}
