//! The sizes of a chart's text and spacing.

use super::colours::{FAINT_INK, INK};
use crate::report::chart::ink::Font;

#[derive(Clone, Copy)]
pub(super) struct Theme {
    /// Lengths are designed for a picture of 1600 by 1000 pixels, and multiplied by this.
    pub(super) unit: f64,
    /// The picture is for a phone, where width is scarce and height is not.
    pub(super) is_narrow: bool,
}

impl Theme {
    fn choose(self, wide: f64, narrow: f64) -> f64 {
        self.unit * if self.is_narrow { narrow } else { wide }
    }

    fn font(self, wide: f64, narrow: f64) -> Font {
        Font { size: self.choose(wide, narrow), bold: false, colour: INK }
    }

    pub(super) fn title(self) -> Font {
        Font { bold: true, ..self.font(35.0, 29.0) }
    }

    pub(super) fn note(self) -> Font {
        Font { colour: FAINT_INK, ..self.label() }
    }

    pub(super) fn panel_title(self) -> Font {
        Font { bold: true, ..self.label() }
    }

    pub(super) fn axis_title(self) -> Font {
        self.font(24.0, 22.0)
    }

    /// For ticks, categories and the legend.
    pub(super) fn label(self) -> Font {
        self.font(23.0, 22.0)
    }

    /// For the figures on bars and in cells. It is the smallest text: 10 pixels in a narrow picture at half size.
    pub(super) fn figure(self) -> Font {
        self.font(20.0, 20.0)
    }

    pub(super) fn margin(self) -> f64 {
        self.choose(36.0, 14.0).max(2.0)
    }

    pub(super) fn gap(self) -> f64 {
        self.choose(12.0, 10.0)
    }

    /// The length of a tick mark. plotters leaves twice this between an axis and its labels.
    pub(super) fn tick(self) -> f64 {
        self.choose(5.0, 4.0)
    }

    /// The width of a grid line.
    pub(super) fn hairline(self) -> f64 {
        (1.5 * self.unit).round().max(1.0)
    }
}
