//! Text, from the outlines of the font in the binary.

use std::sync::LazyLock;

use plotters::style::RGBColor;
use tiny_skia::{PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::canvas::Canvas;
use super::colours::INK;

static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()].map(|font| Face::parse(font, 0).expect("the font is sound"))
});

/// The height of a capital, and of a line, as shares of the size.
const CAPITAL: f64 = 0.73;
const LINE: f64 = 1.3;

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
}

/// Which part of a text stands at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The middle, reading from bottom to top.
    Upright,
}

impl Font {
    pub fn new(canvas: &Canvas, size: f64) -> Self {
        Self { size: size * canvas.unit, bold: false, colour: INK }
    }

    pub fn line(self) -> f64 {
        self.size * LINE
    }

    fn face(self) -> &'static Face<'static> {
        &FACES[usize::from(self.bold)]
    }

    fn scale(self) -> f64 {
        self.size / f64::from(self.face().units_per_em())
    }

    fn glyph(self, c: char) -> Option<GlyphId> {
        self.face().glyph_index(if c.is_control() { ' ' } else { c })
    }

    fn advance(self, c: char) -> f64 {
        f64::from(self.face().glyph_hor_advance(self.glyph(c).unwrap_or_default()).unwrap_or(0)) * self.scale()
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    /// How many bytes from the start fit in a width.
    fn fitting(self, text: &str, mut width: f64) -> usize {
        let overflows = |(_, c): &(usize, char)| {
            width -= self.advance(*c);
            width < -0.01
        };
        text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at)
    }

    /// The text, with an ellipsis for its end if it is too wide.
    pub fn shortened(self, text: &str, width: f64) -> String {
        if self.fitting(text, width) == text.len() {
            text.to_owned()
        } else {
            format!("{}…", &text[..self.fitting(text, width - self.advance('…'))])
        }
    }

    /// The text in lines broken at spaces, the last shortened if need be.
    pub fn wrapped(self, mut text: &str, width: f64, most_lines: usize) -> Vec<String> {
        let mut lines = Vec::new();
        while lines.len() + 1 < most_lines {
            let end = self.fitting(text, width);
            let spaces = text.match_indices(' ').map(|(at, _)| at).take_while(|&at| at <= end);
            let Some(space) = spaces.last().filter(|_| end < text.len()) else { break };
            lines.push(text[..space].trim_end().to_owned());
            text = text[space..].trim_start();
        }
        lines.extend((!text.is_empty()).then(|| self.shortened(text, width)));
        lines
    }

    /// Draws one line, centred on `y`, or on `x` if upright.
    pub fn draw(self, canvas: &mut Canvas, text: &str, (x, y): (f64, f64), anchor: Anchor) {
        let before = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle | Anchor::Upright => self.width(text) / 2.0,
            Anchor::End => self.width(text),
        };
        let mut pen = Pen { path: PathBuilder::new(), x: -before as f32, scale: self.scale() as f32 };
        for c in text.chars() {
            canvas.missing_glyphs.extend(self.glyph(c).is_none().then_some(c));
            self.face().outline_glyph(self.glyph(c).unwrap_or_default(), &mut pen);
            pen.x += self.advance(c) as f32;
        }
        let to_baseline = self.size * CAPITAL / 2.0;
        let transform = match anchor {
            Anchor::Upright => Transform::from_row(0.0, -1.0, 1.0, 0.0, (x + to_baseline).round() as f32, y as f32),
            _ => Transform::from_translate(x as f32, (y + to_baseline).round() as f32),
        };
        if let Some(path) = pen.path.finish() {
            canvas.fill_path(&path, self.colour, transform);
        }
    }
}

struct Pen {
    path: PathBuilder,
    x: f32,
    scale: f32,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> (f32, f32) {
        (self.x + x * self.scale, -y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ((x1, y1), (x, y)) = (self.at(x1, y1), self.at(x, y));
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ((x1, y1), (x2, y2), (x, y)) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
