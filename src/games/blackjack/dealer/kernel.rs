//! Sums the dealer's final hands, for eight shoes at once.
//!
//! A hand's chance depends only on which cards it holds: the number of orders in which the rules let them be drawn,
//! times the ways to pick them, over the ways to pick any so many. In one deck, a 6 is shown and followed by 10-5 in
//! two orders, for 2 × (4 × 16 × 4) / (52 × 51 × 50). Only the orders depend on the upcard, so one product serves many.
//!
//! Every figure here is before any peek.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::{
    BLACKJACK, BUST, DealerEnding, Factors, FinalHand, LEAST_SHARE_BY_SUBTRACTION, Layout, Layouts, MOST_CARDS, Picks,
    ShoeLanes, Summed, TWENTY_TWO, Table,
};
use crate::games::blackjack::vectors::{LANES, LEVEL, Lanes, load};
use crate::games::blackjack::{Cards, RANKS, Rank, Shoe, Soft17, TEN};

/// How many sums the kernel can keep in registers together.
const WIDEST: usize = RANKS / 2;

/// What the columns of a run stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Upcards {
    /// One column for each. Each chance is jointly with that of the column's upcard.
    Each,
    /// One column, over all upcards.
    Any,
    /// One column, given an upcard that is already out of the shoe.
    Given(Rank),
}

/// What one run adds up.
#[derive(Clone, Copy)]
pub struct DealerSums {
    pub soft_17: Soft17,
    pub upcards: Upcards,
    pub summed: Summed,
}

type Columns = [Lanes; RANKS];

/// By the index of a [`DealerEnding`]. Whatever was not summed counts as [`DealerEnding::Bust`].
pub type Endings = [Columns; DealerEnding::ALL.len()];

/// By the size of the hand, and whether it is bust. Blackjacks are under the size 0.
pub type Sizes = [[Columns; 2]; MOST_CARDS + 1];

/// One for blackjacks, and then one for each stiff total and for holding 0, 1 or 2 cards of the ranks that bust it.
const STIFF_SLOTS: usize = 1 + 5 * 3;

/// The working space for the dealer's figures. Each shoe needs 17 points or more.
#[derive(Default)]
pub struct Dealer {
    programs: Layouts<Program>,
    table: Table,
}

impl Dealer {
    /// Says that, until the next call, every shoe is a part of this one.
    pub(crate) fn limit_to(&mut self, shoe: &Shoe) {
        self.programs.limit_to(shoe);
    }

    /// Sets the chance of each ending from the total `17 + lowest` on. The lower ones count as not summed.
    #[inline(always)]
    pub fn endings(&mut self, sums: DealerSums, lowest: usize, shoes: &ShoeLanes, endings: &mut Endings) {
        let wholes = self.run(sums, false, lowest, shoes, endings);
        let (mut all, is_small) = (None, |rest: f64, whole: f64| rest < LEAST_SHARE_BY_SUBTRACTION * whole);
        for (column, Lanes(wholes)) in wholes.iter().enumerate().take(sums.upcards.columns()) {
            let mut rests = *wholes;
            for summed in &endings[lowest..BUST] {
                rests.iter_mut().zip(summed[column].0).for_each(|(rest, chance)| *rest -= chance);
            }
            if (0..LANES).fold(false, |any, lane| any | is_small(rests[lane], wholes[lane])) {
                let all: &Endings = all.get_or_insert_with(|| {
                    let mut all = Box::<Endings>::default();
                    self.run(DealerSums { summed: Summed::All, ..sums }, false, 0, shoes, &mut *all);
                    all
                });
                let left_out = (0..lowest).chain(if sums.summed == Summed::UpTo21 { TWENTY_TWO } else { BUST }..=BUST);
                for lane in 0..LANES {
                    if is_small(rests[lane], wholes[lane]) {
                        rests[lane] = left_out.clone().map(|ending| all[ending][column].0[lane]).sum();
                    }
                }
            }
            endings[BUST][column] = Lanes(rests);
        }
    }

