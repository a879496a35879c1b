//! Says in words what a diagram shows, for readers who cannot see it.

use super::diagram::{ChartAxis, Diagram, DiagramKind, Scale};

/// A list names this many things, and counts the rest.
const MOST_LISTED: usize = 8;

/// The most characters of any one name.
const LONGEST_NAME: usize = 120;

/// A value, and where in the diagram it is.
#[derive(Clone, Copy)]
struct Found {
    value: f64,
    panel: usize,
    x: f64,
    /// The index of its series, or of its row in a heatmap.
    group: usize,
}

pub(super) fn describe(diagram: &Diagram) -> String {
    let Some(kind) = kind_in_words(diagram) else { return "An empty chart: there are no values to draw.".to_owned() };
    let mut sentences = vec![kind];
    let names: Vec<&str> = diagram.key.entries.iter().map(|entry| entry.name.as_str()).collect();
    if diagram.kind == DiagramKind::Words {
        sentences.push(format!("Cells: {}.", list(&word_counts(diagram))));
    } else if names.len() > 1 {
        let by =
            if diagram.key.title.is_empty() { String::new() } else { format!(", by {}", short(&diagram.key.title)) };
        sentences.push(format!("{} series{by}: {}.", names.len(), list(&names)));
    }
    if diagram.panels.len() > 1 {
        let titles: Vec<&str> = diagram.panels.iter().map(|panel| panel.title.as_str()).collect();
        sentences.push(format!("{} panels: {}.", titles.len(), list(&titles)));
    }
    sentences.extend(extremes(diagram).filter(|_| diagram.kind != DiagramKind::Words));
    if diagram.is_simulated() {
        sentences.push("Simulated figures are marked with error bars.".to_owned());
    }
    for line in &diagram.references {
        let label = if line.label.is_empty() { String::new() } else { format!(": {}", short(&line.label)) };
        let axis = if line.is_on_x { &diagram.x } else { &diagram.y };
        if axis.scale.slots() == 0 || line.at.fract() == 0.0 {
            sentences.push(format!("A line marks {}{label}.", position(axis, line.at)));
        }
    }
    sentences.extend(diagram.notes.iter().map(|note| format!("{}.", note.trim_end_matches('.'))));
    sentences.join(" ")
}

/// The first sentence, or `None` if nothing is drawn.
fn kind_in_words(diagram: &Diagram) -> Option<String> {
    values(diagram).next()?;
    let (x, y) = (axis_in_words(&diagram.x), axis_in_words(&diagram.y));
    let (kind, of, by) = match diagram.kind {
        DiagramKind::Line => ("Line chart", y, vec![x]),
        DiagramKind::Scatter => ("Scatter plot", y, vec![x]),
        DiagramKind::Bars => ("Bar chart", y, vec![x]),
        DiagramKind::StackedBars => ("Stacked bar chart", y, vec![x]),
        DiagramKind::Shades | DiagramKind::Words => ("Heatmap", short(&diagram.key.title), vec![x, y]),
    };
    // The user may have left an axis without a title.
    let by: Vec<String> = by.into_iter().filter(|title| !title.is_empty()).collect();
    let after = |word: &str, titles: &str| if titles.is_empty() { String::new() } else { format!(" {word} {titles}") };
    Some(format!("{kind}{}{}.", after("of", &of), after("by", &by.join(" and "))))
}

fn axis_in_words(axis: &ChartAxis) -> String {
    short(&axis.title) + if axis.scale.is_log() && !axis.title.is_empty() { " (log scale)" } else { "" }
}

fn values(diagram: &Diagram) -> impl Iterator<Item = Found> {
    let columns = diagram.x.scale.slots();
    let in_panels = diagram.panels.iter().enumerate().flat_map(move |(panel, contents)| {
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

fn extremes(diagram: &Diagram) -> Option<String> {
    let lowest = values(diagram).reduce(|lowest, found| if found.value < lowest.value { found } else { lowest })?;
    let highest = values(diagram).reduce(|highest, found| if found.value > highest.value { found } else { highest })?;
    let [low, high] = [lowest, highest].map(|found| diagram.form.rounded(found.value));
    Some(if lowest.value == highest.value {
        format!("Every value is {low}.")
    } else {
        format!(
            "The lowest value is {low} ({}), and the highest is {high} ({}).",
            place(diagram, lowest),
            place(diagram, highest)
        )
    })
}

fn place(diagram: &Diagram, found: Found) -> String {
    let on_axis = |axis: &ChartAxis, at: f64| format!("{} {}", short(&axis.title), position(axis, at));
    let mut parts = vec![on_axis(&diagram.x, found.x)];
    if diagram.kind.is_heatmap() {
        parts.push(on_axis(&diagram.y, found.group as f64));
    } else if diagram.key.entries.len() > 1 {
        parts.push(format!("{} {}", short(&diagram.key.title), short(&diagram.key.entries[found.group].name)));
    }
    if diagram.panels.len() > 1 {
        parts.push(short(&diagram.panels[found.panel].title));
    }
    parts.iter().map(|part| part.trim()).collect::<Vec<_>>().join("; ")
}

fn position(axis: &ChartAxis, at: f64) -> String {
    match &axis.scale {
        Scale::Numbers { form, .. } => form.rounded(at),
        Scale::Names(names) => short(&names[at as usize]),
        Scale::Steps { values, form } => form.write(values[at as usize]),
    }
}

fn word_counts(diagram: &Diagram) -> Vec<String> {
    let mut counts = vec![0_u64; diagram.key.entries.len()];
    values(diagram).for_each(|found| counts[found.value as usize] += 1);
    let names =
        diagram.key.entries.iter().map(|entry| if entry.meaning.is_empty() { &entry.name } else { &entry.meaning });
    names.zip(counts).map(|(name, count)| format!("{} in {count}", short(name))).collect()
}

fn list(names: &[impl AsRef<str>]) -> String {
    let mut listed: Vec<String> = names.iter().take(MOST_LISTED).map(|name| short(name.as_ref())).collect();
    if names.len() > MOST_LISTED {
        listed.push(format!("and {} more", names.len() - MOST_LISTED));
    }
    listed.join("; ")
}

fn short(name: &str) -> String {
    name.char_indices().nth(LONGEST_NAME).map_or_else(|| name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}
