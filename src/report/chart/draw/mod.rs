//! Lays a diagram out and draws it. Nothing here knows a table.
//!
//! Only + − × ÷, square roots and `libm` are used, so that the bytes are the same on every machine.

mod axis;
mod bars;
mod caption;
mod colours;
mod extent;
mod fit;
mod heatmap;
mod labels;
mod layout;
mod lines;
mod masthead;
mod paint;
mod pen;
mod plot;
mod references;
mod ruler;
mod swatch;
#[cfg(test)]
mod tests;
mod theme;

pub(super) use extent::Extents;
pub(super) use fit::{narrow_layout, wide_layout};
pub(super) use layout::Layout;
pub(super) use paint::paint;
