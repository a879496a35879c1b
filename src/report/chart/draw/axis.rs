//! Fits an axis's labels to the length that it has, and says what length would hold them all.

use super::extent::Extent;
use super::labels::{any_cut, tallest, widest, wrap_apart};
use super::ruler::{Ruler, round_step};
use crate::report::chart::diagram::Scale;
use crate::report::chart::ink::{Font, Wrapped};
use crate::report::chart::numbers::NumberForm;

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

/// An axis whose labels are yet to be fitted.
#[derive(Clone, Copy)]
pub(super) struct Unfitted<'a> {
    pub(super) scale: &'a Scale,
    pub(super) extent: Extent,
    pub(super) font: Font,
    /// On a scale of numbers: the pixels to keep free before the least value, and after the greatest.
    pub(super) room: (f64, f64),
    /// On a scale of slots: the pixels that each would like for its bars or its cell.
    pub(super) slot: f64,
    /// The pixels that each needs however many there are.
    pub(super) least_slot: f64,
    /// How far the labels may reach from the axis.
    pub(super) most_depth: f64,
}

pub(super) struct Fitted {
    pub(super) ruler: Ruler,
    pub(super) has_grid: bool,
    /// How far the labels reach from the axis.
    pub(super) depth: f64,
    /// How far the last label reaches past the axis's end.
    pub(super) overhang: f64,
    /// The labels read from bottom to top.
    pub(super) is_upright: bool,
    /// The length at which every category has its whole label, with space around it.
    pub(super) wanted_length: f64,
    /// How many categories have no label.
    pub(super) unlabelled: usize,
    pub(super) has_cut_label: bool,
}

impl Fitted {
    fn new(ruler: Ruler, depth: f64) -> Self {
        let (overhang, wanted_length) = (0.0, 0.0);
        Self {
            ruler,
            has_grid: false,
            depth,
            overhang,
            is_upright: false,
            wanted_length,
            unlabelled: 0,
            has_cut_label: false,
        }
    }
}

