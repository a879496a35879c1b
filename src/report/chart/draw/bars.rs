//! The marks of bar charts: side by side or stacked, standing or lying.

use super::caption::Caption;
use super::colours::WHITE;
use super::extent::{Extents, Stacks};
use super::pen::{Pen, error_bar};
use super::plot::Plot;
use super::theme::Theme;
use crate::report::chart::diagram::{Diagram, DiagramKind, Panel};
use crate::report::chart::ink::{Area, Canvas, Font, Spot};
use crate::report::chart::numbers::NumberForm;

/// The share of its slot that a group of bars fills.
const GROUP_SHARE: f64 = 0.8;

/// In pixels, at the default size.
const WIDEST_BAR: f64 = 220.0;

/// More bars than this are read as a shape, and get no figures.
const MOST_FIGURES: usize = 400;

/// How many bars stand side by side in a slot.
pub(super) fn side_by_side(diagram: &Diagram) -> usize {
    if diagram.kind == DiagramKind::StackedBars { 1 } else { diagram.key.entries.len() }
}

/// The pixels that a slot needs if each of its bars lies down and has its figure.
pub(super) fn lying_slot(diagram: &Diagram, theme: Theme) -> f64 {
    let bar = theme.figure().size * if diagram.kind == DiagramKind::StackedBars { 1.7 } else { 1.2 };
    side_by_side(diagram) as f64 * bar / GROUP_SHARE
}

/// The width of the widest figure at the end of a bar, or `None` if there are to be no such figures.
pub(super) fn widest_figure(diagram: &Diagram, extents: &Extents, font: Font) -> Option<f64> {
    let has_figures =
        diagram.kind == DiagramKind::Bars && diagram.x.scale.slots() * side_by_side(diagram) <= MOST_FIGURES;
    let form = extents.figures.filter(|_| has_figures)?;
    Some(extents.widest_in(form, font))
}

/// How the bars of a slot share it. Widths are shares of the slot.
struct Spacing {
    slot_pixels: f64,
    /// The width of all the slot's bars together.
    group: f64,
    /// From the middle of one bar to that of the next.
    pitch: f64,
    half_bar: f64,
    /// The gaps between very thin bars would show as false stripes, so they have none.
    has_gaps: bool,
}

impl Spacing {
    fn new(plot: &Plot, diagram: &Diagram) -> Self {
        let length = if plot.is_turned { plot.area.height() } else { plot.area.width() };
        let (slot_pixels, bars) = (length / diagram.x.scale.slots() as f64, side_by_side(diagram) as f64);
        let has_gaps = slot_pixels >= 6.0;
        let widest_group = WIDEST_BAR * plot.theme.unit * bars / slot_pixels;
        let group = if has_gaps { GROUP_SHARE.min(widest_group) } else { 1.0 };
        let pitch = group / bars;
        let half_bar = pitch * if has_gaps && bars > 1.0 { 0.47 } else { 0.5 };
        Self { slot_pixels, group, pitch, half_bar, has_gaps }
    }

    /// Whether a figure of this width can stand at the end of each bar, clear of its neighbours.
    fn has_room_for(&self, width: f64, plot: &Plot) -> bool {
        let is_alone = self.pitch == self.group;
        let room = self.slot_pixels * if is_alone { 0.95 } else { self.pitch };
        room >= if plot.is_turned { plot.theme.figure().size } else { width + 2.0 * plot.theme.unit }
    }
}

/// Draws the bars, and gives the figures to write on them.
pub(super) fn draw(
    canvas: &mut Canvas,
    plot: &Plot,
    diagram: &Diagram,
    extents: &Extents,
    panel: &Panel,
) -> Vec<Caption> {
    let (unit, font) = (plot.theme.unit, plot.theme.figure());
    let is_stacked = diagram.kind == DiagramKind::StackedBars;
    let spacing = Spacing::new(plot, diagram);
    let has_end_figures = widest_figure(diagram, extents, font).is_some();
    let end_form =
        extents.forms().find(|&form| has_end_figures && spacing.has_room_for(extents.widest_in(form, font), plot));

    let (mut stacks, mut simulated, mut captions) = (Stacks::default(), Vec::new(), Vec::new());
    for (index, (series, pen)) in panel.series.iter().zip(Pen::for_each_series(&diagram.key, unit)).enumerate() {
        let offset = if is_stacked { 0.0 } else { (index as f64 + 0.5) * spacing.pitch - spacing.group / 2.0 };
        let mut last_drawn = None;
        for (slot, value) in series.present() {
            let middle = slot + offset;
            let start = if is_stacked { stacks.add(slot, value) } else { 0.0 };
            let sides = [middle - spacing.half_bar, middle + spacing.half_bar];
            let bar = Area::between(plot.point(sides[0], start), plot.point(sides[1], start + value));
            // Many thin bars can fall on the same pixels.
            let pixels = [bar.left, bar.top, bar.right, bar.bottom].map(f64::round);
            if last_drawn.replace(pixels) == Some(pixels) {
                continue;
            }
            if value != 0.0 {
                pen.fill(canvas, bar);
            }
            if start != 0.0 && value != 0.0 && spacing.has_gaps {
                canvas.line(&sides.map(|side| plot.point(side, start)), unit, WHITE);
            }
            let error = series.simulated_at(slot);
            let error_heights = error.map(|error| [error.low(), error.mean, error.high()]);
            simulated.extend(error_heights.map(|heights| heights.map(|y| plot.point(middle, start + y))));

            if let Some(form) = extents.figures.filter(|_| is_stacked && error.is_none()) {
                captions.extend(caption_inside(bar, form.write(value), font, pen));
            } else if let Some(form) = end_form {
                let further = if value < 0.0 { f64::min } else { f64::max };
                let reach = error_heights.into_iter().flatten().fold(value, further);
                captions.push(caption_at_end(plot, plot.point(middle, reach), value, form));
            }
        }
    }
    plot.draw_zero_line(canvas);
    for points in simulated {
        error_bar(canvas, points, plot.is_turned, unit);
    }
    captions
}

/// A figure on its part of a stack, if it fits there.
fn caption_inside(bar: Area, text: String, font: Font, pen: Pen) -> Option<Caption> {
    let patch = Area::around(bar.centre(), font.width(&text) + 0.6 * font.size, 1.3 * font.size);
    bar.contains(patch).then_some(Caption { text, patch, background: pen.colour })
}

fn caption_at_end(plot: &Plot, (x, y): Spot, value: f64, form: NumberForm) -> Caption {
    let (font, text) = (plot.theme.figure(), form.write_keeping_rare(value));
    let width = font.width(&text);
    let outwards = if value < 0.0 { -1.0 } else { 1.0 };
    let centre = if plot.is_turned {
        (x + outwards * (0.4 * font.size + width / 2.0), y)
    } else {
        (x, y - outwards * 0.85 * font.size)
    };
    Caption { text, patch: Area::around(centre, width, font.size), background: WHITE }
}
