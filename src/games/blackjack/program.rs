//! The dealer's final hands, laid out as a sum for the kernel.
//!
//! A hand's chance depends only on which cards it holds: the number of orders in which the rules
//! let them be drawn, times the ways to pick them, over the ways to pick any so many. That is
//! worked out as two factors which many hands share, few enough to stay in the fastest cache.

use std::collections::BTreeMap;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cards::{HALF, Half, Hand, Rank};
use super::final_hands::{FinalHand, MOST_CARDS};
use super::packed::PackedCards;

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
    Pick(u8, PackedCards),
    /// A pick times a divisor.
    Quotient(PackedCards, u8),
}

impl Factor {
    /// A hand of one card has no cards after the upcard, so its divisor is 1.
    const ONE: Self = Self::Divisor(1);

    fn pick(cards: PackedCards) -> Self {
        match cards.take_lowest() {
            None => Self::ONE,
            Some((rank, rest)) if rest.is_empty() => Self::Left(rank, 0),
            Some(_) => Self::Pick(cards.size(), cards),
        }
    }

    /// The two factors whose product is the chance of one order of a hand.
    fn of_hand(hand: &Hand) -> [Self; 2] {
        let [small, others] = PackedCards::small_and_others(hand.counts);
        let first = if small.is_empty() { Self::Divisor(hand.size) } else { Self::Quotient(small, hand.size) };
        [first, Self::pick(others)]
    }

    /// The two entries whose product this is.
    fn factors(self) -> Option<[Self; 2]> {
        match self {
            Self::Divisor(_) | Self::Left(..) => None,
            Self::Pick(_, cards) => {
                let (lowest, rest) = cards.take_lowest()?;
                Some([Self::pick(rest), Self::Left(lowest, rest.count(lowest))])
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
pub(super) struct TermBlock {
    pub(super) slot: usize,
    pub(super) sums: Vec<usize>,
    /// The indices of each hand's two factors.
    pub(super) factors: Vec<[u16; 2]>,
    /// Each hand's orders, one for each sum.
    pub(super) orders: Vec<f64>,
}

/// The table starts with the divisors for 1 to [`MOST_CARDS`] cards. `left` and `products` follow.
pub(super) struct Program {
    pub(super) half: Half,
    /// A rank, and how many of it have been drawn.
    pub(super) left: Vec<(Rank, f64)>,
    /// The indices of two earlier entries.
    pub(super) products: Vec<[u16; 2]>,
    pub(super) blocks: Vec<TermBlock>,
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
