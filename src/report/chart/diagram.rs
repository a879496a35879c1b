//! What a chart shows, in words and numbers. It knows no table and no pixels.

use super::canvas::Rgb;
use crate::error::with_commas;
use crate::report::words;
use crate::value::digits;
use crate::value::style::{NumberFormat, NumberStyle};

pub(super) struct Diagram {
    pub(super) title: String,
    /// Paragraphs under the title: first the rules behind the figures, and then what else a reader must know.
    pub(super) notes: Vec<String>,
    pub(super) kind: DiagramKind,
    pub(super) x: ChartAxis,
    pub(super) y: ChartAxis,
    pub(super) key: Key,
    /// One for each value of `facet`, or else a single one with no title.
    pub(super) panels: Vec<Panel>,
    pub(super) references: Vec<Reference>,
    /// How the values of points, bars or cells are written.
    pub(super) form: NumberForm,
    /// How far those values reach, and a few among which is the longest to write. [`Self::measured`] finds both.
    pub(super) values: Extent,
    pub(super) longest_values: [f64; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DiagramKind {
    Line,
    Scatter,
    Bars,
    StackedBars,
    /// A heatmap of numbers.
    Shades,
    /// A heatmap of words. Each cell holds the index of an entry of the key.
    Words,
}

impl DiagramKind {
    pub(super) fn is_bars(self) -> bool {
        matches!(self, Self::Bars | Self::StackedBars)
    }

    pub(super) fn is_heatmap(self) -> bool {
        matches!(self, Self::Shades | Self::Words)
    }
}

pub(super) struct ChartAxis {
    pub(super) title: String,
    pub(super) scale: Scale,
    /// At the side of a chart, its first slot is at the top, as in a list. Otherwise it rises, as numbers do.
    pub(super) reads_down: bool,
    /// How far its positions reach, in all the panels, so that they can be compared. [`Diagram::measured`] finds it.
    pub(super) extent: Extent,
}

impl ChartAxis {
    pub(super) fn new(title: String, scale: Scale, reads_down: bool) -> Self {
        Self { title, scale, reads_down, extent: Extent::NOTHING }
    }

    pub(super) fn full_title(&self) -> String {
        match self.title.as_str() {
            title if !self.scale.is_log() => title.to_owned(),
            "" => "Log scale".to_owned(),
            title => format!("{title} (log scale)"),
        }
    }
}

/// How positions along an axis are to be read. On `Names` and `Steps`, the first slot is at 0, the next at 1, and so on.
pub(super) enum Scale {
    /// A position is the number itself.
    Numbers { form: NumberForm, log: bool },
    /// Categories, each of which needs its label.
    Names(Vec<String>),
    /// A run of rising numbers, a slot for each. A reader can tell the rest from a few labels.
    Steps { values: Vec<f64>, form: NumberForm },
}

impl Scale {
    /// How many slots there are, or 0 on a scale of plain numbers.
    pub(super) fn slots(&self) -> usize {
        match self {
            Self::Numbers { .. } => 0,
            Self::Names(names) => names.len(),
            Self::Steps { values, .. } => values.len(),
        }
    }

    pub(super) fn is_log(&self) -> bool {
        matches!(self, Self::Numbers { log: true, .. })
    }
}

/// What the colours stand for: series, or a heatmap's values.
#[derive(Default)]
pub(super) struct Key {
    pub(super) title: String,
    /// A lone series that the axis already names has an entry with no name.
    pub(super) entries: Vec<KeyEntry>,
}

pub(super) struct KeyEntry {
    pub(super) name: String,
    /// A letter or two, which a heatmap's cell shows if it has no room for the name.
    pub(super) code: String,
    /// What the name stands for, if it does not explain itself.
    pub(super) meaning: String,
    pub(super) colour: Colour,
}

#[derive(Clone, Copy)]
pub(super) enum Colour {
    /// The colour with this index in the palette.
    Nth(usize),
    /// A colour that has the same meaning in every chart.
    Reserved(Rgb),
}

#[derive(Default)]
pub(super) struct Panel {
    pub(super) title: String,
    /// One for each entry of the key. A heatmap has none.
    pub(super) series: Vec<Series>,
    /// A heatmap's cells, a row for each slot of `y`. An empty cell is NaN.
    pub(super) cells: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Series {
    /// As (x, y), by rising x. A y of NaN is a gap, which breaks a line.
    pub(super) points: Vec<(f64, f64)>,
    /// By rising x.
    pub(super) simulated: Vec<ErrorBar>,
}

impl Series {
    /// The points that have a value.
    pub(super) fn present(&self) -> impl Iterator<Item = (f64, f64)> {
        self.points.iter().copied().filter(|(_, y)| !y.is_nan())
    }

    pub(super) fn simulated_at(&self, x: f64) -> Option<ErrorBar> {
        Some(self.simulated[self.simulated.binary_search_by(|bar| bar.x.total_cmp(&x)).ok()?])
    }
}

/// A simulated figure, and how far it may be from the truth.
#[derive(Clone, Copy)]
pub(super) struct ErrorBar {
    pub(super) x: f64,
    pub(super) mean: f64,
    pub(super) stderr: f64,
}

impl ErrorBar {
    /// How many standard errors a bar reaches each way.
    pub(super) const REACH: f64 = 2.0;

    /// Its lower end, its middle and its upper end.
    pub(super) fn heights(self) -> [f64; 3] {
        [-Self::REACH, 0.0, Self::REACH].map(|errors| self.mean + errors * self.stderr)
    }
}

/// A line across every panel, at a position on one axis.
pub(super) struct Reference {
    pub(super) is_on_x: bool,
    pub(super) at: f64,
    pub(super) label: String,
}

/// The running totals of the stacked bars. Values below zero are stacked downwards, apart from the rest.
#[derive(Default)]
pub(super) struct Stacks(Vec<[f64; 2]>);

impl Stacks {
    /// Puts a value on the stack in a slot, and gives where its bar starts.
    pub(super) fn add(&mut self, slot: f64, value: f64) -> f64 {
        self.0.resize(self.0.len().max(slot as usize + 1), [0.0; 2]);
        let total = &mut self.0[slot as usize][usize::from(value < 0.0)];
        std::mem::replace(total, *total + value)
    }
}

impl Diagram {
    pub(super) fn all_series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    pub(super) fn is_simulated(&self) -> bool {
        self.all_series().any(|series| !series.simulated.is_empty())
    }

    pub(super) fn bars_in_a_slot(&self) -> usize {
        if self.kind == DiagramKind::StackedBars { 1 } else { self.key.entries.len() }
    }

    /// The forms that figures on bars or in cells may take: three digits, and then two. Very large or small values
    /// have none.
    pub(super) fn figure_forms(&self) -> impl Iterator<Item = NumberForm> {
        let size = self.values.size();
        let is_whole = size == 0.0 || (self.values.all_whole && !self.form.percent);
        let form = self.form.down_to(if is_whole { 1.0 } else { size / 100.0 }, size);
        let shorter = |form: NumberForm| NumberForm { decimals: form.decimals.map(|count| count.max(1) - 1), ..form };
        form.into_iter().chain(form.map(shorter))
    }

    /// Finds how far the numbers reach, once they are all in.
    pub(super) fn measured(mut self) -> Self {
        let (mut x, mut y, mut values, mut uncertain) =
            (Extent::NOTHING, Extent::NOTHING, Extent::NOTHING, Extent::NOTHING);
        let is_log = self.y.scale.is_log();
        let mut add_value = |value: f64| {
            values.add(value);
            if value > 0.0 && value < 1.0 {
                uncertain.add(value);
            }
        };
        for panel in &self.panels {
            let mut stacks = Stacks::default();
            for series in &panel.series {
                for &(at, value) in &series.points {
                    let is_stacked = self.kind == DiagramKind::StackedBars && !value.is_nan();
                    let start = if is_stacked { stacks.add(at, value) } else { 0.0 };
                    x.add(at);
                    y.add(start + value);
                    add_value(value);
                    if let Some(bar) = series.simulated_at(at) {
                        bar.heights()
                            .into_iter()
                            .filter(|&end| !is_log || end > 0.0)
                            .for_each(|end| y.add(start + end));
                    }
                }
                // Rows of a scatter plot may share an x, and the search above finds only one of them.
                let ends = series.simulated.iter().flat_map(|bar| bar.heights());
                ends.filter(|&end| !is_log || end > 0.0).for_each(|end| y.add(end));
            }
            panel.cells.iter().copied().for_each(&mut add_value);
        }
        self.references.iter().for_each(|line| if line.is_on_x { x.add(line.at) } else { y.add(line.at) });
        // A bar's length is its value. A line that comes near zero also reads better with zero in view.
        if self.kind.is_bars() || (!is_log && y.least > 0.0 && y.least < 0.3 * y.most) {
            y.add(0.0);
        }
        [self.x.extent, self.y.extent, self.values] = [x, y, values].map(Extent::or_one);
        // Those nearest to 0 and 1 may be written with a `<` or a `>`.
        let Extent { least, most, .. } = if uncertain.least <= uncertain.most { uncertain } else { self.values };
        self.longest_values = [self.values.least, self.values.most, least, most];
        self
    }
}

/// How far some numbers reach.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) least: f64,
    pub(super) most: f64,
    pub(super) all_whole: bool,
}

impl Extent {
    pub(super) const NOTHING: Self = Self { least: f64::INFINITY, most: f64::NEG_INFINITY, all_whole: true };

    /// NaN, which stands for an empty value, is passed over.
    fn add(&mut self, value: f64) {
        (self.least, self.most) = (self.least.min(value), self.most.max(value));
        self.all_whole = self.all_whole && (value.is_nan() || value.fract() == 0.0);
    }

    /// With no values, it reaches from 1 to 1, which any scale can show.
    fn or_one(self) -> Self {
        if self.least > self.most { Self { least: 1.0, most: 1.0, ..self } } else { self }
    }

    /// Its ends, moved apart if they are too close to tell apart.
    pub(super) fn widened(self) -> (f64, f64) {
        match self.size() {
            ..1e-290 => (0.0, 1.0),
            size if self.most - self.least > 1e-9 * size => (self.least, self.most),
            size => (self.least - 0.05 * size, self.most + 0.05 * size),
        }
    }

    fn size(self) -> f64 {
        self.least.abs().max(self.most.abs())
    }
}

/// How a set of numbers is written, so that they all have one form.
#[derive(Clone, Copy)]
pub(super) struct NumberForm {
    /// `None` writes each number as briefly as it can be.
    pub(super) decimals: Option<usize>,
    pub(super) percent: bool,
    /// The decimal mark.
    pub(super) mark: u8,
}

impl NumberForm {
    /// With enough decimals to show the first digit of `least`, unless numbers up to `size` would then be too long.
    pub(super) fn down_to(self, least: f64, size: f64) -> Option<Self> {
        let decimals = -libm::log10(if self.percent { 100.0 * least } else { least }).floor();
        (decimals < 9.0 && size < 1e12).then_some(Self { decimals: Some(decimals as usize), ..self })
    }

    pub(super) fn write(self, value: f64) -> String {
        let (mut bytes, shift) = (Vec::new(), if self.percent { 2 } else { 0 });
        match self.decimals {
            Some(decimals) => digits::write_fixed(&mut bytes, value, decimals, shift, b'.'),
            None => digits::write_significant(&mut bytes, value, shift, b'.'),
        }
        self.typeset(&String::from_utf8_lossy(&bytes)) + if self.percent { "%" } else { "" }
    }

    /// A value on a bar or in a cell, where a rare outcome must not read as an impossible one.
    pub(super) fn figure(self, value: f64) -> String {
        let format = if self.percent { NumberFormat::Percent } else { NumberFormat::Number };
        self.typeset(&words::chance(NumberStyle { format, decimals: self.decimals }, value))
    }

    /// A number on its own, to four significant digits.
    pub(super) fn rounded(self, value: f64) -> String {
        let is_whole = value.fract() == 0.0 && value.abs() < 1e12;
        self.write(if is_whole { value } else { format!("{value:.3e}").parse().unwrap_or(value) })
    }

    /// Gives plain digits their minus sign and their decimal mark, and groups those of a large whole number.
    fn typeset(self, plain: &str) -> String {
        let grouped = match plain.trim_start_matches('-').parse::<u64>() {
            Ok(whole @ 10_000..) => &plain.replace(&whole.to_string(), &with_commas(whole)),
            _ => plain,
        };
        let text = grouped.replace('-', "−");
        // Where a comma is the decimal mark, a thin space parts the thousands.
        if self.mark == b',' { text.replace(',', "\u{202f}").replace('.', ",") } else { text }
    }
}
