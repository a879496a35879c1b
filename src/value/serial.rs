//! How the parts of a [`Value`](super::Value) that serde does not know go to a temporary file and back.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Weights;

/// A word is text in the program itself, so it is stored as its slot in a table of the words met so far.
pub(super) mod word {
    use std::hash::BuildHasher;
    use std::sync::OnceLock;

    use super::{Deserialize, Deserializer, Serialize, Serializer};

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

/// A long fraction is the bytes of its numerator and its denominator.
pub(super) mod ratio {
    use num_bigint::BigInt;
    use num_rational::BigRational;

    use super::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(ratio: &BigRational, out: S) -> Result<S::Ok, S::Error> {
        [ratio.numer(), ratio.denom()].map(BigInt::to_signed_bytes_le).serialize(out)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Box<BigRational>, D::Error> {
        let [top, bottom] = <[&[u8]; 2]>::deserialize(input)?.map(BigInt::from_signed_bytes_le);
        Ok(Box::new(BigRational::new_raw(top, bottom)))
    }
}

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.typed().serialize(out)
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(Vec::deserialize(input)?).map_err(|fault| serde::de::Error::custom(fault.cause))
    }
}
