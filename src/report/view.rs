//! What a report's sinks are told: what the scenario asks to be written, and how each table's rows were computed.

use std::sync::Arc;

use super::words::Rules;
use crate::batch::Condition;
use crate::declare::Declaration;
use crate::digest::Digest;
use crate::error::Span;
use crate::schema::{Field, Figure, Need, Needs, Schema};
use crate::shape::{Pivot, Steps};
use crate::value::Value;
use crate::value::style::NumberFormat;

/// All that a report says, apart from its rows.
pub(crate) struct Outline {
    /// The scenario file's name, less `.toml`.
    pub(crate) name: String,
    /// The scenario as it was written.
    pub(crate) text: String,
    /// The text goes into the report as `scenario.toml`.
    pub(crate) publish_scenario: bool,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    /// The heading under which the front page lists the report.
    pub(crate) section: Option<String>,
    /// The pages' language tag, such as `en` or `pt-BR`.
    pub(crate) language: String,
    pub(crate) font: Option<FontFile>,
    pub(crate) sheet_rows: u64,
    /// In written order, published or not.
    pub(crate) views: Vec<View>,
    /// Each other file that the scenario reads, by its path as typed.
    pub(crate) inputs: Vec<(String, Digest)>,
    /// What reading the scenario and those files gave cause to say.
    pub(crate) warnings: Vec<String>,
}

impl Outline {
    /// A view, the one that its rows come `from`, and so on.
    pub(super) fn lineage<'a>(&'a self, view: &'a View) -> impl Iterator<Item = &'a View> {
        let source = |view: &&View| if let RowSource::View(at) = view.source { Some(&self.views[at]) } else { None };
        std::iter::successors(Some(view), source)
    }
}

/// The file that `font` names, for the characters that the built-in font lacks. It may turn out to be no font.
pub(crate) struct FontFile {
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) named_at: Span,
}

/// Where a view's rows come from, by its index in the scenario.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowSource {
    Computation(usize),
    View(usize),
}

/// What gave a view's rows their order, in its own steps or in the table that the rows come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowOrder {
    Grid,
    /// A summary's groups, as they were first met.
    Groups,
    Sorted,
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
    pub(crate) order: RowOrder,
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

    /// Whether the rows that come in are for a whole shoe, where a Markov chain says how often a round starts at each
    /// depth and count. Indices weigh all depths equally, and need no chain.
    pub(super) fn follows_a_shoe(&self) -> bool {
        let is_set = |field: &&Field| field.fixed.as_ref().is_none_or(|fixed| fixed.value != Value::Empty);
        let mut set = self.steps.rows.fields.iter().filter(is_set).filter_map(Field::parameter);
        set.any(|parameter| parameter.name == "penetration") && self.model.name != "blackjack-indices"
    }

    /// The fields that its pivot, if it has one, spreads over columns.
    pub(super) fn pivoted(&self) -> impl Iterator<Item = usize> {
        self.pivot.iter().flat_map(|pivot| pivot.across.iter().copied().chain([pivot.value]))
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
        // A table and its charts state the rules that prove to be the same in all their rows.
        needs.add_values(
            self.schema.those(|field| field.parameter().is_some() && field.fixed.is_none() && field.copy_of.is_none()),
        );
        // Messages name a row by these, and blank rows are told by their problem.
        needs.add_values(self.schema.identifying().chain(self.schema.problem()));
    }
}

/// A table as a sink is to write it: long, or wide after its pivot.
#[derive(Clone)]
pub(crate) struct Presented<'a> {
    pub(crate) view: &'a View,
    /// The view's own fields keep their indices. A pivot's wide columns come after them.
    pub(crate) schema: Schema,
    /// The fields to write, in order.
    pub(crate) fields: Vec<usize>,
    /// What is known of its rules so far. A pivot's were found in its long rows.
    pub(super) rules: Rules,
    /// Its figures are not all exact: see [`View::follows_a_shoe`].
    pub(super) follows_a_shoe: bool,
}

