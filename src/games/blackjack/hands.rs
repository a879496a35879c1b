//! Every hand that can be held without busting, numbered so that drawing a card only counts up.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::cards::{Cards, Hand, RANKS, Rank, points};

pub(super) static HANDS: LazyLock<Hands> = LazyLock::new(Hands::new);

/// A hand's index in [`Hands::all`].
pub(super) type HandId = usize;

/// The hand of no cards.
pub(super) const EMPTY_HAND: HandId = 0;

/// How many hands have up to 21 points, the empty one included.
const HAND_COUNT: usize = 3083;

pub(super) struct Hands {
    /// By rising hard total, and then by rising `packed`.
    pub(super) all: Vec<Hand>,
    /// Each hand's cards.
    pub(super) packed: Vec<Cards>,
    /// The hand after drawing each rank. The empty hand follows no other, so it stands for a bust.
    next: Vec<[u16; RANKS]>,
    /// For each hand but the empty one: the hand without one of its cards, and that card.
    shorter: Vec<(u16, u8)>,
    /// Made on first use, since the house edge needs none.
    ids: OnceLock<FxHashMap<Cards, HandId>>,
}

impl Hands {
    fn new() -> Self {
        let mut hands = Self {
            all: Vec::with_capacity(HAND_COUNT),
            packed: Vec::with_capacity(HAND_COUNT),
            next: vec![[0; RANKS]; HAND_COUNT],
            shorter: Vec::with_capacity(HAND_COUNT),
            ids: OnceLock::new(),
        };
        hands.add(Hand::default(), Cards::NONE, Default::default());
        let mut by_hard_total = Vec::from([Range { start: EMPTY_HAND, end: 1 }]);
        for hard in 1..=21 {
            let ranks = (0..RANKS).filter(|&rank| points(rank) <= hard);
            let before_drawing = |rank| by_hard_total[usize::from(hard - points(rank))].clone();
            let start = hands.all.len();
            ranks.clone().for_each(|rank| hands.add_with_highest(rank, before_drawing(rank)));
            ranks.for_each(|rank| hands.link(before_drawing(rank), rank, start));
            by_hard_total.push(start..hands.all.len());
        }
        assert_eq!(hands.all.len(), HAND_COUNT);
        hands
    }

    fn add(&mut self, hand: Hand, packed: Cards, shorter: (u16, u8)) {
        self.all.push(hand);
        self.packed.push(packed);
        self.shorter.push(shorter);
    }

    /// Adds a card to those hands in which it will be the highest, so that each hand is made once.
    fn add_with_highest(&mut self, rank: Rank, shorter: Range<HandId>) {
        for id in shorter {
            if self.packed[id] < Cards::card(rank + 1) {
                self.add(self.all[id].with(rank), self.packed[id].and(Cards::card(rank)), (id as u16, rank as u8));
            }
        }
    }

    /// Drawing the same card keeps hands in their order, so one pass from `longer` finds them all.
    fn link(&mut self, shorter: Range<HandId>, rank: Rank, mut longer: HandId) {
        for id in shorter {
            let wanted = self.packed[id].and(Cards::card(rank));
            while self.packed[longer] != wanted {
                longer += 1;
            }
            self.next[id][rank] = longer as u16;
        }
    }

    /// The hand after a draw, unless it busts.
    #[inline(always)]
    pub(super) fn after(&self, hand: HandId, rank: Rank) -> Option<HandId> {
        Some(usize::from(self.next[hand][rank])).filter(|&longer| longer != EMPTY_HAND)
    }

    /// The hands that one more card can make without a bust.
    #[inline(always)]
    pub(super) fn after_any(&self, hand: HandId) -> impl Iterator<Item = HandId> {
        self.next[hand].iter().map(|&longer| usize::from(longer)).filter(|&longer| longer != EMPTY_HAND)
    }

    /// A hand without one of its cards, and that card.
    #[inline(always)]
    pub(super) fn before(&self, hand: HandId) -> (HandId, Rank) {
        let (shorter, rank) = self.shorter[hand];
        (shorter.into(), rank.into())
    }

    /// The hand of two cards, which never bust.
    #[inline]
    pub(super) fn of_two(&self, first: Rank, second: Rank) -> HandId {
        self.next[usize::from(self.next[EMPTY_HAND][first])][second].into()
    }

    /// A hand's number, unless it is bust.
    #[inline]
    pub(super) fn id(&self, hand: &Hand) -> Option<HandId> {
        (hand.hard <= 21)
            .then(|| self.ids.get_or_init(|| self.packed.iter().copied().zip(0..).collect())[&Cards::of(hand)])
    }
}

/// Every hand of up to 21 points, the empty one included.
pub fn unbusted_hands() -> &'static [Hand] {
    &HANDS.all
}
