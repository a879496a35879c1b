use plotters::prelude::*;

use super::canvas::{Area, Canvas, drawn};
use super::collect::in_order;
use super::colours::{self, FAINT_INK};
use super::legend::{Mark, error_bar};
use super::ruler::{self, Ruler};
use super::text::{Anchor, Font};
use super::{Subject, frame, label, series};

/// The share of its place that a group of bars fills.
const GROUP_WIDTH: f64 = 0.8;

pub fn draw(canvas: &mut Canvas, area: Area, subject: &Subject) {
    let xs = &subject.data.xs.values;
    let order = in_order(&xs.iter().collect::<Vec<_>>());
    let all = series::all(subject, &order);
    let area = series::draw_legend(canvas, area, subject, &all, |place| Mark::Patch(colours::bar(place)));
    let groups = Ruler::categories(&subject.column(subject.chart.x).title, order.iter().map(|&x| label(&xs[x])));

    // Bars lie on their side if their names are too long to stand under them.
    let (names, font) = (Font::new(canvas, frame::TICK_SIZE), Font::new(canvas, 20.0));
    let has_text = xs.iter().any(|x| x.as_number().is_none());
    let lying = has_text
        && frame::widest(names, &groups) > 0.85 * area.width() / xs.len() as f64
        && xs.len() as f64 * names.size < 0.85 * area.height();

    let (least, most) = series::range(&all);
    let (least, most, column) = (least.min(0.0), most.max(0.0), series::value_column(subject));
    let percent = ruler::is_share(column);
    let all_whole = all.iter().flat_map(|series| series.values.iter().flatten()).all(|value| value.fract() == 0.0);
    let decimals = if all_whole && !percent { Some(0) } else { ruler::decimals_for(most - least, percent) };
    let figure = |value: f64| ruler::number(value, decimals, percent);
    let figure_width = font.width(&figure(least)).max(font.width(&figure(most)));
    let (bar_width, bars) = (GROUP_WIDTH / all.len() as f64, (xs.len() * all.len()) as f64);
    let with_figures = decimals.is_some()
        && if lying { 0.7 * area.height() / bars > 0.9 * font.size } else { 0.72 * area.width() / bars > figure_width };

    let room = (most - least)
        * if !with_figures {
            0.0
        } else if lying {
            2.6 * figure_width / area.width()
        } else {
            0.07
        };
    let range = (if least < 0.0 { least - room } else { 0.0 }, if most > 0.0 { most + room } else { 0.0 });
    let values = Ruler::numbers(&series::value_title(subject), range, column, all_whole && !percent, !lying);
    let (across, up) = if lying { (values, groups.reversed()) } else { (groups, values) };
    let plot = frame::axes(canvas, area, &across, &up);
    let point = |group: f64, value: f64| if lying { (value, group) } else { (group, value) };
    let pixel =
        |(x, y): (f64, f64)| (plot.left + across.share(x) * plot.width(), plot.bottom - up.share(y) * plot.height());

    for (place, series) in all.iter().enumerate() {
        let centre = |x: usize| x as f64 + (place as f64 + 0.5) * bar_width - GROUP_WIDTH / 2.0;
        let present = series.values.iter().enumerate().filter_map(|(x, value)| Some((x, (*value)?)));
        for (x, value) in present.clone() {
            let corners = [point(centre(x) - 0.47 * bar_width, 0.0), point(centre(x) + 0.47 * bar_width, value)];
            drawn(
                canvas.plot(plot, across.range, up.range).draw(&Rectangle::new(corners, colours::bar(place).filled())),
            );
        }
        for &(x, bar) in &series.played {
            let [low, middle, high] =
                bar.map(|value| canvas.plot(plot, across.range, up.range).map_coordinate(&point(centre(x), value)));
            error_bar(canvas, middle, [low, high]);
        }
        for (x, value) in present.filter(|_| with_figures) {
            let bar = series.played.iter().find(|(own, _)| *own == x).map_or([value; 3], |(_, bar)| *bar);
            let (end, outward) = if value < 0.0 { (value.min(bar[0]), -1.0) } else { (value.max(bar[2]), 1.0) };
            let (at_x, at_y) = pixel(point(centre(x), end));
            match lying {
                true => font.draw(
                    canvas,
                    &figure(value),
                    (at_x + outward * 0.5 * font.size, at_y),
                    if value < 0.0 { Anchor::End } else { Anchor::Start },
                ),
                false => font.draw(canvas, &figure(value), (at_x, at_y - outward * 0.85 * font.size), Anchor::Middle),
            }
        }
    }
    let ((x, y), half) = (pixel((0.0, 0.0)), canvas.unit);
    canvas.fill(
        if lying {
            Area { left: x - half, right: x + half, ..plot }
        } else {
            Area { top: y - half, bottom: y + half, ..plot }
        },
        FAINT_INK,
    );
}
