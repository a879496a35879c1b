use crate::error::Span;
use crate::rows::{Condition, Figure, Schema};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChartKind {
    Line,
    Scatter,
    Bar,
    Heatmap,
}

/// Fields are named by their indices in the view's schema.
pub(crate) struct Chart {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) kind: ChartKind,
    pub(crate) title: Option<String>,
    pub(crate) x_title: Option<String>,
    pub(crate) y_title: Option<String>,
    /// The text alternative, if the user wrote one.
    pub(crate) alt: Option<String>,
    /// In pixels. With none, the chart grows to hold its labels.
    pub(crate) size: Option<(u32, u32)>,
    pub(crate) x: usize,
    pub(crate) log_x: bool,
    pub(crate) log_y: bool,
    pub(crate) stack: bool,
    /// What is drawn: `y`, or a heatmap's `value`.
    pub(crate) values: Vec<usize>,
    /// What tells points with one `x` apart: `series`, or a heatmap's `y`.
    pub(crate) series: Vec<usize>,
    pub(crate) facet: Option<usize>,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) lines: Vec<ReferenceLine>,
}

/// A line across a chart, at a value on one of its axes.
pub(crate) struct ReferenceLine {
    pub(crate) is_on_x: bool,
    pub(crate) at: Value,
    pub(crate) label: String,
}

impl Chart {
    /// The fields that say whether and where a row is drawn.
    pub(crate) fn placing_fields(&self) -> impl Iterator<Item = usize> {
        let tested = self.conditions.iter().map(|condition| condition.field);
        tested.chain(self.series.iter().copied()).chain([self.x]).chain(self.facet)
    }

    /// Every field that it reads. Any other may be absent from the batches.
    pub(crate) fn fields(&self, schema: &Schema) -> Vec<usize> {
        let played = |&value: &usize| [Figure::Simulated, Figure::Stderr].map(|figure| schema.figure_of(value, figure));
        let played = self.values.iter().flat_map(played).flatten();
        self.placing_fields().chain(self.values.iter().copied()).chain(played).collect()
    }
}
