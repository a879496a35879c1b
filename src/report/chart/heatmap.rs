use plotters::style::RGBColor;

use super::canvas::{Area, Canvas};
use super::collect::{in_order, shows_words};
use super::legend::{self, Mark};
use super::ruler::{self, Ruler};
use super::text::{Anchor, Font};
use super::{Subject, colours, frame, label};
use crate::table::Column;
use crate::value::Value;

/// How a cell's number becomes a colour and a text.
enum Key<'a> {
    Words(&'a [Value]),
    Numbers { range: (f64, f64), decimals: Option<usize>, percent: bool },
}

impl Key<'_> {
    fn colour(&self, cell: f64) -> RGBColor {
        match *self {
            // A declared word keeps its colour from chart to chart.
            Self::Words(words) => colours::cell(if let Value::Word(place, _) = words[cell as usize] {
                place.into()
            } else {
                cell as usize
            }),
            Self::Numbers { range: (least, most), .. } if least < 0.0 && most > 0.0 => {
                colours::diverging(cell / most.max(-least))
            }
            Self::Numbers { range: (least, most), .. } => colours::rising((cell - least) / (most - least)),
        }
    }

    fn text(&self, cell: f64) -> String {
        match *self {
            Self::Words(words) => label(&words[cell as usize]),
            Self::Numbers { decimals, percent, .. } => ruler::number(cell, decimals, percent),
        }
    }

    fn widest(&self, font: Font) -> f64 {
        let extremes = match *self {
            Self::Words(words) => (0..words.len()).map(|word| word as f64).collect(),
            Self::Numbers { decimals: None, .. } => return f64::INFINITY,
            Self::Numbers { range, .. } => vec![range.0, range.1],
        };
        extremes.into_iter().map(|cell| font.width(&self.text(cell))).fold(0.0, f64::max)
    }
}

pub fn draw(canvas: &mut Canvas, mut area: Area, subject: &Subject) {
    let Subject { chart, data, .. } = subject;
    let (xs, ys): (Vec<&Value>, Vec<&Value>) =
        (data.xs.values.iter().collect(), data.series.values.iter().map(|values| &values[0]).collect());
    let (x_order, y_order, column) = (in_order(&xs), in_order(&ys), subject.column(chart.values[0]));
    let cells = || {
        let places = y_order.iter().enumerate().flat_map(|y| x_order.iter().enumerate().map(move |x| (x, y)));
        places.filter_map(|((across, &x), (up, &y))| Some((across as f64, up as f64, data.get(y, x, chart.values[0])?)))
    };
    let key = if shows_words(column) {
        Key::Words(&data.words.values)
    } else {
        let (range, percent) = (ruler::widened(ruler::extent(cells().map(|(.., cell)| cell))), ruler::is_share(column));
        let is_whole = !percent && cells().all(|(.., cell)| cell.fract() == 0.0);
        Key::Numbers {
            range,
            decimals: if is_whole { Some(0) } else { ruler::decimals_for(range.1.max(-range.0), percent) },
            percent,
        }
    };

    let (unit, bar_font) = (canvas.unit, Font::new(canvas, frame::TICK_SIZE));
    let scale = match key {
        Key::Numbers { range, decimals, percent } => {
            let scale = Ruler::numbers(&column.title, range, column, decimals == Some(0) && !percent, false);
            area.right -= frame::widest(bar_font, &scale) + 120.0 * unit;
            Some(scale)
        }
        Key::Words(words) => {
            area = word_legend(canvas, area, column, &key, words);
            None
        }
    };
    let across = Ruler::categories(&subject.column(chart.x).title, x_order.iter().map(|&x| label(xs[x])));
    let up = Ruler::categories(&subject.column(chart.series[0]).title, y_order.iter().map(|&y| label(ys[y])));
    // Numbers rise up the side, as on any graph. Words read downwards.
    let up = if ys[0].as_number().is_some() { up } else { up.reversed() };
    let plot = frame::axes(canvas, area, &across, &up);

    let (width, height) = (plot.width() / xs.len() as f64, plot.height() / ys.len() as f64);
    let mut font = Font::new(canvas, 22.0);
    font.size = font.size.min(0.75 * height).min(font.size * 0.85 * width / key.widest(font));
    let with_text = font.size >= 13.0 * unit;
    let seam = if with_text { unit.round().max(1.0) } else { 0.0 };
    for (x, y, cell) in cells() {
        let (x, y) = (plot.left + across.share(x) * plot.width(), plot.bottom - up.share(y) * plot.height());
        let colour = key.colour(cell);
        canvas.fill(
            Area {
                left: x - width / 2.0 + seam,
                top: y - height / 2.0 + seam,
                right: x + width / 2.0 - seam,
                bottom: y + height / 2.0 - seam,
            },
            colour,
        );
        if with_text {
            Font { colour: colours::readable_on(colour), ..font }.draw(canvas, &key.text(cell), (x, y), Anchor::Middle);
        }
    }
    if let Some(scale) = scale {
        colour_bar(
            canvas,
            Area { left: area.right + 28.0 * unit, right: area.right + 62.0 * unit, ..plot },
            &scale,
            &key,
        );
    }
}

fn word_legend(canvas: &mut Canvas, mut area: Area, column: &Column, key: &Key, words: &[Value]) -> Area {
    if column.is_result() {
        frame::paragraph(canvas, &mut area, frame::note_font(canvas), &column.about, 2);
    }
    let entry = |word: usize| (Mark::Patch(key.colour(word as f64)), key.text(word as f64));
    let entries: Vec<_> = in_order(&words.iter().collect::<Vec<_>>()).into_iter().map(entry).collect();
    legend::draw(canvas, area, &column.title, &entries)
}

fn colour_bar(canvas: &mut Canvas, bar: Area, scale: &Ruler, key: &Key) {
    let (font, title, gap) = (Font::new(canvas, frame::TICK_SIZE), Font::new(canvas, 25.0), 10.0 * canvas.unit);
    for row in 0..bar.height() as usize {
        let value = scale.range.0 + (row as f64 + 0.5) / bar.height() * (scale.range.1 - scale.range.0);
        canvas.fill(
            Area { top: bar.bottom - row as f64 - 1.0, bottom: bar.bottom - row as f64, ..bar },
            key.colour(value),
        );
    }
    for (at, text) in scale.thinned(bar.height(), font.line()) {
        let y = bar.bottom - scale.share(*at) * bar.height();
        canvas.fill(
            Area { left: bar.right, top: y - gap / 10.0, right: bar.right + gap / 2.0, bottom: y + gap / 10.0 },
            colours::FAINT_INK,
        );
        font.draw(canvas, text, (bar.right + gap, y), Anchor::Start);
    }
    let x = bar.right + 2.0 * gap + frame::widest(font, scale) + title.line() / 2.0;
    title.draw(
        canvas,
        &title.shortened(&scale.title, bar.height()),
        (x, bar.top.midpoint(bar.bottom)),
        Anchor::Upright,
    );
}
