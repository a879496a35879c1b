use super::chart::Chart;
use super::csv_style::CsvStyle;
use super::expectation::Expectation;
use crate::rows::{Need, Needs, NumberFormat, Schema};
use crate::shape::{Pivot, Steps};
use crate::table::Declaration;

/// Where a view's rows come from, by its index in the scenario.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowSource {
    Computation(usize),
    View(usize),
}

/// One `[[table]]` of a scenario: a source of rows, the steps that shape them, and what to write.
pub(crate) struct View {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    pub(crate) source: RowSource,
    /// The model that the rows come from in the end.
    pub(crate) model: &'static Declaration,
    pub(crate) steps: Steps,
    /// The rows after the steps. Charts and expectations see all of it.
    pub(crate) schema: Schema,
    /// The fields to write, in order, before any pivot.
    pub(crate) written: Vec<usize>,
    pub(crate) pivot: Option<Pivot>,
    /// Readers get a table for each value of these fields.
    pub(crate) split_by: Vec<usize>,
    /// No two rows have the same values in all the identifying fields.
    pub(crate) rows_are_distinct: bool,
    /// The rows are in the order of their grid, since no sort or summary came before.
    pub(crate) is_in_grid_order: bool,
    /// The order of the rows is that of a `sort`, here or in the table that they come from.
    pub(crate) is_sorted: bool,
    /// A `show` chose the written fields, here or in the table that the rows come from.
    pub(crate) has_show: bool,
    pub(crate) is_published: bool,
    pub(crate) csv: CsvStyle,
    /// The names of the formats to write beside the usual ones.
    pub(crate) formats: Vec<&'static str>,
    pub(crate) charts: Vec<Chart>,
    pub(crate) expectations: Vec<Expectation>,
}

impl View {
    pub(crate) fn csv_file(&self) -> String {
        format!("{}.csv", self.name)
    }

    /// Adds what its own files, charts and expectations need of its rows.
    pub(crate) fn add_needs(&self, needs: &mut Needs) {
        let as_written = |field: usize| match self.schema[field].style.format {
            NumberFormat::Fraction => Need::Fraction,
            _ => Need::Value,
        };
        if self.is_published {
            let pivoted = self.pivot.iter().flat_map(Pivot::fields);
            for field in self.written.iter().chain(&self.split_by).copied().chain(pivoted) {
                needs.add(self.schema[field].copy_of.unwrap_or(field), as_written(field));
            }
        }
        for chart in &self.charts {
            needs.add_values(chart.fields(&self.schema));
        }
        for expectation in &self.expectations {
            needs.add_values(expectation.conditions.iter().map(|condition| condition.field));
            for expected in &expectation.values {
                needs.add(expected.field, as_written(expected.field));
            }
        }
        // Messages name a row by these, and blank rows are told by their problem.
        needs.add_values(self.schema.identifying().chain(self.schema.problem()));
    }
}
