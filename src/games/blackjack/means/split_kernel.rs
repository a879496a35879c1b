//! Weighs the hands of a split against the dealer, eight hands at a time.
//!
//! A split hand is counted once for each number of pair cards that can be out beside it (see [`SplitProduct`]). Those
//! cases differ only in the pair cards left and in the shoe's size, so they are summed into one factor, and each of the
//! dealer's draws is then visited only once.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::split_program::{COUNT_LIMIT, DrawTerm, EndingsSummed, MOST_PICKS, SplitProgram};
use super::standing::totals_beaten;
use super::tables::PayoffId;
use crate::games::blackjack::dealer::{BLACKJACK, BUST, TWENTY_TWO};
use crate::games::blackjack::vectors::{LANES, LEVEL, Lanes, load, zeroed_lanes};
use crate::games::blackjack::{
    Cards, MOST_PAIR_CARDS, RANKS, Rank, Shoe, Showdown, SplitFactor, SplitProduct, completing_card, points,
};

/// The most pair cards, beside its own, that are ever out of a split hand's shoe.
const MOST_DEPTH: usize = MOST_PAIR_CARDS + 1;

/// How often a hand counts when `k` further pair cards have been drawn, by `k`.
#[derive(Clone, Copy)]
pub(super) struct TimesCounted {
    /// A hand whose second card is a pair card that it cannot split.
    paired: [f64; MOST_DEPTH],
    unpaired: [f64; MOST_DEPTH],
}

impl TimesCounted {
    /// For the first hand, for the others, and for all.
    pub(super) fn of(most_hands: usize) -> [&'static Self; 3] {
        static BY_MOST_HANDS: LazyLock<[[TimesCounted; 3]; 3]> = LazyLock::new(|| {
            [2, 3, 4].map(|most_hands| {
                [&[true][..], &[false], &[true, false]].map(|firsts| TimesCounted::new(most_hands, firsts))
            })
        });
        BY_MOST_HANDS[most_hands - 2].each_ref()
    }

    fn new(most_hands: usize, firsts: &[bool]) -> Self {
        let times = |is_unpaired: bool, pair_cards: usize| -> f64 {
            let kinds = firsts.iter().map(|&is_first| SplitFactor { is_first, is_unpaired });
            kinds.map(|kind| SplitProduct::beside(SplitProduct::all(most_hands), &[kind], pair_cards)).sum()
        };
        Self {
            paired: std::array::from_fn(|pair_cards| times(false, pair_cards)),
            unpaired: std::array::from_fn(|pair_cards| times(false, pair_cards) + times(true, pair_cards)),
        }
    }
}

/// A hand that a split can reach.
#[derive(Clone, Copy, Default)]
pub(super) struct Reached {
    pub(super) cards: Cards,
    /// The chance of drawing it by the policy, with a second card that is no pair card.
    pub(super) unpaired: f64,
    /// The same with a second card that is one.
    pub(super) paired: f64,
    /// What it gets. For a hand that draws, that is if it busts.
    pub(super) payoff: PayoffId,
    pub(super) size: u8,
    pub(super) hard: u8,
    pub(super) total: u8,
}

/// The hands of one split, by what comes next.
#[derive(Default)]
pub(super) struct ReachedHands {
    /// Those that wait for the dealer's total: under 17, and then on each total from 17 to 21.
    pub(super) waiting: [Vec<Reached>; 6],
    /// Those that have ended, and for which only a dealer blackjack can still matter.
    pub(super) settled: Vec<Reached>,
    /// Those that take a card which may bust them.
    pub(super) risking_bust: Vec<Reached>,
}

impl ReachedHands {
    pub(super) fn clear(&mut self) {
        self.waiting.iter_mut().chain([&mut self.settled, &mut self.risking_bust]).for_each(Vec::clear);
    }
}

/// Where a split takes place. The shoe still holds the upcard and the pair.
pub(super) struct SplitShoe<'a> {
    pub(super) shoe: Shoe,
    pub(super) upcard: Rank,
    pub(super) pair: Rank,
    pub(super) most_hands: usize,
    pub(super) times: &'a TimesCounted,
}

/// The weights of a split's hands, jointly with drawing the pair and then the upcard.
pub(super) struct SplitWeights {
    /// By payoff and [`Showdown`]. A hand that does not wait counts as ahead, unless it meets a blackjack.
    pub(super) by_payoff: Vec<[f64; 5]>,
    /// Of the hands that wait: the weight of being ahead, and that of meeting no blackjack.
    waiting: [f64; 2],
}

impl SplitWeights {
    /// The share of the waiting hands that end up ahead, or NaN if none waits.
    pub(super) fn ahead_share(&self) -> f64 {
        self.waiting[0] / self.waiting[1]
    }

    /// Adds the lanes one by one, since a vector's own sum may take them in another order.
    #[inline(always)]
    fn add<S: Simd, const N: usize>(&mut self, hands: &[Reached], weights: [(Showdown, f64x8<S>); N]) {
        for (lane, hand) in hands.iter().enumerate() {
            let sums = &mut self.by_payoff[hand.payoff as usize];
            weights.iter().for_each(|(showdown, weights)| sums[*showdown as usize] += weights.as_slice()[lane]);
        }
    }
}

