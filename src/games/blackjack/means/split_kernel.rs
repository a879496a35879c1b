//! Weighs the hands of a split against the dealer, eight hands at a time.
//!
//! A split hand is counted once for each number of pair cards that can be out beside it (see [`SplitProduct`]). Those
//! cases differ only in the pair cards left and in the shoe's size, so they are summed into one factor, and each of the
//! dealer's draws is then visited only once:
//!
//! ```text
//! weight(hand, draw) = orders × picks of the draw's other ranks × Σ times(k) · picks(k + its pair cards) · divisor(k + its size)
//! ```
//!
//! So for split eights, the draws 8-3 and 8-4 share the last factor, and differ in the ways to pick a 3 and a 4.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::standing::totals_beaten;
use super::tables::PayoffId;
use crate::games::blackjack::dealer::{BLACKJACK, BUST, Layout, TWENTY_TWO};
use crate::games::blackjack::vectors::{LANES, LEVEL, Lanes, load};
use crate::games::blackjack::{
    Cards, DealerEnding, Factors, FinalHand, MOST_CARDS, MOST_PAIR_CARDS, Picks, RANKS, Rank, Shoe, ShoeLanes,
    Showdown, SplitFactor, SplitProduct, Summed, Table, completing_card, points,
};

/// The most pair cards, beside its own, that are ever out of a split hand's shoe.
const MOST_DEPTH: usize = MOST_PAIR_CARDS + 1;

/// How often a hand counts when `k` further pair cards have been drawn, by `k`.
pub(super) struct TimesCounted {
    /// A hand whose second card is a pair card that it cannot split.
    paired: [f64; MOST_DEPTH],
    unpaired: [f64; MOST_DEPTH],
    /// How many of the `k` there are for so many hands.
    depth: usize,
}

impl TimesCounted {
    /// For all the hands together, or for the first and then the others.
    pub(super) fn of(most_hands: usize, first_differs: bool) -> &'static [Self] {
        static BY_MOST_HANDS: LazyLock<[[TimesCounted; 3]; 3]> = LazyLock::new(|| {
            [2, 3, 4].map(|most| [&[true][..], &[false], &[true, false]].map(|firsts| TimesCounted::new(most, firsts)))
        });
        &BY_MOST_HANDS[most_hands - 2][if first_differs { 0..2 } else { 2..3 }]
    }

    fn new(most_hands: usize, firsts: &[bool]) -> Self {
        let times = |is_unpaired: bool, pair_cards: usize| -> f64 {
            let kinds = firsts.iter().map(|&is_first| SplitFactor { is_first, is_unpaired });
            kinds.map(|kind| SplitProduct::beside(SplitProduct::all(most_hands), &[kind], pair_cards)).sum()
        };
        Self {
            paired: std::array::from_fn(|pair_cards| times(false, pair_cards)),
            unpaired: std::array::from_fn(|pair_cards| times(false, pair_cards) + times(true, pair_cards)),
            depth: 2 * most_hands - 3,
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
    pub(super) total: u8,
}

impl Reached {
    #[inline(always)]
    pub(super) fn times(self, factor: f64) -> Self {
        Self { unpaired: factor * self.unpaired, paired: factor * self.paired, ..self }
    }
}

/// The hands of one split, by what comes next.
#[derive(Default)]
pub(super) struct ReachedHands {
    /// Those that wait for the dealer's total, by rising total.
    pub(super) waiting: Vec<Reached>,
    /// Those that have ended, and for which only a dealer blackjack can still matter.
    pub(super) settled: Vec<Reached>,
    /// Those that take a card which may bust them.
    pub(super) risking_bust: Vec<Reached>,
    /// Unless it is empty: a few hands that together fare as the waiting ones would if they all stood under 17.
    pub(super) as_if_stiff: Vec<Reached>,
}

/// One set of cards that the dealer can draw after the upcard.
#[derive(Clone, Copy)]
struct Draw {
    /// In how many orders the rules let it be drawn.
    orders: f64,
    picks: Factors,
    /// By the rank of the pair: `MOST_CARDS` × its cards of that rank + its size.
    pair_factors: [u8; RANKS],
    size: u8,
}

/// The dealer's draws under one upcard.
pub(super) struct Draws {
    picks: Picks,
    summed: Summed,
    /// The shortest first.
    by_ending: [Vec<Draw>; DealerEnding::ALL.len()],
    pub(super) most_cards: usize,
    /// By the rank of the pair and a draw's count of it: one bit for each size that such a draw has.
    sizes: [[u16; MOST_CARDS]; RANKS],
}

impl Layout for Draws {
    /// The upcard.
    type Key = Rank;

    fn new<'a>(hands: impl Iterator<Item = &'a FinalHand>, summed: Summed, upcard: Rank) -> Self {
        let (mut picks, mut by_ending) = (Picks::default(), <[Vec<Draw>; _]>::default());
        for (hand, orders) in hands.filter(|(hand, orders)| orders[upcard] > 0 && !hand.is_blackjack()) {
            let (cards, size) = (Cards::of(hand).less(Cards::card(upcard)), hand.size - 1);
            by_ending[DealerEnding::of(hand.count()).index()].push(Draw {
                orders: orders[upcard].into(),
                picks: picks.factors(cards, 0),
                pair_factors: std::array::from_fn(|rank| (MOST_CARDS * cards.count(rank)) as u8 + size),
                size,
            });
        }
        by_ending.iter_mut().for_each(|draws| draws.sort_by_key(|draw| draw.size));
        Self::of(picks, summed, by_ending)
    }

    fn limited_to(&self, shoe: &Shoe) -> Self {
        let ((picks, can_deal), mut by_ending) = (self.picks.limited_to(shoe), self.by_ending.clone());
        by_ending.iter_mut().for_each(|draws| draws.retain(|draw| can_deal(&draw.picks)));
        Self::of(picks, self.summed, by_ending)
    }
}

