//! The plain parts of a scenario's sections. Each keeps the place where it was written.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_spanned::Spanned;

use super::document;
use crate::error::{Diagnostic, Fault, Span, quoted, with_commas};
use crate::value::spelling::{self, Notation};

/// A name or a value as it was typed, and where it stands.
#[derive(Clone)]
pub(crate) struct PlacedText {
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl PlacedText {
    /// Reads the text, and places any fault here.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, Diagnostic> {
        read(&self.text).map_err(|fault| fault.at(&self.span))
    }
}

impl<'de> Deserialize<'de> for PlacedText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Placed::deserialize(deserializer).map(|Placed { value, span, .. }| Self { text: value, span })
    }
}

/// Any part of a scenario, and where it stands.
pub(crate) struct Placed<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
    /// False if something inside it was wrong, and was left out.
    pub(crate) is_whole: bool,
}

impl<T> Placed<T> {
    pub(crate) fn new(value: T, span: Span) -> Self {
        Self { value, span, is_whole: true }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Placed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let left_out_before = document::parts_left_out();
        let spanned = Spanned::<T>::deserialize(deserializer)?;
        let (span, is_whole) = (document::span_of(spanned.span()), document::parts_left_out() == left_out_before);
        Ok(Self { value: spanned.into_inner(), span, is_whole })
    }
}

/// A list with something in it. One item needs no brackets.
pub(crate) struct Filled<T>(pub(crate) Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Filled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(deserializer)?;
        if items.is_empty() { Err(de::Error::invalid_length(0, &"a value")) } else { Ok(Self(items)) }
    }
}

/// A table whose keys are the user's own, in written order.
pub(crate) struct Entries<T>(pub(crate) Vec<(PlacedText, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntriesVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
            type Value = Entries<T>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a table")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
            }
        }
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

/// A key that takes either a plain text or something longer.
pub(crate) enum TextOr<T> {
    Text(String),
    Other(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for TextOrVisitor<T> {
            type Value = TextOr<T>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a text, a list or a table")
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(TextOr::Text(text.to_owned()))
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, other: D) -> Result<Self::Value, D::Error> {
                T::deserialize(other).map(TextOr::Other)
            }
        }
        deserializer.deserialize_newtype_struct(document::TEXT_OR_OTHER, TextOrVisitor(PhantomData))
    }
}

/// A whole number within limits.
#[derive(Clone, Copy)]
pub(crate) struct Whole<const LEAST: u64, const MOST: u64>(pub(crate) u64);

impl<'de, const LEAST: u64, const MOST: u64> Deserialize<'de> for Whole<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        whole_within("", &text, (LEAST, MOST)).map(Self).map_err(|fault| de::Error::custom(fault.fix))
    }
}

pub(crate) fn whole_within(name: &str, text: &str, (least, most): (u64, u64)) -> Result<u64, Fault> {
    let reading = spelling::number(text)
        .ok()
        .filter(|reading| reading.if_grouped.is_none() && matches!(reading.notation, Notation::Decimal(_)));
    let whole = reading
        .filter(|reading| reading.number.is_whole())
        .and_then(|reading| u64::try_from(reading.number.to_ratio().numer()).ok());
    whole.filter(|whole| (least..=most).contains(whole)).ok_or_else(|| {
        let fix = format!(
            "write a whole number within its limits, {least} to {}, with no mark for thousands",
            with_commas(most)
        );
        Fault::new(format!("`{name}` cannot be {}", quoted(text)), fix)
    })
}
