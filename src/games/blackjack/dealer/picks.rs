//! What the kernels share: shoes in the lanes of a vector, and the ways to pick the dealer's cards from them.
//!
//! The ways to pick a hand are a product over its ranks. The dealer can draw many aces and twos, and few of the rest.
//! So with those two ranks in one factor and the others in a second, 1,677 hands need only some 300 factors, and each
//! of those is an earlier one times the cards left of one rank: 10-5-5 is 10-5 times the fives less one.

use std::hash::Hash;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use rustc_hash::FxHashMap;

use super::{FinalHand, MOST_CARDS, final_hands, reached_hands};
use crate::games::blackjack::vectors::{LANES, Lanes, load};
use crate::games::blackjack::{ACE, Cards, RANKS, Rank, Shoe, Soft17};

/// Up to eight shoes. Each lane does the same operations in the same order, so no figure depends on its neighbours.
#[derive(Default)]
pub struct ShoeLanes {
    pub(crate) counts: [Lanes; RANKS],
    pub(crate) step: Lanes,
}

impl ShoeLanes {
    pub fn of(shoes: impl IntoIterator<Item = Shoe>) -> Self {
        let mut lanes = Self::default();
        for (lane, shoe) in shoes.into_iter().enumerate() {
            lanes.step.0[lane] = shoe.step.into();
            lanes.counts.iter_mut().zip(shoe.counts).for_each(|(lanes, count)| lanes.0[lane] = count.into());
        }
        lanes
    }

    /// Becomes what one shoe has left after each of some sets of cards.
    #[inline(always)]
    pub(crate) fn set_after(&mut self, shoe: &Shoe, sets: impl IntoIterator<Item = Cards>) -> &Self {
        let mut gone = [Cards::NONE; LANES];
        gone.iter_mut().zip(sets).filter(|_| !shoe.is_infinite()).for_each(|(gone, cards)| *gone = cards);
        self.step = Lanes([shoe.step.into(); _]);
        for (rank, counts) in self.counts.iter_mut().enumerate() {
            for (count, gone) in counts.0.iter_mut().zip(gone) {
                *count = (i32::from(shoe.counts[rank]) - gone.count(rank) as i32).into();
            }
        }
        self
    }

    /// Sets each divisor to 1 over the ways to pick as many cards as its index in one order. Gives each shoe's size.
    #[inline(always)]
    pub(crate) fn divisors<S: Simd>(&self, simd: S, divisors: &mut [Lanes]) -> f64x8<S> {
        let (step, one) = (load(simd, &self.step), f64x8::splat(simd, 1.0));
        let (mut size, mut ways) = (f64x8::splat(simd, 0.0), one);
        for count in &self.counts {
            size += load(simd, count);
        }
        // A draw too long for the shoe has a zero pick already, so its ways only need to stay positive.
        let mut left = size;
        for divisor in divisors.iter_mut() {
            left.max(one).store_array(&mut divisor.0);
            ways *= left.max(one);
            left -= step;
        }
        // One division serves all, from the longest draw back.
        let mut share = one / ways;
        for divisor in divisors.iter_mut().rev() {
            share *= load(simd, divisor);
            share.store_array(&mut divisor.0);
        }
        size
    }
}

/// A kernel's factors: 1, then those that the kernel sets itself, then the cards left, and then the products.
pub(crate) struct Table(pub(super) Box<[Lanes; Table::LEN]>);

impl Default for Table {
    /// Made in place: `Box::new` would fill as many pages of the stack first, which a short run notices.
    fn default() -> Self {
        Self(vec![Lanes::default(); Self::LEN].try_into().ok().expect("the vector has that length"))
    }
}

/// Two entries of a [`Table`], as offsets in bytes. Those need neither scaling nor a bounds check.
pub(crate) type Factors = [u16; 2];

fn offsets<const N: usize>(entries: [usize; N]) -> [u16; N] {
    entries.map(|entry| u16::try_from(entry * size_of::<Lanes>()).expect("the table has room"))
}

#[inline(always)]
fn entry_at(offset: u16) -> usize {
    usize::from(offset) / size_of::<Lanes>()
}

impl Table {
    const LEN: usize = (1 << u16::BITS) / size_of::<Lanes>();
    const LEFT: usize = MOST_CARDS * MOST_CARDS;
    const PRODUCTS: usize = Self::LEFT + RANKS * MOST_CARDS;

    #[inline(always)]
    pub(crate) fn get<S: Simd>(&self, simd: S, entry: usize) -> f64x8<S> {
        load(simd, &self.0[entry])
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, entry: usize, factor: f64x8<S>) {
        factor.store_array(&mut self.0[entry].0);
    }

    #[inline(always)]
    pub(crate) fn product<S: Simd>(&self, simd: S, [first, second]: &Factors) -> f64x8<S> {
        self.get(simd, entry_at(*first)) * self.get(simd, entry_at(*second))
    }
}

/// The products that some hands need in a [`Table`].
#[derive(Default)]
pub(crate) struct Picks {
    /// An entry and its two factors, by how many multiplications lead up to it. Taking them in that order keeps each
    /// well after those that it has to wait for.
    products: [Vec<[u16; 3]>; MOST_CARDS + 1],
    entries: FxHashMap<(Cards, usize), usize>,
    pub(crate) most_of_rank: [usize; RANKS],
}

impl Picks {
    /// Their product is the ways to pick these cards in one order, times the entry `scale`, which the kernel sets.
    pub(crate) fn factors(&mut self, cards: Cards, scale: usize) -> Factors {
        let [small, others] = cards.parted(&[ACE, 0]);
        offsets([self.entry(small, scale), self.entry(others, 0)])
    }