impl Unfitted<'_> {
    pub(super) fn at_side(self, length: f64) -> Fitted {
        let line = self.font.line_height();
        match self.scale {
            Scale::Numbers { .. } => {
                let ruler = self.numbers(length, (length / (2.2 * line)).clamp(2.0, 9.0), true);
                Fitted { has_grid: true, ..Fitted::new(ruler.clone(), self.widest_tick(&ruler)) }
            }
            Scale::Steps { values, percent } => {
                let ruler = steps(values, *percent, length, TIGHTEST_PITCH * self.font.size);
                let wanted_length = self.length_for_steps(values.len(), self.slot.max(line));
                Fitted { wanted_length, ..Fitted::new(ruler.clone(), self.widest_tick(&ruler)) }
            }
            Scale::Names(names) => self.names_across_axis(names, length),
        }
    }

    pub(super) fn at_bottom(self, length: f64) -> Fitted {
        let (line, space) = (self.font.line_height(), self.space());
        let fitted = match self.scale {
            Scale::Numbers { .. } => {
                let rulers = [10.0, 7.0, 5.0, 4.0, 3.0, 2.0].map(|steps| self.numbers(length, steps, false));
                let roomy = rulers.iter().find(|ruler| self.has_room_for_ticks(ruler, length, 2.0 * space));
                Fitted { has_grid: true, ..Fitted::new(roomy.unwrap_or(&rulers[5]).clone(), line) }
            }
            Scale::Steps { values, percent } => {
                let some = values.iter().step_by(values.len().div_ceil(100)).chain(values.last());
                let widths = some.map(|&value| self.font.width(&NumberForm::brief(*percent).write(value)));
                let ruler = steps(values, *percent, length, widths.fold(0.0, f64::max) + space);
                Fitted { wanted_length: self.length_for_steps(values.len(), self.slot), ..Fitted::new(ruler, line) }
            }
            Scale::Names(names) => {
                let Some(labels) = self.level_names(length, MOST_LEVEL_LINES) else {
                    return Fitted { is_upright: true, ..self.names_across_axis(names, length) };
                };
                let (depth, wanted_length) = (tallest(&labels), names.len() as f64 * self.slot);
                let ticks = labels.into_iter().enumerate().map(|(slot, label)| (slot as f64, label.text));
                return Fitted { wanted_length, ..Fitted::new(Ruler::slots(names.len(), ticks.collect()), depth) };
            }
        };
        let past_end =
            |(at, label): &(f64, String)| self.font.width(label) / 2.0 - (1.0 - fitted.ruler.share(*at)) * length;
        Fitted { overhang: fitted.ruler.ticks.last().map_or(0.0, past_end).max(0.0), ..fitted }
    }

    /// The labels of named categories, if each can stand level and whole under its slot.
    pub(super) fn level_names(self, length: f64, most_lines: usize) -> Option<Vec<Wrapped>> {
        let Scale::Names(names) = self.scale else { return None };
        // Labels such as `10 4 2` run together unless the space between them is well over that within them.
        let space = self.space() * if names.iter().any(|name| name.contains(' ')) { 2.4 } else { 1.0 };
        let width = length / names.len() as f64 - space;
        if width < self.font.size / 2.0 {
            return None;
        }
        let labels = wrap_apart(&names.iter().map(String::as_str).collect::<Vec<_>>(), self.font, width, most_lines);
        let reads_well = |(label, name): (&Wrapped, &String)| {
            let is_short_but_broken = label.text.contains('\n') && name.len() <= LONGEST_UNBROKEN;
            !label.is_cut && !label.splits_word && !is_short_but_broken
        };
        labels.iter().zip(names).all(reads_well).then_some(labels)
    }

    /// The least space between two labels in a row.
    fn space(self) -> f64 {
        0.5 * self.font.size
    }

    /// Labels whose lines run away from the axis: level at the side, or upright at the bottom.
    fn names_across_axis(self, names: &[String], length: f64) -> Fitted {
        let (count, line) = (names.len() as f64, self.font.line_height());
        let stride = (count * TIGHTEST_PITCH * self.font.size / length).ceil().max(1.0) as usize;
        let kept: Vec<&str> = names.iter().step_by(stride).map(String::as_str).collect();
        let whole = wrap_apart(&kept, self.font, self.most_depth, MOST_LINES);
        let wanted_length = count * self.slot.max(tallest(&whole).max(line) * 1.1 + 0.15 * line);

        let lines = (length / count / line) as usize;
        let labels = wrap_apart(&kept, self.font, self.most_depth, lines.clamp(1, MOST_LINES));
        let (depth, has_cut_label) = (widest(&labels), any_cut(&labels));
        let ticks = labels.into_iter().enumerate().map(|(index, label)| ((index * stride) as f64, label.text));
        let ruler = Ruler::slots(names.len(), ticks.collect());
        Fitted { wanted_length, unlabelled: names.len() - kept.len(), has_cut_label, ..Fitted::new(ruler, depth) }
    }

    fn length_for_steps(self, count: usize, slot: f64) -> f64 {
        count as f64 * if count <= MOST_STEPS_TO_GROW_FOR { slot } else { self.least_slot }
    }

    fn numbers(self, length: f64, most_steps: f64, ends_on_ticks: bool) -> Ruler {
        let make = if self.scale.is_log() { Ruler::logarithmic } else { Ruler::linear };
        let ruler = make(self.extent, self.scale.is_percent(), most_steps, ends_on_ticks);
        ruler.with_room(self.extent, self.room.0 / length, self.room.1 / length)
    }

    fn widest_tick(self, ruler: &Ruler) -> f64 {
        ruler.ticks.iter().map(|(_, label)| self.font.width(label)).fold(0.0, f64::max)
    }

    fn has_room_for_ticks(self, ruler: &Ruler, length: f64, space: f64) -> bool {
        let needed = self.widest_tick(ruler) + space;
        ruler.ticks.windows(2).all(|pair| (ruler.share(pair[1].0) - ruler.share(pair[0].0)) * length >= needed)
    }
}

/// Labels every so many steps, at least `pitch` pixels apart, and at round numbers if the run has them.
fn steps(values: &[f64], percent: bool, length: f64, pitch: f64) -> Ruler {
    let crowding = values.len() as f64 * pitch / length;
    // Once some labels must go, the rest may as well have air around them.
    let stride = if crowding <= 1.0 { 1 } else { round_step(1.6 * crowding).round() as usize };
    let is_round = |index: &usize| {
        let multiple = values[*index] / (stride as f64 * (values[1] - values[0]));
        (multiple - multiple.round()).abs() < 1e-3 / stride as f64
    };
    let first =
        if stride == 1 { 0 } else { (0..stride.min(values.len().saturating_sub(1))).find(is_round).unwrap_or(0) };
    let slots = (first..values.len()).step_by(stride);
    Ruler::slots(
        values.len(),
        slots.map(|slot| (slot as f64, NumberForm::brief(percent).write(values[slot]))).collect(),
    )
}
