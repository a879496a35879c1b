//! A picture as SVG, written by plotters' own back end. Its text stays text, which can be searched and edited.

use maud::html;
use plotters::prelude::SVGBackend;
use plotters::style::text_anchor::{Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, FontTransform, RGBAColor, ShapeStyle, WHITE};
use plotters_backend::{BackendColor, DrawingBackend};

use super::area::{Area, Spot};
use super::backend::{drawn, fine, fine_point};
use super::surface::{Surface, TextLine};

/// The layout is measured in the first of these. The others are about as wide, or narrower.
const FONT_FAMILY: &str = "DejaVu Sans, Verdana, Arial, sans-serif";

/// plotters divides a font's size by this as it writes it.
const SIZE_DIVISOR: f64 = 1.24;

/// plotters puts the baseline this share of the font's size below a text's top.
const TOP_TO_BASELINE: f64 = 0.76;

/// A whole SVG file. `title` and `description` are for screen readers.
pub(crate) fn svg(
    (width, height): (u32, u32),
    title: &str,
    description: &str,
    draw: impl FnOnce(&mut dyn Surface),
) -> String {
    let corner = fine_point((width.into(), height.into()));
    let mut file = String::new();
    let mut backend = SVGBackend::with_string(&mut file, (corner.0 as u32, corner.1 as u32));
    drawn(backend.draw_rect((0, 0), corner, &WHITE, true));
    draw(&mut backend);
    drop(backend);

    // plotters' opening tag would show the picture at its fine size, so ours takes its place.
    let for_xml = |text: &str| text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    let names = html! { title { (for_xml(title)) } desc { (for_xml(description)) } }.into_string();
    let opening = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
         role=\"img\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n{names}",
        corner.0, corner.1
    );
    let first_line_end = file.find('\n').unwrap_or(0);
    file.replace_range(..first_line_end, &opening);
    file
}

fn style(BackendColor { alpha, rgb: (red, green, blue) }: BackendColor) -> ShapeStyle {
    RGBAColor(red, green, blue, alpha).into()
}

impl Surface for SVGBackend<'_> {
    fn stroke(&mut self, points: &[Spot], width: f64, colour: BackendColor) {
        drawn(self.draw_path(points.iter().copied().map(fine_point), &style(colour).stroke_width(fine(width) as u32)));
    }

    fn polygon(&mut self, corners: &[Spot], colour: BackendColor) {
        drawn(self.fill_polygon(corners.iter().copied().map(fine_point), &colour));
    }

    fn rectangle(&mut self, area: Area, colour: BackendColor) {
        drawn(self.draw_rect(fine_point((area.left, area.top)), fine_point((area.right, area.bottom)), &colour, true));
    }

    fn disc(&mut self, centre: Spot, radius: f64, colour: BackendColor) {
        drawn(self.draw_circle(fine_point(centre), fine(radius) as u32, &colour, true));
    }

    fn text(&mut self, &TextLine { text, font, at: (x, y), align, is_upright }: &TextLine) {
        let rise = TOP_TO_BASELINE * font.size;
        let (top, turn) =
            if is_upright { ((x - rise, y), FontTransform::Rotate270) } else { ((x, y - rise), FontTransform::None) };
        let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
        let face = FontDesc::new(FontFamily::Name(FONT_FAMILY), f64::from(fine(font.size)) * SIZE_DIVISOR, weight);
        let style = face.transform(turn).color(&font.colour).pos(Pos::new(align, VPos::Top));
        drawn(self.draw_text(text, &style, fine_point(top)));
    }
}
