//! The wide columns of a pivot, and their names.

use std::collections::{HashMap, HashSet};

use super::arrangement::Pivot;
use crate::batch::Datum;
use crate::schema::{Field, Schema};
use crate::value::Value;

pub(super) struct WideColumn {
    /// Of the fields that go across.
    pub(super) values: Vec<Value>,
    /// Where it sorts, then the order in which it was met.
    pub(super) order: (Vec<u8>, u32),
}

/// `decks=1 soft_17=hit` for each wide column. No two are the same.
pub(super) fn header_names(pivot: &Pivot, schema: &Schema, headers: &[WideColumn], decimal: u8) -> Vec<String> {
    let name = |header: &WideColumn, text: &dyn Fn(&Field, &Value) -> String| {
        let fields = pivot.across.iter().map(|&field| &schema[field]);
        let pairs =
            fields.zip(&header.values).map(|(field, value)| format!("{}={}", field.header(), text(field, value)));
        pairs.collect::<Vec<_>>().join(" ")
    };
    let as_written = |field: &Field, value: &Value| {
        let mut text = Vec::new();
        Datum::of(value).write(&mut text, field.style, decimal);
        String::from_utf8_lossy(&text).into_owned()
    };
    let usual: Vec<String> = headers.iter().map(|header| name(header, &as_written)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    usual.iter().for_each(|name| *uses.entry(name).or_default() += 1);

    // Readers trim a header before they match it.
    let others = pivot.leading.iter().chain(&pivot.problem);
    let mut taken: HashSet<String> = others.map(|&field| schema[field].header().trim().to_owned()).collect();
    let distinct = headers.iter().zip(&usual).map(|(header, usual)| {
        // 2/3 prints as 0.666666666667 does, so where both are there it is written as a fraction.
        let in_full = |field: &Field, value: &Value| match value.as_number() {
            Some(number) if !number.has_ending_decimals() => number.exact_text(),
            _ => as_written(field, value),
        };
        let name = if uses[usual.as_str()] > 1 { name(header, &in_full) } else { usual.clone() };
        let numbered = (1..).map(|number| if number == 1 { name.clone() } else { format!("{name} ({number})") });
        numbered.into_iter().find(|name| taken.insert(name.trim().to_owned())).expect("some number is free")
    });
    distinct.collect()
}

pub(super) fn wide_field(pivot: &Pivot, schema: &Schema, header: &WideColumn, name: String) -> Field {
    let value = &schema[pivot.value];
    let across = pivot.across.iter().map(|&field| schema[field].clone());
    let across: Vec<(Field, Value)> = across.zip(header.values.iter().cloned()).collect();
    let joined =
        |text: fn(&(Field, Value)) -> String, between| across.iter().map(text).collect::<Vec<_>>().join(between);
    let title = joined(|(field, value)| format!("{}: {value}", field.header_in_words()), ", ");
    let held = joined(|(field, value)| format!("{} is {value}", field.name), " and ");
    let about = format!("{} where {held}. {}", value.name, value.about);
    Field { name, heading: None, title, about, identifies: false, fixed: None, wide: Some(across), ..value.clone() }
}
