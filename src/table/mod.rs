//! What the engine and the models hand each other: declarations, points and chunks.

mod cell;
mod cell_layout;
mod chunk;
mod declaration;
mod domain;
mod nesting;
mod points;
mod records;

pub use cell::Cell;
pub use cell_layout::CellLayout;
pub use chunk::{Chunk, Job, RowMut, Wanted};
pub use declaration::{
    Declaration, FileContents, FixedValues, Output, Parameter, Preset, SetOthers, Setting, Unit, Word,
};
pub use domain::{Choice, Code, Domain, OpenDomain, Origin};
pub use nesting::Nesting;
pub use points::{Point, Points};
pub use records::{RecordWriter, Records};
