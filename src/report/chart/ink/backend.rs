//! The back end that plotters draws on. It hands shapes and lines of text to a [`Surface`].
//!
//! plotters rounds points to whole pixels, which makes lines lumpy. So it is shown a picture several times the real
//! size, and its positions are scaled down here.

use std::collections::BTreeSet;
use std::convert::Infallible;

use plotters::style::RGBColor;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle,
    FontTransform,
};

use super::area::{Area, Spot};
use super::font::Font;
use super::surface::{Surface, TextLine};

/// How many of plotters' pixels make a real one.
const FINENESS: f64 = 8.0;

/// The height of a capital letter, as a share of the font's size.
const CAPITAL: f64 = 0.73;

/// A length in real pixels, as plotters is to see it.
pub(crate) fn fine(pixels: f64) -> i32 {
    (pixels * FINENESS).round() as i32
}

pub(super) fn fine_point((x, y): Spot) -> BackendCoord {
    (fine(x), fine(y))
}

fn real(fine: impl Into<f64>) -> f64 {
    fine.into() / FINENESS
}

fn real_point((x, y): BackendCoord) -> Spot {
    (real(x), real(y))
}

/// Takes the result of drawing in memory, which cannot fail.
pub(crate) fn drawn<T, E: std::fmt::Debug>(result: Result<T, E>) -> T {
    result.expect("drawing in memory has no errors")
}

/// What is known of all the text in a picture.
#[derive(Default)]
pub(crate) struct TextSeen {
    /// The smallest font size, in pixels.
    pub(crate) smallest: Option<f64>,
    pub(crate) missing_glyphs: BTreeSet<char>,
    /// The first line in a script that runs from right to left.
    pub(crate) right_to_left: Option<String>,
}

impl TextSeen {
    fn add(&mut self, line: &str, font: Font) {
        self.smallest = Some(self.smallest.map_or(font.size, |smallest| smallest.min(font.size)));
        self.missing_glyphs.extend(line.chars().filter(|&c| !font.has(c)));
        if self.right_to_left.is_none() && line.chars().any(runs_right_to_left) {
            self.right_to_left = Some(line.to_owned());
        }
    }
}

/// Whether a character is in one of the blocks that Unicode keeps for Hebrew, Arabic and their like.
fn runs_right_to_left(c: char) -> bool {
    matches!(u32::from(c), 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefc | 0x10800..=0x10fff | 0x1e800..=0x1efff)
}

pub(crate) struct Backend<'a> {
    /// In real pixels.
    pub(super) size: (u32, u32),
    pub(super) surface: &'a mut dyn Surface,
    pub(super) seen: &'a mut TextSeen,
}

type Drawing = Result<(), DrawingErrorKind<Infallible>>;

impl Backend<'_> {
    /// Fills the whole pixels nearest to an area, and at least one, so that edges are sharp and neighbours meet.
    fn fill_sharply(&mut self, area: Area, colour: BackendColor) {
        let (left, top) = (area.left.round(), area.top.round());
        let (right, bottom) = (area.right.round().max(left + 1.0), area.bottom.round().max(top + 1.0));
        self.surface.rectangle(Area { left, top, right, bottom }, colour);
    }
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.size.0 * FINENESS as u32, self.size.1 * FINENESS as u32)
    }

    fn ensure_prepared(&mut self) -> Drawing {
        Ok(())
    }

    fn present(&mut self) -> Drawing {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> Drawing {
        self.draw_rect(point, point, &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawing {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, fill: bool) -> Drawing {
        if !fill {
            return self.draw_path([from, (to.0, from.1), to, (from.0, to.1), from], style);
        }
        self.fill_sharply(Area::between(real_point(from), real_point(to)), style.color());
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Drawing {
        let mut points: Vec<Spot> = points.into_iter().map(real_point).collect();
        points.dedup();
        let width = real(style.stroke_width());
        match points[..] {
            [] | [_] => {}
            // Grid lines and ticks would blur if they fell between pixels.
            [from, to] if (from.0 == to.0 || from.1 == to.1) && width <= 2.0 => {
                self.fill_sharply(Area::between(from, to).inset(-width.round() / 2.0), style.color());
            }
            _ => self.surface.stroke(&points, width, style.color()),
        }
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawing {
        self.surface.polygon(&corners.into_iter().map(real_point).collect::<Vec<_>>(), style.color());
        Ok(())
    }

    /// Charts draw a ring as one disc on another, so every circle is filled.
    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, _fill: bool) -> Drawing {
        self.surface.disc(real_point(centre), real(radius), style.color());
        Ok(())
    }

    /// Draws a text of one or more lines. The anchor names a point of its box as it stands in the picture, also when
    /// the text is upright. That is how plotters' mesh must place the labels along the bottom.
    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawing {
        let (red, green, blue) = style.color().rgb;
        let bold = matches!(style.style(), FontStyle::Bold);
        let font = Font { size: style.size(), bold, colour: RGBColor(red, green, blue) };
        let is_upright = matches!(style.transform(), FontTransform::Rotate270);

        // How the lines are aligned, and what share of their stack comes before the anchor.
        let (align, share_before) = match (is_upright, style.anchor().h_pos, style.anchor().v_pos) {
            (false, align, VPos::Top) => (align, 0.0),
            (false, align, VPos::Center) => (align, 0.5),
            (false, align, VPos::Bottom) => (align, 1.0),
            (true, _, VPos::Top) => (HPos::Right, 0.5),
            (true, _, VPos::Center) => (HPos::Center, 0.5),
            (true, _, VPos::Bottom) => (HPos::Left, 0.5),
        };
        let (x, y) = real_point(at);
        let lines_before = share_before * text.lines().count() as f64;
        for (index, text) in text.lines().enumerate() {
            let to_baseline = (index as f64 + 0.5 - lines_before) * font.line_height() + CAPITAL * font.size / 2.0;
            let at = if is_upright { ((x + to_baseline).round(), y) } else { (x, (y + to_baseline).round()) };
            self.seen.add(text, font);
            self.surface.text(&TextLine { text, font, at, align, is_upright });
        }
        Ok(())
    }
}
