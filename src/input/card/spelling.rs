//! How a card writes its codes, its hands and its upcards.

use std::ops::RangeInclusive;

use crate::declare::{Word, Words, words};
use crate::error::{Fault, quoted};
use crate::games::blackjack::{ACE, CardCode, CardRow, LiveHand, Rank};
use crate::value::spelling::trimmed;

/// A code as it is written. All but a full one depend on the hand, or on the rest of the card.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WrittenCode {
    Full(CardCode),
    Double,
    Surrender,
    /// The pair plays as its total.
    NoSplit,
    /// Split if a split hand may be doubled, or else play as the total.
    SplitOrTotal,
}

use CardCode::*;
use WrittenCode::Full;

/// Each code's spellings, and its meaning in words. On either side of a slash, any spelling of that action serves.
pub(crate) const CODES: &[(WrittenCode, &[&str], &str)] = &[
    (Full(Stand), &["S", "stand", "stay"], "stand"),
    (Full(Hit), &["H", "hit"], "hit"),
    (Full(Split), &["P", "SP", "split", "Y", "yes"], "split"),
    (WrittenCode::Double, &["D", "double", "double down"], "double"),
    (Full(DoubleOrStand), &["Ds", "D/S"], "double, or else stand"),
    (Full(DoubleOrHit), &["Dh", "D/H"], "double, or else hit"),
    (Full(DoubleOrSplit), &["Dp"], "double, or else split"),
    (WrittenCode::Surrender, &["R", "SU", "Sr", "Sur", "U", "surrender"], "surrender"),
    (Full(SurrenderOrStand), &["Rs", "Us", "R/S", "S/R"], "surrender, or else stand"),
    (Full(SurrenderOrHit), &["Rh", "Uh", "R/H", "H/R"], "surrender, or else hit"),
    (Full(SurrenderOrSplit), &["Rp", "Up", "Usp", "R/P", "P/R"], "surrender, or else split"),
    (Full(SplitOrStand), &["Ps", "P/S", "S/P"], "split if a split hand may be doubled, or else stand"),
    (Full(SplitOrHit), &["Ph", "P/H", "H/P"], "split if a split hand may be doubled, or else hit"),
    (Full(SplitOrDouble), &["Pd", "P/D", "D/P"], "split if a split hand may be doubled, or else double"),
    (WrittenCode::NoSplit, &["N", "no"], "play the pair as its total"),
    (WrittenCode::SplitOrTotal, &["Y/N", "P/N"], "split if a split hand may be doubled, or else play the total"),
];

/// The rank of an eight.
const EIGHT: Rank = 6;

impl WrittenCode {
    pub(super) fn read(text: &str) -> Option<Self> {
        let listed = |text: &str| {
            CODES.iter().find(|(_, spellings, _)| spellings.iter().any(|own| own.eq_ignore_ascii_case(trimmed(text))))
        };
        let (code, ..) = match text.split_once('/') {
            Some((first, second)) => listed(&format!("{}/{}", listed(first)?.1[0], listed(second)?.1[0]))?,
            None => listed(text)?,
        };
        Some(*code)
    }

    pub(super) fn unknown(text: &str) -> Fault {
        let codes: Vec<&str> = CODES.iter().map(|(_, spellings, _)| spellings[0]).collect();
        let hint = if text.parse::<u8>().is_ok() { "; a hand such as A,7 needs quotes in a CSV file" } else { "" };
        Fault::new(format!("unknown code {}", quoted(text)), format!("the codes are {}{hint}", codes.join(", ")))
    }

    /// This code, with another cell saying what to do where it is not allowed.
    pub(super) fn or_else(self, otherwise: Self) -> Self {
        Full(match (self, otherwise) {
            (Self::Double, Full(Stand)) => DoubleOrStand,
            (Self::Double, Full(Hit)) => DoubleOrHit,
            (Self::Double, Full(Split)) => DoubleOrSplit,
            (Self::Surrender, Full(Stand)) => SurrenderOrStand,
            (Self::Surrender, Full(Hit)) => SurrenderOrHit,
            (Self::Surrender, Full(Split)) => SurrenderOrSplit,
            _ => return self,
        })
    }

