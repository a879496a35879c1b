//! Every hand that can be held without busting, numbered so that drawing a card only counts up.

use std::ops::Deref;
use std::sync::LazyLock;

use super::cards::{Cards, Hand, RANKS, Rank, points};

pub(super) static HANDS: LazyLock<Hands> = LazyLock::new(Hands::new);

/// A hand's index in [`Hands::all`].
pub(crate) type HandId = usize;

/// The hand of no cards.
pub(super) const EMPTY_HAND: HandId = 0;

pub(super) struct Hands {
    /// The 3,083 hands of up to 21 points, by rising `packed`.
    pub(super) all: Vec<Hand>,
    /// Each hand's cards.
    pub(super) packed: Vec<Cards>,
    /// The hand after drawing each rank. The empty hand follows no other, so it stands for a bust.
    next: Vec<[u16; RANKS]>,
    /// For each hand but the empty one: the hand without one of its cards, and that card.
    pub(super) shorter: Vec<(u16, u8)>,
}

impl Hands {
    fn new() -> Self {
        let (mut all, mut shorter) = (vec![Hand::default()], vec![(0, 0)]);
        for rank in 0..RANKS {
            // The hands that are added take their turn too, and so get a second card of this rank.
            let mut turn = 0;
            while let Some(&hand) = all.get(turn) {
                if hand.hard + points(rank) <= 21 {
                    all.push(hand.with(rank));
                    shorter.push((turn as u16, rank as u8));
                }
                turn += 1;
            }
        }
        let (packed, mut next) = (Vec::from_iter(all.iter().map(Cards::of)), vec![[0; RANKS]; all.len()]);
        #[expect(clippy::needless_range_loop, reason = "`rank` is the inner index")]
        for rank in 0..RANKS {
            // Drawing the same card keeps hands in their order, so those that can take it match those that hold it.
            let longer_hands = (0..all.len()).filter(|&longer| all[longer].counts[rank] > 0);
            for (hand, longer) in (0..all.len()).filter(|&hand| all[hand].hard + points(rank) <= 21).zip(longer_hands) {
                next[hand][rank] = longer as u16;
            }
        }
        Self { all, packed, next, shorter }
    }

    /// The hands that one more card can make without a bust, by that card's rank.
    #[inline(always)]
    pub(super) fn after_any(&self, hand: HandId) -> impl Iterator<Item = HandId> {
        self.next[hand].iter().map(|&longer| usize::from(longer)).filter(|&longer| longer != EMPTY_HAND)
    }

    /// The hand of two cards, which never bust.
    pub(super) fn of_two(&self, first: Rank, second: Rank) -> HandId {
        self.next[usize::from(self.next[EMPTY_HAND][first])][second].into()
    }
}

/// A hand that is not bust, by its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiveHand(pub(crate) HandId);

impl LiveHand {
    /// Every one, the empty hand included. Each comes before those that it can draw to.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..HANDS.all.len()).map(Self)
    }

    pub fn of(cards: impl IntoIterator<Item = Rank>) -> Option<Self> {
        cards.into_iter().try_fold(Self(EMPTY_HAND), Self::with)
    }

    #[inline(always)]
    pub fn of_two(first: Rank, second: Rank) -> Self {
        Self(HANDS.of_two(first, second))
    }

    #[inline(always)]
    pub fn with(self, rank: Rank) -> Option<Self> {
        Some(Self(HANDS.next[self.0][rank].into())).filter(|longer| longer.0 != EMPTY_HAND)
    }
}

impl Deref for LiveHand {
    type Target = Hand;

    #[inline(always)]
    fn deref(&self) -> &Hand {
        &HANDS.all[self.0]
    }
}
