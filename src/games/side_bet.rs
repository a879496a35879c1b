//! Side bets: bets on the player's two cards, the upcard and the dealer's hand, which no play can change.
//!
//! A bet is judged once, for every deal by face and suit. Removed cards have no known face or suit, so given a deal's
//! values, its faces and suits are as likely as in the full shoe. That leaves a polynomial in the shoe's counts:
//!
//! ```text
//! chance(line) = Σ weight(cards, line) · Π ff(n_r, cards_r) / ff(N, |cards|)
//! ```
//!
//! Here `ff` is the falling factorial, the shoe holds `n_r` cards of value `r` and `N` in all, and the sum is over
//! sets of values. A weight counts the orders in which those values are dealt, each by the share of its faces and
//! suits that meets the line. Cards that the bet does not look at are left out, since they change no chance.
//!
//! Take a pair of one suit, with six decks. Two nines are suited 5 times in 23, so the deals of two nines under a
//! five add (5/23) · 24·23·24 / (312·311·310). With a nine removed, they add (5/23) · 23·22·24 / (311·310·309).

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::blackjack::{
    ACE, Cards, Count, FinalHand, Hand, MOST_CARDS, RANKS, Rank, Shoe, Soft17, TEN, final_hands, two_card_hands,
};
use super::sim::Stream;

/// 0 to 8 stand for the cards 2 to 10, and 9 to 12 for the jack, the queen, the king and the ace.
pub(crate) type Face = usize;

const FACES: usize = 13;

/// A set of the 64 ways to give suits to three cards, with a bit for each. See [`suits_of`].
pub(crate) type Suitings = u64;

/// The suits of the player's two cards and of the upcard, each from 0 to 3, for one bit of [`Suitings`].
pub(crate) fn suits_of(suiting: usize) -> [usize; 3] {
    [suiting % 4, suiting / 4 % 4, suiting / 16]
}

pub(crate) fn rank_of(face: Face) -> Rank {
    if face == FACES - 1 { ACE } else { face.min(TEN) }
}

/// The faces that have a value, in a full shoe. Spanish decks lack the ten-spots.
fn faces_of(rank: Rank, full: &Shoe) -> Range<Face> {
    match rank {
        ACE => FACES - 1..FACES,
        TEN => FACES - 1 - usize::from(full.counts[TEN] / full.counts[ACE])..FACES - 1,
        _ => rank..rank + 1,
    }
}

/// All that a side bet can look at, but for the suits.
#[derive(Clone, Copy)]
pub(crate) struct Deal {
    /// The player's two cards in the order dealt, and the upcard.
    pub(crate) faces: [Face; 3],
    /// The dealer's hand, as far as the bet's [`Sight`] goes.
    pub(crate) dealer: Count,
}

/// How much of the dealer's hand a bet looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sight {
    Upcard,
    /// Whether it is a blackjack.
    HoleCard,
    /// Its total and its size.
    WholeHand,
}

impl Sight {
    /// The hands that the dealer can have so far, with their orders under each upcard.
    fn hands(self, soft_17: Soft17) -> Vec<FinalHand> {
        let under = |upcard: Rank, hole: Option<Rank>| {
            (Hand::of([upcard].into_iter().chain(hole)), std::array::from_fn(|other| u32::from(other == upcard)))
        };
        match self {
            Self::Upcard => (0..RANKS).map(|upcard| under(upcard, None)).collect(),
            Self::HoleCard => (0..RANKS * RANKS).map(|both| under(both / RANKS, Some(both % RANKS))).collect(),
            Self::WholeHand => final_hands(soft_17).to_vec(),
        }
    }

    /// A number below [`Self::endings`], which is the same for hands that it cannot tell apart.
    fn ending(self, dealer: Count) -> usize {
        match self {
            Self::Upcard => 0,
            Self::HoleCard => usize::from(dealer.is_blackjack()),
            Self::WholeHand => usize::from(dealer.total - 17) * (MOST_CARDS + 1) + usize::from(dealer.cards),
        }
    }

    fn endings(self) -> usize {
        // The highest total is a ten on 16.
        1 + match self {
            Self::HoleCard => 1,
            _ => self.ending(Count { cards: MOST_CARDS as u8, total: 26, is_soft: false }),
        }
    }
}

/// A bet whose every deal has been judged. Its outcomes are its lines, and last the loss.
pub(crate) struct SideBet {
    outcomes: usize,
    pub(crate) sight: Sight,
    sees_player: bool,
    /// For each upcard: a hand of each ending that it can lead to, under either rule for soft 17.
    endings: [Vec<Count>; RANKS],
    /// Each different verdict: the suitings that lead to each outcome. Those in none are not offered the bet.
    verdicts: IndexSet<Box<[Suitings]>, FxBuildHasher>,
    verdict_of_deal: Vec<u32>,
    polynomials: Mutex<FxHashMap<(Shoe, bool), Arc<Polynomial>>>,
}

/// A sweep over the number of decks would otherwise keep a polynomial for each.
const MOST_KEPT_POLYNOMIALS: usize = 32;

