//! A shoe as a counter sees it: how many cards are dealt, and what their tags add up to.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::games::blackjack::{Cards, RANKS, Rank, Shoe};

/// A true count is for so many unseen cards, whatever a deck holds.
const CARDS_IN_A_DECK: i64 = 52;

/// What the player bets and plays by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountBy {
    /// The running count for each 52 unseen cards, rounded down.
    TrueCount,
    /// The running count, rounded down.
    RunningCount,
}

/// A way of counting cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct System {
    /// What each rank adds to the running count, in whole parts of a point.
    pub tags: [i32; RANKS],
    /// 2 for tags in halves, and so on.
    pub parts_per_point: i32,
    /// The running count after a shuffle.
    pub start_count: i64,
    /// What is made of the running count.
    pub count_by: CountBy,
}

impl System {
    /// The sum of some cards' tags.
    pub(super) fn tag_sum(&self, cards: Cards) -> i32 {
        cards.ranks().map(|rank| self.tags[rank] * cards.count(rank) as i32).sum()
    }

    /// The first rank with the same tag. To the count, the two are one kind of card.
    fn class_of(&self, rank: Rank) -> Rank {
        self.tags.iter().position(|&tag| tag == self.tags[rank]).unwrap_or(rank)
    }

    /// The bin of some cards: the same cards, each replaced by the first of its class.
    pub(super) fn bin_of(&self, cards: Cards) -> Cards {
        cards.ranks().fold(Cards::NONE, |bin, rank| bin.and(several(self.class_of(rank), cards.count(rank))))
    }
}

/// So many cards of one rank.
pub(super) fn several(rank: Rank, cards: usize) -> Cards {
    std::iter::repeat_n(Cards::card(rank), cards).fold(Cards::NONE, Cards::and)
}

/// Where in a shoe the rounds start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depths {
    /// After exactly so many cards.
    At(usize),
    /// One after another from the shuffle on, while fewer than so many cards are dealt.
    UpToCut(usize),
}

impl Depths {
    /// The numbers of cards that may be dealt as a round starts.
    pub fn range(self) -> Range<usize> {
        match self {
            Self::At(depth) => depth..depth + 1,
            Self::UpToCut(cut) => 0..cut,
        }
    }
}

/// A finite shoe that is counted from the shuffle on. Its state is a depth, which is the number of cards dealt, and
/// the sum of their tags.
#[derive(Clone, Debug)]
pub struct CountedShoe {
    /// Before any card is dealt.
    pub shoe: Shoe,
    /// How it is counted.
    pub system: System,
    /// By depth: from the least tag sum to the greatest.
    sums: Vec<Range<i32>>,
}

impl CountedShoe {
    /// Lists the states. It solves nothing, and is quick.
    pub fn new(shoe: Shoe, system: System) -> Self {
        let of_rank = |rank: Rank| std::iter::repeat_n(system.tags[rank], shoe.counts[rank].into());
        let mut tags: Vec<i32> = (0..RANKS).flat_map(of_rank).collect();
        tags.sort_unstable();
        let mut sums = Vec::from([Range { start: 0, end: 1 }]);
        for (depth, (low, high)) in tags.iter().zip(tags.iter().rev()).enumerate() {
            sums.push(sums[depth].start + low..sums[depth].end + high);
        }
        Self { shoe, system, sums }
    }

    /// How many cards it starts with.
    pub fn size(&self) -> usize {
        self.sums.len() - 1
    }

    /// The ranks that count as this one does, if it is the first of them.
    pub fn class(&self, first: Rank) -> impl Iterator<Item = Rank> + Clone {
        (0..RANKS).filter(move |&rank| self.system.class_of(rank) == first)
    }

    /// How many cards those ranks have.
    pub fn class_size(&self, first: Rank) -> usize {
        self.class(first).map(|rank| usize::from(self.shoe.counts[rank])).sum()
    }

    /// The tag sums at a depth. Some between the ends may be out of reach, as odd ones are if every tag is even.
    pub fn sums(&self, depth: usize) -> Range<i32> {
        self.sums[depth].clone()
    }

    /// The count that the player goes by.
    pub fn count(&self, depth: usize, tag_sum: i32) -> i64 {
        let (start, times, over) = self.count_formula(depth);
        ((start + i64::from(tag_sum)) * times).div_euclid(over)
    }

    /// The least tag sum that makes this count or more.
    pub(super) fn least_sum(&self, depth: usize, count: i64) -> i32 {
        let (start, times, over) = self.count_formula(depth);
        let least = -(-count * over).div_euclid(times) - start;
        // Far beyond any tag sum, and far from overflowing.
        least.clamp(-1 << 30, 1 << 30) as i32
    }

    /// Every count in the states of these depths.
    pub fn counts(&self, depths: Depths) -> BTreeSet<i64> {
        let mut counts = BTreeSet::new();
        for depth in depths.range() {
            let Range { start: mut sum, end } = self.sums(depth);
            while sum < end {
                let count = self.count(depth, sum);
                counts.insert(count);
                sum = self.least_sum(depth, count + 1);
            }
        }
        counts
    }

    /// The count is `(start + tag sum) × times / over`, rounded down.
    fn count_formula(&self, depth: usize) -> (i64, i64, i64) {
        let parts = i64::from(self.system.parts_per_point);
        let (times, over) = match self.system.count_by {
            CountBy::TrueCount => (CARDS_IN_A_DECK, self.size().saturating_sub(depth).max(1) as i64),
            CountBy::RunningCount => (1, 1),
        };
        (self.system.start_count * parts, times, over * parts)
    }
}
