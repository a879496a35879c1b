//! The legend. It stands above the data, in as many rows as it needs.

use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::canvas::{Area, Canvas, drawn, fine};
use super::colours::{FAINT_INK, INK, WHITE};
use super::text::{Anchor, Font};

const MOST_ROWS: f64 = 6.0;

/// How a series is drawn.
#[derive(Clone, Copy)]
pub enum Mark {
    /// With its dash pattern: 0 is solid.
    Line(RGBColor, usize),
    Patch(RGBColor),
    Simulated,
}

impl Mark {
    /// Draws a line mark through some [`fine`] pixel positions.
    pub fn stroke(self, canvas: &mut Canvas, points: Vec<(i32, i32)>) {
        let Self::Line(colour, pattern) = self else { return };
        let (unit, pixels) = (canvas.unit, canvas.pixels());
        let style = colour.stroke_width(fine(4.0 * unit) as u32);
        drawn(match [None, Some((14.0, 11.0)), Some((2.0, 9.0))][pattern % 3] {
            None => pixels.draw(&PathElement::new(points, style)),
            Some((dash, space)) => {
                pixels.draw(&DashedPathElement::new(points, fine(dash * unit).max(2), fine(space * unit).max(2), style))
            }
        });
    }
}

/// Draws a simulated figure, with a bar between two ends.
pub fn error_bar(canvas: &mut Canvas, centre: (i32, i32), [low, high]: [(i32, i32); 2]) {
    let (unit, pixels) = (canvas.unit, canvas.pixels());
    let (line, cap, radius) = (INK.stroke_width(fine(2.0 * unit) as u32), fine(7.0 * unit), fine(4.5 * unit));
    let (across, down) = if low.1 == high.1 && low.0 != high.0 { (0, cap) } else { (cap, 0) };
    let capping = |(x, y): (i32, i32)| [(x - across, y - down), (x + across, y + down)];
    for ends in [[low, high], capping(low), capping(high)] {
        drawn(pixels.draw(&PathElement::new(ends, line)));
    }
    drawn(pixels.draw(&Circle::new(centre, radius, WHITE.filled())));
    drawn(pixels.draw(&Circle::new(centre, radius, line)));
}

/// Draws the entries, and gives the area that is left.
pub fn draw(canvas: &mut Canvas, mut area: Area, heading: &str, entries: &[(Mark, String)]) -> Area {
    if entries.is_empty() {
        return area;
    }
    let (unit, font) = (canvas.unit, Font::new(canvas, 23.0));
    let (spacing, row_height) = (30.0 * unit, 1.15 * font.line());
    let (mut x, mut y) = (area.left, area.top + 10.0 * unit + row_height / 2.0);
    if !heading.is_empty() {
        let heading = font.shortened(&format!("{heading}:"), area.width());
        Font { colour: FAINT_INK, ..font }.draw(canvas, &heading, (x, y), Anchor::Start);
        x += font.width(&heading) + 0.7 * spacing;
    }
    let longest = area.width() / (entries.len() as f64 / MOST_ROWS).ceil() - 90.0 * unit;
    for (mark, text) in entries {
        let (text, mark_width) =
            (font.shortened(text, longest), unit * if matches!(mark, Mark::Line(..)) { 40.0 } else { 24.0 });
        let width = mark_width + 10.0 * unit + font.width(&text);
        if x + width > area.right {
            (x, y) = (area.left, y + row_height);
        }
        let (half, middle) = (12.0 * unit, fine(x + mark_width / 2.0));
        match *mark {
            Mark::Line(..) => mark.stroke(canvas, vec![(fine(x), fine(y)), (fine(x + mark_width), fine(y))]),
            Mark::Patch(colour) => {
                canvas.fill(Area { left: x, top: y - half, right: x + mark_width, bottom: y + half }, colour)
            }
            Mark::Simulated => {
                error_bar(canvas, (middle, fine(y)), [(middle, fine(y + half)), (middle, fine(y - half))])
            }
        }
        font.draw(canvas, &text, (x + mark_width + 10.0 * unit, y), Anchor::Start);
        x += width + spacing;
    }
    area.top = y + row_height / 2.0;
    area
}
