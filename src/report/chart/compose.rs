//! Turns a chart's rows into a diagram: puts them in order, and gives each its place on the axes.

use std::slice::from_ref;

use rustc_hash::FxHashSet;

use super::collect::Counts;
use super::diagram::{
    ChartAxis, Diagram, DiagramKind, ErrorBar, Extent, Key, NumberForm, Panel, Reference, Scale, Series,
};
use super::rows::{LeftOut, Positions, Rows, Slots, natural_order, shows_words};
use super::titles::{self, ChartRules};
use crate::batch::Datum;
use crate::error::{Result, counted, quoted};
use crate::report::view::{Chart, ChartKind, RowOrder, View};
use crate::schema::Figure;
use crate::value::Value;

/// More rising numbers than this are read as a run, even if their steps are uneven.
const MOST_NAMED_NUMBERS: usize = 100;

/// A line over no more than this many numbers that have names of their own gives each a slot, for its name.
const MOST_RENAMED_NUMBERS: usize = 12;

/// `remarks` gets what the user should be warned of.
pub(super) fn compose(
    view: &View,
    chart: &Chart,
    rows: &Rows,
    rules: &ChartRules,
    remarks: &mut Vec<String>,
) -> Result<Diagram> {
    let [title, x_title, y_title] = titles::of_chart(view, chart);
    let blank = |title: String| ChartAxis::new(title, Scale::Names(vec![String::new()]), false);
    let mut diagram = Diagram {
        title,
        notes: rules.notes(rows.len() > 0),
        kind: DiagramKind::Scatter,
        x: blank(x_title),
        y: blank(y_title),
        key: Key::default(),
        panels: vec![Panel::default()],
        references: Vec::new(),
        form: titles::number_form(view, &chart.values),
        values: Extent::NOTHING,
        longest_values: [0.0; 4],
    };
    if rows.len() == 0 {
        diagram.notes.push("There are no rows to draw.".to_owned());
        remarks.push("there are no rows to draw, so the chart is empty".to_owned());
    } else {
        let composer = Composer::new(view, chart, rows);
        diagram.x = composer.x.axis(diagram.x.title);
        diagram.panels = composer.panels();
        match &composer.y {
            Some(y) => composer.add_cells(&mut diagram, y)?,
            None => composer.add_series(&mut diagram),
        }
        diagram.references = composer.references(remarks);
        remarks.extend(titles::mixed_units(&view.schema, chart));
    }
    // The picture says this too, since it may be seen by someone who never saw the warning.
    let LeftOut { not_positive, too_large } = rows.left_out;
    for (count, which) in [(not_positive, "of zero or less"), (too_large, "beyond ±1e300")] {
        if count > 0 {
            let values = counted(count, "value");
            remarks.push(format!("the chart leaves out {values} {which}, which its scale cannot show"));
            diagram.notes.push(format!("Left out: {values} {which}."));
        }
    }
    Ok(diagram.measured())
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
            ChartKind::Line | ChartKind::Scatter => Placement::on_scale(view, chart.x, &rows.x, chart.log_x),
            ChartKind::Bar | ChartKind::Heatmap => Placement::in_slots(view, chart.x, &rows.x, is_sorted),
        };
        let y =
            (chart.kind == ChartKind::Heatmap).then(|| Placement::in_slots(view, chart.series[0], &rows.y, is_sorted));

        // Series and panels keep an order that the user chose, by a sort or by how the grid was written.
        let is_chosen = |fields: &[usize]| {
            is_sorted || (view.order == RowOrder::Grid && fields.iter().all(|&field| !schema[field].is_worked_out()))
        };
        let facets = Ordered::new(rows.facets.iter().map(from_ref).collect(), is_chosen(chart.facet.as_slice()));
        let groups = Ordered::new(rows.series.iter().map(Vec::as_slice).collect(), is_chosen(&chart.series));
        Self { view, chart, rows, x, y, facets, groups }
    }

    fn panels(&self) -> Vec<Panel> {
        let title = |value: &Value| self.chart.facet.map(|field| titles::of_panel(self.view, field, value));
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

        let words = Ordered::new(rows.words.iter().map(from_ref).collect(), false);
        diagram.key = titles::heatmap_key(self.view, self.chart.values[0], &words.values.concat());
        diagram.notes.extend(titles::heatmap_notes(self.view, self.chart, &diagram.key));
        diagram.kind = if shows_words(field) { DiagramKind::Words } else { DiagramKind::Shades };
        diagram.panels.iter_mut().for_each(|panel| panel.cells = vec![f64::NAN; columns * lines]);
        for (row, &cell) in rows.columns[0].1.iter().enumerate().filter(|(_, cell)| !cell.is_nan()) {
            let index = y.of_row(row) as usize * columns + self.x.of_row(row) as usize;
            let cell = if diagram.kind == DiagramKind::Words { words.indices[cell as usize] as f64 } else { cell };
            diagram.panels[self.panel_of(row)].cells[index] = cell;
        }
        Ok(())
    }

    fn add_series(&self, diagram: &mut Diagram) {
        let Self { view, chart, rows, .. } = *self;
        diagram.y.scale = Scale::Numbers { form: diagram.form, log: chart.log_y };
        diagram.key = titles::series_key(view, chart, &self.groups.values);
        diagram.kind = match chart.kind {
            ChartKind::Line => DiagramKind::Line,
            ChartKind::Bar if chart.stack => DiagramKind::StackedBars,
            ChartKind::Bar => DiagramKind::Bars,
            ChartKind::Scatter | ChartKind::Heatmap => DiagramKind::Scatter,
        };
        for panel in &mut diagram.panels {
            panel.series.resize_with(diagram.key.entries.len(), Series::default);
        }
        for (index, &field) in chart.values.iter().enumerate() {
            let figure_of = |figure: Figure| rows.column(view.schema.figure_of(field, figure)?);
            let simulated = figure_of(Figure::Simulated).zip(figure_of(Figure::Stderr));
            for (row, &y) in rows.columns[index].1.iter().enumerate() {
                let group = self.groups.indices[usize::from(rows.groups[row].1)];
                let series = &mut diagram.panels[self.panel_of(row)].series[group * chart.values.len() + index];
                let x = self.x.of_row(row);
                series.points.push((x, y));
                let bar = simulated.map(|(means, stderrs)| ErrorBar { x, mean: means[row], stderr: stderrs[row] });
                series.simulated.extend(bar.filter(|bar| !(bar.mean + bar.stderr).is_nan()));
            }
        }
        for series in diagram.panels.iter_mut().flat_map(|panel| &mut panel.series) {
            series.points.sort_by(|one, other| one.0.total_cmp(&other.0));
            series.simulated.sort_by(|one, other| one.x.total_cmp(&other.x));
            if chart.kind == ChartKind::Line && self.x.slots.is_some() {
                series.points = with_gaps_at_skipped_slots(&series.points);
            }
        }
    }

    fn references(&self, remarks: &mut Vec<String>) -> Vec<Reference> {
        let mut references = Vec::new();
        for line in &self.chart.lines {
            let at = match &self.y {
                _ if line.is_on_x => self.x.of_value(&line.at),
                Some(y) => y.of_value(&line.at),
                None => Datum::of(&line.at).to_f64().filter(|&y| LeftOut::default().admits(y, self.chart.log_y)),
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

/// Whether a column's values lie on a scale of numbers or each take a slot, and so where each row is drawn.
struct Placement<'a> {
    view: &'a View,
    field: usize,
    positions: &'a Positions,
    /// `None` on a scale of numbers.
    slots: Option<Slots>,
    is_log: bool,
}

impl<'a> Placement<'a> {
    /// A slot for each value. The categories of a sorted table keep its order.
    fn in_slots(view: &'a View, field: usize, positions: &'a Positions, is_sorted: bool) -> Self {
        let slots = if is_sorted { positions.slots_as_met() } else { positions.slots_in_order() };
        Self { view, field, positions, slots: Some(slots), is_log: false }
    }

    /// On a scale of numbers if it can be. Words, `infinite` and a lone value take slots.
    fn on_scale(view: &'a View, field: usize, positions: &'a Positions, is_log: bool) -> Self {
        let (on_scale, count) = (Self { view, field, positions, slots: None, is_log }, positions.kept.len());
        let numbers = &positions.numbers;
        let is_spread = !numbers.iter().any(|own| own.is_nan()) && numbers.iter().any(|&own| own != numbers[0]);
        if is_spread && (is_log || count > MOST_RENAMED_NUMBERS || !on_scale.has_own_names()) {
            return on_scale;
        }
        // A line through numbers runs from the least to the greatest, however the table is sorted.
        Self::in_slots(view, field, positions, view.order == RowOrder::Sorted && !view.schema[field].kind.is_numeric())
    }

    /// Whether readers know its numbers by other names, as they know a payout of 1.5 as 3:2.
    fn has_own_names(&self) -> bool {
        let Some(parameter) = self.view.schema[self.field].parameter() else { return false };
        let plain_words = |number| parameter.cell_words(number).replace('−', "-").replace(',', "");
        self.positions.kept.iter().any(|number| plain_words(number) != number.to_string())
    }

    fn of_row(&self, row: usize) -> f64 {
        self.slots.as_ref().map_or(self.positions.numbers[row], |slots| slots.of_row[row].into())
    }

    /// The number in each slot, if they all hold numbers and these rise.
    fn rising_numbers(&self) -> Option<Vec<f64>> {
        let rows = self.slots.as_ref()?.first_rows.iter();
        let numbers: Vec<f64> = rows.map(|&row| self.positions.numbers[row as usize]).collect();
        (!numbers[0].is_nan() && numbers.windows(2).all(|pair| pair[0] < pair[1])).then_some(numbers)
    }

    /// Where a value is, whether or not a row holds it. A number between those of two slots lies between them.
    fn of_value(&self, value: &Value) -> Option<f64> {
        let number = Datum::of(value).to_f64();
        let Some(slots) = &self.slots else { return number.filter(|&at| LeftOut::default().admits(at, self.is_log)) };
        let holds = |&row: &u32| Datum::of(&self.positions.value(row)).is(value);
        if let Some(slot) = slots.first_rows.iter().position(holds) {
            return Some(slot as f64);
        }
        let (number, numbers) = (number?, self.rising_numbers()?);
        let before = numbers.windows(2).position(|pair| pair[0] <= number && number <= pair[1])?;
        Some(before as f64 + (number - numbers[before]) / (numbers[before + 1] - numbers[before]))
    }

    fn axis(&self, title: String) -> ChartAxis {
        let form = titles::number_form(self.view, &[self.field]);
        let is_run =
            |numbers: &[f64]| numbers.len() > MOST_NAMED_NUMBERS || (has_even_steps(numbers) && !self.has_own_names());
        match (&self.slots, self.rising_numbers()) {
            (None, _) => ChartAxis::new(title, Scale::Numbers { form, log: self.is_log }, false),
            (_, Some(values)) if is_run(&values) => ChartAxis::new(title, Scale::Steps { values, form }, false),
            (Some(slots), numbers) => ChartAxis::new(title, Scale::Names(self.names(slots, form)), numbers.is_none()),
        }
    }

    fn names(&self, slots: &Slots, form: NumberForm) -> Vec<String> {
        let values = slots.first_rows.iter().map(|&row| self.positions.value(row));
        let names: Vec<String> = values.clone().map(|value| titles::label(self.view, self.field, &value)).collect();
        let are_distinct = names.iter().collect::<FxHashSet<_>>().len() == names.len();
        // Numbers that round alike are written in full.
        let apart = |(value, name)| match value {
            Value::Real(bits) if !are_distinct => form.write(f64::from_bits(bits)),
            Value::Number(_) if !are_distinct => value.exact_text(),
            _ => name,
        };
        values.zip(names).map(apart).collect()
    }
}

fn has_even_steps(numbers: &[f64]) -> bool {
    let [first, second, _, ..] = numbers else { return false };
    let step = second - first;
    numbers.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= 1e-6 * step)
}
