//! The cells of a heatmap.

use plotters::style::RGBColor;

use super::caption::Caption;
use super::colours;
use super::extent::{Extent, Extents};
use super::plot::Plot;
use crate::report::chart::diagram::{Diagram, DiagramKind, Panel};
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
pub(super) fn width_for_codes(diagram: &Diagram, font: Font) -> f64 {
    width_for(diagram.key.entries.iter().map(|entry| &entry.code), font)
}

fn width_for<'a>(texts: impl Iterator<Item = &'a String>, font: Font) -> f64 {
    texts.map(|text| font.unwrapped(text).width).fold(0.0, f64::max) + 0.3 * font.size
}

/// How numbers are written in cells of some width.
struct CellNumbers {
    form: NumberForm,
    font: Font,
    /// The width that a figure may take.
    room: f64,
    /// The percent sign is left to the key.
    is_bare: bool,
}

impl CellNumbers {
    /// The fullest form in which every number fits, if there is one.
    fn fitting(extents: &Extents, font: Font, cell_width: f64) -> Option<Self> {
        let room = cell_width - 0.2 * font.size;
        if let Some(form) = extents.forms().find(|&form| extents.widest_in(form, font) <= room) {
            return Some(Self { form, font, room, is_bare: false });
        }
        // With decimals, a bare percentage could be taken for a plain chance.
        let form = extents.forms().find(|form| form.percent && form.decimals == Some(0))?;
        (extents.widest_in(form, font) - font.width("%") <= room).then_some(Self { form, font, room, is_bare: true })
    }

    fn write(&self, value: f64) -> String {
        let in_cell = |text: String| if self.is_bare { text.replace('%', "") } else { text };
        let text = in_cell(self.form.write_keeping_rare(value));
        if self.font.width(&text) <= self.room { text } else { in_cell(self.form.write(value)) }
    }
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
    diagram: &Diagram,
    extents: &Extents,
    panel: &Panel,
) -> Vec<Caption> {
    let (columns, rows) = (diagram.x.scale.slots(), diagram.y.scale.slots());
    let (width, height) = (plot.area.width() / columns as f64, plot.area.height() / rows as f64);
    let (font, is_words) = (plot.theme.figure(), diagram.kind == DiagramKind::Words);
    let figures = CellNumbers::fitting(extents, font, width);
    let names_fit = width >= width_for(diagram.key.entries.iter().map(|entry| &entry.name), font);
    let is_wide_enough = if is_words { width + 0.01 >= width_for_codes(diagram, font) } else { figures.is_some() };
    let with_text = is_wide_enough && height >= 1.1 * font.size;
    let seam = if with_text || width.min(height) >= font.size { plot.theme.hairline() / 2.0 } else { 0.0 };

    let entry = |cell: f64| &diagram.key.entries[cell as usize];
    let colour = |cell: f64| if is_words { colours::cell(entry(cell).colour) } else { shade(cell, extents.values) };
    let text = |cell: f64| match &figures {
        Some(figures) if !is_words => figures.write(cell),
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
