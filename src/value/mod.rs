//! Exact values, their one parser and their one printed form.

pub mod digits;
mod number;
pub(crate) mod spelling;
pub(crate) mod style;

use std::fmt;
use std::sync::Arc;

pub(crate) use number::{Number, Weights};

/// What a parameter or a label holds at one point of a table.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) enum Value {
    Empty,
    Number(Number),
    Infinite,
    Flag(bool),
    /// One of a parameter's words, with its place among them.
    Word(u8, #[serde(with = "stored_word")] stored_word::Text),
    Weights(Arc<Weights>),
    Text(Arc<str>),
    /// A computed figure that describes a point, as the bits of a double.
    Real(u64),
}

impl Value {
    pub(crate) const fn whole(whole: i64) -> Self {
        Self::Number(Number::whole(whole))
    }

    pub(crate) fn as_number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn as_whole(&self) -> Option<i64> {
        self.as_number()?.as_whole()
    }

    /// Appends the one printed form, with `mark` for the decimal point.
    pub(crate) fn write(&self, out: &mut Vec<u8>, mark: u8) {
        match self {
            Self::Empty => {}
            Self::Number(number) => number.write(out, mark),
            Self::Infinite => out.extend_from_slice(b"infinite"),
            Self::Flag(flag) => out.extend_from_slice(if *flag { b"true" } else { b"false" }),
            Self::Word(_, word) => out.extend_from_slice(word.as_bytes()),
            Self::Weights(weights) => weights.write(out, mark),
            Self::Text(text) => out.extend_from_slice(text.as_bytes()),
            Self::Real(bits) => digits::write_significant(out, f64::from_bits(*bits), 0, mark),
        }
    }

    /// Text that tells this value from every other of its parameter, and that reads back as it.
    pub(crate) fn exact_text(&self) -> String {
        match self {
            Self::Number(number) => number.exact_text(),
            Self::Weights(weights) => weights.exact_text(),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text, b'.');
        out.write_str(&String::from_utf8_lossy(&text))
    }
}

/// A word is text in the program itself, so it is stored as its slot in a table of the words met so far.
mod stored_word {
    use std::hash::BuildHasher;
    use std::sync::OnceLock;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    /// Under its own name, serde would try to borrow it from the bytes.
    pub(crate) type Text = &'static str;

    /// A hash table that needs no lock. All the models together declare a few hundred words.
    static MET: [OnceLock<Text>; 4096] = [const { OnceLock::new() }; 4096];

    pub(crate) fn serialize<S: Serializer>(word: &Text, out: S) -> Result<S::Ok, S::Error> {
        let home = rustc_hash::FxBuildHasher.hash_one(word) as usize % MET.len();
        let slot = (home..MET.len()).chain(0..home).find(|&slot| MET[slot].get_or_init(|| word) == word);
        slot.expect("the table has room for every word").serialize(out)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Text, D::Error> {
        usize::deserialize(input).map(|slot| *MET[slot].get().expect("this process stored the word"))
    }
}
