//! A model's results: the declaration of each column, and the struct that the model fills in for a row.

use std::marker::PhantomData;

use super::domain::Domain;
use super::words::{Word, Words, plain_cell};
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
    /// The number that stands for it in the name of a random stream.
    pub(crate) stream: usize,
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
            stream: stream_of_name(name),
        }
    }

    pub(crate) const fn with_words(self, words: &'static [Word]) -> Self {
        Self { words, ..self }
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

/// The 32-bit FNV-1a hash of a name, which stays the same wherever the result is declared.
const fn stream_of_name(name: &str) -> usize {
    let (mut hash, mut rest) = (0x811c_9dc5_u32, name.as_bytes());
    while let [byte, later @ ..] = rest {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        rest = later;
    }
    hash as usize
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

/// The type of a field in [`results!`]. An `Option` leaves its cell empty for `None`.
pub(crate) trait ResultValue {
    /// `None` for a real number, whose declaration says what it measures.
    const KIND: Option<Kind>;
    const WORDS: &'static [Word] = &[];

    fn to_cell(self) -> Cell;
}

impl ResultValue for f64 {
    const KIND: Option<Kind> = None;

    #[inline]
    fn to_cell(self) -> Cell {
        Cell::real(self)
    }
}

macro_rules! whole_results {
    ($($whole:ty),+) => {$(
        impl ResultValue for $whole {
            const KIND: Option<Kind> = Some(Kind::Whole);

            #[inline]
            fn to_cell(self) -> Cell {
                Cell::real(self as f64)
            }
        }
    )+};
}
whole_results!(i64, usize);

/// A result that is a user's text. Its cell holds only this number, for which the model's `text` gives the text.
pub(crate) struct TextNumber(pub(crate) usize);

impl ResultValue for TextNumber {
    const KIND: Option<Kind> = Some(Kind::Text);

    fn to_cell(self) -> Cell {
        Cell::whole(self.0)
    }
}

impl<T: Words> ResultValue for T {
    const KIND: Option<Kind> = Some(Kind::Word);
    const WORDS: &'static [Word] = <T as Words>::WORDS;

    #[inline]
    fn to_cell(self) -> Cell {
        Cell::whole(self.index())
    }
}

impl<T: ResultValue> ResultValue for Option<T> {
    const KIND: Option<Kind> = T::KIND;
    const WORDS: &'static [Word] = T::WORDS;

    #[inline]
    fn to_cell(self) -> Cell {
        self.map_or(Cell::EMPTY, T::to_cell)
    }
}

/// The figures of one row: a struct of [`results!`].
pub(crate) trait Results: 'static {
    const DECLARED: &'static [Output];

    /// Fills the first cells, in declared order.
    fn write(self, cells: &mut [Cell]);
}

/// Names one of the results `R`, to ask whether it is wanted or to record its play or its fraction.
pub(crate) struct ResultColumn<R> {
    index: usize,
    results: PhantomData<fn() -> R>,
}

impl<R> Clone for ResultColumn<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for ResultColumn<R> {}

impl<R: Results> ResultColumn<R> {
    /// Only for [`results!`].
    pub(crate) const fn declared_at(index: usize) -> Self {
        Self { index, results: PhantomData }
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.index
    }

    /// What to put into the name of a random stream that only this result uses.
    pub(crate) fn stream(self) -> usize {
        R::DECLARED[self.index].stream
    }
}

/// Defines a struct of results, and for each field a [`ResultColumn`] of the same name: `Ending::bust`.
///
/// A field has its help text, its name, its type, the [`Kind`] of a real number, its title, and then
/// any of [`Output`]'s builder methods.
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
            use $crate::declare::{ResultColumn, ResultValue, Results, kind_of};
            use $crate::chunk::Cell;
            use $crate::declare::Output;

            enum ResultIndex { $($field),+ }

            impl $name {
                $($vis const $field: ResultColumn<Self> = ResultColumn::declared_at(ResultIndex::$field as usize);)+
            }

            impl Results for $name {
                const DECLARED: &'static [Output] = &[$({
                    let kind = kind_of::<$type>(&[$($crate::declare::Kind::$kind)?]);
                    Output::new(stringify!($field), $title, concat!($($about),+).trim_ascii(), kind)
                        .with_words(<$type as ResultValue>::WORDS)
                        $(.$method($($argument),*))*
                }),+];

                #[inline]
                fn write(self, cells: &mut [Cell]) {
                    $(cells[Self::$field.index()] = ResultValue::to_cell(self.$field);)+
                }
            }
        };
    };
}
pub(crate) use results;

/// The kind of a field of this type, given what its declaration says after `as`, if anything.
pub(crate) const fn kind_of<T: ResultValue>(stated: &[Kind]) -> Kind {
    match (T::KIND, stated) {
        (Some(kind), []) => kind,
        (None, &[kind]) if kind.is_real() => kind,
        _ => panic!("a real number, and nothing else, is declared `as Chance`, `as Gain` or `as Mean`"),
    }
}
