//! The hands and upcards in a card's margins.

use std::ops::RangeInclusive;

use crate::declare::{Domain, Origin, Parameter, Words};
use crate::games::blackjack::{ACE, CardRow, Rank};
use crate::models::shoe::Card;
use crate::value::Value;

/// The part of a card that a heading opens. It says what a bare number means.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum CardPart {
    #[default]
    Hard,
    Soft,
    Pairs,
}

impl CardPart {
    /// Reads a heading such as `Soft totals`. A title that only holds such a word, as `Hits soft 17` does, is none.
    pub(super) fn of_heading(text: &str) -> Option<Self> {
        let lower = text.split('(').next()?.to_lowercase();
        let mut section = None;
        for word in lower.split([' ', ':', '\u{a0}']) {
            match word {
                "hard" => section = Some(Self::Hard),
                "soft" => section = Some(Self::Soft),
                "pair" | "pairs" | "splits" | "splitting" => section = Some(Self::Pairs),
                "" | "total" | "totals" | "hand" | "hands" | "your" | "player" | "player's" => {}
                _ => return None,
            }
        }
        section
    }

    fn totals(self) -> RangeInclusive<u8> {
        if self == Self::Soft { 12..=21 } else { 4..=21 }
    }
}

/// Our own pivots head a column `upcard=2` or `hand=hard 5`.
fn after_name<'a>(text: &'a str, name: &str) -> &'a str {
    text.rsplit_once(&format!("{name}=")).map_or(text, |(_, value)| value)
}

pub(super) fn upcard(text: &str) -> Option<Rank> {
    const UPCARD: Parameter = Parameter::new("upcard", "", "", Domain::Words(Card::CHOICES));
    match UPCARD.read(after_name(text, "upcard"), Origin::Sheet) {
        Ok(Value::Word(place, _)) => Some(Rank::from(place)),
        _ => None,
    }
}

/// The rows that a hand's name stands for: one, or a range of totals.
pub(super) fn rows(text: &str, section: CardPart) -> Option<Vec<CardRow>> {
    let lower = after_name(text, "hand").to_lowercase().replace(['–', '−'], "-");
    let lower: String = lower.split_whitespace().collect();
    if lower == "bj" || lower == "blackjack" {
        return Some(vec![CardRow::Soft(21)]);
    }
    let (named, rest) = without_section(&lower);
    let section = named.unwrap_or(section);
    // `H22` is no pair of twos.
    if named.is_none_or(|named| named == CardPart::Pairs)
        && let Some(rank) = pair(rest, section)
    {
        return Some(vec![CardRow::Pair(rank)]);
    }
    let with_ace =
        range(rest, CardPart::Soft, total_with_ace).filter(|_| named.is_none_or(|own| own == CardPart::Soft));
    match (with_ace, section) {
        (Some(totals), _) => Some(totals.map(CardRow::Soft).collect()),
        (None, CardPart::Hard) => Some(range(rest, section, |text| text.parse().ok())?.map(CardRow::Hard).collect()),
        (None, CardPart::Soft) => Some(range(rest, section, |text| text.parse().ok())?.map(CardRow::Soft).collect()),
        (None, CardPart::Pairs) => None,
    }
}

/// Takes the word or letter off `hard16`, `16hard`, `h16` or `pairof8s`.
fn without_section(text: &str) -> (Option<CardPart>, &str) {
    let words =
        [("hard", CardPart::Hard), ("soft", CardPart::Soft), ("pairof", CardPart::Pairs), ("pair", CardPart::Pairs)];
    for (word, section) in words {
        if let Some(rest) = text.strip_prefix(word).or_else(|| text.strip_suffix(word)) {
            return (Some(section), rest);
        }
    }
    match text.as_bytes() {
        [b'h', b'0'..=b'9', ..] => (Some(CardPart::Hard), &text[1..]),
        [b's', b'0'..=b'9', ..] => (Some(CardPart::Soft), &text[1..]),
        [b'p', b'0'..=b'9', ..] => (Some(CardPart::Pairs), &text[1..]),
        _ => (None, text),
    }
}

/// Between two cards. A spreadsheet with a decimal comma makes the number 8.8 of `8,8`.
const BETWEEN_CARDS: [char; 5] = [',', '-', '/', '.', '+'];

fn pair(text: &str, section: CardPart) -> Option<Rank> {
    let halves = text.split_at_checked(text.len() / 2).filter(|(first, second)| first == second && text != "11");
    if let Some((first, second)) = text.split_once(BETWEEN_CARDS).or(halves) {
        return upcard(first).filter(|&rank| upcard(second) == Some(rank));
    }
    let plural = text.strip_suffix("'s").or_else(|| text.strip_suffix('s'));
    upcard(plural.or((section == CardPart::Pairs).then_some(text))?)
}

/// `a7` and `a,7` are 18.
fn total_with_ace(text: &str) -> Option<u8> {
    let other = text.strip_prefix("ace").or_else(|| text.strip_prefix('a'))?;
    let other = other.strip_prefix(BETWEEN_CARDS).unwrap_or(other);
    upcard(other).filter(|&rank| rank != ACE).map(|rank| 13 + rank as u8)
}

/// One total, or `5-8`, `17+` or `8 or less`, with its spaces gone.
fn range(text: &str, section: CardPart, total: fn(&str) -> Option<u8>) -> Option<RangeInclusive<u8>> {
    let possible = section.totals();
    let total = |text: &str| total(text).filter(|total| possible.contains(total));
    let marked = |before: &[&str], after: &[&str]| {
        let prefixed = before.iter().filter_map(|mark| text.strip_prefix(mark));
        prefixed.chain(after.iter().filter_map(|mark| text.strip_suffix(mark))).find_map(total)
    };
    if let Some(least) = marked(&["≥", ">="], &["+", "ormore", "orhigher", "andup", "andover"]) {
        return Some(least..=*possible.end());
    }
    if let Some(most) = marked(&["≤", "<="], &["-", "orless", "orlower", "andunder"]) {
        return Some(*possible.start()..=most);
    }
    let mut ends = text.match_indices('-').chain(text.match_indices("to"));
    let span = ends.find_map(|(at, mark)| Some(total(&text[..at])?..=total(&text[at + mark.len()..])?));
    span.filter(|span| !span.is_empty()).or_else(|| total(text).map(|only| only..=only))
}

/// A row as our own tables name it.
pub(super) fn row_name(row: CardRow) -> String {
    match row {
        CardRow::Hard(total) => format!("hard {total}"),
        CardRow::Soft(total) => format!("soft {total}"),
        CardRow::Pair(rank) => format!("pair {}", rank_name(rank)),
    }
}

pub(super) fn rank_name(rank: Rank) -> String {
    if rank == ACE { "A".to_owned() } else { (rank + 2).to_string() }
}
