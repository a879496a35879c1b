//! Sums the dealer's final hands, for eight shoes at once.
//!
//! A hand's chance depends only on which cards it holds: the number of orders in which the rules let them be drawn,
//! times the ways to pick them, over the ways to pick any so many. In one deck, a 6 is shown and followed by 10-5 in
//! two orders, for 2 × (4 × 16 × 4) / (52 × 51 × 50). Only the orders depend on the upcard, so one product serves five.
//!
//! Every figure here is before any peek.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::{
    BLACKJACK, BUST, DealerEnding, Factors, FinalHand, LEAST_SHARE_BY_SUBTRACTION, Layouts, MOST_CARDS, Picks,
    ShoeLanes, Summed, TWENTY_TWO, Table,
};
use crate::games::blackjack::vectors::{LANES, LEVEL, Lanes, load};
use crate::games::blackjack::{Cards, RANKS, Rank, Shoe, Soft17, TEN};

/// How many sums the kernel can keep in registers together.
pub const COLUMNS: usize = RANKS / 2;

/// What the columns of a run stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Upcards {
    /// 2 to 6. Each chance is jointly with that of the column's upcard.
    Weak,
    /// 7 to the ace, likewise.
    Strong,
    /// One column, over all upcards.
    Any,
    /// One column, given an upcard that is already out of the shoe.
    Given(Rank),
}

impl Upcards {
    /// Those that have all the upcards between them, in order.
    pub const HALVES: [Self; 2] = [Self::Weak, Self::Strong];

    /// The first of the five upcards, if the columns are by upcard.
    #[inline(always)]
    fn first(self) -> Option<Rank> {
        Self::HALVES.iter().position(|&half| half == self).map(|half| half * COLUMNS)
    }

    fn orders(self, by_upcard: &[u32; RANKS]) -> [u32; COLUMNS] {
        match (self, self.first()) {
            (_, Some(first)) => std::array::from_fn(|column| by_upcard[first + column]),
            (Self::Given(upcard), _) => [by_upcard[upcard], 0, 0, 0, 0],
            _ => [by_upcard.iter().sum(), 0, 0, 0, 0],
        }
    }
}

/// What one run adds up.
#[derive(Clone, Copy)]
pub struct DealerSums {
    pub soft_17: Soft17,
    pub upcards: Upcards,
    pub summed: Summed,
}

/// By the index of a [`DealerEnding`] and by column. Whatever was not summed counts as [`DealerEnding::Bust`].
pub type Endings = [[Lanes; COLUMNS]; DealerEnding::ALL.len()];

/// By the size of the hand, whether it is bust, and column. Blackjacks are under the size 0.
pub type Sizes = [[[Lanes; COLUMNS]; 2]; MOST_CARDS + 1];

/// One for blackjacks, and then one for each stiff total and for holding 0, 1 or 2 cards of the ranks that bust it.
const STIFF_SLOTS: usize = 1 + 5 * 3;

/// The working space for the dealer's figures. Each shoe needs 17 points or more.
#[derive(Default)]
pub struct Dealer {
    /// By their columns, and whether they sum by size.
    programs: Layouts<(Upcards, bool), Program>,
    table: Table,
}

impl Dealer {
    /// Says that, until the next call, every shoe is a part of this one.
    pub(crate) fn limit_to(&mut self, shoe: &Shoe) {
        self.programs.limit_to(shoe);
    }

    /// The chance of each ending. The totals under `17 + lowest` are not summed either.
    pub fn endings(&mut self, sums: DealerSums, lowest: usize, shoes: &ShoeLanes) -> Endings {
        let mut endings = Endings::default();
        let wholes = self.run(sums, false, lowest, shoes, &mut endings);
        let (mut rests, mut is_any_small) = (wholes, false);
        let is_small = |rest: f64, whole: f64| rest < LEAST_SHARE_BY_SUBTRACTION * whole;
        let columns = if sums.upcards.first().is_some() { COLUMNS } else { 1 };
        for (column, (Lanes(rests), Lanes(wholes))) in rests.iter_mut().zip(wholes).enumerate().take(columns) {
            for summed in &endings[lowest..BUST] {
                rests.iter_mut().zip(summed[column].0).for_each(|(rest, chance)| *rest -= chance);
            }
            is_any_small |= rests.iter().zip(wholes).fold(false, |any, (&rest, whole)| any | is_small(rest, whole));
        }
        if is_any_small {
            let mut all = Endings::default();
            self.run(DealerSums { summed: Summed::All, ..sums }, false, 0, shoes, &mut all);
            let left_out = (0..lowest).chain(if sums.summed == Summed::UpTo21 { TWENTY_TWO } else { BUST }..=BUST);
            for (column, lane) in (0..COLUMNS).flat_map(|column| (0..LANES).map(move |lane| (column, lane))) {
                if is_small(rests[column].0[lane], wholes[column].0[lane]) {
                    rests[column].0[lane] = left_out.clone().map(|ending| all[ending][column].0[lane]).sum();
                }
            }
        }
        endings[BUST] = rests;
        endings
    }

