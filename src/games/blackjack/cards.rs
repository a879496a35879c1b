//! Ranks, hands and shoes.

/// 0 to 8 stand for the cards 2 to 10, and 9 for the ace.
pub type Rank = usize;

/// How many ranks there are.
pub const RANKS: usize = 10;
/// Every ten-valued card.
pub const TEN: Rank = 8;
/// The ace.
pub const ACE: Rank = 9;

/// How many upcards a [`Half`] has.
pub const HALF: usize = RANKS / 2;

/// Five upcards, whose sums the dealer's kernel can keep in registers together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// 2 to 6.
    Weak,
    /// 7 to the ace.
    Strong,
}

impl Half {
    /// In the order of their ranks.
    pub const BOTH: [Self; 2] = [Self::Weak, Self::Strong];

    /// The upcard at an index in this half.
    #[inline(always)]
    pub fn upcard(self, index: usize) -> Rank {
        self as usize * HALF + index
    }

    /// Its upcards, in the order of their indices.
    #[inline(always)]
    pub fn upcards(self) -> std::ops::Range<Rank> {
        self.upcard(0)..self.upcard(HALF)
    }
}

/// A card's points, with an ace as 1.
#[inline]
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
#[inline]
pub(super) fn two_card_index(first: Rank, second: Rank) -> usize {
    first.max(second) * (first.max(second) + 1) / 2 + first.min(second)
}

/// The cards of a hand, in no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hand {
    /// How many cards.
    pub size: u8,
    /// The total with aces as 1.
    pub hard: u8,
    /// How many of each rank.
    pub counts: [u8; RANKS],
}

impl Hand {
    /// The hand of these cards.
    pub fn of(cards: impl IntoIterator<Item = Rank>) -> Self {
        cards.into_iter().fold(Self::default(), Self::with)
    }

    /// This hand and one more card.
    #[inline]
    pub fn with(mut self, rank: Rank) -> Self {
        self.counts[rank] += 1;
        Self { size: self.size + 1, hard: self.hard + points(rank), ..self }
    }

    /// Its cards, from the twos to the aces.
    #[inline]
    pub fn cards(&self) -> impl DoubleEndedIterator<Item = Rank> + use<> {
        let counts = self.counts;
        (0..RANKS).flat_map(move |rank| std::iter::repeat_n(rank, counts[rank].into()))
    }

    /// Whether it is 21 in two cards.
    #[inline]
    pub fn is_blackjack(&self) -> bool {
        self.size == 2 && self.total() == 21
    }

    /// Whether one ace counts as 11. A second never can.
    #[inline]
    pub fn is_soft(&self) -> bool {
        self.counts[ACE] > 0 && self.hard <= 11
    }

    /// The rank of its two cards, if it is a pair.
    #[inline]
    pub fn pair(&self) -> Option<Rank> {
        self.counts.iter().position(|&count| count == 2).filter(|_| self.size == 2)
    }

    /// The best total.
    #[inline]
    pub fn total(&self) -> u8 {
        self.hard + if self.is_soft() { 10 } else { 0 }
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

    /// Whether drawing leaves it unchanged.
    pub fn is_infinite(&self) -> bool {
        self.step == 0
    }

    /// How many cards it holds.
    #[inline]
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
    #[inline]
    pub fn without(mut self, rank: Rank, cards: u16) -> Option<Self> {
        self.counts[rank] = self.counts[rank].checked_sub(cards * self.step)?;
        Some(self)
    }

    /// Whether it can deal this hand.
    #[inline]
    pub fn holds(&self, hand: &Hand) -> bool {
        self.counts.iter().zip(hand.counts).all(|(&count, held)| count >= u16::from(held) * self.step)
    }

    /// The shoe less a hand that it holds.
    #[inline]
    pub fn less(mut self, hand: &Hand) -> Self {
        for (count, held) in self.counts.iter_mut().zip(hand.counts) {
            *count -= u16::from(held) * self.step;
        }
        self
    }

    /// The chance that the next card has this rank.
    #[inline]
    pub fn chance(&self, rank: Rank) -> f64 {
        f64::from(self.counts[rank]) / f64::from(self.size().max(1))
    }

    /// The chances of a dealer blackjack and of none, under an upcard that is still in this shoe.
    #[inline]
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
    #[inline]
    pub fn can_show(&self, upcard: Rank, peek: bool) -> bool {
        self.counts[upcard] > 0 && !(peek && self.blackjack_chances(upcard).1 == 0.0)
    }

    /// Whether these three cards can be dealt, and play can go on after them.
    #[inline]
    pub fn can_decide(&self, peek: bool, upcard: Rank, first: Rank, second: Rank) -> bool {
        let left = self.without(first, 1).and_then(|shoe| shoe.without(second, 1));
        left.is_some_and(|left| left.can_show(upcard, peek))
    }

    /// The chance of this upcard and these two cards in either order, and the shoe less the two.
    #[inline]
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
