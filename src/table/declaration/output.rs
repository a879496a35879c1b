//! The declaration of a result column.

use super::wording::{Word, Wording};
use crate::table::Choice;
use crate::value::Value;

/// A result column.
pub struct Output {
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub unit: Unit,
    /// Playing the game can estimate it.
    pub playable: bool,
    /// It is written and computed only where it is named. A label of the same name wins over it.
    pub on_request: bool,
    /// The model can give it as an exact fraction.
    pub has_fraction: bool,
    /// The number that stands for it in the name of a random stream.
    pub stream: usize,
    wording: Wording,
}

impl Output {
    pub const fn new(name: &'static str, title: &'static str, about: &'static str, unit: Unit) -> Self {
        Self {
            name,
            title,
            about,
            unit,
            playable: unit.is_real(),
            on_request: false,
            has_fraction: false,
            stream: stream_of_name(name),
            wording: Wording::PLAIN,
        }
    }

    pub const fn with_words(self, words: &'static [Word]) -> Self {
        Self { wording: Wording { words, ..self.wording }, ..self }
    }

    pub const fn beyond_play(self) -> Self {
        Self { playable: false, ..self }
    }

    /// For every result that a model gains after its release, so that stored scenarios keep their columns.
    pub const fn on_request(self) -> Self {
        Self { on_request: true, ..self }
    }

    pub const fn with_fraction(self) -> Self {
        assert!(self.unit.is_real(), "a whole number or a word is exact already");
        Self { has_fraction: true, ..self }
    }

    /// Keeps the number by which 0.1.0 named this result's streams, and so its simulated figures.
    pub const fn released_stream(self, stream: usize) -> Self {
        Self { stream, ..self }
    }

    /// A word result as readers see it in a table's cell.
    pub fn cell_words(&self, value: &Value) -> String {
        self.wording.cell(value, None)
    }

    /// A word result as readers see it in a sentence or a key.
    pub fn phrase(&self, value: &Value) -> String {
        self.wording.phrase(self.title, value, None)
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

#[derive(Clone, Copy)]
pub enum Unit {
    Chance,
    /// A share of the first bet.
    Gain,
    /// An expected count, or any other amount that is not a share.
    Mean,
    Whole,
    Word(&'static [Choice]),
}

impl Unit {
    pub const fn is_real(self) -> bool {
        matches!(self, Self::Chance | Self::Gain | Self::Mean)
    }

    pub const fn is_numeric(self) -> bool {
        !matches!(self, Self::Word(_))
    }

    /// Whether it reads well as a percentage.
    pub const fn is_share(self) -> bool {
        matches!(self, Self::Chance | Self::Gain)
    }
}
