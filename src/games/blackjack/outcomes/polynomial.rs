//! Sums and products of the ways to draw cards.

use super::amounts::{Amounts, add_scaled, magnitude};
use crate::games::blackjack::{Cards, CardsTable, Urn};

/// Terms with no two alike. Each is some cards, and for each net win the number of their orders that lead to it.
#[derive(Clone, Default)]
struct Terms {
    cards: Vec<Cards>,
    weights: Vec<f64>,
}

/// Terms that are being added up.
struct TermSums {
    width: usize,
    places: CardsTable<()>,
    weights: Vec<f64>,
}

impl TermSums {
    fn new(width: usize) -> Self {
        Self { width, places: CardsTable::default(), weights: Vec::new() }
    }

    #[inline(always)]
    fn of(&mut self, cards: Cards) -> &mut [f64] {
        let start = self.places.place(cards, ()) * self.width;
        if start == self.weights.len() {
            self.weights.resize(start + self.width, 0.0);
        }
        &mut self.weights[start..start + self.width]
    }

    /// Takes the terms out, and keeps the memory.
    fn take(&mut self) -> Terms {
        let cards = self.places.entries.iter().map(|(cards, ())| *cards).collect();
        self.places.clear();
        Terms { cards, weights: self.weights.drain(..).collect() }
    }
}

/// A sum of terms. The product of two stands for drawing one's cards and then the other's.
///
/// The constant 1 stands for drawing nothing. It can as well stand for any draws that do not bear on the result,
/// because unseen cards change no chance.
#[derive(Clone)]
pub(super) struct Polynomial {
    /// How many amounts each term has a weight for: 1 for cards on which nothing is bet, such as the dealer's.
    pub(super) width: usize,
    by_size: Vec<Terms>,
}

impl Polynomial {
    /// The sum of some cards, each with weights and a multiple of them.
    pub(super) fn new<'a>(width: usize, terms: impl IntoIterator<Item = (Cards, &'a [f64], f64)>) -> Self {
        let mut by_size = Vec::new();
        for (cards, weights, scale) in terms {
            by_size.resize_with(by_size.len().max(cards.size() + 1), || TermSums::new(width));
            add_scaled(by_size[cards.size()].of(cards), weights, scale);
        }
        Self { width, by_size: by_size.iter_mut().map(TermSums::take).collect() }
    }

    /// Has `add_terms` sum up one size at a time, so that its table stays in the processor's cache.
    fn size_by_size(width: usize, sizes: usize, mut add_terms: impl FnMut(usize, &mut TermSums)) -> Self {
        let mut sums = TermSums::new(width);
        let of_size = |size| {
            add_terms(size, &mut sums);
            sums.take()
        };
        let mut by_size: Vec<Terms> = (0..sizes).map(of_size).collect();
        while by_size.pop_if(|terms| terms.cards.is_empty()).is_some() {}
        Self { width, by_size }
    }

    /// Every term has fewer cards than this.
    pub(super) fn sizes(&self) -> usize {
        self.by_size.len()
    }

    /// The terms with so many cards.
    #[inline(always)]
    pub(super) fn of_size(&self, size: usize) -> impl Iterator<Item = (Cards, &[f64])> + Clone {
        let (cards, weights) =
            self.by_size.get(size).map_or((&[][..], &[][..]), |terms| (&terms.cards, &terms.weights));
        cards.iter().copied().zip(weights.chunks_exact(self.width))
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = (Cards, &[f64])> {
        (0..self.sizes()).flat_map(|size| self.of_size(size))
    }

    /// This and a multiple of another that is no wider.
    pub(super) fn plus(&self, scale: f64, other: &Self) -> Self {
        let own = self.terms().map(|(cards, weights)| (cards, weights, 1.0));
        Self::new(self.width, own.chain(other.terms().map(|(cards, weights)| (cards, weights, scale))))
    }

    /// The product of two single hands.
    pub(super) fn times(&self, other: &Self, amounts: &Amounts) -> Self {
        Self::size_by_size(amounts.of_two_hands, self.sizes() + other.sizes(), |size, sums| {
            for own_size in 0..=size {
                for (cards, weights) in self.of_size(own_size) {
                    for (other_cards, other_weights) in other.of_size(size - own_size) {
                        amounts.add_product(sums.of(cards.and(other_cards)), weights, other_weights, 1.0);
                    }
                }
            }
        })
    }

    /// The product with the dealer's draws, but for the pairs of terms that cannot weigh more than `negligible`.
    pub(super) fn times_dealer(&self, dealer: &Self, urn: &Urn, negligible: f64) -> Self {
        let heaviest_first = |size| {
            let weighed = |(cards, weights)| (urn.picks(cards) * magnitude(weights), cards, weights);
            let mut terms: Vec<(f64, Cards, &[f64])> = self.of_size(size).map(weighed).collect();
            terms.sort_by(|first, second| second.0.total_cmp(&first.0));
            terms
        };
        let by_size: Vec<_> = (0..self.sizes()).map(heaviest_first).collect();
        Self::size_by_size(self.width, self.sizes() + dealer.sizes(), |size, sums| {
            for (own_size, terms) in by_size.iter().enumerate().take(size + 1) {
                for (drawn, orders) in dealer.of_size(size - own_size) {
                    // Two sets together can be picked in no more ways than each on its own.
                    let share = urn.picks(drawn) * orders[0].abs() * urn.per_pick(size);
                    for (_, cards, weights) in terms.iter().take_while(|(weight, ..)| weight * share > negligible) {
                        add_scaled(sums.of(cards.and(drawn)), weights, orders[0]);
                    }
                }
            }
        })
    }

    /// A shorter polynomial that is worth the same in this urn. It lacks the terms that the urn cannot deal, and those
    /// that weigh no more than `negligible`.
    pub(super) fn trimmed(mut self, urn: &Urn, negligible: f64) -> Self {
        if urn.is_infinite() {
            let shortened = |(cards, weights)| {
                let (remembered, scale) = urn.remembered(cards);
                (remembered, weights, scale)
            };
            return Self::new(self.width, self.terms().map(shortened));
        }
        for size in 0..self.sizes() {
            let mut kept = Terms::default();
            for (cards, weights) in self.of_size(size) {
                if urn.picks(cards) * urn.per_pick(size) * magnitude(weights) > negligible {
                    kept.cards.push(cards);
                    kept.weights.extend(weights);
                }
            }
            self.by_size[size] = kept;
        }
        while self.by_size.pop_if(|terms| terms.cards.is_empty()).is_some() {}
        self
    }
}
