//! The marks of bar charts: side by side or stacked, standing or lying.

use plotters::style::text_anchor::HPos;

use super::colours::{WHITE, readable_on};
use super::extent::{Extents, Stacks};
use super::pen::{Pen, error_bar};
use super::plot::Plot;
use super::theme::Theme;
use crate::report::chart::figure::{Figure, Kind, Panel};
use crate::report::chart::ink::{Area, Canvas, Font};
use crate::report::chart::numbers::NumberForm;

/// The share of its slot that a group of bars fills.
const GROUP_SHARE: f64 = 0.8;

/// More bars than this are read as a shape, and get no figures.
const MOST_FIGURES: usize = 400;

/// How many bars stand side by side in a slot.
pub(super) fn side_by_side(figure: &Figure) -> usize {
    if figure.kind == Kind::StackedBars { 1 } else { figure.key.entries.len() }
}

/// The pixels that a slot needs if each of its bars lies down and has its figure.
pub(super) fn lying_slot(figure: &Figure, theme: Theme) -> f64 {
    let bar = theme.figure().size * if figure.kind == Kind::StackedBars { 1.7 } else { 1.2 };
    side_by_side(figure) as f64 * bar / GROUP_SHARE
}

/// The width of the widest figure at the end of a bar, or `None` if there are to be no such figures.
pub(super) fn widest_figure(figure: &Figure, extents: &Extents, font: Font) -> Option<f64> {
    let has_figures = figure.kind == Kind::Bars && figure.x.scale.slots() * side_by_side(figure) <= MOST_FIGURES;
    let form = extents.figures.filter(|_| has_figures)?;
    Some(font.width(&form.write(extents.values.least)).max(font.width(&form.write(extents.values.most))))
}

pub(super) fn draw(canvas: &mut Canvas, plot: &Plot, figure: &Figure, extents: &Extents, panel: &Panel) {
    let (unit, font) = (plot.theme.unit, plot.theme.figure());
    let is_stacked = figure.kind == Kind::StackedBars;
    let length = if plot.is_turned { plot.area.height() } else { plot.area.width() };
    let slot_pixels = length / figure.x.scale.slots() as f64;
    // The gaps between very thin bars would show as false stripes.
    let group =
        if slot_pixels < 6.0 { 1.0 } else { GROUP_SHARE.min(220.0 * unit * side_by_side(figure) as f64 / slot_pixels) };
    let pitch = group / side_by_side(figure) as f64;
    let half_bar = pitch * if side_by_side(figure) > 1 && slot_pixels >= 6.0 { 0.47 } else { 0.5 };

    let room_for_figure = slot_pixels * if side_by_side(figure) == 1 { 0.95 } else { pitch };
    let fits = |width: f64| room_for_figure >= if plot.is_turned { font.size } else { width + 2.0 * unit };
    let end_figures = extents.figures.filter(|_| widest_figure(figure, extents, font).is_some_and(fits));

    let (mut stacks, mut simulated) = (Stacks::default(), Vec::new());
    for (index, (series, pen)) in panel.series.iter().zip(Pen::for_each_series(&figure.key, unit)).enumerate() {
        let offset = if is_stacked { 0.0 } else { (index as f64 + 0.5) * pitch - group / 2.0 };
        let mut last_drawn = None;
        for (slot, value) in series.present() {
            let (middle, start) = (slot + offset, if is_stacked { stacks.add(slot, value) } else { 0.0 });
            let bar = Area::between(plot.point(middle - half_bar, start), plot.point(middle + half_bar, start + value));
            // Many thin bars can fall on the same pixels.
            let pixels = [bar.left, bar.top, bar.right, bar.bottom].map(f64::round);
            if last_drawn.replace(pixels) == Some(pixels) {
                continue;
            }
            if value != 0.0 {
                pen.fill(canvas, bar);
            }
            if start != 0.0 && value != 0.0 && slot_pixels >= 6.0 {
                let seam = [middle - half_bar, middle + half_bar].map(|edge| plot.point(edge, start));
                canvas.line(&seam, unit, WHITE);
            }
            let error = series.simulated_at(slot);
            simulated.extend(error.map(|bar| [bar.low(), bar.mean, bar.high()].map(|y| plot.point(middle, start + y))));

            if let Some(form) = extents.figures.filter(|_| is_stacked && error.is_none()) {
                draw_figure_inside(canvas, bar, &form.write(value), font, pen);
            } else if let Some(form) = end_figures {
                let reach =
                    error.map_or(value, |bar| if value < 0.0 { bar.low().min(value) } else { bar.high().max(value) });
                draw_figure_at_end(canvas, plot, (middle, reach), value, form);
            }
        }
    }
    plot.draw_zero_line(canvas);
    for points in simulated {
        error_bar(canvas, points, plot.is_turned, unit);
    }
}

/// Writes a figure on its part of a stack, if it fits there.
fn draw_figure_inside(canvas: &mut Canvas, bar: Area, text: &str, font: Font, pen: Pen) {
    let label = Area::around(bar.centre(), font.width(text) + 0.3 * font.size, 1.15 * font.size);
    if bar.contains(label) {
        // The patch clears the hatching from behind the text.
        canvas.fill(label, pen.colour);
        canvas.text(text, Font { colour: readable_on(pen.colour), ..font }, HPos::Center, bar.centre());
    }
}

fn draw_figure_at_end(canvas: &mut Canvas, plot: &Plot, end: (f64, f64), value: f64, form: NumberForm) {
    let (font, text) = (plot.theme.figure(), form.write(value));
    let (width, (x, y)) = (font.width(&text), plot.point(end.0, end.1));
    let outwards = if value < 0.0 { -1.0 } else { 1.0 };
    let centre = if plot.is_turned {
        (x + outwards * (0.4 * font.size + width / 2.0), y)
    } else {
        (x, y - outwards * 0.85 * font.size)
    };
    // The patch keeps grid lines from striking the figure through.
    canvas.fill(Area::around(centre, width, font.size), WHITE);
    canvas.text(&text, font, HPos::Center, centre);
}
