//! Puts shapes and text on a picture, and saves it. It knows nothing of charts.
//!
//! Each call paints pixels through tiny-skia and, if an SVG is wanted too, writes the same shape as one element.

use std::fmt::{Arguments, Write};

use cosmic_text::LayoutGlyph;
use cosmic_text::fontdb::ID;
use maud::html;
use rustc_hash::{FxHashMap, FxHashSet};
use tiny_skia::{
    FillRule, IntRect, IntSize, LineCap, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash,
    Transform,
};

use super::text::{FAMILY, Font, Text, is_space};

/// Red, green and blue.
pub(super) type Rgb = [u8; 3];

/// Pixels from the left of the picture, and from its top.
pub(super) type Spot = (f64, f64);

/// The height of a capital letter, as a share of the font's size.
const CAPITAL: f64 = 0.73;

/// Filling slows with the square of a path's edges, so a long line is drawn in pieces of this many.
const MOST_SEGMENTS: usize = 200;

/// A blend at the edge of a shape may be saved as a colour this far from it, in steps of red, green and blue. That
/// leaves about eight greys between black and white, which the eye takes for a smooth edge.
const BLEND_TOLERANCE: u64 = 36;

/// A rectangle of the picture, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) right: f64,
    pub(super) bottom: f64,
}

impl Area {
    pub(super) fn new((left, top): Spot, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// From any two opposite corners.
    pub(super) fn between((x1, y1): Spot, (x2, y2): Spot) -> Self {
        Self { left: x1.min(x2), top: y1.min(y2), right: x1.max(x2), bottom: y1.max(y2) }
    }

    pub(super) fn around((x, y): Spot, width: f64, height: f64) -> Self {
        Self::new((x - width / 2.0, y - height / 2.0), width, height)
    }

    pub(super) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(super) fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub(super) fn centre(self) -> Spot {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// Smaller by `margin` on every side, or larger if that is negative.
    pub(super) fn inset(self, margin: f64) -> Self {
        Self::around(self.centre(), self.width() - 2.0 * margin, self.height() - 2.0 * margin)
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }
}

/// Whether a text's lines start at its place, are centred on it, or end there.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) struct Canvas {
    pixmap: Pixmap,
    /// The colours that were asked for, as opposed to their blends.
    inks: FxHashSet<Rgb>,
    /// By font, glyph, weight, size, and whether it is upright. A space has none.
    stamps: FxHashMap<(ID, u16, u16, u32, bool), Option<Stamp>>,
    /// The SVG's elements so far, if one is wanted.
    elements: Option<String>,
}

impl Canvas {
    /// A white picture, or `None` if there is not enough memory.
    pub(super) fn new((width, height): (u32, u32), with_svg: bool) -> Option<Self> {
        let (mut white, bytes) = (Vec::new(), 4 * width as usize * height as usize);
        white.try_reserve_exact(bytes).ok()?;
        white.resize(bytes, 255);
        let pixmap = Pixmap::from_vec(white, IntSize::from_wh(width, height)?)?;
        let inks = FxHashSet::from_iter([[255; 3]]);
        Some(Self { pixmap, inks, stamps: FxHashMap::default(), elements: with_svg.then(String::new) })
    }

