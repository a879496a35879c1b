//! What a chart shows, in words and numbers. It knows no table and no pixels.

/// A formula can give numbers so large that the distance between two would overflow, so axes stop here.
pub(super) const LARGEST_DRAWN: f64 = 1e300;

pub(super) struct Diagram {
    pub(super) title: String,
    /// What holds for every point, such as the rules of the game.
    pub(super) subtitle: String,
    pub(super) kind: DiagramKind,
    pub(super) x: ChartAxis,
    pub(super) y: ChartAxis,
    pub(super) key: Key,
    /// One for each value of `facet`, or else a single one with no title.
    pub(super) panels: Vec<Panel>,
    pub(super) references: Vec<Reference>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DiagramKind {
    Line,
    Scatter,
    Bars,
    StackedBars,
    /// A heatmap of numbers.
    Shades {
        percent: bool,
    },
    /// A heatmap of words. Each cell holds the index of an entry of the key.
    Words,
}

impl DiagramKind {
    pub(super) fn is_bars(self) -> bool {
        matches!(self, Self::Bars | Self::StackedBars)
    }

    pub(super) fn is_heatmap(self) -> bool {
        matches!(self, Self::Shades { .. } | Self::Words)
    }
}

pub(super) struct ChartAxis {
    pub(super) title: String,
    pub(super) scale: Scale,
    /// At the side of a chart, its first slot is at the top, as in a list. Otherwise it rises, as numbers do.
    pub(super) reads_down: bool,
}

/// How positions along an axis are to be read. On `Names` and `Steps`, the first slot is at 0, the next at 1, and so on.
pub(super) enum Scale {
    /// A position is the number itself.
    Numbers { percent: bool, log: bool },
    /// Categories, each of which needs its label.
    Names(Vec<String>),
    /// A run of rising numbers, a slot for each. A reader can tell the rest from a few labels.
    Steps { values: Vec<f64>, percent: bool },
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

    pub(super) fn is_percent(&self) -> bool {
        matches!(self, Self::Numbers { percent: true, .. } | Self::Steps { percent: true, .. })
    }

    pub(super) fn is_log(&self) -> bool {
        matches!(self, Self::Numbers { log: true, .. })
    }
}

/// What the colours stand for: series, or a heatmap's values.
#[derive(Default)]
pub(super) struct Key {
    pub(super) title: String,
    /// Explains the entries, if they do not explain themselves.
    pub(super) note: String,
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Colour {
    /// The colour with this index in the palette.
    Nth(usize),
    /// A colour that has the same meaning in every chart.
    Reserved([u8; 3]),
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
    pub(super) fn present(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.points.iter().copied().filter(|(_, y)| !y.is_nan())
    }

    pub(super) fn simulated_at(&self, x: f64) -> Option<&ErrorBar> {
        let index = self.simulated.binary_search_by(|bar| bar.x.total_cmp(&x)).ok()?;
        Some(&self.simulated[index])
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

    pub(super) fn low(self) -> f64 {
        self.mean - Self::REACH * self.stderr
    }

    pub(super) fn high(self) -> f64 {
        self.mean + Self::REACH * self.stderr
    }
}

/// A line across every panel, at a position on one axis.
pub(super) struct Reference {
    pub(super) is_on_x: bool,
    pub(super) at: f64,
    pub(super) label: String,
}

impl Diagram {
    pub(super) fn all_series(&self) -> impl Iterator<Item = &Series> + Clone {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    pub(super) fn is_simulated(&self) -> bool {
        self.all_series().any(|series| !series.simulated.is_empty())
    }

    /// The cells of a heatmap that have a value.
    pub(super) fn all_cells(&self) -> impl Iterator<Item = f64> + Clone {
        self.panels.iter().flat_map(|panel| &panel.cells).copied().filter(|cell| !cell.is_nan())
    }
}
