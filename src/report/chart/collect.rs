//! Gathers a chart's rows from the batches that go by, and refuses a chart that is too large or has two rows for a point.

use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::compose::compose;
use super::text::Typesetter;
use super::titles::Wording;
use super::{Drawn, File, render};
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
    wording: Wording<'a>,
    rows: Rows,
    table_is_empty: bool,
    /// The present row's values of `series`, kept here to save an allocation for each row.
    series: Vec<Value>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(outline: &'a Outline, view: &'a View, chart: &'a Chart) -> Self {
        let played = chart.played_fields(&view.schema).filter(|_| chart.kind != ChartKind::Heatmap);
        let columns = chart.values.iter().copied().chain(played).map(|field| (field, Vec::new())).collect();
        let (wording, rows) = (Wording::new(view, chart), Rows { columns, ..Rows::default() });
        Self { outline, wording, rows, table_is_empty: true, series: Vec::new() }
    }

    pub(crate) fn add(&mut self, batch: &Batch) -> Result<()> {
        let (chart, schema) = (self.wording.chart, &self.wording.view.schema);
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
        let Rows { x, y, facets, series, words, groups, .. } = &self.rows;
        let counts = [groups.len(), x.kept.len(), y.kept.len().max(series.len()), facets.len(), words.len()];
        let within_limits = check_counts(chart, counts.map(|count| count as u64));
        // If rows that should be fixed in `where` took the chart over a limit, that is the more useful thing to say.
        if within_limits.is_err() && facets.len().max(series.len()) <= u8::MAX.into() {
            self.check_repeats()?;
        }
        within_limits
    }

    fn keep(&mut self, row: Row) {
        let (chart, schema, rows) = (self.wording.chart, &self.wording.view.schema, &mut self.rows);
        self.wording.add(row);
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
            let is_stderr = matches!(schema[*field].role, Role::Result(_, Figure::Stderr));
            let is_log = chart.log_y && (!is_stderr || chart.values.contains(field));
            let is_word = is_heatmap && shows_words(&schema[*field]);
            numbers.push(match row.get(*field) {
                Datum::Empty => f64::NAN,
                word if is_word => index_in(&mut rows.words, &word.to_value()) as f64,
                datum => datum.to_f64().filter(|&number| rows.left_out.admits(number, is_log)).unwrap_or(f64::NAN),
            });
        }
    }

    /// Checks what can be told only once every row has gone by.
    pub(crate) fn check(&self) -> Result<()> {
        let (Rows { x, y, facets, series, groups, left_out, .. }, chart) = (&self.rows, self.wording.chart);
        // A filter may leave a table with no rows one night and not the next, which is no fault of the chart's.
        let is_excused = *left_out != LeftOut::default() || (self.table_is_empty && chart.conditions.is_empty());
        if groups.is_empty() && !is_excused {
            return Err(refusal(chart, "matches no row", "make its `where` name values that the table has"));
        }
        self.check_repeats()?;

        // Drawing checks every text. This lets a rehearsal find most missing characters before any work is done.
        let values = x.kept.iter().chain(&y.kept).chain(facets).chain(series.iter().flatten());
        let labels = values.filter_map(|value| if let Value::Text(text) = value { Some(&**text) } else { None });
        let titles = self.wording.titles();
        let texts = labels.chain(titles.iter().chain(chart.lines.iter().map(|line| &line.label)).map(String::as_str));
        let typesetter = Typesetter::new(self.outline.font.as_ref(), &self.outline.language)?;
        texts.flat_map(str::chars).filter(|c| !c.is_ascii()).for_each(|c| typesetter.try_out(c));
        typesetter.check(chart)
    }

    fn check_repeats(&self) -> Result<()> {
        let (Wording { view: View { schema, .. }, chart, .. }, rows) = (&self.wording, &self.rows);
        let Some(row) = (chart.kind != ChartKind::Scatter).then(|| rows.repeated()).flatten() else { return Ok(()) };
        let (facet, series) = rows.groups[row as usize];
        let y = (chart.kind == ChartKind::Heatmap).then(|| rows.y.value(row));
        let values = [rows.x.value(row)].into_iter().chain(y).chain(rows.series[usize::from(series)].clone());
        let values = values.chain([rows.facets[usize::from(facet)].clone()]).map(|value| quoted(&value.to_string()));
        let pair = |(field, value): (usize, String)| format!("{} = {}", schema[field].name, value.trim_matches('`'));
        let place: Vec<String> = chart.drawn_fields().zip(values).map(pair).collect();

        let loose: Vec<usize> = schema.identifying().filter(|&field| self.wording.varies_unseen(field)).collect();
        // One column of a list of cases usually settles the others.
        let is_drawn_axis = |axis| chart.drawn_fields().any(|drawn| schema[drawn].position == Some(axis));
        let unsettled: Vec<usize> =
            loose.iter().copied().filter(|&own| !schema[own].position.is_some_and(is_drawn_axis)).collect();
        let to_name = if unsettled.is_empty() { loose } else { unsettled };
        let names: Vec<String> = to_name.iter().map(|&field| format!("`{}`", schema[field].name)).collect();
        let fix = match names.join(" and ").as_str() {
            "" => "drop the repeated case, or tell the cases apart with a label".to_owned(),
            names => format!("fix {names} in `where`, or draw it as `series` or `facet`"),
        };
        Err(refusal(chart, &format!("has more than one row for a point (one is at {})", place.join(", ")), &fix))
    }

    /// Gives what the page needs to know of the chart, and its files.
    pub(crate) fn draw(self, warnings: &mut Vec<String>) -> Result<(Drawn, Vec<File>)> {
        self.check()?;
        let (Self { outline, wording, rows, .. }, mut remarks) = (self, Vec::new());
        let diagram = compose(&wording, rows, &mut remarks)?;
        let drawn = render(&diagram, (outline, wording.view, wording.chart), &mut remarks)?;
        warnings.extend(remarks.iter().map(|remark| format!("{}.png: {remark}", wording.chart.name)));
        Ok(drawn)
    }
}

