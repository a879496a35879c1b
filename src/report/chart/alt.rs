//! Says in words what a figure shows, for readers who cannot see it.

use super::figure::{Axis, Figure, Kind, Scale};
use super::numbers::{NumberForm, rounded};

/// A list names this many things, and counts the rest.
const MOST_LISTED: usize = 8;

/// The most characters of any one name.
const LONGEST_NAME: usize = 120;

/// A value, and where in the figure it is.
#[derive(Clone, Copy)]
struct Found {
    value: f64,
    panel: usize,
    x: f64,
    /// The index of its series, or of its row in a heatmap.
    group: usize,
}

pub(super) fn describe(figure: &Figure) -> String {
    let Some(kind) = kind_in_words(figure) else { return "An empty chart: there are no values to draw.".to_owned() };
    let mut sentences = vec![kind];
    let names: Vec<&str> = figure.key.entries.iter().map(|entry| entry.name.as_str()).collect();
    if figure.kind == Kind::Words {
        sentences
            .push(format!("Cells: {}.", list(&word_counts(figure).iter().map(String::as_str).collect::<Vec<_>>())));
    } else if names.len() > 1 {
        let by = if figure.key.title.is_empty() { String::new() } else { format!(", by {}", short(&figure.key.title)) };
        sentences.push(format!("{} series{by}: {}.", names.len(), list(&names)));
    }
    if figure.panels.len() > 1 {
        let titles: Vec<&str> = figure.panels.iter().map(|panel| panel.title.as_str()).collect();
        sentences.push(format!("{} panels: {}.", titles.len(), list(&titles)));
    }
    sentences.extend(extremes(figure).filter(|_| figure.kind != Kind::Words));
    if figure.is_simulated() {
        sentences.push("Simulated figures are marked with error bars.".to_owned());
    }
    for line in &figure.references {
        let label = if line.label.is_empty() { String::new() } else { format!(": {}", short(&line.label)) };
        let axis = if line.is_on_x { &figure.x } else { &figure.y };
        if axis.scale.slots() == 0 || line.at.fract() == 0.0 {
            sentences.push(format!("A line marks {}{label}.", position(axis, line.at)));
        }
    }
    sentences.join(" ")
}

/// The first sentence, or `None` if nothing is drawn.
fn kind_in_words(figure: &Figure) -> Option<String> {
    values(figure).next()?;
    let (x, y) = (axis_in_words(&figure.x), axis_in_words(&figure.y));
    Some(match figure.kind {
        Kind::Line => format!("Line chart of {y} by {x}."),
        Kind::Scatter => format!("Scatter plot of {y} by {x}."),
        Kind::Bars => format!("Bar chart of {y} by {x}."),
        Kind::StackedBars => format!("Stacked bar chart of {y} by {x}."),
        Kind::Shades { .. } | Kind::Words => format!("Heatmap of {} by {x} and {y}.", short(&figure.key.title)),
    })
}

fn axis_in_words(axis: &Axis) -> String {
    short(&axis.title) + if axis.scale.is_log() { " (log scale)" } else { "" }
}

fn values(figure: &Figure) -> impl Iterator<Item = Found> {
    let columns = figure.x.scale.slots();
    let in_panels = figure.panels.iter().enumerate().flat_map(move |(panel, contents)| {
        let points = contents.series.iter().enumerate().flat_map(move |(group, series)| {
            series.points.iter().map(move |&(x, value)| Found { value, panel, x, group })
        });
        let cell = move |(index, &value): (usize, &f64)| Found {
            value,
            panel,
            x: (index % columns) as f64,
            group: index / columns,
        };
        points.chain(contents.cells.iter().enumerate().map(cell))
    });
    in_panels.filter(|found| !found.value.is_nan())
}

fn extremes(figure: &Figure) -> Option<String> {
    let lowest = values(figure).reduce(|lowest, found| if found.value < lowest.value { found } else { lowest })?;
    let highest = values(figure).reduce(|highest, found| if found.value > highest.value { found } else { highest })?;
    let percent = if let Kind::Shades { percent } = figure.kind { percent } else { figure.y.scale.is_percent() };
    let [low, high] = [lowest, highest].map(|found| rounded(found.value, percent));
    Some(if lowest.value == highest.value {
        format!("Every value is {low}.")
    } else {
        format!(
            "The lowest value is {low} ({}), and the highest is {high} ({}).",
            place(figure, lowest),
            place(figure, highest)
        )
    })
}

fn place(figure: &Figure, found: Found) -> String {
    let on_axis = |axis: &Axis, at: f64| format!("{} {}", short(&axis.title), position(axis, at));
    let mut parts = vec![on_axis(&figure.x, found.x)];
    if figure.kind.is_heatmap() {
        parts.push(on_axis(&figure.y, found.group as f64));
    } else if figure.key.entries.len() > 1 {
        parts.push(format!("{} {}", short(&figure.key.title), short(&figure.key.entries[found.group].name)));
    }
    if figure.panels.len() > 1 {
        parts.push(short(&figure.panels[found.panel].title));
    }
    parts.iter().map(|part| part.trim()).collect::<Vec<_>>().join("; ")
}

fn position(axis: &Axis, at: f64) -> String {
    match &axis.scale {
        Scale::Numbers { percent, .. } => rounded(at, *percent),
        Scale::Names(names) => short(&names[at as usize]),
        Scale::Steps { values, percent } => NumberForm::brief(*percent).write(values[at as usize]),
    }
}

fn word_counts(figure: &Figure) -> Vec<String> {
    let mut counts = vec![0_u64; figure.key.entries.len()];
    figure.all_cells().for_each(|cell| counts[cell as usize] += 1);
    let names =
        figure.key.entries.iter().map(|entry| if entry.meaning.is_empty() { &entry.name } else { &entry.meaning });
    names.zip(counts).map(|(name, count)| format!("{} in {count}", short(name))).collect()
}

fn list(names: &[&str]) -> String {
    let mut listed: Vec<String> = names.iter().take(MOST_LISTED).map(|name| short(name)).collect();
    if names.len() > MOST_LISTED {
        listed.push(format!("and {} more", names.len() - MOST_LISTED));
    }
    listed.join("; ")
}

fn short(name: &str) -> String {
    name.char_indices().nth(LONGEST_NAME).map_or_else(|| name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}
