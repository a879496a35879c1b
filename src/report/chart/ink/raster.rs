//! A picture in pixels, drawn by tiny-skia and saved as a PNG.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use plotters_backend::BackendColor;
use tiny_skia::{FillRule, IntSize, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::OutlineBuilder;

use super::area::{Area, Spot};
use super::surface::{Surface, TextLine};

/// Filling slows with the square of a path's edges, so a long line is drawn in pieces of this many.
const MOST_SEGMENTS: usize = 200;

pub(crate) struct Raster(Pixmap);

impl Raster {
    /// A white picture, or `None` if there is not enough memory.
    pub(crate) fn new((width, height): (u32, u32)) -> Option<Self> {
        let (mut white, bytes) = (Vec::new(), 4 * width as usize * height as usize);
        white.try_reserve_exact(bytes).ok()?;
        white.resize(bytes, 255);
        Pixmap::from_vec(white, IntSize::from_wh(width, height)?).map(Self)
    }

    pub(crate) fn into_png(self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.0.width(), self.0.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);

        // Every pixel is opaque, so the alpha bytes are squeezed out in place.
        let mut bytes = self.0.take();
        let pixels = bytes.len() / 4;
        for pixel in 0..pixels {
            bytes.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes[..3 * pixels])?;
        writer.finish()?;
        Ok(file)
    }

    fn fill(&mut self, path: Option<Path>, colour: BackendColor, transform: Transform) {
        if let Some(path) = path {
            self.0.fill_path(&path, &paint(colour), FillRule::Winding, transform, None);
        }
    }
}

fn paint(BackendColor { alpha, rgb: (red, green, blue) }: BackendColor) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (alpha * 255.0) as u8);
    paint
}

fn path_through(points: &[Spot]) -> Option<Path> {
    let (&(x, y), rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x as f32, y as f32);
    for &(x, y) in rest {
        path.line_to(x as f32, y as f32);
    }
    path.finish()
}

impl Surface for Raster {
    fn stroke(&mut self, points: &[Spot], width: f64, colour: BackendColor) {
        let stroke =
            Stroke { width: width as f32, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        for start in (0..points.len()).step_by(MOST_SEGMENTS) {
            let end = points.len().min(start + MOST_SEGMENTS + 1);
            if let Some(path) = path_through(&points[start..end]) {
                self.0.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
            }
        }
    }

    fn polygon(&mut self, corners: &[Spot], colour: BackendColor) {
        self.fill(path_through(corners), colour, Transform::identity());
    }

    fn rectangle(&mut self, area: Area, BackendColor { rgb: (red, green, blue), .. }: BackendColor) {
        let (width, height) = (self.0.width() as usize, self.0.height() as usize);
        let columns = (area.left as usize).min(width)..(area.right as usize).min(width);
        let pixels = self.0.data_mut().as_chunks_mut().0;
        for row in area.top as usize..(area.bottom as usize).min(height) {
            pixels[row * width..][columns.clone()].fill([red, green, blue, 255]);
        }
    }

    fn disc(&mut self, (x, y): Spot, radius: f64, colour: BackendColor) {
        self.fill(PathBuilder::from_circle(x as f32, y as f32, radius as f32), colour, Transform::identity());
    }

    fn text(&mut self, &TextLine { text, font, at: (x, y), align, is_upright }: &TextLine) {
        let before = match align {
            HPos::Left => 0.0,
            HPos::Center => font.width(text) / 2.0,
            HPos::Right => font.width(text),
        };
        let mut outline = GlyphPath { path: PathBuilder::new(), start: 0.0, scale: font.scale() as f32 };
        for c in text.chars() {
            font.face().outline_glyph(font.glyph(c), &mut outline);
            outline.start += font.advance(c) as f32;
        }
        // A line starts on a whole pixel, so that equal words get equal pixels, which compress well.
        let transform = if is_upright {
            Transform::from_row(0.0, -1.0, 1.0, 0.0, x as f32, (y + before).round() as f32)
        } else {
            Transform::from_translate((x - before).round() as f32, y as f32)
        };
        self.fill(outline.path.finish(), font.colour.to_backend_color(), transform);
    }
}

/// Joins the outlines of a line's glyphs into one path.
struct GlyphPath {
    path: PathBuilder,
    /// Where the present glyph starts along the line.
    start: f32,
    scale: f32,
}

impl GlyphPath {
    /// A font's y runs upwards, and a picture's downwards.
    fn at(&self, x: f32, y: f32) -> (f32, f32) {
        (self.start + x * self.scale, -y * self.scale)
    }
}

impl OutlineBuilder for GlyphPath {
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