    /// Fills the whole pixels nearest to an area, and at least one, so that edges are sharp and neighbours meet.
    pub(super) fn fill(&mut self, area: Area, colour @ [red, green, blue]: Rgb) {
        let (x, y) = (area.left.round(), area.top.round());
        let (width, height) = ((area.right.round() - x).max(1.0), (area.bottom.round() - y).max(1.0));
        self.rows_of(Area::new((x, y), width, height)).for_each(|row| row.fill([red, green, blue, 255]));
        self.inks.insert(colour);
        self.element(colour, "rect", "fill", format_args!(r#"x="{x}" y="{y}" width="{width}" height="{height}"/>"#));
    }

    /// Fills a disc, or a polygon if it has `corners`, which are given for a radius of 1.
    pub(super) fn mark(&mut self, (x, y): Spot, radius: f64, corners: &[Spot], colour: Rgb, opacity: f64) {
        let corners: Vec<Spot> = corners.iter().map(|corner| (x + radius * corner.0, y + radius * corner.1)).collect();
        let path = if corners.is_empty() {
            let rest = format_args!(r#"cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" opacity="{opacity}"/>"#);
            self.element(colour, "circle", "fill", rest);
            PathBuilder::from_circle(x as f32, y as f32, radius as f32)
        } else {
            let rest = format_args!(r#"points="{}" opacity="{opacity}"/>"#, list(&corners));
            self.element(colour, "polygon", "fill", rest);
            path_through(&corners)
        };
        let paint = self.paint(colour, opacity);
        path.inspect(|path| self.pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None));
    }

    /// `dashes` has the lengths of dashes and gaps in turn. With none, the line is solid.
    pub(super) fn line(&mut self, points: &[Spot], width: f64, colour: Rgb, dashes: &[f64]) {
        if let (&[from, to], []) = (points, dashes)
            && (from.0 == to.0 || from.1 == to.1)
            && width <= 2.0
        {
            // Grid lines and ticks would blur if they fell between pixels.
            return self.fill(Area::between(from, to).inset(-width.round() / 2.0), colour);
        }
        let dashes: Vec<f32> = dashes.iter().map(|&length| length as f32).collect();
        let (paint, mut drawn) = (self.paint(colour, 1.0), 0.0);
        for start in (0..points.len()).step_by(MOST_SEGMENTS) {
            let piece = &points[start..points.len().min(start + MOST_SEGMENTS + 1)];
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let dash = StrokeDash::new(dashes.clone(), drawn as f32);
            let stroke = Stroke { width: width as f32, line_cap, line_join, dash, ..Stroke::default() };
            if let Some(path) = path_through(piece) {
                self.pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
            }
            drawn += piece.windows(2).map(|pair| distance(pair[0], pair[1])).sum::<f64>();
        }
        let dashes: String = dashes.iter().map(|length| format!(" {length:.1}")).collect();
        let dashes = if dashes.is_empty() { dashes } else { format!(r#" stroke-dasharray="{}""#, dashes.trim()) };
        let rest = format_args!(r#"points="{}" fill="none" stroke-width="{width:.1}"{dashes}/>"#, list(points));
        self.element(colour, "polyline", "stroke", rest);
    }

    /// Draws a text whose stack of lines is centred on `at`. An upright one reads from bottom to top.
    pub(super) fn text(&mut self, text: &Text, anchor: Anchor, at: Spot, is_upright: bool) {
        let (share_before, anchor) = [(0.0, "start"), (0.5, "middle"), (1.0, "end")][anchor as usize];
        let font @ Font { size, colour, .. } = text.font;
        for (index, (characters, line)) in text.lines.iter().enumerate() {
            let down = (index as f64 + 0.5) * font.line_height() - text.height() / 2.0 + CAPITAL * font.size / 2.0;
            let (x, y) = if is_upright { ((at.0 + down).round(), at.1) } else { (at.0, (at.1 + down).round()) };
            for glyph in &line.glyphs {
                let along = f64::from(glyph.x + glyph.font_size * glyph.x_offset - share_before * line.w);
                let up = f64::from(glyph.font_size * glyph.y_offset - glyph.y);
                self.stamp(glyph, font, if is_upright { (x - up, y - along) } else { (x + along, y - up) }, is_upright);
            }
            self.inks.insert(font.colour);

            // A viewer takes each line to run from left to right, unless these marks embed it the other way.
            let words = if text.is_right_to_left { &format!("\u{202b}{characters}\u{202c}") } else { characters };
            let weight = if font.bold { r#" font-weight="bold""# } else { "" };
            let turn = if is_upright { format!(r#" transform="rotate(-90 {x:.1} {y:.1})""#) } else { String::new() };
            let place = format!(r#"x="{x:.1}" y="{y:.1}" font-size="{size:.1}" text-anchor="{anchor}""#);
            self.element(colour, "text", "fill", format_args!("{place}{weight}{turn}>{}</text>", escaped(words)));
        }
    }

    /// Each glyph starts on a whole pixel. So it is traced only once, and equal letters compress well.
    fn stamp(&mut self, glyph: &LayoutGlyph, font: Font, (x, y): Spot, is_upright: bool) {
        let key = (glyph.font_id, glyph.glyph_id, glyph.font_weight.0, glyph.font_size.to_bits(), is_upright);
        let Some((corner, mask)) = self.stamps.entry(key).or_insert_with(|| stamp_of(glyph, font, is_upright)) else {
            return;
        };
        let (width, height) = (self.pixmap.width() as i32, self.pixmap.height() as i32);
        let pixels = self.pixmap.data_mut().as_chunks_mut::<4>().0;
        for (y, row) in (y.round() as i32 + corner.y()..).zip(mask.data().chunks(mask.width() as usize)) {
            for (x, &cover) in (x.round() as i32 + corner.x()..).zip(row) {
                if cover > 0 && (0..width).contains(&x) && (0..height).contains(&y) {
                    let blend =
                        |under, ink| (u16::from(under) * u16::from(!cover) + u16::from(ink) * u16::from(cover)) / 255;
                    let pixel = &mut pixels[(y * width + x) as usize];
                    pixel.iter_mut().zip(font.colour).for_each(|(under, ink)| *under = blend(*under, ink) as u8);
                }
            }
        }
    }

    /// How many pixels of an area are darker than a grid line.
    pub(super) fn ink_in(&mut self, area: Area) -> usize {
        self.rows_of(area).flatten().filter(|pixel| pixel.iter().any(|&channel| channel < 200)).count()
    }

    /// The pixels of an area that lie in the picture.
    fn rows_of(&mut self, area: Area) -> impl Iterator<Item = &mut [[u8; 4]]> {
        let width = self.pixmap.width() as usize;
        let [left, right] = [area.left, area.right.max(area.left)].map(|x| (x as usize).min(width));
        let rows = self.pixmap.data_mut().as_chunks_mut().0.chunks_exact_mut(width);
        rows.take(area.bottom as usize).skip(area.top as usize).map(move |row| &mut row[left..right])
    }

    fn paint(&mut self, colour @ [red, green, blue]: Rgb, opacity: f64) -> Paint<'static> {
        self.inks.insert(colour);
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
        paint
    }

    /// `part` is what has the colour: the element's fill or its stroke.
    fn element(&mut self, [red, green, blue]: Rgb, name: &str, part: &str, rest: Arguments) {
        if let Some(elements) = &mut self.elements {
            _ = writeln!(elements, r##"<{name} {part}="#{red:02x}{green:02x}{blue:02x}" {rest}"##);
        }
    }

    /// The SVG file, if one was wanted. Its text stays text. `title` and `description` are for screen readers.
    pub(super) fn svg(&mut self, title: &str, description: &str, language: &str) -> Option<String> {
        let (elements, width, height) = (self.elements.take()?, self.pixmap.width(), self.pixmap.height());
        let (title, description) = (escaped(title), escaped(description));
        // The layout is measured in the first of these fonts. The others are about as wide, or narrower.
        Some(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" xml:lang=\"{language}\" \
             font-family=\"{FAMILY}, Verdana, Arial, sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{title}</title><desc>{description}</desc>\n\
             <rect fill=\"#ffffff\" width=\"{width}\" height=\"{height}\"/>\n{elements}</svg>\n"
        ))
    }

    /// The PNG file, with a palette: a third of the size that full colour takes, and quicker to compress.
    pub(super) fn png(self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.pixmap.width(), self.pixmap.height());
        let mut bytes = self.pixmap.take();
        let mut counts: FxHashMap<Rgb, u64> = FxHashMap::default();
        for run in bytes.as_chunks::<4>().0.chunk_by(|one, next| one == next) {
            *counts.entry([run[0][0], run[0][1], run[0][2]]).or_default() += run.len() as u64;
        }
        let (palette, indices) = palette(&counts, &self.inks);

        // The indices take the pixels' place, a run at a time.
        let (pixels, mut start) = (bytes.len() / 4, 0);
        while let [first @ [red, green, blue, _], rest @ ..] = bytes[4 * start..].as_chunks::<4>().0 {
            let end = start + 1 + rest.iter().take_while(|&pixel| pixel == first).count();
            let index = indices[&[*red, *green, *blue]];
            bytes[start..end].fill(index);
            start = end;
        }
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.concat());
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes[..pixels])?;
        writer.finish()?;
        Ok(file)
    }
}

/// A glyph's rectangle of pixels, from its origin, and how much of each it covers.
type Stamp = (IntRect, Mask);

fn stamp_of(glyph: &LayoutGlyph, font: Font, is_upright: bool) -> Option<Stamp> {
    // A font's y runs upwards, and a picture's downwards.
    let (level, upright) = if is_upright { (0.0, -1.0) } else { (1.0, 0.0) };
    let turn = Transform::from_row(level, upright, upright, -level, 0.0, 0.0);
    let outline = font.typesetter.outline(glyph)?.transform(turn)?;
    let bounds = outline.bounds().round_out()?;
    let mut mask = Mask::new(bounds.width(), bounds.height())?;
    let to_corner = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32);
    mask.fill_path(&outline, FillRule::Winding, true, to_corner);
    Some((bounds, mask))
}

/// Chooses up to 256 colours for a picture that has so many pixels of each, and gives the index to save each as.
///
/// The inks come first, so a bar or a cell has exactly its colour. Then, one at a time, comes the blend that is worst
/// served so far, until each has one near enough.
fn palette(counts: &FxHashMap<Rgb, u64>, inks: &FxHashSet<Rgb>) -> (Vec<Rgb>, FxHashMap<Rgb, u8>) {
    struct Colour {
        rgb: Rgb,
        is_ink: bool,
        count: u64,
        /// The nearest entry of the palette, and the square of the distance to it.
        index: u8,
        error: u64,
    }
    let colour = |(&rgb, &count)| Colour { rgb, is_ink: inks.contains(&rgb), count, index: 0, error: 1 << 20 };
    let (mut colours, mut palette) = (counts.iter().map(colour).collect::<Vec<_>>(), Vec::new());
    for index in 0..=u8::MAX {
        let lacking = colours.iter().filter(|own| own.error > if own.is_ink { 0 } else { BLEND_TOLERANCE.pow(2) });
        let Some(&Colour { rgb, .. }) = lacking.max_by_key(|own| (own.is_ink, own.count * own.error, own.rgb)) else {
            break;
        };
        palette.push(rgb);
        for own in &mut colours {
            let error = (0..3).map(|channel| u64::from(own.rgb[channel].abs_diff(rgb[channel])).pow(2)).sum();
            if error < own.error {
                (own.index, own.error) = (index, error);
            }
        }
    }
    (palette, colours.iter().map(|own| (own.rgb, own.index)).collect())
}

fn path_through(points: &[Spot]) -> Option<Path> {
    let (&(x, y), rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x as f32, y as f32);
    rest.iter().for_each(|&(x, y)| path.line_to(x as f32, y as f32));
    path.finish()
}

/// Not `hypot`, which is the platform's and may differ between machines.
fn distance(from: Spot, to: Spot) -> f64 {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    (across * across + down * down).sqrt()
}

fn list(points: &[Spot]) -> String {
    points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

fn escaped(text: &str) -> String {
    html! { (text.replace(is_space, " ")) }.into_string()
}