impl Draws {
    fn of(picks: Picks, summed: Summed, by_ending: [Vec<Draw>; DealerEnding::ALL.len()]) -> Self {
        // Even where the dealer has only blackjacks, the hole card is drawn.
        let (mut most_cards, mut sizes) = (1, [[0; _]; _]);
        for draw in by_ending.iter().flatten() {
            most_cards = most_cards.max(draw.size.into());
            for (sizes, factor) in sizes.iter_mut().zip(draw.pair_factors) {
                sizes[usize::from(factor) / MOST_CARDS] |= 1 << draw.size;
            }
        }
        Self { picks, summed, by_ending, most_cards, sizes }
    }
}

/// Where a split takes place.
pub(super) struct SplitShoe<'a> {
    /// Without the upcard, but with the pair.
    pub(super) shoe: Shoe,
    pub(super) upcard: Rank,
    pub(super) pair: Rank,
    pub(super) times: &'a TimesCounted,
    /// The dealer's longer draws count as busts.
    pub(super) most_drawn: usize,
}

/// The weights of a split's hands, jointly with drawing the pair and then the upcard.
pub(super) struct SplitWeights {
    /// By payoff and [`Showdown`]. A hand that does not wait counts as ahead, unless it meets a blackjack.
    pub(super) by_payoff: Vec<[f64; 5]>,
    /// The least share of the waiting hands that was taken as what is left over, or NaN if none waits.
    pub(super) least_share: f64,
}

