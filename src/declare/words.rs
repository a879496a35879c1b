//! Values that are words, and how readers see any value: short in a table's cell, and in full in a sentence.

use super::domain::{Domain, Numbers};
use crate::value::{Number, Value};

/// One of the words that a parameter, a row key or a result can be.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    /// As programs see it.
    pub(crate) name: &'static str,
    pub(crate) other_spellings: &'static [&'static str],
    cell: Option<&'static str>,
    pub(crate) phrase: Option<&'static str>,
    letter: Option<&'static str>,
    /// As red, green and blue.
    pub(crate) colour: Option<[u8; 3]>,
    pub(crate) group: Option<&'static str>,
}

impl Word {
    pub(crate) const NONE: Self = Self::new("none").or(&["no", "false"]);

    pub(crate) const fn new(name: &'static str) -> Self {
        Self { name, other_spellings: &[], cell: None, phrase: None, letter: None, colour: None, group: None }
    }

    /// Adds the other ways to type it.
    pub(crate) const fn or(self, other_spellings: &'static [&'static str]) -> Self {
        Self { other_spellings, ..self }
    }

    /// Sets what readers see in a cell, such as "hits". Otherwise they see the name, with spaces for `_`.
    pub(crate) const fn shown(self, cell: &'static str) -> Self {
        Self { cell: Some(cell), ..self }
    }

    /// Sets what readers see in a sentence, such as "dealer hits soft 17".
    pub(crate) const fn phrased(self, phrase: &'static str) -> Self {
        Self { phrase: Some(phrase), ..self }
    }

    /// Sets what stands for it where a cell has room for a letter or two, as on a strategy card.
    pub(crate) const fn lettered(self, letter: &'static str) -> Self {
        Self { letter: Some(letter), ..self }
    }

    /// Sets its colour on cards and in charts, which must be light enough for black text and strong enough for a line.
    pub(crate) const fn coloured(self, colour: [u8; 3]) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// Sets the title of its block on a card, such as "Soft totals". A table of coloured words, by a row key whose
    /// words have groups and by one other, is set as a card.
    pub(crate) const fn in_group(self, group: &'static str) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Its letter, or its name if that is short enough to be one.
    pub(crate) fn letter(&self) -> Option<&'static str> {
        self.letter.or(Some(self.name).filter(|name| name.len() <= 2))
    }

    /// Its name, and then the other ways to type it.
    pub(crate) fn spellings(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.other_spellings.iter().copied())
    }

    pub(crate) fn names(words: &[Self]) -> impl Iterator<Item = &'static str> + Clone {
        words.iter().map(|word| word.name)
    }
}

/// A rule that gives the words for a value.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// For 1 or true, and for any other value. In each, `{}` stands for the value.
    Either(&'static str, &'static str),
    Function(fn(&Value) -> String),
}

impl Form {
    pub(super) fn apply(self, value: &Value, plain: &str) -> String {
        match self {
            Self::Function(words) => words(value),
            Self::Either(one, _) if matches!(value, Value::Flag(true)) || value.as_whole() == Some(1) => {
                one.replace("{}", plain)
            }
            // The text of an invalid case is neither.
            Self::Either(_, other) if matches!(value, Value::Text(_)) && !other.contains("{}") => plain.to_owned(),
            Self::Either(_, other) => other.replace("{}", plain),
        }
    }
}

/// A value in a table's cell, unless its parameter has a form of its own.
pub(super) fn plain_cell(value: &Value, domain: Domain) -> String {
    match (value, domain) {
        (Value::Word(_, name), _) => {
            domain.word(value).and_then(|word| word.cell).map_or_else(|| name.replace('_', " "), str::to_owned)
        }
        (Value::Flag(flag), _) => if *flag { "yes" } else { "no" }.to_owned(),
        (Value::Number(payout), Domain::Number(Numbers::Payout, ..)) => as_odds(payout),
        _ => value.to_string(),
    }
}

/// `3:2` for 1.5, as a casino's felt has it. A payout that no felt would print stays a decimal.
fn as_odds(payout: &Number) -> String {
    match *payout {
        Number::Small(won, staked) if staked <= 10 => format!("{won}:{staked}"),
        _ => format!("{}:1", Value::Number(payout.clone())),
    }
}

/// A type with a word for each value. It can be a parameter, a row key or a result.
pub(crate) trait Words: Copy {
    /// In the order in which rows are listed and sorted.
    const WORDS: &'static [Word];

    /// Where its word stands in [`Self::WORDS`].
    fn index(self) -> usize;

    fn from_index(index: usize) -> Self;

    /// The value of a word that a parameter has read, or `None` for anything else that it holds.
    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        let Value::Word(index, _) = value else { return None };
        Some(Self::from_index(usize::from(*index)))
    }
}

/// One list of words after another, `LEN` in all.
pub(crate) const fn joined<const LEN: usize>(mut lists: &[&[Word]]) -> [Word; LEN] {
    let mut all = [Word::NONE; LEN];
    let mut unfilled = all.as_mut_slice();
    while let [list, rest @ ..] = lists {
        let (front, back) = unfilled.split_at_mut(list.len());
        front.copy_from_slice(list);
        (unfilled, lists) = (back, rest);
    }
    assert!(unfilled.is_empty());
    all
}

/// Gives each value of a type its [`Word`]. A variant without one does not compile.
///
/// ```text
/// words! { enum Player { Alice = Word::new("alice"), Bob = Word::new("bob") } }     // a new enum
/// words! { impl Soft17 { Stand = Word::new("stand"), Hit = Word::new("hit") } }     // an enum of `games`
/// words! { struct Card(Rank) = &[Word::new("2"), Word::new("3")] }                  // an index
/// ```
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($variant:ident = $word:expr),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name { $($variant),+ }

        $crate::declare::words! { impl $name { $($variant = $word),+ } }
    };
    (impl $name:ty { $($variant:ident = $word:expr),+ $(,)? }) => {
        impl $crate::declare::Words for $name {
            const WORDS: &'static [$crate::declare::Word] = &[$($word),+];

            #[inline]
            fn index(self) -> usize {
                enum WordIndex { $($variant),+ }
                match self { $(Self::$variant => WordIndex::$variant as usize),+ }
            }

            #[inline]
            fn from_index(index: usize) -> Self {
                [$(Self::$variant),+][index]
            }
        }
    };
    ($(#[$meta:meta])* $vis:vis struct $name:ident($index:ty) = $words:expr) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis struct $name($vis $index);

        impl $crate::declare::Words for $name {
            const WORDS: &'static [$crate::declare::Word] = $words;

            #[inline]
            fn index(self) -> usize {
                self.0
            }

            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index)
            }
        }
    };
}
pub(crate) use words;
