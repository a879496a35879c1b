//! How the dealer's hand ends: as a polynomial, and as chances once some other cards are drawn.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::drawn::{CardsTable, DrawnCards};
use super::lines::{DrawLine, hit_until_done};
use super::nets::{NO_BET, Nets};
use super::polynomial::Polynomial;
use super::urn::Urn;
use crate::games::blackjack::{ACE, BLACKJACK, BUST, ENDINGS, Hand, LANES, LEVEL, RANKS, Rank, Setup, Shoe};

/// How the dealer's hand ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DealerEnding {
    Stands(u8),
    Blackjack,
    Bust,
}

/// A figure for each [`DealerEnding`], at its index.
pub(super) type ByEnding = [f64; ENDINGS];

impl DealerEnding {
    fn of(hand: &Hand) -> Self {
        match hand.total() {
            _ if hand.is_blackjack() => Self::Blackjack,
            22.. => Self::Bust,
            total => Self::Stands(total),
        }
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        match self {
            Self::Stands(total) => usize::from(total) - 17,
            Self::Blackjack => BLACKJACK,
            Self::Bust => BUST,
        }
    }
}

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
    cards: DrawnCards,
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
    /// The busts are many and long, so they are left out, and taken as all but these.
    alike: Vec<DrawsAlike>,
    /// The first has no cards.
    parts: CardsTable<LongerPart>,
}

impl DealerDraws {
    /// `unseen` is the shoe less the upcard.
    pub(super) fn new(setup: &Setup, unseen: &Shoe, upcard: Rank) -> Self {
        let mut all = Self { endings: Vec::new(), alike: Vec::new(), parts: CardsTable::default() };
        let mut draws = BTreeMap::<_, Vec<_>>::new();
        all.parts.place(DrawnCards::NOTHING, LongerPart::default());
        for line in hit_until_done(unseen, vec![DrawLine::from_card(upcard)], |hand| setup.soft_17.dealer_draws(hand)) {
            let ending = DealerEnding::of(&line.hand);
            let is_played_against = ending != DealerEnding::Blackjack || !setup.rules.peek;
            if is_played_against && !all.endings.contains(&ending) {
                all.endings.push(ending);
            }
            if ending != DealerEnding::Bust {
                let small = line.drawn.only(&SMALL_RANKS);
                let parts = [small, line.drawn.less(small)].map(|part| all.place_of_part(part) as u16);
                let draw = DealerDraw { cards: line.drawn, orders: line.orders, parts };
                draws.entry((ending, line.drawn.size())).or_default().push(draw);
            }
        }
        all.alike = draws.into_iter().map(|((ending, size), draws)| DrawsAlike { ending, size, draws }).collect();
        all
    }

    /// Adds the part if it is new, after the shorter ones that it is built on.
    fn place_of_part(&mut self, part: DrawnCards) -> usize {
        let Some(rank) = part.ranks().next() else { return 0 };
        let shorter = self.place_of_part(part.less(DrawnCards::card(rank)));
        self.parts.place(part, LongerPart { shorter, rank, taken: (part.count(rank) - 1) as f64 })
    }

    pub(super) fn count(&self) -> usize {
        self.alike.iter().map(|alike| alike.draws.len()).sum()
    }

    pub(super) fn polynomial(&self, ending: DealerEnding) -> Polynomial<NO_BET> {
        let terms = self
            .alike
            .iter()
            .flat_map(|alike| alike.draws.iter().map(|draw| (alike.ending, (draw.cards, Nets::only(0, draw.orders)))));
        if ending == DealerEnding::Bust {
            Polynomial::constant(1.0).plus(-1.0, &terms.map(|(_, term)| term).collect::<Polynomial<NO_BET>>())
        } else {
            terms.filter(|(ends_in, _)| *ends_in == ending).map(|(_, term)| term).collect()
        }
    }

    /// For each set of cards: the chance that one order of them is drawn, and the dealer then ends in each way.
    pub(super) fn chances_after(&self, urn: &Urn, sets: &[DrawnCards]) -> Vec<ByEnding> {
        let mut chances = Vec::with_capacity(sets.len());
        dispatch!(*LEVEL, simd => self.add_chances_after(simd, urn, sets, &mut chances));
        chances
    }

    /// Each set has a lane of the vectors, which does just what scalar code would.
    #[inline(always)]
    fn add_chances_after<S: Simd>(&self, simd: S, urn: &Urn, sets: &[DrawnCards], chances: &mut Vec<ByEnding>) {
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        let (mut ways, mut left) = (vec![one; self.parts.entries.len()], [zero; RANKS]);
        for sets in sets.chunks(LANES) {
            let padded: [DrawnCards; LANES] = std::array::from_fn(|lane| sets.get(lane).copied().unwrap_or_default());
            let sizes = padded.map(DrawnCards::size);

            // The ways to pick each part from what each set leaves in the urn.
            for (rank, left) in left.iter_mut().enumerate() {
                *left = f64x8::from_fn(simd, |lane| urn.left(rank, padded[lane]));
            }
            for (place, (_, part)) in self.parts.entries.iter().enumerate().skip(1) {
                ways[place] = ways[part.shorter] * (left[part.rank] - part.taken * urn.one_card);
            }

            // By ending, what turns the ways to pick each set into the chance that is wanted.
            let mut shares = [zero; ENDINGS];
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
