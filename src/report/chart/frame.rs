//! What stands around the data: the heading, the axes and their labels. Each takes its room off
//! the area that is left, so nothing can overlap.

use super::canvas::{Area, Canvas};
use super::colours::{FAINT_INK, GRID};
use super::ruler::Ruler;
use super::text::{Anchor, Font};

pub const TICK_SIZE: f64 = 23.0;
const MARGIN: f64 = 40.0;
const GAP: f64 = 12.0;

/// Draws lines of text from the top of an area, and takes their room off it.
pub fn paragraph(canvas: &mut Canvas, area: &mut Area, font: Font, text: &str, most_lines: usize) {
    for line in font.wrapped(text, area.width(), most_lines) {
        font.draw(canvas, &line, (area.left, area.top + font.line() / 2.0), Anchor::Start);
        area.top += font.line();
    }
}

pub fn note_font(canvas: &Canvas) -> Font {
    Font { colour: FAINT_INK, ..Font::new(canvas, 23.0) }
}

pub fn heading(canvas: &mut Canvas, title: &str, subtitle: &str) -> Area {
    let (whole, margin) = (canvas.whole(), MARGIN * canvas.unit);
    let mut area =
        Area { left: margin, top: 0.75 * margin, right: whole.right - margin, bottom: whole.bottom - 0.75 * margin };
    paragraph(canvas, &mut area, Font { bold: true, ..Font::new(canvas, 35.0) }, title, 3);
    area.top += GAP * canvas.unit / 3.0;
    paragraph(canvas, &mut area, note_font(canvas), subtitle, 3);
    area
}

pub fn widest(font: Font, ruler: &Ruler) -> f64 {
    ruler.ticks.iter().map(|(_, text)| font.width(text)).fold(0.0, f64::max)
}

/// Draws both axes, and gives the area that is left for the data.
pub fn axes(canvas: &mut Canvas, area: Area, across: &Ruler, up: &Ruler) -> Area {
    let (ticks, titles, gap) = (Font::new(canvas, TICK_SIZE), Font::new(canvas, 25.0), GAP * canvas.unit);
    let side_width = widest(ticks, up).min(0.45 * area.width());
    let left = area.left + titles.line() + side_width + 2.0 * gap;

    // Labels along the bottom may take a second line before any is left out.
    let slot = (area.right - left) / across.ticks.len().max(1) as f64 - 1.5 * gap;
    let longest_word =
        across.ticks.iter().flat_map(|(_, text)| text.split(' ')).map(|word| ticks.width(word)).fold(0.0, f64::max);
    let label_width = widest(ticks, across).min(slot.max(longest_word)).min(0.3 * area.width());
    let lines = if widest(ticks, across) > label_width { 3 } else { 1 };
    let lines =
        across.ticks.iter().take(200).map(|(_, text)| ticks.wrapped(text, label_width, lines).len()).max().unwrap_or(1);
    let last_room = across.ticks.last().map_or(0.0, |(at, _)| (1.0 - across.share(*at)) * (area.right - left));
    let right = area.right - (label_width / 2.0 - last_room - gap).max(0.0);
    let bottom = area.bottom - titles.line() - lines as f64 * ticks.line() - 1.5 * gap;
    let plot = Area {
        left: left.round(),
        top: (area.top + 2.8 * gap).min(bottom - 1.0).round(),
        right: right.round(),
        bottom: bottom.round(),
    };

    let thickness = (1.5 * canvas.unit).round().max(1.0);
    let colour =
        |ruler: &Ruler, at: f64| if at == 0.0 && ruler.range.0 < 0.0 && ruler.range.1 > 0.0 { FAINT_INK } else { GRID };
    for (at, text) in across.thinned(plot.width(), label_width + gap) {
        let x = plot.left + across.share(*at) * plot.width();
        if across.has_grid {
            canvas.fill(Area { left: x - thickness / 2.0, right: x + thickness / 2.0, ..plot }, GRID);
        }
        for (place, line) in ticks.wrapped(text, label_width, lines).iter().enumerate() {
            ticks.draw(
                canvas,
                line,
                (x, plot.bottom + gap / 2.0 + (place as f64 + 0.5) * ticks.line()),
                Anchor::Middle,
            );
        }
    }
    for (at, text) in up.thinned(plot.height(), 1.05 * ticks.size) {
        let y = plot.bottom - up.share(*at) * plot.height();
        if up.has_grid {
            canvas.fill(Area { top: y - thickness / 2.0, bottom: y + thickness / 2.0, ..plot }, colour(up, *at));
        }
        ticks.draw(canvas, &ticks.shortened(text, side_width), (plot.left - gap, y), Anchor::End);
    }
    let (middle_x, middle_y) = (plot.left.midpoint(plot.right), plot.top.midpoint(plot.bottom));
    titles.draw(
        canvas,
        &titles.shortened(&across.title, plot.width()),
        (middle_x, area.bottom - titles.line() / 2.0),
        Anchor::Middle,
    );
    titles.draw(
        canvas,
        &titles.shortened(&up.title, plot.height() + 4.0 * gap),
        (area.left + titles.line() / 2.0, middle_y),
        Anchor::Upright,
    );
    plot
}
