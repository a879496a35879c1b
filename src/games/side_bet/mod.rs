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

mod polynomial;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
pub(crate) use polynomial::Polynomial;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::blackjack::sim::Pack;
use super::blackjack::{ACE, Count, FinalHand, Hand, MOST_CARDS, RANKS, Rank, Shoe, Soft17, TEN, final_hands};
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
    sight: Sight,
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

    pub(crate) fn sight(&self) -> Sight {
        self.sight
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

    /// Deals one round from a pack, and gives its outcome unless the bet is not offered.
    pub(crate) fn play(&self, full: &Shoe, soft_17: Soft17, pack: &mut Pack, stream: &mut Stream) -> Option<usize> {
        pack.gather();
        let ranks @ [.., upcard] = [(); 3].map(|()| pack.deal());
        let dealer = match self.sight {
            Sight::Upcard => Count::default(),
            Sight::HoleCard => Count::of([upcard, pack.deal()]),
            Sight::WholeHand => {
                let hole = pack.deal();
                pack.finish_dealer([upcard, hole], soft_17)
            }
        };
        self.settle(full, ranks, dealer, stream)
    }

    /// Draws faces and suits for the values of the player's cards and the upcard, and gives the outcome as
    /// [`Self::play`] does.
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
