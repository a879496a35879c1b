//! Every shoe with so many cards out, numbered in rising order, or a seeded sample of them.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::games::blackjack::{RANKS, Shoe};
use crate::play::Seed;
use crate::play::cards::{Pack, rank};
use crate::value::Value;

pub struct Shoes {
    full: Shoe,
    removed: usize,
    listing: Listing,
}

enum Listing {
    Every {
        /// In how many ways the ranks from each on can give each number of cards.
        ways: Vec<Vec<u128>>,
        /// How many sets of real cards there are of each size: of a plain rank, of tens, and of the
        /// whole shoe. Past half a shoe it is the cards left that are counted, to keep these small.
        sets: [Vec<f64>; 3],
    },
    Sample(u64, Seed),
}

impl Shoes {
    /// `removed` must not be more than the shoe holds.
    pub fn new(decks: u16, removed: usize, sample: Option<(u64, u64)>) -> Self {
        let full = Shoe::decks(decks);
        let listing = match sample {
            Some((count, seed)) => Listing::Sample(count, Seed::new(seed).and("shoes")),
            None => {
                let ways = ways(&full, removed);
                let fewer = if u64::try_from(ways[0][removed]).is_ok() {
                    removed.min(usize::from(full.size()) - removed)
                } else {
                    0
                };
                Listing::Every {
                    ways,
                    sets: [4 * decks, 16 * decks, 52 * decks].map(|cards| binomials(cards.into(), fewer)),
                }
            }
        };
        Self { full, removed, listing }
    }

    pub fn len(&self) -> u64 {
        match &self.listing {
            Listing::Every { ways, .. } => ways[0][self.removed].try_into().unwrap_or(u64::MAX),
            Listing::Sample(count, _) => *count,
        }
    }

    pub fn is_sample(&self) -> bool {
        matches!(self.listing, Listing::Sample(..))
    }

    /// Appends the cards removed of each rank and, unless sampled, the shoe's chance.
    pub fn push(&self, number: u64, out: &mut Vec<Value>) {
        let mut removed = [0; RANKS];
        let mut chance = None;
        match &self.listing {
            Listing::Sample(_, seed) => {
                let mut pack = Pack::new(&self.full, &[], seed.stream(&[number as usize]));
                (0..self.removed).for_each(|_| removed[rank(pack.deal())] += 1);
            }
            Listing::Every { ways, sets: [plain, tens, all] } => {
                let (mut number, mut left, mut real_sets) = (u128::from(number), self.removed, 1.0);
                let counts_left = 2 * self.removed > usize::from(self.full.size());
                for (rank, out) in removed.iter_mut().enumerate() {
                    while number >= ways[rank + 1][left] {
                        number -= ways[rank + 1][left];
                        (*out, left) = (*out + 1, left - 1);
                    }
                    let held = usize::from(self.full.counts[rank]);
                    let sets = if held > usize::from(self.full.counts[0]) { tens } else { plain };
                    real_sets *= sets[if counts_left { held - *out } else { *out }];
                }
                chance = Some(Value::Real((real_sets / all[all.len() - 1]).to_bits()));
            }
        }
        out.extend(removed.map(|cards| Value::whole(cards as i64)).into_iter().chain(chance));
    }
}

fn ways(full: &Shoe, removed: usize) -> Vec<Vec<u128>> {
    let mut ways = vec![vec![0; removed + 1]; RANKS + 1];
    ways[RANKS][0] = 1;
    for rank in (0..RANKS).rev() {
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
    let mut ways = BigUint::one();
    (0..=most.min(cards))
        .map(|chosen| {
            let rounded = ways.to_f64().unwrap_or(f64::INFINITY);
            ways = &ways * (cards - chosen) / (chosen + 1);
            rounded
        })
        .collect()
}
