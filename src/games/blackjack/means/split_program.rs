//! The dealer's draws under one upcard, laid out as a sum for the split kernel.
//!
//! Each draw is a term of three factors: the ways to pick its small cards, the ways to pick its
//! other cards, and a factor for the pair cards, which depends on how many of them the draw holds
//! and on its size. Many terms share each factor, so the factors are worked out first.

use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::games::blackjack::dealer::{SMALL_RANKS, standing_hands};
use crate::games::blackjack::{Cards, DealerEnding, Hand, MOST_CARDS, RANKS, Rank, Shoe, Soft17, final_hands};

/// A draw holds fewer cards than this, so a rank and a count, or two counts, make one byte.
pub(super) const COUNT_LIMIT: usize = MOST_CARDS;

/// How many picks a program may have. With a power of two, a mask can stand in for a bounds check.
pub(super) const MOST_PICKS: usize = 512;

/// Up to this size, a shoe saves more by programs of its own than they cost.
const MOST_CARDS_IN_A_SHORT_SHOE: u16 = 60;

/// Which of the dealer's endings a program sums.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EndingsSummed {
    /// 17 to 21. Being ahead is then what is left over.
    Standing,
    /// Those and 22.
    With22,
    /// Every bust too, which is slower.
    All,
}

/// One set of cards that the dealer can draw after the upcard.
pub(super) struct DrawTerm {
    /// In how many orders the rules let it be drawn.
    pub(super) orders: f64,
    /// The indices of its two picks.
    pub(super) picks: [u16; 2],
    /// By the rank of the pair: `COUNT_LIMIT` × its cards of that rank + its size.
    pub(super) pair_factors: [u8; RANKS],
}

/// The ways to pick some cards in one order: an earlier pick, times the cards left of one rank.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub(super) earlier: u16,
    /// `COUNT_LIMIT` × the rank + how many of it the earlier pick holds.
    pub(super) left: u8,
}

pub(super) struct SplitProgram {
    pub(super) ends: EndingsSummed,
    /// The picks from index 1 on. Index 0 is the pick of no cards.
    pub(super) picks: Vec<Pick>,
    pub(super) by_ending: [Vec<DrawTerm>; DealerEnding::ALL.len()],
    /// The most cards of each rank in a draw, and the most in all.
    pub(super) most_of_rank: [usize; RANKS],
    pub(super) most_cards: usize,
    /// By the rank of the pair and a draw's count of it: one bit for each size that such a draw has.
    pub(super) sizes: [[u16; COUNT_LIMIT]; RANKS],
}

/// The programs for the shoe in hand. Most of the dealer's draws are beyond a short shoe, so it is
/// worth laying out programs of its own.
#[derive(Default)]
pub(super) struct SplitPrograms {
    made_for: Option<(Shoe, Soft17)>,
    /// By upcard and [`EndingsSummed`].
    own: [[Option<SplitProgram>; 3]; RANKS],
}

impl SplitPrograms {
    pub(super) fn get(&mut self, shoe: Shoe, soft_17: Soft17, upcard: Rank, ends: EndingsSummed) -> &SplitProgram {
        if shoe.is_infinite() || shoe.size() > MOST_CARDS_IN_A_SHORT_SHOE {
            return SplitProgram::for_any_shoe(soft_17, upcard, ends);
        }
        if self.made_for != Some((shoe, soft_17)) {
            *self = Self { made_for: Some((shoe, soft_17)), ..Self::default() };
        }
        self.own[upcard][ends as usize]
            .get_or_insert_with(|| SplitProgram::new(soft_17, upcard, ends, |hand| shoe.holds(hand)))
    }
}

impl SplitProgram {
    /// Each program is laid out on first use.
    fn for_any_shoe(soft_17: Soft17, upcard: Rank, ends: EndingsSummed) -> &'static Self {
        static PROGRAMS: [[[OnceLock<SplitProgram>; 3]; RANKS]; 2] =
            [const { [const { [const { OnceLock::new() }; _] }; _] }; _];
        PROGRAMS[soft_17 as usize][upcard][ends as usize].get_or_init(|| Self::new(soft_17, upcard, ends, |_| true))
    }

    fn new(soft_17: Soft17, upcard: Rank, ends: EndingsSummed, can_be_dealt: impl Fn(&Hand) -> bool) -> Self {
        let mut program = Self {
            ends,
            picks: Vec::new(),
            by_ending: Default::default(),
            most_of_rank: [0; RANKS],
            // Even where the dealer has only blackjacks, the hole card is drawn.
            most_cards: 1,
            sizes: Default::default(),
        };
        let mut pick_indices = FxHashMap::with_capacity_and_hasher(MOST_PICKS / 2, FxBuildHasher);
        let hands = if ends == EndingsSummed::Standing { standing_hands(soft_17) } else { final_hands(soft_17) };
        for (hand, orders) in hands {
            let is_summed = !hand.is_blackjack() && (hand.total() <= 22 || ends == EndingsSummed::All);
            if orders[upcard] > 0 && is_summed && can_be_dealt(hand) {
                program.add_term(hand, upcard, orders[upcard], &mut pick_indices);
            }
        }
        assert!(program.picks.len() < MOST_PICKS);
        program
    }

    fn add_term(&mut self, hand: &Hand, upcard: Rank, orders: u32, pick_indices: &mut FxHashMap<Cards, u16>) {
        let mut drawn = hand.counts;
        drawn[upcard] -= 1;
        let (counts, size) = (drawn.map(usize::from), usize::from(hand.size) - 1);
        self.most_cards = self.most_cards.max(size);
        for (rank, count) in counts.into_iter().enumerate() {
            self.most_of_rank[rank] = self.most_of_rank[rank].max(count);
            self.sizes[rank][count] |= 1 << size;
        }

        let term = DrawTerm {
            orders: orders.into(),
            picks: Cards::of(hand)
                .less(Cards::card(upcard))
                .parted(&SMALL_RANKS)
                .map(|cards| self.pick_index(cards, pick_indices)),
            pair_factors: counts.map(|count| (COUNT_LIMIT * count + size) as u8),
        };
        self.by_ending[DealerEnding::of(hand.count()).index()].push(term);
    }

    /// The index of a pick, which is added after those that it needs if it is new.
    fn pick_index(&mut self, cards: Cards, indices: &mut FxHashMap<Cards, u16>) -> u16 {
        let Some((lowest, rest)) = cards.take_lowest() else { return 0 };
        if let Some(&index) = indices.get(&cards) {
            return index;
        }
        let earlier = self.pick_index(rest, indices);
        self.picks.push(Pick { earlier, left: (COUNT_LIMIT * lowest + rest.count(lowest)) as u8 });
        indices.insert(cards, self.picks.len() as u16);
        self.picks.len() as u16
    }
}
