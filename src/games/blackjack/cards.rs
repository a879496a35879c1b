//! Ranks, hands and shoes.

use std::hash::{Hash, Hasher};

/// 0 to 8 stand for the cards 2 to 10, and 9 for the ace.
pub type Rank = usize;

pub const RANKS: usize = 10;
/// Every ten-valued card.
pub const TEN: Rank = 8;
pub const ACE: Rank = 9;

/// A card's points, with an ace as 1.
pub const fn points(rank: Rank) -> u8 {
    if rank == ACE { 1 } else { rank as u8 + 2 }
}

/// The hole card that makes a blackjack of this upcard, if any does.
#[inline(always)]
pub const fn completing_card(upcard: Rank) -> Option<Rank> {
    match upcard {
        ACE => Some(TEN),
        TEN => Some(ACE),
        _ => None,
    }
}

pub(super) const TWO_CARD_HANDS: usize = 55;

/// The 55 two-card hands, higher rank first: 2 2, 3 2, 3 3, … A A.
pub fn two_card_hands() -> impl Iterator<Item = (Rank, Rank)> + Clone {
    (0..RANKS).flat_map(|high| (0..=high).map(move |low| (high, low)))
}

/// A two-card hand's index among [`two_card_hands`].
pub(super) fn two_card_index(first: Rank, second: Rank) -> usize {
    first.max(second) * (first.max(second) + 1) / 2 + first.min(second)
}

/// A hand as it is called out: all that the rules see of it, apart from pairs and bonuses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Count {
    pub cards: u8,
    /// The best total.
    pub total: u8,
    /// Whether one ace counts as 11. A second never can.
    pub is_soft: bool,
}

impl Count {
    #[inline(always)]
    pub fn of([first, second]: [Rank; 2]) -> Self {
        Self::of_points(2, points(first) + points(second), (first == ACE) | (second == ACE))
    }

    #[inline(always)]
    pub fn with(self, rank: Rank) -> Self {
        let hard = self.total - 10 * u8::from(self.is_soft) + points(rank);
        Self::of_points(self.cards + 1, hard, self.is_soft | (rank == ACE))
    }

    /// `hard` is the total with aces as 1.
    #[inline(always)]
    fn of_points(cards: u8, hard: u8, has_ace: bool) -> Self {
        let is_soft = has_ace & (hard <= 11);
        Self { cards, total: hard + 10 * u8::from(is_soft), is_soft }
    }

    #[inline(always)]
    pub fn is_blackjack(self) -> bool {
        self.cards == 2 && self.total == 21
    }
}

/// The cards of a hand, in no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hand {
    pub size: u8,
    /// The total with aces as 1.
    pub hard: u8,
    /// How many of each rank.
    pub counts: [u8; RANKS],
}

impl Hand {
    #[inline(always)]
    pub fn of(cards: impl IntoIterator<Item = Rank>) -> Self {
        cards.into_iter().fold(Self::default(), Self::with)
    }

    pub fn with(self, rank: Rank) -> Self {
        // Storing one count alone would stall the read of the whole hand that follows.
        let counts = std::array::from_fn(|own| self.counts[own] + u8::from(own == rank));
        Self { size: self.size + 1, hard: self.hard + points(rank), counts }
    }

    /// Its cards, from the twos to the aces.
    pub fn cards(&self) -> impl DoubleEndedIterator<Item = Rank> + use<> {
        let counts = self.counts;
        (0..RANKS).flat_map(move |rank| std::iter::repeat_n(rank, counts[rank].into()))
    }

    pub fn is_blackjack(&self) -> bool {
        self.count().is_blackjack()
    }

    #[inline(always)]
    pub fn count(&self) -> Count {
        Count::of_points(self.size, self.hard, self.counts[ACE] > 0)
    }

    /// The rank of its two cards, if it is a pair.
    pub fn pair(&self) -> Option<Rank> {
        self.counts.iter().position(|&count| count == 2).filter(|_| self.size == 2)
    }

    /// The best total.
    pub fn total(&self) -> u8 {
        self.count().total
    }
}

/// Up to 63 cards of each rank, in no order, packed so that putting two sets together is one addition. That is room
/// for the most aces that are ever put together: 20 for each of two hands, and the dealer's 16.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cards(u64);

impl Hash for Cards {
    /// The hasher only multiplies, which would let no high rank's count reach the bits that a small table uses.
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0 ^ self.0 >> 33);
    }
}

impl Cards {
    pub const NONE: Self = Self(0);
    /// Sorts after any cards. They sort by their aces, then their tens, and so on down.
    pub(super) const BEYOND: Self = Self(u64::MAX);

    const BITS_PER_RANK: usize = 6;
    const RANK_MASK: u64 = (1 << Self::BITS_PER_RANK) - 1;

    #[inline(always)]
    pub fn card(rank: Rank) -> Self {
        Self(1 << (rank * Self::BITS_PER_RANK))
    }

    pub fn of(hand: &Hand) -> Self {
        Self((0..RANKS).map(|rank| u64::from(hand.counts[rank]) * Self::card(rank).0).sum())
    }

    /// These cards and some more.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    /// These cards less some that are among them.
    #[inline(always)]
    pub fn less(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }

    /// Those of these cards that have one of some ranks, and the others.
    #[inline(always)]
    pub fn parted(self, ranks: &[Rank]) -> [Self; 2] {
        let chosen = Self(ranks.iter().map(|rank| self.0 & Self::RANK_MASK << (rank * Self::BITS_PER_RANK)).sum());
        [chosen, self.less(chosen)]
    }

