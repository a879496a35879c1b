//! Turns a chart's rows into a diagram.

use super::diagram::{ChartAxis, Diagram, DiagramKind, ErrorBar, Key, LARGEST_DRAWN, Panel, Reference, Scale, Series};
use super::limits::Counts;
use super::placement::Placement;
use super::positions::natural_order;
use super::rows::{Rows, shows_words};
use super::{keys, wording};
use crate::batch::Datum;
use crate::error::{Result, counted, quoted};
use crate::report::view::{Chart, ChartKind, RowOrder, View};
use crate::schema::Figure;
use crate::value::Value;

/// `remarks` gets what the user should be warned of.
pub(super) fn compose(view: &View, chart: &Chart, rows: &Rows, remarks: &mut Vec<String>) -> Result<Diagram> {
    let schema = &view.schema;
    let blank = |title: String| ChartAxis { title, scale: Scale::Names(vec![String::new()]), reads_down: false };
    let mut diagram = Diagram {
        title: wording::title(view, chart),
        subtitle: wording::subtitle(schema, chart),
        kind: DiagramKind::Scatter,
        x: blank(wording::x_title(schema, chart)),
        y: blank(wording::y_title(schema, chart)),
        key: Key::default(),
        panels: Vec::new(),
        references: Vec::new(),
    };
    let mut left_out = rows.off_log_scale;
    if rows.len() == 0 {
        diagram.key.note = "There are no rows to draw.".to_owned();
        diagram.panels.push(Panel::default());
        remarks.push("there are no rows to draw, so the chart is empty".to_owned());
    } else {
        let composer = Composer::new(view, chart, rows);
        diagram.x = composer.x.axis(diagram.x.title);
        diagram.panels = composer.panels();
        match &composer.y {
            Some(y) => composer.add_cells(&mut diagram, y)?,
            None => left_out += composer.add_series(&mut diagram),
        }
        diagram.references = composer.references(remarks);
        if diagram.kind.is_heatmap() {
            diagram.key.note += &wording::note_on_lines(schema, chart);
        }
        remarks.extend(wording::mixed_units(schema, chart));
    }
    let mut numbers = rows.columns.iter().flat_map(|(_, numbers)| numbers).chain(&rows.x.numbers);
    if numbers.any(|number| number.abs() > LARGEST_DRAWN) {
        remarks.push(format!("an axis ends at {LARGEST_DRAWN:e}, so larger values are drawn at its edge"));
    }
    if left_out > 0 {
        let values = counted(left_out, "value");
        remarks.push(format!("a log scale cannot show zero or less, so the chart leaves out {values}"));
        diagram.key.note = format!("Left out: {values} of zero or less.");
    }
    Ok(diagram)
}

struct Composer<'a> {
    view: &'a View,
    chart: &'a Chart,
    rows: &'a Rows,
    x: Placement<'a>,
    /// Only a heatmap has one.
    y: Option<Placement<'a>>,
    /// The values of `facet`, and the sets of values of `series`.
    facets: Ordered<'a>,
    groups: Ordered<'a>,
}

/// Some sets of values, in the order to draw them.
struct Ordered<'a> {
    values: Vec<&'a [Value]>,
    /// Where each is in that order, by the order in which they were met.
    indices: Vec<usize>,
}

impl<'a> Ordered<'a> {
    fn new(met: Vec<&'a [Value]>, keeps_order: bool) -> Self {
        let mut order: Vec<usize> = (0..met.len()).collect();
        if !keeps_order {
            let compare = |(one, other)| natural_order(one, other);
            order.sort_by(|&one, &other| {
                met[one].iter().zip(met[other]).map(compare).find(|order| order.is_ne()).unwrap_or(one.cmp(&other))
            });
        }
        let mut indices = vec![0; met.len()];
        for (index, &as_met) in order.iter().enumerate() {
            indices[as_met] = index;
        }
        Self { values: order.iter().map(|&as_met| met[as_met]).collect(), indices }
    }
}

impl<'a> Composer<'a> {
    fn new(view: &'a View, chart: &'a Chart, rows: &'a Rows) -> Self {
        let (schema, is_sorted) = (&view.schema, view.order == RowOrder::Sorted);
        let x = match chart.kind {
            ChartKind::Line | ChartKind::Scatter => {
                Placement::on_scale(&schema[chart.x], &rows.x, is_sorted, chart.log_x)
            }
            ChartKind::Bar | ChartKind::Heatmap => Placement::in_slots(&schema[chart.x], &rows.x, is_sorted),
        };
        let y = (chart.kind == ChartKind::Heatmap)
            .then(|| Placement::in_slots(&schema[chart.series[0]], &rows.y, is_sorted));

        // Series and panels keep an order that the user chose, by a sort or by how the grid was written.
        let is_chosen = |fields: &[usize]| {
            is_sorted || (view.order == RowOrder::Grid && fields.iter().all(|&field| !schema[field].is_worked_out()))
        };
        let facets = Ordered::new(rows.facets.values.chunks(1).collect(), is_chosen(chart.facet.as_slice()));
        let groups = Ordered::new(rows.series.values.iter().map(Vec::as_slice).collect(), is_chosen(&chart.series));
        Self { view, chart, rows, x, y, facets, groups }
    }