    /// The same under each upcard for a player under 17, with all the totals from 17 to 21 under the first. It gives up
    /// where they are too small a share to be taken as what is left over.
    #[inline(always)]
    pub(crate) fn busts(&mut self, soft_17: Soft17, shoes: &ShoeLanes, endings: &mut Endings) -> bool {
        let sums = DealerSums { soft_17, upcards: Upcards::Each, summed: Summed::Stiff };
        let mut stiffs = [Columns::default(); STIFF_SLOTS];
        let wholes = self.run(sums, false, 0, shoes, &mut stiffs);
        dispatch!(*LEVEL, simd => {
            let (zero, step) = (f64x8::splat(simd, 0.0), load(simd, &shoes.step));
            let mut least_margin = zero;
            for (upcard, whole) in wholes.iter().enumerate() {
                let (mut busting, mut busts, whole) = (zero, zero, load(simd, whole));
                for (hard, by_held) in (12..17).zip(stiffs[1..].as_chunks::<3>().0) {
                    // One point more is bust by one rank more.
                    busting += load(simd, &shoes.counts[20 - hard]);
                    for (held, sums) in by_held.iter().enumerate() {
                        busts += load(simd, &sums[upcard]) * (busting - step * held as f64);
                    }
                }
                let stands = whole - load(simd, &stiffs[0][upcard]) - busts;
                least_margin = least_margin.min(stands - whole * LEAST_SHARE_BY_SUBTRACTION);
                stands.store_array(&mut endings[0][upcard].0);
                busts.store_array(&mut endings[BUST][upcard].0);
                endings[BLACKJACK][upcard] = stiffs[0][upcard];
            }
            least_margin.as_slice().iter().all(|&margin| margin >= 0.0)
        })
    }

    /// Sets the chances of standing and of busting with each number of cards.
    pub fn sizes(&mut self, soft_17: Soft17, upcards: Upcards, shoes: &ShoeLanes, sizes: &mut Sizes) {
        self.run(DealerSums { soft_17, upcards, summed: Summed::All }, true, 0, shoes, sizes.as_flattened_mut());
    }

    /// Sets the slots from `lowest` on, and gives each column's chance over all hands.
    fn run(
        &mut self,
        DealerSums { soft_17, upcards, summed }: DealerSums,
        by_size: bool,
        lowest: usize,
        shoes: &ShoeLanes,
        slots: &mut [Columns],
    ) -> Columns {
        let (program, table) = (self.programs.get(soft_17, summed, (upcards, by_size)), &mut self.table);
        let mut wholes = [Lanes([1.0; _]); RANKS];
        dispatch!(*LEVEL, simd => {
            slots[lowest..].iter_mut().for_each(|sums| sums[..upcards.columns()].fill(Lanes::default()));
            shoes.divisors(simd, &mut table.0[..=MOST_CARDS]);
            program.picks.fill(simd, shoes, usize::MAX, None, table);
            for block in program.blocks.iter().filter(|block| block.slot >= lowest) {
                let sums = &mut slots[block.slot];
                match block.width {
                    1 => block.add::<_, 1>(simd, table, sums),
                    2 => block.add::<_, 2>(simd, table, sums),
                    3 => block.add::<_, 3>(simd, table, sums),
                    4 => block.add::<_, 4>(simd, table, sums),
                    _ => block.add::<_, WIDEST>(simd, table, sums),
                }
            }
            for (whole, count) in wholes.iter_mut().zip(&shoes.counts).filter(|_| upcards == Upcards::Each) {
                (load(simd, count) * table.get(simd, 1)).store_array(&mut whole.0);
            }
        });
        wholes
    }
}

impl Upcards {
    #[inline(always)]
    fn columns(self) -> usize {
        if self == Self::Each { RANKS } else { 1 }
    }
}

/// Hands that feed the same sums.
struct Block {
    slot: usize,
    /// Only the first `width` count.
    columns: [usize; WIDEST],
    width: usize,
    factors: Vec<Factors>,
    /// By hand and column.
    orders: Vec<f64>,
}

impl Block {
    /// Starting a block costs about as much as this many terms.
    const COST: usize = 16;