    fn entry(&mut self, cards: Cards, scale: usize) -> usize {
        if let Some(&entry) = self.entries.get(&(cards, scale)) {
            return entry;
        }
        let Some((rank, rest)) = cards.take_lowest() else { return scale };
        self.most_of_rank[rank] = self.most_of_rank[rank].max(cards.count(rank));
        let left = Table::LEFT + rank * MOST_CARDS + rest.count(rank);
        let [first, second] = if scale > 0 { [self.entry(cards, 0), scale] } else { [self.entry(rest, 0), left] };
        let entry = Table::PRODUCTS + self.entries.len();
        self.products[rest.size() + scale.min(1)].push(offsets([entry, first, second]));
        *self.entries.entry((cards, scale)).or_insert(entry)
    }

    /// Those of the products that a shoe can deal, and a test of whether it can deal the cards of two factors.
    pub(crate) fn limited_to(&self, shoe: &Shoe) -> (Self, impl Fn(&Factors) -> bool + use<>) {
        let most_of_rank = std::array::from_fn(|rank| self.most_of_rank[rank].min(shoe.counts[rank].into()));
        let mut is_dealt = [true; Table::LEN];
        for (left, most) in is_dealt[Table::LEFT..].chunks_mut(MOST_CARDS).zip(most_of_rank) {
            left[most..].fill(false);
        }
        let mut products = self.products.clone();
        for products in &mut products {
            products.retain(|offsets| {
                let [entry, first, second] = offsets.map(entry_at);
                is_dealt[entry] = is_dealt[first] & is_dealt[second];
                is_dealt[entry]
            });
        }
        let can_deal = move |&[first, second]: &Factors| is_dealt[entry_at(first)] & is_dealt[entry_at(second)];
        (Self { products, entries: FxHashMap::default(), most_of_rank }, can_deal)
    }

    /// Fills the products of up to `most_cards`. Cards of the rank `passed_over` count as if they were not there.
    #[inline(always)]
    pub(crate) fn fill<S: Simd>(
        &self,
        simd: S,
        shoes: &ShoeLanes,
        most_cards: usize,
        passed_over: Option<Rank>,
        table: &mut Table,
    ) {
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        table.set(0, one);
        for (rank, count) in shoes.counts.iter().enumerate() {
            let (mut left, step) =
                if passed_over == Some(rank) { (one, zero) } else { (load(simd, count), load(simd, &shoes.step)) };
            for taken in 0..self.most_of_rank[rank].min(most_cards) {
                table.set(Table::LEFT + rank * MOST_CARDS + taken, left);
                left -= step;
            }
        }
        for products in self.products.iter().take(most_cards) {
            for [entry, factors @ ..] in products {
                table.set(entry_at(*entry), table.product(simd, factors));
            }
        }
    }
}

/// Which of the dealer's hands a kernel sums. The other endings are taken as what is left over.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Summed {
    UpTo21,
    UpTo22,
    All,
    /// The blackjacks, and the hard 12s to 16s from which the dealer can bust. They are a quarter as many as the hands
    /// up to 21, but do not tell the totals apart.
    Stiff,
}

impl Summed {
    /// The fewest that will do, given whether a 22 must be told from the other busts.
    pub fn telling(twenty_two: bool) -> Self {
        if twenty_two { Self::UpTo22 } else { Self::UpTo21 }
    }
}

/// The dealer's hands as a kernel lays them out.
pub(crate) trait Layout {
    /// All that it depends on, but for which hands there are.
    type Key: Hash + Eq + Copy;

    fn new<'a>(hands: impl Iterator<Item = &'a FinalHand>, summed: Summed, key: Self::Key) -> Self;

    /// The same without the hands that a shoe cannot deal.
    fn limited_to(&self, shoe: &Shoe) -> Self;
}

/// A layout for any shoe, and then that for the short shoe in hand.
type WholeAndLimited<L> = (L, Option<L>);

/// Each is made on first use.
pub(crate) struct Layouts<L: Layout> {
    short_shoe: Option<Shoe>,
    made: FxHashMap<(Soft17, Summed, L::Key), WholeAndLimited<L>>,
}

impl<L: Layout> Default for Layouts<L> {
    fn default() -> Self {
        Self { short_shoe: None, made: FxHashMap::default() }
    }
}

impl<L: Layout> Layouts<L> {
    /// Up to this size, so many hands are beyond a shoe that it saves more by layouts of its own than they cost.
    const SHORT: u16 = 100;

    /// Says that, until the next call, all cards come from this shoe.
    pub(crate) fn limit_to(&mut self, shoe: &Shoe) {
        let short_shoe = Some(*shoe).filter(|shoe| !shoe.is_infinite() && shoe.size() <= Self::SHORT);
        if std::mem::replace(&mut self.short_shoe, short_shoe) != short_shoe {
            self.made.values_mut().for_each(|(_, short)| *short = None);
        }
    }

    pub(crate) fn get(&mut self, soft_17: Soft17, summed: Summed, key: L::Key) -> &L {
        let (full, short) = self.made.entry((soft_17, summed, key)).or_insert_with(|| {
            let has_busts = matches!(summed, Summed::UpTo22 | Summed::All);
            let hands = if has_busts { final_hands(soft_17) } else { reached_hands(soft_17) };
            let is_summed = |(hand, _): &&FinalHand| match summed {
                Summed::Stiff => (12..=16).contains(&hand.hard) || hand.is_blackjack(),
                _ => !soft_17.dealer_draws(hand.count()) && (hand.hard <= 22 || summed == Summed::All),
            };
            (L::new(hands.iter().filter(is_summed), summed, key), None)
        });
        match &self.short_shoe {
            Some(shoe) => short.get_or_insert_with(|| full.limited_to(shoe)),
            None => full,
        }
    }
}
