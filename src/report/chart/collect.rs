//! Gathers a chart's rows from the batches that go by, and refuses a chart that is too large or has two rows for a point.

use super::compose::compose;
use super::rows::{LeftOut, Rows, index_in, shows_words};
use super::text::Typesetter;
use super::titles::ChartRules;
use super::{Drawn, File, render, titles};
use crate::batch::{Batch, Condition, Datum, Row};
use crate::error::{Error, Fault, Result, quoted, with_commas};
use crate::report::view::{Chart, ChartKind, Outline, View};
use crate::schema::{Field, Figure, Role};
use crate::value::Value;

const MOST_SERIES: u64 = 24;
const MOST_PANELS: u64 = 24;
const MOST_WORDS: u64 = 24;
const MOST_POINTS: u64 = 1_000_000;
const MOST_CELLS: u64 = 4_000_000;
const MOST_COLUMNS: u64 = 16_384;

pub(crate) struct Collector<'a> {
    outline: &'a Outline,
    view: &'a View,
    chart: &'a Chart,
    rows: Rows,
    table_is_empty: bool,
    rules: ChartRules<'a>,
    /// The present row's values of `series`, kept here to save an allocation for each row.
    series: Vec<Value>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(outline: &'a Outline, view: &'a View, chart: &'a Chart) -> Self {
        let mut fields = chart.values.clone();
        if chart.kind != ChartKind::Heatmap {
            for figure in [Figure::Simulated, Figure::Stderr] {
                fields.extend(chart.values.iter().filter_map(|&value| view.schema.figure_of(value, figure)));
            }
        }
        let rows = Rows { columns: fields.into_iter().map(|field| (field, Vec::new())).collect(), ..Rows::default() };
        let rules = ChartRules::new(view, chart);
        Self { outline, view, chart, rows, table_is_empty: true, rules, series: Vec::new() }
    }

    pub(crate) fn add(&mut self, batch: &Batch) -> Result<()> {
        let (chart, schema) = (self.chart, &self.view.schema);
        let (problem, x_is_worked_out) = (schema.problem(), schema[chart.x].is_worked_out());
        self.table_is_empty &= batch.len == 0;
        for row in batch.rows().filter(|&row| Condition::all_hold(&chart.conditions, row)) {
            let x = row.get(chart.x);
            let is_blank = problem.is_some_and(|problem| row.get(problem) != Datum::Empty);
            if is_blank || (x == Datum::Empty && x_is_worked_out) {
                continue;
            }
            let number = x.to_f64().filter(|_| matches!(chart.kind, ChartKind::Line | ChartKind::Scatter));
            if number.is_none_or(|x| self.rows.left_out.admits(x, chart.log_x)) {
                self.keep(row);
            } else if chart.kind == ChartKind::Line && chart.log_x && number <= Some(0.0) {
                let fix = "leave that value out with `where`, or leave out `x_scale`";
                return Err(refusal(chart, &format!("has a log scale, which cannot show {x}"), fix));
            }
        }
        self.check_limits()
    }

    fn keep(&mut self, row: Row) {
        let (chart, schema, rows) = (self.chart, &self.view.schema, &mut self.rows);
        self.rules.add(row);
        let is_heatmap = chart.kind == ChartKind::Heatmap;
        self.series.clear();
        if is_heatmap {
            rows.y.push(row.get(chart.series[0]));
        } else {
            self.series.extend(chart.series.iter().map(|&field| row.get(field).to_value()));
        }
        let facet = chart.facet.map_or(Value::Empty, |field| row.get(field).to_value());
        // An index that does not fit is over a limit, which is checked at the end of the batch.
        rows.groups.push((index_in(&mut rows.facets, &facet) as u8, index_in(&mut rows.series, &self.series) as u8));
        rows.x.push(row.get(chart.x));
        for (field, numbers) in &mut rows.columns {
            // A standard error is a length on the scale, and no place on it.
            let is_log = chart.log_y && (chart.values.contains(field) || !is_stderr(&schema[*field]));
            numbers.push(match row.get(*field) {
                Datum::Empty => f64::NAN,
                word if is_heatmap && shows_words(&schema[*field]) => {
                    index_in(&mut rows.words, &word.to_value()) as f64
                }
                datum => datum.to_f64().filter(|&number| rows.left_out.admits(number, is_log)).unwrap_or(f64::NAN),
            });
        }
    }

    fn check_limits(&self) -> Result<()> {
        let Rows { x, y, facets, series, words, groups: rows, .. } = &self.rows;
        let [rows, xs, groups, panels, words] =
            [rows.len(), x.kept.len(), y.kept.len().max(series.len()), facets.len(), words.len()]
                .map(|count| count as u64);
        let within_limits = Counts { rows, xs, groups, panels, words }.check(self.chart);
        // If rows that should be fixed in `where` took the chart over a limit, that is the more useful thing to say.
        if within_limits.is_err() && facets.len().max(series.len()) <= u8::MAX.into() {
            self.check_repeats()?;
        }
        within_limits
    }

    /// Checks what can be told only once every row has gone by.
    pub(crate) fn check(&self) -> Result<()> {
        // A filter may leave a table with no rows one night and not the next, which is no fault of the chart's.
        let is_excused =
            self.rows.left_out != LeftOut::default() || (self.table_is_empty && self.chart.conditions.is_empty());
        if self.rows.len() == 0 && !is_excused {
            return Err(refusal(self.chart, "matches no row", "make its `where` name values that the table has"));
        }
        self.check_repeats()?;
        self.check_characters()
    }

    /// Drawing checks every text. This lets a rehearsal find most missing characters before any work is done.
    fn check_characters(&self) -> Result<()> {
        let (Rows { x, y, facets, series, .. }, chart) = (&self.rows, self.chart);
        let values = x.kept.iter().chain(&y.kept).chain(facets).chain(series.iter().flatten());
        let labels = values.filter_map(|value| if let Value::Text(text) = value { Some(&**text) } else { None });
        let titles = titles::of_chart(self.view, chart);
        let texts = labels.chain(titles.iter().chain(chart.lines.iter().map(|line| &line.label)).map(String::as_str));
        let typesetter = Typesetter::new(self.outline.font.as_ref(), &self.outline.language)?;
        texts.flat_map(str::chars).filter(|c| !c.is_ascii()).for_each(|c| typesetter.try_out(c));
        typesetter.check(chart)
    }

    fn check_repeats(&self) -> Result<()> {
        let repeated = if self.chart.kind == ChartKind::Scatter { None } else { self.rows.repeated() };
        repeated.map_or(Ok(()), |row| {
            let cause = format!("has more than one row for a point (one is at {})", self.describe(row));
            Err(refusal(self.chart, &cause, &self.way_to_one_row()))
        })
    }

    /// Where a row is drawn, as `upcard = A, decks = 8`.
    fn describe(&self, row: u32) -> String {
        let (chart, rows) = (self.chart, &self.rows);
        let (facet, series) = rows.groups[row as usize];
        let series = match chart.kind {
            ChartKind::Heatmap => vec![rows.y.value(row)],
            _ => rows.series[usize::from(series)].clone(),
        };
        let facet = chart.facet.map(|field| (field, rows.facets[usize::from(facet)].clone()));
        let pairs =
            [(chart.x, rows.x.value(row))].into_iter().chain(chart.series.iter().copied().zip(series)).chain(facet);
        let pair = |(field, value): (usize, Value)| {
            format!("{} = {}", self.view.schema[field].name, quoted(&value.to_string()).trim_matches('`'))
        };
        pairs.map(pair).collect::<Vec<_>>().join(", ")
    }

    /// Names the columns that still vary within a point.
    fn way_to_one_row(&self) -> String {
        let (schema, used, held) = (&self.view.schema, &self.rules.drawn, self.rules.everywhere.held());
        let varies = |field: &usize| held.iter().all(|(constant, _)| constant != field);
        let loose: Vec<usize> = schema.identifying().filter(|field| !used.contains(field)).filter(varies).collect();
        // One column of a list of cases usually settles the others.
        let is_unsettled = |&field: &usize| {
            schema[field].position.is_none()
                || used.iter().all(|&other| schema[other].position != schema[field].position)
        };
        let unsettled: Vec<usize> = loose.iter().copied().filter(is_unsettled).collect();
        let to_name = if unsettled.is_empty() { loose } else { unsettled };
        let names: Vec<String> = to_name.iter().map(|&field| format!("`{}`", schema[field].name)).collect();
        if names.is_empty() {
            "drop the repeated case, or tell the cases apart with a label".to_owned()
        } else {
            format!("fix {} in `where`, or draw it as `series` or `facet`", names.join(" and "))
        }
    }

    /// Gives what the page needs to know of the chart, and its files.
    pub(crate) fn draw(self, warnings: &mut Vec<String>) -> Result<(Drawn, Vec<File>)> {
        self.check()?;
        let Self { outline, view, chart, rows, rules, .. } = self;
        let mut remarks = Vec::new();
        let diagram = compose(view, chart, &rows, &rules, &mut remarks)?;
        drop(rows);
        let drawn = render(&diagram, outline, chart, view.formats.contains(&"svg"), &mut remarks)?;
        warnings.extend(remarks.iter().map(|remark| format!("{}.png: {remark}", chart.name)));
        Ok(drawn)
    }
}

