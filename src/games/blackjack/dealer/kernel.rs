//! Sums the dealer's final hands, for eight shoes at once.
//!
//! A hand's chance depends only on which cards it holds: the number of orders in which the rules let them be drawn,
//! times the ways to pick them, over the ways to pick any so many. Under a 6 in one deck, say, 10-5 comes in two
//! orders, for 2 × (16 × 4) / (51 × 50). That is worked out as two factors which many hands share, few enough to stay
//! in the fastest cache. A [`Program`] lists the factors and the terms.
//!
//! Lanes run across shoes, so each lane does the same operations in the same order, and a shoe's figures never depend
//! on its neighbours.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{FinalHand, HALF, Half, MOST_CARDS, SMALL_RANKS};
use crate::games::blackjack::vectors::{LANES, LEVEL, Lanes, load, zeroed_lanes};
use crate::games::blackjack::{Cards, Hand, RANKS, Rank, Shoe};

/// Room for a table, so that it seldom has to grow while it is laid out.
const USUAL_ENTRIES: usize = 800;

/// Starting a block costs about as much as this many terms.
const TERMS_FOR_A_BLOCK: usize = 16;

/// An entry of the kernel's table. The order of the kinds puts each after those that it needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Factor {
    /// One over the ways to pick the cards after the upcard, for a hand of this size.
    Divisor(u8),
    /// The cards of a rank that are left when so many have been drawn.
    Left(Rank, u8),
    /// The ways to pick two cards or more in one order. Sorting by their number, which comes first,
    /// keeps a product well after those that it has to wait for.
    Pick(u8, Cards),
    /// A pick times a divisor.
    Quotient(Cards, u8),
}

impl Factor {
    /// A hand of one card has no cards after the upcard, so its divisor is 1.
    const ONE: Self = Self::Divisor(1);

    fn pick(cards: Cards) -> Self {
        match cards.take_lowest() {
            None => Self::ONE,
            Some((rank, rest)) if rest == Cards::NONE => Self::Left(rank, 0),
            Some(_) => Self::Pick(cards.size() as u8, cards),
        }
    }

    /// The two factors whose product is the chance of one order of a hand.
    fn of_hand(hand: &Hand) -> [Self; 2] {
        let [small, others] = Cards::of(hand).parted(&SMALL_RANKS);
        let first = if small == Cards::NONE { Self::Divisor(hand.size) } else { Self::Quotient(small, hand.size) };
        [first, Self::pick(others)]
    }

    /// The two entries whose product this is.
    fn factors(self) -> Option<[Self; 2]> {
        match self {
            Self::Divisor(_) | Self::Left(..) => None,
            Self::Pick(_, cards) => {
                let (lowest, rest) = cards.take_lowest()?;
                Some([Self::pick(rest), Self::Left(lowest, rest.count(lowest) as u8)])
            }
            Self::Quotient(cards, hand_size) => Some([Self::pick(cards), Self::Divisor(hand_size)]),
        }
    }

    fn add_to(self, entries: &mut FxHashSet<Self>) {
        if entries.insert(self) {
            self.factors().into_iter().flatten().for_each(|factor| factor.add_to(entries));
        }
    }
}

/// Hands that feed the same sums, which stay in registers.
struct TermBlock {
    slot: usize,
    sums: Vec<usize>,
    /// The indices of each hand's two factors.
    factors: Vec<[u16; 2]>,
    /// Each hand's orders, one for each sum.
    orders: Vec<f64>,
}

/// The table starts with the divisors for 1 to [`MOST_CARDS`] cards. `left` and `products` follow.
pub(super) struct Program {
    half: Half,
    /// A rank, and how many of it have been drawn.
    left: Vec<(Rank, f64)>,
    /// The indices of two earlier entries.
    products: Vec<[u16; 2]>,
    blocks: Vec<TermBlock>,
}

