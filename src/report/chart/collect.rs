//! Gathers a chart's points from the rows that go by.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::{Error, Fault, Result, with_commas};
use crate::plan::Plan;
use crate::report::pivot::check_size;
use crate::scenario::{Chart, ChartKind, Table};
use crate::table::{Cell, Chunk, Column, Condition, Datum, Domain, Figure, Role, Row};
use crate::value::{Number, Value};

const MOST_SERIES: usize = 24;
const MOST_POINTS: u64 = 1_000_000;

/// Distinct values, numbered as they are met.
pub struct Distinct<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    fn insert(&mut self, value: &T) -> usize {
        if let Some(&number) = self.numbers.get(value) {
            return number as usize;
        }
        self.numbers.insert(value.clone(), self.values.len() as u32);
        self.values.push(value.clone());
        self.values.len() - 1
    }
}

/// The points of one value of `series`, or of one row of a heatmap.
#[derive(Default)]
pub struct Group {
    has_row: Vec<bool>,
    /// By x, then by the collected columns.
    cells: Vec<Cell>,
}

#[derive(Default)]
pub struct Data {
    pub xs: Distinct<Value>,
    pub series: Distinct<Vec<Value>>,
    /// What a heatmap shows, if that is not numbers. Its cells then hold places in this list.
    pub words: Distinct<Value>,
    groups: Vec<Group>,
    /// The drawn columns, each followed by its simulated figure and standard error if it has them.
    columns: Vec<usize>,
}

impl Data {
    pub fn get(&self, group: usize, x: usize, column: usize) -> Option<f64> {
        let place = self.columns.iter().position(|&collected| collected == column)?;
        self.groups[group].cells.get(x * self.columns.len() + place)?.get()
    }
}

pub struct Collector<'a> {
    pub(super) table: &'a Table,
    pub(super) chart: &'a Chart,
    data: Data,
    points: u64,
    series: Vec<Value>,
}

impl<'a> Collector<'a> {
    pub fn new(plan: &Plan<'a>, chart: &'a Chart) -> Result<Self> {
        let (table, layout) = (plan.table, &plan.table.layout);
        let figures = |&value: &usize| {
            let played = [Figure::Simulated, Figure::Stderr]
                .map(|figure| layout.figure_of(value, figure).filter(|_| chart.kind != ChartKind::Heatmap));
            [value].into_iter().chain(played.into_iter().flatten())
        };
        let data = Data { columns: chart.values.iter().flat_map(figures).collect(), ..Data::default() };
        let collector = Self { table, chart, data, points: 0, series: Vec::new() };

        // Whole axes of the grid give a size away without looking at a row.
        let least_values = |column: &usize| {
            let is_whole =
                plan.survey.invalid_points == 0 && chart.conditions.iter().all(|condition| condition.column != *column);
            layout.columns[*column]
                .nesting
                .filter(|nesting| is_whole && !nesting.listed && plan.table.model.is_uniform())
                .map_or(1, |nesting| nesting.len)
        };
        let (xs, groups) = (
            least_values(&chart.x),
            chart.series.iter().filter(|&&column| column != chart.x).map(least_values).product(),
        );
        collector.check_size(xs, groups, xs * groups)?;
        Ok(collector)
    }

    fn refuse(&self, cause: &str, fix: &str) -> Error {
        Error::input(Fault::new(format!("the chart `{}` {cause}", self.chart.name), fix).at(&self.chart.span))
    }

    fn check_size(&self, xs: u64, groups: u64, rows: u64) -> Result<()> {
        let values = self.chart.values.len() as u64;
        let narrow = "narrow it with `where`, or split it in several";
        if self.data.words.values.len() > MOST_SERIES {
            Err(self.refuse(&format!("is over the limit of {MOST_SERIES} different words"), narrow))
        } else if self.chart.kind == ChartKind::Heatmap {
            check_size("heatmap", groups, xs).map_err(|fault| Error::input(fault.at(&self.chart.span)))
        } else if groups.saturating_mul(values) > MOST_SERIES as u64 {
            Err(self.refuse(&format!("is over the limit of {MOST_SERIES} series"), narrow))
        } else if rows.saturating_mul(values) > MOST_POINTS {
            Err(self.refuse(&format!("is over the limit of {} points", with_commas(MOST_POINTS)), narrow))
        } else {
            Ok(())
        }
    }