fn is_stderr(field: &Field) -> bool {
    matches!(field.role, Role::Result(_, Figure::Stderr))
}

/// How many of each thing a chart is known to have. It may turn out to have more.
pub(super) struct Counts {
    pub(super) rows: u64,
    pub(super) xs: u64,
    /// Values of `series`, or of a heatmap's `y`.
    pub(super) groups: u64,
    pub(super) panels: u64,
    /// Different words in a heatmap's cells.
    pub(super) words: u64,
}

impl Counts {
    pub(super) fn check(&self, chart: &Chart) -> Result<()> {
        let values = chart.values.len() as u64;
        let cells = self.xs.saturating_mul(self.groups).saturating_mul(self.panels).max(self.rows);
        let limits = if chart.kind == ChartKind::Heatmap {
            vec![
                (self.words, MOST_WORDS, "different words"),
                (self.xs, MOST_COLUMNS, "columns"),
                (cells, MOST_CELLS, "cells"),
            ]
        } else {
            let (series, points) = (self.groups.saturating_mul(values), self.rows.saturating_mul(values));
            vec![(series, MOST_SERIES, "series"), (points, MOST_POINTS, "points")]
        };
        match [(self.panels, MOST_PANELS, "facets")].into_iter().chain(limits).find(|(count, most, _)| count > most) {
            Some((_, most, things)) => Err(refusal(
                chart,
                &format!("is over the limit of {} {things}", with_commas(most)),
                "narrow it with `where`, or split it in several",
            )),
            None => Ok(()),
        }
    }
}

/// Refuses a chart that is sure to be too large, without a look at any row. It takes the least number of values that
/// each field has, and of rows, among those that the chart's `where` keeps.
pub(crate) fn check_size(chart: &Chart, least_values: &dyn Fn(usize) -> u64, least_rows: u64) -> Result<()> {
    let groups = chart.series.iter().filter(|&&field| field != chart.x).map(|&field| least_values(field));
    let (xs, groups) = (least_values(chart.x), groups.max().unwrap_or(1));
    Counts { rows: least_rows.max(xs), xs, groups, panels: chart.facet.map_or(1, least_values), words: 0 }.check(chart)
}

pub(super) fn refusal(chart: &Chart, cause: &str, fix: &str) -> Error {
    Error::input(Fault::new(format!("the chart `{}` {cause}", chart.name), fix).at(&chart.span))
}
