//! Sums and products of the ways to draw cards.

use std::collections::BTreeMap;

use super::amounts::{Amounts, add_scaled, magnitude};
use crate::games::blackjack::{ACE, Cards, CardsTable, Urn};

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

/// A term's weight in the shoe, its cards, and its weight for each net.
type WeighedTerm<'a> = (f64, Cards, &'a [f64]);

/// A sum of terms. The product of two stands for drawing one's cards and then the other's.
///
/// The constant 1 stands for drawing nothing. It can as well stand for any draws that do not bear on the result,
/// because unseen cards change no chance.
pub(super) struct Polynomial {
    /// How many amounts each term has a weight for: 1 for cards on which nothing is bet, such as the dealer's.
    pub(super) width: usize,
    /// Each term's cards and weights: by its size, and then in rising order of its cards.
    pub(super) by_size: Vec<(Vec<Cards>, Vec<f64>)>,
}

impl Polynomial {
    /// The sum of some cards, each with weights and a multiple of them. It lacks the terms that `urn` cannot deal.
    pub(super) fn new<'a>(width: usize, urn: &Urn, terms: impl IntoIterator<Item = (Cards, &'a [f64], f64)>) -> Self {
        let (mut sum, mut sums) = (Self { width, by_size: Vec::new() }, Terms::default());
        for (cards, weights, multiple) in terms {
            let (cards, share) = urn.remembered(cards);
            add_scaled(sums.of(cards, width), weights, multiple * share);
        }
        sum.take(&mut sums, urn, 0.0);
        sum
    }

    /// Takes in terms that come after its own, but for those that weigh no more than `negligible`.
    fn take(&mut self, terms: &mut Terms, urn: &Urn, negligible: f64) {
        let all = terms.cards.entries.iter().map(|(cards, ())| *cards).zip(terms.weights.chunks_exact(self.width));
        let counts =
            |&(cards, weights): &(Cards, &[f64])| weight(urn, cards, weights) * urn.per_pick(cards.size()) > negligible;
        let mut kept = Vec::from_iter(all.filter(counts));
        kept.sort_unstable_by_key(|(cards, _)| *cards);
        for (cards, weights) in kept {
            self.by_size.resize_with(self.by_size.len().max(cards.size() + 1), Default::default);
            let (all_cards, all_weights) = &mut self.by_size[cards.size()];
            all_cards.push(cards);
            all_weights.extend_from_slice(weights);
        }
        terms.cards.clear();
        terms.weights.clear();
    }

    /// The terms with so many cards.
    #[inline(always)]
    pub(super) fn of_size(&self, size: usize) -> impl Iterator<Item = (Cards, &[f64])> {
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
        // Terms with one size and one number of aces are summed together, so that their table stays in the processor's cache.
        let (own_kinds, other_kinds, mut pairs) = (self.kinds(urn), other.kinds(urn), BTreeMap::<_, Vec<_>>::new());
        for ([size, aces], terms) in &own_kinds {
            for ([other_size, other_aces], others) in &other_kinds {
                pairs.entry([size + other_size, aces + other_aces]).or_default().push((terms, others));
            }
        }
        let width = if other.width == 1 { self.width } else { amounts.of_two_hands };
        let (mut product, mut sums) = (Self { width, by_size: Vec::new() }, Terms::default());
        for ([size, _], pairs) in pairs {
            for (terms, others) in pairs {
                for &(other_weight, other_cards, other_weights) in others {
                    // Two sets together can be picked in no more ways than each on its own.
                    let share = 10.0 * other_weight * urn.per_pick(size);
                    for (_, cards, weights) in terms.iter().take_while(|(weight, ..)| weight * share > negligible) {
                        match (sums.of(cards.and(other_cards), width), other_weights) {
                            (sums, [orders]) => add_scaled(sums, weights, *orders),
                            (sums, _) => amounts.add_product(sums, other_weights, weights, 1.0),
                        }
                    }
                }
            }
            product.take(&mut sums, urn, negligible);
        }
        product
    }

    /// Its terms by their size and their aces, the heaviest first.
    fn kinds(&self, urn: &Urn) -> BTreeMap<[usize; 2], Vec<WeighedTerm<'_>>> {
        let mut kinds = BTreeMap::<_, Vec<(f64, _, _)>>::new();
        for (cards, weights) in self.terms() {
            kinds.entry([cards.size(), cards.count(ACE)]).or_default().push((
                weight(urn, cards, weights),
                cards,
                weights,
            ));
        }
        kinds.values_mut().for_each(|terms| terms.sort_by(|first, second| second.0.total_cmp(&first.0)));
        kinds
    }
}

/// What a term weighs, but for the divisor of its size.
fn weight(urn: &Urn, cards: Cards, weights: &[f64]) -> f64 {
    urn.picks(cards) * magnitude(weights)
}
