//! What stands above the data: the title, the rules, any notes, and a legend or a bar of colours.

use super::axis::Unfitted;
use super::canvas::{Anchor, Area, Canvas};
use super::diagram::{Diagram, DiagramKind, ErrorBar, KeyEntry, Scale};
use super::plot::Markers;
use super::style::{FAINT_INK, MARKER_RADIUS, Pen, Theme, cell_colour, error_bar, shade};
use super::text::{Font, Text};

/// Something that has its place, and is drawn if this layout is chosen.
type Item<'a> = Box<dyn Fn(&mut Canvas) + 'a>;

pub(super) struct Masthead<'a> {
    diagram: &'a Diagram,
    theme: Theme<'a>,
    left: f64,
    width: f64,
    pub(super) items: Vec<Item<'a>>,
    /// Where the next thing can go.
    pub(super) bottom: f64,
    pub(super) has_cut_label: bool,
}

impl<'a> Masthead<'a> {
    pub(super) fn new(diagram: &'a Diagram, theme: Theme<'a>, picture_width: f64) -> Self {
        let (left, width) = (theme.margin, picture_width - 2.0 * theme.margin);
        let mut masthead = Self { diagram, theme, left, width, items: Vec::new(), bottom: left, has_cut_label: false };
        masthead.add_paragraph(&diagram.title, theme.title, 0.0, if theme.is_narrow { 8 } else { 4 });
        diagram.notes.iter().for_each(|note| masthead.add_note(note));
        match diagram.kind {
            DiagramKind::Shades => masthead.add_colour_bar(),
            _ => masthead.add_legend(),
        }
        masthead
    }

    pub(super) fn add_paragraph(&mut self, text: &str, font: Font<'a>, space_above: f64, most_lines: usize) {
        let text = font.wrap(text, self.width, most_lines);
        if !text.lines.is_empty() {
            self.bottom += space_above + text.height();
            self.add_text((self.left, self.bottom - text.height()), text);
        }
    }

    fn add_text(&mut self, (left, top): (f64, f64), text: Text<'a>) {
        let (anchor, x) =
            if text.is_right_to_left { (Anchor::End, left + text.width()) } else { (Anchor::Start, left) };
        self.items.push(Box::new(move |canvas| canvas.text(&text, anchor, (x, top + text.height() / 2.0), false)));
    }

    /// A note is never cut, since a rule that is lost changes what the figures mean. Its lines end between phrases
    /// where they can, so that "no" is not parted from "surrender".
    fn add_note(&mut self, note: &str) {
        let (font, mut line) = (self.theme.note, String::new());
        self.bottom += 0.4 * self.theme.gap;
        for phrase in note.split_inclusive(" · ") {
            if font.width(&format!("{line}{phrase}")) > self.width {
                self.add_paragraph(&std::mem::take(&mut line), font, 0.0, usize::MAX);
            }
            line += phrase;
        }
        self.add_paragraph(&line, font, 0.0, usize::MAX);
    }

    /// Entries follow the legend's title in one row if they can, and otherwise stand in columns under it.
    fn add_legend(&mut self) {
        let Self { diagram, theme, .. } = *self;
        let name = |entry: &KeyEntry| match (entry.name.as_str(), entry.meaning.as_str()) {
            ("", _) => "Calculated".to_owned(),
            (name, "") => name.to_owned(),
            (name, meaning) if name == entry.code => meaning.to_owned(),
            (name, meaning) => format!("{name}: {meaning}"),
        };
        let mut names: Vec<String> = diagram.key.entries.iter().map(name).collect();
        if diagram.is_simulated() {
            names.push(format!("Simulated, ± {} standard errors", ErrorBar::REACH));
        } else if diagram.key.entries.iter().all(|entry| entry.name.is_empty()) {
            return;
        }
        let font = theme.label;
        let swatch =
            theme.unit * if matches!(diagram.kind, DiagramKind::Line | DiagramKind::Words) { 46.0 } else { 26.0 };
        let (indent, spacing) = (swatch + 0.7 * theme.gap, 2.2 * theme.gap);
        let names = font.wrap_apart(&names, self.width - indent, 4);
        self.has_cut_label = names.iter().any(|name| name.is_cut);

        let title = if diagram.key.title.is_empty() { String::new() } else { format!("{}:", diagram.key.title) };
        let title_width = if title.is_empty() { 0.0 } else { font.width(&title) + 0.7 * spacing };
        let widths: Vec<f64> = names.iter().map(|name| indent + name.width() + spacing).collect();
        let (room, mut left, top) = (self.width + spacing, self.left, self.bottom + theme.gap);
        self.bottom = top;
        self.add_paragraph(&title, Font { colour: FAINT_INK, ..font }, 0.0, 3);
        if title_width + widths.iter().sum::<f64>() <= room {
            (left, self.bottom) = (left + title_width, top);
        }

        // The entries fill as many columns as fit, row by row.
        let columns_of = |count: usize| -> Vec<f64> {
            (0..count).map(|column| widths[column..].iter().step_by(count).copied().fold(0.0, f64::max)).collect()
        };
        let count = (2..=widths.len()).rev().find(|&count| columns_of(count).iter().sum::<f64>() <= room);
        let (columns, mut top) = (columns_of(count.unwrap_or(1)), self.bottom);
        for (index, name) in names.into_iter().enumerate() {
            if index % columns.len() == 0 {
                top = self.bottom;
            }
            let x = left + columns[..index % columns.len()].iter().sum::<f64>();
            self.bottom = self.bottom.max(top + name.height() + 0.35 * theme.gap);
            let area = Area::new((x, top), swatch, font.line_height());
            self.items.push(Box::new(move |canvas| draw_swatch(canvas, diagram, theme, area, index)));
            self.add_text((x + indent, top), name);
        }
    }