    pub fn add(&mut self, chunk: &Chunk) -> Result<()> {
        let layout = &self.table.layout;
        for row in chunk.rows().filter(|&row| row.valid && Condition::all_hold(&self.chart.conditions, layout, row)) {
            let x = layout.columns[self.chart.x].datum(row);
            if x == Datum::Empty && layout.columns[self.chart.x].is_result() {
                continue;
            }
            if self.chart.log_x && x.to_f64().is_some_and(|x| x <= 0.0) {
                return Err(self.refuse(
                    &format!("has a log scale, which cannot show {x}"),
                    "leave that value out with `where`, or leave out `x_scale`",
                ));
            }
            self.series.clear();
            self.series.extend(self.chart.series.iter().map(|&column| layout.columns[column].datum(row).to_value()));
            let (x, group) = (self.data.xs.insert(&x.to_value()), self.data.series.insert(&self.series));
            self.points += 1;
            self.check_size(self.data.xs.values.len() as u64, self.data.series.values.len() as u64, self.points)?;
            if !self.store(row, group, x) {
                let cause = format!("has more than one row for a point (one is at {})", layout.describe(row));
                return Err(self.refuse(&cause, &self.way_to_one_row()));
            }
        }
        Ok(())
    }

    /// False if the point has a row already.
    fn store(&mut self, row: Row, group: usize, x: usize) -> bool {
        let Data { groups, columns, words, .. } = &mut self.data;
        groups.resize_with(groups.len().max(group + 1), Group::default);
        let Group { has_row, cells } = &mut groups[group];
        if has_row.len() <= x {
            has_row.resize(x + 1, false);
            cells.resize((x + 1) * columns.len(), Cell::EMPTY);
        }
        for (cell, column) in
            cells[x * columns.len()..].iter_mut().zip(columns.iter().map(|&column| &self.table.layout.columns[column]))
        {
            *cell = match column.datum(row) {
                Datum::Empty => Cell::EMPTY,
                datum if self.chart.kind == ChartKind::Heatmap && shows_words(column) => {
                    Cell::whole(words.insert(&datum.to_value()))
                }
                datum => datum.to_f64().into(),
            };
        }
        !std::mem::replace(&mut has_row[x], true)
    }

    /// Names the columns that still vary within a point.
    fn way_to_one_row(&self) -> String {
        let (table, chart) = (self.table, self.chart);
        let is_fixed = |column: usize| {
            chart.conditions.iter().any(|condition| condition.column == column && condition.values.len() == 1)
        };
        let is_used = |column: usize| column == chart.x || chart.series.contains(&column) || is_fixed(column);
        let varies = |column: &Column| match column.role {
            Role::Key(_) => table.filters[column.place].as_ref().is_none_or(|kept| kept.len() > 1),
            _ => table.axes.iter().any(|axis| {
                axis.len() > 1 && axis.fields.contains(&column.place) && axis.constant(column.place).is_none()
            }),
        };
        let loose: Vec<&Column> = table
            .layout
            .identifying()
            .filter(|&column| !is_used(column))
            .map(|column| &table.layout.columns[column])
            .filter(|column| varies(column))
            .collect();
        // One column of a list of cases usually settles the others.
        let is_settled = |column: &&Column| {
            column.nesting.is_some()
                && table
                    .layout
                    .identifying()
                    .any(|other| is_used(other) && table.layout.columns[other].nesting == column.nesting)
        };
        let unsettled: Vec<&Column> = loose.iter().copied().filter(|column| !is_settled(column)).collect();
        let names: Vec<String> = if unsettled.is_empty() { loose } else { unsettled }
            .iter()
            .map(|column| format!("`{}`", column.name))
            .collect();
        if names.is_empty() {
            "drop the repeated case, or tell the cases apart with a label".to_owned()
        } else {
            format!("fix {} in `where`, or draw it as `series`", names.join(" and "))
        }
    }

    pub fn check_has_rows(&self) -> Result<()> {
        if self.points == 0 {
            Err(self.refuse("matches no row", "make its `where` name values that the table has"))
        } else {
            Ok(())
        }
    }

    pub(super) fn finish(self) -> Data {
        self.data
    }
}

pub fn shows_words(column: &Column) -> bool {
    column.irregular
        || column.words().is_some()
        || matches!(column.role, Role::Label | Role::Problem)
        || matches!(column.role, Role::Parameter(parameter) if matches!(parameter.domain, Domain::Flag | Domain::Weights))
}

/// The places of some values in the order to draw them: numbers rising, words as declared, and
/// anything else as it came.
pub fn in_order(values: &[&Value]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_cached_key(|&place| match values[place] {
        Value::Number(number) => (0, Some(number.clone())),
        Value::Real(bits) => (0, num_rational::BigRational::from_float(f64::from_bits(*bits)).map(Number::from)),
        Value::Word(place, _) => (0, Some(Number::whole((*place).into()))),
        _ => (1, None),
    });
    order
}
