//! A split pair's net win.
//!
//! Write `A` for a hand with any second card, `U` for one whose second card is unpaired, and `p`
//! for one more pair card. While there is room for another hand, each second card is either a `p`
//! or starts a `U`; after that every hand is an `A`. So the split is
//!
//! | most hands | polynomial |
//! |---|---|
//! | 2 | `A²` |
//! | 3 | `U² + p·A²(A + U)` |
//! | 4 | `U² + 2p·U³ + p²·A²(A² + 2AU + 2U²)` |

use num_integer::binomial;

use super::dealer::{DealerDraws, DealerEnding};
use super::hands::{SecondCard, SplitHand};
use super::joint::joint;
use super::nets::{FOUR_HANDS, NO_BET, Nets};
use super::pairs::{Multiples, TermPairs};
use super::polynomial::Polynomial;
use super::urn::Urn;
use crate::games::blackjack::{Game, Rank, Shoe};

/// A term with no greater chance in the whole round is left out. There are some millions of terms,
/// most of them far lighter, so all that is left out comes to about 1e-15.
const NEGLIGIBLE_CHANCE: f64 = 1e-21;

/// The most pair cards in a term besides the hands' own: two resplits, and two `U`s written as `1 − p`.
const MOST_PAIR_CARDS: usize = 4;

/// One product in the polynomials above, multiplied out.
struct SplitProduct {
    times: i32,
    pair_cards: i32,
    any_hands: i32,
    unpaired_hands: i32,
}

impl SplitProduct {
    /// The one with two hands comes first.
    fn all(most_hands: usize) -> Vec<Self> {
        let product =
            |times, pair_cards, any_hands, unpaired_hands| Self { times, pair_cards, any_hands, unpaired_hands };
        match most_hands {
            2 => vec![product(1, 0, 2, 0)],
            3 => vec![product(1, 0, 0, 2), product(1, 1, 3, 0), product(1, 1, 2, 1)],
            _ => vec![
                product(1, 0, 0, 2),
                product(2, 1, 0, 3),
                product(1, 2, 4, 0),
                product(2, 2, 3, 1),
                product(2, 2, 2, 2),
            ],
        }
    }

    /// Picks so many hands of each kind in every way, and lets the others be anything: 1 for an `A`
    /// and `1 − p` for a `U`. This is the multiple of a power of `p` in what that leaves.
    fn beside(&self, any_picked: i32, unpaired_picked: i32, pair_cards: i32) -> i32 {
        let choose = |from: i32, count: i32| if (0..=from).contains(&count) { binomial(from, count) } else { 0 };
        let ways = choose(self.any_hands, any_picked) * choose(self.unpaired_hands, unpaired_picked);
        let subtracted = pair_cards - self.pair_cards;
        let sign = if subtracted % 2 == 0 { 1 } else { -1 };
        self.times * ways * sign * choose(self.unpaired_hands - unpaired_picked, subtracted)
    }
}

/// A pair that is split against an upcard.
pub(super) struct SplitPair {
    pub(super) most_hands: usize,
    /// By how many more pair cards are drawn, for as long as the shoe has them.
    after_pair_cards: Vec<AfterPairCards>,
    pub(super) any: SplitHand,
    /// `None` where a pair is not split again.
    unpaired: Option<SplitHand>,
}

/// The deal, followed by some pair cards.
struct AfterPairCards {
    chance: f64,
    urn: Urn,
}

impl AfterPairCards {
    fn trimmed<const WIDTH: usize>(&self, polynomial: Polynomial<WIDTH>) -> Polynomial<WIDTH> {
        polynomial.trimmed(&self.urn, NEGLIGIBLE_CHANCE / self.chance)
    }

    /// The weight of each net, jointly with these cards, under the product of three polynomials.
    fn joint<const A: usize, const B: usize>(
        &self,
        first: Polynomial<A>,
        second: Polynomial<B>,
        dealer: &Polynomial<NO_BET>,
    ) -> Nets<FOUR_HANDS> {
        let with_dealer: Polynomial<B> = dealer.times(&self.trimmed(second));
        joint(self.chance, &self.urn, &self.trimmed(first), &self.trimmed(with_dealer))
    }
}

