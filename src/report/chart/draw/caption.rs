//! Small text among the data.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::colours::readable_on;
use super::theme::Theme;
use crate::report::chart::ink::{Area, Canvas, Font};

/// It stands on a patch of plain colour, so that no grid line, hatching or reference line strikes it through.
pub(super) struct Caption {
    pub(super) text: String,
    pub(super) patch: Area,
    pub(super) background: RGBColor,
}

impl Caption {
    pub(super) fn draw(&self, canvas: &mut Canvas, theme: Theme) {
        let font = Font { colour: readable_on(self.background), ..theme.figure() };
        canvas.fill(self.patch, self.background);
        canvas.text(&self.text, font, HPos::Center, self.patch.centre());
    }
}
