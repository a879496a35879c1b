use plotters::style::text_anchor::HPos;
use plotters_backend::BackendColor;

use super::area::{Area, Spot};
use super::font::Font;

/// What a file format must be able to draw. Lengths are in real pixels.
pub(crate) trait Surface {
    /// A line through some points, with round ends and corners.
    fn stroke(&mut self, points: &[Spot], width: f64, colour: BackendColor);

    fn polygon(&mut self, corners: &[Spot], colour: BackendColor);

    /// An opaque rectangle, whose edges are on whole pixels.
    fn rectangle(&mut self, area: Area, colour: BackendColor);

    fn disc(&mut self, centre: Spot, radius: f64, colour: BackendColor);

    fn text(&mut self, line: &TextLine);
}

pub(crate) struct TextLine<'a> {
    pub(super) text: &'a str,
    pub(super) font: Font,
    /// A point on the baseline.
    pub(super) at: Spot,
    /// Whether the text starts at that point, is centred on it or ends at it.
    pub(super) align: HPos,
    /// It reads from bottom to top.
    pub(super) is_upright: bool,
}
