//! Colours that colour-blind readers can tell apart.

use plotters::style::RGBColor;
use plotters::style::colors::colormaps::ViridisRGB;

pub const INK: RGBColor = rgb(0x1d_2329);
pub const FAINT_INK: RGBColor = rgb(0x56_616b);
pub const GRID: RGBColor = rgb(0xe1_e5e9);
pub const WHITE: RGBColor = rgb(0xff_ffff);

/// Okabe and Ito's palette, with grey for its black.
pub const SERIES: [RGBColor; 8] = [
    rgb(0x00_72b2),
    rgb(0xe6_9f00),
    rgb(0x00_9e73),
    rgb(0xcc_79a7),
    rgb(0x56_b4e9),
    rgb(0xd5_5e00),
    rgb(0x66_6666),
    rgb(0xf0_e442),
];

/// Paul Tol's light palette, made for cells with text in them.
const CELLS: [RGBColor; 9] = [
    rgb(0xee_dd88),
    rgb(0xee_8866),
    rgb(0x44_bb99),
    rgb(0x99_ddff),
    rgb(0x77_aadd),
    rgb(0xbb_cc33),
    rgb(0xaa_aa00),
    rgb(0xdd_dddd),
    rgb(0xff_aabb),
];

const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

fn mix(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel = |from: u8, to: u8| (f64::from(from) + share * (f64::from(to) - f64::from(from))).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

/// Past the palette's end, its colours come again lighter, then darker.
fn shaded(palette: &[RGBColor], place: usize) -> RGBColor {
    let (towards, share) = [(WHITE, 0.0), (WHITE, 0.55), (INK, 0.5)][place / palette.len() % 3];
    mix(palette[place % palette.len()], towards, share)
}

pub fn bar(place: usize) -> RGBColor {
    shaded(&SERIES, place)
}

pub fn cell(place: usize) -> RGBColor {
    shaded(&CELLS, place)
}

/// From 0 to 1.
pub fn rising(share: f64) -> RGBColor {
    ViridisRGB::get_color(share.clamp(0.0, 1.0))
}

/// From -1 to 1, pale at 0.
pub fn diverging(share: f64) -> RGBColor {
    let (middle, end) = if share < 0.0 { (rgb(0xf0_a050), rgb(0x99_3d00)) } else { (rgb(0x6b_aed6), rgb(0x08_4081)) };
    match 2.0 * share.abs().min(1.0) {
        near @ ..1.0 => mix(rgb(0xf7_f7f7), middle, near),
        far => mix(middle, end, far - 1.0),
    }
}

pub fn readable_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1250 { INK } else { WHITE }
}
