//! Reads a TOML file into a type that derives `Deserialize` and `JsonSchema`, with every error in its place.
//!
//! People may write keys and words in any letter case, one item for a list of one, and `yes` for `true`. So the
//! parsed document is first put in its plain form, with the type's JSON Schema as the guide, and then handed to
//! `toml`'s deserializer. What has no plain form is reported and left out, so all of a file's errors come in one run.
//!
//! Numbers become the text that they were typed as, since `0.1` must mean one tenth and not the nearest double.
//! A field takes one as a `String`, a [`PlacedText`] or a [`Whole`].
//!
//! Serde's untagged enums and maps would lose the places inside them. So the plain form has a table of the user's own
//! keys as a list of pairs, and tags a value that may have several forms, as in `{ array = [1, 2] }`.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, json_schema};
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer};
use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Diagnostic, Diagnostics, Fault, Source, Span, counted, quoted, with_commas};
use crate::value::spelling::{self, Notation};

thread_local! {
    /// The file that is being deserialized. Serde has no way to pass it to a [`Placed`], whose span must name it.
    static FILE: RefCell<Option<Arc<Source>>> = const { RefCell::new(None) };
}

/// The file less its faulty parts, unless too little of it is left.
pub(crate) fn read<T: DeserializeOwned + JsonSchema>(source: &Arc<Source>, errors: &mut Diagnostics) -> Option<T> {
    let root = Spanned::new(0..0, DeValue::Table(parse(source, errors)?));
    let root = PlainForm { source, errors }.value("", root, &schema_of::<T>())?;
    FILE.set(Some(Arc::clone(source)));
    let read = T::deserialize(root.into_deserializer());
    FILE.set(None);
    let placed = |error: toml::de::Error| {
        Fault::new(error.message(), "write what is expected").at(&source.span(error.span().unwrap_or_default()))
    };
    errors.keep(read.map_err(placed))
}

/// The document, unless its syntax errors leave too little of it to check any further.
fn parse<'a>(source: &'a Arc<Source>, errors: &mut Diagnostics) -> Option<DeTable<'a>> {
    let text = &source.text;
    let (document, mut faults) = DeTable::parse_recoverable(text);
    faults.sort_by_key(|fault| fault.span().map(|span| span.start));
    let (mut structure_is_sound, mut reported_until) = (true, None);
    for fault in &faults {
        let bytes = fault.span().unwrap_or_default();
        if errors.is_full() {
            return None;
        }
        if reported_until >= Some(bytes.start) {
            continue;
        }
        let (before, after) = text.as_bytes().split_at(bytes.start.min(text.len()));
        let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let end = before.len() + after.iter().position(|&byte| byte == b'\n').unwrap_or(after.len());
        let (line, cause) = (&text[start..end], format!("this is not valid TOML: {}", fault.message()));
        errors.push(Fault::new(cause, syntax_fix(line, fault.message())).at(&source.span(bytes)));
        // What the parser made of the line cannot be trusted.
        errors.mute(source.span(start..end));
        reported_until = Some(end);
        structure_is_sound &= line.contains('=') && !line.contains(['[', '{']);
    }
    structure_is_sound.then(|| document.into_inner())
}

fn syntax_fix(line: &str, message: &str) -> &'static str {
    let has_decimal_comma = line.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']));
    if message.contains("recursion") || message.contains("recurse") {
        "the nesting is too deep: no key takes more than a list of lists"
    } else if message.contains("duplicate") {
        "give each key once; for several values write a list, such as [1, 2]"
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        "write straight quotes (\"), not curly ones"
    } else if line.contains(['\u{a0}', '\u{200b}', '\u{202f}']) {
        "the line holds a special space; type it again with plain ones"
    } else if line.contains('\\') {
        "write a path with / between its parts, or put it in single quotes"
    } else if line.contains("..") {
        "write a range as { from = 1, to = 10, step = 1 }"
    } else if has_decimal_comma && !line.contains('[') {
        "write decimals with a point (0.5), and a list in brackets ([1, 2])"
    } else {
        "write key = value, with words, fractions and percentages in quotes: \"hit\", \"3:2\", \"55%\""
    }
}

