//! Chooses an axis's range and ticks, fits their labels to the length that it has, and says what length would hold all.

use super::diagram::{Extent, NumberForm, Scale};
use super::text::{Font, Text};

/// The most lines that a category's label is wrapped to, where it runs away from its axis.
const MOST_LINES: usize = 10;

/// The most lines of a label that stands level under its slot.
const MOST_LEVEL_LINES: usize = 3;

/// A label of up to so many bytes reads as one word, also if it has spaces.
const LONGEST_UNBROKEN: usize = 8;

/// A chart grows to label every step of a run of numbers only if there are no more than this.
const MOST_STEPS_TO_GROW_FOR: usize = 40;

/// Labels of one line may stand this share of their font's size apart.
const TIGHTEST_PITCH: f64 = 1.1;

/// Maps positions to shares of an axis's length.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    /// At the left or bottom, and at the right or top. On a log scale these are logarithms.
    pub(super) ends: (f64, f64),
    is_log: bool,
}

/// Positions and their labels, rising.
type Ticks = Vec<(f64, String)>;

impl Ruler {
    /// Round numbers, about `most_steps` apart from end to end. With `ends_on_ticks`, the range grows to the next ones.
    fn linear(extent: Extent, form: NumberForm, most_steps: f64, ends_on_ticks: bool) -> (Self, Ticks) {
        let mut ends = extent.widened();
        let least_step = if extent.all_whole && !form.is_percent() { 1.0 } else { 0.0 };
        let step = round_step((ends.1 - ends.0) / most_steps).max(least_step);
        if ends_on_ticks {
            ends = ((ends.0 / step + 1e-9).floor() * step, (ends.1 / step - 1e-9).ceil() * step);
        }
        // Every tick has as many decimals as the step needs.
        let form = form.down_to(1.001 * step, ends.0.abs().max(ends.1.abs())).unwrap_or(form);
        let multiples = (ends.0 / step - 1e-6).ceil() as i64..=(ends.1 / step + 1e-6).floor() as i64;
        let ticks = multiples.map(|multiple| multiple as f64 * step).map(|at| (at, form.write(at)));
        (Self { ends, is_log: false }, ticks.collect())
    }

    /// Powers of ten, with 2 and 5 times each if there is room.
    fn logarithmic(mut extent: Extent, form: NumberForm, most_steps: f64, ends_on_ticks: bool) -> (Self, Ticks) {
        if extent.most / extent.least < 1.0 + 1e-9 {
            extent = Extent { least: 0.9 * extent.least, most: 1.1 * extent.most, all_whole: false };
        }
        let (least, most) = (libm::log10(extent.least), libm::log10(extent.most));
        let mut ruler = Self { ends: (least, most), is_log: true };
        let mut ticks = Vec::new();
        if most - least < 0.8 {
            // Less than a power of ten holds too few such ticks, and is nearly linear anyway.
            ticks = Self::linear(extent, form, most_steps.min(6.0), false).1;
        } else {
            let digits: &[u8] = if 3.0 * (most - least) <= most_steps { &[1, 2, 5] } else { &[1] };
            let ends = if ends_on_ticks && digits.len() == 1 { (least.floor(), most.ceil()) } else { (least, most) };
            let stride = ((ends.1 - ends.0) / (1.3 * most_steps)).ceil() as i32;
            let needs_powers = digits.len() == 1 && (ends.0 < -6.0 || ends.1 > 6.0);
            for power in (ends.0.floor() as i32..=ends.1.ceil() as i32).filter(|power| power % stride == 0) {
                // Parsing gives the double nearest to the round number, which multiplying might not.
                let values = digits.iter().filter_map(|digit| format!("{digit}e{power}").parse().ok());
                ticks.extend(values.map(|at| (at, if needs_powers { power_of_ten(power) } else { form.write(at) })));
            }
            ruler.ends = ends;
        }
        ticks.retain(|(at, _)| (-1e-9..1.0 + 1e-9).contains(&ruler.share(*at)));
        if ticks.len() < 2 {
            ticks = [extent.least, extent.most].map(|at| (at, form.rounded(at))).to_vec();
        }
        (ruler, ticks)
    }

    fn position(self, value: f64) -> f64 {
        if self.is_log { libm::log10(value.max(f64::from_bits(1))) } else { value }
    }

    /// How far along a value lies, from 0 to 1 if it is in range.
    pub(super) fn share(self, value: f64) -> f64 {
        (self.position(value) - self.ends.0) / (self.ends.1 - self.ends.0)
    }
}

