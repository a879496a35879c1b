//! Slow, plain solutions in exact fractions. They share no code with the product.

pub(crate) mod blackjack;
pub(crate) mod blackjack_card;
pub(crate) mod coin;
pub(crate) mod counting;
pub(crate) mod dealer;
pub(crate) mod dice;
pub(crate) mod dice_unpruned;
pub(crate) mod notation;
pub(crate) mod side_bet;

use num_rational::BigRational;

pub(crate) fn whole(number: i64) -> BigRational {
    BigRational::from_integer(number.into())
}

/// Reads `0.55` or `2/3`.
pub(crate) fn exact(text: &str) -> BigRational {
    match text.split_once('.') {
        Some((units, decimals)) => format!("{units}{decimals}/1{}", "0".repeat(decimals.len())).parse().unwrap(),
        None => text.parse().unwrap(),
    }
}

/// A hand's best total, and whether it is soft. An ace is a 1.
pub(crate) fn total(cards: &[u8]) -> (u8, bool) {
    let hard: u8 = cards.iter().sum();
    if cards.contains(&1) && hard + 10 <= 21 { (hard + 10, true) } else { (hard, false) }
}

pub(crate) fn dealer_draws(cards: &[u8], hits_soft_17: bool) -> bool {
    let (total, soft) = total(cards);
    total < 17 || (total == 17 && soft && hits_soft_17)
}

/// The cards from 2 to ace, as the tables order them.
pub(crate) const CARDS: [u8; 10] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 1];

pub(crate) fn card_name(card: u8) -> String {
    if card == 1 { "A".to_owned() } else { card.to_string() }
}

/// How many cards there are of each value, from 1 to 10.
pub(crate) type Counts = [u32; 11];

/// The settings for a shoe of these cards, made by removing the rest from some decks.
pub(crate) fn shoe_settings(counts: &Counts, decks: u32) -> String {
    let removed = |card: u8| decks * if card == 10 { 16 } else { 4 } - counts[usize::from(card)];
    format!("decks={decks} {}", CARDS.map(|card| format!("removed_{}={}", card_name(card), removed(card))).join(" "))
}
