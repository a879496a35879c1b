//! Multiplies the player's terms by the dealer's, weighs them by the full shoe, and sums them into bins.
//!
//! One order of drawing the cards `M` has the chance `Π ff(n_r, m_r) / ff(N, |M|)`, where `ff` is the falling
//! factorial, the shoe has `N` cards, and `n_r` of them have the rank `r`.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::shoe::CountedShoe;
use super::terms::{ByEnding, Polynomial};
use crate::games::blackjack::{
    Cards, CardsTable, DealerEnding, Factors, Hand, LANES, LEVEL, Picks, RANKS, Rank, ShoeLanes, Soft17, Table, Urn,
    final_hands,
};

/// Some payoff times its chance in the full shoe, summed over the rounds in each bin.
pub(super) type Bins = CardsTable<f64>;

const BUST: usize = DealerEnding::Bust.index();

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
pub(super) struct DealerDraws<'a> {
    shoe: &'a CountedShoe,
    urn: Urn,
    upcard: Rank,
    listing: Listing,
    picks: Picks,
    /// With their sizes.
    bins: CardsTable<usize>,
    alike: Vec<DrawsAlike>,
}

/// The place of a bin and the index of an ending, and for each draw that has both, its factors and its orders.
type DrawsAlike = ([usize; 2], Vec<(Factors, f64)>);

/// A term of the player's that the shoe can deal, with the upcard among its cards.
struct WeighedTerm {
    bin: Cards,
    cards: Cards,
    /// Times the ways to pick its cards.
    weights: ByEnding,
}

impl<'a> DealerDraws<'a> {
    pub(super) fn new(shoe: &'a CountedShoe, soft_17: Soft17, upcard: Rank, listing: Listing) -> Self {
        let whole = final_hands(soft_17).iter().filter(|(_, orders)| orders[upcard] > 0);
        let whole = whole.map(|(hand, orders)| (*hand, orders[upcard], DealerEnding::of(hand.count())));
        let unfinished =
            |hand: Hand| (hand, 1, if hand.is_blackjack() { DealerEnding::Blackjack } else { DealerEnding::Bust });
        let listed: Vec<_> = match listing {
            Listing::WholeHand => whole.collect(),
            Listing::ToSettle => {
                whole.filter(|(hand, ..)| hand.hard <= 22).chain([unfinished(Hand::of([upcard]))]).collect()
            }
            Listing::HoleCard => (0..RANKS).map(|hole| unfinished(Hand::of([upcard, hole]))).collect(),
        };

        let (urn, mut picks, mut bins) = (Urn::new(&shoe.shoe), Picks::default(), CardsTable::default());
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (hand, orders, ending) in listed.into_iter().filter(|(hand, ..)| shoe.shoe.holds(hand)) {
            let drawn = Cards::of(&hand).less(Cards::card(upcard));
            // The factors count cards, and the urn counts shares of the shoe.
            let orders = (0..drawn.size()).fold(f64::from(orders), |orders, _| orders * urn.one_card);
            let bin = bins.place(shoe.system.bin_of(drawn), drawn.size());
            alike.entry([bin, ending.index()]).or_default().push((picks.factors(drawn, 0), orders));
        }
        Self { shoe, urn, upcard, listing, picks, bins, alike: Vec::from_iter(alike) }
    }

    /// Adds the rounds of the upcard, the player's terms and these draws.
    pub(super) fn add_rounds(&self, player: &Polynomial, bins: &mut Bins) {
        let mut terms = Vec::with_capacity(player.0.entries.len());
        for (cards, weights) in player.0.entries.iter().filter(|(_, weights)| *weights != ByEnding::default()) {
            let cards = cards.and(Cards::card(self.upcard));
            // Where the upcard alone stands for a bust, the other endings add what they win beyond one.
            let (ways, base) =
                (self.urn.picks(cards), if self.listing == Listing::ToSettle { weights[BUST] } else { 0.0 });
            if ways > 0.0 {
                let weights =
                    std::array::from_fn(|ending| ways * (weights[ending] - if ending == BUST { 0.0 } else { base }));
                terms.push(WeighedTerm { bin: self.shoe.system.bin_of(cards), cards, weights });
            }
        }
        let mut terms = Vec::from_iter(&terms);
        terms.sort_by_key(|term| term.bin);
        dispatch!(*LEVEL, simd => self.add_sorted_terms(simd, &terms, bins));
    }

    /// Each term has a lane of the vectors. The terms of one bin go together, since they add to the same bins.
    #[inline(always)]
    fn add_sorted_terms<S: Simd>(&self, simd: S, terms: &[&WeighedTerm], bins: &mut Bins) {
        let (zero, mut table, mut left) = (f64x8::splat(simd, 0.0), Table::default(), ShoeLanes::default());
        let mut sums = vec![zero; self.bins.entries.len()];
        for of_one_bin in terms.chunk_by(|one, other| one.bin == other.bin) {
            for together in of_one_bin.chunks(LANES) {
                left.set_after(&self.shoe.shoe, together.iter().map(|term| term.cards));
                self.picks.fill(simd, &left, usize::MAX, None, &mut table);
                let weights: [[f64; LANES]; DealerEnding::ALL.len()] = std::array::from_fn(|ending| {
                    std::array::from_fn(|lane| together.get(lane).map_or(0.0, |term| term.weights[ending]))
                });
                // Most rules settle a 22 as any bust, which then needs no sum.
                let bears = weights.map(|lanes| lanes != [0.0; LANES]);
                for ([bin, ending], draws) in self.alike.iter().filter(|([_, ending], _)| bears[*ending]) {
                    let mut sum = zero;
                    for (factors, orders) in draws {
                        sum += table.product(simd, factors) * *orders;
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
}
