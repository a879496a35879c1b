//! Reads a `[[table.chart]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::conditions::{conditions, distinct_fields, field_that};
use super::given::Settings;
use super::tables::FileNames;
use crate::error::{Diagnostics, Fault};
use crate::input::toml::{Filled, Placed, PlacedText, Whole};
use crate::report::view::{Chart, ChartKind, ReferenceLine};
use crate::schema::{Field, Schema};
use crate::value::{Value, spelling};

const MOST_LINES: usize = 24;

type Side = Whole<50, 10_000>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChartSection {
    /// The chart is written as NAME.png.
    name: PlacedText,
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
    pub(super) r#where: Option<Settings>,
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

pub(super) fn read(
    chart: &Placed<ChartSection>,
    schema: &Schema,
    names: &mut FileNames,
    errors: &mut Diagnostics,
) -> Option<Chart> {
    let section = &chart.value;
    names.claim(&section.name, "png", errors);
    let (kind, span) = (section.kind, section.name.span.clone());
    let is_heatmap = kind == ChartKind::Heatmap;

    let drawable = |name: &str| {
        let needed = "a column of numbers; a heatmap can show words";
        field_that(schema, name, |field| is_heatmap || field.kind.is_numeric(), needed)
    };
    let y = distinct_fields("y", &section.y.0, drawable, errors);
    let series = section.series.as_ref().map_or(&[][..], |series| &series.value.0);
    let series = distinct_fields("series", series, |name| schema.find(name), errors);
    let x = errors.keep(section.x.read(|name| schema.find(name)));
    let value = section.value.as_ref().and_then(|value| errors.keep(value.read(|name| schema.find(name))));
    let facet = section.facet.as_ref().and_then(|facet| errors.keep(facet.read(|name| schema.find(name))));
    let conditions = conditions(section.r#where.as_ref(), schema, errors);
    let size = section.size.as_ref().and_then(|size| read_size(size, errors));

    check_keys_suit_kind(section, errors);
    if is_heatmap && (section.value.is_none() || y.len() > 1) {
        errors.push(Fault::new("a heatmap needs one `x`, one `y` and a `value`", "name one column for each").at(&span));
    }
    let y_field = y.first().filter(|_| is_heatmap).map(|&field| &schema[field]);
    let lines =
        section.lines.as_ref().map_or(Vec::new(), |lines| read_lines(lines, x.map(|x| &schema[x]), y_field, errors));
    let is_log = |scale: &Option<Placed<ScaleKind>>| scale.as_ref().is_some_and(|scale| scale.value == ScaleKind::Log);
    let (values, series) = if is_heatmap { (vec![value?], y) } else { (y, series) };
    Some(Chart {
        name: section.name.text.clone(),
        span,
        kind,
        title: section.title.clone(),
        x_title: section.x_title.clone(),
        y_title: section.y_title.clone(),
        alt: section.alt.clone(),
        size,
        x: x?,
        log_x: is_log(&section.x_scale),
        log_y: is_log(&section.y_scale),
        stack: section.stack.as_ref().is_some_and(|stack| stack.value),
        values,
        series,
        facet,
        conditions,
        lines,
    })
}

fn check_keys_suit_kind(section: &ChartSection, errors: &mut Diagnostics) {
    use ChartKind::{Bar, Heatmap, Line, Scatter};
    let keys_for_some_kinds: [(_, _, &[ChartKind], _); 5] = [
        ("value", section.value.as_ref().map(|value| &value.span), &[Heatmap], "a heatmap"),
        (
            "series",
            section.series.as_ref().map(|series| &series.span),
            &[Line, Scatter, Bar],
            "a line, scatter or bar chart",
        ),
        ("x_scale", section.x_scale.as_ref().map(|scale| &scale.span), &[Line, Scatter], "a line or scatter chart"),
        ("y_scale", section.y_scale.as_ref().map(|scale| &scale.span), &[Line, Scatter], "a line or scatter chart"),
        ("stack", section.stack.as_ref().map(|stack| &stack.span), &[Bar], "a bar chart"),
    ];
    for (key, span, kinds, kinds_in_words) in keys_for_some_kinds {
        if let Some(span) = span.filter(|_| !kinds.contains(&section.kind)) {
            let cause = format!("this kind of chart does not take `{key}`");
            errors.push(
                Fault::new(cause, format!("leave it out, or change `kind`: it is for {kinds_in_words}")).at(span),
            );
        }
    }
}

/// `x_field` and `y_field` are the fields whose values lie along each axis. With none, that axis has plain numbers.
fn read_lines(
    lines: &Placed<Vec<Placed<LineSection>>>,
    x_field: Option<&Field>,
    y_field: Option<&Field>,
    errors: &mut Diagnostics,
) -> Vec<ReferenceLine> {
    if lines.value.len() > MOST_LINES {
        let cause = format!("the chart is over the limit of {MOST_LINES} reference lines");
        errors.push(Fault::new(cause, "leave some out").at(&lines.span));
    }
    let read = |line: &Placed<LineSection>| {
        let (is_on_x, at, field) = match (&line.value.x, &line.value.y) {
            (Some(x), None) => (true, x, Some(x_field?)),
            (None, Some(y)) => (false, y, y_field),
            _ => {
                let fix = "write, say, lines = [{ y = 0.5, label = \"even chances\" }]";
                errors.push(Fault::new("a reference line needs either `x` or `y`", fix).at(&line.span));
                return None;
            }
        };
        let at = errors.keep(at.read(|text| read_position(text, field)))?;
        Some(ReferenceLine { is_on_x, at, label: line.value.label.clone().unwrap_or_default() })
    };
    lines.value.iter().filter_map(read).collect()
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

fn read_size(size: &Placed<Vec<Side>>, errors: &mut Diagnostics) -> Option<(u32, u32)> {
    if let [width, height] = size.value[..] {
        return Some((width.0 as u32, height.0 as u32));
    }
    errors.push(Fault::new("`size` needs a width and a height", "write, say, size = [1600, 1000]").at(&size.span));
    None
}
