//! The cells of a heatmap.

use plotters::style::RGBColor;

use super::caption::Caption;
use super::colours;
use super::extent::{Extent, Extents};
use super::plot::Plot;
use crate::report::chart::figure::{Figure, Kind, Panel};
use crate::report::chart::ink::{Area, Canvas, Font};
use crate::report::chart::numbers::NumberForm;

/// The colour of a number among those of an extent.
pub(super) fn shade(value: f64, extent: Extent) -> RGBColor {
    let (least, most) = extent.widened();
    if least < 0.0 && most > 0.0 {
        colours::diverging(value / most.max(-least))
    } else {
        colours::rising((value - least) / (most - least))
    }
}

/// The width of a cell that can hold the code of any of a heatmap's words.
pub(super) fn width_for_codes(figure: &Figure, font: Font) -> f64 {
    width_for(figure.key.entries.iter().map(|entry| &entry.code), font)
}

fn width_for<'a>(texts: impl Iterator<Item = &'a String>, font: Font) -> f64 {
    texts.map(|text| font.unwrapped(text).width).fold(0.0, f64::max) + 0.3 * font.size
}

/// The form in which every number fits in its cell, with three digits or failing that two.
fn form_that_fits(extents: &Extents, font: Font, width: f64) -> Option<NumberForm> {
    let fits = |form: &NumberForm| {
        let ends = [extents.values.least, extents.values.most];
        ends.iter().all(|&end| font.width(&form.write(end)) + 0.2 * font.size <= width)
    };
    let three_digits = extents.figures?;
    let two_digits =
        NumberForm { decimals: three_digits.decimals.map(|count| count.saturating_sub(1)), ..three_digits };
    [three_digits, two_digits].into_iter().find(fits)
}

/// Slots to draw, each with its first and last edge. Where several share a pixel, the first stands for them all.
fn visible_slots(count: usize, length: f64) -> impl Iterator<Item = (usize, [f64; 2])> {
    let stride = ((count as f64 / length) as usize).max(1);
    (0..count).step_by(stride).map(move |slot| (slot, [slot as f64 - 0.5, (slot + stride) as f64 - 0.5]))
}

/// Draws the cells, and gives what to write in them.
pub(super) fn draw(
    canvas: &mut Canvas,
    plot: &Plot,
    figure: &Figure,
    extents: &Extents,
    panel: &Panel,
) -> Vec<Caption> {
    let (columns, rows) = (figure.x.scale.slots(), figure.y.scale.slots());
    let (width, height) = (plot.area.width() / columns as f64, plot.area.height() / rows as f64);
    let (font, is_words) = (plot.theme.figure(), figure.kind == Kind::Words);
    let form = form_that_fits(extents, font, width);
    let names_fit = width >= width_for(figure.key.entries.iter().map(|entry| &entry.name), font);
    let is_wide_enough = if is_words { width + 0.01 >= width_for_codes(figure, font) } else { form.is_some() };
    let with_text = is_wide_enough && height >= 1.1 * font.size;
    let seam = if with_text || width.min(height) >= font.size { plot.theme.hairline() / 2.0 } else { 0.0 };

    let entry = |cell: f64| &figure.key.entries[cell as usize];
    let colour = |cell: f64| if is_words { colours::cell(entry(cell).colour) } else { shade(cell, extents.values) };
    let text = |cell: f64| match form {
        Some(form) if !is_words => form.write(cell),
        _ => font.unwrapped(if names_fit { &entry(cell).name } else { &entry(cell).code }).text,
    };
    let mut captions = Vec::new();
    for (row, [bottom, top]) in visible_slots(rows, plot.area.height()) {
        let cell = |column: usize| Some(panel.cells[row * columns + column]).filter(|cell| !cell.is_nan());
        let coloured = |(column, edges)| (cell(column), cell(column).map(colour), edges);
        let cells: Vec<_> = visible_slots(columns, plot.area.width()).map(coloured).collect();
        // Neighbours of one colour with no seam between them are one rectangle, which keeps an SVG small.
        for run in cells.chunk_by(|one, next| seam == 0.0 && one.1 == next.1) {
            let ((Some(cell), Some(colour), [left, _]), (.., [_, right])) = (run[0], run[run.len() - 1]) else {
                continue;
            };
            let area = Area::between(plot.point(left, bottom), plot.point(right, top));
            canvas.fill(area.inset(seam), colour);
            if with_text {
                let text = text(cell);
                let patch = Area::around(area.centre(), font.width(&text), 0.9 * font.size);
                captions.push(Caption { text, patch, background: colour });
            }
        }
    }
    captions
}