/// The least of 1, 2 or 5 times a power of ten that is `at_least`.
fn round_step(at_least: f64) -> f64 {
    let power = libm::exp10(libm::log10(at_least).floor());
    let is_enough = |step: &f64| *step >= at_least * (1.0 - 1e-9);
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(is_enough).unwrap_or(10.0 * power)
}

/// Ten to a power, written with raised digits: 10⁻⁹.
fn power_of_ten(power: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    if power == 0 { "1".to_owned() } else { format!("10{}", power.to_string().chars().map(raise).collect::<String>()) }
}

/// An axis with its labels fitted.
pub(super) struct Fitted<'a> {
    pub(super) ruler: Ruler,
    pub(super) ticks: Vec<(f64, Text<'a>)>,
    /// The labels read from bottom to top.
    pub(super) is_upright: bool,
    /// The length at which every category has its whole label, with space around it.
    pub(super) wanted_length: f64,
    /// How many categories have no label.
    pub(super) unlabelled: usize,
}

impl Fitted<'_> {
    pub(super) fn widest(&self) -> f64 {
        self.ticks.iter().map(|(_, label)| label.width()).fold(0.0, f64::max)
    }

    pub(super) fn tallest(&self) -> f64 {
        self.ticks.iter().map(|(_, label)| label.height()).fold(0.0, f64::max)
    }

    /// How far the labels reach down, if the axis is at the bottom.
    pub(super) fn depth(&self) -> f64 {
        if self.is_upright { self.widest() } else { self.tallest() }
    }

    /// How far the last label reaches past the end, if the axis is at the bottom.
    pub(super) fn overhang(&self, length: f64) -> f64 {
        let last = self.ticks.last().filter(|_| !self.is_upright);
        last.map_or(0.0, |(at, label)| label.width() / 2.0 - (1.0 - self.ruler.share(*at)) * length)
    }
}

/// An axis whose labels are yet to be fitted.
#[derive(Clone, Copy)]
pub(super) struct Unfitted<'s, 'a> {
    scale: &'s Scale,
    extent: Extent,
    font: Font<'a>,
    /// On a scale of numbers: the pixels to keep free before the least value, and after the greatest.
    pub(super) room: (f64, f64),
    /// On a scale of slots: the pixels that each would like for its bars or its cell.
    pub(super) slot: f64,
    /// The pixels that each needs however many there are.
    pub(super) least_slot: f64,
    /// How far the labels may reach from the axis.
    pub(super) most_depth: f64,
}

impl<'s, 'a> Unfitted<'s, 'a> {
    pub(super) fn new(scale: &'s Scale, extent: Extent, font: Font<'a>) -> Self {
        Self { scale, extent, font, room: (0.0, 0.0), slot: 0.0, least_slot: 0.0, most_depth: 0.0 }
    }

