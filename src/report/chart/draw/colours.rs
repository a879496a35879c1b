//! Colours that colour-blind readers can tell apart.

use plotters::style::RGBColor;
use plotters::style::colors::colormaps::ViridisRGB;

use crate::report::chart::diagram::Colour;

pub(super) const INK: RGBColor = rgb(0x1d_2329);
pub(super) const FAINT_INK: RGBColor = rgb(0x56_616b);
pub(super) const GRID: RGBColor = rgb(0xe1_e5e9);
pub(super) const WHITE: RGBColor = rgb(0xff_ffff);

/// After Okabe and Ito's palette, but dark and light by turns, so that neighbours differ in grey too.
const SERIES: [RGBColor; 8] = [
    rgb(0x00_72b2),
    rgb(0xe6_9f00),
    rgb(0x00_805e),
    rgb(0x56_b4e9),
    rgb(0xc4_4e00),
    rgb(0xdd_92bd),
    rgb(0x55_5555),
    rgb(0xb0_b82e),
];

/// Paul Tol's light palette, made for cells with text in them. Those that could pass for an action's colour come last.
const CELLS: [RGBColor; 9] = [
    rgb(0x99_ddff),
    rgb(0xff_aabb),
    rgb(0xbb_cc33),
    rgb(0xdd_dddd),
    rgb(0xaa_aa00),
    rgb(0xee_dd88),
    rgb(0x44_bb99),
    rgb(0xee_8866),
    rgb(0x77_aadd),
];

const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

fn mix(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel = |from: u8, to: u8| (f64::from(from) + share * (f64::from(to) - f64::from(from))).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

pub(super) fn series(colour: Colour) -> RGBColor {
    match colour {
        Colour::Nth(index) => SERIES[index % SERIES.len()],
        Colour::Reserved([red, green, blue]) => RGBColor(red, green, blue),
    }
}

/// Past the palette's end, its colours come again lighter, then darker.
pub(super) fn cell(colour: Colour) -> RGBColor {
    let Colour::Nth(index) = colour else { return series(colour) };
    let (towards, share) = [(WHITE, 0.0), (WHITE, 0.55), (INK, 0.5)][index / CELLS.len() % 3];
    mix(CELLS[index % CELLS.len()], towards, share)
}

/// The shade for a share from 0 to 1. It grows lighter all the way, so it reads in grey.
pub(super) fn rising(share: f64) -> RGBColor {
    ViridisRGB::get_color(share.clamp(0.0, 1.0))
}

/// The shade for a share from −1 to 1: orange below 0, pale at 0, and blue above.
pub(super) fn diverging(share: f64) -> RGBColor {
    let (middle, end) = if share < 0.0 { (rgb(0xf0_a050), rgb(0x99_3d00)) } else { (rgb(0x6b_aed6), rgb(0x08_4081)) };
    match 2.0 * share.abs().min(1.0) {
        near @ ..1.0 => mix(rgb(0xf7_f7f7), middle, near),
        far => mix(middle, end, far - 1.0),
    }
}

/// Dark or white, whichever shows better on a colour.
pub(super) fn readable_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    // The light of a channel is close to the square of its value.
    let light = |channel: u8| f64::from(channel) * f64::from(channel) / (255.0 * 255.0);
    let luminance = 0.2126 * light(red) + 0.7152 * light(green) + 0.0722 * light(blue);
    match luminance {
        ..0.21 => WHITE,
        // Only pure black has enough contrast with a middle tone.
        ..0.5 => rgb(0),
        _ => INK,
    }
}