/// The JSON Schema of a type's plain form, with every part written out in place.
pub(crate) fn schema_of<T: JsonSchema>() -> Json {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.with_transform(RecursiveTransform(simplify)).into_generator().into_root_schema_for::<T>().to_value()
}

/// Takes out null, which stands for an `Option` and which TOML lacks, and lists an enum's words in one place.
fn simplify(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    if let Some(Json::Array(forms)) = schema.get_mut("anyOf") {
        forms.retain(|form| form["type"] != "null");
        if let [Json::Object(only)] = &forms.clone()[..] {
            schema.shift_remove("anyOf");
            only.iter().for_each(|(key, value)| _ = schema.entry(key).or_insert(value.clone()));
        }
    }
    if let Some(Json::Array(variants)) = schema.shift_remove("oneOf") {
        let words = variants.iter().flat_map(|variant| items_of(&variant["enum"]).iter().chain(variant.get("const")));
        schema.extend([("type".to_owned(), "string".into()), ("enum".to_owned(), words.cloned().collect())]);
    }
    if let Some(Json::Array(words)) = schema.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    if let Some(kind) = schema.get_mut("type").filter(|kind| kind[1] == "null") {
        *kind = kind[0].take();
    }
}

fn items_of(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Puts values in their plain form. Each method gives `None` for what it has reported.
struct PlainForm<'a> {
    source: &'a Arc<Source>,
    errors: &'a mut Diagnostics,
}

type Value<'i> = Spanned<DeValue<'i>>;

