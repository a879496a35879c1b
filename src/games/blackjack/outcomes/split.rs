//! A split pair's net win, from the products of [`SplitProduct`].
//!
//! A hand is written as "anything, for a net of 0" plus a change, whose weights sum to 0. The products of up to two
//! changes are summed pair by pair, against all the dealer's endings at once. That is all there is to a split into two
//! hands. It is also all that bears on the mean and mean square of any split's net, since a product of three changes
//! adds nothing to either. Three and four hands are multiplied out, one ending at a time.

use std::collections::BTreeMap;

use super::amounts::{Amounts, Nets, add_scaled};
use super::hands::{ByEnding, DealerDraws, Showing, SplitHand};
use super::joint::joint;
use super::polynomial::Polynomial;
use crate::games::blackjack::{
    Cards, CardsTable, Dealer, DealerEnding, Game, MOST_PAIR_CARDS, Rank, Shoe, SplitFactor, SplitProduct, Urn,
};

/// A term with no greater chance in the whole round is left out. There are some millions of terms, most of them far
/// lighter, so all that is left out comes to about 2e-15.
const NEGLIGIBLE_CHANCE: f64 = 1e-19;

/// A pair that is split against an upcard.
pub(super) struct SplitPair {
    pub(super) most_hands: usize,
    /// The chance of the deal and of so many more pair cards, and what they leave, for as long as the shoe has them.
    after_pair_cards: Vec<(f64, Urn)>,
    /// With any second card and with an unpaired one: of the later hands, and then of the first if its stake differs.
    hands: Vec<SplitHand>,
}

/// Every kind of hand, in the order of [`SplitPair::hands`].
const KINDS: [SplitFactor; 4] = [
    SplitFactor { is_first: false, is_unpaired: false },
    SplitFactor { is_first: false, is_unpaired: true },
    SplitFactor { is_first: true, is_unpaired: false },
    SplitFactor { is_first: true, is_unpaired: true },
];

impl SplitPair {
    /// `chance` is that of the deal, and `shoe` lacks the upcard and one card of the pair.
    pub(super) fn new(game: &Game, upcard: Rank, pair: Rank, chance: f64, shoe: Shoe) -> Self {
        let (most_hands, stakes) = (game.setup.rules.most_hands(pair), game.setup.rules.split_stakes(pair));
        let one_more = |&(chance, left): &(f64, Shoe)| Some((chance * left.chance(pair), left.without(pair, 1)?));
        let shoes = std::iter::successors(shoe.without(pair, 1).map(|left| (chance, left)), one_more);
        let shoes = shoes.take(if most_hands == 2 { 1 } else { 1 + MOST_PAIR_CARDS });
        let hand = |kind: &SplitFactor| {
            SplitHand::new(game, &shoe, upcard, pair, stakes[usize::from(!kind.is_first)], kind.is_unpaired)
        };
        Self {
            most_hands,
            after_pair_cards: shoes.map(|(chance, left)| (chance, Urn::new(&left))).collect(),
            hands: KINDS.iter().filter(|kind| !kind.is_first || stakes[0] != stakes[1]).map(hand).collect(),
        }
    }

    /// About how many terms one of its hands has.
    pub(super) fn terms(&self) -> f64 {
        let hand = &self.hands[0];
        (1 + hand.finishes.values().map(Vec::len).sum::<usize>() - hand.finishes[hand.usual_showing()].len()) as f64
    }

    /// The chance of each net, jointly with the deal, with the pair being split again and with one dealer's ending.
    pub(super) fn more_hands(&self, amounts: &Amounts, dealer: &DealerDraws, ending: DealerEnding) -> Nets {
        let mut total = amounts.zeros();
        for (resplits, (chance, urn)) in (1..self.most_hands - 1).zip(&self.after_pair_cards[1..]) {
            let negligible = NEGLIGIBLE_CHANCE / chance;
            let times = |first: &Polynomial, second: &Polynomial| first.times(second, amounts, urn, negligible);
            let hands: Vec<_> = self.hands.iter().map(|hand| hand.against(ending, amounts, urn)).collect();
            let [any, unpaired, first_any, first_unpaired] = [0, 1, 2, 3].map(|kind| &hands[kind % hands.len()]);
            // Each is two later hands, and what holds the first hand.
            let (two, rest) = match (self.most_hands, resplits) {
                (3, _) => (any, first_any.plus(1.0, first_unpaired, urn)),
                (_, 1) => (unpaired, first_unpaired.plus(1.0, first_unpaired, urn)),
                _ => {
                    let with_any = times(&first_any.plus(2.0, first_unpaired, urn), any);
                    (any, with_any.plus(2.0, &times(first_unpaired, unpaired), urn))
                }
            };
            let with_dealer = times(&rest, &dealer.polynomial(ending, urn));
            add_scaled(&mut total, &joint(*chance, urn, amounts, &times(two, two), &with_dealer), *chance);
        }
        total
    }