    #[inline(always)]
    fn add<S: Simd, const WIDTH: usize>(&self, simd: S, table: &Table, sums: &mut Columns) {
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

/// Some hands, each with its orders in up to [`WIDEST`] columns.
type Group = Vec<(Factors, [u32; WIDEST])>;

impl Layout for Program {
    /// Its columns, and whether it sums by size.
    type Key = (Upcards, bool);

    fn new<'a>(hands: impl Iterator<Item = &'a FinalHand>, summed: Summed, (upcards, by_size): Self::Key) -> Self {
        let mut program = Self::default();
        // By slot, by half of the columns, and by a bit for each column in which a hand has orders.
        let mut groups: Vec<[[Group; 1 << WIDEST]; 2]> = Vec::new();
        for (hand, by_upcard) in hands {
            let mut orders = [0; RANKS];
            let (mut cards, mut size) = (Cards::of(hand), hand.size);
            match upcards {
                Upcards::Each => orders = *by_upcard,
                Upcards::Any => orders[0] = by_upcard.iter().sum(),
                Upcards::Given(upcard) if by_upcard[upcard] == 0 => continue,
                Upcards::Given(upcard) => {
                    (orders[0], cards, size) = (by_upcard[upcard], cards.less(Cards::card(upcard)), size - 1);
                }
            }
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
            groups.resize_with(groups.len().max(slot + 1), Default::default);
            let factors = program.picks.factors(cards, size.into());
            for (groups, &orders) in groups[slot].iter_mut().zip(orders.as_chunks::<WIDEST>().0) {
                let fed: usize = (0..WIDEST).map(|column| usize::from(orders[column] > 0) << column).sum();
                groups[fed].extend((fed > 0).then_some((factors, orders)));
            }
        }
        for (index, groups) in groups.as_flattened_mut().iter_mut().enumerate() {
            (1..groups.len()).for_each(|fed| program.add_group(index / 2, index % 2 * WIDEST, fed, groups));
        }
        // Like blocks together make the kernel's branches easy to predict.
        program.blocks.sort_by_key(|block| (block.columns[0] / WIDEST, block.width, block.factors.len()));
        program
    }

    fn limited_to(&self, shoe: &Shoe) -> Self {
        let (picks, can_deal) = self.picks.limited_to(shoe);
        let limited = |block: &Block| {
            let (mut factors, mut orders) =
                (Vec::with_capacity(block.factors.len()), Vec::with_capacity(block.orders.len()));
            for (hand, by_column) in block.factors.iter().zip(block.orders.chunks(block.width)) {
                if can_deal(hand) {
                    factors.push(*hand);
                    orders.extend(by_column);
                }
            }
            (!factors.is_empty()).then_some(Block { factors, orders, ..*block })
        };
        Self { picks, blocks: self.blocks.iter().filter_map(limited).collect() }
    }
}

impl Program {
    /// Makes a block of a group whose columns start at `first`. A small one joins a wider one, with zeros for orders.
    fn add_group(&mut self, slot: usize, first: usize, fed: usize, groups: &mut [Group]) {
        let group = std::mem::take(&mut groups[fed]);
        if group.is_empty() {
            return;
        }
        let zeros = |wider: &usize| group.len() * (wider ^ fed).count_ones() as usize;
        let wider = (fed..groups.len()).filter(|&wider| wider & fed == fed && !groups[wider].is_empty());
        if let Some(wider) = wider.min_by_key(zeros).filter(|wider| zeros(wider) < Block::COST) {
            return groups[wider].extend(group);
        }
        let used = Vec::from_iter((0..WIDEST).filter(|column| fed >> column & 1 == 1));
        self.blocks.push(Block {
            slot,
            columns: std::array::from_fn(|place| first + used.get(place).unwrap_or(&0)),
            width: used.len(),
            factors: group.iter().map(|(factors, _)| *factors).collect(),
            orders: group.iter().flat_map(|(_, orders)| used.iter().map(|&column| f64::from(orders[column]))).collect(),
        });
    }
}
