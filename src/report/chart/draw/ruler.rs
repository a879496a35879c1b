//! An axis as plotters takes it: a range, and ticks with labels.
//!
//! The ticks are chosen here because plotters' own come from the platform's `powf`.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::extent::Extent;
use crate::report::chart::numbers::{NumberForm, power_of_ten, rounded};

#[derive(Clone)]
pub(super) struct Ruler {
    /// At the left or bottom, and at the right or top. On a log scale these are logarithms.
    ends: (f64, f64),
    is_log: bool,
    /// By rising position.
    pub(super) ticks: Vec<(f64, String)>,
}

/// The least of 1, 2 or 5 times a power of ten that is `at_least`.
pub(super) fn round_step(at_least: f64) -> f64 {
    let power = libm::exp10(libm::log10(at_least).floor());
    let is_enough = |step: &f64| *step >= at_least * (1.0 - 1e-9);
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(is_enough).unwrap_or(10.0 * power)
}

impl Ruler {
    /// Round numbers, about `most_steps` apart from end to end. With `ends_on_ticks`, the range grows to the next ones.
    pub(super) fn linear(extent: Extent, percent: bool, most_steps: f64, ends_on_ticks: bool) -> Self {
        let (least, most) = extent.widened();
        let least_step = if extent.all_whole && !percent { 1.0 } else { 0.0 };
        let step = round_step((most - least) / most_steps).max(least_step);
        let ends = if ends_on_ticks {
            ((least / step + 1e-9).floor() * step, (most / step - 1e-9).ceil() * step)
        } else {
            (least, most)
        };
        // Every tick has as many decimals as the step needs.
        let decimals = -libm::log10(step * if percent { 100.001 } else { 1.001 }).floor();
        let is_plain = decimals < 9.0 && ends.0.abs().max(ends.1.abs()) < 1e12;
        let form = NumberForm { decimals: is_plain.then_some(decimals.max(0.0) as usize), percent };
        let multiples = (ends.0 / step - 1e-6).ceil() as i64..=(ends.1 / step + 1e-6).floor() as i64;
        let ticks = multiples.map(|multiple| multiple as f64 * step).map(|at| (at, form.write(at)));
        Self { ends, is_log: false, ticks: ticks.collect() }
    }

    /// Powers of ten, with 2 and 5 times each if there is room.
    pub(super) fn logarithmic(extent: Extent, percent: bool, most_steps: f64, ends_on_ticks: bool) -> Self {
        let is_one_value = extent.most / extent.least < 1.0 + 1e-9;
        let extent = if is_one_value {
            Extent { least: 0.9 * extent.least, most: 1.1 * extent.most, all_whole: false }
        } else {
            extent
        };
        let (least, most) = (libm::log10(extent.least), libm::log10(extent.most));
        if most - least < 0.8 {
            // Less than a power of ten holds too few such ticks, and is nearly linear anyway.
            let mut ruler = Self { ends: (least, most), is_log: true, ticks: Vec::new() };
            let ticks = Self::linear(extent, percent, most_steps.min(6.0), false).ticks;
            ruler.ticks = ticks.into_iter().filter(|(at, _)| (-1e-9..1.0 + 1e-9).contains(&ruler.share(*at))).collect();
            if ruler.ticks.len() < 2 {
                ruler.ticks = [extent.least, extent.most].map(|at| (at, rounded(at, percent))).to_vec();
            }
            return ruler;
        }
        let digits: &[u8] = if 3.0 * (most - least) <= most_steps { &[1, 2, 5] } else { &[1] };
        let ends = if ends_on_ticks && digits.len() == 1 { (least.floor(), most.ceil()) } else { (least, most) };
        let stride = ((ends.1 - ends.0) / (1.3 * most_steps)).ceil() as i32;
        let needs_powers = digits.len() == 1 && (ends.0 < -6.0 || ends.1 > 6.0);

        let mut ticks = Vec::new();
        for power in (ends.0.floor() as i32..=ends.1.ceil() as i32).filter(|power| power % stride == 0) {
            // Parsing gives the double nearest to the round number, which multiplying might not.
            let values = digits.iter().filter_map(|digit| format!("{digit}e{power}").parse::<f64>().ok());
            for at in values.filter(|&at| (ends.0 - 1e-9..ends.1 + 1e-9).contains(&libm::log10(at))) {
                ticks.push((at, if needs_powers { power_of_ten(power) } else { NumberForm::brief(percent).write(at) }));
            }
        }
        Self { ends, is_log: true, ticks }
    }

    /// A slot for each of `count` categories, with labels at some of them.
    pub(super) fn slots(count: usize, ticks: Vec<(f64, String)>) -> Self {
        Self { ends: (-0.5, count as f64 - 0.5), is_log: false, ticks }
    }

    pub(super) fn reversed(self) -> Self {
        Self { ends: (self.ends.1, self.ends.0), ..self }
    }

    /// Moves the ends out, if need be, until at least these shares of the ruler lie before and after an extent.
    pub(super) fn with_room(self, extent: Extent, before: f64, after: f64) -> Self {
        let (least, most) = (self.position(extent.least), self.position(extent.most));
        let (before, after) = (before.min(0.3), after.min(0.3));
        let length = (self.ends.1 - self.ends.0) / (1.0 - before - after);
        let ends = (self.ends.0.min(least - before * length), self.ends.1.max(most + after * length));
        Self { ends, ..self }
    }

    fn position(&self, value: f64) -> f64 {
        if self.is_log { libm::log10(value.max(f64::from_bits(1))) } else { value }
    }

    /// How far along a value lies, from 0 to 1 if it is in range.
    pub(super) fn share(&self, value: f64) -> f64 {
        (self.position(value) - self.ends.0) / (self.ends.1 - self.ends.0)
    }

    /// The value at a share of the way along a linear ruler.
    pub(super) fn value_at(&self, share: f64) -> f64 {
        self.ends.0 + share * (self.ends.1 - self.ends.0)
    }

    pub(super) fn crosses_zero(&self) -> bool {
        !self.is_log && self.ends.0 < 0.0 && self.ends.1 > 0.0
    }
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(*value).clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        // plotters also asks for light lines between the ticks, which these charts go without.
        let is_for_light_lines = hint.weight().allow_light_points();
        if is_for_light_lines { Vec::new() } else { self.ticks.iter().map(|&(at, _)| at).collect() }
    }

    fn range(&self) -> Range<f64> {
        let [start, end] = [self.ends.0, self.ends.1].map(|end| if self.is_log { libm::exp10(end) } else { end });
        start..end
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, value: &f64) -> String {
        let index = self.ticks.binary_search_by(|(at, _)| at.total_cmp(value));
        index.map_or_else(|_| String::new(), |index| self.ticks[index].1.clone())
    }
}
