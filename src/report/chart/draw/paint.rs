//! Draws a figure as it was laid out.

use plotters::style::text_anchor::HPos;

use super::extent::Extents;
use super::layout::Layout;
use super::plot::Plot;
use super::{bars, heatmap, lines, references};
use crate::report::chart::figure::{Figure, Kind};
use crate::report::chart::ink::{Canvas, Surface, TextSeen};

pub(crate) fn paint(surface: &mut dyn Surface, figure: &Figure, extents: &Extents, layout: &Layout) -> TextSeen {
    let mut seen = TextSeen::default();
    let mut canvas = Canvas::new(surface, layout.size(), &mut seen);
    layout.header.draw(&mut canvas);
    draw_axis_titles(&mut canvas, layout);
    for index in 0..figure.panels.len() {
        draw_panel(&mut canvas, figure, extents, layout, index);
    }
    drop(canvas);
    seen
}

/// All the panels share one title for each axis.
fn draw_axis_titles(canvas: &mut Canvas, layout: &Layout) {
    let (theme, panels) = (layout.format.theme, &layout.panels);
    let (first, last_in_row, last) = (panels[0].1, panels[layout.format.columns - 1].1, panels[panels.len() - 1].1);
    let under_labels = last.bottom + 2.0 * theme.tick() + layout.bottom.depth + 0.7 * theme.gap();
    let centre = (first.left.midpoint(last_in_row.right), under_labels + layout.bottom_title.height / 2.0);
    canvas.text(&layout.bottom_title.text, theme.axis_title(), HPos::Center, centre);
    let centre = (theme.margin() + layout.side_title.height / 2.0, first.top.midpoint(last.bottom));
    canvas.upright_text(&layout.side_title.text, theme.axis_title(), centre);
}

fn draw_panel(canvas: &mut Canvas, figure: &Figure, extents: &Extents, layout: &Layout, index: usize) {
    let (format, panel, (title, area)) = (layout.format, &figure.panels[index], &layout.panels[index]);
    let theme = format.theme;
    let plot = Plot { area: *area, bottom: &layout.bottom, side: &layout.side, is_turned: format.is_turned, theme };
    canvas.text(&title.text, theme.panel_title(), HPos::Left, (area.left, area.top - theme.gap() - title.height / 2.0));
    plot.draw_axes(canvas, index.is_multiple_of(format.columns));
    if matches!(figure.kind, Kind::Line | Kind::Scatter) && layout.side.ruler.crosses_zero() {
        plot.draw_zero_line(canvas);
    }
    let mut captions = Vec::new();
    match figure.kind {
        Kind::Line => lines::draw_lines(canvas, &plot, figure, panel),
        Kind::Scatter => lines::draw_scatter(canvas, &plot, figure, panel),
        Kind::Bars | Kind::StackedBars => captions = bars::draw(canvas, &plot, figure, extents, panel),
        Kind::Shades { .. } | Kind::Words => captions = heatmap::draw(canvas, &plot, figure, extents, panel),
    }
    references::draw_lines(canvas, &plot, &figure.references);
    captions.iter().for_each(|caption| caption.draw(canvas, theme));
    // In a heatmap, a label would hide cells wherever it stood, so the header names the lines instead.
    if index == 0 && !figure.kind.is_heatmap() {
        references::draw_labels(canvas, &plot, &figure.references);
    }
}
