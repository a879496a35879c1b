//! A scenario after checking: every name resolved and every value read.

use super::Axis;
use crate::digest::Digest;
use crate::error::{Fault, Span, with_commas};
use crate::models::Model;
use crate::table::{Cell, Column, Condition, CsvStyle, Layout, Wanted};
use crate::value::Value;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub max_rows: u64,
    pub max_work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_rows: 1_000_000_000, max_work: 10_000_000_000 }
    }
}

impl Limits {
    pub fn too_many_rows(self, what: &str) -> Fault {
        Fault::new(
            format!("{what} has more than the limit of {} rows", with_commas(self.max_rows)),
            "use fewer values or larger steps, or raise the limit with --max-rows",
        )
    }
}

pub struct Scenario {
    /// The report's name: the file's, less `.toml`.
    pub name: String,
    pub text: String,
    pub title: String,
    pub description: Option<String>,
    pub sheet_rows: u64,
    pub tables: Vec<Table>,
    /// Each cases file, by its path as typed.
    pub cases_files: Vec<(String, Digest)>,
    pub warnings: Vec<String>,
}

pub struct Table {
    pub name: String,
    /// Where to point for a fault of the whole table.
    pub span: Span,
    pub title: String,
    pub description: Option<String>,
    pub model: &'static dyn Model,
    /// In row order, slowest first.
    pub axes: Vec<Axis>,
    pub points: u64,
    /// Each field's value where no axis sets it. The last field is the point's problem.
    pub defaults: Vec<Value>,
    /// For each row key: the values kept, in rising order, if it is filtered.
    pub filters: Vec<Option<Vec<usize>>>,
    pub layout: Layout,
    /// The results to compute, and those to estimate by play.
    pub wanted: Wanted,
    pub played: Wanted,
    pub baseline: Option<Baseline>,
    pub invalid: Invalid,
    pub pivot: Option<Pivot>,
    pub simulation: Option<Simulation>,
    pub csv: CsvStyle,
    pub charts: Vec<Chart>,
    pub expectations: Vec<Expectation>,
}

impl Table {
    pub fn problem_field(&self) -> usize {
        self.defaults.len() - 1
    }

    /// The parameters that are the same in every row, and whether each is so by default.
    pub fn fixed(&self) -> impl Iterator<Item = (&Column, &Value, bool)> {
        let parameters = self.layout.columns[..self.model.declaration().parameters.len()].iter();
        parameters.filter_map(|column| match self.axes.iter().find(|axis| axis.fields.contains(&column.place)) {
            None => Some((column, &self.defaults[column.place], true)),
            Some(axis) => Some((column, axis.constant(column.place)?, column.nesting.is_none())),
        })
    }
}

/// Where to find a row's baseline: the same row, but for these.
pub struct Baseline {
    /// An axis, and its entry.
    pub entries: Vec<(usize, u64)>,
    /// A row key, and its value.
    pub keys: Vec<(usize, Cell)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    Error,
    Skip,
    Blank,
}

pub struct Pivot {
    pub across: usize,
    pub value: usize,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Simulation {
    pub trials: u64,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartKind {
    Line,
    Bar,
    Heatmap,
}

/// Columns are named by their places in the layout.
pub struct Chart {
    pub name: String,
    pub span: Span,
    pub kind: ChartKind,
    pub title: Option<String>,
    pub size: (u32, u32),
    pub x: usize,
    pub log_x: bool,
    /// What is drawn: `y`, or a heatmap's `value`.
    pub values: Vec<usize>,
    /// What tells points with one `x` apart: `series`, or a heatmap's `y`.
    pub series: Vec<usize>,
    pub conditions: Vec<Condition>,
}

pub struct Expectation {
    pub span: Span,
    pub conditions: Vec<Condition>,
    pub values: Vec<Expected>,
    pub source: Option<String>,
}

pub struct Expected {
    pub column: usize,
    pub span: Span,
    pub typed: String,
    pub value: Value,
    /// How far a number may be off. Text must match.
    pub within: f64,
}
