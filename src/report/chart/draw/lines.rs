//! The marks of line charts and scatter plots.

use rustc_hash::FxHashSet;

use super::pen::{Pen, error_bar};
use super::plot::Plot;
use crate::report::chart::diagram::{Diagram, Panel};
use crate::report::chart::ink::{Canvas, Spot};

pub(super) const MARKER_RADIUS: f64 = 6.5;

/// Each point of a line gets a marker while there are no more than this.
const MOST_MARKED_POINTS: usize = 30;

/// How many markers stand along a longer line, if it needs them to be told from the others.
const SPARSE_MARKERS: usize = 8;

fn most_points(diagram: &Diagram) -> usize {
    diagram.all_series().map(|series| series.points.len()).max().unwrap_or(0)
}

pub(super) fn has_markers(diagram: &Diagram) -> bool {
    most_points(diagram) <= MOST_MARKED_POINTS || !Pen::dashes_tell_apart(diagram.key.entries.len())
}

/// The rings of simulated figures cover the markers.
pub(super) fn markers_show(diagram: &Diagram) -> bool {
    has_markers(diagram) && !diagram.is_simulated()
}

pub(super) fn draw_lines(canvas: &mut Canvas, plot: &Plot, diagram: &Diagram, panel: &Panel) {
    let (pens, with_markers) = (Pen::for_each_series(&diagram.key, plot.theme.unit), has_markers(diagram));
    let (marks_every_point, markers_show) = (most_points(diagram) <= MOST_MARKED_POINTS, markers_show(diagram));
    for (index, (series, pen)) in panel.series.iter().zip(&pens).enumerate() {
        let mut marked = Vec::new();
        for run in series.points.split(|(_, y)| y.is_nan()) {
            // A point between two gaps has no line to show it.
            marked.extend(run.first().filter(|_| run.len() == 1));
            pen.stroke(canvas, &outline(run.iter().map(|&(x, y)| plot.point(x, y))), markers_show);
        }
        if marks_every_point {
            marked = series.present().collect();
        } else if with_markers {
            // Each series starts further along, so that the markers of lines that run together do not hide each other.
            let spacing = plot.area.width() / SPARSE_MARKERS as f64;
            let mut next = plot.area.left + spacing * index as f64 / pens.len() as f64;
            marked.extend(series.present().filter(|&(x, y)| {
                let is_due = plot.point(x, y).0 >= next;
                next += if is_due { spacing } else { 0.0 };
                is_due
            }));
        }
        for point in apart(marked.into_iter().map(|(x, y)| plot.point(x, y)), 1.0) {
            pen.mark(canvas, point, MARKER_RADIUS, 1.0);
        }
    }
    draw_error_bars(canvas, plot, panel);
}

pub(super) fn draw_scatter(canvas: &mut Canvas, plot: &Plot, diagram: &Diagram, panel: &Panel) {
    let most_in_a_panel =
        diagram.panels.iter().map(|panel| panel.series.iter().map(|series| series.points.len()).sum());
    let (radius, opacity) = match most_in_a_panel.max().unwrap_or(0_usize) {
        0..=300 => (MARKER_RADIUS, 1.0),
        301..=1000 => (5.0, 0.75),
        _ => (3.5, 0.55),
    };
    for (series, pen) in panel.series.iter().zip(Pen::for_each_series(&diagram.key, plot.theme.unit)) {
        for point in apart(series.present().map(|(x, y)| plot.point(x, y)), 2.0 * plot.theme.unit) {
            pen.mark(canvas, point, radius, opacity);
        }
    }
    draw_error_bars(canvas, plot, panel);
}

fn draw_error_bars(canvas: &mut Canvas, plot: &Plot, panel: &Panel) {
    let mut is_new = first_in_its_square(1.0);
    for bar in panel.series.iter().flat_map(|series| &series.simulated) {
        let points = [bar.low(), bar.mean, bar.high()].map(|y| plot.point(bar.x, y));
        if is_new(&points[1]) {
            error_bar(canvas, points, false, plot.theme.unit);
        }
    }
}

/// Leaves out the points whose marks would only cover an earlier one, so that a million cost no more than they show.
fn apart(points: impl Iterator<Item = Spot>, pixels: f64) -> impl Iterator<Item = Spot> {
    points.filter(first_in_its_square(pixels))
}

fn first_in_its_square(side: f64) -> impl FnMut(&Spot) -> bool {
    let mut taken = FxHashSet::default();
    move |&(x, y)| taken.insert(((x / side) as u32, (y / side) as u32))
}

/// The points that give a line its look: in each column of pixels, the first, the highest, the lowest and the last.
/// No spike is lost, however many points there are.
fn outline(points: impl Iterator<Item = Spot>) -> Vec<Spot> {
    let mut kept = Vec::new();
    let mut points = points.peekable();
    while let Some(first) = points.next() {
        let (mut highest, mut lowest, mut last) = (first, first, first);
        while let Some(point) = points.next_if(|point| point.0.floor() == first.0.floor()) {
            highest = if point.1 < highest.1 { point } else { highest };
            lowest = if point.1 > lowest.1 { point } else { lowest };
            last = point;
        }
        let [sooner, later] = if highest.0 <= lowest.0 { [highest, lowest] } else { [lowest, highest] };
        kept.extend([first, sooner, later, last]);
    }
    kept.dedup();
    kept
}
