//! Draws a diagram as it was laid out: for each panel its axes, its marks, and the reference lines over them.

use super::canvas::{Anchor, Area, Canvas, Rgb, Spot};
use super::diagram::{Diagram, DiagramKind, Panel, Reference};
use super::layout::Layout;
use super::style::{FAINT_INK, GRID, INK, Theme, WHITE};
use super::text::Text;

/// Where along its line a label may stand, best first, as shares of the way from the left or the top.
const ALONG_LEVEL_LINE: [f64; 7] = [1.0, 0.0, 0.8, 0.2, 0.65, 0.35, 0.5];
const ALONG_UPRIGHT_LINE: [f64; 7] = [0.0, 1.0, 0.15, 0.85, 0.3, 0.7, 0.5];

pub(super) fn paint(canvas: &mut Canvas, layout: &Layout) {
    let Layout { format, panels, bottom, bottom_title, side_title, .. } = layout;
    let (diagram, theme) = (format.diagram, format.theme);
    layout.masthead.draw(canvas);

    // All the panels share one title for each axis.
    let (first, last_in_row, last) = (panels[0].1, panels[format.columns - 1].1, panels[panels.len() - 1].1);
    let y = last.bottom + 2.0 * theme.tick() + bottom.depth() + 0.7 * theme.gap() + bottom_title.height() / 2.0;
    canvas.text(bottom_title, Anchor::Middle, (first.left.midpoint(last_in_row.right), y), false);
    let centre = (theme.margin() + side_title.height() / 2.0, first.top.midpoint(last.bottom));
    canvas.text(side_title, Anchor::Middle, centre, true);

    for (index, (&(ref title, area), panel)) in panels.iter().zip(&diagram.panels).enumerate() {
        canvas.text(title, Anchor::Start, (area.left, area.top - theme.gap() - title.height() / 2.0), false);
        let plot = Plot { layout, diagram, theme, panel, area, is_turned: format.is_turned };
        plot.draw_axes(canvas, index.is_multiple_of(format.columns));
        let mut captions = Vec::new();
        match diagram.kind {
            DiagramKind::Line => plot.draw_lines(canvas),
            DiagramKind::Scatter => plot.draw_scatter(canvas),
            DiagramKind::Bars | DiagramKind::StackedBars => plot.draw_bars(canvas, &mut captions),
            DiagramKind::Shades | DiagramKind::Words => plot.draw_cells(canvas, &mut captions),
        }
        for line in &diagram.references {
            let ends = plot.line_at(line.is_on_x, line.at);
            // Dark dashes alone would be lost on dark cells.
            if diagram.kind.is_heatmap() {
                canvas.line(&ends, 2.0 * theme.unit, WHITE, &[]);
            }
            canvas.line(&ends, 2.0 * theme.unit, INK, &[7.0 * theme.unit; 2]);
        }
        captions.iter().for_each(|caption| caption.draw(canvas));
        // In a heatmap, a label would hide cells wherever it stood, so a note names the lines instead.
        if index == 0 && !diagram.kind.is_heatmap() {
            diagram.references.iter().for_each(|line| plot.label_reference(canvas, line));
        }
    }
}

/// Small text among the data. It stands on a patch of plain colour, so that no line strikes it through.
pub(super) struct Caption<'a> {
    pub(super) text: Text<'a>,
    pub(super) patch: Area,
    pub(super) background: Rgb,
}

impl Caption<'_> {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.fill(self.patch, self.background);
        canvas.text(&self.text, Anchor::Middle, self.patch.centre(), false);
    }
}

/// One panel, and its rectangle of the picture.
#[derive(Clone, Copy)]
pub(super) struct Plot<'a> {
    layout: &'a Layout<'a>,
    pub(super) diagram: &'a Diagram,
    pub(super) theme: Theme<'a>,
    pub(super) panel: &'a Panel,
    pub(super) area: Area,
    pub(super) is_turned: bool,
}

