//! Sums and products of the ways to draw cards.

use std::ops::Range;

use super::drawn::{CardsTable, DrawnCards};
use super::nets::{NO_BET, Nets, ONE_HAND, TWO_HANDS};
use super::urn::Urn;

/// Some cards, and for each net win the number of their orders that lead to it.
pub(super) type CardsTerm<const WIDTH: usize> = (DrawnCards, Nets<WIDTH>);

/// A sum of terms. The product of two stands for drawing one's cards and then the other's.
///
/// The constant 1 stands for drawing nothing. It can as well stand for any draws that do not bear
/// on the result, because unseen cards change no chance.
#[derive(Clone, Default)]
pub(super) struct Polynomial<const WIDTH: usize> {
    /// No two terms have the same cards.
    by_size: Vec<Vec<CardsTerm<WIDTH>>>,
}

impl Polynomial<NO_BET> {
    pub(super) fn constant(value: f64) -> Self {
        [(DrawnCards::NOTHING, Nets::only(0, value))].into_iter().collect()
    }
}

impl Polynomial<ONE_HAND> {
    /// Two such hands. It visits each pair of terms once, where a product would in both orders.
    pub(super) fn squared(&self) -> Polynomial<TWO_HANDS> {
        Polynomial::size_by_size(0..2 * self.sizes(), |size, sum| {
            for smaller in 0..=size / 2 {
                for (index, &(cards, nets)) in self.of_size(smaller).iter().enumerate() {
                    let mut partners = self.of_size(size - smaller);
                    if 2 * smaller == size {
                        add_products(sum, (cards, nets), &[(cards, nets)]);
                        partners = &partners[..index];
                    }
                    add_products(sum, (cards, nets.scaled(2.0)), partners);
                }
            }
        })
    }
}

impl<const WIDTH: usize> Polynomial<WIDTH> {
    /// Has `add_terms` sum up one size at a time, so that its table stays in the processor's cache.
    fn size_by_size(sizes: Range<usize>, mut add_terms: impl FnMut(usize, &mut CardsTable<Nets<WIDTH>>)) -> Self {
        let mut sum = CardsTable::default();
        let of_size = |size| {
            sum.clear();
            add_terms(size, &mut sum);
            sum.entries.clone()
        };
        Self::of_terms(sizes.map(of_size).collect())
    }

    fn of_terms(mut by_size: Vec<Vec<CardsTerm<WIDTH>>>) -> Self {
        while by_size.pop_if(|terms| terms.is_empty()).is_some() {}
        Self { by_size }
    }

    /// Every term has fewer cards than this.
    pub(super) fn sizes(&self) -> usize {
        self.by_size.len()
    }

    /// The terms with so many cards.
    pub(super) fn of_size(&self, size: usize) -> &[CardsTerm<WIDTH>] {
        self.by_size.get(size).map_or(&[], Vec::as_slice)
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &CardsTerm<WIDTH>> {
        self.by_size.iter().flatten()
    }

    pub(super) fn times<const OTHER: usize, const BOTH: usize>(&self, other: &Polynomial<OTHER>) -> Polynomial<BOTH> {
        Polynomial::default().plus_product(self, other)
    }

    pub(super) fn plus<const OTHER: usize>(&self, scale: f64, other: &Polynomial<OTHER>) -> Self {
        self.plus_product(&Polynomial::constant(scale), other)
    }

    pub(super) fn plus_product<const A: usize, const B: usize>(
        &self,
        first: &Polynomial<A>,
        second: &Polynomial<B>,
    ) -> Self {
        Self::size_by_size(0..self.sizes().max(first.sizes() + second.sizes()), |size, sum| {
            for &(cards, nets) in self.of_size(size) {
                sum.place(cards, nets);
            }
            for first_size in 0..=size {
                for &term in first.of_size(first_size) {
                    add_products(sum, term, second.of_size(size - first_size));
                }
            }
        })
    }

    /// A shorter polynomial that is worth the same in this urn. It lacks the terms that the urn
    /// cannot deal, and those that weigh no more than `negligible`.
    pub(super) fn trimmed(mut self, urn: &Urn, negligible: f64) -> Self {
        if urn.is_infinite() {
            let shortened = |(cards, nets): &CardsTerm<WIDTH>| {
                let (remembered, weight) = urn.remembered(*cards);
                (remembered, nets.scaled(weight))
            };
            return self.terms().map(shortened).collect();
        }
        for (size, terms) in self.by_size.iter_mut().enumerate() {
            terms.retain(|(cards, nets)| urn.picks(*cards) * urn.per_pick(size) * nets.magnitude() > negligible);
        }
        Self::of_terms(self.by_size)
    }
}

/// Adds one term times each of some others.
#[inline(always)]
fn add_products<const A: usize, const B: usize, const BOTH: usize>(
    sum: &mut CardsTable<Nets<BOTH>>,
    (cards, nets): CardsTerm<A>,
    others: &[CardsTerm<B>],
) {
    for (other_cards, other_nets) in others {
        sum.value(cards.and(*other_cards), Nets::ZERO).add_product(&nets, other_nets);
    }
}

impl<const WIDTH: usize> FromIterator<CardsTerm<WIDTH>> for Polynomial<WIDTH> {
    fn from_iter<Terms: IntoIterator<Item = CardsTerm<WIDTH>>>(terms: Terms) -> Self {
        let mut sum = CardsTable::default();
        for (cards, nets) in terms {
            sum.value(cards, Nets::ZERO).add_scaled(&nets, 1.0);
        }
        let mut by_size = Vec::new();
        for (cards, nets) in sum.entries {
            let size = cards.size();
            by_size.resize_with(by_size.len().max(size + 1), Vec::new);
            by_size[size].push((cards, nets));
        }
        Self { by_size }
    }
}
