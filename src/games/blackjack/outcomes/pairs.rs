//! Two hands of a split, one finish with another, against all the dealer's endings at once.
//!
//! A hand is written as "anything, for a net of 0" plus a change, whose weights sum to 0. This file
//! sums the products of up to two such changes. That is all there is to a split into two hands. It
//! is also all that bears on the mean and mean square of any split's net, since a product of three
//! changes adds nothing to either.

use std::collections::BTreeMap;

use super::dealer::{ByEnding, DealerDraws, DealerEnding};
use super::drawn::{CardsTable, DrawnCards};
use super::hands::{Showing, SplitHand};
use super::nets::{FOUR_HANDS, Nets, ONE_HAND};
use super::urn::Urn;

/// A figure for each thing that one factor of a product can be: no change, that of a hand with any
/// second card, and that of a hand with an unpaired one.
type ByFactor = [f64; 3];

/// How many times each product of two factors counts. It is symmetric.
pub(super) type Multiples = [ByFactor; 3];

/// What a term does to a hand's net.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TermEffect {
    Nothing,
    /// Whatever is drawn, the hand has the showing with the most finishes. So those need no terms.
    Usual(Showing),
    Corrected {
        usual: Showing,
        to: Showing,
    },
}

impl TermEffect {
    fn nets(self, dealer: DealerEnding) -> Nets<ONE_HAND> {
        match self {
            Self::Nothing => Nets::only(0, 1.0),
            Self::Usual(usual) => Nets::change(0, usual.net(dealer)),
            Self::Corrected { usual, to } => Nets::change(usual.net(dealer), to.net(dealer)),
        }
    }
}

/// The terms with one effect: their cards, and their orders in each factor.
type AlikeTerms = (TermEffect, Vec<(DrawnCards, ByFactor)>);

/// Every pair of terms of a split's hands.
pub(super) struct TermPairs {
    terms: Vec<AlikeTerms>,
    /// The cards of two terms together. Many pairs have the same, and so share the dealer's chances.
    sets: Vec<DrawnCards>,
    /// Each pair's place among the sets, in the order in which the pairs are visited.
    places: Vec<u32>,
}

impl TermPairs {
    pub(super) fn new(urn: &Urn, any: &SplitHand, unpaired: Option<&SplitHand>) -> Self {
        let terms = terms_by_effect(urn, any, unpaired);
        let (mut sets, mut places) = (CardsTable::default(), Vec::new());
        for ((_, first_terms), (_, second_terms)) in each_pair(&terms) {
            for (first, _) in first_terms {
                places.extend(second_terms.iter().map(|(second, _)| sets.place(first.and(*second), ()) as u32));
            }
        }
        Self { terms, sets: sets.entries.iter().map(|(cards, ())| *cards).collect(), places }
    }

    /// The weight of each net when two factors, and then the dealer, draw from `urn`.
    pub(super) fn nets(&self, urn: &Urn, dealer: &DealerDraws, multiples: &Multiples) -> Nets<FOUR_HANDS> {
        let chances = dealer.chances_after(urn, &self.sets);
        let (mut total, mut places) = (Nets::ZERO, self.places.iter());
        for ((first_effect, first_terms), (second_effect, second_terms)) in each_pair(&self.terms) {
            let mut sums = ByEnding::default();
            for (_, first_orders) in first_terms {
                let counted = multiples.map(|multiples| dot(&multiples, first_orders));
                for ((_, second_orders), &place) in second_terms.iter().zip(&mut places) {
                    let orders = dot(&counted, second_orders);
                    for (sum, chance) in sums.iter_mut().zip(&chances[place as usize]) {
                        *sum += orders * chance;
                    }
                }
            }
            let either_way_round = if first_effect == second_effect { 1.0 } else { 2.0 };
            for &ending in &dealer.endings {
                let first_nets = first_effect.nets(ending).scaled(either_way_round * sums[ending.index()]);
                total.add_product(&first_nets, &second_effect.nets(ending));
            }
        }
        total
    }
}

/// Each item with itself, and with each earlier one.
fn each_pair<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    (0..items.len()).flat_map(move |later| items[..=later].iter().map(move |earlier| (&items[later], earlier)))
}

#[inline(always)]
fn dot(first: &ByFactor, second: &ByFactor) -> f64 {
    first[0] * second[0] + first[1] * second[1] + first[2] * second[2]
}

fn terms_by_effect(urn: &Urn, any: &SplitHand, unpaired: Option<&SplitHand>) -> Vec<AlikeTerms> {
    let mut terms = BTreeMap::<TermEffect, CardsTable<ByFactor>>::new();
    let mut add = |effect, factor: usize, cards, orders: f64| {
        let (cards, weight) = urn.remembered(cards);
        terms.entry(effect).or_default().value(cards, ByFactor::default())[factor] += orders * weight;
    };
    add(TermEffect::Nothing, 0, DrawnCards::NOTHING, 1.0);
    let usual = any.usual_showing();
    for (factor, hand) in (1..).zip([any].into_iter().chain(unpaired)) {
        for &(cards, orders) in &hand.anything {
            add(TermEffect::Usual(usual), factor, cards, orders);
        }
        for finish in hand.finishes.iter().filter(|finish| finish.showing != usual) {
            add(TermEffect::Corrected { usual, to: finish.showing }, factor, finish.drawn, finish.orders);
        }
    }
    terms.into_iter().map(|(effect, terms)| (effect, terms.entries)).collect()
}
