//! What readers are told: a field's title, a value in words, and the rules that some rows depend on.
//!
//! Every format for readers and every chart words things here, so that no two can disagree. Each function that may
//! print a number takes the decimal `mark` of the table's `csv`.

use serde::{Deserialize, Serialize};

use crate::batch::{Batch, Column, Datum, Row};
use crate::declare::{Declaration, FixedValues, Kind, Origin, Parameter, Word};
use crate::schema::{Field, Figure, Role, Schema};
use crate::value::Value;
use crate::value::style::{NumberFormat, NumberStyle};

/// Readers get this many characters of a text. The CSV has all of it.
const LONGEST_TEXT: usize = 1000;

/// One value as a reader sees it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReaderCell {
    /// What stands under the column's heading: `hits`.
    pub(crate) text: String,
    /// Such as `-0.403%`, `1.5e-9`, `<0.01%`, `1 in 12.5` or `14/27`.
    pub(crate) is_number: bool,
    /// What the value says with no heading above it: `dealer hits soft 17`. It is empty if there is nothing to
    /// say, as when no card was removed. For a result that is a code, it is the code's meaning.
    pub(crate) phrase: String,
    /// Its number, or its word's place in the model's order. Users' text has none.
    pub(crate) rank: Option<f64>,
}

impl ReaderCell {
    /// A fraction's sign (`-` or nothing), numerator and denominator.
    pub(crate) fn fraction(&self) -> Option<(&str, &str, &str)> {
        let (numerator, denominator) = self.text.split_once('/').filter(|_| self.is_number)?;
        let (sign, numerator) = numerator.split_at(usize::from(numerator.starts_with('-')));
        Some((sign, numerator, denominator))
    }

    /// The characters of a plain number from its decimal mark on, less any `%`. Numbers line up on their marks.
    pub(crate) fn tail(&self) -> Option<usize> {
        let digits = self.text.trim_end_matches('%');
        let is_plain = self.is_number && !digits.contains(|c: char| c.is_alphabetic() || matches!(c, ':' | '/'));
        is_plain.then(|| digits.find(['.', ',']).map_or(0, |mark| digits.len() - mark))
    }
}

/// The text, or so many of its first characters and an ellipsis.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The text with a capital, unless it starts with a symbol such as the coin's `p`.
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if first == 'a' || letters.as_str().starts_with(|next| !matches!(next, ' ' | ':')) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => text.to_owned(),
    }
}

/// What readers call a field.
pub(crate) fn title(field: &Field) -> String {
    match (&field.heading, &field.role) {
        (None, Role::Formula(_)) => capitalised(&field.name.replace('_', " ")),
        _ => field.header_in_words().to_owned(),
    }
}

/// A title as it reads inside a sentence. Only the model's own words are known not to be proper names.
pub(crate) fn title_in_sentence(field: &Field) -> String {
    let title = title(field);
    let is_ours = field.heading.is_none() && matches!(field.role, Role::Parameter(_) | Role::Key(_) | Role::Formula(_));
    // A name such as Alice keeps its capital inside the field's description too.
    let first_word = title.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    let is_name = field.about.contains(&format!(" {first_word}"));
    match title.split_at_checked(1) {
        Some((first, rest)) if is_ours && !is_name => first.to_lowercase() + rest,
        _ => title,
    }
}

/// The words that a field can hold, with their letters, colours and groups. A [`Value::Word`] has its place here.
pub(crate) fn declared(field: &Field) -> &'static [Word] {
    match field.role {
        Role::Parameter(parameter) | Role::Key(parameter) => parameter.domain.words(),
        Role::Result(output, _) => output.words,
        _ => &[],
    }
}

