//! Runs a [`Program`] on eight shoes at once. Lanes run across shoes, so each lane does the same
//! operations in the same order, and a shoe's figures never depend on its neighbours.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::cards::{HALF, RANKS, Shoe};
use super::final_hands::MOST_CARDS;
use super::program::{Program, TermBlock};
use super::vectors::LEVEL;

/// How many shoes are worked on together.
pub const LANES: usize = 8;

/// A power of two above any program's count, so that a mask can stand in for a bounds check.
const MOST_ENTRIES: usize = 1024;

/// One figure for each shoe.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f64; LANES]);

/// Made in place: `Box::new` would fill as many pages of the stack first, which a short run notices.
pub(super) fn zeroed_lanes<const COUNT: usize>() -> Box<[Lanes; COUNT]> {
    vec![Lanes::default(); COUNT].try_into().ok().expect("the vector has that length")
}

/// Up to eight shoes, as the kernel reads them.
#[derive(Default)]
pub(super) struct ShoeLanes<'a> {
    pub(super) shoes: &'a [Shoe],
    counts: [Lanes; RANKS],
    step: Lanes,
}

impl<'a> ShoeLanes<'a> {
    pub(super) fn of(shoes: &'a [Shoe]) -> Self {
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
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f64x8<S> {
    f64x8::load_array_ref(simd, &lanes.0)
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