impl SplitPair {
    /// `chance` is that of the deal, and `unseen` is the shoe less its three cards.
    pub(super) fn new(game: &Game, upcard: Rank, pair: Rank, chance: f64, unseen: Shoe) -> Self {
        let most_hands = game.setup.rules.most_hands(pair);
        let one_more = |&(chance, left): &(f64, Shoe)| Some((chance * left.chance(pair), left.without(pair, 1)?));
        let most_pair_cards = if most_hands == 2 { 0 } else { MOST_PAIR_CARDS };
        let shoes = std::iter::successors(Some((chance, unseen)), one_more).take(1 + most_pair_cards);
        let hand = |second| SplitHand::new(game, &unseen, upcard, pair, second);
        Self {
            most_hands,
            after_pair_cards: shoes.map(|(chance, left)| AfterPairCards { chance, urn: Urn::new(&left) }).collect(),
            any: hand(SecondCard::Any),
            unpaired: (most_hands > 2).then(|| hand(SecondCard::Unpaired)),
        }
    }

    /// The chance of each net, jointly with the deal and with the pair not being split again.
    pub(super) fn two_hands(&self, dealer: &DealerDraws) -> Nets<FOUR_HANDS> {
        self.up_to_two_changes(&SplitProduct::all(self.most_hands)[..1], dealer)
    }

    /// The same with the pair being split again, and jointly with one of the dealer's endings.
    pub(super) fn more_hands(&self, dealer: &DealerDraws, ending: DealerEnding) -> Nets<FOUR_HANDS> {
        let mut total = Nets::ZERO;
        let Some(unpaired) = &self.unpaired else { return total };
        for (resplits, after) in (1..self.most_hands - 1).zip(&self.after_pair_cards[1..]) {
            let [any, unpaired] = [&self.any, unpaired].map(|hand| after.trimmed(hand.against(ending)));
            let (either, dealer) = (any.plus(1.0, &unpaired), after.trimmed(dealer.polynomial(ending)));
            let chances = match (self.most_hands, resplits) {
                (3, _) => after.joint(any.squared(), either, &dealer),
                (_, 1) => after.joint(unpaired.squared(), unpaired, &dealer).scaled(2.0),
                // A² + 2AU + 2U² is (A + U)² + U².
                _ => after.joint(any.squared(), either.squared().plus(1.0, &unpaired.squared()), &dealer),
            };
            total.add_scaled(&chances, 1.0);
        }
        total
    }

    /// Weights that give the same mean and mean square of the net as the whole split's chances.
    pub(super) fn first_two_moments(&self, dealer: &DealerDraws) -> Nets<FOUR_HANDS> {
        self.up_to_two_changes(&SplitProduct::all(self.most_hands), dealer)
    }

    /// The sum of some products, but for the terms in which over two hands are other than "anything".
    fn up_to_two_changes(&self, products: &[SplitProduct], dealer: &DealerDraws) -> Nets<FOUR_HANDS> {
        let pairs = TermPairs::new(&self.after_pair_cards[0].urn, &self.any, self.unpaired.as_ref());
        let mut total = Nets::ZERO;
        for (pair_cards, after) in (0..).zip(&self.after_pair_cards) {
            let beside = |any, unpaired| {
                f64::from(products.iter().map(|product| product.beside(any, unpaired, pair_cards)).sum::<i32>())
            };
            // Two unlike factors are met in both orders, so each order counts for half.
            let (any_alone, unpaired_alone, one_of_each) = (beside(1, 0) / 2.0, beside(0, 1) / 2.0, beside(1, 1) / 2.0);
            let multiples: Multiples = [
                [beside(0, 0), any_alone, unpaired_alone],
                [any_alone, beside(2, 0), one_of_each],
                [unpaired_alone, one_of_each, beside(0, 2)],
            ];
            if multiples != Multiples::default() {
                total.add_scaled(&pairs.nets(&after.urn, dealer, &multiples), after.chance);
            }
        }
        total
    }
}
