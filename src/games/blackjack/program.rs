//! The dealer's final hands, laid out as a sum for the kernel.
//!
//! A hand's chance depends only on which cards it holds: the number of orders in which the rules
//! let them be drawn, times a product of falling factorials. That product is split in two, for the
//! aces, 2s and 3s and for the rest, so that few enough distinct factors remain to stay in cache.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{ACE, Hand, RANKS, Rank, Soft17};

/// The most cards that a dealer's hand can hold.
pub const MOST_CARDS: usize = 13;

/// The sums that one block feeds stay in registers.
pub const MOST_SUMS: usize = 5;

const SMALL_RANKS: [Rank; 3] = [ACE, 0, 1];
const LARGE_RANKS: [Rank; 7] = [2, 3, 4, 5, 6, 7, 8];

/// Long hands have only low upcards, so these make dense blocks.
const UPCARD_SETS: [[Rank; MOST_SUMS]; 2] = [[ACE, 0, 1, 2, 3], [4, 5, 6, 7, 8]];

/// A final hand, and for each upcard the number of orders that draw the rest.
pub type FinalHand = (Hand, [u32; RANKS]);

pub fn final_hands(soft_17: Soft17) -> Vec<FinalHand> {
    let stops = |hand: &Hand| hand.total() > 17 || (hand.total() == 17 && !(hand.is_soft() && soft_17 == Soft17::Hit));
    let mut drawing: Vec<FinalHand> = (0..RANKS)
        .map(|upcard| (Hand::of([upcard]), std::array::from_fn(|other| u32::from(other == upcard))))
        .collect();
    let mut finished = Vec::new();
    while !drawing.is_empty() {
        let mut longer: FxHashMap<Hand, [u32; RANKS]> = FxHashMap::default();
        for (hand, orders) in drawing.drain(..) {
            for rank in 0..RANKS {
                let totals = longer.entry(hand.with(rank)).or_default();
                totals.iter_mut().zip(orders).for_each(|(total, more)| *total += more);
            }
        }
        for entry in longer {
            if stops(&entry.0) { finished.push(entry) } else { drawing.push(entry) }
        }
    }
    // The order of a sum decides its last bits.
    finished.sort_unstable();
    finished
}

/// A product of falling factorials: an earlier one, times the cards of `rank` left after `drawn`.
#[derive(Clone, Copy)]
pub struct Product {
    pub earlier: u16,
    pub rank: u8,
    pub drawn: u8,
}

/// Hands of one size that feed the same sums.
pub struct Block {
    pub size: usize,
    pub sums: Vec<usize>,
    /// Each hand's two products.
    pub factors: Vec<[u16; 2]>,
    /// Each hand's orders, one for each sum.
    pub orders: Vec<f64>,
}

pub struct Program {
    /// Numbered from 1; number 0 is the empty product.
    pub products: Vec<Product>,
    pub blocks: Vec<Block>,
}

impl Program {
    /// Sums each hand that `slot` accepts into sum number `slot × RANKS + upcard`.
    pub fn new(hands: &[FinalHand], slot: impl Fn(&Hand) -> Option<usize>) -> Self {
        let mut program = Self { products: Vec::new(), blocks: Vec::new() };
        let mut numbers = FxHashMap::default();
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (hand, orders) in hands {
            if let Some(slot) = slot(hand) {
                let factors = [&SMALL_RANKS[..], &LARGE_RANKS].map(|ranks| program.product(&mut numbers, hand, ranks));
                groups.entry((hand.size, slot, hand.is_soft())).or_default().push((factors, orders));
            }
        }
        for ((size, slot, _), group) in groups {
            for upcards in UPCARD_SETS {
                let upcards: Vec<Rank> =
                    upcards.into_iter().filter(|&upcard| group.iter().any(|(_, orders)| orders[upcard] > 0)).collect();
                let fed = group.iter().filter(|(_, orders)| upcards.iter().any(|&upcard| orders[upcard] > 0));
                program.blocks.push(Block {
                    size: usize::from(size),
                    sums: upcards.iter().map(|upcard| slot * RANKS + upcard).collect(),
                    factors: fed.clone().map(|(factors, _)| *factors).collect(),
                    orders: fed
                        .flat_map(|(_, orders)| upcards.iter().map(|&upcard| f64::from(orders[upcard])))
                        .collect(),
                });
            }
        }
        program.blocks.retain(|block| !block.sums.is_empty());
        program
    }

    fn product(&mut self, numbers: &mut FxHashMap<(u16, Rank), u16>, hand: &Hand, ranks: &[Rank]) -> u16 {
        let cards = ranks.iter().flat_map(|&rank| (0..hand.counts[rank]).map(move |drawn| (rank, drawn)));
        cards.fold(0, |earlier, (rank, drawn)| {
            *numbers.entry((earlier, rank)).or_insert_with(|| {
                self.products.push(Product { earlier, rank: rank as u8, drawn });
                self.products.len() as u16
            })
        })
    }
}