    /// Makes a full code of a bare `D` or `R`, which does not say what to do otherwise.
    pub(super) fn in_row(self, row: CardRow) -> Self {
        let otherwise = match row {
            CardRow::Pair(EIGHT) if self == Self::Surrender => Split,
            CardRow::Pair(rank) if rank > EIGHT && rank != ACE => Stand,
            CardRow::Hard(17..) | CardRow::Soft(18..) => Stand,
            _ => Hit,
        };
        self.or_else(Full(otherwise))
    }

    pub(super) fn is_for_pairs(self) -> bool {
        matches!(self, Self::NoSplit | Self::SplitOrTotal) || matches!(self, Full(code) if code.splits())
    }
}

/// The part of a card that a heading opens. It says what a bare number means.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Section {
    #[default]
    Hard,
    Soft,
    Pairs,
}

impl Section {
    /// Reads a heading such as `Soft totals`. A title that only holds such a word, as `Hits soft 17` does, is none.
    pub(super) fn of_heading(text: &str) -> Option<Self> {
        let lower = text.split('(').next()?.to_lowercase();
        let mut section = None;
        for word in lower.split(|c: char| !c.is_alphanumeric() && c != '\'') {
            let named = match word {
                "hard" => Self::Hard,
                "soft" => Self::Soft,
                "pair" | "pairs" | "split" | "splits" | "splitting" => Self::Pairs,
                "" | "total" | "totals" | "hand" | "hands" | "your" | "player" | "player's" => continue,
                _ => return None,
            };
            section.get_or_insert(named).eq(&&named).then_some(())?;
        }
        section
    }
}

words! {
    /// A card's rank.
    pub(crate) struct Card(Rank) = &[
        Word::new("2").or(&["two", "deuce"]),
        Word::new("3").or(&["three"]),
        Word::new("4").or(&["four"]),
        Word::new("5").or(&["five"]),
        Word::new("6").or(&["six"]),
        Word::new("7").or(&["seven"]),
        Word::new("8").or(&["eight"]),
        Word::new("9").or(&["nine"]),
        Word::new("10").or(&["ten", "T", "J", "Q", "K", "jack", "queen", "king"]),
        Word::new("A").or(&["ace", "11", "1"]),
    ]
}

impl Card {
    /// The rank that has this name, in any letter case.
    pub(crate) fn rank(name: &str) -> Option<Rank> {
        Self::WORDS.iter().position(|word| word.spellings().any(|spelling| spelling.eq_ignore_ascii_case(name)))
    }
}

/// Our own pivots head a column `upcard=2` or `hand=hard 5`.
fn after_name<'a>(text: &'a str, name: &str) -> &'a str {
    text.rsplit_once(name).map_or(text, |(_, value)| value)
}

pub(crate) fn upcard(text: &str) -> Option<Rank> {
    // A spreadsheet may write the rank 6 as 6.0.
    let name = trimmed(after_name(text, "upcard="));
    Card::rank(name.strip_suffix(".0").unwrap_or(name))
}

/// The rows that a hand's name stands for where no heading says more: one, or a range of totals.
pub(crate) fn hand_rows(text: &str) -> Option<Vec<CardRow>> {
    rows_under(Section::Hard, text).filter(|rows| !rows.is_empty())
}

