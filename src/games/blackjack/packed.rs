//! Some of the dealer's cards in one word, to name the factors of a kernel's sum.

use super::cards::{ACE, RANKS, Rank};

/// The dealer can draw many aces and twos, and few of the rest. With these two ranks in one factor
/// and the others in another, each kind of factor has only a few hundred values.
const SMALL_RANKS: [Rank; 2] = [ACE, 0];

const BITS_PER_COUNT: usize = 4;

/// Fewer than 16 cards of each rank.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct PackedCards(u64);

impl PackedCards {
    /// The aces and twos among these counts, and the other cards.
    pub(super) fn small_and_others(counts: [u8; RANKS]) -> [Self; 2] {
        let of_rank = |rank: Rank| u64::from(counts[rank]) << (BITS_PER_COUNT * rank);
        let (small, all): (u64, u64) = (SMALL_RANKS.map(of_rank).iter().sum(), (0..RANKS).map(of_rank).sum());
        [Self(small), Self(all - small)]
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn count(self, rank: Rank) -> u8 {
        (self.0 >> (BITS_PER_COUNT * rank)) as u8 % (1 << BITS_PER_COUNT)
    }

    pub(super) fn size(self) -> u8 {
        (0..RANKS).map(|rank| self.count(rank)).sum()
    }

    /// The lowest card, unless there is none, and the rest.
    pub(super) fn take_lowest(self) -> Option<(Rank, Self)> {
        let rank = self.0.trailing_zeros() as Rank / BITS_PER_COUNT;
        (!self.is_empty()).then(|| (rank, Self(self.0 - (1 << (BITS_PER_COUNT * rank)))))
    }
}
