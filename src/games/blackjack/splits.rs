//! A split pair as a polynomial, which makes resplits exact.
//!
//! With a fixed strategy the order of the draws does not matter, so the second cards can be dealt first. Write `A` for
//! a hand with any second card, `U` for one whose second card is no pair card, and `p` for one more pair card. While
//! there is room for another hand, each second card is a `p` or starts a `U`. After that every hand is an `A`.
//!
//! | most hands | polynomial |
//! |---|---|
//! | 2 | `A²` |
//! | 3 | `U² + p·A²(A + U)` |
//! | 4 | `U² + 2p·U³ + p²·A²(A² + 2AU + 2U²)` |
//!
//! A hand whose result does not matter can be replaced by the chance that it exists: 1 for an `A`, and `1 − p` for a
//! `U`. So the mean of `U²` is `2·U·(1 − p)`: twice a `U`, less twice a `U` with one more pair card out of the shoe.

use num_integer::binomial;

/// The most pair cards that are ever out of a split hand's shoe, beside the two of the deal.
pub const MOST_PAIR_CARDS: usize = 4;

/// A kind of hand in a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SplitFactor {
    /// Whether it is the first hand, which keeps the player's bet in a free split.
    pub is_first: bool,
    /// Whether it is a `U`, rather than an `A`.
    pub is_unpaired: bool,
}

/// One product of the polynomial: `times · p^pair_cards · A^any_hands · U^unpaired_hands`.
#[derive(Clone, Copy, Debug)]
pub struct SplitProduct {
    pub times: i32,
    pub pair_cards: usize,
    pub any_hands: usize,
    pub unpaired_hands: usize,
}

impl SplitProduct {
    /// The products for 2 to 4 hands at most. The one with two hands comes first.
    pub fn all(most_hands: usize) -> &'static [Self] {
        const fn product(times: i32, pair_cards: usize, any_hands: usize, unpaired_hands: usize) -> SplitProduct {
            SplitProduct { times, pair_cards, any_hands, unpaired_hands }
        }
        const BY_MOST_HANDS: [&[SplitProduct]; 3] = [
            &[product(1, 0, 2, 0)],
            &[product(1, 0, 0, 2), product(1, 1, 3, 0), product(1, 1, 2, 1)],
            &[product(1, 0, 0, 2), product(2, 1, 0, 3), product(1, 2, 4, 0), product(2, 2, 3, 1), product(2, 2, 2, 2)],
        ];
        BY_MOST_HANDS[most_hands - 2]
    }

    /// How many of its hands are of this kind. Hands are played in turn, so the first is a `U` if any is.
    pub fn hands(&self, kind: SplitFactor) -> usize {
        let first = usize::from(kind.is_unpaired == (self.unpaired_hands > 0));
        let all = if kind.is_unpaired { self.unpaired_hands } else { self.any_hands };
        if kind.is_first { first } else { all - first }
    }

    /// Picks hands of these kinds in every order, and lets the others be anything. This is the multiple of
    /// `p^pair_cards` in what that leaves: the polynomial's derivative by those kinds, at `A = 1` and `U = 1 − p`.
    pub fn beside(products: &[Self], picked: &[SplitFactor], pair_cards: usize) -> f64 {
        let of_product = |product: &Self| {
            let mut ways = product.times;
            for (index, kind) in picked.iter().enumerate() {
                let taken = picked[..index].iter().filter(|earlier| *earlier == kind).count();
                ways *= product.hands(*kind).saturating_sub(taken) as i32;
            }
            let unpicked = product.unpaired_hands.checked_sub(picked.iter().filter(|kind| kind.is_unpaired).count())?;
            let subtracted = pair_cards.checked_sub(product.pair_cards)?;
            Some(ways * (-1_i32).pow(subtracted as u32) * binomial(unpicked, subtracted) as i32)
        };
        products.iter().filter_map(of_product).sum::<i32>().into()
    }
}