impl SplitShoe<'_> {
    /// `table` is only a working space.
    pub(super) fn weigh(&self, hands: &ReachedHands, payoffs: usize, draws: &Draws, table: &mut Table) -> SplitWeights {
        use Showdown::{Against22, AgainstBlackjack, Ahead, Behind, Tied};
        let is_counted = |draw: &Draw| usize::from(draw.size) <= self.most_drawn;
        let by_ending = draws.by_ending.each_ref().map(|draws| &draws[..draws.partition_point(is_counted)]);
        let mut by_payoff = vec![[0.0; 5]; payoffs];
        let is_by_gains = !hands.as_if_stiff.is_empty() && draws.summed != Summed::All;
        let (waiting, gaining) = match is_by_gains {
            true => (&hands.as_if_stiff, &hands.waiting[hands.waiting.partition_point(|hand| hand.total < 17)..]),
            false => (&hands.waiting, &[][..]),
        };
        let [ahead, behind, on_22, all]: [f64; 4] = dispatch!(*LEVEL, simd => {
            let mut group = HandGroup::new(simd, self);
            for hands in hands.risking_bust.chunks(LANES) {
                let (blackjack, no_blackjack) = group.load(hands, 2).bust_weights();
                add(&mut by_payoff, hands, [(Ahead, no_blackjack), (AgainstBlackjack, blackjack)]);
            }
            for hands in hands.settled.chunks(LANES) {
                let (blackjack, no_blackjack) = group.load(hands, 1).blackjack_weights();
                add(&mut by_payoff, hands, [(Ahead, no_blackjack), (AgainstBlackjack, blackjack)]);
            }
            let mut sums = [f64x8::splat(simd, 0.0); 4];
            for hands in waiting.chunks(LANES) {
                group.load(hands, self.most_drawn).fill(draws, table);
                let (blackjack, no_blackjack) = group.blackjack_weights();
                let [ahead, tied, behind, on_22] = group.showdowns(&by_ending, draws.summed, table, no_blackjack);
                let weights = [(Ahead, ahead), (Tied, tied), (Behind, behind), (Against22, on_22), (AgainstBlackjack, blackjack)];
                add(&mut by_payoff, hands, weights);
                sums = [sums[0] + ahead, sums[1] + behind, sums[2] + on_22, sums[3] + no_blackjack.abs()];
            }
            for hands in gaining.chunks(LANES) {
                group.load(hands, self.most_drawn).fill(draws, table);
                let highest = totals_beaten(hands[hands.len() - 1].total);
                let [ahead, tied, _] = group.against_totals(&by_ending, 0..highest + 1, table);
                add(&mut by_payoff, hands, [(Ahead, ahead), (Tied, tied), (Behind, -ahead - tied)]);
                sums = [sums[0] + ahead, sums[1] - ahead - tied, sums[2], sums[3]];
            }
            sums.map(|lanes| lanes.as_slice().iter().sum())
        });
        let by_subtraction =
            [(true, ahead), (is_by_gains, behind), (is_by_gains && draws.summed == Summed::UpTo22, on_22)];
        let least =
            by_subtraction.into_iter().filter(|(is_so, _)| *is_so).fold(all, |least, (_, weight)| least.min(weight));
        SplitWeights { by_payoff, least_share: least / all }
    }
}

/// Adds the lanes one by one, since a vector's own sum may take them in another order.
#[inline(always)]
fn add<S: Simd, const N: usize>(by_payoff: &mut [[f64; 5]], hands: &[Reached], weights: [(Showdown, f64x8<S>); N]) {
    for (lane, hand) in (0..LANES).zip(hands) {
        let sums = &mut by_payoff[hand.payoff as usize];
        weights.iter().for_each(|(showdown, weights)| sums[*showdown as usize] += weights.as_slice()[lane]);
    }
}

/// Up to eight hands, one in each lane. A lane with no hand has no weight.
struct HandGroup<'a, S: Simd> {
    simd: S,
    split: &'a SplitShoe<'a>,
    totals: Lanes,
    step: f64,
    /// What is left beside the hand and the upcard, and how many cards that is.
    left: ShoeLanes,
    size: f64x8<S>,
    /// One over the ways to pick so many of those cards in one order.
    divisors: [Lanes; MOST_DEPTH + MOST_CARDS],
    /// By the number of pair cards out beside the hand, less one: how often the hand counts, times
    /// the chance of the hand and the upcard, times the ways to pick those pair cards.
    weights: [f64x8<S>; MOST_DEPTH],
}

