//! Real cards.

use super::Stream;
use crate::games::blackjack::{Rank, Shoe};

/// A card's face value, with an ace as 11.
pub type CardValue = u8;

/// The card of a rank.
pub fn card(rank: Rank) -> CardValue {
    rank as CardValue + 2
}

/// The rank of a card.
pub fn rank(card: CardValue) -> Rank {
    usize::from(card - 2)
}

/// A shoe that is shuffled only as far as it is dealt.
pub struct Pack {
    cards: Vec<CardValue>,
    dealt: usize,
    /// An infinite shoe: each card goes straight back.
    replaces: bool,
    stream: Stream,
}

impl Pack {
    /// The cards of a shoe, less those on the table.
    pub fn new(shoe: &Shoe, on_table: &[Rank], stream: Stream) -> Self {
        let replaces = shoe.is_infinite();
        let out = |rank: Rank| on_table.iter().filter(|&&other| other == rank && !replaces).count();
        let cards = shoe
            .counts
            .iter()
            .enumerate()
            .flat_map(|(rank, &count)| std::iter::repeat_n(card(rank), usize::from(count) - out(rank)));
        Self { cards: cards.collect(), dealt: 0, replaces, stream }
    }

    /// Takes back every card dealt.
    #[inline]
    pub fn gather(&mut self) {
        self.dealt = 0;
    }

    /// Deals any one of the cards left.
    #[inline]
    pub fn deal(&mut self) -> CardValue {
        let place = self.dealt + self.stream.below((self.cards.len() - self.dealt) as u64) as usize;
        let card = self.cards[place];
        if !self.replaces {
            self.cards.swap(self.dealt, place);
            self.dealt += 1;
        }
        card
    }
}

/// A hand's count, kept as a dealer keeps it: an ace is 11 until that would bust.
#[derive(Clone, Copy, Default)]
pub struct Count {
    /// The total.
    pub total: u8,
    /// Aces still counted as 11.
    pub high_aces: u8,
    /// Cards in the hand.
    pub cards: u8,
}

impl Count {
    /// The count of two cards.
    #[inline]
    pub fn of(first: CardValue, second: CardValue) -> Self {
        Self::default().with(first).with(second)
    }

    /// The count after one more card.
    #[inline]
    pub fn with(self, card: CardValue) -> Self {
        let (total, high_aces) = (self.total + card, self.high_aces + u8::from(card == 11));
        // Nobody draws to 21, so one ace coming down is always enough.
        let lowered = u8::from(total > 21 && high_aces > 0);
        Self { total: total - 10 * lowered, high_aces: high_aces - lowered, cards: self.cards + 1 }
    }

    /// Whether it is 21 in two cards.
    #[inline]
    pub fn is_blackjack(self) -> bool {
        self.cards == 2 && self.total == 21
    }
}