/// A value as it stands under its field's title, with no phrase unless it is a code that needs a key.
pub(crate) fn cell(field: &Field, datum: Datum, mark: u8) -> ReaderCell {
    let words = |text: &str, rank| ReaderCell { text: shortened(text, LONGEST_TEXT), rank, ..ReaderCell::default() };
    match datum {
        Datum::Empty => ReaderCell::default(),
        Datum::Given(value @ Value::Word(place, _)) => {
            let meaning = declared(field).get(usize::from(*place)).and_then(|word| word.phrase);
            let phrase = meaning.filter(|_| field.is_worked_out()).unwrap_or_default().to_owned();
            ReaderCell { phrase, ..words(&plain_words(field, value), Some(f64::from(*place))) }
        }
        Datum::Given(Value::Infinite) => words("infinite", Some(f64::INFINITY)),
        Datum::Given(value @ Value::Weights(_)) => words(&with_mark(&plain_words(field, value), mark), None),
        Datum::Given(value) if value.as_number().is_none() => words(&plain_words(field, value), None),
        _ => {
            let text = with_mark(&number(field, datum), mark);
            ReaderCell { text, is_number: true, phrase: String::new(), rank: datum.to_f64() }
        }
    }
}

/// A cell's text where an empty one would not do, as in a legend or above a pivot's column.
pub(crate) fn label(field: &Field, value: &Value, mark: u8) -> String {
    if *value == Value::Empty { "none".to_owned() } else { cell(field, Datum::of(value), mark).text }
}

/// A value as it reads with no title above it: "blackjack pays 3:2".
pub(crate) fn phrase(field: &Field, value: &Value, mark: u8) -> String {
    let text = label(field, value, mark);
    match (field.parameter().filter(|_| field.heading.is_none()), value) {
        (Some(parameter), Value::Number(_) | Value::Weights(_)) => {
            parameter.phrase(value).replacen(&parameter.cell_words(value), &text, 1)
        }
        (Some(parameter), _) => shortened(&parameter.phrase(value), LONGEST_TEXT),
        (None, _) => format!("{}: {text}", title_in_sentence(field)),
    }
}

fn plain_words(field: &Field, value: &Value) -> String {
    match (field.parameter(), &field.role, value) {
        (Some(parameter), ..) => parameter.cell_words(value),
        (_, Role::Result(output, _), _) => output.cell_words(value),
        (.., Value::Flag(flag)) => if *flag { "yes" } else { "no" }.to_owned(),
        (.., Value::Word(_, word)) => word.replace('_', " "),
        _ => value.to_string(),
    }
}

fn with_mark(digits: &str, mark: u8) -> String {
    digits.replace('.', char::from(mark).encode_utf8(&mut [0; 4]))
}

/// What was typed keeps its digits, and so do whole numbers and fractions. What was worked out is rounded.
fn number(field: &Field, datum: Datum) -> String {
    let style = field.style;
    match datum {
        Datum::Given(value @ Value::Number(number)) if style.is_plain() || style.format == NumberFormat::Fraction => {
            let renamed = Some(plain_words(field, value)).filter(|words| *words != value.to_string());
            // 2/3 and 0.666666666667 are two values, and the CSV prints both as the second.
            let as_fraction = (!number.has_ending_decimals()).then(|| number.exact_text());
            renamed.or(as_fraction).unwrap_or_else(|| datum.text(style))
        }
        Datum::Exact(..) if style.format == NumberFormat::Fraction => datum.text(style),
        Datum::Real(real) | Datum::Exact(real, _) if is_chance(field) => chance(style, real),
        Datum::Real(real) | Datum::Exact(real, _) => style.for_readers(real),
        _ => datum.text(style),
    }
}

/// Whether a field holds chances, or percentages from a formula that may be chances.
pub(crate) fn is_chance(field: &Field) -> bool {
    match (field.kind, &field.role) {
        (_, Role::Result(_, Figure::Change | Figure::Stderr)) => false,
        (Kind::Number, Role::Formula(_)) => field.style.format == NumberFormat::Percent,
        (kind, _) => kind == Kind::Chance,
    }
}

