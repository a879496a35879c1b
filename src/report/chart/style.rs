//! How a chart looks: the sizes of its text and spacing, its colours, and the pen of each series.
//!
//! Colour-blind readers can tell the colours apart. Each series also has a shape, a dash and a hatching of its own, so
//! that it can be told from the others in black and white.

use super::canvas::{Area, Canvas, Rgb, Spot};
use super::diagram::{Colour, Extent};
use super::text::{Font, Typesetter};

pub(super) const INK: Rgb = rgb(0x1d2329);
pub(super) const FAINT_INK: Rgb = rgb(0x56616b);
pub(super) const GRID: Rgb = rgb(0xe1e5e9);
pub(super) const WHITE: Rgb = rgb(0xffffff);

/// After Okabe and Ito's palette, but dark and light by turns, so that neighbours differ in grey too.
const SERIES: [u32; 8] = [0x0072b2, 0xe69f00, 0x00805e, 0x56b4e9, 0xc44e00, 0xdd92bd, 0x555555, 0xb0b82e];

/// Paul Tol's light palette, made for cells with text in them. Those that could pass for an action's colour come last.
const CELLS: [u32; 9] = [0x99ddff, 0xffaabb, 0xbbcc33, 0xdddddd, 0xaaaa00, 0xeedd88, 0x44bb99, 0xee8866, 0x77aadd];

/// Even steps along van der Walt and Smith's viridis. It grows lighter all the way, so it reads in grey.
const RISING: [u32; 8] = [0x440154, 0x46327f, 0x365c8d, 0x277f8f, 0x1fa288, 0x4ac26e, 0xa0db39, 0xfee825];

/// Orange below zero, pale at zero, and blue above.
const DIVERGING: [u32; 5] = [0x993d00, 0xf0a050, 0xf7f7f7, 0x6baed6, 0x084081];

/// A heatmap's shades go in this many steps, which leaves room in a PNG's palette for the edges of its text.
const SHADE_STEPS: f64 = 200.0;

/// Lengths of dashes and gaps in turn.
const DASHES: [&[f64]; 4] = [&[], &[16.0, 9.0], &[3.0, 8.0], &[18.0, 8.0, 0.5, 8.0]];

/// The corners of each marker, for a radius of 1. The first is a disc.
const SHAPES: [&[Spot]; 4] = [
    &[],
    &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    &[(0.0, -1.4), (1.3, 0.85), (-1.3, 0.85)],
    &[(0.0, -1.35), (1.2, 0.0), (0.0, 1.35), (-1.2, 0.0)],
];

pub(super) const MARKER_RADIUS: f64 = 6.5;

/// The slopes of each hatching's lines, in degrees.
const HATCHINGS: [&[i8]; 6] = [&[45], &[0], &[-45], &[90], &[45, -45], &[0, 90]];

const fn rgb(hex: u32) -> Rgb {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|at| (f64::from(from[at]) * (1.0 - share) + f64::from(to[at]) * share).round() as u8)
}

/// The colour of a word's cell. Past the palette's end, its colours come again lighter, then darker.
pub(super) fn cell_colour(colour: Colour) -> Rgb {
    match colour {
        Colour::Reserved(colour) => colour,
        Colour::Nth(index) => {
            let (towards, share) = [(WHITE, 0.0), (WHITE, 0.55), (INK, 0.5)][index / CELLS.len() % 3];
            mix(rgb(CELLS[index % CELLS.len()]), towards, share)
        }
    }
}

/// The colour of a number among those of an extent.
pub(super) fn shade(value: f64, extent: Extent) -> Rgb {
    let (least, most) = extent.widened();
    let (stops, share) = if least < 0.0 && most > 0.0 {
        (&DIVERGING[..], 0.5 + 0.5 * value / most.max(-least))
    } else {
        (&RISING[..], (value - least) / (most - least))
    };
    let along = (share.clamp(0.0, 1.0) * SHADE_STEPS).round() / SHADE_STEPS * (stops.len() - 1) as f64;
    mix(rgb(stops[along as usize]), rgb(stops[along.ceil() as usize]), along.fract())
}

/// Fonts and lengths, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Theme<'a> {
    /// They are designed for a picture of 1600 by 1000 pixels, and multiplied by this.
    pub(super) unit: f64,
    /// The picture is for a phone, where width is scarce and height is not.
    pub(super) is_narrow: bool,
    pub(super) title: Font<'a>,
    pub(super) note: Font<'a>,
    pub(super) axis_title: Font<'a>,
    /// For ticks, categories and the legend.
    pub(super) label: Font<'a>,
    /// For the figures on bars and in cells. It is the smallest text: 10 pixels in a narrow picture at half size.
    pub(super) figure: Font<'a>,
    pub(super) margin: f64,
    pub(super) gap: f64,
    /// The length of a tick mark. Labels stand twice this from their axis.
    pub(super) tick: f64,
    /// The width of a grid line.
    pub(super) hairline: f64,
}

impl<'a> Theme<'a> {
    pub(super) fn new(typesetter: &'a Typesetter, unit: f64, is_narrow: bool) -> Self {
        let length = |wide: f64, narrow: f64| unit * if is_narrow { narrow } else { wide };
        let font = |wide, narrow| Font { typesetter, size: length(wide, narrow), bold: false, colour: INK };
        let (title, note) = (Font { bold: true, ..font(35.0, 29.0) }, Font { colour: FAINT_INK, ..font(21.0, 20.0) });
        let (axis_title, label, figure) = (font(24.0, 22.0), font(23.0, 22.0), font(20.0, 20.0));
        let (margin, gap, tick) = (length(36.0, 14.0).max(2.0), length(12.0, 10.0), length(5.0, 4.0));
        let hairline = (1.5 * unit).round().max(1.0);
        Self { unit, is_narrow, title, note, axis_title, label, figure, margin, gap, tick, hairline }
    }