impl Plot<'_> {
    /// Where a position on the diagram's x and y axes is in the picture.
    pub(super) fn point(&self, x: f64, y: f64) -> Spot {
        let (across, up) = if self.is_turned { (y, x) } else { (x, y) };
        let across = self.layout.bottom.ruler.share(across).clamp(0.0, 1.0);
        let up = self.layout.side.ruler.share(up).clamp(0.0, 1.0);
        (self.area.left + across * self.area.width(), self.area.bottom - up * self.area.height())
    }

    /// The ends of a line across the plot, on the whole pixel nearest to a position on the diagram's x or y axis.
    fn line_at(&self, is_on_x: bool, at: f64) -> [Spot; 2] {
        let (Area { left, top, right, bottom }, (x, y)) = (self.area, self.point(at, at));
        let (x, y) = (x.round(), y.round());
        if is_on_x == self.is_turned { [(left, y), (right, y)] } else { [(x, top), (x, bottom)] }
    }

    /// Draws the grid, the ticks and their labels. Panels in a row share the labels at the side of the first.
    fn draw_axes(&self, canvas: &mut Canvas, with_side_labels: bool) {
        let (Area { left, top, right, bottom }, tick) = (self.area, self.theme.tick());
        let rule = |canvas: &mut Canvas, from, to| canvas.line(&[from, to], self.theme.hairline(), GRID, &[]);
        // On a scale of numbers, each tick runs on as a line of the grid.
        let (bottom_axis, side_axis) = self.layout.format.axes();
        rule(canvas, (left, bottom), (right, bottom));
        for (at, label) in &self.layout.bottom.ticks {
            let x = self.point(*at, *at).0;
            rule(canvas, (x, bottom + tick), (x, if bottom_axis.scale.slots() == 0 { top } else { bottom }));
            if self.layout.bottom.is_upright {
                canvas.text(label, Anchor::End, (x, bottom + 2.0 * tick), true);
            } else {
                canvas.text(label, Anchor::Middle, (x, bottom + 2.0 * tick + label.height() / 2.0), false);
            }
        }
        rule(canvas, (left, top), (left, bottom));
        for (at, label) in &self.layout.side.ticks {
            let y = self.point(*at, *at).1;
            rule(canvas, (left - tick, y), (if side_axis.scale.slots() == 0 { right } else { left }, y));
            if with_side_labels {
                canvas.text(label, Anchor::End, (left - 2.0 * tick, y), false);
            }
        }
    }

    /// Marks where y is zero more firmly than the grid does, if that is in view.
    pub(super) fn draw_zero_line(&self, canvas: &mut Canvas) {
        let axis = if self.is_turned { &self.layout.bottom } else { &self.layout.side };
        if !self.diagram.y.scale.is_log() && (0.0..=1.0).contains(&axis.ruler.share(0.0)) {
            canvas.line(&self.line_at(false, 0.0), self.theme.hairline(), FAINT_INK, &[]);
        }
    }

    /// Puts a line's label on either side of it, where it covers least of the data and of the other labels.
    fn label_reference(&self, canvas: &mut Canvas, line: &Reference) {
        let (unit, text) = (self.theme.unit, self.theme.figure().wrap(&line.label, 0.48 * self.area.width(), 3));
        let (width, height, gap) = (text.width() + 6.0 * unit, text.height(), 4.0 * unit);
        let [start, end] = self.line_at(line.is_on_x, line.at);
        let corners = if start.1 == end.1 {
            let lefts = ALONG_LEVEL_LINE.map(|share| start.0 + share * (end.0 - start.0 - width));
            lefts.map(|left| [(left, start.1 - gap - height), (left, start.1 + gap)])
        } else {
            let tops = ALONG_UPRIGHT_LINE.map(|share| start.1 + share * (end.1 - start.1 - height));
            tops.map(|top| [(start.0 + gap, top), (start.0 - gap - width, top)])
        };
        let places = corners.into_iter().flatten().map(|corner| Area::new(corner, width, height));
        let best = places.min_by_key(|&place| (!self.area.inset(-0.5).contains(place), canvas.ink_in(place)));
        if let Some(patch) = best.filter(|_| !text.lines.is_empty()) {
            Caption { text, patch, background: WHITE }.draw(canvas);
        }
    }
}
