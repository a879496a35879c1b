//! Types whose values are words.

use crate::table::{Choice, Word};
use crate::value::Value;

/// A type with a word for each value. It can be a parameter, a row key or a result.
pub(crate) trait Words: Copy {
    /// In the order in which rows are listed and sorted.
    const WORDS: &'static [Word];
    const CHOICES: &'static [Choice];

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

/// Gives each value of a type its [`Word`]. A variant without one does not compile.
///
/// ```text
/// words! { enum Player { Alice = Word::new("alice"), Bob = Word::new("bob") } }     // a new enum
/// words! { impl Soft17 { Stand = Word::new("stand"), Hit = Word::new("hit") } }     // an enum of `games`
/// words! { struct Card(Rank) = [Word::new("2"), Word::new("3")] }                   // an index
/// ```
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($variant:ident = $word:expr),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name { $($variant),+ }

        $crate::models::declare::words! { impl $name { $($variant = $word),+ } }
    };
    (impl $name:ty { $($variant:ident = $word:expr),+ $(,)? }) => {
        impl $crate::models::declare::Words for $name {
            $crate::models::declare::words! { @lists $($word),+ }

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
    ($(#[$meta:meta])* $vis:vis struct $name:ident($index:ty) = [$($word:expr),+ $(,)?]) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis struct $name($vis $index);

        impl $crate::models::declare::Words for $name {
            $crate::models::declare::words! { @lists $($word),+ }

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
    (@lists $($word:expr),+) => {
        const WORDS: &'static [$crate::table::Word] = &[$($word),+];
        const CHOICES: &'static [$crate::table::Choice] =
            &$crate::table::Word::choices::<{ [$($word),+].len() }>(&[$($word),+]);
    };
}
pub(crate) use words;
