//! A plotters back end on tiny-skia.
//!
//! plotters rounds points to whole pixels, which makes lines lumpy. So it is shown a canvas several
//! times the real size, and its shapes are scaled down and drawn with smooth edges.

use std::collections::BTreeSet;
use std::convert::Infallible;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{Cartesian2d, DrawingArea, IntoDrawingArea, RGBColor};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind};
use tiny_skia::{FillRule, IntSize, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

const FINENESS: f64 = 8.0;

/// In real pixels.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }
}

pub type Plot<'a> = DrawingArea<Backend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub struct Canvas {
    pixmap: Pixmap,
    /// Lengths are designed for 1600 by 1000 pixels, and multiplied by this.
    pub unit: f64,
    pub missing_glyphs: BTreeSet<char>,
}

/// A length in real pixels, as plotters is to see it.
pub fn fine(pixels: f64) -> i32 {
    (pixels * FINENESS).round() as i32
}

impl Canvas {
    pub fn new((width, height): (u32, u32)) -> Option<Self> {
        let (mut white, bytes) = (Vec::new(), 4 * width as usize * height as usize);
        white.try_reserve_exact(bytes).ok()?;
        white.resize(bytes, 255);
        let (across, down) = (f64::from(width), f64::from(height));
        let unit = (across * down / 1.6e6).sqrt().min(across / 1000.0).min(down / 650.0);
        Some(Self {
            pixmap: Pixmap::from_vec(white, IntSize::from_wh(width, height)?)?,
            unit,
            missing_glyphs: BTreeSet::new(),
        })
    }

    pub fn whole(&self) -> Area {
        Area { left: 0.0, top: 0.0, right: self.pixmap.width().into(), bottom: self.pixmap.height().into() }
    }

    /// For drawing at [`fine`] pixel positions.
    pub fn pixels(&mut self) -> DrawingArea<Backend<'_>, Shift> {
        Backend(&mut self.pixmap).into_drawing_area()
    }

    /// For drawing in the data's own units: `x` from left to right, and `y` from bottom to top.
    pub fn plot(&mut self, area: Area, x: (f64, f64), y: (f64, f64)) -> Plot<'_> {
        let pixels = (fine(area.left)..fine(area.right), fine(area.bottom)..fine(area.top));
        self.pixels().apply_coord_spec(Cartesian2d::new(x.0..x.1, y.0..y.1, pixels))
    }

    /// Fills the whole pixels nearest to an area, so that neighbours meet without a seam.
    pub fn fill(&mut self, area: Area, RGBColor(red, green, blue): RGBColor) {
        let (width, height) = (self.pixmap.width() as usize, self.pixmap.height() as usize);
        let span = |from: f64, to: f64, end: usize| {
            (from.round() as usize).min(end)..(to.round().max(from.round() + 1.0) as usize).min(end)
        };
        let pixels = self.pixmap.data_mut().as_chunks_mut().0;
        for row in span(area.top, area.bottom, height) {
            pixels[row * width..][span(area.left, area.right, width)].fill([red, green, blue, 255]);
        }
    }

    pub fn fill_path(&mut self, path: &Path, RGBColor(red, green, blue): RGBColor, transform: Transform) {
        self.pixmap.fill_path(
            path,
            &paint(BackendColor { alpha: 1.0, rgb: (red, green, blue) }),
            FillRule::Winding,
            transform,
            None,
        );
    }

    pub fn png(self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);
        let mut pixels = self.pixmap.take();
        let count = pixels.len() / 4;
        (0..count).for_each(|pixel| pixels.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels[..3 * count])?;
        writer.finish()?;
        Ok(bytes)
    }
}

fn paint(BackendColor { alpha, rgb: (red, green, blue) }: BackendColor) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (alpha * 255.0) as u8);
    paint
}

pub struct Backend<'a>(&'a mut Pixmap);

type Drawing = Result<(), DrawingErrorKind<Infallible>>;

/// The result of drawing on a [`Backend`], which cannot fail.
pub fn drawn<E: std::fmt::Debug>(result: Result<(), E>) {
    result.expect("the back end has no errors");
}

fn real(fine: i32) -> f32 {
    fine as f32 / FINENESS as f32
}

impl Backend<'_> {
    fn shape(&mut self, path: Option<Path>, style: &impl BackendStyle, fill: bool) -> Drawing {
        let stroke = Stroke {
            width: real(style.stroke_width() as i32),
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        match path {
            Some(path) if fill => {
                self.0.fill_path(&path, &paint(style.color()), FillRule::Winding, Transform::identity(), None)
            }
            Some(path) => self.0.stroke_path(&path, &paint(style.color()), &stroke, Transform::identity(), None),
            None => {}
        }
        Ok(())
    }
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.0.width() * FINENESS as u32, self.0.height() * FINENESS as u32)
    }

    fn ensure_prepared(&mut self) -> Drawing {
        Ok(())
    }

    fn present(&mut self) -> Drawing {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawing {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawing {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawing {
        let rectangle = tiny_skia::Rect::from_ltrb(
            real(left.min(right)),
            real(top.min(bottom)),
            real(left.max(right)),
            real(top.max(bottom)),
        );
        self.shape(rectangle.map(PathBuilder::from_rect), style, fill)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Drawing {
        let mut points: Vec<BackendCoord> = points.into_iter().collect();
        points.dedup();
        // Filling slows with the square of a path's edges, so a long one is drawn in pieces.
        for start in (0..points.len()).step_by(200) {
            let mut path = PathBuilder::new();
            path.move_to(real(points[start].0), real(points[start].1));
            points[start + 1..].iter().take(200).for_each(|&(x, y)| path.line_to(real(x), real(y)));
            self.shape(path.finish(), style, false)?;
        }
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, fill: bool) -> Drawing {
        self.shape(PathBuilder::from_circle(real(x), real(y), real(radius as i32)), style, fill)
    }
}
