//! A chart's titles and labels, in readers' words.

use super::numbers::rounded;
use crate::batch::Datum;
use crate::declare::Kind;
use crate::report::view::{Chart, ChartKind, ReferenceLine, View};
use crate::schema::{Field, Figure, Role, Schema};
use crate::value::Value;
use crate::value::style::NumberFormat;

/// Whether a field's numbers read as percentages.
pub(super) fn is_percent(field: &Field) -> bool {
    field.kind.is_share() || field.style.format == NumberFormat::Percent
}

/// A value as it reads under its field's title: "3:2".
pub(super) fn label(field: &Field, value: &Value) -> String {
    match (&field.role, value) {
        (_, Value::Empty) => "none".to_owned(),
        (Role::Parameter(parameter) | Role::Key(parameter), _) => parameter.cell_words(value),
        (_, Value::Real(_)) if field.style.decimals.is_some() => Datum::of(value).text(field.style).replace('-', "−"),
        (_, Value::Real(bits)) => rounded(f64::from_bits(*bits), is_percent(field)),
        (Role::Result(output, _), Value::Word(..)) => output.cell_words(value),
        (_, Value::Flag(flag)) => if *flag { "yes" } else { "no" }.to_owned(),
        (_, Value::Word(_, word)) => word.replace('_', " "),
        (_, Value::Number(_)) => value.to_string().replace('-', "−"),
        _ => value.to_string(),
    }
}

/// Whether readers know a field's numbers by other names, as they know a payout of 1.5 as 3:2.
pub(super) fn renames_number(field: &Field, number: &Value) -> bool {
    let is_plain = |words: String| words.replace('−', "-").replace(',', "") == number.to_string();
    field.parameter().is_some_and(|parameter| !is_plain(parameter.cell_words(number)))
}

/// A value as it reads with no title above it: "blackjack pays 3:2".
pub(super) fn phrase(field: &Field, value: &Value) -> String {
    match field.parameter() {
        Some(parameter) if field.heading.is_none() => parameter.phrase(value),
        _ => format!("{}: {}", field.header_in_words(), label(field, value)),
    }
}

/// The text with a capital, unless it starts with a symbol such as the coin's `p`.
pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if first == 'a' || !letters.as_str().starts_with([' ', ':']) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => text.to_owned(),
    }
}

pub(super) fn panel_title(field: &Field, value: &Value) -> String {
    // A user's own names need no introduction, but a bare number does.
    let is_name = matches!(value, Value::Text(text) if text.chars().any(char::is_alphabetic));
    if is_name && field.parameter().is_none() { label(field, value) } else { capitalised(&phrase(field, value)) }
}

pub(super) fn title(view: &View, chart: &Chart) -> String {
    match &chart.title {
        Some(title) => title.clone(),
        None if view.title != view.name => view.title.clone(),
        None => {
            let x = &view.schema[chart.x];
            let across = x.heading.clone().unwrap_or_else(|| x.name.replace('_', " "));
            format!("{}, by {across}", capitalised(&values_title(&view.schema, chart)))
        }
    }
}

/// The rules behind the figures: what the table and the chart's `where` hold at one value.
pub(super) fn subtitle(schema: &Schema, chart: &Chart) -> String {
    let value_of = |field: usize| {
        let chosen = chart.conditions.iter().find(|condition| condition.field == field && condition.values.len() == 1);
        let fixed = schema[field].fixed.as_ref().map(|fixed| (&fixed.value, fixed.is_default));
        chosen.map(|condition| (&condition.values[0], false)).or(fixed)
    };
    let by_name = |name: &str| Some(value_of(schema.find(name).ok()?)?.0.clone());
    let stated = |field: usize| {
        let (value, is_default) = value_of(field)?;
        let is_stated = schema[field].parameter().is_none_or(|parameter| {
            let is_notable = !is_default || parameter.is_headline;
            is_notable && (parameter.sets_others.is_some() || parameter.is_worth_listing(value, &by_name))
        });
        (is_stated && *value != Value::Empty).then(|| phrase(&schema[field], value))
    };
    let is_drawn = |field: &usize| chart.x == *field || chart.series.contains(field) || chart.facet == Some(*field);
    let phrases: Vec<String> = (0..schema.fields.len()).filter(|field| !is_drawn(field)).filter_map(stated).collect();
    capitalised(&phrases.join(" · "))
}

/// One title for all the fields that are drawn.
fn values_title(schema: &Schema, chart: &Chart) -> String {
    let fields: Vec<&Field> = chart.values.iter().map(|&field| &schema[field]).collect();
    let all_are = |kind: Kind| fields.iter().all(|field| field.kind == kind);
    let are_changes = fields.iter().all(|field| matches!(field.role, Role::Result(_, Figure::Change)));
    match fields[..] {
        [only] => only.header_in_words(),
        _ if all_are(Kind::Chance) && are_changes => "Change in chance",
        _ if all_are(Kind::Chance) => "Chance",
        _ if all_are(Kind::Gain) && are_changes => "Change in gain per bet",
        _ if all_are(Kind::Gain) => "Gain per bet",
        _ => return fields.iter().map(|field| field.header_in_words()).collect::<Vec<_>>().join(", "),
    }
    .to_owned()
}

/// A warning, if the fields on the y axis are known to measure different things. A formula may measure anything.
pub(super) fn mixed_units(schema: &Schema, chart: &Chart) -> Option<String> {
    let with_unit = |&field: &usize| {
        let field = &schema[field];
        let unit = match field.kind {
            Kind::Chance => "a chance",
            Kind::Gain => "a share of the bet",
            Kind::Mean | Kind::Whole => "a plain number",
            _ => return None,
        };
        Some((&field.name, unit))
    };
    let mut known = chart.values.iter().filter_map(with_unit);
    let (first, first_unit) = known.next()?;
    let (other, other_unit) = known.find(|(_, unit)| *unit != first_unit)?;
    Some(format!(
        "the y axis mixes units: `{first}` is {first_unit}, and `{other}` is {other_unit}; draw them in separate charts"
    ))
}

pub(super) fn x_title(schema: &Schema, chart: &Chart) -> String {
    chart.x_title.clone().unwrap_or_else(|| schema[chart.x].header_in_words().to_owned())
}

pub(super) fn y_title(schema: &Schema, chart: &Chart) -> String {
    match &chart.y_title {
        Some(title) => title.clone(),
        None if chart.kind == ChartKind::Heatmap => schema[chart.series[0]].header_in_words().to_owned(),
        None => values_title(schema, chart),
    }
}

/// Says what a heatmap's reference lines mark, in a sentence for each that has a label.
pub(super) fn note_on_lines(schema: &Schema, chart: &Chart) -> String {
    let sentence = |line: &ReferenceLine| {
        let field = &schema[if line.is_on_x { chart.x } else { chart.series[0] }];
        format!(" Dashed line ({}): {}.", phrase(field, &line.at), line.label.trim_end_matches('.'))
    };
    chart.lines.iter().filter(|line| !line.label.is_empty()).map(sentence).collect()
}
