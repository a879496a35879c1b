//! How a player's hand ends.
//!
//! Chances are carried jointly with "the dealer has no blackjack". They stay linear that way, and
//! serve with a peek and without: a blackjack costs hitting and standing the same.

use std::cmp::Ordering;

use super::hands::HANDS;
use super::{ACE, BLACKJACK, BUST, ENDINGS, HALF, Half, RANKS, Shoe, TEN};

/// One bit for each upcard of a half.
pub type Upcards = u8;
pub const ALL_UPCARDS: Upcards = (1 << HALF) - 1;

#[derive(Clone, Copy, Default)]
pub struct Fate<Chance> {
    pub won: Chance,
    pub pushed: Chance,
    /// Busts included.
    pub lost: Chance,
    pub bust: Chance,
    /// The chance of a bust whatever the dealer holds.
    pub bust_anyway: Chance,
}

impl Fate<f64> {
    /// Per bet.
    #[inline(always)]
    pub fn gain(&self) -> f64 {
        self.won - self.lost
    }
}

pub type ByUpcard = [f64; HALF];

/// A hand's fate under each upcard of a half.
pub type Fates = Fate<ByUpcard>;

impl Fates {
    /// Standing on `total`, against the dealer's endings.
    #[inline(always)]
    pub fn standing(total: u8, endings: &[ByUpcard; ENDINGS]) -> Self {
        let mut fates = Self { won: endings[BUST], ..Self::default() };
        for (dealer_total, ending) in (17..).zip(&endings[..BLACKJACK]) {
            let part = match total.cmp(&dealer_total) {
                Ordering::Greater => &mut fates.won,
                Ordering::Equal => &mut fates.pushed,
                Ordering::Less => &mut fates.lost,
            };
            part.iter_mut().zip(ending).for_each(|(chance, more)| *chance += more);
        }
        fates
    }

    /// Taking one card to a hand under 21 from `left`, which still holds the upcard.
    #[inline(always)]
    pub fn drawing(hand: usize, left: Shoe, half: Half, fates_of: impl Fn(usize) -> Self) -> Self {
        let step = f64::from(left.step);
        let (mut fates, mut busting, mut busting_tens) = (Self::default(), [0.0; HALF], 0.0);
        for rank in (0..RANKS).filter(|&rank| left.counts[rank] > 0) {
            let count = f64::from(left.counts[rank]);
            let cards = std::array::from_fn(|place| count - if half.upcard(place) == rank { step } else { 0.0 });
            match HANDS.after(hand, rank) {
                Some(longer) => fates.add(&cards, &fates_of(longer)),
                None => {
                    busting.iter_mut().zip(cards).for_each(|(busting, cards)| *busting += cards);
                    busting_tens = if rank == TEN { count } else { busting_tens };
                }
            }
        }

        let holes = f64::from(left.size()) - 2.0 * step;
        let mut clear = busting;
        if half == Half::Strong {
            // A busting ten cannot be the hole card as well. An ace never busts a hand under 21.
            let [ace, ten] = [ACE % HALF, TEN % HALF];
            clear[ace] = (busting[ace] * (holes - f64::from(left.counts[TEN])) + busting_tens * step) / holes;
            clear[ten] = busting[ten] * (holes - f64::from(left.counts[ACE])) / holes;
        }
        fates.add(&[1.0; HALF], &Self { lost: clear, bust: clear, bust_anyway: busting, ..Self::default() });

        let scale = 1.0 / (holes + step);
        fates.parts_mut().into_iter().flatten().for_each(|chance| *chance *= scale);
        fates
    }

    /// The fate under the upcard at a place in the half.
    #[inline(always)]
    pub fn at(&self, place: usize) -> Fate<f64> {
        let [won, pushed, lost, bust, bust_anyway] = self.parts().map(|part| part[place]);
        Fate { won, pushed, lost, bust, bust_anyway }
    }

    /// These fates under `upcards`, and `other` under the rest.
    #[inline(always)]
    pub fn or(mut self, upcards: Upcards, other: &Self) -> Self {
        for (own, other) in self.parts_mut().into_iter().zip(other.parts()) {
            for place in 0..HALF {
                own[place] = if upcards >> place & 1 == 1 { own[place] } else { other[place] };
            }
        }
        self
    }

    #[inline(always)]
    fn add(&mut self, weights: &ByUpcard, other: &Self) {
        for (own, other) in self.parts_mut().into_iter().zip(other.parts()) {
            for place in 0..HALF {
                own[place] += weights[place] * other[place];
            }
        }
    }

    #[inline(always)]
    fn parts(&self) -> [&ByUpcard; 5] {
        [&self.won, &self.pushed, &self.lost, &self.bust, &self.bust_anyway]
    }

    #[inline(always)]
    fn parts_mut(&mut self) -> [&mut ByUpcard; 5] {
        [&mut self.won, &mut self.pushed, &mut self.lost, &mut self.bust, &mut self.bust_anyway]
    }
}