impl<'a, S: Simd> HandGroup<'a, S> {
    #[inline(always)]
    fn new(simd: S, split: &'a SplitShoe) -> Self {
        let (size, step, (totals, left, divisors)) =
            (f64x8::splat(simd, 0.0), split.shoe.step.into(), Default::default());
        Self { simd, split, totals, step, left, size, divisors, weights: [size; _] }
    }

    /// Takes on the next hands. `draws` is the most cards that will be drawn after the pair cards.
    #[inline(always)]
    fn load(&mut self, hands: &[Reached], draws: usize) -> &Self {
        let (simd, split, [mut unpaired, mut paired]) = (self.simd, self.split, [Lanes::default(); 2]);
        for (lane, hand) in (0..LANES).zip(hands) {
            (unpaired.0[lane], paired.0[lane], self.totals.0[lane]) = (hand.unpaired, hand.paired, hand.total.into());
        }
        self.left.set_after(&split.shoe, hands.iter().map(|hand| hand.cards));
        self.size = self.left.divisors(simd, &mut self.divisors[..=split.times.depth + draws]);
        let mut picks = (self.count(split.upcard, 0) + self.step) / (self.size + self.step);
        for further in 0..MOST_DEPTH {
            picks *= self.count(split.pair, further);
            let times = load(simd, &unpaired) * split.times.unpaired[further]
                + load(simd, &paired) * split.times.paired[further];
            self.weights[further] = times * picks;
        }
        self
    }

    #[inline(always)]
    fn zero(&self) -> f64x8<S> {
        f64x8::splat(self.simd, 0.0)
    }

    /// The cards of a rank, once `out` pair cards have gone.
    #[inline(always)]
    fn count(&self, rank: Rank, out: usize) -> f64x8<S> {
        load(self.simd, &self.left.counts[rank]) - if rank == self.split.pair { self.step * out as f64 } else { 0.0 }
    }

    /// The same for the hole cards that make a blackjack.
    #[inline(always)]
    fn completing_cards(&self, out: usize) -> f64x8<S> {
        if let Some(hole) = completing_card(self.split.upcard) { self.count(hole, out) } else { self.zero() }
    }

    /// Each hand's weight with a dealer blackjack, and with none.
    #[inline(always)]
    fn blackjack_weights(&self) -> (f64x8<S>, f64x8<S>) {
        let (mut blackjack, mut no_blackjack) = (self.zero(), self.zero());
        for out in 1..=self.split.times.depth {
            let per_hole = self.weights[out - 1] * load(self.simd, &self.divisors[out + 1]);
            let (holes, completing) = (self.size - self.step * out as f64, self.completing_cards(out));
            blackjack += per_hole * completing;
            no_blackjack += per_hole * (holes - completing);
        }
        (blackjack, no_blackjack)
    }

    /// Each hand's weight of busting with its next card, with a dealer blackjack and with none.
    #[inline(always)]
    fn bust_weights(&self) -> (f64x8<S>, f64x8<S>) {
        let (zero, one, totals) = (self.zero(), f64x8::splat(self.simd, 1.0), load(self.simd, &self.totals));
        let (mut busts, mut busting_cards) = ([zero; RANKS], zero);
        for (rank, busts) in busts.iter_mut().enumerate() {
            *busts = totals.simd_gt(f64::from(21 - points(rank))).select(one, zero);
            busting_cards += *busts * self.count(rank, 0);
        }
        // A card cannot be both the hole card and the busting one.
        let taken_by_hole = completing_card(self.split.upcard).map_or(zero, |hole| busts[hole]) * self.step;
        let (mut blackjack, mut no_blackjack) = (zero, zero);
        for out in 1..=self.split.times.depth {
            busting_cards -= busts[self.split.pair] * self.step;
            let per_way = self.weights[out - 1] * load(self.simd, &self.divisors[out + 2]);
            let all_ways = busting_cards * (self.size - self.step * (out + 1) as f64);
            let with_blackjack = self.completing_cards(out) * (busting_cards - taken_by_hole);
            blackjack += per_way * with_blackjack;
            no_blackjack += per_way * (all_ways - with_blackjack);
        }
        (blackjack, no_blackjack)
    }

