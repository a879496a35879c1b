//! A field's values in readers' words.

use super::cell::{ReaderCell, TextForm, capitalised, shortened};
use crate::batch::Datum;
use crate::declare::Kind;
use crate::schema::{Field, Role, Schema};
use crate::value::Value;
use crate::value::style::NumberFormat;

/// What readers call a field.
pub(crate) fn title(field: &Field) -> String {
    match (&field.heading, &field.role) {
        (None, Role::Formula(_)) => capitalised(&field.name.replace('_', " ")),
        _ => field.header_in_words().to_owned(),
    }
}

/// A title as it reads inside a sentence. Only the model's own words are known not to be proper names.
pub(super) fn title_in_sentence(field: &Field) -> String {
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

/// A value as it stands under its field's title, with no phrase unless it is a code that needs a key.
pub(super) fn figure(field: &Field, datum: Datum) -> ReaderCell {
    let words = |text: &str, rank| ReaderCell { text: shortened(text).into_owned(), rank, ..ReaderCell::default() };
    match datum {
        Datum::Empty => ReaderCell::default(),
        Datum::Given(value @ Value::Word(place, _)) => {
            let cell = words(&plain_words(field, value), Some(f64::from(*place)));
            let Role::Result(output, _) = field.role else { return cell };
            // A word with no phrase of its own gets "Title: word", which explains nothing.
            let meaning = Some(output.phrase(value)).filter(|phrase| !phrase.ends_with(&cell.text));
            ReaderCell { phrase: meaning.unwrap_or_default(), ..cell }
        }
        Datum::Given(Value::Infinite) => words("infinite", Some(f64::INFINITY)),
        Datum::Given(value) if value.as_number().is_none() => words(&plain_words(field, value), None),
        _ => number(field, datum),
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

fn number(field: &Field, datum: Datum) -> ReaderCell {
    let mut text = datum.text(field.style);
    let keeps_its_digits = field.style.is_plain() || field.style.format == NumberFormat::Fraction;
    if let (Datum::Given(value @ Value::Number(number)), true) = (datum, keeps_its_digits) {
        let renamed = Some(plain_words(field, value)).filter(|words| *words != value.to_string());
        // 2/3 and 0.666666666667 are two values, and the CSV prints both as the second.
        let as_fraction = (!number.has_ending_decimals()).then(|| number.exact_text());
        text = renamed.or(as_fraction).unwrap_or(text);
    }
    let form = if text.contains('/') { TextForm::Fraction } else { TextForm::Number };
    ReaderCell { text, form, phrase: String::new(), rank: datum.to_f64() }
}

/// A value that says which row this is. It has a phrase, unless a list of rules would not mention it.
pub(super) fn rule(field: &Field, datum: Datum, schema: &Schema) -> ReaderCell {
    let (cell, value) = (figure(field, datum), datum.to_value());
    let is_mentioned = field.parameter().is_none_or(|parameter| {
        parameter.sets_others.is_some() || parameter.is_worth_listing(&value, &|name| fixed_value(schema, name))
    });
    let phrase = if is_mentioned && value != Value::Empty { phrase(field, &value) } else { String::new() };
    ReaderCell { phrase, ..cell }
}

/// A value as it reads with no title above it: "blackjack pays 3:2".
pub(super) fn phrase(field: &Field, value: &Value) -> String {
    let text = figure(field, Datum::of(value)).text;
    match field.parameter() {
        Some(parameter) if field.heading.is_none() && value.as_number().is_some() => {
            parameter.phrase(value).replacen(&parameter.cell_words(value), &text, 1)
        }
        Some(parameter) if field.heading.is_none() => shortened(&parameter.phrase(value)).into_owned(),
        _ if text.is_empty() => format!("{}: none", title_in_sentence(field)),
        _ => format!("{}: {text}", title_in_sentence(field)),
    }
}

/// The phrase for a parameter that the scenario holds fixed, if a list of rules should have it.
pub(super) fn fixed_rule(field: &Field, schema: &Schema) -> Option<String> {
    let value = &field.fixed.as_ref()?.value;
    let is_listed = field.parameter()?.is_worth_listing(value, &|name| fixed_value(schema, name));
    is_listed.then(|| phrase(field, value))
}

fn fixed_value(schema: &Schema, name: &str) -> Option<Value> {
    let field = schema.fields.iter().find(|field| field.name == name && field.parameter().is_some())?;
    Some(field.fixed.as_ref()?.value.clone())
}

/// Whether a field's cells line up on the right. Cards are words, but read as numbers.
pub(super) fn is_numeric(field: &Field) -> bool {
    let is_card = |words: &[crate::declare::Choice]| words.iter().any(|(word, _)| word.parse::<u8>().is_ok());
    field.kind.is_numeric() || (field.kind == Kind::Word && field.words().is_some_and(is_card))
}
