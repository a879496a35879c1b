//! The codes in a card's cells.

use crate::error::{Fault, quoted};
use crate::games::blackjack::{ACE, CardCode, CardRow};

/// A code as it is written. A bare `D` or `R` does not say what to do otherwise: that depends on the hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WrittenCode {
    Full(CardCode),
    Double,
    Surrender,
}

/// Each code's spellings, and its meaning in words.
pub(crate) const CODES: &[(WrittenCode, &[&str], &str)] = &[
    (WrittenCode::Full(CardCode::Stand), &["S", "stand"], "stand"),
    (WrittenCode::Full(CardCode::Hit), &["H", "hit"], "hit"),
    (WrittenCode::Full(CardCode::Split), &["P", "SP", "split"], "split"),
    (WrittenCode::Double, &["D", "double", "double down"], "double"),
    (WrittenCode::Full(CardCode::DoubleOrStand), &["Ds"], "double, or else stand"),
    (WrittenCode::Full(CardCode::DoubleOrHit), &["Dh"], "double, or else hit"),
    (WrittenCode::Full(CardCode::DoubleOrSplit), &["Dp"], "double, or else split"),
    (WrittenCode::Surrender, &["R", "SU", "Sr", "Sur", "U", "surrender"], "surrender"),
    (WrittenCode::Full(CardCode::SurrenderOrStand), &["Rs", "Us"], "surrender, or else stand"),
    (WrittenCode::Full(CardCode::SurrenderOrHit), &["Rh", "Uh"], "surrender, or else hit"),
    (WrittenCode::Full(CardCode::SurrenderOrSplit), &["Rp", "Up"], "surrender, or else split"),
    (WrittenCode::Full(CardCode::SplitOrStand), &["Ps"], "split if a split hand may be doubled, or else stand"),
    (WrittenCode::Full(CardCode::SplitOrHit), &["Ph"], "split if a split hand may be doubled, or else hit"),
    (WrittenCode::Full(CardCode::SplitOrDouble), &["Pd"], "split if a split hand may be doubled, or else double"),
];

/// The rank of an eight.
const EIGHT: usize = 6;

impl WrittenCode {
    pub(super) fn read(text: &str) -> Result<Self, Fault> {
        // `D/H` is `Dh`. But `S/R` is no `Sr`, nor `S/P` an `SP`.
        let joined = match text.split_once('/') {
            Some((first, second)) if !first.trim().eq_ignore_ascii_case("s") => [first.trim(), second.trim()].concat(),
            _ => text.to_owned(),
        };
        let known =
            CODES.iter().find(|(_, spellings, _)| spellings.iter().any(|own| own.eq_ignore_ascii_case(&joined)));
        known.map(|(code, ..)| *code).ok_or_else(|| {
            let codes: Vec<&str> = CODES.iter().map(|(_, spellings, _)| spellings[0]).collect();
            let hint = if text.parse::<u8>().is_ok() { "; a hand such as A,7 needs quotes in a CSV file" } else { "" };
            Fault::new(format!("unknown code {}", quoted(text)), format!("the codes are {}{hint}", codes.join(", ")))
        })
    }

    /// This code, with another cell saying what to do where it is not allowed.
    pub(super) fn or_else(self, otherwise: Self) -> Self {
        Self::Full(match (self, otherwise) {
            (Self::Double, Self::Full(CardCode::Stand)) => CardCode::DoubleOrStand,
            (Self::Double, Self::Full(CardCode::Hit)) => CardCode::DoubleOrHit,
            (Self::Double, Self::Full(CardCode::Split)) => CardCode::DoubleOrSplit,
            (Self::Surrender, Self::Full(CardCode::Stand)) => CardCode::SurrenderOrStand,
            (Self::Surrender, Self::Full(CardCode::Hit)) => CardCode::SurrenderOrHit,
            (Self::Surrender, Self::Full(CardCode::Split)) => CardCode::SurrenderOrSplit,
            _ => return self,
        })
    }

    pub(super) fn in_row(self, row: CardRow) -> CardCode {
        let stands = match row {
            CardRow::Hard(total) => total >= 17,
            CardRow::Soft(total) => total >= 18,
            CardRow::Pair(rank) => rank > EIGHT && rank != ACE,
        };
        match self {
            Self::Full(code) => code,
            Self::Double if stands => CardCode::DoubleOrStand,
            Self::Double => CardCode::DoubleOrHit,
            Self::Surrender if row == CardRow::Pair(EIGHT) => CardCode::SurrenderOrSplit,
            Self::Surrender if stands => CardCode::SurrenderOrStand,
            Self::Surrender => CardCode::SurrenderOrHit,
        }
    }
}
