//! Sums and products of the ways to draw cards.

use super::amounts::{Amounts, add_scaled, magnitude};
use crate::games::blackjack::{Cards, CardsTable, Urn};

/// Terms with no two alike. Each is some cards, and for each net win the number of their orders that lead to it.
#[derive(Default)]
struct Terms {
    cards: CardsTable<()>,
    weights: Vec<f64>,
}

impl Terms {
    /// The weights of these cards, which are added if they are new.
    #[inline(always)]
    fn of(&mut self, cards: Cards, width: usize) -> &mut [f64] {
        let start = self.cards.place(cards, ()) * width;
        if start == self.weights.len() {
            self.weights.resize(start + width, 0.0);
        }
        &mut self.weights[start..start + width]
    }
}

/// A sum of terms. The product of two stands for drawing one's cards and then the other's.
///
/// The constant 1 stands for drawing nothing. It can as well stand for any draws that do not bear on the result,
/// because unseen cards change no chance.
pub(super) struct Polynomial {
    /// How many amounts each term has a weight for: 1 for cards on which nothing is bet, such as the dealer's.
    pub(super) width: usize,
    /// Each term's cards and weights, by its size.
    pub(super) by_size: Vec<(Vec<Cards>, Vec<f64>)>,
}

impl Polynomial {
    /// The sum of some cards, each with weights and a multiple of them. It lacks the terms that `urn` cannot deal.
    pub(super) fn new<'a>(width: usize, urn: &Urn, terms: impl IntoIterator<Item = (Cards, &'a [f64], f64)>) -> Self {
        let mut by_size = Vec::new();
        for (cards, weights, multiple) in terms {
            let (cards, weight) = urn.remembered(cards);
            by_size.resize_with(by_size.len().max(cards.size() + 1), Terms::default);
            add_scaled(by_size[cards.size()].of(cards, width), weights, multiple * weight);
        }
        let mut sum = Self { width, by_size: Vec::new() };
        by_size.iter().for_each(|terms| sum.add_size(terms, urn, 0.0));
        sum
    }

    /// Adds the terms of the next size, but for those that weigh no more than `negligible`.
    fn add_size(&mut self, terms: &Terms, urn: &Urn, negligible: f64) {
        let (mut kept, per_pick) = ((Vec::new(), Vec::new()), urn.per_pick(self.by_size.len()));
        for (&(cards, ()), weights) in terms.cards.entries.iter().zip(terms.weights.chunks_exact(self.width)) {
            if urn.picks(cards) * per_pick * magnitude(weights) > negligible {
                kept.0.push(cards);
                kept.1.extend_from_slice(weights);
            }
        }
        self.by_size.push(kept);
    }

    /// The terms with so many cards.
    #[inline(always)]
    pub(super) fn of_size(&self, size: usize) -> impl Iterator<Item = (Cards, &[f64])> + Clone {
        let (cards, weights) = self.by_size.get(size).map_or((&[][..], &[][..]), |(cards, weights)| (cards, weights));
        cards.iter().copied().zip(weights.chunks_exact(self.width))
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = (Cards, &[f64])> {
        (0..self.by_size.len()).flat_map(|size| self.of_size(size))
    }

    /// This and a multiple of another that is no wider.
    pub(super) fn plus(&self, scale: f64, other: &Self, urn: &Urn) -> Self {
        let own = self.terms().map(|(cards, weights)| (cards, weights, 1.0));
        Self::new(self.width, urn, own.chain(other.terms().map(|(cards, weights)| (cards, weights, scale))))
    }

    /// The product of two single hands, or of some hands and the dealer. It lacks the terms that weigh no more than
    /// `negligible`, and the pairs of terms that cannot weigh a tenth of that.
    pub(super) fn times(&self, other: &Self, amounts: &Amounts, urn: &Urn, negligible: f64) -> Self {
        let heaviest_first = |size| {
            let weighed = |(cards, weights)| (urn.picks(cards) * magnitude(weights), cards, weights);
            let mut terms: Vec<(f64, Cards, &[f64])> = self.of_size(size).map(weighed).collect();
            terms.sort_by(|first, second| second.0.total_cmp(&first.0));
            terms
        };
        let by_size: Vec<_> = (0..self.by_size.len()).map(heaviest_first).collect();
        let width = if other.width == 1 { self.width } else { amounts.of_two_hands };
        let (mut product, mut sums) = (Self { width, by_size: Vec::new() }, Terms::default());
        // One size is summed at a time, so that its table stays in the processor's cache.
        for size in 0..self.by_size.len() + other.by_size.len() {
            for (own_size, terms) in by_size.iter().enumerate().take(size + 1) {
                for (other_cards, other_weights) in other.of_size(size - own_size) {
                    // Two sets together can be picked in no more ways than each on its own.
                    let share = 10.0 * urn.picks(other_cards) * magnitude(other_weights) * urn.per_pick(size);
                    for (_, cards, weights) in terms.iter().take_while(|(weight, ..)| weight * share > negligible) {
                        match (sums.of(cards.and(other_cards), width), other_weights) {
                            (sums, [orders]) => add_scaled(sums, weights, *orders),
                            (sums, _) => amounts.add_product(sums, other_weights, weights, 1.0),
                        }
                    }
                }
            }
            product.add_size(&sums, urn, negligible);
            sums.cards.clear();
            sums.weights.clear();
        }
        while product.by_size.pop_if(|(cards, _)| cards.is_empty()).is_some() {}
        product
    }
}
