//! Charts, as PNG and SVG files.
//!
//! | step | module | gives |
//! |---|---|---|
//! | gather the rows that go by | `collect` | `Rows` |
//! | put them in order and in words | `compose` | a `Diagram`, which knows no table |
//! | lay that out and draw it | `draw`, on `ink` | pictures |

mod actions;
mod alt;
mod collect;
mod compose;
mod diagram;
mod draw;
mod ink;
mod keys;
mod limits;
mod numbers;
mod placement;
mod positions;
mod render;
mod rows;
mod wording;

pub(crate) use actions::action_colour;
pub(crate) use collect::Collector;
pub(crate) use limits::check_size;
pub(crate) use render::{Drawn, Picture};

/// The licence of the font in the binary, which must travel with it.
pub(crate) const FONT_NOTICE: &str = include_str!("../../../LICENSE-FONT");