    fn panels(&self) -> Vec<Panel> {
        let title = |value: &Value| self.chart.facet.map(|field| wording::panel_title(&self.view.schema[field], value));
        let panel = |values: &&[Value]| Panel { title: title(&values[0]).unwrap_or_default(), ..Panel::default() };
        self.facets.values.iter().map(panel).collect()
    }

    fn panel_of(&self, row: usize) -> usize {
        self.facets.indices[usize::from(self.rows.groups[row].0)]
    }

    fn add_cells(&self, diagram: &mut Diagram, y: &Placement) -> Result<()> {
        let (rows, field) = (self.rows, &self.view.schema[self.chart.values[0]]);
        diagram.y = y.axis(std::mem::take(&mut diagram.y.title));
        let (columns, lines) = (diagram.x.scale.slots(), diagram.y.scale.slots());
        let panels = diagram.panels.len() as u64;
        Counts { rows: 0, xs: columns as u64, groups: lines as u64, panels, words: 0 }.check(self.chart)?;

        let words = Ordered::new(rows.words.values.chunks(1).collect(), false);
        diagram.key = keys::heatmap_key(field, &words.values.iter().map(|word| &word[0]).collect::<Vec<_>>());
        diagram.kind = if shows_words(field) {
            DiagramKind::Words
        } else {
            DiagramKind::Shades { percent: wording::is_percent(field) }
        };
        diagram.panels.iter_mut().for_each(|panel| panel.cells = vec![f64::NAN; columns * lines]);
        for (row, &cell) in rows.columns[0].1.iter().enumerate().filter(|(_, cell)| !cell.is_nan()) {
            let index = y.of_row(row) as usize * columns + self.x.of_row(row) as usize;
            let cell = if diagram.kind == DiagramKind::Words { words.indices[cell as usize] as f64 } else { cell };
            diagram.panels[self.panel_of(row)].cells[index] = cell;
        }
        Ok(())
    }

    /// Gives how many values were left out because a log scale cannot show them.
    fn add_series(&self, diagram: &mut Diagram) -> u64 {
        let Self { view: View { schema, .. }, chart, rows, .. } = *self;
        let percent = chart.values.iter().all(|&field| wording::is_percent(&schema[field]));
        diagram.y.scale = Scale::Numbers { percent, log: chart.log_y };
        diagram.key = keys::series_key(schema, chart, &self.groups.values);
        diagram.kind = match chart.kind {
            ChartKind::Line => DiagramKind::Line,
            ChartKind::Bar if chart.stack => DiagramKind::StackedBars,
            ChartKind::Bar => DiagramKind::Bars,
            ChartKind::Scatter | ChartKind::Heatmap => DiagramKind::Scatter,
        };
        for panel in &mut diagram.panels {
            panel.series.resize_with(diagram.key.entries.len(), Series::default);
        }

        let mut left_out = 0;
        for (index, &field) in chart.values.iter().enumerate() {
            let figure_of = |figure: Figure| rows.column(schema.figure_of(field, figure)?);
            let simulated = figure_of(Figure::Simulated).zip(figure_of(Figure::Stderr));
            for (row, &y) in rows.columns[index].1.iter().enumerate() {
                let group = self.groups.indices[usize::from(rows.groups[row].1)];
                let series = &mut diagram.panels[self.panel_of(row)].series[group * chart.values.len() + index];
                let (x, is_off_scale) = (self.x.of_row(row), |y: f64| chart.log_y && y <= 0.0);
                series.points.push((x, if is_off_scale(y) { f64::NAN } else { y }));
                left_out += u64::from(is_off_scale(y));

                let bar = simulated.map(|(means, stderrs)| ErrorBar { x, mean: means[row], stderr: stderrs[row] });
                match bar.filter(|bar| !bar.high().is_nan()) {
                    Some(bar) if is_off_scale(bar.mean) => left_out += 1,
                    bar => series.simulated.extend(bar),
                }
            }
        }
        for series in diagram.panels.iter_mut().flat_map(|panel| &mut panel.series) {
            series.points.sort_by(|one, other| one.0.total_cmp(&other.0));
            series.simulated.sort_by(|one, other| one.x.total_cmp(&other.x));
            if chart.kind == ChartKind::Line && self.x.has_slots() {
                series.points = with_gaps_at_skipped_slots(&series.points);
            }
        }
        left_out
    }

    fn references(&self, remarks: &mut Vec<String>) -> Vec<Reference> {
        let mut references = Vec::new();
        for line in &self.chart.lines {
            let at = match &self.y {
                _ if line.is_on_x => self.x.of_value(&line.at),
                Some(y) => y.of_value(&line.at),
                None => Datum::of(&line.at).to_f64().filter(|&y| !self.chart.log_y || y > 0.0),
            };
            match at {
                Some(at) => references.push(Reference { is_on_x: line.is_on_x, at, label: line.label.clone() }),
                None => remarks.push(format!(
                    "the {} axis has no place for {}, so that reference line is left out",
                    if line.is_on_x { "x" } else { "y" },
                    quoted(&line.at.to_string())
                )),
            }
        }
        references
    }
}

/// A line that ran on through a category for which it has no row would seem to have a value there.
fn with_gaps_at_skipped_slots(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let mut with_gaps: Vec<(f64, f64)> = Vec::with_capacity(points.len());
    for &point in points {
        let next_slot = with_gaps.last().map_or(point.0, |last| last.0 + 1.0);
        with_gaps.extend((next_slot < point.0).then_some((next_slot, f64::NAN)));
        with_gaps.push(point);
    }
    with_gaps
}