    /// The same for a player under 17, with all the totals from 17 to 21 under the first. It gives up where they are
    /// too small a share to be taken as what is left over.
    #[inline(always)]
    pub(crate) fn busts(&mut self, soft_17: Soft17, upcards: Upcards, shoes: &ShoeLanes) -> Option<Endings> {
        let (mut endings, mut stiffs) = (Endings::default(), [[Lanes::default(); COLUMNS]; STIFF_SLOTS]);
        let wholes = self.run(DealerSums { soft_17, upcards, summed: Summed::Stiff }, false, 0, shoes, &mut stiffs);
        let (mut busting, mut is_any_small) = ([0.0; LANES], false);
        for (hard, by_held) in (12..).zip(stiffs[1..].chunks(3)) {
            // One point more is bust by one rank more.
            busting.iter_mut().zip(shoes.counts[20 - hard].0).for_each(|(cards, more)| *cards += more);
            for (held, sums) in by_held.iter().enumerate() {
                for (Lanes(busts), Lanes(sums)) in endings[BUST].iter_mut().zip(sums) {
                    (0..LANES).for_each(|lane| {
                        busts[lane] += sums[lane] * (busting[lane] - held as f64 * shoes.step.0[lane])
                    });
                }
            }
        }
        endings[BLACKJACK] = stiffs[0];
        for (column, Lanes(wholes)) in wholes.into_iter().enumerate() {
            for (lane, whole) in wholes.into_iter().enumerate() {
                let stands = whole - endings[BLACKJACK][column].0[lane] - endings[BUST][column].0[lane];
                endings[0][column].0[lane] = stands;
                is_any_small |= stands < LEAST_SHARE_BY_SUBTRACTION * whole;
            }
        }
        (!is_any_small).then_some(endings)
    }

    /// The chances of standing and of busting with each number of cards.
    pub fn sizes(&mut self, soft_17: Soft17, upcards: Upcards, shoes: &ShoeLanes) -> Sizes {
        let mut sizes = Sizes::default();
        self.run(DealerSums { soft_17, upcards, summed: Summed::All }, true, 0, shoes, sizes.as_flattened_mut());
        sizes
    }

    /// Adds to the slots from `lowest` on, and gives each column's chance over all hands.
    fn run(
        &mut self,
        DealerSums { soft_17, upcards, summed }: DealerSums,
        by_size: bool,
        lowest: usize,
        shoes: &ShoeLanes,
        slots: &mut [[Lanes; COLUMNS]],
    ) -> [Lanes; COLUMNS] {
        let program = self
            .programs
            .get((soft_17, summed, (upcards, by_size)), |hands| Program::new(hands, upcards, summed, by_size));
        let (table, mut wholes) = (&mut self.table, [Lanes::default(); COLUMNS]);
        wholes[0] = Lanes([1.0; _]);
        dispatch!(*LEVEL, simd => {
            shoes.divisors(simd, &mut table.0[..=MOST_CARDS]);
            program.picks.fill(simd, shoes, None, table);
            for block in program.blocks.iter().filter(|block| block.slot >= lowest) {
                let sums = &mut slots[block.slot];
                match block.columns.len() {
                    1 => block.add::<_, 1>(simd, table, sums),
                    2 => block.add::<_, 2>(simd, table, sums),
                    3 => block.add::<_, 3>(simd, table, sums),
                    4 => block.add::<_, 4>(simd, table, sums),
                    _ => block.add::<_, COLUMNS>(simd, table, sums),
                }
            }
            for (whole, count) in wholes.iter_mut().zip(&shoes.counts[upcards.first().unwrap_or(RANKS)..]) {
                (load(simd, count) * table.get(simd, 1)).store_array(&mut whole.0);
            }
        });
        wholes
    }
}