/// The same under a heading. A total that no hand has, such as hard 3, stands for no row.
pub(super) fn rows_under(section: Section, text: &str) -> Option<Vec<CardRow>> {
    let lower = after_name(text, "hand=").to_lowercase().replace(['–', '−'], "-").replace(['(', ')', '[', ']'], "");
    let lower: String = lower.strip_suffix(".0").unwrap_or(&lower).split_whitespace().collect();
    if lower == "bj" || lower == "blackjack" {
        return Some(vec![CardRow::Soft(21)]);
    }
    let (named, rest) = without_section(&lower);
    let may_be = |section: Section| named.is_none_or(|named| named == section);
    let section = named.unwrap_or(section);
    // `H22` is no pair of twos.
    if let Some(rank) = pair(rest, section).filter(|_| may_be(Section::Pairs)) {
        return Some(vec![CardRow::Pair(rank)]);
    }
    let with_ace = range(rest, total_with_ace).filter(|_| may_be(Section::Soft));
    let totals = || range(rest, |text| text.parse().ok().filter(|total| *total <= 21));
    let soft = |totals: RangeInclusive<u8>| totals.filter(|total| *total >= 12).map(CardRow::Soft).collect();
    match (with_ace, section) {
        (Some(totals), _) => Some(soft(totals)),
        (None, Section::Hard) => Some(totals()?.filter(|total| *total >= 4).map(CardRow::Hard).collect()),
        (None, Section::Soft) => totals().map(soft),
        (None, Section::Pairs) => None,
    }
}

/// Takes the word or letter off `hard16`, `16hard`, `h16`, `pa` or `pairof8s`.
fn without_section(text: &str) -> (Option<Section>, &str) {
    let pairs = ["pairsof", "pairof", "pair", "split"].map(|word| (word, Section::Pairs));
    for (word, section) in [("hard", Section::Hard), ("soft", Section::Soft)].into_iter().chain(pairs) {
        if let Some(rest) = text.strip_prefix(word).or_else(|| text.strip_suffix(word)) {
            return (Some(section), rest);
        }
    }
    match text.as_bytes() {
        [b'h', b'0'..=b'9', ..] => (Some(Section::Hard), &text[1..]),
        [b's', b'0'..=b'9', ..] => (Some(Section::Soft), &text[1..]),
        [b'p', b'0'..=b'9', ..] | [b'p', b'a' | b't'] => (Some(Section::Pairs), &text[1..]),
        _ => (None, text),
    }
}

/// Between two cards. A spreadsheet with a decimal comma makes the number 8.8 of `8,8`.
const BETWEEN_CARDS: [char; 5] = [',', '-', '/', '.', '+'];

fn pair(text: &str, section: Section) -> Option<Rank> {
    let halves = text.split_at_checked(text.len() / 2).filter(|(first, second)| first == second && text != "11");
    if let Some((first, second)) = text.split_once(BETWEEN_CARDS).or(halves) {
        return upcard(first).filter(|&rank| upcard(second) == Some(rank));
    }
    let plural = text.strip_suffix("'s").or_else(|| text.strip_suffix('s'));
    upcard(if text == "sixes" { "6" } else { plural.or((section == Section::Pairs).then_some(text))? })
}

/// `a7` and `a,7` are 18.
fn total_with_ace(text: &str) -> Option<u8> {
    let other = text.strip_prefix("ace").or_else(|| text.strip_prefix('a'))?;
    let other = other.strip_prefix(BETWEEN_CARDS).unwrap_or(other);
    upcard(other).filter(|&rank| rank != ACE).map(|rank| 13 + rank as u8)
}

/// One total, or `5-8`, `17+` or `8 or less`, with its spaces gone.
fn range(text: &str, total: fn(&str) -> Option<u8>) -> Option<RangeInclusive<u8>> {
    let marked = |before: &[&str], after: &[&str]| {
        let prefixed = before.iter().filter_map(|mark| text.strip_prefix(mark));
        prefixed.chain(after.iter().filter_map(|mark| text.strip_suffix(mark))).find_map(total)
    };
    if let Some(least) = marked(&["≥", ">="], &["+", "ormore", "orhigher", "andup", "andover"]) {
        return Some(least..=21);
    }
    if let Some(most) = marked(&["≤", "<="], &["-", "orless", "orlower", "andunder"]) {
        return Some(0..=most);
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

pub(crate) fn rank_name(rank: Rank) -> &'static str {
    Card::WORDS[rank].name
}

/// `A 10 5`, for a [`LiveHand`] by its number.
pub(crate) fn hand_text(hand: u32) -> String {
    LiveHand(hand as usize).cards().rev().map(rank_name).collect::<Vec<_>>().join(" ")
}