impl PlainForm<'_> {
    fn refuse<T>(&mut self, fault: Fault, bytes: Range<usize>) -> Option<T> {
        self.errors.push(fault.at(&self.source.span(bytes)));
        None
    }

    /// `key` is the one that the value stands under. Where the schema names no type, any will do.
    fn value<'i>(&mut self, key: &str, value: Value<'i>, schema: &Json) -> Option<Value<'i>> {
        if self.errors.is_full() {
            return None;
        }
        let has_several_forms = schema["type"].is_null();
        let schema = match items_of(&schema["anyOf"]) {
            [text, _] if value.get_ref().is_str() => text,
            [_, other] => other,
            _ => schema,
        };
        let at = value.span();
        let plain = match (schema["type"].as_str(), value.into_inner()) {
            (Some("array") | None, DeValue::Array(items)) => self.list(key, items.into_iter().collect(), &at, schema),
            (Some("array"), one) => self.list(key, vec![Spanned::new(at.clone(), one)], &at, schema),
            (Some("object") | None, DeValue::Table(table)) => self.table(key, table, &at, schema),
            (Some("object"), other) => self.refuse(expected("a table, such as { name = value }", &other), at.clone()),
            (_, one) => single_value(key, &one, schema).map_or_else(|fault| self.refuse(fault, at.clone()), Some),
        };
        let mut plain = Spanned::new(at.clone(), plain?);
        if has_several_forms {
            let tag = Spanned::new(at.clone(), plain.get_ref().type_str().into());
            plain = Spanned::new(at, DeValue::Table([(tag, plain)].into_iter().collect()));
        }
        Some(plain)
    }

    /// A list of tables goes on without its faulty ones. Any other list means nothing unless it is whole.
    fn list<'i>(&mut self, key: &str, items: Vec<Value<'i>>, at: &Range<usize>, schema: &Json) -> Option<DeValue<'i>> {
        if items.is_empty() && schema["minItems"] == 1 {
            return self.refuse(empty_list(), at.clone());
        }
        if let Some(most) = schema["maxItems"].as_u64().filter(|&most| items.len() as u64 > most) {
            let cause = format!("the file is over the limit of {}", counted(most, key));
            return self.refuse(Fault::new(cause, "split it in several files"), items[most as usize].span());
        }
        let (count, schema) = (items.len(), schema.get("items").unwrap_or(schema));
        let kept: Vec<Value> = items.into_iter().filter_map(|item| self.value(key, item, schema)).collect();
        let is_of_use = kept.len() == count || (schema["type"] == "object" && !kept.is_empty());
        is_of_use.then(|| DeValue::Array(kept.into_iter().collect()))
    }

    /// A table goes on without its faulty entries, unless one of them is required.
    fn table<'i>(&mut self, name: &str, table: DeTable<'i>, at: &Range<usize>, schema: &Json) -> Option<DeValue<'i>> {
        let Some(known) = schema["properties"].as_object() else {
            let pairs = table.into_iter().filter_map(|(key, value)| {
                let value = self.value(key.get_ref(), value, &schema["additionalProperties"])?;
                let key = Spanned::new(key.span(), DeValue::String(key.into_inner()));
                Some(Spanned::new(key.span(), DeValue::Array([key, value].into_iter().collect())))
            });
            return Some(DeValue::Array(pairs.collect()));
        };
        let (mut plain, mut given, mut has_unknown_key) = (DeTable::new(), HashSet::new(), false);
        for (typed, value) in table {
            let key = spelling::plain_name(typed.get_ref());
            if !known.contains_key(&key) {
                let fault = Fault::unknown("key", typed.get_ref(), known.keys().map(String::as_str));
                self.refuse::<()>(fault, typed.span());
                has_unknown_key = true;
            } else if !given.insert(key.clone()) {
                self.refuse::<()>(Fault::new(format!("`{key}` is given twice"), "keep one of them"), typed.span());
            } else if let Some(value) = self.value(&key, value, &known[&key]) {
                plain.insert(Spanned::new(typed.span(), key.into()), value);
            }
        }
        let mut required = items_of(&schema["required"]).iter().filter_map(Json::as_str);
        match required.find(|key| !plain.contains_key(*key)) {
            None => Some(DeValue::Table(plain)),
            // It is there, but wrong or perhaps misspelt, and that has been said.
            Some(key) if given.contains(key) || has_unknown_key => None,
            Some(key) if name.is_empty() && known[key]["type"] == "array" => {
                self.refuse(Fault::new(format!("the file has no `{key}`"), format!("add a [[{key}]] section")), 0..0)
            }
            Some(key) => {
                let holder = if name.is_empty() { "the file".to_owned() } else { quoted(name) };
                self.refuse(Fault::new(format!("{holder} needs `{key}`"), format!("add `{key} = …`")), at.clone())
            }
        }
    }
}

/// A flag as a boolean, and anything else as text.
fn single_value(key: &str, value: &DeValue, schema: &Json) -> Result<DeValue<'static>, Fault> {
    let text = match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().to_owned(),
        DeValue::Integer(whole) => u128::from_str_radix(whole.as_str(), whole.radix())
            .map_or_else(|_| whole.to_string(), |whole| whole.to_string()),
        DeValue::Float(number) => number.as_str().to_owned(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(moment) => moment.to_string(),
        DeValue::Array(_) | DeValue::Table(_) => return Err(expected("one value", value)),
    };
    let wrong = |fix: String| Fault::new(format!("`{key}` cannot be {}", quoted(&text)), fix);
    if schema["type"] == "boolean" {
        return spelling::flag(&text).map(DeValue::Boolean).ok_or_else(|| wrong("write true or false".to_owned()));
    }
    let plain = if let Some(limits) = schema["minimum"].as_u64().zip(schema["maximum"].as_u64()) {
        whole_within(key, &text, limits)?.to_string()
    } else if let Some(words) = schema["enum"].as_array() {
        let word =
            words.iter().filter_map(Json::as_str).find(|word| *word == text || *word == spelling::plain_name(&text));
        let choices = || words.iter().map(Json::to_string).collect::<Vec<_>>().join(", ");
        word.ok_or_else(|| wrong(format!("the choices are {}", choices())))?.to_owned()
    } else {
        text
    };
    Ok(DeValue::String(plain.into()))
}