/// Hands that feed the same sums.
struct Block {
    slot: usize,
    columns: Vec<usize>,
    factors: Vec<Factors>,
    /// By hand and column.
    orders: Vec<f64>,
}

impl Block {
    /// Starting a block costs about as much as this many terms.
    const COST: usize = 16;

    #[inline(always)]
    fn add<S: Simd, const WIDTH: usize>(&self, simd: S, table: &Table, sums: &mut [Lanes; COLUMNS]) {
        let mut totals = [f64x8::splat(simd, 0.0); WIDTH];
        for (factors, orders) in self.factors.iter().zip(self.orders.as_chunks::<WIDTH>().0) {
            let weight = table.product(simd, factors);
            for (total, &orders) in totals.iter_mut().zip(orders) {
                *total += weight * orders;
            }
        }
        for (total, &column) in totals.into_iter().zip(&self.columns) {
            (load(simd, &sums[column]) + total).store_array(&mut sums[column].0);
        }
    }
}

#[derive(Default)]
struct Program {
    picks: Picks,
    blocks: Vec<Block>,
}

impl Program {
    fn new(hands: &[&FinalHand], upcards: Upcards, summed: Summed, by_size: bool) -> Self {
        let mut program = Self::default();
        // By slot, and by a bit for each column in which a hand has orders.
        let mut groups = Vec::new();
        for (hand, by_upcard) in hands {
            let orders = upcards.orders(by_upcard);
            let fed: usize = (0..COLUMNS).map(|column| usize::from(orders[column] > 0) << column).sum();
            let (cards, size) = match upcards {
                _ if fed == 0 => continue,
                Upcards::Given(upcard) => (Cards::of(hand).less(Cards::card(upcard)), hand.size - 1),
                _ => (Cards::of(hand), hand.size),
            };
            // The card that busts a stiff hand is one more to draw.
            let (slot, size) = match (summed, by_size) {
                (Summed::Stiff, _) | (_, true) if hand.is_blackjack() => (0, size),
                (Summed::Stiff, _) => {
                    let held: usize = (20 - usize::from(hand.hard)..=TEN).map(|rank| cards.count(rank)).sum();
                    (1 + 3 * usize::from(hand.hard - 12) + held, size + 1)
                }
                (_, true) => (2 * usize::from(hand.size) + usize::from(hand.hard > 21), size),
                (_, false) => (DealerEnding::of(hand.count()).index(), size),
            };
            groups.resize_with(groups.len().max(slot + 1), || [const { Vec::new() }; 1 << COLUMNS]);
            groups[slot][fed].push((program.picks.factors(cards, size.into()), orders));
        }
        for (slot, groups) in groups.iter_mut().enumerate() {
            (1..groups.len()).for_each(|fed| program.add_group(slot, fed, groups));
        }
        // Like blocks together make the kernel's branches easy to predict.
        program.blocks.sort_by_key(|block| (block.columns.len(), block.factors.len()));
        program
    }

    /// Makes a block of a group. A small one joins a wider one instead, with zeros for orders.
    fn add_group(&mut self, slot: usize, fed: usize, groups: &mut [Vec<(Factors, [u32; COLUMNS])>]) {
        let group = std::mem::take(&mut groups[fed]);
        if group.is_empty() {
            return;
        }
        let zeros = |wider: &usize| group.len() * (wider ^ fed).count_ones() as usize;
        let wider = (fed..groups.len()).filter(|&wider| wider & fed == fed && !groups[wider].is_empty());
        if let Some(wider) = wider.min_by_key(zeros).filter(|wider| zeros(wider) < Block::COST) {
            return groups[wider].extend(group);
        }
        let columns: Vec<usize> = (0..COLUMNS).filter(|column| fed >> column & 1 == 1).collect();
        let orders =
            group.iter().flat_map(|(_, orders)| columns.iter().map(|&column| f64::from(orders[column]))).collect();
        self.blocks.push(Block { slot, columns, orders, factors: group.iter().map(|(factors, _)| *factors).collect() });
    }
}
