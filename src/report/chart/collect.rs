//! Gathers a chart's rows from the batches that go by.

use super::compose::compose;
use super::limits::{Counts, refusal};
use super::render::{Drawn, File, render};
use super::rows::{Rows, shows_words};
use crate::batch::{Batch, Condition, Datum, Row};
use crate::error::{Result, quoted};
use crate::report::view::{Chart, ChartKind, View};
use crate::schema::Figure;
use crate::value::Value;

pub(crate) struct Collector<'a> {
    view: &'a View,
    chart: &'a Chart,
    rows: Rows,
    table_is_empty: bool,
    /// The identifying fields that have had one value in every row so far, with that value.
    constant: Vec<(usize, Value)>,
    /// The present row's values of `series`, kept here to save an allocation for each row.
    series: Vec<Value>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(view: &'a View, chart: &'a Chart) -> Self {
        let mut fields = chart.values.clone();
        if chart.kind != ChartKind::Heatmap {
            for figure in [Figure::Simulated, Figure::Stderr] {
                fields.extend(chart.values.iter().filter_map(|&value| view.schema.figure_of(value, figure)));
            }
        }
        let rows = Rows { columns: fields.into_iter().map(|field| (field, Vec::new())).collect(), ..Rows::default() };
        Self { view, chart, rows, table_is_empty: true, constant: Vec::new(), series: Vec::new() }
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
            let is_off_scale = chart.log_x && x.to_f64().is_some_and(|x| x <= 0.0);
            if !is_off_scale {
                self.keep(row);
            } else if chart.kind == ChartKind::Scatter {
                self.rows.off_log_scale += 1;
            } else {
                let fix = "leave that value out with `where`, or leave out `x_scale`";
                return Err(refusal(chart, &format!("has a log scale, which cannot show {x}"), fix));
            }
        }
        // If rows that should be fixed in `where` took the chart over a limit, that is the more useful thing to say.
        self.check_limits().map_err(|over_limit| self.check_repeats_within_limits().err().unwrap_or(over_limit))
    }

    fn keep(&mut self, row: Row) {
        let (chart, schema, rows) = (self.chart, &self.view.schema, &mut self.rows);
        if rows.len() == 0 {
            self.constant = schema.identifying().map(|field| (field, row.get(field).to_value())).collect();
        }
        self.constant.retain(|(field, value)| row.get(*field).is(value));

        let is_heatmap = chart.kind == ChartKind::Heatmap;
        self.series.clear();
        if is_heatmap {
            rows.y.push(row.get(chart.series[0]));
        } else {
            self.series.extend(chart.series.iter().map(|&field| row.get(field).to_value()));
        }
        let facet = chart.facet.map_or(Value::Empty, |field| row.get(field).to_value());
        // An index that does not fit is over a limit, which is checked at the end of the batch.
        rows.groups.push((rows.facets.insert(&facet) as u8, rows.series.insert(&self.series) as u8));
        rows.x.push(row.get(chart.x));
        for (field, numbers) in &mut rows.columns {
            numbers.push(match row.get(*field) {
                Datum::Empty => f64::NAN,
                word if is_heatmap && shows_words(&schema[*field]) => rows.words.insert(&word.to_value()).into(),
                datum => datum.to_f64().unwrap_or(f64::NAN),
            });
        }
    }

    fn check_limits(&self) -> Result<()> {
        let rows = &self.rows;
        let counts = Counts {
            rows: rows.len().into(),
            xs: rows.x.least_distinct(),
            groups: rows.y.least_distinct().max(rows.series.values.len() as u64),
            panels: rows.facets.values.len() as u64,
            words: rows.words.values.len() as u64,
        };
        counts.check(self.chart)
    }

    fn check_repeats_within_limits(&self) -> Result<()> {
        let has_few_groups = self.rows.facets.values.len().max(self.rows.series.values.len()) <= u8::MAX.into();
        if has_few_groups { self.check_repeats() } else { Ok(()) }
    }

    /// Checks what can be told only once every row has gone by.
    pub(crate) fn check(&self) -> Result<()> {
        // A filter may leave a table with no rows one night and not the next, which is no fault of the chart's.
        let is_excused = self.rows.off_log_scale > 0 || (self.table_is_empty && self.chart.conditions.is_empty());
        if self.rows.len() == 0 && !is_excused {
            return Err(refusal(self.chart, "matches no row", "make its `where` name values that the table has"));
        }
        self.check_repeats()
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
            _ => rows.series.values[usize::from(series)].clone(),
        };
        let facet = chart.facet.map(|field| (field, rows.facets.values[usize::from(facet)].clone()));
        let pairs =
            [(chart.x, rows.x.value(row))].into_iter().chain(chart.series.iter().copied().zip(series)).chain(facet);
        let pair = |(field, value): (usize, Value)| {
            format!("{} = {}", self.view.schema[field].name, quoted(&value.to_string()).trim_matches('`'))
        };
        pairs.map(pair).collect::<Vec<_>>().join(", ")
    }

    /// Names the columns that still vary within a point.
    fn way_to_one_row(&self) -> String {
        let (chart, schema) = (self.chart, &self.view.schema);
        let used: Vec<usize> = chart.series.iter().copied().chain([chart.x]).chain(chart.facet).collect();
        let varies = |field: &usize| self.constant.iter().all(|(constant, _)| constant != field);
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
        let Self { view, chart, rows, .. } = self;
        let mut remarks = Vec::new();
        let diagram = compose(view, chart, &rows, &mut remarks)?;
        drop(rows);
        let drawn = render(&diagram, chart, view.formats.contains(&"svg"), &mut remarks)?;
        warnings.extend(remarks.iter().map(|remark| format!("{}.png: {remark}", chart.name)));
        Ok(drawn)
    }
}
