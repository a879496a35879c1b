//! The data that flows through the program: declarations, points, rows and their layout.

mod cell;
mod chunk;
mod declaration;
mod domain;
mod layout;
mod points;
mod records;
mod style;

pub use cell::{Cell, Datum};
pub use chunk::{Chunk, Job, Row, RowMut, Wanted};
pub use declaration::{Declaration, FileContents, FixedValues, Output, Parameter, Preset, Setting, Unit, Word};
pub use domain::{Choice, Code, Domain, OpenDomain, Origin};
pub use layout::{CellPlaces, Column, Condition, Figure, Layout, Nesting, Role};
pub use points::{Point, Points};
pub use records::{RecordWriter, Records};
pub use style::{CsvStyle, NumberStyle};