    /// The sum of some products, but for the terms in which over two hands are other than "anything".
    pub(super) fn up_to_two_changes(
        &self,
        products: &[SplitProduct],
        amounts: &Amounts,
        dealer: &DealerDraws,
        kernel: &mut Dealer,
    ) -> Nets {
        let pairs = TermPairs::new(&self.after_pair_cards[0].1, &self.hands);
        let mut total = amounts.zeros();
        for (pair_cards, (chance, urn)) in self.after_pair_cards.iter().enumerate() {
            // Taylor's series, in which two unlike factors are met in both orders.
            let beside = |picked: &[SplitFactor]| SplitProduct::beside(products, picked, pair_cards);
            let factor = |kind: usize| 1 + kind % self.hands.len();
            let mut multiples = Multiples::default();
            multiples[0][0] = beside(&[]);
            for (index, kind) in KINDS.into_iter().enumerate() {
                multiples[0][factor(index)] += beside(&[kind]) / 2.0;
                multiples[factor(index)][0] += beside(&[kind]) / 2.0;
                for (other_index, other) in KINDS.into_iter().enumerate() {
                    multiples[factor(index)][factor(other_index)] += beside(&[kind, other]) / 2.0;
                }
            }
            if multiples != Multiples::default() {
                let chances = dealer.chances_after(kernel, urn, &pairs.sets);
                add_scaled(&mut total, &pairs.nets(amounts, &dealer.endings, &chances, &multiples), *chance);
            }
        }
        total
    }
}

/// A figure for each thing that one factor of a product can be: no change, or that of one kind of hand.
type ByFactor = [f64; 1 + KINDS.len()];

/// How many times each product of two factors counts. It is symmetric.
type Multiples = [ByFactor; 1 + KINDS.len()];

/// What a term does to a hand's net: it takes the weight from the first showing to the second. `None` stands for a net
/// of 0. Whatever is drawn, a hand is first moved to the showing with the most finishes, so those need no terms.
type Change<'a> = [Option<&'a Showing>; 2];

/// The term of no change is a net of 0 itself.
fn nets_of([from, to]: Change, amounts: &Amounts, dealer: DealerEnding) -> Nets {
    let mut nets = vec![0.0; amounts.of_one_hand];
    match from {
        Some(from) => from.add_to(&mut nets, amounts, dealer, -1.0),
        None => nets[0] = if to.is_some() { -1.0 } else { 1.0 },
    }
    to.inspect(|to| to.add_to(&mut nets, amounts, dealer, 1.0));
    nets
}

/// The terms with one change: their cards, and their orders in each factor.
type AlikeTerms<'a> = (Change<'a>, Vec<(Cards, ByFactor)>);

/// Every pair of terms of a split's hands.
struct TermPairs<'a> {
    terms: Vec<AlikeTerms<'a>>,
    /// The cards of two terms together. Many pairs have the same, and so share the dealer's chances.
    sets: Vec<Cards>,
    /// Each pair's place among the sets, in the order in which the pairs are visited.
    places: Vec<u32>,
}

impl<'a> TermPairs<'a> {
    fn new(urn: &Urn, hands: &'a [SplitHand]) -> Self {
        let mut terms = BTreeMap::<Change, CardsTable<ByFactor>>::new();
        let mut add = |change, factor: usize, alike: &[(Cards, f64)]| {
            let table = terms.entry(change).or_default();
            for &(cards, orders) in alike {
                let (cards, weight) = urn.remembered(cards);
                table.value(cards, ByFactor::default())[factor] += orders * weight;
            }
        };
        add([None, None], 0, &[(Cards::NONE, 1.0)]);
        for (kind, hand) in hands.iter().enumerate() {
            // The hands of one stake take the same showing for usual, so that their terms are shared.
            let usual = hands[kind - kind % 2].usual_showing();
            add([None, Some(usual)], 1 + kind, &hand.anything);
            for (to, alike) in hand.finishes.iter().filter(|(showing, _)| *showing != usual) {
                add([Some(usual), Some(to)], 1 + kind, alike);
            }
        }

        let terms: Vec<AlikeTerms> = terms.into_iter().map(|(change, terms)| (change, terms.entries)).collect();
        let (mut sets, mut places) = (CardsTable::default(), Vec::new());
        for ((_, first_terms), (_, second_terms)) in each_pair(&terms) {
            for (first, _) in first_terms {
                places.extend(second_terms.iter().map(|(second, _)| sets.place(first.and(*second), ()) as u32));
            }
        }
        Self { terms, sets: sets.entries.iter().map(|(cards, ())| *cards).collect(), places }
    }

    /// The weight of each net, given the chance of each of the sets with each of the dealer's endings.
    fn nets(&self, amounts: &Amounts, endings: &[DealerEnding], chances: &[ByEnding], multiples: &Multiples) -> Nets {
        let with_nets =
            |(change, _): &AlikeTerms| Vec::from_iter(endings.iter().map(|&ending| nets_of(*change, amounts, ending)));
        let terms: Vec<_> = self.terms.iter().map(|alike| (with_nets(alike), &alike.1)).collect();
        let (mut total, mut places) = (amounts.zeros(), self.places.iter());
        for ((first_nets, first_terms), (second_nets, second_terms)) in each_pair(&terms) {
            let mut sums = ByEnding::default();
            for (_, first_orders) in *first_terms {
                let counted = multiples.map(|multiples| dot(&multiples, first_orders));
                for ((_, second_orders), &place) in second_terms.iter().zip(&mut places) {
                    add_scaled(&mut sums, &chances[place as usize], dot(&counted, second_orders));
                }
            }
            let either_way_round = if std::ptr::eq(first_nets, second_nets) { 1.0 } else { 2.0 };
            for ((ending, first), second) in endings.iter().zip(first_nets).zip(second_nets) {
                amounts.add_product(&mut total, first, second, either_way_round * sums[ending.index()]);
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
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}
