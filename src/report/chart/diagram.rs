//! What a chart shows, in words and numbers. It knows no table and no pixels.

use super::canvas::Rgb;
use crate::batch::Datum;
use crate::error::with_commas;
use crate::report::words;
use crate::value::style::{NumberFormat, NumberStyle};

/// A text alternative names this many things of a list, and has this many characters of any one name.
const MOST_LISTED: usize = 8;
const LONGEST_NAME: usize = 120;

#[derive(Default)]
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

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum DiagramKind {
    Line,
    #[default]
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

#[derive(Default)]
pub(super) struct ChartAxis {
    pub(super) title: String,
    pub(super) scale: Scale,
    /// At the side of a chart, its first slot is at the top, as in a list. Otherwise it rises, as numbers do.
    pub(super) reads_down: bool,
    /// How far its positions reach, in all the panels, so that they can be compared. [`Diagram::measured`] finds it.
    pub(super) extent: Extent,
}

impl ChartAxis {
    /// A position as it is read.
    fn in_words(&self, at: f64) -> String {
        match &self.scale {
            Scale::Numbers { form, .. } => form.rounded(at),
            Scale::Names(names) => names[at as usize].clone(),
            Scale::Steps { values, form } => form.write(values[at as usize]),
        }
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

impl Default for Scale {
    fn default() -> Self {
        Self::Names(vec![String::new()])
    }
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
        let is_whole = size == 0.0 || (self.values.all_whole && !self.form.is_percent());
        let form = self.form.down_to(if is_whole { 1.0 } else { size / 100.0 }, size);
        let shorter = |mut form: NumberForm| {
            form.style.decimals = form.style.decimals.map(|count| count.saturating_sub(1));
            form
        };
        form.into_iter().chain(form.map(shorter))
    }

    /// Each value, with its panel, its x, and its series or its row of a heatmap.
    fn each_value(&self) -> impl Iterator<Item = (f64, &Panel, f64, usize)> {
        let columns = self.x.scale.slots();
        self.panels.iter().flat_map(move |panel| {
            let series = panel.series.iter().enumerate();
            let points = series.flat_map(move |(group, own)| own.present().map(move |(x, y)| (y, panel, x, group)));
            let cells = panel.cells.iter().enumerate().filter(|(_, cell)| !cell.is_nan());
            points.chain(cells.map(move |(at, &cell)| (cell, panel, (at % columns) as f64, at / columns)))
        })
    }

    /// Finds how far the numbers reach, once they are all in.
    pub(super) fn measured(mut self) -> Self {
        let ([mut x, mut y, mut values, mut uncertain], is_log) = ([Extent::default(); 4], self.y.scale.is_log());
        self.each_value().for_each(|(value, ..)| {
            values.add(value);
            uncertain.add(if value > 0.0 && value < 1.0 { value } else { f64::NAN });
        });
        for panel in &self.panels {
            let mut stacks = Stacks::default();
            for &(at, value) in panel.series.iter().flat_map(|series| &series.points) {
                let is_stacked = self.kind == DiagramKind::StackedBars && !value.is_nan();
                x.add(at);
                y.add(value + if is_stacked { stacks.add(at, value) } else { 0.0 });
            }
        }
        let bar_ends = self.all_series().flat_map(|series| &series.simulated).flat_map(|bar| bar.heights());
        bar_ends.filter(|&end| !is_log || end > 0.0).for_each(|end| y.add(end));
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

    /// What it shows, for readers who cannot see it.
    pub(super) fn in_words(&self) -> String {
        let Self { kind, x, y, key, panels, .. } = self;
        let least = self.each_value().find(|found| found.0 == self.values.least);
        let Some(extremes) = least.zip(self.each_value().find(|found| found.0 == self.values.most)) else {
            return "An empty chart: there are no values to draw.".to_owned();
        };
        // The user may have left an axis without a title.
        let listed = |before: &str, names: &[&String], between: &str| {
            let names = names.iter().filter(|name| !name.is_empty()).map(|name| words::shortened(name, LONGEST_NAME));
            let shown = names.clone().take(MOST_LISTED).reduce(|list, name| list + between + &name);
            let rest = if names.count() > MOST_LISTED { "; and more" } else { "" };
            shown.map_or(String::new(), |shown| format!("{before}{shown}{rest}"))
        };
        let (x_title, y_title) = (&x.full_title(), &y.full_title());
        let (name, of, by): (_, _, &[_]) = match kind {
            DiagramKind::Line => ("Line chart", y_title, &[x_title]),
            DiagramKind::Scatter => ("Scatter plot", y_title, &[x_title]),
            DiagramKind::Bars => ("Bar chart", y_title, &[x_title]),
            DiagramKind::StackedBars => ("Stacked bar chart", y_title, &[x_title]),
            DiagramKind::Shades | DiagramKind::Words => ("Heatmap", &key.title, &[x_title, y_title]),
        };
        let entries: Vec<_> =
            key.entries.iter().map(|own| if own.meaning.is_empty() { &own.name } else { &own.meaning }).collect();
        let mut sentences = vec![
            format!("{name}{}{}", listed(" of ", &[of], ""), listed(" by ", by, " and ")),
            listed(&format!("Key{}: ", listed(", by ", &[&key.title], "")), &entries, "; "),
            listed("Panels: ", &panels.iter().map(|panel| &panel.title).collect::<Vec<_>>(), "; "),
        ];
        let [low, high] = <[_; 2]>::from(extremes).map(|(value, panel, at, group)| {
            let group = if kind.is_heatmap() {
                format!("{} {}", y.title, y.in_words(group as f64))
            } else {
                entries[group].clone()
            };
            let place = listed("", &[&format!("{} {}", x.title, x.in_words(at)), &group, &panel.title], "; ");
            format!("{} ({})", self.form.rounded(value), place.trim())
        });
        sentences.extend(
            (*kind != DiagramKind::Words).then(|| format!("The lowest value is {low}, and the highest is {high}")),
        );
        sentences.extend(self.is_simulated().then(|| "Simulated figures are marked with error bars".to_owned()));
        sentences.push(listed(
            "Lines mark: ",
            &self.references.iter().map(|line| &line.label).collect::<Vec<_>>(),
            "; ",
        ));
        let sentences = sentences.iter().chain(&self.notes).filter(|sentence| !sentence.is_empty());
        sentences.map(|sentence| format!("{}.", sentence.trim_end_matches('.'))).collect::<Vec<_>>().join(" ")
    }
}

/// How far some numbers reach.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) least: f64,
    pub(super) most: f64,
    pub(super) all_whole: bool,
}

impl Default for Extent {
    fn default() -> Self {
        Self { least: f64::INFINITY, most: f64::NEG_INFINITY, all_whole: true }
    }
}

impl Extent {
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
#[derive(Clone, Copy, Default)]
pub(super) struct NumberForm {
    /// Plain or as a percentage. With no `decimals`, each number is as brief as it can be.
    pub(super) style: NumberStyle,
    /// The decimal mark.
    pub(super) mark: u8,
}

impl NumberForm {
    pub(super) fn is_percent(self) -> bool {
        self.style.format == NumberFormat::Percent
    }

    /// With enough decimals to show the first digit of `least`, unless numbers up to `size` would then be too long.
    pub(super) fn down_to(mut self, least: f64, size: f64) -> Option<Self> {
        let decimals = -libm::log10(if self.is_percent() { 100.0 * least } else { least }).floor();
        self.style.decimals = Some(decimals as usize);
        (decimals < 9.0 && size < 1e12).then_some(self)
    }

    pub(super) fn write(self, value: f64) -> String {
        self.typeset(&Datum::Real(value).text(self.style))
    }

    /// A value on a bar or in a cell, where a rare outcome must not read as an impossible one.
    pub(super) fn figure(self, value: f64) -> String {
        self.typeset(&words::chance(self.style, value))
    }

    /// A number on its own, to four significant digits.
    pub(super) fn rounded(self, value: f64) -> String {
        let is_whole = value.fract() == 0.0 && value.abs() < 1e12;
        self.write(if is_whole { value } else { format!("{value:.3e}").parse().unwrap_or(value) })
    }

    /// Gives plain digits their minus sign and their decimal mark, and groups those of a large whole number.
    fn typeset(self, plain: &str) -> String {
        let grouped = match plain.trim_matches(['-', '%']).parse::<u64>() {
            Ok(whole @ 10_000..) => &plain.replace(&whole.to_string(), &with_commas(whole)),
            _ => plain,
        };
        let text = grouped.replace('-', "−");
        // Where a comma is the decimal mark, a thin space parts the thousands.
        if self.mark == b',' { text.replace(',', "\u{202f}").replace('.', ",") } else { text }
    }
}