    /// The figures' font in dark or white, whichever shows better on a colour.
    pub(super) fn figure_on(self, background: Rgb) -> Font<'a> {
        // The light of a channel is close to the square of its value.
        let [red, green, blue] = background.map(|channel| f64::from(channel) * f64::from(channel) / (255.0 * 255.0));
        let colour = match 0.2126 * red + 0.7152 * green + 0.0722 * blue {
            ..0.21 => WHITE,
            // Only pure black has enough contrast with a middle tone.
            ..0.5 => rgb(0),
            _ => INK,
        };
        Font { colour, ..self.figure }
    }
}

/// How one series is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: Rgb,
    /// The series' index in the legend.
    index: usize,
    /// 0 is plain. From 1, it counts through the hatchings, and then through them again at another spacing.
    hatching: usize,
    unit: f64,
}

impl Pen {
    /// So many series differ by their dashes alone.
    pub(super) const DASHED_APART: usize = DASHES.len();

    pub(super) fn new(index: usize, colour: Colour, unit: f64) -> Self {
        match colour {
            // The palette is dark and light by turns, so a pair of its colours can share a hatching.
            Colour::Nth(nth) => Self { colour: rgb(SERIES[nth % SERIES.len()]), index, hatching: index / 2, unit },
            Colour::Reserved(colour) => Self { colour, index, hatching: index, unit },
        }
    }

    /// If markers tell the first series apart, only the later ones, whose markers are harder to tell, need dashes.
    pub(super) fn stroke(self, canvas: &mut Canvas, points: &[Spot], markers_show: bool) {
        let dash = if markers_show { self.index / (2 * SHAPES.len()) } else { self.index };
        let dashes: Vec<f64> = DASHES[dash % DASHES.len()].iter().map(|length| length * self.unit).collect();
        canvas.line(points, 3.5 * self.unit, self.colour, &dashes);
    }

    /// The shapes come solid, then hollow, then hollow with a dot, and so on. `opacity` lets crowded marks show through.
    pub(super) fn mark(self, canvas: &mut Canvas, centre: Spot, radius: f64, opacity: f64) {
        let layers: &[(f64, Rgb)] = match self.index / SHAPES.len() {
            0 => &[(1.0, self.colour)],
            1 => &[(1.15, self.colour), (0.65, WHITE)],
            2 => &[(1.4, self.colour), (1.0, WHITE), (0.5, self.colour)],
            3 => &[(1.3, INK), (0.95, WHITE), (0.7, self.colour)],
            4 => &[(1.45, self.colour), (0.4, WHITE)],
            _ => &[(1.45, self.colour), (1.15, WHITE)],
        };
        for &(scale, colour) in layers {
            canvas.mark(centre, scale * radius * self.unit, SHAPES[self.index % SHAPES.len()], colour, opacity);
        }
    }

    pub(super) fn fill(self, canvas: &mut Canvas, area: Area) {
        canvas.fill(area, self.colour);
        let inside @ Area { left, top, right, bottom } = area.inset(self.unit);
        let (width, height) = (inside.width(), inside.height());
        let Some(hatching) = self.hatching.checked_sub(1).filter(|_| width > 0.0 && height > 0.0) else { return };
        let spacing = (self.unit * [13.0, 7.0, 19.0, 4.5][hatching / HATCHINGS.len() % 4]).max(2.0);
        for &slope in HATCHINGS[hatching % HATCHINGS.len()] {
            let (reach, spacing) = match slope {
                0 => (height, spacing),
                90 => (width, spacing),
                _ => (width + height, (1.4 * spacing).round()),
            };
            for offset in (0..).map(|index| (f64::from(index) + 0.5) * spacing).take_while(|&offset| offset < reach) {
                // A slanting line joins the two points of the border that are `offset` from a lower corner.
                let across = [(offset - height).max(0.0), offset.min(width)];
                let ends = match slope {
                    0 => [(left, bottom - offset), (right, bottom - offset)],
                    90 => [(left + offset, top), (left + offset, bottom)],
                    45 => across.map(|across| (right - across, bottom - (offset - across))),
                    _ => across.map(|across| (left + across, bottom - (offset - across))),
                };
                canvas.line(&ends, 2.0 * self.unit, WHITE, &[]);
            }
        }
    }
}

/// Draws a simulated figure as a ring, on a bar between two ends. `is_level` says which way the bar runs.
pub(super) fn error_bar(canvas: &mut Canvas, [low, mean, high]: [Spot; 3], is_level: bool, unit: f64) {
    let cap = 7.0 * unit;
    let across = |(x, y): Spot| if is_level { [(x, y - cap), (x, y + cap)] } else { [(x - cap, y), (x + cap, y)] };
    for ends in [[low, high], across(low), across(high)] {
        canvas.line(&ends, 2.0 * unit, INK, &[]);
    }
    canvas.mark(mean, 5.5 * unit, &[], INK, 1.0);
    canvas.mark(mean, 3.5 * unit, &[], WHITE, 1.0);
}
