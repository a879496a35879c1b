//! Hands parsed TOML to serde, the way that scenarios are read.
//!
//! Keys and words may be in any letter case, a number keeps the text that it was typed as, and one
//! item stands for a list of one. Serde stops at its first error, so [`read`] reports that, leaves
//! the part at fault out, and starts again. That way all of a file's errors come in one run.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeString, DeValue};

use super::refusal::{Part, Refusal};
use crate::error::{Diagnostics, Fault, Source, Span, quoted};
use crate::value::spelling;

/// Under this name a type asks for a string as text, and for anything else as it is.
pub(super) const TEXT_OR_OTHER: &str = "text or other";

/// What the types that are being read cannot be told through serde.
struct Pass {
    source: Arc<Source>,
    /// The parts that were at fault.
    left_out: HashSet<Part>,
    /// How many of those this pass has come across.
    parts_left_out: usize,
}

thread_local! {
    static PASS: RefCell<Option<Pass>> = const { RefCell::new(None) };
}

fn with_pass<T>(look: impl FnOnce(&mut Pass) -> T) -> T {
    PASS.with_borrow_mut(|pass| look(pass.as_mut().expect("sections are read only through `read`")))
}

pub(super) fn span_of(bytes: Range<usize>) -> Span {
    with_pass(|pass| pass.source.span(bytes))
}

pub(super) fn parts_left_out() -> usize {
    with_pass(|pass| pass.parts_left_out)
}

/// The document less its faulty parts, unless too little of it is left.
pub(super) fn read<T: DeserializeOwned>(
    root: &Spanned<DeValue>,
    source: &Arc<Source>,
    errors: &mut Diagnostics,
) -> Option<T> {
    PASS.set(Some(Pass { source: Arc::clone(source), left_out: HashSet::new(), parts_left_out: 0 }));
    let root = TomlValue { value: root, key: "" };
    let read = loop {
        let (part, diagnostic) = match T::deserialize(root) {
            Ok(read) => break Some(read),
            Err(refusal) => match root.blame(refusal) {
                Refusal::Placed { part, fault } => (part, fault.map(|(fault, bytes)| fault.at(&source.span(bytes)))),
                _ => unreachable!("the refusal was just placed"),
            },
        };
        diagnostic.into_iter().for_each(|diagnostic| errors.push(diagnostic));
        if part == root.part() || errors.is_full() {
            break None;
        }
        with_pass(|pass| pass.left_out.insert(part));
    };
    PASS.set(None);
    read
}

/// A value, and the key that it stands under.
#[derive(Clone, Copy)]
struct TomlValue<'a> {
    value: &'a Spanned<DeValue<'a>>,
    key: &'a str,
}

impl<'a> TomlValue<'a> {
    fn part(self) -> Part {
        std::ptr::from_ref(self.value).addr()
    }

    fn is_kept(self) -> bool {
        with_pass(|pass| {
            let is_left_out = pass.left_out.contains(&self.part());
            pass.parts_left_out += usize::from(is_left_out);
            !is_left_out
        })
    }

    fn refuse(self, fault: Fault) -> Refusal {
        Refusal::Placed { part: self.part(), fault: Some((fault, self.value.span())) }
    }

    /// Leaves this out with no more said, since it lacks only what was already reported.
    fn drop_quietly(self) -> Refusal {
        Refusal::Placed { part: self.part(), fault: None }
    }

    fn expected(self, what: &str) -> Refusal {
        let cause = format!("expected {what}, but found this {}", self.value.get_ref().type_str());
        self.refuse(Fault::new(cause, format!("write {what} here")))
    }

    /// Puts a refusal here, unless it has its place already.
    fn blame(self, refusal: Refusal) -> Refusal {
        match refusal {
            Refusal::Wrong(fix) => {
                let typed = self.text().map_or("this".to_owned(), |text| quoted(&text));
                self.refuse(Fault::new(format!("`{}` cannot be {typed}", spelling::plain_name(self.key)), fix))
            }
            Refusal::EmptyList if self.value.get_ref().as_array().is_some_and(|items| items.is_empty()) => {
                self.refuse(Fault::new("this list is empty", "give it a value, or leave the key out"))
            }
            Refusal::Placed { .. } => refusal,
            _ => self.drop_quietly(),
        }
    }

