//! Walks parsed TOML. Every value keeps its own text and its place.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::draft::{Item, Typed};
use super::keys::{self, Key, Shape};
use crate::error::{Diagnostic, Diagnostics, Fault, MOST_DIAGNOSTICS, Source, Span, quoted, with_commas};
use crate::value::spelling::{self, Notation};

const LONGEST_NAME: usize = 200;

/// The document, unless its syntax errors leave too little of it to check any further.
pub fn parse<'a>(source: &'a Arc<Source>, errors: &mut Diagnostics) -> Option<Spanned<DeValue<'a>>> {
    let text = &source.text;
    let (document, mut faults) = DeTable::parse_recoverable(text);
    faults.sort_by_key(|fault| fault.span().map(|span| span.start));
    let (mut structure_is_sound, mut reported_until) = (true, None);
    for fault in &faults {
        let bytes = fault.span().unwrap_or(0..0);
        if errors.count() >= MOST_DIAGNOSTICS {
            return None;
        }
        if reported_until >= Some(bytes.start) {
            continue;
        }
        let (before, after) = text.as_bytes().split_at(bytes.start.min(text.len()));
        let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let end = before.len() + after.iter().position(|&byte| byte == b'\n').unwrap_or(after.len());
        let line = &text[start..end];
        errors.push(
            Fault::new(format!("this is not valid TOML: {}", fault.message()), syntax_fix(line, fault.message()))
                .at(&source.span(bytes)),
        );
        errors.mute(source.span(start..end));
        reported_until = Some(end);
        structure_is_sound &= line.contains('=') && !line.contains(['[', '{']);
    }
    structure_is_sound.then(|| Spanned::new(0..0, DeValue::Table(document.into_inner())))
}

fn syntax_fix(line: &str, message: &str) -> &'static str {
    let has_decimal_comma = line.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']));
    if message.contains("recursion") || message.contains("recurse") {
        "the nesting is too deep: a scenario needs no more than a list of lists"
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

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub value: &'a Spanned<DeValue<'a>>,
    pub source: &'a Arc<Source>,
}

impl<'a> Node<'a> {
    pub fn span(self) -> Span {
        self.source.span(self.value.span())
    }

    fn expected(self, what: &str) -> Diagnostic {
        Fault::new(
            format!("expected {what}, but found this {}", self.value.get_ref().type_str()),
            format!("write {what} here"),
        )
        .at(&self.span())
    }

    pub fn is_text(self) -> bool {
        self.value.get_ref().is_str()
    }

    /// One value, as typed.
    pub fn typed(self) -> Result<Typed, Diagnostic> {
        let text = match self.value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().to_owned(),
            DeValue::Integer(whole) => u128::from_str_radix(whole.as_str(), whole.radix())
                .map_or_else(|_| whole.to_string(), |whole| whole.to_string()),
            DeValue::Float(number) => number.as_str().to_owned(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(moment) => moment.to_string(),
            DeValue::Array(_) | DeValue::Table(_) => return Err(self.expected("one value")),
        };
        Ok(Typed { text, span: self.span() })
    }

    /// The items of a list. Anything else is a list of one.
    pub fn list(self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..self }).collect(),
            _ => vec![self],
        }
    }

    pub fn filled_list(self) -> Result<Vec<Self>, Diagnostic> {
        let empty = || Fault::new("this list is empty", "give it a value, or leave the key out").at(&self.span());
        Some(self.list()).filter(|items| !items.is_empty()).ok_or_else(empty)
    }

    pub fn entries(self) -> Result<Vec<(Typed, Self)>, Diagnostic> {
        let table =
            self.value.get_ref().as_table().ok_or_else(|| self.expected("a table, such as { name = value }"))?;
        let name = |key: &Spanned<toml::de::DeString>| Typed {
            text: key.get_ref().to_string(),
            span: self.source.span(key.span()),
        };
        Ok(table.iter().map(|(key, value)| (name(key), Self { value, ..self })).collect())
    }

    /// One value of the parameter `name`. For weights, that may be a list of numbers.
    pub fn one_value(self, name: &Typed) -> Result<Typed, Diagnostic> {
        self.weights(name).map_or_else(|| self.typed(), Ok)
    }

    fn weights(self, name: &Typed) -> Option<Typed> {
        if !self.value.get_ref().is_array() || spelling::plain_name(&name.text) != "weights" {
            return None;
        }
        let is_lone_number =
            |typed: &Typed| !spelling::trimmed(&typed.text).contains([' ', ';']) && typed.text.matches(',').count() < 2;
        let weights: Option<Vec<String>> =
            self.list().into_iter().map(|item| Some(item.typed().ok().filter(is_lone_number)?.text)).collect();
        Some(Typed { text: weights?.join(" "), span: self.span() })
    }

    /// The values of the parameter `name`: one, or a list, each of which may be a range.
    pub fn items(self, name: &Typed, errors: &mut Diagnostics) -> Vec<Item> {
        if let Some(weights) = self.weights(name) {
            return vec![Item::One(weights)];
        }
        let items = errors.keep(self.filled_list()).unwrap_or_default();
        let item = |item: Self| {
            if !item.value.get_ref().is_table() {
                return errors.keep(item.one_value(name)).map(Item::One);
            }
            let range = item.section(keys::RANGE, "a range", errors)?;
            let [from, to, step] = ["from", "to", "step"].map(|key| range.typed(key, errors));
            Some(Item::Range { from: from?, to: to?, step, span: item.span() })
        };
        items.into_iter().filter_map(item).collect()
    }

    /// A table with fixed keys. Unknown, repeated and missing keys are reported.
    pub fn section(self, keys: &'static [Key], what: &str, errors: &mut Diagnostics) -> Option<Section<'a>> {
        let mut found = vec![None; keys.len()];
        for (name, node) in errors.keep(self.entries())? {
            let plain = spelling::plain_name(&name.text);
            match keys.iter().position(|key| key.name == plain) {
                Some(key) if found[key].is_none() => found[key] = Some(node),
                Some(_) => {
                    errors.push(Fault::new(format!("`{plain}` is given twice"), "keep one of them").at(&name.span))
                }
                None if errors.is_full() => return None,
                None => errors.push(Fault::unknown("key", &name.text, keys.iter().map(|key| key.name)).at(&name.span)),
            }
        }
        for (key, _) in keys.iter().zip(&found).filter(|(key, node)| key.required && node.is_none()) {
            let fix = match key.shape {
                Shape::Sections(_) => format!("add a [[{}]] section", key.name),
                _ => format!("add `{}`. {}", key.name, key.about),
            };
            errors.push(Fault::new(format!("{what} needs `{}`", key.name), fix).at(&self.span()));
        }
        Some(Section { keys, found, span: self.span() })
    }
}

