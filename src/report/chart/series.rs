//! What line and bar charts share: their series, their legend and their axis of values.

use super::canvas::{Area, Canvas};
use super::legend::{self, Mark};
use super::ruler::extent;
use super::{Subject, label};
use crate::table::{Figure, Role, Unit};

/// An error bar reaches this many standard errors each way.
const ERROR_BAR: f64 = 2.0;

pub struct Series {
    name: String,
    /// By the place of x in the order drawn.
    pub values: Vec<Option<f64>>,
    /// The low end, the middle and the high end of each error bar.
    pub played: Vec<(usize, [f64; 3])>,
}

pub fn all(subject: &Subject, order: &[usize]) -> Vec<Series> {
    let Subject { table, chart, data } = subject;
    let mut all = Vec::new();
    for (group, values) in data.series.values.iter().enumerate() {
        for &column in &chart.values {
            let own_title = (chart.values.len() > 1 || values.is_empty()).then(|| subject.column(column).title.clone());
            let figure = |figure: Figure, x: usize| data.get(group, x, table.layout.figure_of(column, figure)?);
            let played = |(place, &x): (usize, &usize)| {
                let (mean, stderr) = (figure(Figure::Simulated, x)?, figure(Figure::Stderr, x)?);
                Some((place, [-ERROR_BAR, 0.0, ERROR_BAR].map(|errors| mean + errors * stderr)))
            };
            all.push(Series {
                name: values.iter().map(label).chain(own_title).collect::<Vec<_>>().join(" · "),
                values: order.iter().map(|&x| data.get(group, x, column)).collect(),
                played: order.iter().enumerate().filter(|_| table.simulation.is_some()).filter_map(played).collect(),
            });
        }
    }
    all
}

pub fn range(all: &[Series]) -> (f64, f64) {
    extent(
        all.iter()
            .flat_map(|series| series.values.iter().flatten().chain(series.played.iter().flat_map(|(_, bar)| bar)))
            .copied(),
    )
}

pub fn value_title(subject: &Subject) -> String {
    let columns: Vec<_> = subject.chart.values.iter().map(|&column| subject.column(column)).collect();
    let all_are = |is: fn(Unit) -> bool, figure: Figure| {
        columns
            .iter()
            .all(|column| matches!(column.role, Role::Result(output, _, own) if is(output.unit) && own == figure))
    };
    let (is_chance, is_gain) = (|unit| matches!(unit, Unit::Chance), |unit| matches!(unit, Unit::Gain));
    match columns[..] {
        [only] => only.title.clone(),
        _ if all_are(is_chance, Figure::Exact) => "Chance".to_owned(),
        _ if all_are(is_chance, Figure::Change) => "Change in chance".to_owned(),
        _ if all_are(is_gain, Figure::Exact) => "Gain per bet".to_owned(),
        _ => columns.iter().map(|column| column.title.as_str()).collect::<Vec<_>>().join(", "),
    }
}

/// A column that stands for all those drawn: they are shown as percentages only if all are shares.
pub fn value_column<'a>(subject: &'a Subject) -> &'a crate::table::Column {
    let mut columns = subject.chart.values.iter().map(|&column| subject.column(column));
    columns.find(|column| !super::ruler::is_share(column)).unwrap_or(subject.column(subject.chart.values[0]))
}

/// Draws the legend if one is needed, and gives the area that is left.
pub fn draw_legend(
    canvas: &mut Canvas,
    area: Area,
    subject: &Subject,
    all: &[Series],
    mark: impl Fn(usize) -> Mark,
) -> Area {
    let is_played = all.iter().any(|series| !series.played.is_empty());
    let mut entries: Vec<(Mark, String)> =
        all.iter().enumerate().map(|(place, series)| (mark(place), series.name.clone())).collect();
    if all.len() == 1 && subject.chart.series.is_empty() {
        entries = is_played.then(|| (mark(0), "Exact".to_owned())).into_iter().collect();
    }
    entries.extend(is_played.then(|| (Mark::Simulated, format!("Simulated, ± {ERROR_BAR} standard errors"))));
    let heading: Vec<&str> = subject.chart.series.iter().map(|&column| subject.column(column).title.as_str()).collect();
    legend::draw(canvas, area, &heading.join(" · "), &entries)
}
