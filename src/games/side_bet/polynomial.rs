//! Sums a side bet's verdicts over faces and suits into its polynomial, and works that out for a shoe.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Deal, Face, SideBet, Suitings, faces_of, suits_of};
use crate::games::blackjack::{ACE, Count, Hand, MOST_CARDS, RANKS, Rank, Shoe, Soft17, two_card_hands};

/// The dealer's cards and the player's two.
const MOST_IN_A_TERM: usize = MOST_CARDS + 2;

/// The chance of each outcome of a bet, as a function of the shoe.
pub(crate) struct Polynomial {
    outcomes: usize,
    cards: Vec<Hand>,
    /// Term by term, one for each outcome.
    weights: Vec<f64>,
}

impl Polynomial {
    pub(super) fn new(bet: &SideBet, full: &Shoe, soft_17: Soft17) -> Self {
        let (outcomes, dealer_hands) = (bet.outcomes, bet.sight.hands(soft_17));
        let (mut places, mut weights) = (IndexMap::<Hand, usize, FxBuildHasher>::default(), Vec::new());
        let mut add = |cards: Hand, orders: u32, shares: &[f64]| {
            if shares.iter().any(|&share| share > 0.0) {
                let place = *places.entry(cards).or_insert(weights.len());
                weights.resize(places.len() * outcomes, 0.0);
                for (weight, share) in weights[place..].iter_mut().zip(shares) {
                    *weight += f64::from(orders) * share;
                }
            }
        };
        let suits = SuitCounter::new(full);
        // If the player's cards do not matter, any one pair stands for all.
        for (high, low) in two_card_hands().take(if bet.sees_player { usize::MAX } else { 1 }) {
            let with_player = |dealer: Hand| if bet.sees_player { dealer.with(high).with(low) } else { dealer };
            for upcard in 0..RANKS {
                let mut shares = vec![0.0; bet.sight.endings() * outcomes];
                let of = |dealer: Count| bet.sight.ending(dealer) * outcomes..(bet.sight.ending(dealer) + 1) * outcomes;
                let endings = &bet.endings[upcard];
                for &dealer in endings {
                    let orders =
                        [[high, low, upcard], [low, high, upcard]].into_iter().take(1 + usize::from(high != low));
                    orders.for_each(|ranks| suits.add_shares(bet, ranks, dealer, &mut shares[of(dealer)]));
                }
                let first = &shares[of(endings[0])];
                if endings.iter().all(|&dealer| shares[of(dealer)] == *first) {
                    add(with_player(Hand::of([upcard])), 1, first);
                    continue;
                }
                for (hand, orders) in dealer_hands.iter().filter(|(_, orders)| orders[upcard] > 0) {
                    add(with_player(*hand), orders[upcard], &shares[of(hand.count())]);
                }
            }
        }
        Self { outcomes, cards: places.into_keys().collect(), weights }
    }

    /// Each term's cards, and its weight for each outcome.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (&Hand, &[f64])> {
        self.cards.iter().zip(self.weights.chunks(self.outcomes))
    }

    /// The chance of each outcome. Together they are the chance that the bet is offered.
    pub(crate) fn chances(&self, shoe: &Shoe) -> Vec<f64> {
        let (of_rank, of_size) = (shoe.counts.map(|count| falling(count, shoe.step)), falling(shoe.size(), shoe.step));
        let mut chances = vec![0.0; self.outcomes];
        for (cards, weights) in self.terms() {
            let ways: f64 = of_rank.iter().zip(cards.counts).map(|(ways, held)| ways[usize::from(held)]).product();
            if ways > 0.0 {
                let of_one_order = ways / of_size[usize::from(cards.size)];
                chances.iter_mut().zip(weights).for_each(|(chance, weight)| *chance += weight * of_one_order);
            }
        }
        chances
    }
}

/// In how many orders 0, 1, 2, … cards can be drawn from so many, where each draw leaves `step` fewer.
fn falling(count: u16, step: u16) -> [f64; MOST_IN_A_TERM + 1] {
    let mut ways = [1.0; _];
    for drawn in 0..MOST_IN_A_TERM {
        ways[drawn + 1] = ways[drawn] * f64::from(count.saturating_sub(drawn as u16 * step));
    }
    ways
}

/// Counts the ways to deal three cards of given faces and suits from a full shoe.
struct SuitCounter<'a> {
    full: &'a Shoe,
    /// For each of [`PAIRS_OF_PLACES`], the suitings in which those two cards have the same suit.
    same_suit: [Suitings; 3],
    /// For three different cards, for two alike and one other, and for three alike.
    ways: [f64; 3],
}

const PAIRS_OF_PLACES: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

impl<'a> SuitCounter<'a> {
    fn new(full: &'a Shoe) -> Self {
        let same_suit = PAIRS_OF_PLACES.map(|[one, other]| {
            (0..64)
                .filter(|&suiting| suits_of(suiting)[one] == suits_of(suiting)[other])
                .map(|suiting| 1 << suiting)
                .sum()
        });
        let [_, one, two, three, ..] = falling(full.counts[ACE] / 4, full.step);
        Self { full, same_suit, ways: [one * one * one, two * one, three] }
    }

    fn ways(&self, faces: [Face; 3], suitings: Suitings) -> f64 {
        let [a, b, c] = std::array::from_fn(|pair| {
            let [one, other] = PAIRS_OF_PLACES[pair];
            if faces[one] == faces[other] { self.same_suit[pair] } else { 0 }
        });
        let (any_alike, all_alike) = (a | b | c, a & b);
        let kinds = [!any_alike, any_alike & !all_alike, all_alike].into_iter().zip(self.ways);
        kinds.map(|(kind, ways)| f64::from((suitings & kind).count_ones()) * ways).sum()
    }

    /// Adds the chance of each outcome, given the three values in this order and the dealer's ending.
    fn add_shares(&self, bet: &SideBet, ranks: [Rank; 3], dealer: Count, shares: &mut [f64]) {
        let [firsts, seconds, upcards] = ranks.map(|rank| faces_of(rank, self.full));
        let pairs = firsts.flat_map(|first| seconds.clone().map(move |second| (first, second)));
        let deals = pairs.flat_map(|(first, second)| upcards.clone().map(move |upcard| [first, second, upcard]));
        let in_all: f64 = deals.clone().map(|faces| self.ways(faces, Suitings::MAX)).sum();
        for faces in deals {
            for (share, &suitings) in shares.iter_mut().zip(bet.verdict(&Deal { faces, dealer })) {
                if suitings != 0 {
                    *share += self.ways(faces, suitings) / in_all;
                }
            }
        }
    }
}