/// A table with fixed keys. Each getter gives `None` for a key that is absent, or wrong and reported.
pub struct Section<'a> {
    keys: &'static [Key],
    found: Vec<Option<Node<'a>>>,
    pub span: Span,
}

impl<'a> Section<'a> {
    fn place(&self, name: &str) -> usize {
        self.keys.iter().position(|key| key.name == name).expect("the key is declared")
    }

    pub fn node(&self, name: &str) -> Option<Node<'a>> {
        self.found[self.place(name)]
    }

    pub fn typed(&self, name: &str, errors: &mut Diagnostics) -> Option<Typed> {
        errors.keep(self.node(name)?.typed())
    }

    pub fn text(&self, name: &str, errors: &mut Diagnostics) -> Option<String> {
        Some(self.typed(name, errors)?.text)
    }

    pub fn read<T>(
        &self,
        name: &str,
        errors: &mut Diagnostics,
        read: impl FnOnce(&str) -> Result<T, Fault>,
    ) -> Option<T> {
        let typed = self.typed(name, errors)?;
        errors.keep(typed.read(read))
    }

    pub fn names(&self, name: &str, errors: &mut Diagnostics) -> Option<Vec<Typed>> {
        let items = errors.keep(self.node(name)?.filled_list())?;
        Some(items.into_iter().filter_map(|item| errors.keep(item.typed())).collect())
    }

    pub fn entries(&self, name: &str, errors: &mut Diagnostics) -> Option<Vec<(Typed, Node<'a>)>> {
        errors.keep(self.node(name)?.entries())
    }

    pub fn pairs(&self, name: &str, errors: &mut Diagnostics) -> Option<Vec<(Typed, Typed)>> {
        pairs(self.node(name)?, errors)
    }

    pub fn section(&self, name: &str, errors: &mut Diagnostics) -> Option<Self> {
        let Shape::Section(keys) = self.keys[self.place(name)].shape else { unreachable!("the key is a section") };
        self.node(name)?.section(keys, &format!("`{name}`"), errors)
    }

    pub fn flag(&self, name: &str, errors: &mut Diagnostics) -> Option<bool> {
        self.read(name, errors, |text| {
            spelling::flag(text)
                .ok_or_else(|| Fault::new(format!("`{name}` cannot be {}", quoted(text)), "write true or false"))
        })
    }

    pub fn whole(&self, name: &str, errors: &mut Diagnostics) -> Option<u64> {
        let Shape::Whole(least, most) = self.keys[self.place(name)].shape else {
            unreachable!("the key is a whole number")
        };
        self.read(name, errors, |text| whole_within(name, text, (least, most)))
    }

    /// The entry of `options` at the place of this key's word.
    pub fn choice<T: Copy>(&self, name: &str, options: &[T], errors: &mut Diagnostics) -> Option<T> {
        let Shape::Word(words) = self.keys[self.place(name)].shape else { unreachable!("the key is a word") };
        self.read(name, errors, |text| {
            let place = words.iter().position(|word| *word == text || *word == spelling::plain_name(text));
            let choices = || words.iter().map(|word| format!("{word:?}")).collect::<Vec<_>>().join(", ");
            let unknown =
                || Fault::new(format!("`{name}` cannot be {}", quoted(text)), format!("the choices are {}", choices()));
            place.map(|place| options[place]).ok_or_else(unknown)
        })
    }

    /// A name that is safe as part of a file's name.
    pub fn file_name(&self, errors: &mut Diagnostics) -> Option<String> {
        self.read("name", errors, |name| {
            let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
            if !(1..=LONGEST_NAME).contains(&name.len()) || name.starts_with('.') || !name.chars().all(is_allowed) {
                let fix = format!("use 1 to {LONGEST_NAME} letters, digits, -, _ and ., and do not start with a dot");
                return Err(Fault::new(format!("the name {} cannot be part of a file's name", quoted(name)), fix));
            }
            Ok(name.to_owned())
        })
    }
}

/// A table from names to single values.
pub fn pairs(node: Node, errors: &mut Diagnostics) -> Option<Vec<(Typed, Typed)>> {
    let entries = errors.keep(node.entries())?;
    Some(
        entries
            .into_iter()
            .filter_map(|(name, node)| errors.keep(node.one_value(&name)).map(|value| (name, value)))
            .collect(),
    )
}

pub fn whole_within(name: &str, text: &str, (least, most): (u64, u64)) -> Result<u64, Fault> {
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
