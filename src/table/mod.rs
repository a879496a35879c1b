//! What the engine and the models hand each other: declarations, points and chunks.

mod cell;
mod cell_layout;
mod chunk;
mod declaration;
mod domain;
mod nesting;
mod points;
mod records;

pub(crate) use cell::Cell;
pub(crate) use cell_layout::CellLayout;
pub(crate) use chunk::{Chunk, PointRows, RowMut, Wanted};
pub(crate) use declaration::{
    Declaration, FileContents, FixedValues, Output, Parameter, Preset, SetOthers, Setting, Unit, Word,
};
pub(crate) use domain::{Choice, Code, Domain, OpenDomain, Origin};
pub(crate) use nesting::Nesting;
pub(crate) use points::{Point, Points};
pub(crate) use records::{RecordWriter, Records};
