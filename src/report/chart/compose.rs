//! Turns a chart's rows into a diagram: puts them in order, and gives each its place on the axes.

use std::cmp::Ordering;
use std::slice::from_ref;

use rustc_hash::FxHashSet;

use super::collect::{LeftOut, Positions, Rows, Slots, check_counts, natural_rank, shows_words};
use super::diagram::{ChartAxis, Diagram, DiagramKind, ErrorBar, NumberForm, Panel, Reference, Scale, Series};
use super::titles::Wording;
use crate::batch::Datum;
use crate::error::{Result, counted, quoted};
use crate::report::view::{ChartKind, RowOrder};
use crate::schema::Figure;
use crate::value::Value;

/// More rising numbers than this are read as a run, even if their steps are uneven.
const MOST_NAMED_NUMBERS: usize = 100;

/// A line over no more than this many numbers that have names of their own gives each a slot, for its name.
const MOST_RENAMED_NUMBERS: usize = 12;

/// `remarks` gets what the user should be warned of.
pub(super) fn compose(wording: &Wording, rows: Rows, remarks: &mut Vec<String>) -> Result<Diagram> {
    let [title, x_title, y_title] = wording.titles();
    let form = wording.number_form(&wording.chart.values);
    let mut diagram = Diagram { title, notes: wording.rules(), form, ..Diagram::default() };
    (diagram.x.title, diagram.y.title) = (x_title, y_title);
    if rows.groups.is_empty() {
        diagram.panels.push(Panel::default());
        diagram.notes.push("There are no rows to draw.".to_owned());
        remarks.push("there are no rows to draw, so the chart is empty".to_owned());
    } else {
        diagram.notes.extend(wording.also_varying());
        add_rows(&mut diagram, wording, &rows, remarks)?;
        remarks.extend(wording.mixed_units());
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

fn add_rows(diagram: &mut Diagram, wording: &Wording, rows: &Rows, remarks: &mut Vec<String>) -> Result<()> {
    let Wording { view, chart, .. } = *wording;
    let is_sorted = view.order == RowOrder::Sorted;
    let x = match chart.kind {
        ChartKind::Line | ChartKind::Scatter => Placement::on_scale(wording, chart.x, &rows.x),
        ChartKind::Bar | ChartKind::Heatmap => Placement::in_slots(wording, chart.x, &rows.x, is_sorted),
    };
    let y =
        (chart.kind == ChartKind::Heatmap).then(|| Placement::in_slots(wording, chart.series[0], &rows.y, is_sorted));
    x.set_scale(&mut diagram.x);
    diagram.kind = match chart.kind {
        ChartKind::Line => DiagramKind::Line,
        ChartKind::Scatter => DiagramKind::Scatter,
        ChartKind::Bar if chart.stack => DiagramKind::StackedBars,
        ChartKind::Bar => DiagramKind::Bars,
        ChartKind::Heatmap if shows_words(&view.schema[chart.values[0]]) => DiagramKind::Words,
        ChartKind::Heatmap => DiagramKind::Shades,
    };

    // Series and panels keep an order that the user chose, by a sort or by how the grid was written.
    let is_given = |field: &usize| view.order == RowOrder::Grid && !view.schema[*field].is_worked_out();
    let is_chosen = |fields: &[usize]| is_sorted || fields.iter().all(is_given);
    let (facets, panel_of) = ordered(rows.facets.iter().map(from_ref), is_chosen(chart.facet.as_slice()));
    let panel_of = |row: usize| panel_of[usize::from(rows.groups[row].0)];
    let panel = |facet: &&[Value]| Panel { title: wording.panel_title(&facet[0]), ..Panel::default() };
    diagram.panels = facets.iter().map(panel).collect();

    if let Some(y) = &y {
        y.set_scale(&mut diagram.y);
        let (columns, lines) = (diagram.x.scale.slots(), diagram.y.scale.slots());
        check_counts(chart, [0, columns, lines, facets.len(), 0].map(|count| count as u64))?;
        let (words, entry_of) = ordered(rows.words.iter().map(from_ref), false);
        diagram.key = wording.heatmap_key(&words.concat());
        diagram.notes.extend(wording.line_notes());
        diagram.panels.iter_mut().for_each(|panel| panel.cells = vec![f64::NAN; columns * lines]);
        for (row, &cell) in rows.columns[0].1.iter().enumerate().filter(|(_, cell)| !cell.is_nan()) {
            let cell = if diagram.kind == DiagramKind::Words { entry_of[cell as usize] as f64 } else { cell };
            diagram.panels[panel_of(row)].cells[y.of_row(row) as usize * columns + x.of_row(row) as usize] = cell;
        }
    } else {
        let (groups, group_of) = ordered(rows.series.iter().map(Vec::as_slice), is_chosen(&chart.series));
        diagram.y.scale = Scale::Numbers { form: diagram.form, log: chart.log_y };
        diagram.key = wording.series_key(&groups);
        let count = diagram.key.entries.len();
        diagram.panels.iter_mut().for_each(|panel| panel.series.resize_with(count, Series::default));
        for (index, &field) in chart.values.iter().enumerate() {
            let column = |figure| rows.columns.iter().find(|own| Some(own.0) == view.schema.figure_of(field, figure));
            let simulated = column(Figure::Simulated).zip(column(Figure::Stderr));
            for (row, &y) in rows.columns[index].1.iter().enumerate() {
                let (x, group) = (x.of_row(row), group_of[usize::from(rows.groups[row].1)]);
                let series = &mut diagram.panels[panel_of(row)].series[group * chart.values.len() + index];
                series.points.push((x, y));
                let bar = simulated.map(|(means, stderrs)| ErrorBar { x, mean: means.1[row], stderr: stderrs.1[row] });
                series.simulated.extend(bar.filter(|bar| !(bar.mean + bar.stderr).is_nan()));
            }
        }
    }
    for series in diagram.panels.iter_mut().flat_map(|panel| &mut panel.series) {
        series.points.sort_by(|one, other| one.0.total_cmp(&other.0));
        series.simulated.sort_by(|one, other| one.x.total_cmp(&other.x));
        if chart.kind == ChartKind::Line && x.slots.is_some() {
            series.points = with_gaps_at_skipped_slots(&series.points);
        }
    }

    for line in &chart.lines {
        let (axis, placement) = if line.is_on_x { ("x", Some(&x)) } else { ("y", y.as_ref()) };
        let on_scale = Datum::of(&line.at).to_f64().filter(|&y| LeftOut::default().admits(y, chart.log_y));
        if let Some(at) = placement.map_or(on_scale, |placement| placement.of_value(&line.at)) {
            diagram.references.push(Reference { is_on_x: line.is_on_x, at, label: line.label.clone() });
        } else {
            let value = quoted(&line.at.to_string());
            remarks.push(format!("the {axis} axis has no place for {value}, so that reference line is left out"));
        }
    }
    Ok(())
}

/// Some sets of values in the order to draw them, and where each is in that order, by the order in which they came.
fn ordered<'a>(met: impl Iterator<Item = &'a [Value]> + Clone, keeps_order: bool) -> (Vec<&'a [Value]>, Vec<usize>) {
    let (mut sets, ranks) = (Vec::from_iter(met.clone()), |set: &'a [Value]| set.iter().map(natural_rank));
    if !keeps_order {
        sets.sort_by(|one, other| ranks(one).partial_cmp(ranks(other)).unwrap_or(Ordering::Equal));
    }
    let places = met.filter_map(|set| sets.iter().position(|own| *own == set)).collect();
    (sets, places)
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
    wording: &'a Wording<'a>,
    field: usize,
    positions: &'a Positions,
    /// `None` on a scale of numbers, which only the x axis may be.
    slots: Option<Slots>,
}

impl<'a> Placement<'a> {
    /// A slot for each value. The categories of a sorted table keep its order.
    fn in_slots(wording: &'a Wording, field: usize, positions: &'a Positions, is_sorted: bool) -> Self {
        Self { wording, field, positions, slots: Some(positions.slots(is_sorted)) }
    }

    /// On a scale of numbers if it can be. Words, `infinite` and a lone value take slots.
    fn on_scale(wording: &'a Wording, field: usize, positions: &'a Positions) -> Self {
        let (on_scale, Wording { view, chart, .. }) = (Self { wording, field, positions, slots: None }, wording);
        let (numbers, count) = (&positions.numbers, positions.kept.len());
        let is_spread = !numbers.iter().any(|own| own.is_nan()) && numbers.iter().any(|&own| own != numbers[0]);
        if is_spread && (chart.log_x || count > MOST_RENAMED_NUMBERS || !on_scale.has_own_names()) {
            return on_scale;
        }
        // A line through numbers runs from the least to the greatest, however the table is sorted.
        let is_sorted = view.order == RowOrder::Sorted && !view.schema[field].kind.is_numeric();
        Self::in_slots(wording, field, positions, is_sorted)
    }

    /// Whether readers know its numbers by other names, as they know a payout of 1.5 as 3:2.
    fn has_own_names(&self) -> bool {
        let Some(parameter) = self.wording.view.schema[self.field].parameter() else { return false };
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
        let (number, is_log) = (Datum::of(value).to_f64(), self.wording.chart.log_x);
        let Some(slots) = &self.slots else { return number.filter(|&at| LeftOut::default().admits(at, is_log)) };
        let holds = |&row: &u32| Datum::of(&self.positions.value(row)).is(value);
        if let Some(slot) = slots.first_rows.iter().position(holds) {
            return Some(slot as f64);
        }
        let (number, numbers) = (number?, self.rising_numbers()?);
        let before = numbers.windows(2).position(|pair| pair[0] <= number && number <= pair[1])?;
        Some(before as f64 + (number - numbers[before]) / (numbers[before + 1] - numbers[before]))
    }

    fn set_scale(&self, axis: &mut ChartAxis) {
        let form = self.wording.number_form(&[self.field]);
        let is_run = |all: &[f64]| all.len() > MOST_NAMED_NUMBERS || (has_even_steps(all) && !self.has_own_names());
        (axis.scale, axis.reads_down) = match (&self.slots, self.rising_numbers()) {
            (None, _) => (Scale::Numbers { form, log: self.wording.chart.log_x }, false),
            (_, Some(values)) if is_run(&values) => (Scale::Steps { values, form }, false),
            (Some(slots), numbers) => (Scale::Names(self.names(slots, form)), numbers.is_none()),
        };
    }

    fn names(&self, slots: &Slots, form: NumberForm) -> Vec<String> {
        let values = slots.first_rows.iter().map(|&row| self.positions.value(row));
        let names: Vec<String> = values.clone().map(|value| self.wording.label(self.field, &value)).collect();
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
