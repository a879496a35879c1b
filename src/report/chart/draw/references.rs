//! Reference lines, and their labels.

use super::caption::Caption;
use super::colours::{INK, WHITE};
use super::plot::Plot;
use crate::report::chart::diagram::Reference;
use crate::report::chart::ink::{Area, Canvas, Spot};

/// Where along its line a label may stand, best first, as shares of the way from the left or the top.
const ALONG_LEVEL_LINE: [f64; 7] = [1.0, 0.0, 0.8, 0.2, 0.65, 0.35, 0.5];
const ALONG_UPRIGHT_LINE: [f64; 7] = [0.0, 1.0, 0.15, 0.85, 0.3, 0.7, 0.5];

pub(super) fn draw_lines(canvas: &mut Canvas, plot: &Plot, references: &[Reference]) {
    let unit = plot.theme.unit;
    for reference in references {
        canvas.dashed_line(&plot.line_at(reference.is_on_x, reference.at), 2.0 * unit, INK, &[7.0 * unit, 7.0 * unit]);
    }
}

pub(super) fn draw_labels(canvas: &mut Canvas, plot: &Plot, references: &[Reference]) {
    let unit = plot.theme.unit;
    for reference in references.iter().filter(|reference| !reference.label.is_empty()) {
        let font = plot.theme.figure();
        let label = font.wrap(&reference.label, 0.48 * plot.area.width(), 3);
        let size = (label.width + 6.0 * unit, label.height);
        let places = places_beside(plot.line_at(reference.is_on_x, reference.at), size, 4.0 * unit);
        // A label goes where it covers least of the data and of the other labels.
        let fault = |place: &Area| (!plot.area.inset(-0.5).contains(*place), canvas.ink_in(place.inset(3.0 * unit)));
        if let Some(place) = places.into_iter().min_by_key(fault) {
            Caption { text: label.text, patch: place, background: WHITE }.draw(canvas, plot.theme);
        }
    }
}

/// Places for a label on both sides of a line, best first.
fn places_beside([start, end]: [Spot; 2], (width, height): (f64, f64), gap: f64) -> Vec<Area> {
    let corners = if start.1 == end.1 {
        let lefts = ALONG_LEVEL_LINE.map(|share| start.0 + share * (end.0 - start.0 - width));
        lefts.map(|left| [(left, start.1 - gap - height), (left, start.1 + gap)])
    } else {
        let tops = ALONG_UPRIGHT_LINE.map(|share| start.1 + share * (end.1 - start.1 - height));
        tops.map(|top| [(start.0 + gap, top), (start.0 - gap - width, top)])
    };
    corners.into_iter().flatten().map(|corner| Area::new(corner, width, height)).collect()
}
