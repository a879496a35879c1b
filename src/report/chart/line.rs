use plotters::prelude::*;

use super::canvas::{Area, Canvas, drawn, fine};
use super::collect::in_order;
use super::colours::SERIES;
use super::legend::{Mark, error_bar};
use super::ruler::{Ruler, extent};
use super::{Subject, frame, label, series};
use crate::table::Datum;

/// Each point gets a dot while there are no more than this.
const MOST_DOTS: usize = 30;

fn mark(place: usize) -> Mark {
    Mark::Line(SERIES[place % SERIES.len()], place / SERIES.len())
}

/// The x axis, and where each value stands on it. Words, and `infinite`, are spaced evenly.
fn across(subject: &Subject, order: &[usize]) -> (Ruler, Vec<f64>) {
    let (column, xs) = (subject.column(subject.chart.x), order.iter().map(|&x| &subject.data.xs.values[x]));
    let Some(numbers) = xs
        .clone()
        .map(|x| Datum::of(x).to_f64())
        .collect::<Option<Vec<f64>>>()
        .filter(|numbers| numbers.first() != numbers.last())
    else {
        return (Ruler::categories(&column.title, xs.map(label)), (0..order.len()).map(|place| place as f64).collect());
    };
    let (range, whole) = (extent(numbers.iter().copied()), numbers.iter().all(|number| number.fract() == 0.0));
    if subject.chart.log_x {
        (
            Ruler::logarithmic(&column.title, range, column, whole).padded(0.02),
            numbers.into_iter().map(libm::log10).collect(),
        )
    } else {
        (Ruler::numbers(&column.title, range, column, whole, false).padded(0.02), numbers)
    }
}

pub fn draw(canvas: &mut Canvas, area: Area, subject: &Subject) {
    let order = in_order(&subject.data.xs.values.iter().collect::<Vec<_>>());
    let all = series::all(subject, &order);
    let (across, xs) = across(subject, &order);
    let (least, most) = series::range(&all);
    let least = if least > 0.0 && least < 0.3 * most { 0.0 } else { least };
    let up = Ruler::numbers(&series::value_title(subject), (least, most), series::value_column(subject), false, true)
        .padded(0.012);

    let area = series::draw_legend(canvas, area, subject, &all, mark);
    let plot = frame::axes(canvas, area, &across, &up);
    let pixels = |canvas: &mut Canvas, points: &mut dyn Iterator<Item = (f64, f64)>| -> Vec<(i32, i32)> {
        let plot = canvas.plot(plot, across.range, up.range);
        points.map(|point| plot.map_coordinate(&point)).collect()
    };
    for (place, series) in all.iter().enumerate() {
        let points: Vec<Option<(f64, f64)>> = xs.iter().zip(&series.values).map(|(&x, y)| Some((x, (*y)?))).collect();
        // A missing value breaks the line.
        for run in points.split(Option::is_none).filter(|run| !run.is_empty()) {
            let run = pixels(canvas, &mut run.iter().flatten().copied());
            let radius = fine(6.0 * canvas.unit);
            for &point in run.iter().filter(|_| xs.len() <= MOST_DOTS || run.len() == 1) {
                drawn(canvas.pixels().draw(&Circle::new(point, radius, SERIES[place % SERIES.len()].filled())));
            }
            mark(place).stroke(canvas, run);
        }
    }
    for &(x, bar) in all.iter().flat_map(|series| &series.played) {
        let ends = pixels(canvas, &mut bar.into_iter().map(|y| (xs[x], y)));
        error_bar(canvas, ends[1], [ends[0], ends[2]]);
    }
}