impl Program {
    /// Sums each hand that `slot` accepts into sum number `slot × HALF + the upcard's index`.
    pub(super) fn new(hands: &[FinalHand], half: Half, slot: impl Fn(&Hand) -> Option<usize>) -> Self {
        let groups = groups(hands, half, slot);
        let mut entries = FxHashSet::with_capacity_and_hasher(USUAL_ENTRIES, FxBuildHasher);
        entries.extend((1..=MOST_CARDS as u8).map(Factor::Divisor));
        groups
            .values()
            .flatten()
            .flat_map(|(hand, _)| Factor::of_hand(hand))
            .for_each(|entry| entry.add_to(&mut entries));
        let mut entries = Vec::from_iter(entries);
        entries.sort_unstable();
        let indices: FxHashMap<Factor, u16> = entries.iter().copied().zip(0..).collect();
        let index = |entry: Factor| indices[&entry];

        let block = |((slot, fed), group): (Fed, Vec<&FinalHand>)| {
            let fed: Vec<usize> = (0..HALF).filter(|index| fed >> index & 1 == 1).collect();
            let orders = group.iter().flat_map(|(_, orders)| fed.iter().map(|&index| orders[half.upcard(index)]));
            TermBlock {
                slot,
                sums: fed.iter().map(|index| slot * HALF + index).collect(),
                factors: group.iter().map(|(hand, _)| Factor::of_hand(hand).map(index)).collect(),
                orders: orders.map(f64::from).collect(),
            }
        };
        let mut blocks: Vec<TermBlock> = groups.into_iter().map(block).collect();
        // Like blocks together make the kernel's branches easy to predict.
        blocks.sort_by_key(|block| (block.sums.len(), block.factors.len()));
        let left =
            |entry: &Factor| if let Factor::Left(rank, drawn) = *entry { Some((rank, drawn.into())) } else { None };
        Self {
            half,
            left: entries.iter().filter_map(left).collect(),
            products: entries.iter().filter_map(|entry| Some(entry.factors()?.map(index))).collect(),
            blocks,
        }
    }
}

/// A slot, and one bit for each upcard of a half.
type Fed = (usize, u8);

/// The hands by the sums that they feed. A small group joins a wider one, with zeros for orders.
fn groups(hands: &[FinalHand], half: Half, slot: impl Fn(&Hand) -> Option<usize>) -> BTreeMap<Fed, Vec<&FinalHand>> {
    let mut groups: BTreeMap<Fed, Vec<&FinalHand>> = BTreeMap::new();
    for entry @ (hand, orders) in hands {
        let fed: u8 = (0..HALF).filter(|&index| orders[half.upcard(index)] > 0).map(|index| 1 << index).sum();
        if let Some(slot) = slot(hand).filter(|_| fed != 0) {
            groups.entry((slot, fed)).or_default().push(entry);
        }
    }
    let mut kept = BTreeMap::new();
    while let Some(((slot, fed), group)) = groups.pop_first() {
        let zeros = |wider: u8| group.len() * (wider ^ fed).count_ones() as usize;
        let wider = groups.iter_mut().filter(|((other, wider), _)| *other == slot && wider & fed == fed);
        match wider.min_by_key(|((_, wider), _)| zeros(*wider)) {
            Some(((_, wider), host)) if zeros(*wider) < TERMS_FOR_A_BLOCK => host.extend(group),
            _ => drop(kept.insert((slot, fed), group)),
        }
    }
    kept
}

/// A power of two above any program's count, so that a mask can stand in for a bounds check.
const MOST_ENTRIES: usize = 1024;

/// Up to eight shoes, as the kernel reads them.
#[derive(Default)]
pub(crate) struct ShoeLanes<'a> {
    pub(crate) shoes: &'a [Shoe],
    counts: [Lanes; RANKS],
    step: Lanes,
}

impl<'a> ShoeLanes<'a> {
    pub(crate) fn of(shoes: &'a [Shoe]) -> Self {
        assert!(shoes.len() <= LANES);
        let mut batch = Self { shoes, ..Self::default() };
        for (lane, shoe) in shoes.iter().enumerate() {
            batch.step.0[lane] = shoe.step.into();
            batch.counts.iter_mut().zip(shoe.counts).for_each(|(lanes, count)| lanes.0[lane] = count.into());
        }
        batch
    }
}