/// A rare event is not an impossible one, so a chance that would round to nothing reads `<0.01%`, and one that would
/// round to a certainty `>99.99%`.
pub(crate) fn chance(style: NumberStyle, chance: f64) -> String {
    let text = style.for_readers(chance);
    // Chances that add up to 1 may miss it in the last bit.
    let is_uncertain = chance > 0.0 && chance < 1.0 - 5e-16;
    let reads_as = |end: f64| (chance - end).abs() < style.last_place() && text == style.for_readers(end);
    match style.format {
        _ if !is_uncertain => text,
        NumberFormat::OneIn => text,
        _ if reads_as(0.0) => format!("<{}", style.for_readers(style.last_place())),
        _ if reads_as(1.0) => format!(">{}", style.for_readers(1.0 - style.last_place())),
        _ => text,
    }
}

/// The phrase with which a list of rules states a value. It has none for one that is not worth a mention, or on
/// which nothing depends, given the `others`.
fn mention(field: &Field, value: &Value, others: FixedValues, mark: u8) -> Option<String> {
    let is_listed = field.parameter().is_none_or(|parameter| parameter.is_worth_listing(value, others));
    (is_listed && *value != Value::Empty).then(|| phrase(field, value, mark))
}

/// A cell that says which row this is, with the phrase that a list of that row's rules would have for it.
pub(crate) fn rule_cell(schema: &Schema, field: usize, row: Row, mark: u8) -> ReaderCell {
    let in_row = |name: &str| {
        let other = schema.fields.iter().position(|field| field.name == name && field.parameter().is_some())?;
        let fixed = schema[other].fixed.as_ref().map(|fixed| fixed.value.clone());
        fixed.or_else(|| Some(row.get(other).to_value()).filter(|value| *value != Value::Empty))
    };
    let value = row.get(field).to_value();
    // A list of rules has what some codes set in place of the codes, but a row may be known by nothing else.
    let is_codes = schema[field].parameter().is_some_and(|own| own.sets_others.is_some()) && value != Value::Empty;
    let phrase = mention(&schema[field], &value, &in_row, mark);
    let phrase = phrase.or_else(|| is_codes.then(|| self::phrase(&schema[field], &value, mark))).unwrap_or_default();
    ReaderCell { phrase, ..cell(&schema[field], row.get(field), mark) }
}

/// Finds the rules that hold in all of some rows: those that the scenario holds fixed, and those that prove to be
/// the same in each, as they are in one case of many.
#[derive(Clone)]
pub(crate) struct Rules {
    fixed: Vec<(usize, Value)>,
    /// The other fields that have not varied so far, each with its value once a row has been seen.
    watched: Vec<(usize, Option<Value>)>,
}

impl Rules {
    /// Watches every parameter and row key, and `also` these fields.
    pub(crate) fn new(schema: &Schema, also: &[usize]) -> Self {
        let mut rules = Self { fixed: Vec::new(), watched: Vec::new() };
        for field in (0..schema.width_without_copies()).filter(|&field| schema[field].wide.is_none()) {
            match &schema[field].fixed {
                _ if schema[field].parameter().is_none() && !also.contains(&field) => {}
                Some(fixed) => rules.fixed.push((field, fixed.value.clone())),
                None => rules.watched.push((field, None)),
            }
        }
        rules
    }

    pub(crate) fn add(&mut self, row: Row) {
        self.watched.retain_mut(|(field, first)| {
            let datum = row.get(*field);
            datum.is(first.get_or_insert_with(|| datum.to_value()))
        });
    }

    /// As [`Self::add`] for each row, but it compares values only where a batch does not hold them as one.
    pub(crate) fn add_all(&mut self, batch: &Batch) {
        let is_level = |(field, _): &(usize, _)| match &batch.columns[*field] {
            Column::Dictionary(column) => column.slots.iter().all(|slot| *slot == column.slots[0]),
            column => matches!(column, Column::Absent),
        };
        let (level, others) = std::mem::take(&mut self.watched).into_iter().partition(is_level);
        self.watched = others;
        for row in batch.rows() {
            if self.watched.is_empty() {
                break;
            }
            self.add(row);
        }
        self.watched.extend(level);
        batch.rows().take(1).for_each(|row| self.add(row));
    }

