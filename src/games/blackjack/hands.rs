//! Every hand that a player can hold without busting, numbered so that drawing only counts up.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Hand, RANKS, Rank};

pub static HANDS: LazyLock<Hands> = LazyLock::new(Hands::new);

pub struct Hands {
    pub all: Vec<Hand>,
    /// The hand after drawing each rank, or 0 for a bust: the empty hand follows no other.
    next: Vec<[u16; RANKS]>,
}

impl Hands {
    fn new() -> Self {
        let (mut all, mut next) = (vec![Hand::default()], Vec::new());
        let mut numbers = FxHashMap::default();
        while let Some(&hand) = all.get(next.len()) {
            next.push(std::array::from_fn(|rank| match hand.with(rank) {
                longer if longer.hard > 21 => 0,
                longer => *numbers.entry(longer).or_insert_with(|| {
                    all.push(longer);
                    all.len() as u16 - 1
                }),
            }));
        }
        Self { all, next }
    }

    /// The hand after a draw, unless it busts.
    #[inline(always)]
    pub fn after(&self, hand: usize, rank: Rank) -> Option<usize> {
        Some(usize::from(self.next[hand][rank])).filter(|&longer| longer != 0)
    }

    pub fn of(&self, cards: impl IntoIterator<Item = Rank>) -> Option<usize> {
        cards.into_iter().try_fold(0, |hand, rank| self.after(hand, rank))
    }
}
