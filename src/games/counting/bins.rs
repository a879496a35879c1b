//! Multiplies the player's terms by the dealer's, weighs them by the full shoe, and sums them into bins.
//!
//! One order of drawing the cards `M` has the chance `Π ff(n_r, m_r) / ff(N, |M|)`, where `ff` is the falling
//! factorial, the shoe has `N` cards, and `n_r` of them have the rank `r`.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::shoe::{CountedShoe, System};
use super::terms::{ByEnding, Polynomial};
use crate::games::blackjack::{
    ACE, Cards, CardsTable, DealerEnding, Hand, LANES, LEVEL, RANKS, Rank, Soft17, Urn, final_hands,
};

/// Some payoff times its chance in the full shoe, summed over the rounds in each bin.
pub(super) type Bins = CardsTable<f64>;

/// The aces, twos and threes of the dealer's draws repeat often, and so do the other cards. So a draw is kept as these
/// two parts, and the ways to draw each part are worked out once.
const SMALL_RANKS: [Rank; 3] = [ACE, 0, 1];

/// A part that is one card more than an earlier one.
#[derive(Clone, Copy, Default)]
struct LongerPart {
    shorter: usize,
    rank: Rank,
    /// What the shorter one takes of that rank, as a share of the urn.
    taken: f64,
}

/// The dealer's draws with one bin and one ending.
struct DrawsAlike {
    bin: usize,
    ending: usize,
    /// For each: where its two parts are, and its orders.
    draws: Vec<([u16; 2], f64)>,
}

/// Which of the dealer's cards are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    /// Enough to settle a hand. The busts from 23 up, which are many and long, are whatever the others leave.
    ToSettle,
    /// Every card of every final hand.
    WholeHand,
    /// The hole card alone. One that makes no blackjack is listed as a bust.
    HoleCard,
}

/// The cards that the dealer adds to one upcard.
pub(super) struct DealerDraws {
    /// The full shoe.
    urn: Urn,
    system: System,
    upcard: Rank,
    listing: Listing,
    /// The first has no cards.
    parts: CardsTable<LongerPart>,
    /// With their sizes.
    bins: CardsTable<usize>,
    alike: Vec<DrawsAlike>,
}

impl DealerDraws {
    pub(super) fn new(shoe: &CountedShoe, soft_17: Soft17, upcard: Rank, listing: Listing) -> Self {
        let shown = Cards::card(upcard);
        let whole_hands = final_hands(soft_17).iter().filter(|(_, orders)| orders[upcard] > 0);
        let whole_hands =
            whole_hands.map(|(hand, orders)| (Cards::of(hand), orders[upcard], DealerEnding::of(hand.count())));
        let listed: Vec<_> = match listing {
            Listing::WholeHand => whole_hands.collect(),
            Listing::ToSettle => whole_hands
                .filter(|&(.., ending)| ending != DealerEnding::Bust)
                .chain([(shown, 1, DealerEnding::Bust)])
                .collect(),
            Listing::HoleCard => {
                let ending =
                    |hand: &Hand| if hand.is_blackjack() { DealerEnding::Blackjack } else { DealerEnding::Bust };
                (0..RANKS)
                    .map(|hole| Hand::of([upcard, hole]))
                    .map(|hand| (Cards::of(&hand), 1, ending(&hand)))
                    .collect()
            }
        };

        let (urn, parts, bins) = (Urn::new(&shoe.shoe), CardsTable::default(), CardsTable::default());
        let mut dealer = Self { urn, system: shoe.system, upcard, listing, parts, bins, alike: Vec::new() };
        dealer.parts.place(Cards::NONE, LongerPart::default());
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (cards, orders, ending) in listed {
            if dealer.urn.picks(cards) > 0.0 {
                let drawn = cards.less(shown);
                let bin = dealer.bins.place(shoe.system.bin_of(drawn), drawn.size());
                let parts = drawn.parted(&SMALL_RANKS).map(|part| dealer.place_of_part(part) as u16);
                alike.entry((bin, ending.index())).or_default().push((parts, orders.into()));
            }
        }
        dealer.alike = alike.into_iter().map(|((bin, ending), draws)| DrawsAlike { bin, ending, draws }).collect();
        dealer
    }