impl SideBet {
    /// Has `judge` fill in the verdict on each deal, and stops at its first error.
    pub(crate) fn new<E>(
        outcomes: usize,
        sight: Sight,
        sees_player: bool,
        mut judge: impl FnMut(&Deal, &mut [Suitings]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let hands = [Soft17::Stand, Soft17::Hit].map(|soft_17| sight.hands(soft_17)).concat();
        let endings = std::array::from_fn(|upcard| {
            let mut by_ending = vec![None; sight.endings()];
            for (hand, _) in hands.iter().filter(|(_, orders)| orders[upcard] > 0) {
                by_ending[sight.ending(hand.count())] = Some(hand.count());
            }
            by_ending.into_iter().flatten().collect()
        });
        let deals = FACES * if sees_player { FACES * FACES } else { 1 };
        let (verdicts, polynomials) = Default::default();
        let verdict_of_deal = vec![0; deals * sight.endings()];
        let mut bet = Self { outcomes, sight, sees_player, endings, verdicts, verdict_of_deal, polynomials };

        let mut verdict = vec![0; outcomes];
        for faces in (0..deals).map(|deal| [deal / FACES / FACES, deal / FACES % FACES, deal % FACES]) {
            for &dealer in &bet.endings[rank_of(faces[2])] {
                let deal = Deal { faces, dealer };
                judge(&deal, &mut verdict)?;
                let known = bet.verdicts.get_index_of(&verdict[..]);
                let place = bet.place_of(&deal);
                bet.verdict_of_deal[place] =
                    known.unwrap_or_else(|| bet.verdicts.insert_full(verdict[..].into()).0) as u32;
            }
        }
        Ok(bet)
    }

    fn place_of(&self, &Deal { faces: [first, second, upcard], dealer }: &Deal) -> usize {
        let player = if self.sees_player { first * FACES + second } else { 0 };
        (player * FACES + upcard) * self.sight.endings() + self.sight.ending(dealer)
    }

    fn verdict(&self, deal: &Deal) -> &[Suitings] {
        &self.verdicts[self.verdict_of_deal[self.place_of(deal)] as usize]
    }

    /// The chances of its outcomes, for any shoe that is dealt from this full one.
    pub(crate) fn polynomial(&self, full: &Shoe, soft_17: Soft17) -> Arc<Polynomial> {
        let mut kept = self.polynomials.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() > MOST_KEPT_POLYNOMIALS {
            kept.clear();
        }
        let polynomial = kept.entry((*full, soft_17 == Soft17::Hit));
        Arc::clone(polynomial.or_insert_with(|| Arc::new(Polynomial::new(self, full, soft_17))))
    }

    /// Draws faces and suits for the values of the player's cards and the upcard, and gives the outcome, unless the bet
    /// is not offered.
    pub(crate) fn settle(&self, full: &Shoe, ranks: [Rank; 3], dealer: Count, stream: &mut Stream) -> Option<usize> {
        // Each card is one of the full shoe's cards of its value, by number. None can come twice.
        let (mut drawn, mut faces, mut suiting) = ([None; 3], [0; 3], 0);
        for (place, rank) in ranks.into_iter().enumerate() {
            let number = loop {
                let number = stream.below(full.counts[rank].into()) as usize;
                if full.is_infinite() || !drawn.contains(&Some((rank, number))) {
                    break number;
                }
            };
            drawn[place] = Some((rank, number));
            faces[place] = faces_of(rank, full).start + number / usize::from(full.counts[ACE]);
            suiting += (number % 4) << (2 * place);
        }
        self.verdict(&Deal { faces, dealer }).iter().position(|suitings| suitings >> suiting & 1 == 1)
    }
}

/// The dealer's cards and the player's two.
const MOST_IN_A_TERM: usize = MOST_CARDS + 2;

/// The chance of each outcome of a bet, as a function of the shoe.
pub(crate) struct Polynomial {
    outcomes: usize,
    /// Many terms have the same aces, twos and threes, or the same other cards. So each is kept as these two parts, and
    /// the ways to pick a part are worked out once. The first comes with the term's size, and the second with 0.
    parts: IndexSet<(Cards, u8), FxBuildHasher>,
    terms: Vec<[usize; 2]>,
    /// Term by term, one for each outcome.
    weights: Vec<f64>,
}

impl Polynomial {
    fn new(bet: &SideBet, full: &Shoe, soft_17: Soft17) -> Self {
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
        let mut parts = IndexSet::default();
        let term = |hand: Hand| {
            let [small, others] = Cards::of(&hand).parted(&[ACE, 0, 1]);
            [(small, hand.size), (others, 0)].map(|part| parts.insert_full(part).0)
        };
        Self { outcomes, terms: places.into_keys().map(term).collect(), parts, weights }
    }

    /// Each term's cards, and its weight for each outcome.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (Cards, &[f64])> {
        let cards = self.terms.iter().map(|&[small, others]| self.parts[small].0.and(self.parts[others].0));
        cards.zip(self.weights.chunks(self.outcomes))
    }

    /// The chance of each outcome. Together they are the chance that the bet is offered.
    pub(crate) fn chances(&self, shoe: &Shoe) -> Vec<f64> {
        let (of_rank, of_size) = (shoe.counts.map(|count| falling(count, shoe.step)), falling(shoe.size(), shoe.step));
        // A term that is longer than the shoe has no ways already, so its divisor only needs to stay positive.
        let of_part = |&(cards, size): &(Cards, u8)| {
            cards.ranks().map(|rank| of_rank[rank][cards.count(rank)]).product::<f64>()
                / of_size[usize::from(size)].max(1.0)
        };
        let (factors, mut chances): (Vec<f64>, _) =
            (self.parts.iter().map(of_part).collect(), vec![0.0; self.outcomes]);
        for (&[small, others], weights) in self.terms.iter().zip(self.weights.chunks(self.outcomes)) {
            let of_one_order = factors[small] * factors[others];
            chances.iter_mut().zip(weights).for_each(|(chance, weight)| *chance += weight * of_one_order);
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
            (0..64).map(|suiting| Suitings::from(suits_of(suiting)[one] == suits_of(suiting)[other]) << suiting).sum()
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