impl<'a> Presented<'a> {
    /// The table before any pivot, whose columns `show` need not name.
    pub(crate) fn long(view: &'a View) -> Self {
        let fields = view.written.iter().copied().chain(view.pivoted().filter(|field| !view.written.contains(field)));
        let (schema, rules) = (view.schema.clone(), Rules::new(&view.schema, &[]));
        Self { view, schema, fields: fields.collect(), rules, follows_a_shoe: view.follows_a_shoe() }
    }

    pub(crate) fn written(&self) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().map(|&field| &self.schema[field])
    }

    /// The rules that all its rows depend on, in words, less those of some fields.
    pub(super) fn rules_but(&self, is_left_out: impl Fn(usize) -> bool) -> Vec<String> {
        let stated = self.rules.stated(&self.schema, self.view.csv.decimal).into_iter();
        stated.filter(|(field, _)| !is_left_out(*field)).map(|(_, phrase)| phrase).collect()
    }

    pub(super) fn all_rules(&self) -> Vec<String> {
        self.rules_but(|_| false)
    }
}

/// How a table's rows were computed. A table that is made from another has that one's.
#[derive(Clone, Default)]
pub(crate) struct Provenance {
    /// Invalid points that have no row.
    pub(crate) skipped_points: u64,
    /// The first of those, by their written columns, or none if the table may not name them.
    pub(crate) skipped: Vec<String>,
    /// The rows of a cases file that are no case: headings, notes and hidden rows.
    pub(crate) rows_left_out: u64,
    /// Invalid points whose row has no results.
    pub(crate) blank_points: u64,
    /// The sum of the `shoe_chance` of the points of both kinds, if they have one.
    pub(crate) invalid_chance: Option<f64>,
    pub(crate) played: Option<Played>,
    /// Its shoes were dealt at random, and are not all that there are.
    pub(crate) has_sampled_shoes: bool,
}

/// Simulated play that agreed with theory.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub(crate) figures: u64,
    pub(crate) trials: u64,
    pub(crate) seed: u64,
}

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
    /// The fields that an axis, the legend or the panels show.
    pub(super) fn drawn_fields(&self) -> impl Iterator<Item = usize> {
        [self.x].into_iter().chain(self.series.iter().copied()).chain(self.facet)
    }

    /// The fields that say whether and where a row is drawn.
    pub(crate) fn placing_fields(&self) -> impl Iterator<Item = usize> {
        self.conditions.iter().map(|condition| condition.field).chain(self.drawn_fields())
    }

    /// The simulated figures of its values, and their standard errors.
    pub(super) fn played_fields(&self, schema: &Schema) -> impl Iterator<Item = usize> {
        let played = |&value: &usize| [Figure::Simulated, Figure::Stderr].map(|figure| schema.figure_of(value, figure));
        self.values.iter().flat_map(played).flatten()
    }

    /// Every field that it reads. Any other may be absent from the batches.
    pub(crate) fn fields(&self, schema: &Schema) -> Vec<usize> {
        self.placing_fields().chain(self.values.iter().copied()).chain(self.played_fields(schema)).collect()
    }
}

/// Known figures that some rows must hold.
pub(crate) struct Expectation {
    pub(crate) span: Span,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) values: Vec<Expected>,
    pub(crate) source: Option<String>,
}

pub(crate) struct Expected {
    pub(crate) field: usize,
    pub(crate) span: Span,
    pub(crate) typed: String,
    pub(crate) value: Value,
    /// How far a number may be off. `None` if the value must match exactly, as text and fractions must.
    pub(crate) within: Option<f64>,
}

/// The locale of a CSV file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CsvStyle {
    pub(crate) separator: u8,
    pub(crate) decimal: u8,
    pub(crate) bom: bool,
}

impl Default for CsvStyle {
    fn default() -> Self {
        Self { separator: b',', decimal: b'.', bom: false }
    }
}
