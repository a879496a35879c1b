//! The row key `held`: the cards of a hand, written as `A 10 5`.

use std::sync::LazyLock;

use crate::chunk::Cell;
use crate::declare::{Code, Domain, KeyValue, Words};
use crate::error::{Fault, quoted};
use crate::games::blackjack::{ACE, Hand, RANKS, Rank, unbusted_hands};
use crate::models::shoe::Card;

/// Every unbusted hand of three cards or more, rising by its highest card, then by the next, and so on.
static IN_ORDER: LazyLock<Vec<Hand>> = LazyLock::new(|| {
    let mut hands: Vec<Hand> = unbusted_hands().iter().copied().filter(|hand| hand.size >= 3).collect();
    hands.sort_unstable_by_key(counts_from_highest);
    hands
});

fn counts_from_highest(hand: &Hand) -> [u8; RANKS] {
    let mut counts = hand.counts;
    counts.reverse();
    counts
}

/// A hand, by its index among all such hands in order.
#[derive(Clone, Copy)]
pub(crate) struct Held(usize);

impl Held {
    /// The shortest hands first, and those of one size in order.
    pub(super) fn by_size() -> &'static [Self] {
        static BY_SIZE: LazyLock<Vec<Held>> = LazyLock::new(|| {
            let mut all: Vec<Held> = (0..IN_ORDER.len()).map(Held).collect();
            all.sort_by_key(|held| held.hand().size);
            all
        });
        &BY_SIZE
    }

    pub(super) fn hand(self) -> &'static Hand {
        &IN_ORDER[self.0]
    }
}

impl KeyValue for Held {
    const DOMAIN: Domain = Domain::Coded(&Code {
        in_words: "three cards or more with spaces between them, such as A 10 5",
        read: index_of,
        text: text_of,
    });

    #[inline]
    fn to_cell(self) -> Cell {
        Cell::whole(self.0)
    }

    #[inline]
    fn from_cell(cell: Cell) -> Self {
        Self(cell.index())
    }
}

fn text_of(index: u32) -> String {
    let names: Vec<&str> = IN_ORDER[index as usize].cards().rev().map(|rank| Card::CHOICES[rank].0).collect();
    names.join(" ")
}

/// The cards may come in any order.
fn index_of(text: &str) -> Result<u32, Fault> {
    let refusal = |cause: String| Fault::new(cause, "give three cards or more that do not bust, such as A 10 5");
    let mut hand = Hand::default();
    for name in text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '-')).filter(|name| !name.is_empty()) {
        let rank = rank_of(name).ok_or_else(|| refusal(format!("{} is no card", quoted(name))))?;
        hand = hand.with(rank);
        if hand.hard > 21 {
            return Err(refusal(format!("{} is a bust", quoted(text))));
        }
    }
    let index = IN_ORDER.binary_search_by_key(&counts_from_highest(&hand), counts_from_highest);
    index.map(|index| index as u32).map_err(|_| refusal(format!("{} is fewer than three cards", quoted(text))))
}

fn rank_of(name: &str) -> Option<Rank> {
    if matches!(name, "1" | "11") {
        return Some(ACE);
    }
    let is_name = |spelling: &&str| spelling.eq_ignore_ascii_case(name);
    Card::CHOICES.iter().position(|(own, others)| is_name(own) || others.iter().any(is_name))
}