    /// One value, as typed.
    fn text(self) -> Result<String, Refusal> {
        Ok(match self.value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().to_owned(),
            DeValue::Integer(whole) => u128::from_str_radix(whole.as_str(), whole.radix())
                .map_or_else(|_| whole.to_string(), |whole| whole.to_string()),
            DeValue::Float(number) => number.as_str().to_owned(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(moment) => moment.to_string(),
            DeValue::Array(_) | DeValue::Table(_) => return Err(self.expected("one value")),
        })
    }

    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        seed.deserialize(self).map_err(|refusal| self.blame(refusal))
    }
}

impl<'de> IntoDeserializer<'de, Refusal> for TomlValue<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for TomlValue<'_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.value.get_ref() {
            DeValue::Array(_) => self.deserialize_seq(visitor),
            DeValue::Table(_) => self.deserialize_map(visitor),
            _ => self.deserialize_string(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_string(self.text()?)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_string(spelling::plain_name(&self.text()?))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_bool(spelling::flag(&self.text()?).ok_or_else(|| de::Error::custom("write true or false"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let text = self.text()?;
        match words.iter().find(|word| **word == text || **word == spelling::plain_name(&text)) {
            Some(word) => visitor.visit_enum(word.into_deserializer()),
            None => {
                let choices: Vec<String> = words.iter().map(|word| format!("{word:?}")).collect();
                Err(Refusal::Wrong(format!("the choices are {}", choices.join(", "))))
            }
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Refusal> {
        match self.value.get_ref().as_str() {
            Some(text) if name == TEXT_OR_OTHER => visitor.visit_str(text),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let items = match self.value.get_ref() {
            DeValue::Array(items) => &items[..],
            _ => std::slice::from_ref(self.value),
        };
        visitor.visit_seq(Items(items.iter().map(|value| TomlValue { value, ..self })))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let table =
            self.value.get_ref().as_table().ok_or_else(|| self.expected("a table, such as { name = value }"))?;
        let what = (&visitor as &dyn Expected).to_string();
        let mut entries = TomlEntries { rest: table.iter(), current: None };
        visitor.visit_map(&mut entries).map_err(|refusal| match (refusal, entries.current) {
            (Refusal::Unknown(known), Some(entry)) => {
                entry.refuse_key(Fault::unknown("key", entry.node.key, known.iter().copied()))
            }
            (Refusal::Repeated(key), Some(entry)) => {
                entry.refuse_key(Fault::new(format!("`{key}` is given twice"), "keep one of them"))
            }
            (Refusal::Missing(key), _) if table.keys().all(|given| spelling::plain_name(given.get_ref()) != key) => {
                let fix =
                    if key == "table" { "add a [[table]] section".to_owned() } else { format!("add `{key} = …`") };
                self.refuse(Fault::new(format!("{what} needs `{key}`"), fix))
            }
            (refusal, _) => refusal,
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        if is_spanned(name) {
            visitor.visit_map(SpannedDeserializer::new(self, self.value.span()))
        } else {
            self.deserialize_map(visitor)
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct tuple tuple_struct ignored_any
    }
}

/// The items of a list, less those left out.
struct Items<I>(I);

impl<'de, 'a, I: Iterator<Item = TomlValue<'a>>> SeqAccess<'de> for Items<I> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        self.0.find(|item| item.is_kept()).map(|item| item.read(seed)).transpose()
    }
}

#[derive(Clone, Copy)]
struct TomlEntry<'a> {
    key: &'a Spanned<DeString<'a>>,
    node: TomlValue<'a>,
}

impl TomlEntry<'_> {
    fn refuse_key(self, fault: Fault) -> Refusal {
        Refusal::Placed { part: self.node.part(), fault: Some((fault, self.key.span())) }
    }
}

/// The entries of a table, less those left out.
struct TomlEntries<'a, I> {
    rest: I,
    current: Option<TomlEntry<'a>>,
}

impl<'de, 'a, I> MapAccess<'de> for TomlEntries<'a, I>
where
    I: Iterator<Item = (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>)>,
{
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        let mut entries =
            self.rest.by_ref().map(|(key, value)| TomlEntry { key, node: TomlValue { value, key: key.get_ref() } });
        self.current = entries.find(|entry| entry.node.is_kept());
        let Some(TomlEntry { key, .. }) = self.current else { return Ok(None) };
        let key_as_value = Spanned::new(key.span(), DeValue::String(key.get_ref().clone()));
        seed.deserialize(TomlValue { value: &key_as_value, key: "" }).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        self.current.expect("serde asks for a key first").node.read(seed)
    }
}