    /// The same rules, which no further row changes.
    pub(crate) fn settled(&self) -> Self {
        let fixed = self.held().into_iter().map(|(field, value)| (field, value.clone())).collect();
        Self { fixed, watched: Vec::new() }
    }

    /// Each field that has one value throughout, in the schema's order.
    pub(crate) fn held(&self) -> Vec<(usize, &Value)> {
        let seen = self.watched.iter().filter_map(|(field, value)| Some((*field, value.as_ref()?)));
        let mut held: Vec<_> = self.fixed.iter().map(|(field, value)| (*field, value)).chain(seen).collect();
        held.sort_by_key(|(field, _)| *field);
        held
    }

    pub(crate) fn value_of(&self, schema: &Schema, name: &str) -> Option<Value> {
        let is_it = |field: &Field| field.name == name && field.parameter().is_some();
        self.held().into_iter().find(|(field, _)| is_it(&schema[*field])).map(|(_, value)| value.clone())
    }

    /// The parameters that are held and bear on the figures, for programs. Unlike a list for readers, it has those
    /// that go without saying, such as that no card is removed.
    pub(crate) fn bearing(&self, schema: &Schema) -> Vec<(usize, &Value)> {
        let others = |name: &str| self.value_of(schema, name);
        let bears = |field: &Field| field.parameter().is_some_and(|parameter| parameter.has_bearing(&others));
        self.held().into_iter().filter(|&(field, value)| *value != Value::Empty && bears(&schema[field])).collect()
    }

    /// The rules that the rows depend on and no others, each with its field. Every format states these.
    pub(crate) fn stated(&self, schema: &Schema, mark: u8) -> Vec<(usize, String)> {
        let others = |name: &str| self.value_of(schema, name);
        let stated = |(field, value): (usize, &Value)| Some((field, mention(&schema[field], value, &others, mark)?));
        self.held().into_iter().filter_map(stated).collect()
    }
}

/// Phrases as one sentence.
pub(crate) fn rules_sentence(phrases: &[String]) -> Option<String> {
    let separator = if phrases.iter().any(|phrase| phrase.contains(',')) { "; " } else { ", " };
    (!phrases.is_empty()).then(|| format!("Rules: {}.", phrases.join(separator)))
}

/// Codes and their meanings, in a sentence each.
pub(crate) fn key_sentence(key: impl Iterator<Item = (impl AsRef<str>, String)>) -> Option<String> {
    key.map(|(code, meaning)| format!("{}: {meaning}.", code.as_ref())).reduce(|before, entry| before + " " + &entry)
}

/// A key to the trade's codes in some texts, such as `H17`: what each says of some models' rules.
pub(crate) fn key_to_codes<'a>(models: &[&Declaration], texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let is_code =
        |word: &&str| word.len() > 1 && word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    let words = texts.flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric()));
    let explained = |code| {
        let in_model = |model: &&Declaration| model.parameters.iter().find_map(|own| meaning(model, own, code));
        Some((code, models.iter().find_map(in_model)?))
    };
    key_sentence(words.filter(is_code).collect::<indexmap::IndexSet<_>>().into_iter().filter_map(explained))
}

/// What a code means as a value of one parameter: the rules that it sets, or the word that it spells.
fn meaning(model: &Declaration, parameter: &Parameter, code: &str) -> Option<String> {
    let phrase = |parameter: &Parameter, text: &str| Some(parameter.phrase(&parameter.read(text, Origin::Typed).ok()?));
    let Some(set_others) = parameter.sets_others else {
        let is_spelt = parameter.domain.words().iter().any(|word| word.other_spellings.contains(&code));
        return is_spelt.then(|| phrase(parameter, code))?;
    };
    let settings = set_others(code).ok()?.into_iter().filter(|setting| setting.code.is_some());
    let phrases =
        settings.filter_map(|setting| phrase(&model.parameters[model.parameter(setting.parameter)?], &setting.value));
    phrases.reduce(|before, phrase| before + ", " + &phrase)
}
