//! The types that a parameter can have. The type decides which kind of text is accepted for it.

use std::sync::Arc;

use super::words::Words;
use crate::table::{Domain, FileContents, Word};
use crate::value::{Number, Value, Weights};

/// The type of a field in [`parameters!`](super::parameters!).
pub(crate) trait ParameterValue {
    /// Bounds are left empty here, so that every declaration has to set them with `within`.
    const DOMAIN: Domain;
    const WORDS: &'static [Word] = &[];
    /// Whether the parameter may be left without a value.
    const IS_OPTIONAL: bool = false;

    /// Converts a value that the domain has accepted.
    fn read(value: &Value, files: &FileContents) -> Self;
}

const IN_DOMAIN: &str = "the domain has accepted the value";

impl ParameterValue for bool {
    const DOMAIN: Domain = Domain::Flag;

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        matches!(value, Value::Flag(true))
    }
}

macro_rules! whole_parameters {
    ($($whole:ty),+) => {$(
        impl ParameterValue for $whole {
            const DOMAIN: Domain = Domain::Whole { least: 1, most: 0 };

            #[inline]
            fn read(value: &Value, _: &FileContents) -> Self {
                value.as_whole().and_then(|whole| Self::try_from(whole).ok()).expect(IN_DOMAIN)
            }
        }
    )+};
}
whole_parameters!(i64, u32, u64, usize);

impl<T: Words> ParameterValue for T {
    const DOMAIN: Domain = Domain::Words(T::CHOICES);
    const WORDS: &'static [Word] = <T as Words>::WORDS;

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        T::from_value(value).expect(IN_DOMAIN)
    }
}

impl<T: ParameterValue> ParameterValue for Option<T> {
    const DOMAIN: Domain = T::DOMAIN;
    const WORDS: &'static [Word] = T::WORDS;
    const IS_OPTIONAL: bool = true;

    #[inline]
    fn read(value: &Value, files: &FileContents) -> Self {
        (!matches!(value, Value::Empty)).then(|| T::read(value, files))
    }
}

/// A whole number, or `None` for `infinite`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WholeOrInfinite(pub(crate) Option<u32>);

impl ParameterValue for WholeOrInfinite {
    const DOMAIN: Domain = Domain::WholeOrInfinite { least: 1, most: 0 };

    #[inline]
    fn read(value: &Value, files: &FileContents) -> Self {
        Self(value.as_number().map(|_| u32::read(value, files)))
    }
}

/// A whole number, or `None` for the word `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WholeOrNone(pub(crate) Option<u32>);

impl ParameterValue for WholeOrNone {
    const DOMAIN: Domain = Domain::WholeOrNone { least: 1, most: 0 };

    #[inline]
    fn read(value: &Value, files: &FileContents) -> Self {
        Self(value.as_number().map(|_| u32::read(value, files)))
    }
}

/// An exact number from 0 to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Probability(pub(crate) Number);

impl ParameterValue for Probability {
    const DOMAIN: Domain = Domain::Chance;

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        Self(value.as_number().expect(IN_DOMAIN).clone())
    }
}

/// What a win pays for each unit bet. It may be typed as odds, and readers see it so.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Payout(pub(crate) Number);

impl ParameterValue for Payout {
    const DOMAIN: Domain = Domain::Payout { least: 1, most: 0 };

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        Self(value.as_number().expect(IN_DOMAIN).clone())
    }
}

impl ParameterValue for Arc<Weights> {
    const DOMAIN: Domain = Domain::Weights;

    fn read(value: &Value, _: &FileContents) -> Self {
        let Value::Weights(weights) = value else { unreachable!("{IN_DOMAIN}") };
        Self::clone(weights)
    }
}
