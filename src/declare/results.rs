//! A model's results: the declaration of each column, and the struct that the model fills in for a row.

use super::domain::Domain;
use super::words::{Word, plain_cell};
use crate::chunk::Cell;
use crate::value::Value;

/// A result column.
pub(crate) struct Output {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) about: &'static str,
    pub(crate) kind: Kind,
    /// What a word result can be.
    pub(crate) words: &'static [Word],
    /// Playing the game can estimate it.
    pub(crate) playable: bool,
    /// It is written and computed only where it is named. A user's own column may take its name.
    pub(crate) on_request: bool,
    /// The model can give it as an exact fraction.
    pub(crate) has_fraction: bool,
    /// It is a factor of the row's chance among the rows of its point. Without such results, rows share equally.
    pub(crate) weighs_rows: bool,
}

/// The one result that every model has. The engine works it out, since it runs over a table's shoes too.
pub(crate) static ROW_CHANCE: Output = Output::new(
    "row_chance",
    "Chance of the row",
    "The row's chance among the rows of its case and grid point, given what its figures are given, such as the peek.",
    Kind::Chance,
)
.beyond_play()
.on_request();

impl Output {
    pub(crate) const fn new(name: &'static str, title: &'static str, about: &'static str, kind: Kind) -> Self {
        Self {
            name,
            title,
            about,
            kind,
            words: &[],
            playable: kind.is_real(),
            on_request: false,
            has_fraction: false,
            weighs_rows: false,
        }
    }

    /// For [`results!`]: that of a field with this domain, given what its declaration says after `as`, if anything.
    pub(crate) const fn of_field([name, title, about]: [&'static str; 3], domain: Domain, stated: &[Kind]) -> Self {
        let kind = match (domain.kind(), stated) {
            (Kind::Number, []) => panic!("a real number is declared `as Chance`, `as Gain`, `as Mean` or `as Number`"),
            (_, &[kind, ..]) | (kind, []) => kind,
        };
        Self { words: domain.words(), ..Self::new(name, title, about.trim_ascii(), kind) }
    }

    /// For a name that Rust keeps for itself, such as `return`.
    pub(crate) const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(crate) const fn beyond_play(self) -> Self {
        Self { playable: false, ..self }
    }

    /// For a result that is costly or seldom wanted. A model's new results are too, so that no table gains a column.
    pub(crate) const fn on_request(self) -> Self {
        Self { on_request: true, ..self }
    }

    pub(crate) const fn weighing_rows(self) -> Self {
        Self { weighs_rows: true, ..self }
    }

    pub(crate) const fn with_fraction(self) -> Self {
        assert!(self.kind.is_real(), "a whole number or a word is exact already");
        Self { has_fraction: true, ..self }
    }

    /// A word result as readers see it in a table's cell.
    pub(crate) fn cell_words(&self, value: &Value) -> String {
        plain_cell(value, Domain::Words(self.words))
    }
}

/// The type of a column's values and, for a computed number, what it measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Whole,
    Chance,
    /// A share of the first bet.
    Gain,
    /// An expected count, or another mean that is no share of anything.
    Mean,
    /// Any other number: a parameter, or a formula of no known unit.
    Number,
    Flag,
    /// One of a model's words, which have an order of their own.
    Word,
    Text,
}

impl Kind {
    /// Whether it is a number that need not be whole.
    pub(crate) const fn is_real(self) -> bool {
        matches!(self, Self::Chance | Self::Gain | Self::Mean | Self::Number)
    }

    pub(crate) const fn is_numeric(self) -> bool {
        self.is_real() || matches!(self, Self::Whole)
    }

    /// Whether it reads well as a percentage.
    pub(crate) const fn is_share(self) -> bool {
        matches!(self, Self::Chance | Self::Gain)
    }
}

/// The figures of one row: a struct of [`results!`].
pub(crate) trait Results: 'static {
    const DECLARED: &'static [Output];

    /// Fills the first cells, in declared order.
    fn write(self, cells: &mut [Cell]);
}

/// Names one of a model's results, to ask whether it is wanted or to record its play or its fraction.
#[derive(Clone, Copy)]
pub(crate) struct ResultColumn {
    /// In the declaration.
    pub(crate) index: usize,
    pub(crate) name: &'static str,
}

impl ResultColumn {
    /// What to put into the name of a random stream that only this result uses: the 32-bit FNV-1a hash of its name,
    /// which stays the same wherever the result is declared.
    pub(crate) fn stream(self) -> usize {
        self.name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
            as usize
    }
}

/// Defines a struct of results, and for each field a [`ResultColumn`] of the same name: `Ending::bust`.
///
/// A field has its help text, its name, its type, the [`Kind`] of a real number, its title, and then
/// any of [`Output`]'s builder methods. A number `as Text` stands for a user's text, which the model's `text` gives.
///
/// ```text
/// results! {
///     struct Ending {
///         /// The chance that the dealer goes over 21.
///         bust: f64 as Chance = "Dealer busts".with_fraction(),
///         /// The action with the greatest gain.
///         best: Option<Action> = "Best action".on_request(),
///     }
/// }
/// ```
macro_rules! results {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {$(
        $(#[doc = $about:literal])+
        $field:ident: $type:ty $(as $kind:ident)? = $title:literal $(.$method:ident($($argument:expr),* $(,)?))*
    ),+ $(,)?}) => {
        $(#[$meta])*
        $vis struct $name {
            $($(#[doc = $about])+ $vis $field: $type),+
        }

        #[expect(non_camel_case_types, non_upper_case_globals, reason = "a column is spelt as its field is")]
        const _: () = {
            use $crate::declare::{CellValue, Output, ResultColumn, Results};

            enum ResultIndex { $($field),+ }

            impl $name {
                $($vis const $field: ResultColumn = ResultColumn { index: ResultIndex::$field as usize, name: stringify!($field) };)+
            }

            impl Results for $name {
                const DECLARED: &'static [Output] = &[$({
                    let (words, stated) = ([stringify!($field), $title, concat!($($about),+)], [$($crate::declare::Kind::$kind)?]);
                    Output::of_field(words, <$type>::DOMAIN, &stated) $(.$method($($argument),*))*
                }),+];

                #[inline]
                fn write(self, cells: &mut [$crate::chunk::Cell]) {
                    $(cells[Self::$field.index] = self.$field.to_cell();)+
                }
            }
        };
    };
}
pub(crate) use results;