    /// Adds the part if it is new, after the shorter ones that it is built on.
    fn place_of_part(&mut self, part: Cards) -> usize {
        let longer = match part.take_lowest() {
            Some((rank, shorter)) if self.parts.get(part).is_none() => {
                let taken = shorter.count(rank) as f64 * self.urn.one_card;
                LongerPart { shorter: self.place_of_part(shorter), rank, taken }
            }
            _ => LongerPart::default(),
        };
        self.parts.place(part, longer)
    }

    /// Adds the rounds of the upcard, the player's terms and these draws.
    pub(super) fn add_rounds(&self, player: &Polynomial, bins: &mut Bins) {
        let mut terms = Vec::with_capacity(player.0.entries.len());
        for (cards, weights) in &player.0.entries {
            let cards = cards.and(Cards::card(self.upcard));
            let ways = self.urn.picks(cards);
            if ways > 0.0 && *weights != ByEnding::default() {
                terms.push(WeighedTerm { bin: self.system.bin_of(cards), cards, ways, weights });
            }
        }
        terms.sort_by_key(|term| term.bin);
        dispatch!(*LEVEL, simd => self.add_sorted_terms(simd, &terms, bins));
    }

    /// Each term has a lane of the vectors. The terms of one bin go together, since they add to the same bins.
    #[inline(always)]
    fn add_sorted_terms<S: Simd>(&self, simd: S, terms: &[WeighedTerm], bins: &mut Bins) {
        let zero = f64x8::splat(simd, 0.0);
        let (mut ways, mut sums) =
            (vec![f64x8::splat(simd, 1.0); self.parts.entries.len()], vec![zero; self.bins.entries.len()]);
        for of_one_bin in terms.chunk_by(|one, other| one.bin == other.bin) {
            for together in of_one_bin.chunks(LANES) {
                let (left, weights) = self.lanes_of(together);
                for (place, (_, part)) in self.parts.entries.iter().enumerate().skip(1) {
                    ways[place] = ways[part.shorter] * (f64x8::from_slice(simd, &left[part.rank]) - part.taken);
                }
                // Most rules settle a 22 as any bust, which then needs no sum.
                let bears = weights.map(|lanes| lanes != [0.0; LANES]);
                for DrawsAlike { bin, ending, draws } in self.alike.iter().filter(|alike| bears[alike.ending]) {
                    let mut sum = zero;
                    for &([small, large], orders) in draws {
                        sum += ways[usize::from(small)] * ways[usize::from(large)] * orders;
                    }
                    sums[*bin] += sum * f64x8::from_slice(simd, &weights[*ending]);
                }
            }
            let (own_bin, own_size) = (of_one_bin[0].bin, of_one_bin[0].bin.size());
            for ((bin, size), lanes) in self.bins.entries.iter().zip(&mut sums) {
                let sum: f64 = std::mem::replace(lanes, zero).as_slice().iter().sum();
                if sum != 0.0 {
                    *bins.value(own_bin.and(*bin), 0.0) += sum * self.urn.per_pick(own_size + size);
                }
            }
        }
    }

    /// For up to eight terms: the cards of each rank that they leave, and their weights by ending.
    #[inline(always)]
    fn lanes_of(&self, terms: &[WeighedTerm]) -> ([[f64; LANES]; RANKS], [[f64; LANES]; DealerEnding::ALL.len()]) {
        let (mut left, mut by_ending) = ([[0.0; LANES]; RANKS], [[0.0; LANES]; _]);
        for (lane, WeighedTerm { cards, ways, weights, .. }) in terms.iter().enumerate() {
            for (rank, left) in left.iter_mut().enumerate() {
                left[lane] = self.urn.left(rank, *cards);
            }
            let bust = DealerEnding::Bust.index();
            let whatever_comes = if self.listing == Listing::ToSettle { weights[bust] } else { 0.0 };
            for (ending, lanes) in by_ending.iter_mut().enumerate() {
                lanes[lane] = ways * (weights[ending] - if ending == bust { 0.0 } else { whatever_comes });
            }
        }
        (left, by_ending)
    }
}

/// A term of the player's that the shoe can deal, with the upcard among its cards.
struct WeighedTerm<'a> {
    bin: Cards,
    cards: Cards,
    ways: f64,
    weights: &'a ByEnding,
}