    #[inline(always)]
    fn fill(&self, draws: &Draws, table: &mut Table) {
        let (&SplitShoe { pair, most_drawn, .. }, mut weights) = (self.split, self.weights);
        draws.picks.fill(self.simd, &self.left, most_drawn, Some(pair), table);
        for drawn in 0..=draws.picks.most_of_rank[pair].min(most_drawn) {
            let mut sizes = draws.sizes[pair][drawn] & ((2 << most_drawn) - 1);
            while sizes != 0 {
                let size = sizes.trailing_zeros() as usize;
                sizes &= sizes - 1;
                let mut factor = self.zero();
                for (&weight, divisor) in weights.iter().zip(&self.divisors[size + 1..][..MOST_DEPTH]) {
                    factor += weight * load(self.simd, divisor);
                }
                table.set(MOST_CARDS * drawn + size, factor);
            }
            for (further, weight) in weights.iter_mut().enumerate() {
                *weight *= self.count(pair, 1 + further + drawn);
            }
        }
    }

    /// Each hand's weight of being ahead, tied, behind and against a 22. The first hand has the lowest total.
    #[inline(always)]
    fn showdowns(&self, draws: &[&[Draw]], summed: Summed, table: &Table, no_blackjack: f64x8<S>) -> [f64x8<S>; 4] {
        let lowest_needed = if summed == Summed::All { 0 } else { totals_beaten(self.totals.0[0] as u8) };
        let [ahead, tied, behind] = self.against_totals(draws, lowest_needed..BLACKJACK, table);
        let (on_22, busts) = (self.sum(draws[TWENTY_TWO], table), self.sum(draws[BUST], table));
        [if summed == Summed::All { ahead + busts } else { no_blackjack - tied - behind - on_22 }, tied, behind, on_22]
    }

    /// Each hand's weight of being ahead of, tied with and behind some of the dealer's totals, counted from 17.
    #[inline(always)]
    fn against_totals(&self, draws: &[&[Draw]], endings: Range<usize>, table: &Table) -> [f64x8<S>; 3] {
        let (zero, totals) = (self.zero(), load(self.simd, &self.totals));
        let (mut ahead, mut tied, mut behind) = (zero, zero, zero);
        for ending in endings {
            let (weights, dealer_total) = (self.sum(draws[ending], table), (17 + ending) as f64);
            ahead += totals.simd_gt(dealer_total).select(weights, zero);
            tied += totals.simd_eq(dealer_total).select(weights, zero);
            behind += totals.simd_lt(dealer_total).select(weights, zero);
        }
        [ahead, tied, behind]
    }

    /// Each hand's weight jointly with any of these draws.
    #[inline(always)]
    fn sum(&self, draws: &[Draw], table: &Table) -> f64x8<S> {
        // Two sums let one addition start before the last has ended.
        let (mut even, mut odd) = (self.zero(), self.zero());
        let (couples, last) = draws.as_chunks();
        for [first, second] in couples {
            even += self.term(first, table);
            odd += self.term(second, table);
        }
        for draw in last {
            even += self.term(draw, table);
        }
        even + odd
    }

    #[inline(always)]
    fn term(&self, draw: &Draw, table: &Table) -> f64x8<S> {
        let pair = table.get(self.simd, usize::from(draw.pair_factors[self.split.pair]));
        table.product(self.simd, &draw.picks) * (pair * draw.orders)
    }
}
