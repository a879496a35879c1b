//! How a series is drawn. Each has a shape, a dash and a hatching beside its colour, so that it can be told from the
//! others in black and white.

use plotters::style::{Color, RGBColor};

use super::colours::{self, INK, WHITE};
use crate::report::chart::diagram::{Colour, Key};
use crate::report::chart::ink::{Area, Canvas, Spot};

/// Lengths of dashes and gaps in turn.
const DASHES: [&[f64]; 4] = [&[], &[16.0, 9.0], &[3.0, 8.0], &[18.0, 8.0, 0.5, 8.0]];

/// The corners of each marker, for a radius of 1. The first is a disc.
const SHAPES: [&[Spot]; 4] = [
    &[],
    &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    &[(0.0, -1.4), (1.3, 0.85), (-1.3, 0.85)],
    &[(0.0, -1.35), (1.2, 0.0), (0.0, 1.35), (-1.2, 0.0)],
];

#[derive(Clone, Copy)]
enum Hatch {
    Rising,
    Falling,
    Level,
    Upright,
}

const HATCHINGS: [&[Hatch]; 6] = [
    &[Hatch::Rising],
    &[Hatch::Level],
    &[Hatch::Falling],
    &[Hatch::Upright],
    &[Hatch::Rising, Hatch::Falling],
    &[Hatch::Level, Hatch::Upright],
];

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: RGBColor,
    /// The series' index in the legend.
    index: usize,
    /// 0 is plain. From 1, it counts through the hatchings, and then through them again at another spacing.
    hatching: usize,
    unit: f64,
}

impl Pen {
    pub(super) fn for_each_series(key: &Key, unit: f64) -> Vec<Self> {
        let pen = |(index, colour): (usize, Colour)| {
            // The palette is dark and light by turns, so a pair of its colours can share a hatching.
            let hatching = if matches!(colour, Colour::Nth(_)) { index / 2 } else { index };
            Self { colour: colours::series(colour), index, hatching, unit }
        };
        key.entries.iter().map(|entry| entry.colour).enumerate().map(pen).collect()
    }

    /// Whether this many series differ by their dashes alone.
    pub(super) fn dashes_tell_apart(series: usize) -> bool {
        series <= DASHES.len()
    }

    /// If markers tell the first series apart, only the later ones, whose markers are harder to tell, need dashes.
    pub(super) fn stroke(self, canvas: &mut Canvas, points: &[Spot], markers_show: bool) {
        let dash = if markers_show { self.index / (2 * SHAPES.len()) } else { self.index };
        let pattern: Vec<f64> = DASHES[dash % DASHES.len()].iter().map(|length| length * self.unit).collect();
        canvas.dashed_line(points, 3.5 * self.unit, self.colour, &pattern);
    }

    /// The shapes come solid, then hollow, then hollow with a dot, and so on. `opacity` lets crowded marks show through.
    pub(super) fn mark(self, canvas: &mut Canvas, centre: Spot, radius: f64, opacity: f64) {
        let shape = SHAPES[self.index % SHAPES.len()];
        let mut layer = |scale: f64, colour: RGBColor| {
            let (radius, colour) = (scale * radius * self.unit, colour.mix(opacity));
            let corners: Vec<Spot> =
                shape.iter().map(|(x, y)| (centre.0 + radius * x, centre.1 + radius * y)).collect();
            if corners.is_empty() { canvas.disc(centre, radius, colour) } else { canvas.polygon(&corners, colour) }
        };
        let layers: &[(f64, RGBColor)] = match self.index / SHAPES.len() {
            0 => &[(1.0, self.colour)],
            1 => &[(1.15, self.colour), (0.65, WHITE)],
            2 => &[(1.4, self.colour), (1.0, WHITE), (0.5, self.colour)],
            3 => &[(1.3, INK), (0.95, WHITE), (0.7, self.colour)],
            4 => &[(1.45, self.colour), (0.4, WHITE)],
            _ => &[(1.45, self.colour), (1.15, WHITE)],
        };
        layers.iter().for_each(|&(scale, colour)| layer(scale, colour));
    }

    pub(super) fn fill(self, canvas: &mut Canvas, area: Area) {
        canvas.fill(area, self.colour);
        let Some(hatching) = self.hatching.checked_sub(1) else { return };
        let width = 2.0 * self.unit;
        let spacing = self.unit * [13.0, 7.0, 19.0, 4.5][hatching / HATCHINGS.len() % 4];
        let inside = area.inset(width / 2.0);
        if inside.width() > 0.0 && inside.height() > 0.0 {
            for &hatch in HATCHINGS[hatching % HATCHINGS.len()] {
                hatch.lines(inside, spacing.max(2.0)).for_each(|ends| canvas.line(&ends, width, WHITE));
            }
        }
    }
}

impl Hatch {
    /// The ends of each line within an area.
    fn lines(self, area: Area, spacing: f64) -> impl Iterator<Item = [Spot; 2]> {
        let Area { left, top, right, bottom } = area;
        let (width, height) = (area.width(), area.height());
        let (reach, spacing) = match self {
            Self::Level => (height, spacing),
            Self::Upright => (width, spacing),
            Self::Rising | Self::Falling => (width + height, (1.4 * spacing).round()),
        };
        let offsets = (0..).map(move |index| (f64::from(index) + 0.5) * spacing);
        offsets.take_while(move |&offset| offset < reach).map(move |offset| {
            // A slanting line joins the two points of the border that are `offset` from a lower corner.
            let (near, far) = ((offset - height).max(0.0), offset.min(width));
            match self {
                Self::Level => [(left, bottom - offset), (right, bottom - offset)],
                Self::Upright => [(left + offset, top), (left + offset, bottom)],
                Self::Falling => [near, far].map(|across| (left + across, bottom - (offset - across))),
                Self::Rising => [near, far].map(|across| (right - across, bottom - (offset - across))),
            }
        })
    }
}

/// Draws a simulated figure as a ring, on a bar between two ends. `is_level` says which way the bar runs.
pub(super) fn error_bar(canvas: &mut Canvas, [low, mean, high]: [Spot; 3], is_level: bool, unit: f64) {
    let (width, cap) = (2.0 * unit, 7.0 * unit);
    canvas.line(&[low, high], width, INK);
    for (x, y) in [low, high] {
        let ends = if is_level { [(x, y - cap), (x, y + cap)] } else { [(x - cap, y), (x + cap, y)] };
        canvas.line(&ends, width, INK);
    }
    canvas.disc(mean, 5.5 * unit, INK);
    canvas.disc(mean, 3.5 * unit, WHITE);
}
