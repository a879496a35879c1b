//! How the dealer's hand ends: as a polynomial, and as chances once some other cards are drawn.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::polynomial::Polynomial;
use crate::games::blackjack::{
    ACE, Cards, CardsTable, DealerEnding, Game, LANES, LEVEL, RANKS, Rank, Urn, final_hands,
};

/// A figure for each [`DealerEnding`], at its index.
pub(super) type ByEnding = [f64; DealerEnding::ALL.len()];

/// The aces, twos and threes of the dealer's draws repeat often, and so do the other cards. So a draw
/// is kept as these two parts, and the ways to pick each part are worked out once.
const SMALL_RANKS: [Rank; 3] = [ACE, 0, 1];

/// A part that is one card more than an earlier part.
#[derive(Clone, Copy, Default)]
struct LongerPart {
    shorter: usize,
    rank: Rank,
    /// How many of that rank the shorter part has.
    taken: f64,
}

/// The cards that the dealer adds to the upcard.
struct DealerDraw {
    cards: Cards,
    orders: f64,
    /// Where its two parts are among all the parts.
    parts: [u16; 2],
}

/// The draws with one ending and one number of cards.
struct DrawsAlike {
    ending: DealerEnding,
    size: usize,
    draws: Vec<DealerDraw>,
}

/// Every way for the dealer to end under one upcard.
pub(super) struct DealerDraws {
    /// Those that can occur, and against which hands are played out: a peek ends the round on a blackjack.
    pub(super) endings: Vec<DealerEnding>,
    /// The busts are many and long, so they are left out, and taken as all but these. A 22 is one unless a rule tells it.
    alike: Vec<DrawsAlike>,
    /// The first has no cards.
    parts: CardsTable<LongerPart>,
}

impl DealerDraws {
    pub(super) fn new(game: &Game, upcard: Rank) -> Self {
        let setup = &game.setup;
        let mut all = Self { endings: Vec::new(), alike: Vec::new(), parts: CardsTable::default() };
        let mut draws = BTreeMap::<_, Vec<_>>::new();
        all.parts.place(Cards::NONE, LongerPart::default());
        for (hand, orders) in
            final_hands(setup.soft_17).iter().filter(|(hand, orders)| orders[upcard] > 0 && setup.shoe.holds(hand))
        {
            let ending = if hand.total() == 22 && !game.tells_22() {
                DealerEnding::Bust
            } else {
                DealerEnding::of(hand.count())
            };
            let is_played_against = ending != DealerEnding::Blackjack || !setup.rules.peek;
            if is_played_against && !all.endings.contains(&ending) {
                all.endings.push(ending);
            }
            if ending != DealerEnding::Bust {
                let cards = Cards::of(hand).less(Cards::card(upcard));
                let parts = cards.parted(&SMALL_RANKS).map(|part| all.place_of_part(part) as u16);
                let draw = DealerDraw { cards, orders: orders[upcard].into(), parts };
                draws.entry((ending, cards.size())).or_default().push(draw);
            }
        }
        all.alike = draws.into_iter().map(|((ending, size), draws)| DrawsAlike { ending, size, draws }).collect();
        all
    }

    /// Adds the part if it is new, after the shorter ones that it is built on.
    fn place_of_part(&mut self, part: Cards) -> usize {
        let Some((rank, rest)) = part.take_lowest() else { return 0 };
        let shorter = self.place_of_part(rest);
        self.parts.place(part, LongerPart { shorter, rank, taken: (part.count(rank) - 1) as f64 })
    }

    pub(super) fn count(&self) -> usize {
        self.alike.iter().map(|alike| alike.draws.len()).sum()
    }

    pub(super) fn polynomial(&self, ending: DealerEnding) -> Polynomial {
        let is_bust = ending == DealerEnding::Bust;
        let (sign, whole) = if is_bust { (-1.0, Some((Cards::NONE, 1.0))) } else { (1.0, None) };
        let draws = self.alike.iter().filter(|alike| is_bust || alike.ending == ending).flat_map(|alike| &alike.draws);
        let terms = whole.into_iter().chain(draws.map(|draw| (draw.cards, sign * draw.orders)));
        Polynomial::new(1, terms.map(|(cards, orders)| (cards, &[1.0][..], orders)))
    }

    /// For each set of cards: the chance that one order of them is drawn, and the dealer then ends in each way.
    pub(super) fn chances_after(&self, urn: &Urn, sets: &[Cards]) -> Vec<ByEnding> {
        let mut chances = Vec::with_capacity(sets.len());
        dispatch!(*LEVEL, simd => self.add_chances_after(simd, urn, sets, &mut chances));
        chances
    }

    /// Each set has a lane of the vectors, which does just what scalar code would.
    #[inline(always)]
    fn add_chances_after<S: Simd>(&self, simd: S, urn: &Urn, sets: &[Cards], chances: &mut Vec<ByEnding>) {
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        let (mut ways, mut left) = (vec![one; self.parts.entries.len()], [zero; RANKS]);
        for sets in sets.chunks(LANES) {
            let padded: [Cards; LANES] = std::array::from_fn(|lane| sets.get(lane).copied().unwrap_or_default());
            let sizes = padded.map(Cards::size);

            // The ways to pick each part from what each set leaves in the urn.
            for (rank, left) in left.iter_mut().enumerate() {
                *left = f64x8::from_fn(simd, |lane| urn.left(rank, padded[lane]));
            }
            for (place, (_, part)) in self.parts.entries.iter().enumerate().skip(1) {
                ways[place] = ways[part.shorter] * (left[part.rank] - part.taken * urn.one_card);
            }

            // By ending, what turns the ways to pick each set into the chance that is wanted.
            let mut shares = [zero; DealerEnding::ALL.len()];
            for DrawsAlike { ending, size, draws } in &self.alike {
                let mut sum = zero;
                for DealerDraw { orders, parts: [small, large], .. } in draws {
                    sum += ways[usize::from(*small)] * ways[usize::from(*large)] * *orders;
                }
                shares[ending.index()] += sum * f64x8::from_fn(simd, |lane| urn.per_pick(sizes[lane] + size));
            }
            for (lane, set) in sets.iter().enumerate() {
                let mut shares = shares.map(|share| share[lane]);
                shares[DealerEnding::Bust.index()] = urn.per_pick(sizes[lane]) - shares.iter().sum::<f64>();
                let picks = urn.picks(*set);
                chances.push(shares.map(|share| share * picks));
            }
        }
    }
}