    pub(super) fn at_side(self, length: f64) -> Fitted<'a> {
        let (line, pitch) = (self.font.line_height(), TIGHTEST_PITCH * self.font.size);
        match self.scale {
            Scale::Numbers { form, .. } => self.numbers(*form, length, (length / (2.2 * line)).clamp(2.0, 9.0), true),
            Scale::Steps { values, form } => {
                Self { slot: self.slot.max(line), ..self }.steps(values, *form, length / pitch)
            }
            Scale::Names(names) => self.names_across_axis(names, length),
        }
    }

    pub(super) fn at_bottom(self, length: f64) -> Fitted<'a> {
        match self.scale {
            Scale::Numbers { form, .. } => {
                let is_roomy = |axis: &Fitted| {
                    let needed = (axis.widest() + self.font.size) / length;
                    axis.ticks
                        .windows(2)
                        .all(|pair| axis.ruler.share(pair[1].0) - axis.ruler.share(pair[0].0) >= needed)
                };
                let with_steps = |steps: f64| self.numbers(*form, length, steps, false);
                [10.0, 7.0, 5.0, 4.0, 3.0].into_iter().map(with_steps).find(is_roomy).unwrap_or_else(|| with_steps(2.0))
            }
            Scale::Steps { values, form } => {
                let some = values.iter().step_by(values.len().div_ceil(100)).chain(values.last());
                let widest = some.map(|&value| self.font.width(&form.write(value))).fold(0.0, f64::max);
                self.steps(values, *form, length / (widest + 0.5 * self.font.size))
            }
            Scale::Names(names) => match self.level_names(names, length, MOST_LEVEL_LINES) {
                Some(labels) => self.slots(0, 1, labels, self.slot),
                None => Fitted { is_upright: true, ..self.names_across_axis(names, length) },
            },
        }
    }

    /// The labels of named categories, if each can stand level and whole under its slot.
    pub(super) fn level_names(self, names: &[String], length: f64, most_lines: usize) -> Option<Vec<Text<'a>>> {
        // Labels such as `10 4 2` run together unless the space between them is well over that within them.
        let space = self.font.size * if names.iter().any(|name| name.contains(' ')) { 1.2 } else { 0.5 };
        let width = Some(length / names.len() as f64 - space).filter(|&width| width >= self.font.size / 2.0)?;
        let labels = self.font.wrap_apart(names, width, most_lines);
        let reads_well = |(label, name): (&Text, &String)| {
            !label.is_cut && !label.splits_word && (label.lines.len() <= 1 || name.len() > LONGEST_UNBROKEN)
        };
        labels.iter().zip(names).all(reads_well).then_some(labels)
    }

    /// Labels whose lines run away from the axis: level at the side, or upright at the bottom.
    fn names_across_axis(self, names: &[String], length: f64) -> Fitted<'a> {
        let (slot, line) = (length / names.len() as f64, self.font.line_height());
        let stride = (TIGHTEST_PITCH * self.font.size / slot).ceil().max(1.0) as usize;
        let kept: Vec<&String> = names.iter().step_by(stride).collect();
        let tallest =
            self.font.wrap_apart(&kept, self.most_depth, MOST_LINES).iter().map(Text::height).fold(line, f64::max);
        let labels = self.font.wrap_apart(&kept, self.most_depth, ((slot / line) as usize).clamp(1, MOST_LINES));
        let wanted_slot = self.slot.max(1.1 * tallest + 0.15 * line);
        Fitted { unlabelled: names.len() - kept.len(), ..self.slots(0, stride, labels, wanted_slot) }
    }

    /// Up to `most_labels` labels, every so many steps, and at round numbers if the run has them.
    fn steps(self, values: &[f64], form: NumberForm, most_labels: f64) -> Fitted<'a> {
        let crowding = values.len() as f64 / most_labels;
        // Once some labels must go, the rest may as well have air around them.
        let stride = if crowding <= 1.0 { 1 } else { round_step(1.6 * crowding).round() as usize };
        let is_round = |index: &usize| {
            let multiple = values[*index] / (stride as f64 * (values[1] - values[0]));
            (multiple - multiple.round()).abs() < 1e-3 / stride as f64
        };
        let first = (0..stride.min(values.len() - 1)).find(is_round).unwrap_or(0);
        let labels = values[first..].iter().step_by(stride).map(|&value| self.font.line(&form.write(value)));
        let wanted_slot = if values.len() <= MOST_STEPS_TO_GROW_FOR { self.slot } else { self.least_slot };
        self.slots(first, stride, labels.collect(), wanted_slot)
    }

    /// A slot for each category, with a label at every `stride` of them from the `first`.
    fn slots(self, first: usize, stride: usize, labels: Vec<Text<'a>>, wanted_slot: f64) -> Fitted<'a> {
        let count = self.scale.slots() as f64;
        let ticks = (first..).step_by(stride).map(|slot| slot as f64).zip(labels).collect();
        let ruler = Ruler { ends: (-0.5, count - 0.5), is_log: false };
        Fitted { ruler, ticks, is_upright: false, wanted_length: count * wanted_slot, unlabelled: 0 }
    }

    fn numbers(self, form: NumberForm, length: f64, most_steps: f64, ends_on_ticks: bool) -> Fitted<'a> {
        let make = if self.scale.is_log() { Ruler::logarithmic } else { Ruler::linear };
        let (mut ruler, ticks) = make(self.extent, form, most_steps, ends_on_ticks);
        // The ends move out, if need be, until the values have their room.
        let [before, after] = [self.room.0, self.room.1].map(|pixels| (pixels / length).min(0.3));
        let span = (ruler.ends.1 - ruler.ends.0) / (1.0 - before - after);
        let [least, most] = [self.extent.least, self.extent.most].map(|end| ruler.position(end));
        ruler.ends = (ruler.ends.0.min(least - before * span), ruler.ends.1.max(most + after * span));
        let ticks = ticks.iter().map(|(at, label)| (*at, self.font.line(label))).collect();
        Fitted { ruler, ticks, is_upright: false, wanted_length: 0.0, unlabelled: 0 }
    }
}