fn expected(what: &str, found: &DeValue) -> Fault {
    Fault::new(format!("expected {what}, but found this {}", found.type_str()), format!("write {what} here"))
}

pub(crate) fn empty_list() -> Fault {
    Fault::new("this list is empty", "give it a value, or leave the key out")
}

pub(crate) fn whole_within(name: &str, text: &str, (least, most): (u64, u64)) -> Result<u64, Fault> {
    let whole = spelling::number(text)
        .ok()
        .filter(|reading| reading.if_grouped.is_none() && matches!(reading.notation, Notation::Decimal(_)))
        .filter(|reading| reading.number.is_whole())
        .and_then(|reading| u64::try_from(reading.number.to_ratio().numer()).ok());
    whole.filter(|whole| (least..=most).contains(whole)).ok_or_else(|| {
        let limits = format!("{least} to {}", with_commas(most));
        let fix = format!("write a whole number within its limits, {limits}, with no mark for thousands");
        Fault::new(format!("`{name}` cannot be {}", quoted(text)), fix)
    })
}

/// Any part of a file, and where it stands.
pub(crate) struct Placed<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
}

impl<T> Placed<T> {
    pub(crate) fn new(value: T, span: Span) -> Self {
        Self { value, span }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Placed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = Spanned::<T>::deserialize(deserializer)?;
        let span = FILE.with_borrow(|file| file.as_ref().expect("only `read` deserializes").span(spanned.span()));
        Ok(Self::new(spanned.into_inner(), span))
    }
}

/// A name or a value as it was typed, and where it stands.
#[derive(Clone, Deserialize)]
#[serde(from = "Placed<String>")]
pub(crate) struct PlacedText {
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl From<Placed<String>> for PlacedText {
    fn from(placed: Placed<String>) -> Self {
        Self { text: placed.value, span: placed.span }
    }
}

impl PlacedText {
    /// Reads the text, and places any fault here.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, Diagnostic> {
        read(&self.text).map_err(|fault| fault.at(&self.span))
    }
}

/// A list with something in it.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Filled<T>(pub(crate) Vec<T>);

impl<T> Default for Filled<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// A whole number within limits.
#[derive(Clone, Copy)]
pub(crate) struct Whole<const LEAST: u64, const MOST: u64>(pub(crate) u64);

impl<'de, const LEAST: u64, const MOST: u64> Deserialize<'de> for Whole<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

/// A table whose keys are the user's own, such as the names of new columns, in written order.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Entries<T>(pub(crate) Vec<(PlacedText, T)>);

/// A text, or else a table or a list.
#[derive(Deserialize)]
pub(crate) enum TextOr<T> {
    #[serde(rename = "string")]
    Text(PlacedText),
    #[serde(rename = "table", alias = "array")]
    Other(T),
}

/// Marks a part of a schema that takes only what it says, and none of the other ways to write it.
pub(crate) const AS_IT_IS: &str = "as it is";

/// Implements `JsonSchema` by an expression.
macro_rules! described_as {
    ([$($generics:tt)*] $type:ty, |$generator:pat_param| $schema:expr) => {
        impl<$($generics)*> schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $schema
            }
        }
    };
}
pub(crate) use described_as;

described_as!([] PlacedText, |_| json_schema!({ "type": "string" }));
described_as!([T: JsonSchema] Placed<T>, |generator| generator.subschema_for::<T>());
described_as!([T: JsonSchema] Entries<T>, |generator| {
    json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
});
described_as!([T: JsonSchema] TextOr<T>, |generator| {
    json_schema!({ "anyOf": [{ "type": "string", AS_IT_IS: true }, generator.subschema_for::<T>()] })
});
described_as!([T: JsonSchema] Filled<T>, |generator| {
    json_schema!({ "type": "array", "items": generator.subschema_for::<T>(), "minItems": 1 })
});
described_as!([const LEAST: u64, const MOST: u64] Whole<LEAST, MOST>, |_| {
    json_schema!({ "type": "integer", "minimum": LEAST, "maximum": MOST })
});