type Table = [Lanes; MOST_ENTRIES];

pub(super) struct Kernel {
    table: Box<Table>,
}

impl Default for Kernel {
    fn default() -> Self {
        Self { table: zeroed_lanes() }
    }
}

impl Kernel {
    /// Sets each sum to its chance given the upcard, or to 0 where the shoe has no such card.
    /// The sums of the slots below `first_slot` are not worked out, and are set to 0.
    pub(super) fn run(&mut self, program: &Program, batch: &ShoeLanes, first_slot: usize, sums: &mut [[Lanes; HALF]]) {
        assert!(MOST_CARDS + program.left.len() + program.products.len() <= MOST_ENTRIES);
        dispatch!(*LEVEL, simd => {
            fill_table(simd, program, batch, &mut self.table);
            add_blocks(simd, program, batch, first_slot, &self.table, sums);
        });
    }
}

#[inline(always)]
fn product<S: Simd>(simd: S, table: &Table, [first, second]: [u16; 2]) -> f64x8<S> {
    load(simd, &table[usize::from(first) % MOST_ENTRIES]) * load(simd, &table[usize::from(second) % MOST_ENTRIES])
}

#[inline(always)]
fn fill_table<S: Simd>(simd: S, program: &Program, batch: &ShoeLanes, table: &mut Table) {
    let (step, one) = (load(simd, &batch.step), f64x8::splat(simd, 1.0));
    let (mut left, mut ways) = (f64x8::splat(simd, 0.0), one);
    for count in &batch.counts {
        left += load(simd, count);
    }
    // A hand too long for the shoe has a zero pick already, so its ways only need to stay positive.
    for divisor in &mut table[..MOST_CARDS] {
        (one / ways).store_array(&mut divisor.0);
        left -= step;
        ways *= left.max(one);
    }
    for (&(rank, drawn), entry) in program.left.iter().zip(&mut table[MOST_CARDS..]) {
        (load(simd, &batch.counts[rank]) - step * drawn).store_array(&mut entry.0);
    }
    for (index, &factors) in (MOST_CARDS + program.left.len()..).zip(&program.products) {
        product(simd, table, factors).store_array(&mut table[index % MOST_ENTRIES].0);
    }
}

#[inline(always)]
fn add_blocks<S: Simd>(
    simd: S,
    program: &Program,
    batch: &ShoeLanes,
    first_slot: usize,
    table: &Table,
    sums: &mut [[Lanes; HALF]],
) {
    let flat = sums.as_flattened_mut();
    flat.fill(Lanes::default());
    for block in program.blocks.iter().filter(|block| block.slot >= first_slot) {
        match block.sums.len() {
            1 => add_block::<S, 1>(simd, block, table, flat),
            2 => add_block::<S, 2>(simd, block, table, flat),
            3 => add_block::<S, 3>(simd, block, table, flat),
            4 => add_block::<S, 4>(simd, block, table, flat),
            _ => add_block::<S, HALF>(simd, block, table, flat),
        }
    }

    // The picks count the ways to draw the upcard too.
    let one = f64x8::splat(simd, 1.0);
    for index in 0..HALF {
        let scale = one / load(simd, &batch.counts[program.half.upcard(index)]).max(one);
        for slot in sums.iter_mut() {
            (load(simd, &slot[index]) * scale).store_array(&mut slot[index].0);
        }
    }
}

#[inline(always)]
fn add_block<S: Simd, const SUMS: usize>(simd: S, block: &TermBlock, table: &Table, sums: &mut [Lanes]) {
    let mut totals = [f64x8::splat(simd, 0.0); SUMS];
    for (&factors, orders) in block.factors.iter().zip(block.orders.as_chunks::<SUMS>().0) {
        let weight = product(simd, table, factors);
        for (total, &orders) in totals.iter_mut().zip(orders) {
            *total += weight * orders;
        }
    }
    for (total, &sum) in totals.into_iter().zip(&block.sums) {
        (load(simd, &sums[sum]) + total).store_array(&mut sums[sum].0);
    }
}
