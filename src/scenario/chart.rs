//! Reads a table's charts and its expectations, both of which look at the rows that their `where` picks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::sections::{Given, Settings, listed, value_of};
use super::show::{distinct_fields, field_that};
use crate::batch::Condition;
use crate::error::{Diagnostics, Fault};
use crate::input::toml::{Filled, Placed, PlacedText, Whole};
use crate::report::view::{Chart, ChartKind, Expectation, Expected, ReferenceLine};
use crate::schema::{Field, Schema};
use crate::value::spelling::{self, Notation};
use crate::value::style::NumberFormat;
use crate::value::{Number, Value};

const MOST_LINES: usize = 24;

/// How near a result must be to an expected figure that has no last digit to be unsure of.
const EXACT_WITHIN: f64 = 1e-12;

type Side = Whole<50, 10_000>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChartSection {
    /// The chart is written as NAME.png.
    pub(super) name: PlacedText,
    /// The kind of chart.
    kind: ChartKind,
    /// The column along the bottom.
    x: PlacedText,
    /// The columns to draw; for a heatmap, the column down the side.
    y: Filled<PlacedText>,
    /// The column that colours a heatmap.
    value: Option<PlacedText>,
    /// A colour for each value of these columns.
    series: Option<Placed<Filled<PlacedText>>>,
    /// A small panel for each value of this column.
    facet: Option<PlacedText>,
    /// Draws only the rows with these values.
    r#where: Option<Settings>,
    /// The chart's title.
    title: Option<String>,
    /// The title of the x axis.
    x_title: Option<String>,
    /// The title of the y axis.
    y_title: Option<String>,
    /// What the chart shows, for readers who cannot see it.
    alt: Option<String>,
    /// Width and height in pixels. Left out, the chart grows from [1600, 1000] until every category has its label.
    size: Option<Placed<Vec<Side>>>,
    /// The scale of a line or scatter chart's x axis.
    x_scale: Option<Placed<ScaleKind>>,
    /// The scale of a line or scatter chart's y axis.
    y_scale: Option<Placed<ScaleKind>>,
    /// Puts the bars of each x on top of each other.
    stack: Option<Placed<bool>>,
    /// Reference lines, such as [{ y = 0.5, label = "even chances" }].
    lines: Option<Placed<Vec<Placed<LineSection>>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LineSection {
    /// Where the line crosses the x axis.
    x: Option<PlacedText>,
    /// Where the line crosses the y axis.
    y: Option<PlacedText>,
    /// The words beside the line.
    label: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ScaleKind {
    Linear,
    Log,
}

pub(super) fn chart(section: &ChartSection, schema: &Schema, errors: &mut Diagnostics) -> Option<Chart> {
    let (span, is_heatmap) = (section.name.span.clone(), section.kind == ChartKind::Heatmap);
    let drawable = |name: &str| {
        let needed = "a column of numbers; a heatmap can show words";
        field_that(schema, name, |field| is_heatmap || field.kind.is_numeric(), needed)
    };
    let y = distinct_fields("y", &section.y.0, drawable, errors);
    let series = value_of(&section.series).map_or(&[][..], |series| &series.0);
    let series = distinct_fields("series", series, |name| schema.find(name), errors);
    let [x, value, facet] = [Some(&section.x), section.value.as_ref(), section.facet.as_ref()]
        .map(|name| errors.keep(name?.read(|name| schema.find(name))));
    let conditions = conditions(&section.r#where, schema, errors);
    check_keys(section, errors);
    if is_heatmap && (section.value.is_none() || y.len() > 1) {
        errors.push(Fault::new("a heatmap needs one `x`, one `y` and a `value`", "name one column for each").at(&span));
    }
    let (x_field, y_field) = (x.map(|x| &schema[x]), y.first().filter(|_| is_heatmap).map(|&y| &schema[y]));
    let lines =
        listed(&section.lines).iter().filter_map(|line| reference_line(line, x_field, y_field, errors)).collect();
    let (values, series) = if is_heatmap { (vec![value?], y) } else { (y, series) };
    Some(Chart {
        name: section.name.text.clone(),
        span,
        kind: section.kind,
        title: section.title.clone(),
        x_title: section.x_title.clone(),
        y_title: section.y_title.clone(),
        alt: section.alt.clone(),
        size: listed(&section.size).first_chunk().map(|[width, height]| (width.0 as u32, height.0 as u32)),
        x: x?,
        log_x: value_of(&section.x_scale) == Some(&ScaleKind::Log),
        log_y: value_of(&section.y_scale) == Some(&ScaleKind::Log),
        stack: value_of(&section.stack) == Some(&true),
        values,
        series,
        facet,
        conditions,
        lines,
    })
}

fn check_keys(section: &ChartSection, errors: &mut Diagnostics) {
    use ChartKind::{Bar, Heatmap, Line, Scatter};
    let keys_for_some_kinds: [(_, _, &[ChartKind], _); 5] = [
        ("value", section.value.as_ref().map(|own| &own.span), &[Heatmap], "a heatmap"),
        ("series", section.series.as_ref().map(|own| &own.span), &[Line, Scatter, Bar], "a line, scatter or bar chart"),
        ("x_scale", section.x_scale.as_ref().map(|own| &own.span), &[Line, Scatter], "a line or scatter chart"),
        ("y_scale", section.y_scale.as_ref().map(|own| &own.span), &[Line, Scatter], "a line or scatter chart"),
        ("stack", section.stack.as_ref().map(|own| &own.span), &[Bar], "a bar chart"),
    ];
    for (key, span, kinds, kinds_in_words) in keys_for_some_kinds {
        if let Some(span) = span.filter(|_| !kinds.contains(&section.kind)) {
            let fix = format!("leave it out, or change `kind`: it is for {kinds_in_words}");
            errors.push(Fault::new(format!("this kind of chart does not take `{key}`"), fix).at(span));
        }
    }
    if let Some(size) = section.size.as_ref().filter(|size| size.value.len() != 2) {
        errors.push(Fault::new("`size` needs a width and a height", "write, say, size = [1600, 1000]").at(&size.span));
    }
    if let Some(lines) = section.lines.as_ref().filter(|lines| lines.value.len() > MOST_LINES) {
        let cause = format!("the chart is over the limit of {MOST_LINES} reference lines");
        errors.push(Fault::new(cause, "leave some out").at(&lines.span));
    }
}

/// `x_field` and `y_field` are the fields whose values lie along each axis. With none, that axis has plain numbers.
fn reference_line(
    line: &Placed<LineSection>,
    x_field: Option<&Field>,
    y_field: Option<&Field>,
    errors: &mut Diagnostics,
) -> Option<ReferenceLine> {
    let (is_on_x, at, field) = match (&line.value.x, &line.value.y) {
        (Some(x), None) => (true, x, Some(x_field?)),
        (None, Some(y)) => (false, y, y_field),
        _ => {
            let fix = "write, say, lines = [{ y = 0.5, label = \"even chances\" }]";
            return errors.keep(Err(Fault::new("a reference line needs either `x` or `y`", fix).at(&line.span)));
        }
    };
    let at = errors.keep(at.read(|text| read_position(text, field)))?;
    Some(ReferenceLine { is_on_x, at, label: line.value.label.clone().unwrap_or_default() })
}

/// A line may stand at any number, also one that no row could hold, such as 2.5 decks.
fn read_position(text: &str, field: Option<&Field>) -> Result<Value, Fault> {
    let number = || spelling::number(text).map(|reading| Value::Number(reading.number));
    match field {
        Some(field) if field.kind.is_numeric() => field.read(text).or_else(|_| number()),
        Some(field) => field.read(text),
        None => number(),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectSection {
    /// The rows to check. Default all.
    r#where: Option<Settings>,
    /// What those rows must hold.
    values: Placed<Settings>,
    /// How far a number may be off. Default one unit of its last digit.
    within: Option<PlacedText>,
    /// Where the figures come from.
    source: Option<String>,
}

pub(super) fn expectation(expect: &Placed<ExpectSection>, schema: &Schema, errors: &mut Diagnostics) -> Expectation {
    let section = &expect.value;
    let within = section.within.as_ref().and_then(|within| errors.keep(within.read(distance)));
    if section.values.value.0.is_empty() {
        let fix = "write, say, values = { bust = 0.2301 }";
        errors.push(Fault::new("`values` is empty, so nothing would be checked", fix).at(&expect.span));
    }
    let pairs = section.values.value.pairs(errors);
    let expected = |(name, typed): (PlacedText, PlacedText)| {
        let field = errors.keep(name.read(|name| schema.find(name)))?;
        let value = errors.keep(typed.read(|text| schema[field].read(text)))?;
        let is_written_as_fraction = schema[field].style.format == NumberFormat::Fraction;
        let within = value.as_number().and(within.or_else(|| usual_distance(&typed.text, is_written_as_fraction)));
        Some(Expected { field, span: typed.span, typed: typed.text, value, within })
    };
    let values = pairs.into_iter().filter_map(expected).collect();
    let conditions = conditions(&section.r#where, schema, errors);
    Expectation { span: expect.span.clone(), conditions, values, source: section.source.clone() }
}

fn distance(text: &str) -> Result<f64, Fault> {
    match spelling::number(text)?.number {
        within if within >= Number::whole(0) => Ok(within.to_f64()),
        _ => Err(Fault::new("`within` is negative", "give the greatest distance allowed, such as 0.000001")),
    }
}

/// One unit of the last digit typed. A fraction or a whole number has no such digit, and in a
/// column of exact fractions it must match exactly.
fn usual_distance(typed: &str, is_written_as_fraction: bool) -> Option<f64> {
    match spelling::number(typed).map(|reading| reading.notation) {
        Ok(Notation::Decimal(power @ ..0) | Notation::Percent(power @ ..0)) => {
            Some(format!("1e{power}").parse().unwrap_or(EXACT_WITHIN))
        }
        _ if is_written_as_fraction => None,
        _ => Some(EXACT_WITHIN),
    }
}

/// Reads a `where`.
fn conditions(settings: &Option<Settings>, schema: &Schema, errors: &mut Diagnostics) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for (name, given) in settings.iter().flat_map(|settings| &settings.0) {
        let Some(field) = errors.keep(name.read(|name| schema.find(name))) else { continue };
        let read = |item: &Placed<Given>| match item.value {
            Given::Range(_) => Err(Fault::new("`where` does not take a range", "list the values").at(&item.span)),
            _ => item.one_value(&name.text)?.read(|text| schema[field].read(text)),
        };
        let items = errors.keep(given.items(&name.text)).unwrap_or_default();
        conditions.push(Condition { field, values: items.iter().filter_map(|item| errors.keep(read(item))).collect() });
    }
    conditions
}
