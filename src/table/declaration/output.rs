//! The declaration of a result column.

use super::wording::{Word, Wording};
use crate::table::Choice;
use crate::value::Value;

/// A result column.
pub(crate) struct Output {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) about: &'static str,
    pub(crate) unit: Unit,
    /// Playing the game can estimate it.
    pub(crate) playable: bool,
    /// It is written and computed only where it is named. A label of the same name wins over it.
    pub(crate) on_request: bool,
    /// The model can give it as an exact fraction.
    pub(crate) has_fraction: bool,
    /// The number that stands for it in the name of a random stream.
    pub(crate) stream: usize,
    wording: Wording,
}

impl Output {
    pub(crate) const fn new(name: &'static str, title: &'static str, about: &'static str, unit: Unit) -> Self {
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

    pub(crate) const fn with_words(self, words: &'static [Word]) -> Self {
        Self { wording: Wording { words, ..self.wording }, ..self }
    }

    pub(crate) const fn beyond_play(self) -> Self {
        Self { playable: false, ..self }
    }

    /// For every result that a model gains after its release, so that stored scenarios keep their columns.
    pub(crate) const fn on_request(self) -> Self {
        Self { on_request: true, ..self }
    }

    pub(crate) const fn with_fraction(self) -> Self {
        assert!(self.unit.is_real(), "a whole number or a word is exact already");
        Self { has_fraction: true, ..self }
    }

    /// Keeps the number by which 0.1.0 named this result's streams, and so its simulated figures.
    pub(crate) const fn released_stream(self, stream: usize) -> Self {
        Self { stream, ..self }
    }

    /// A word result as readers see it in a table's cell.
    pub(crate) fn cell_words(&self, value: &Value) -> String {
        self.wording.cell(value, None)
    }

    /// A word result as readers see it in a sentence or a key.
    pub(crate) fn phrase(&self, value: &Value) -> String {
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
pub(crate) enum Unit {
    Chance,
    /// A share of the first bet.
    Gain,
    /// An expected count, or any other amount that is not a share.
    Mean,
    Whole,
    Word(&'static [Choice]),
}

impl Unit {
    pub(crate) const fn is_real(self) -> bool {
        matches!(self, Self::Chance | Self::Gain | Self::Mean)
    }

    pub(crate) const fn is_numeric(self) -> bool {
        !matches!(self, Self::Word(_))
    }
}
