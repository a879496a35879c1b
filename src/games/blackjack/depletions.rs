//! Every way in which so many cards can be out of a shoe, by rank.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::{RANKS, Shoe};

/// They are numbered in rising order: by the twos that are out, then by the threes, and so on.
pub(crate) struct Depletions {
    full: Shoe,
    removed: usize,
    /// `ways[rank][cards]`: in how many ways the ranks from this one on can give so many cards.
    ways: Vec<Vec<u128>>,
    /// Past half a shoe, the cards that are left are counted rather than those that are out. The
    /// chances are the same, and the numbers stay within a double's range.
    counts_cards_left: bool,
    /// For each rank, how many sets of its real cards there are of each size.
    sets_by_rank: [Vec<f64>; RANKS],
    /// How many sets of real cards can be out.
    all_sets: f64,
}

impl Depletions {
    /// `removed` must not be more than the shoe holds.
    pub(crate) fn new(full: Shoe, removed: usize) -> Self {
        let (ways, size) = (ways(&full, removed), usize::from(full.size()));
        // So many that they cannot be numbered will be refused, and their chances would take long.
        let can_be_numbered = u64::try_from(ways[0][removed]).is_ok();
        let counted = if can_be_numbered { removed.min(size - removed) } else { 0 };
        let sets_by_rank = full.counts.map(|held| binomials(held.into(), counted));
        let all_sets = binomials(size, counted)[counted];
        Self { full, removed, ways, counts_cards_left: 2 * removed > size, sets_by_rank, all_sets }
    }

    /// How many there are, or `u64::MAX` if there are more.
    pub(crate) fn len(&self) -> u64 {
        self.ways[0][self.removed].try_into().unwrap_or(u64::MAX)
    }

    /// The cards of each rank that are out in one of them, and its chance when they are dealt at random.
    pub(crate) fn get(&self, number: u64) -> ([usize; RANKS], f64) {
        let (mut number, mut still_to_remove) = (u128::from(number), self.removed);
        let (mut out, mut sets) = ([0; RANKS], 1.0);
        for (rank, out) in out.iter_mut().enumerate() {
            // Passes over all those that have fewer of this rank out.
            while let Some(later) = number.checked_sub(self.ways[rank + 1][still_to_remove]) {
                number = later;
                *out += 1;
                still_to_remove -= 1;
            }
            let counted = if self.counts_cards_left { usize::from(self.full.counts[rank]) - *out } else { *out };
            sets *= self.sets_by_rank[rank][counted];
        }
        (out, sets / self.all_sets)
    }
}

fn ways(full: &Shoe, removed: usize) -> Vec<Vec<u128>> {
    let mut ways = vec![vec![0; removed + 1]; RANKS + 1];
    ways[RANKS][0] = 1;
    for rank in (0..RANKS).rev() {
        // This rank gives from none to all of its cards, so each entry sums a window of the next rank's.
        let (held, mut window) = (usize::from(full.counts[rank]), 0);
        for cards in 0..=removed {
            window += ways[rank + 1][cards];
            window -= cards.checked_sub(held + 1).map_or(0, |too_few| ways[rank + 1][too_few]);
            ways[rank][cards] = window;
        }
    }
    ways
}

/// The ways to choose 0, 1, … `most` of `cards`.
fn binomials(cards: usize, most: usize) -> Vec<f64> {
    let (mut all, mut ways) = (Vec::new(), BigUint::one());
    for chosen in 0..=most.min(cards) {
        all.push(ways.to_f64().unwrap_or(f64::INFINITY));
        ways = ways * (cards - chosen) / (chosen + 1);
    }
    all
}
