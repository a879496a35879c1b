//! Reads what watches a table's rows go by: its pivot, its charts and its expectations.

use super::document::{Node, Section, whole_within};
use super::draft::{Item, Typed};
use super::file::FileNames;
use super::{Chart, ChartKind, Expectation, Expected, Pivot, Table, keys};
use crate::error::{Diagnostics, Fault, quoted};
use crate::table::{Column, Condition, Domain, Figure, Layout, Role};
use crate::value::spelling::{self, Notation};
use crate::value::{Number, Value};

const DEFAULT_SIZE: (u32, u32) = (1600, 1000);

/// How near a result must be to a figure that has no last digit to be unsure of.
const EXACT_WITHIN: f64 = 1e-12;

pub fn add(table: &mut Table, section: &Section, names: &mut FileNames, errors: &mut Diagnostics) {
    let layout = &table.layout;
    let each = |key| section.node(key).map_or(Vec::new(), Node::list).into_iter();
    table.pivot = section.section("pivot", errors).and_then(|section| pivot(&section, layout, errors));
    table.charts = each("chart")
        .filter_map(|node| chart(&node.section(keys::CHART, "a chart", errors)?, layout, names, errors))
        .collect();
    table.expectations = each("expect")
        .filter_map(|node| expectation(&node.section(keys::EXPECT, "an expectation", errors)?, layout, errors))
        .collect();

    let mut used: Vec<usize> = table.pivot.iter().map(|pivot| pivot.value).collect();
    for chart in &table.charts {
        used.extend(chart.values.iter().chain(&chart.series).chain([&chart.x]));
        used.extend(chart.conditions.iter().map(|condition| condition.column));
        used.extend(chart.values.iter().filter_map(|&value| layout.figure_of(value, Figure::Simulated)));
    }
    for expectation in &table.expectations {
        used.extend(expectation.values.iter().map(|expected| expected.column));
        used.extend(expectation.conditions.iter().map(|condition| condition.column));
    }
    used.into_iter().for_each(|column| table.want(column));
}

/// The column of this name, if it passes `fits`, which otherwise says what is needed.
fn column_that(layout: &Layout, name: &str, fits: impl Fn(&Column) -> bool, needed: &str) -> Result<usize, Fault> {
    let column = layout.find(name)?;
    if fits(&layout.columns[column]) {
        Ok(column)
    } else {
        Err(Fault::new(format!("{} cannot be used here", quoted(name)), format!("name {needed}")))
    }
}

fn pivot(section: &Section, layout: &Layout, errors: &mut Diagnostics) -> Option<Pivot> {
    let tells_rows_apart =
        |column: &Column| layout.identifying().any(|shown| layout.columns[shown].name == column.name);
    let across = section.read("across", errors, |name| {
        column_that(layout, name, tells_rows_apart, "a parameter of the grid, a column of `cases` or a row key")
    });
    let value = section.read("value", errors, |name| column_that(layout, name, Column::is_result, "a result"));
    Some(Pivot { across: across?, value: value?, span: section.span.clone() })
}

fn conditions(section: &Section, layout: &Layout, errors: &mut Diagnostics) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for (name, node) in section.entries("where", errors).unwrap_or_default() {
        let Some(column) = errors.keep(name.read(|name| layout.find(name))) else { continue };
        let read = |item: Item| match item {
            Item::One(typed) => typed.read(|text| layout.columns[column].read(text)),
            Item::Range { span, .. } => Err(Fault::new("`where` does not take a range", "list the values").at(&span)),
        };
        let values = node.items(&name, errors).into_iter().filter_map(|item| errors.keep(read(item))).collect();
        conditions.push(Condition { column, values });
    }
    conditions
}

fn is_numeric(column: &Column) -> bool {
    match column.role {
        Role::Result(output, ..) => output.unit.is_numeric(),
        Role::Parameter(parameter) | Role::Key(parameter) => {
            !matches!(parameter.domain, Domain::Flag | Domain::Words(_) | Domain::Weights)
        }
        Role::ShoeChance => true,
        Role::Label | Role::Problem => false,
    }
}

