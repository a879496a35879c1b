//! Puts shapes and text on a PNG or an SVG, through plotters. It knows nothing of charts.

mod area;
mod backend;
mod canvas;
mod font;
mod raster;
mod surface;
mod svg;

pub(super) use area::{Area, Spot};
pub(super) use backend::{TextSeen, drawn, fine};
pub(super) use canvas::Canvas;
pub(super) use font::{Font, Wrapped};
pub(super) use raster::Raster;
pub(super) use surface::Surface;
pub(super) use svg::svg;