/// Takes how many of each thing a chart is known to have so far. `groups` are the values of `series` or of a
/// heatmap's `y`, and `words` those in a heatmap's cells.
pub(super) fn check_counts(chart: &Chart, [rows, xs, groups, panels, words]: [u64; 5]) -> Result<()> {
    let (values, cells) = (chart.values.len() as u64, xs.saturating_mul(groups).saturating_mul(panels).max(rows));
    let limits: &[_] = match chart.kind {
        ChartKind::Heatmap => {
            &[(words, MOST_WORDS, "different words"), (xs, MOST_COLUMNS, "columns"), (cells, MOST_CELLS, "cells")]
        }
        _ => &[
            (groups.saturating_mul(values), MOST_SERIES, "series"),
            (rows.saturating_mul(values), MOST_POINTS, "points"),
        ],
    };
    [(panels, MOST_PANELS, "facets")].iter().chain(limits).try_for_each(|&(count, most, things)| {
        let cause = || format!("is over the limit of {} {things}", with_commas(most));
        if count > most {
            Err(refusal(chart, &cause(), "narrow it with `where`, or split it in several"))
        } else {
            Ok(())
        }
    })
}

/// Refuses a chart that is sure to be too large, without a look at any row. It takes the least number of values that
/// each field has, and of rows, among those that the chart's `where` keeps.
pub(crate) fn check_size(chart: &Chart, least_values: &dyn Fn(usize) -> u64, least_rows: u64) -> Result<()> {
    let groups = chart.series.iter().filter(|&&field| field != chart.x).map(|&field| least_values(field));
    let (xs, groups) = (least_values(chart.x), groups.max().unwrap_or(1));
    check_counts(chart, [least_rows.max(xs), xs, groups, chart.facet.map_or(1, least_values), 0])
}

pub(super) fn refusal(chart: &Chart, cause: &str, fix: &str) -> Error {
    Error::input(Fault::new(format!("the chart `{}` {cause}", chart.name), fix).at(&chart.span))
}

/// Past so many different values, numbers are kept only as doubles. No chart could label them all.
const MOST_WHOLE_VALUES: usize = 20_000;

/// Set in the id of a number that is kept only as a double.
const DOUBLE_ONLY: u32 = 1 << 31;

/// Different values, numbered as they are met.
type Distinct<T> = IndexSet<T, FxBuildHasher>;

/// A value's number, which is a new one if it was not met before.
fn index_in<T: Clone + Eq + Hash>(met: &mut Distinct<T>, value: &T) -> usize {
    met.get_index_of(value).unwrap_or_else(|| met.insert_full(value.clone()).0)
}

/// A row of a line chart takes 22 bytes here, so that a report can hold several charts of a million points.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) x: Positions,
    /// Only a heatmap has these.
    pub(super) y: Positions,
    /// For each row, the index of its values in `facets` and in `series`. The limits keep both small.
    pub(super) groups: Vec<(u8, u8)>,
    pub(super) facets: Distinct<Value>,
    pub(super) series: Distinct<Vec<Value>>,
    /// What a heatmap shows, if that is not numbers. Its cells then hold indices in this list.
    pub(super) words: Distinct<Value>,
    /// The fields that are drawn, with their simulated figures and standard errors. Each has a number for every row,
    /// which is NaN if it is empty.
    pub(super) columns: Vec<(usize, Vec<f64>)>,
    pub(super) left_out: LeftOut,
}