    /// How many have this rank.
    #[inline(always)]
    pub fn count(self, rank: Rank) -> usize {
        (self.0 >> (rank * Self::BITS_PER_RANK) & Self::RANK_MASK) as usize
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        (0..RANKS).map(|rank| self.count(rank)).sum()
    }

    /// The lowest card, unless there is none, and the rest.
    #[inline(always)]
    pub fn take_lowest(self) -> Option<(Rank, Self)> {
        self.ranks().next().map(|rank| (rank, self.less(Self::card(rank))))
    }

    /// Each rank that is among these cards, once, from the twos up.
    #[inline(always)]
    pub fn ranks(self) -> impl Iterator<Item = Rank> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            (rest != 0).then(|| {
                let rank = rest.trailing_zeros() as usize / Self::BITS_PER_RANK;
                rest &= !(Self::RANK_MASK << (rank * Self::BITS_PER_RANK));
                rank
            })
        })
    }
}

/// The cards left to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shoe {
    /// By rank. For an infinite shoe, those of one deck.
    pub counts: [u16; RANKS],
    /// What a draw takes off a count: 1, or 0 for an infinite shoe.
    pub step: u16,
}

impl Shoe {
    /// A shoe that drawing does not change.
    pub const INFINITE: Self = Self { step: 0, ..Self::decks(1) };

    /// A full shoe of up to 1,000 decks.
    pub const fn decks(decks: u16) -> Self {
        let mut counts = [4 * decks; RANKS];
        counts[TEN] = 16 * decks;
        Self { counts, step: 1 }
    }

    /// This full shoe without its ten-spots, as Spanish decks are. The jacks, queens and kings stay.
    pub const fn spanish(mut self) -> Self {
        self.counts[TEN] -= self.counts[TEN] / 4;
        self
    }

    pub fn is_infinite(&self) -> bool {
        self.step == 0
    }

    pub fn size(&self) -> u16 {
        self.counts.iter().sum()
    }

    /// Its points, with aces as 1.
    pub fn points(&self) -> u32 {
        (0..RANKS).map(|rank| u32::from(self.counts[rank]) * u32::from(points(rank))).sum()
    }

    /// How many different hands of up to 21 points its cards can make, the empty one included.
    pub fn live_hands(&self) -> u16 {
        let mut by_points = [0; 22];
        by_points[0] = 1;
        for (rank, count) in self.counts.into_iter().enumerate() {
            // Any number of this rank, less the hands that hold one more than there are.
            let card = usize::from(points(rank));
            let too_many = card * (usize::from(count) + 1);
            (card..22).for_each(|total| by_points[total] += by_points[total - card]);
            (too_many..22).rev().for_each(|total| by_points[total] -= by_points[total - too_many]);
        }
        by_points.iter().sum()
    }

    /// The shoe less some cards of one rank, if it has them.
    pub fn without(mut self, rank: Rank, cards: u16) -> Option<Self> {
        self.counts[rank] = self.counts[rank].checked_sub(cards * self.step)?;
        Some(self)
    }

    /// Whether it can deal this hand.
    pub fn holds(&self, hand: &Hand) -> bool {
        // With no early exit, this is one comparison of vectors.
        self.counts
            .iter()
            .zip(hand.counts)
            .fold(true, |all, (&count, held)| all & (count >= u16::from(held) * self.step))
    }

    /// The shoe less a hand that it holds.
    pub fn less(mut self, hand: &Hand) -> Self {
        for (count, held) in self.counts.iter_mut().zip(hand.counts) {
            *count -= u16::from(held) * self.step;
        }
        self
    }

    /// The chance that the next card has this rank.
    pub fn chance(&self, rank: Rank) -> f64 {
        f64::from(self.counts[rank]) / f64::from(self.size().max(1))
    }

    /// The chances of a dealer blackjack and of none, under an upcard that is still in this shoe.
    pub fn blackjack_chances(&self, upcard: Rank) -> (f64, f64) {
        let Some(hole) = completing_card(upcard) else { return (0.0, 1.0) };
        let completing = self.counts[hole];
        let others = self.size().saturating_sub(self.step).max(completing).max(1);
        (f64::from(completing) / f64::from(others), f64::from(others - completing) / f64::from(others))
    }

    /// The chance that a round from this shoe goes on after a peek.
    pub fn passes_peek(&self) -> f64 {
        (0..RANKS).map(|upcard| self.chance(upcard) * self.blackjack_chances(upcard).1).sum()
    }

    /// Whether play can go on under an upcard that is still in this shoe: a peek must be able to pass.
    pub fn can_show(&self, upcard: Rank, peek: bool) -> bool {
        self.counts[upcard] > 0 && !(peek && self.blackjack_chances(upcard).1 == 0.0)
    }

    /// Whether these three cards can be dealt, and play can go on after them.
    pub fn can_decide(&self, peek: bool, upcard: Rank, first: Rank, second: Rank) -> bool {
        let left = self.without(first, 1).and_then(|shoe| shoe.without(second, 1));
        left.is_some_and(|left| left.can_show(upcard, peek))
    }

    /// The chance of this upcard and these two cards in either order, and the shoe less the two.
    pub fn deal(&self, upcard: Rank, first: Rank, second: Rank) -> Option<(f64, Self)> {
        let after_first = self.without(first, 1)?;
        let left = after_first.without(second, 1).filter(|left| left.counts[upcard] > 0)?;
        let (size, step) = (f64::from(self.size()), f64::from(self.step));
        let orders = if first == second { 1.0 } else { 2.0 };
        let ways = orders
            * f64::from(self.counts[first])
            * f64::from(after_first.counts[second])
            * f64::from(left.counts[upcard]);
        Some((ways / (size * (size - step) * (size - 2.0 * step)), left))
    }
}