#[derive(Default)]
pub(super) struct SplitKernel {
    factors: Factors,
    /// The waiting hands by rising total.
    waiting: Vec<Reached>,
}

impl SplitKernel {
    pub(super) fn run(
        &mut self,
        program: &SplitProgram,
        shoe: &SplitShoe,
        hands: &ReachedHands,
        payoffs: usize,
    ) -> SplitWeights {
        use Showdown::{Against22, AgainstBlackjack, Ahead, Behind, Tied};
        self.waiting.clear();
        hands.waiting.iter().for_each(|alike| self.waiting.extend(alike));
        let mut sums = SplitWeights { by_payoff: vec![[0.0; 5]; payoffs], waiting: [0.0; 2] };
        dispatch!(*LEVEL, simd => {
            for hands in hands.risking_bust.chunks(LANES) {
                let (blackjack, no_blackjack) = HandGroup::new(simd, shoe, hands, 2).bust_weights();
                sums.add(hands, [(Ahead, no_blackjack), (AgainstBlackjack, blackjack)]);
            }
            for hands in hands.settled.chunks(LANES) {
                let (blackjack, no_blackjack) = HandGroup::new(simd, shoe, hands, 1).blackjack_weights();
                sums.add(hands, [(Ahead, no_blackjack), (AgainstBlackjack, blackjack)]);
            }
            let mut waiting = [f64x8::splat(simd, 0.0); 2];
            for hands in self.waiting.chunks(LANES) {
                let group = HandGroup::new(simd, shoe, hands, program.most_cards);
                group.fill(program, &mut self.factors);
                let (blackjack, no_blackjack) = group.blackjack_weights();
                let [ahead, tied, behind, on_22] = group.showdowns(program, &self.factors, no_blackjack);
                sums.add(hands, [(Ahead, ahead), (Tied, tied), (Behind, behind), (Against22, on_22), (AgainstBlackjack, blackjack)]);
                waiting = [waiting[0] + ahead, waiting[1] + no_blackjack];
            }
            sums.waiting = waiting.map(|lanes| lanes.as_slice().iter().sum());
        });
        sums
    }
}

/// The factors of a program's terms. The last two are indexed by a byte, so they need no bounds check.
struct Factors {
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
struct HandGroup<'a, S: Simd> {
    simd: S,
    split: &'a SplitShoe<'a>,
    hands: [Reached; LANES],
    step: f64,
    depth: usize,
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
    fn new(simd: S, split: &'a SplitShoe, some_hands: &[Reached], draws: usize) -> Self {
        let hands: [Reached; LANES] = std::array::from_fn(|lane| some_hands.get(lane).copied().unwrap_or_default());
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        let (step, depth) = (f64::from(split.shoe.step), 2 * split.most_hands - 3);

        let packed = hands.map(|hand| hand.cards);
        let mut counts = [zero; RANKS];
        for (rank, count) in counts.iter_mut().enumerate() {
            let held = packed.map(|cards| f64::from(cards.count(rank) as i32));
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
        let (times, mut picks, mut weights) = (split.times, upcard_chance, [zero; MOST_DEPTH]);
        for (further, weight) in weights.iter_mut().enumerate() {
            picks *= counts[split.pair] - step * further as f64;
            *weight = (unpaired * times.unpaired[further] + paired * times.paired[further]) * picks;
        }
        Self { simd, split, hands, step, depth, counts, size, divisors, weights }
    }

    #[inline(always)]
    fn zero(&self) -> f64x8<S> {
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
    fn blackjack_weights(&self) -> (f64x8<S>, f64x8<S>) {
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
    fn bust_weights(&self) -> (f64x8<S>, f64x8<S>) {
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
    fn fill(&self, program: &SplitProgram, factors: &mut Factors) {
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

    /// Each hand's weight of being ahead, tied, behind and against a 22. The first hand has the lowest total.
    #[inline(always)]
    fn showdowns(&self, program: &SplitProgram, factors: &Factors, no_blackjack: f64x8<S>) -> [f64x8<S>; 4] {
        let (zero, sums_all) = (self.zero(), program.ends == EndingsSummed::All);
        let totals = load(self.simd, &Lanes(self.hands.map(|hand| hand.total.into())));
        let lowest_needed = if sums_all { 0 } else { totals_beaten(self.hands[0].total) };
        let (mut ahead, mut tied, mut behind) = (zero, zero, zero);
        for ending in lowest_needed..BLACKJACK {
            let (weights, dealer_total) = (self.sum(&program.by_ending[ending], factors), (17 + ending) as f64);
            ahead += totals.simd_gt(dealer_total).select(weights, zero);
            tied += totals.simd_eq(dealer_total).select(weights, zero);
            behind += totals.simd_lt(dealer_total).select(weights, zero);
        }
        let on_22 = self.sum(&program.by_ending[TWENTY_TWO], factors);
        ahead = if sums_all {
            ahead + self.sum(&program.by_ending[BUST], factors)
        } else {
            no_blackjack - tied - behind - on_22
        };
        [ahead, tied, behind, on_22]
    }

    /// Each hand's weight jointly with any of these draws.
    #[inline(always)]
    fn sum(&self, terms: &[DrawTerm], factors: &Factors) -> f64x8<S> {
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