    fn add_colour_bar(&mut self) {
        let (diagram, theme, font) = (self.diagram, self.theme, self.theme.label);
        self.add_paragraph(&diagram.key.title, theme.axis_title, theme.gap, 3);
        let scale = Scale::Numbers { form: diagram.form, log: false };
        let length = (self.width - 2.0 * font.size).min(720.0 * theme.unit).max(1.0);
        let bar = Area::new((self.left, self.bottom + 0.4 * theme.gap), length, 20.0 * theme.unit);
        let (axis, top) = (Unfitted::new(&scale, diagram.values, font).at_bottom(length), bar.bottom + theme.tick);
        let ticks: Vec<f64> = axis.ticks.iter().map(|(at, _)| bar.left + axis.ruler.share(*at) * length).collect();
        for (x, (_, label)) in ticks.iter().zip(axis.ticks) {
            let half = label.width() / 2.0;
            let centre = (x.max(self.left + half).min(self.left + self.width - half), top + label.height() / 2.0);
            self.items.push(Box::new(move |canvas| canvas.text(&label, Anchor::Middle, centre, false)));
        }
        self.bottom = top + font.line_height();
        let ((least, most), strips) = (axis.ruler.ends, length.ceil().min(240.0));
        self.items.push(Box::new(move |canvas| {
            for strip in 0..strips as u32 {
                let [start, middle] = [0.0, 0.5].map(|part| (f64::from(strip) + part) / strips);
                // Each strip runs on under the next, so that no viewer of an SVG shows a seam.
                let rest = Area { left: bar.left + start * length, ..bar };
                canvas.fill(rest, shade(least + middle * (most - least), diagram.values));
            }
            ticks.iter().for_each(|&x| canvas.line(&[(x, bar.bottom), (x, top)], theme.hairline, FAINT_INK, &[]));
        }));
    }
}

/// The sample before a name in the legend: of the key's entry with this index, or else of a simulated figure.
fn draw_swatch(canvas: &mut Canvas, diagram: &Diagram, theme: Theme, area: Area, index: usize) {
    let ((x, y), unit, markers) = (area.centre(), theme.unit, Markers::of(diagram));
    let patch = Area::around((x, y), 26.0 * unit, 24.0 * unit);
    let Some(entry) = diagram.key.entries.get(index) else {
        return error_bar(canvas, [(x, patch.bottom), (x, y), (x, patch.top)], false, unit);
    };
    let pen = Pen::new(index, entry.colour, unit);
    match diagram.kind {
        DiagramKind::Line => {
            pen.stroke(canvas, &[(area.left + 2.0 * unit, y), (area.right, y)], markers.show(diagram));
            if markers != Markers::None {
                pen.mark(canvas, (x, y), MARKER_RADIUS, 1.0);
            }
        }
        DiagramKind::Scatter => pen.mark(canvas, (x, y), MARKER_RADIUS, 1.0),
        DiagramKind::Bars | DiagramKind::StackedBars => pen.fill(canvas, patch),
        DiagramKind::Words | DiagramKind::Shades => {
            canvas.fill(area, cell_colour(entry.colour));
            // Otherwise the code is said beside it.
            if entry.code != entry.name || !entry.meaning.is_empty() {
                canvas.text(
                    &theme.figure_on(cell_colour(entry.colour)).line(&entry.code),
                    Anchor::Middle,
                    (x, y),
                    false,
                );
            }
        }
    }
}
