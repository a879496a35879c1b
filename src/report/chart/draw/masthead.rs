//! What stands above the data: the title, the subtitle, and a legend or a bar of colours.

use plotters::style::text_anchor::HPos;

use super::axis::{Fitted, Unfitted};
use super::colours::FAINT_INK;
use super::extent::{Extent, Extents};
use super::heatmap;
use super::labels::{any_cut, wrap_apart};
use super::swatch::{Swatch, legend_entries};
use super::theme::Theme;
use crate::report::chart::diagram::{Diagram, DiagramKind, Scale};
use crate::report::chart::ink::{Area, Canvas, Font, Wrapped};

enum Item {
    Text(String, Font),
    Swatch(Swatch),
    ColourBar(Fitted, Extent),
}

pub(super) struct Masthead {
    theme: Theme,
    left: f64,
    width: f64,
    items: Vec<(Area, Item)>,
    /// Where the next thing can go.
    pub(super) bottom: f64,
    pub(super) has_cut_label: bool,
}

impl Masthead {
    pub(super) fn new(diagram: &Diagram, extents: &Extents, theme: Theme, picture_width: f64) -> Self {
        let (left, width) = (theme.margin(), picture_width - 2.0 * theme.margin());
        let mut masthead = Self { theme, left, width, items: Vec::new(), bottom: left, has_cut_label: false };
        let most_lines = if theme.is_narrow { 8 } else { 4 };
        masthead.add_paragraph(&diagram.title, theme.title(), 0.0, most_lines);
        masthead.add_paragraph(&diagram.subtitle, theme.note(), 0.4 * theme.gap(), most_lines);
        masthead.add_paragraph(&diagram.key.note, theme.note(), 0.4 * theme.gap(), most_lines);
        match diagram.kind {
            DiagramKind::Shades { percent } => masthead.add_colour_bar(&diagram.key.title, extents.values, percent),
            _ => masthead.add_legend(&diagram.key.title, &legend_entries(diagram, theme)),
        }
        masthead
    }

    pub(super) fn add_paragraph(&mut self, text: &str, font: Font, space_above: f64, most_lines: usize) {
        let wrapped = font.wrap(text, self.width, most_lines);
        if !wrapped.text.is_empty() {
            let top = self.bottom + space_above;
            self.bottom = top + wrapped.height;
            self.add_text(wrapped, font, self.left, top);
        }
    }

    fn add_text(&mut self, text: Wrapped, font: Font, left: f64, top: f64) {
        self.items.push((Area::new((left, top), text.width, text.height), Item::Text(text.text, font)));
    }

    /// Entries follow the legend's title in one row if they can, and otherwise stand in columns under it.
    fn add_legend(&mut self, title: &str, entries: &[(Swatch, String)]) {
        let Some((first_swatch, _)) = entries.first() else { return };
        let (theme, font) = (self.theme, self.theme.label());
        let swatch_width =
            theme.unit * if matches!(first_swatch, Swatch::Line { .. } | Swatch::Cell(..)) { 46.0 } else { 26.0 };
        let (indent, spacing) = (swatch_width + 0.7 * theme.gap(), 2.2 * theme.gap());
        let texts: Vec<&str> = entries.iter().map(|(_, name)| name.as_str()).collect();
        let names = wrap_apart(&texts, font, self.width - indent, 4);
        self.has_cut_label = any_cut(&names);

        let title = if title.is_empty() { String::new() } else { format!("{title}:") };
        let title_width = if title.is_empty() { 0.0 } else { font.unwrapped(&title).width + 0.7 * spacing };
        let widths: Vec<f64> = names.iter().map(|name| indent + name.width + spacing).collect();
        let room = self.width + spacing;
        let mut left = self.left;
        self.bottom += theme.gap();
        let top = self.bottom;
        self.add_paragraph(&title, theme.note(), 0.0, 3);
        if title_width + widths.iter().sum::<f64>() <= room {
            (left, self.bottom) = (left + title_width, top);
        }

        let column_widths = (1..=widths.len())
            .rev()
            .map(|count| column_widths(&widths, count))
            .find(|columns| columns.len() == 1 || columns.iter().sum::<f64>() <= room)
            .unwrap_or_default();
        for (row, names) in entries.chunks(column_widths.len()).zip(names.chunks(column_widths.len())) {
            let (mut x, top) = (left, self.bottom);
            for (((swatch, _), name), column_width) in row.iter().zip(names).zip(&column_widths) {
                self.items.push((Area::new((x, top), swatch_width, font.line_height()), Item::Swatch(swatch.clone())));
                self.add_text(name.clone(), font, x + indent, top);
                self.bottom = self.bottom.max(top + name.height + 0.35 * theme.gap());
                x += column_width;
            }
        }
    }

    fn add_colour_bar(&mut self, title: &str, extent: Extent, percent: bool) {
        let (theme, font) = (self.theme, self.theme.label());
        self.add_paragraph(title, theme.axis_title(), theme.gap(), 3);
        let scale = Scale::Numbers { percent, log: false };
        let length = (self.width - 2.0 * font.size).min(720.0 * theme.unit).max(1.0);
        let axis =
            Unfitted { scale: &scale, extent, font, room: (0.0, 0.0), slot: 0.0, least_slot: 0.0, most_depth: 0.0 };
        let bar = Area::new((self.left, self.bottom + 0.4 * theme.gap()), length, 20.0 * theme.unit);
        self.items.push((bar, Item::ColourBar(axis.at_bottom(length), extent)));
        self.bottom = bar.bottom + theme.tick() + font.line_height();
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        for (area, item) in &self.items {
            match item {
                Item::Text(text, font) => canvas.text(text, *font, HPos::Left, (area.left, area.centre().1)),
                Item::Swatch(swatch) => swatch.draw(canvas, *area, self.theme),
                Item::ColourBar(axis, extent) => self.draw_colour_bar(canvas, *area, axis, *extent),
            }
        }
    }

    fn draw_colour_bar(&self, canvas: &mut Canvas, bar: Area, axis: &Fitted, extent: Extent) {
        let (font, tick) = (self.theme.label(), self.theme.tick());
        let strips = bar.width().ceil().min(240.0);
        for strip in 0..strips as u32 {
            let [start, middle] = [0.0, 0.5].map(|part| (f64::from(strip) + part) / strips);
            // Each strip runs on under the next, so that no viewer of an SVG shows a seam.
            let rest = Area { left: bar.left + start * bar.width(), ..bar };
            canvas.fill(rest, heatmap::shade(axis.ruler.value_at(middle), extent));
        }
        for (at, label) in &axis.ruler.ticks {
            let (x, half) = (bar.left + axis.ruler.share(*at) * bar.width(), font.width(label) / 2.0);
            canvas.line(&[(x, bar.bottom), (x, bar.bottom + tick)], self.theme.hairline(), FAINT_INK);
            let centre = x.max(self.left + half).min(self.left + self.width - half);
            canvas.text(label, font, HPos::Center, (centre, bar.bottom + tick + font.line_height() / 2.0));
        }
    }
}

/// The widths of `count` columns that entries of these widths fill row by row.
fn column_widths(widths: &[f64], count: usize) -> Vec<f64> {
    (0..count).map(|column| widths[column..].iter().step_by(count).copied().fold(0.0, f64::max)).collect()
}
