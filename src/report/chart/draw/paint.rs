//! Draws a diagram as it was laid out.

use plotters::style::text_anchor::HPos;

use super::extent::Extents;
use super::layout::Layout;
use super::plot::Plot;
use super::{bars, heatmap, lines, references};
use crate::report::chart::diagram::{Diagram, DiagramKind};
use crate::report::chart::ink::{Canvas, Surface, TextSeen};

pub(crate) fn paint(surface: &mut dyn Surface, diagram: &Diagram, extents: &Extents, layout: &Layout) -> TextSeen {
    let mut seen = TextSeen::default();
    let mut canvas = Canvas::new(surface, layout.size(), &mut seen);
    layout.masthead.draw(&mut canvas);
    draw_axis_titles(&mut canvas, layout);
    for index in 0..diagram.panels.len() {
        draw_panel(&mut canvas, diagram, extents, layout, index);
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

fn draw_panel(canvas: &mut Canvas, diagram: &Diagram, extents: &Extents, layout: &Layout, index: usize) {
    let (format, panel, (title, area)) = (layout.format, &diagram.panels[index], &layout.panels[index]);
    let theme = format.theme;
    let plot = Plot { area: *area, bottom: &layout.bottom, side: &layout.side, is_turned: format.is_turned, theme };
    canvas.text(&title.text, theme.panel_title(), HPos::Left, (area.left, area.top - theme.gap() - title.height / 2.0));
    plot.draw_axes(canvas, index.is_multiple_of(format.columns));
    let has_numbers_at_side = !diagram.kind.is_bars() && diagram.y.scale.slots() == 0;
    if has_numbers_at_side && layout.side.ruler.crosses_zero() {
        plot.draw_zero_line(canvas);
    }
    let mut captions = Vec::new();
    match diagram.kind {
        DiagramKind::Line => lines::draw_lines(canvas, &plot, diagram, panel),
        DiagramKind::Scatter => lines::draw_scatter(canvas, &plot, diagram, panel),
        DiagramKind::Bars | DiagramKind::StackedBars => captions = bars::draw(canvas, &plot, diagram, extents, panel),
        DiagramKind::Shades { .. } | DiagramKind::Words => {
            captions = heatmap::draw(canvas, &plot, diagram, extents, panel)
        }
    }
    references::draw_lines(canvas, &plot, &diagram.references);
    captions.iter().for_each(|caption| caption.draw(canvas, theme));
    // In a heatmap, a label would hide cells wherever it stood, so the masthead names the lines instead.
    if index == 0 && !diagram.kind.is_heatmap() {
        references::draw_labels(canvas, &plot, &diagram.references);
    }
}
