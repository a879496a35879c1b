//! The values that a parameter can take.

use crate::error::{Fault, with_commas};
use crate::value::Number;

/// A word, and the other spellings that stand for it.
pub(crate) type Choice = (&'static str, &'static [&'static str]);

#[derive(Clone, Copy)]
pub(crate) enum Domain {
    Whole {
        least: i64,
        most: i64,
    },
    WholeOrInfinite {
        least: i64,
        most: i64,
    },
    /// A whole number, or the word `none`.
    WholeOrNone {
        least: i64,
        most: i64,
    },
    /// Any number between the bounds, whole or not.
    Number {
        least: i64,
        most: i64,
    },
    Chance,
    /// A number that may be written as odds, `3:2`.
    Payout {
        least: i64,
        most: i64,
    },
    Flag,
    Words(&'static [Choice]),
    Weights,
    /// One of some words, or else text that prints as it was typed.
    Open(&'static OpenDomain),
    /// Text that a row key holds as a number.
    Coded(&'static Code),
}

/// Values that cannot all be listed, such as dice notation or the path of a file.
pub(crate) struct OpenDomain {
    pub(crate) words: &'static [Choice],
    /// What else may be typed, for help and messages: "dice notation, such as 2d6+1".
    pub(crate) others: &'static str,
    /// Refuses text that is no word and has no meaning.
    pub(crate) check: fn(&str) -> Result<(), Fault>,
}

/// Texts with numbers that rise in the order of their rows.
pub(crate) struct Code {
    /// What may be typed, for help and messages.
    pub(crate) in_words: &'static str,
    pub(crate) read: fn(&str) -> Result<u32, Fault>,
    pub(crate) text: fn(u32) -> String,
}

/// Where text came from, which decides how far it can be trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A scenario file or the command line, where a point is a decimal point.
    Typed,
    /// A cases file, which a spreadsheet in any locale may have saved.
    Sheet,
}

impl Domain {
    pub(crate) fn bounds(self) -> Option<(i64, i64)> {
        match self {
            Self::Whole { least, most }
            | Self::WholeOrInfinite { least, most }
            | Self::WholeOrNone { least, most }
            | Self::Number { least, most }
            | Self::Payout { least, most } => Some((least, most)),
            Self::Chance => Some((0, 1)),
            Self::Flag | Self::Words(_) | Self::Weights | Self::Open(_) | Self::Coded(_) => None,
        }
    }

    /// The words among its values. A [`Value::Word`] holds its index in this list.
    pub(crate) fn words(self) -> &'static [Choice] {
        match self {
            Self::Words(words) => words,
            Self::Open(open) => open.words,
            Self::WholeOrNone { .. } => &[("none", &["no", "false"])],
            _ => &[],
        }
    }

    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::Whole { .. } | Self::WholeOrInfinite { .. } | Self::WholeOrNone { .. })
    }

    #[inline]
    pub(super) fn holds(self, number: &Number) -> bool {
        let within = |(least, most)| (Number::whole(least)..=Number::whole(most)).contains(number);
        self.bounds().is_some_and(within) && (number.is_whole() || !self.is_whole())
    }

    pub(crate) fn in_words(self) -> String {
        let range = self.bounds().map(|(least, most)| format!("from {} to {}", in_digits(least), in_digits(most)));
        let range = range.unwrap_or_default();
        match self {
            Self::Whole { .. } => format!("a whole number {range}"),
            Self::WholeOrInfinite { .. } => format!("a whole number {range}, or infinite"),
            Self::WholeOrNone { .. } => format!("none, or a whole number {range}"),
            Self::Number { .. } | Self::Chance => format!("a number {range}"),
            Self::Payout { .. } => format!("a number {range}, or odds such as 3:2"),
            Self::Flag => "true or false".to_owned(),
            Self::Words(choices) => choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", "),
            Self::Weights => "numbers with spaces between them, such as 1 2 1".to_owned(),
            Self::Open(OpenDomain { words: [], others, .. }) => (*others).to_owned(),
            Self::Open(open) => format!("{}, or {}", Self::Words(open.words).in_words(), open.others),
            Self::Coded(code) => code.in_words.to_owned(),
        }
    }
}

fn in_digits(bound: i64) -> String {
    match bound {
        1_000_000_000_000_000_000 => "10^18".to_owned(),
        ..0 => format!("-{}", with_commas(bound.unsigned_abs())),
        _ => with_commas(bound.unsigned_abs()),
    }
}