impl Rows {
    /// A row that is drawn in the same place as another, if there is one.
    fn repeated(&self) -> Option<u32> {
        let place = |&row: &u32| (self.groups[row as usize], self.y.identity(row), self.x.identity(row));
        let mut rows: Vec<u32> = (0..self.groups.len() as u32).collect();
        rows.sort_by_key(place);
        rows.windows(2).filter(|pair| place(&pair[0]) == place(&pair[1])).map(|pair| pair[0]).min()
    }
}

/// Whether a heatmap of this field shows words, as opposed to shades.
pub(super) fn shows_words(field: &Field) -> bool {
    field.is_mixed || !field.kind.is_numeric()
}

/// How many values a scale had no place for. They are never drawn at its edge, which would be a wrong place.
#[derive(Default, PartialEq)]
pub(super) struct LeftOut {
    pub(super) not_positive: u64,
    pub(super) too_large: u64,
}

impl LeftOut {
    /// Whether a scale can show a value. If it cannot, the value is counted.
    pub(super) fn admits(&mut self, value: f64, is_log: bool) -> bool {
        // Beyond this, the distance between two numbers could overflow.
        let (not_positive, too_large) = (is_log && value <= 0.0, value.abs() > 1e300);
        self.not_positive += u64::from(not_positive);
        self.too_large += u64::from(too_large && !not_positive);
        !not_positive && !too_large
    }
}

/// The order in which values are drawn: numbers rising, and a model's words in its own order. It leaves the rest, such
/// as `infinite` and users' text, equal to each other and last.
pub(super) fn natural_rank(value: &Value) -> f64 {
    if let Value::Word(index, _) = value {
        f64::from(*index)
    } else {
        Datum::of(value).to_f64().unwrap_or(f64::INFINITY)
    }
}

/// What each row holds in one column.
#[derive(Default)]
pub(super) struct Positions {
    /// For each row: its number, or NaN if it holds something else.
    pub(super) numbers: Vec<f64>,
    /// For each row: the index of its value. For a number that is kept only as a double, this is a hash of the exact
    /// value instead, since two of those can share a double.
    ids: Vec<u32>,
    /// The different values, unless there are too many numbers to keep them all.
    pub(super) kept: Distinct<Value>,
}

/// The different values of a column, in the order to draw them.
pub(super) struct Slots {
    /// For each row, its slot.
    pub(super) of_row: Vec<u32>,
    /// For each slot, the first row that is in it.
    pub(super) first_rows: Vec<u32>,
}

impl Positions {
    fn push(&mut self, datum: Datum) {
        let (value, number) = (datum.to_value(), datum.to_f64());
        let is_kept = number.is_none() || self.kept.len() < MOST_WHOLE_VALUES || self.kept.contains(&value);
        self.ids.push(if is_kept {
            index_in(&mut self.kept, &value) as u32
        } else {
            FxBuildHasher.hash_one(&value) as u32 | DOUBLE_ONLY
        });
        self.numbers.push(number.unwrap_or(f64::NAN));
    }

    pub(super) fn value(&self, row: u32) -> Value {
        let kept = self.kept.get_index(self.ids[row as usize] as usize);
        kept.cloned().unwrap_or(Value::Real(self.numbers[row as usize].to_bits()))
    }

    /// What is the same for the rows that hold one value.
    fn identity(&self, row: u32) -> Option<(u64, u32)> {
        Some((self.numbers.get(row as usize)?.to_bits(), self.ids[row as usize]))
    }

    /// A slot for each value, in their natural order unless that of the rows is to be kept.
    pub(super) fn slots(&self, keeps_order: bool) -> Slots {
        let (rows, mut first_rows) = (0..self.ids.len() as u32, IndexMap::<_, _, FxBuildHasher>::default());
        rows.clone().for_each(|row| _ = first_rows.entry(self.identity(row)).or_insert(row));
        if !keeps_order {
            let rank = |&row: &u32| natural_rank(&self.value(row));
            first_rows.sort_by(|_, one, _, other| rank(one).total_cmp(&rank(other)));
        }
        let of_row = rows.filter_map(|row| Some(first_rows.get_index_of(&self.identity(row))? as u32)).collect();
        Slots { of_row, first_rows: first_rows.into_values().collect() }
    }
}
