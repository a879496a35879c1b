//! How far a diagram's numbers reach. Every panel shares these, so panels can be compared.

use crate::report::chart::diagram::{Diagram, DiagramKind, LARGEST_DRAWN, Panel};
use crate::report::chart::ink::Font;
use crate::report::chart::numbers::NumberForm;

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) least: f64,
    pub(super) most: f64,
    pub(super) all_whole: bool,
}

impl Extent {
    /// With no values, it reaches from 1 to 1, which any scale can show.
    pub(super) fn of(values: impl Iterator<Item = f64>) -> Self {
        let nothing = Self { least: f64::INFINITY, most: f64::NEG_INFINITY, all_whole: true };
        let extent = values.fold(nothing, Self::with);
        if extent.least > extent.most { nothing.with(1.0) } else { extent }
    }

    fn with(self, value: f64) -> Self {
        let value = value.clamp(-LARGEST_DRAWN, LARGEST_DRAWN);
        let all_whole = self.all_whole && value.fract() == 0.0;
        Self { least: self.least.min(value), most: self.most.max(value), all_whole }
    }

    /// Its ends, moved apart if they are too close to tell apart.
    pub(super) fn widened(self) -> (f64, f64) {
        let size = self.size();
        if size < 1e-290 {
            (0.0, 1.0)
        } else if self.most - self.least > 1e-9 * size {
            (self.least, self.most)
        } else {
            (self.least - 0.05 * size, self.most + 0.05 * size)
        }
    }

    fn size(self) -> f64 {
        self.least.abs().max(self.most.abs())
    }
}

pub(crate) struct Extents {
    /// Of the positions on each axis, with the reference lines.
    pub(super) x: Extent,
    pub(super) y: Extent,
    /// Of what the bars or the cells show.
    pub(super) values: Extent,
    /// How the figures on bars or in cells are written, unless they would be too long.
    pub(super) figures: Option<NumberForm>,
}

impl Extents {
    pub(crate) fn of(diagram: &Diagram) -> Self {
        let references =
            |is_on_x: bool| diagram.references.iter().filter(move |line| line.is_on_x == is_on_x).map(|line| line.at);
        let points = diagram.all_series().flat_map(|series| series.present());
        let xs = diagram.all_series().flat_map(|series| &series.points).map(|&(x, _)| x);
        let error_bars = diagram.all_series().flat_map(|series| &series.simulated);
        let error_ends = error_bars.flat_map(|bar| [bar.low(), bar.mean, bar.high()]);
        let stack_ends =
            diagram.panels.iter().filter(|_| diagram.kind == DiagramKind::StackedBars).flat_map(stack_ends);
        let ys = points.clone().map(|(_, y)| y).chain(error_ends).chain(stack_ends).chain(references(false));

        let is_log = diagram.y.scale.is_log();
        let mut y = Extent::of(ys.filter(|&y| !is_log || y > 0.0));
        // A bar's length is its value. A line that comes near zero also reads better with zero in view.
        let comes_near_zero = !is_log && y.least > 0.0 && y.least < 0.3 * y.most;
        if diagram.kind.is_bars() || comes_near_zero {
            y = y.with(0.0);
        }

        let values = Extent::of(points.map(|(_, y)| y).chain(diagram.all_cells()));
        let percent = diagram.kind == DiagramKind::Shades { percent: true }
            || (diagram.kind.is_bars() && diagram.y.scale.is_percent());
        let figures = NumberForm::three_digits(values.size(), percent, values.all_whole);
        Self { x: Extent::of(xs.chain(references(true))), y, values, figures }
    }

    /// The width of the widest figure on a bar or in a cell.
    pub(super) fn widest_in(&self, form: NumberForm, font: Font) -> f64 {
        font.width(&form.write(self.values.least)).max(font.width(&form.write(self.values.most)))
    }

    /// The forms that those figures may take, longest first: with three digits, and with two.
    pub(super) fn forms(&self) -> impl Iterator<Item = NumberForm> {
        let shorter =
            |form: NumberForm| NumberForm { decimals: form.decimals.map(|count| count.saturating_sub(1)), ..form };
        self.figures.into_iter().chain(self.figures.map(shorter))
    }
}

/// The running totals of the stacked bars. Values below zero are stacked downwards, apart from the rest.
#[derive(Default)]
pub(super) struct Stacks(Vec<[f64; 2]>);

impl Stacks {
    /// Puts a value on the stack in a slot, and gives where its bar starts.
    pub(super) fn add(&mut self, slot: f64, value: f64) -> f64 {
        let slot = slot as usize;
        self.0.resize(self.0.len().max(slot + 1), [0.0; 2]);
        let total = &mut self.0[slot][usize::from(value < 0.0)];
        let start = *total;
        *total += value;
        start
    }
}

fn stack_ends(panel: &Panel) -> Vec<f64> {
    let (mut stacks, mut ends) = (Stacks::default(), Vec::new());
    for series in &panel.series {
        for (slot, value) in series.present() {
            let start = stacks.add(slot, value);
            ends.push(start + value);
            ends.extend(series.simulated_at(slot).iter().flat_map(|bar| [start + bar.low(), start + bar.high()]));
        }
    }
    ends
}
