//! Runs a [`Program`] on eight shoes at once. Lanes run across shoes, so each lane does the same
//! operations in the same order, and a shoe's figures never depend on its neighbours.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::program::{Block, MOST_CARDS, Program};
use super::vectors::LEVEL;
use super::{RANKS, Shoe};

/// How many shoes are worked on together.
pub const LANES: usize = 8;

/// A power of two above any program's count, so that a mask can stand in for a bounds check.
const MOST_PRODUCTS: usize = 1024;

/// One figure for each shoe.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

pub struct Kernel {
    products: Box<[Lanes; MOST_PRODUCTS]>,
}

impl Default for Kernel {
    fn default() -> Self {
        Self { products: Box::new([Lanes::default(); MOST_PRODUCTS]) }
    }
}

impl Kernel {
    /// Sets each sum to its chance given the upcard, or to 0 where the shoe has no such card.
    pub fn run(&mut self, program: &Program, shoes: &[Shoe], sums: &mut [[Lanes; RANKS]]) {
        assert!(program.products.len() < MOST_PRODUCTS && shoes.len() <= LANES);
        let (mut counts, mut step) = ([Lanes::default(); RANKS], Lanes::default());
        for (lane, shoe) in shoes.iter().enumerate() {
            step.0[lane] = shoe.step.into();
            counts.iter_mut().zip(shoe.counts).for_each(|(lanes, count)| lanes.0[lane] = count.into());
        }
        dispatch!(*LEVEL, simd => evaluate(simd, program, &counts, &step, &mut self.products, sums));
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f64x8<S> {
    f64x8::load_array_ref(simd, &lanes.0)
}

#[inline(always)]
fn evaluate<S: Simd>(
    simd: S,
    program: &Program,
    counts: &[Lanes; RANKS],
    step: &Lanes,
    products: &mut [Lanes; MOST_PRODUCTS],
    sums: &mut [[Lanes; RANKS]],
) {
    let (step, one) = (load(simd, step), f64x8::splat(simd, 1.0));
    one.store_array(&mut products[0].0);
    for (number, product) in program.products.iter().enumerate() {
        let left = load(simd, &counts[usize::from(product.rank)]) - step * f64::from(product.drawn);
        (load(simd, &products[usize::from(product.earlier) % MOST_PRODUCTS]) * left)
            .store_array(&mut products[(number + 1) % MOST_PRODUCTS].0);
    }

    // One over the ways to draw the cards after the upcard. A hand too long for the shoe has a
    // zero product already, so its divisor only needs to stay positive.
    let mut left = f64x8::splat(simd, 0.0);
    for count in counts {
        left += load(simd, count);
    }
    let (mut ways, mut scales) = (one, [one; MOST_CARDS + 1]);
    for scale in &mut scales[2..] {
        left -= step;
        ways *= left.max(one);
        *scale = one / ways;
    }

    let flat = sums.as_flattened_mut();
    flat.fill(Lanes::default());
    for block in &program.blocks {
        let scale = scales[block.size];
        match block.sums.len() {
            1 => add_block::<S, 1>(simd, block, products, scale, flat),
            2 => add_block::<S, 2>(simd, block, products, scale, flat),
            3 => add_block::<S, 3>(simd, block, products, scale, flat),
            4 => add_block::<S, 4>(simd, block, products, scale, flat),
            _ => add_block::<S, 5>(simd, block, products, scale, flat),
        }
    }

    // The products count the ways to draw the upcard too.
    for (upcard, count) in counts.iter().enumerate() {
        let scale = one / load(simd, count).max(one);
        for slot in sums.iter_mut() {
            (load(simd, &slot[upcard]) * scale).store_array(&mut slot[upcard].0);
        }
    }
}

#[inline(always)]
fn add_block<S: Simd, const SUMS: usize>(
    simd: S,
    block: &Block,
    products: &[Lanes; MOST_PRODUCTS],
    scale: f64x8<S>,
    sums: &mut [Lanes],
) {
    let mut totals = [f64x8::splat(simd, 0.0); SUMS];
    for (&[small, large], orders) in block.factors.iter().zip(block.orders.as_chunks::<SUMS>().0) {
        let weight = load(simd, &products[usize::from(small) % MOST_PRODUCTS])
            * load(simd, &products[usize::from(large) % MOST_PRODUCTS]);
        for (total, &orders) in totals.iter_mut().zip(orders) {
            *total += weight * orders;
        }
    }
    for (total, &sum) in totals.into_iter().zip(&block.sums) {
        (load(simd, &sums[sum]) + total * scale).store_array(&mut sums[sum].0);
    }
}
