//! What a chart's colours stand for: its series, or the words in a heatmap's cells.

use rustc_hash::FxHashSet;

use super::actions::{action_colour, action_letter};
use super::diagram::{Colour, Key, KeyEntry};
use super::wording::{capitalised, label, phrase};
use crate::report::view::Chart;
use crate::schema::{Field, Role, Schema};
use crate::value::Value;

/// A word of up to so many characters is its own code.
const LONGEST_CODE: usize = 2;

/// The legend of a line, scatter or bar chart: for each set of values of `series`, an entry for each drawn field.
pub(super) fn series_key(schema: &Schema, chart: &Chart, groups: &[&[Value]]) -> Key {
    let fields: Vec<&Field> = chart.series.iter().map(|&field| &schema[field]).collect();
    // The values of a lone field stand under its title. Those of several must each say what they are.
    let (words, title): (fn(&Field, &Value) -> String, _) = match fields[..] {
        [only] => (label, only.header_in_words()),
        _ => (phrase, ""),
    };
    let (mut names, mut actions) = (Vec::new(), Vec::new());
    for values in groups {
        for drawn in chart.values.iter().map(|&field| &schema[field]) {
            let mut pairs = fields.iter().zip(*values);
            let mut parts: Vec<String> = pairs.clone().map(|(field, value)| words(field, value)).collect();
            if chart.values.len() > 1 {
                parts.push(drawn.header_in_words().to_owned());
            }
            let name = parts.join(" · ");
            names.push(if fields.len() == 1 { name } else { capitalised(&name) });

            let gained_by = drawn.name.strip_prefix("gain_").and_then(action_colour);
            actions.push(pairs.find_map(|(field, value)| action_colour(&action(field, value)?)).or(gained_by));
        }
    }
    // Series that are all of one action, such as the gain of hitting for each shoe, need colours of their own.
    let is_by_action = actions.len() == 1 || actions.iter().any(|action| *action != actions[0]);
    let entry = |(index, name): (usize, String)| {
        let colour = actions[index].filter(|_| is_by_action).map_or(Colour::Nth(index), Colour::Reserved);
        KeyEntry { name, colour, code: String::new(), meaning: String::new() }
    };
    Key { title: title.to_owned(), note: String::new(), entries: names.into_iter().enumerate().map(entry).collect() }
}

/// The key of a heatmap, with the words that it shows if it shows any.
pub(super) fn heatmap_key(field: &Field, words: &[&Value]) -> Key {
    let mut entries: Vec<KeyEntry> =
        words.iter().enumerate().map(|(index, word)| word_entry(field, word, index)).collect();
    let codes: FxHashSet<&str> = entries.iter().map(|entry| entry.code.as_str()).collect();
    if codes.len() < entries.len() {
        for (entry, letter) in entries.iter_mut().zip('a'..) {
            entry.code = letter.to_string();
        }
    }
    let has_bare_codes = entries.iter().any(|entry| entry.meaning.is_empty() && entry.name == entry.code);
    let note = if has_bare_codes && matches!(field.role, Role::Result(..)) { &field.about } else { "" };
    Key { title: field.header_in_words().to_owned(), note: note.to_owned(), entries }
}

fn word_entry(field: &Field, word: &Value, index: usize) -> KeyEntry {
    // A declared word keeps its colour from chart to chart.
    let index = if let Value::Word(declared, _) = word { usize::from(*declared) } else { index };
    let (name, action) = (label(field, word), action(field, word));
    let colour = action.as_deref().and_then(action_colour).map_or(Colour::Nth(index), Colour::Reserved);
    let code = if name.chars().count() <= LONGEST_CODE {
        name.clone()
    } else {
        let letter = action.as_deref().and_then(action_letter).or(name.trim().chars().next());
        letter.unwrap_or('?').to_uppercase().collect()
    };
    let meaning = match field.role {
        // A word with no phrase of its own gets "Title: word", which explains nothing.
        Role::Result(output, _) => Some(output.phrase(word)).filter(|phrase| !phrase.ends_with(&name)),
        _ => None,
    };
    KeyEntry { name, code, meaning: meaning.unwrap_or_default(), colour }
}

/// The word in a value that may name a player's action. A rule such as `soft_17 = "hit"` has none.
fn action(field: &Field, value: &Value) -> Option<String> {
    match value {
        Value::Word(_, word) if field.is_worked_out() => Some((*word).to_owned()),
        // A single letter from a formula could mean anything.
        Value::Text(text) if field.parameter().is_none() && text.len() > LONGEST_CODE => Some(text.to_lowercase()),
        _ => None,
    }
}