fn chart(section: &Section, layout: &Layout, names: &mut FileNames, errors: &mut Diagnostics) -> Option<Chart> {
    let (name, span) = names.claim(section, "png", errors);
    let kind = section.choice("kind", &[ChartKind::Line, ChartKind::Bar, ChartKind::Heatmap], errors);
    let is_heatmap = kind == Some(ChartKind::Heatmap);
    let mut columns = |key: &str, numeric: bool| -> Vec<usize> {
        let (names, mut found) = (section.names(key, errors).unwrap_or_default(), Vec::new());
        for name in names {
            match errors.keep(name.read(|name| {
                column_that(
                    layout,
                    name,
                    |column| !numeric || is_numeric(column),
                    "a column of numbers; a heatmap can show words",
                )
            })) {
                Some(column) if found.contains(&column) => errors.push(
                    Fault::new(format!("`{key}` names {} twice", quoted(&name.text)), "name each column once")
                        .at(&name.span),
                ),
                column => found.extend(column),
            }
        }
        found
    };
    let (y, series) = (columns("y", kind.is_some() && !is_heatmap), columns("series", false));
    let [x, value] = ["x", "value"].map(|key| section.read(key, errors, |name| layout.find(name)));
    let log_x = section.choice("x_scale", &[false, true], errors).unwrap_or(false);
    let (title, size, conditions) =
        (section.text("title", errors), size(section, errors), conditions(section, layout, errors));

    let kind = kind?;
    for (key, takes_it) in [("value", is_heatmap), ("series", !is_heatmap), ("x_scale", kind == ChartKind::Line)] {
        if let Some(node) = section.node(key).filter(|_| !takes_it) {
            errors.push(
                Fault::new(format!("this kind of chart does not take `{key}`"), "leave it out, or change `kind`")
                    .at(&node.span()),
            );
        }
    }
    if is_heatmap && (section.node("value").is_none() || y.len() > 1) {
        errors.push(Fault::new("a heatmap needs one `x`, one `y` and a `value`", "name one column for each").at(&span));
    }
    let (values, series) = if is_heatmap { (vec![value?], y) } else { (y, series) };
    Some(Chart { name, span, kind, title, size, x: x?, log_x, values, series, conditions })
}

fn size(section: &Section, errors: &mut Diagnostics) -> (u32, u32) {
    let Some((node, sides)) = section.node("size").zip(section.names("size", errors)) else { return DEFAULT_SIZE };
    let mut pixels = |side: &Typed| {
        errors.keep(side.read(|text| whole_within("size", text, keys::CHART_SIDE))).map(|side| side as u32)
    };
    if let [width, height] = &sides[..] {
        return pixels(width).zip(pixels(height)).unwrap_or(DEFAULT_SIZE);
    }
    errors.push(Fault::new("`size` needs a width and a height", "write, say, size = [1600, 1000]").at(&node.span()));
    DEFAULT_SIZE
}

fn expectation(section: &Section, layout: &Layout, errors: &mut Diagnostics) -> Option<Expectation> {
    let within = section.read("within", errors, |text| match spelling::number(text)?.number {
        within if within >= Number::whole(0) => Ok(within.to_f64()),
        _ => Err(Fault::new("`within` is negative", "give the greatest distance allowed, such as 0.000001")),
    });
    let (conditions, source) = (conditions(section, layout, errors), section.text("source", errors));
    let pairs = section.pairs("values", errors)?;
    if pairs.is_empty() {
        errors.push(
            Fault::new("`values` is empty, so nothing would be checked", "write, say, values = { bust = 0.2301 }")
                .at(&section.span),
        );
    }
    let expected = |(name, typed): (Typed, Typed)| {
        let column = errors.keep(name.read(|name| layout.find(name)))?;
        let value = errors.keep(typed.read(|text| layout.columns[column].read(text)))?;
        let within = within.unwrap_or_else(|| last_digit(&typed.text, &value));
        Some(Expected { column, span: typed.span, typed: typed.text, value, within })
    };
    Some(Expectation {
        span: section.span.clone(),
        conditions,
        values: pairs.into_iter().filter_map(expected).collect(),
        source,
    })
}

/// One unit of the last digit typed.
fn last_digit(text: &str, value: &Value) -> f64 {
    match value.as_number().and(spelling::number(text).ok()).map(|reading| reading.notation) {
        Some(Notation::Decimal(power @ ..0) | Notation::Percent(power @ ..0)) => {
            format!("1e{power}").parse().unwrap_or(EXACT_WITHIN)
        }
        _ => EXACT_WITHIN,
    }
}
