//! An axis of a chart: its range, and where its labels go.

use crate::error::with_commas;
use crate::table::{Column, Datum, NumberStyle, Unit};

pub struct Ruler {
    pub title: String,
    /// At the left or bottom, and at the right or top.
    pub range: (f64, f64),
    pub ticks: Vec<(f64, String)>,
    pub has_grid: bool,
}

pub fn is_share(column: &Column) -> bool {
    column.unit().is_some_and(Unit::is_share)
}

/// A number as it reads in a chart.
pub fn number(value: f64, decimals: Option<usize>, percent: bool) -> String {
    let text = match value {
        1e4..1e12 if !percent && value.fract() == 0.0 => with_commas(value as u64),
        _ => Datum::Real(value).text(NumberStyle { decimals, percent }),
    };
    text.replace('-', "−")
}

/// The decimals that show a spread of values to about three digits.
pub fn decimals_for(spread: f64, percent: bool) -> Option<usize> {
    let decimals = 2.0 - libm::log10(if percent { 100.0 * spread } else { spread }).floor();
    (decimals < 9.0 && spread < 1e12).then_some(decimals.max(0.0) as usize)
}

pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (least, most) =
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| (least.min(value), most.max(value)));
    if least > most { (0.0, 1.0) } else { (least, most) }
}

/// A range wide enough to tell its ends apart.
pub fn widened((least, most): (f64, f64)) -> (f64, f64) {
    let size = least.abs().max(most.abs());
    match size {
        ..1e-290 => (0.0, 1.0),
        _ if most - least > 1e-9 * size => (least, most),
        _ => (least - 0.05 * size, most + 0.05 * size),
    }
}

/// 1, 2 or 5 times a power of ten.
fn round_step(at_least: f64) -> f64 {
    let power = libm::exp10(libm::log10(at_least).floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= at_least).unwrap_or(10.0 * power)
}

impl Ruler {
    /// With `rounded`, the range grows to end on ticks.
    pub fn numbers(title: &str, range: (f64, f64), column: &Column, whole: bool, rounded: bool) -> Self {
        let (least, most) = widened(range);
        let step = round_step((most - least) / 9.0).max(if whole { 1.0 } else { 0.0 });
        let range = if rounded {
            ((least / step + 1e-9).floor() * step, (most / step - 1e-9).ceil() * step)
        } else {
            (least, most)
        };
        let steps = (range.0 / step - 1e-6).ceil() as i64..=(range.1 / step + 1e-6).floor() as i64;
        let ticks = steps
            .map(|steps| steps as f64 * step)
            .map(|at| (at, number(if step >= 1.0 { at.round() } else { at }, None, is_share(column))));
        Self { title: title.to_owned(), range, ticks: ticks.collect(), has_grid: true }
    }

    /// Positions on it are logarithms.
    pub fn logarithmic(title: &str, range: (f64, f64), column: &Column, whole: bool) -> Self {
        let (least, most) = widened((libm::log10(range.0), libm::log10(range.1)));
        let digits: &[u8] = if most - least < 3.5 { &[1, 2, 5] } else { &[1] };
        let round = (least.floor() as i32..=most.ceil() as i32)
            .flat_map(|power| digits.iter().filter_map(move |digit| format!("{digit}e{power}").parse().ok()));
        let mut ticks: Vec<(f64, String)> = round
            .filter(|at| (range.0..=range.1).contains(at))
            .map(|at| (at, number(at, None, is_share(column))))
            .collect();
        if ticks.len() < 3 {
            ticks = Self::numbers(title, range, column, whole, false).ticks;
        }
        let ticks = ticks
            .into_iter()
            .map(|(at, text)| (libm::log10(at), text))
            .filter(|(at, _)| (least..=most).contains(at))
            .collect();
        Self { title: format!("{title}, log scale"), range: (least, most), ticks, has_grid: true }
    }

    /// Label `i` stands at `i`.
    pub fn categories(title: &str, labels: impl ExactSizeIterator<Item = String>) -> Self {
        let range = (-0.5, labels.len() as f64 - 0.5);
        Self {
            title: title.to_owned(),
            range,
            ticks: labels.enumerate().map(|(place, text)| (place as f64, text)).collect(),
            has_grid: false,
        }
    }

    pub fn reversed(self) -> Self {
        Self { range: (self.range.1, self.range.0), ..self }
    }

    /// Leaves some room at both ends.
    pub fn padded(self, share: f64) -> Self {
        let room = share * (self.range.1 - self.range.0);
        Self { range: (self.range.0 - room, self.range.1 + room), ..self }
    }

    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, at: f64) -> f64 {
        (at - self.range.0) / (self.range.1 - self.range.0)
    }

    /// Every so many ticks, so that over `length` pixels their labels are `room` apart.
    pub fn thinned(&self, length: f64, room: f64) -> impl Iterator<Item = &(f64, String)> {
        let nearest = self
            .ticks
            .windows(2)
            .map(|pair| (self.share(pair[1].0) - self.share(pair[0].0)).abs() * length)
            .fold(f64::INFINITY, f64::min);
        let every = if nearest >= room { 1.0 } else { round_step(room / nearest.max(1e-9)).round() };
        self.ticks.iter().step_by(every as usize)
    }
}
