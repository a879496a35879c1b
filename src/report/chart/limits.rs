//! How much one chart may hold.

use crate::error::{Error, Fault, Result, with_commas};
use crate::report::view::{Chart, ChartKind};

const MOST_SERIES: u64 = 24;
const MOST_PANELS: u64 = 24;
const MOST_WORDS: u64 = 24;
const MOST_POINTS: u64 = 1_000_000;
const MOST_CELLS: u64 = 4_000_000;
const MOST_COLUMNS: u64 = 16_384;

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
            [
                (self.words, MOST_WORDS, "different words"),
                (self.xs, MOST_COLUMNS, "columns"),
                (cells, MOST_CELLS, "cells"),
            ]
            .to_vec()
        } else {
            let (series, points) = (self.groups.saturating_mul(values), self.rows.saturating_mul(values));
            [(series, MOST_SERIES, "series"), (points, MOST_POINTS, "points")].to_vec()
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
