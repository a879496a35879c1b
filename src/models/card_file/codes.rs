//! The codes in a card's cells.

use crate::error::{Fault, quoted};
use crate::games::blackjack::{ACE, CardRow, Code};

/// A code as it is written. A bare `D` or `R` does not say what to do otherwise: that depends on the hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WrittenCode {
    Full(Code),
    Double,
    Surrender,
}

/// Each code's spellings, and its meaning in words.
pub(crate) const CODES: &[(WrittenCode, &[&str], &str)] = &[
    (WrittenCode::Full(Code::Stand), &["S", "stand"], "stand"),
    (WrittenCode::Full(Code::Hit), &["H", "hit"], "hit"),
    (WrittenCode::Full(Code::Split), &["P", "SP", "split"], "split"),
    (WrittenCode::Double, &["D", "double", "double down"], "double"),
    (WrittenCode::Full(Code::DoubleOrStand), &["Ds"], "double, or else stand"),
    (WrittenCode::Full(Code::DoubleOrHit), &["Dh"], "double, or else hit"),
    (WrittenCode::Full(Code::DoubleOrSplit), &["Dp"], "double, or else split"),
    (WrittenCode::Surrender, &["R", "SU", "Sr", "Sur", "U", "surrender"], "surrender"),
    (WrittenCode::Full(Code::SurrenderOrStand), &["Rs", "Us"], "surrender, or else stand"),
    (WrittenCode::Full(Code::SurrenderOrHit), &["Rh", "Uh"], "surrender, or else hit"),
    (WrittenCode::Full(Code::SurrenderOrSplit), &["Rp", "Up"], "surrender, or else split"),
    (WrittenCode::Full(Code::SplitOrStand), &["Ps"], "split if a split hand may be doubled, or else stand"),
    (WrittenCode::Full(Code::SplitOrHit), &["Ph"], "split if a split hand may be doubled, or else hit"),
    (WrittenCode::Full(Code::SplitOrDouble), &["Pd"], "split if a split hand may be doubled, or else double"),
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
            (Self::Double, Self::Full(Code::Stand)) => Code::DoubleOrStand,
            (Self::Double, Self::Full(Code::Hit)) => Code::DoubleOrHit,
            (Self::Double, Self::Full(Code::Split)) => Code::DoubleOrSplit,
            (Self::Surrender, Self::Full(Code::Stand)) => Code::SurrenderOrStand,
            (Self::Surrender, Self::Full(Code::Hit)) => Code::SurrenderOrHit,
            (Self::Surrender, Self::Full(Code::Split)) => Code::SurrenderOrSplit,
            _ => return self,
        })
    }

    pub(super) fn in_row(self, row: CardRow) -> Code {
        let stands = match row {
            CardRow::Hard(total) => total >= 17,
            CardRow::Soft(total) => total >= 18,
            CardRow::Pair(rank) => rank > EIGHT && rank != ACE,
        };
        match self {
            Self::Full(code) => code,
            Self::Double if stands => Code::DoubleOrStand,
            Self::Double => Code::DoubleOrHit,
            Self::Surrender if row == CardRow::Pair(EIGHT) => Code::SurrenderOrSplit,
            Self::Surrender if stands => Code::SurrenderOrStand,
            Self::Surrender => Code::SurrenderOrHit,
        }
    }
}
