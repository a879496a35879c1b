//! A table's rows on their way to a report: typed columns, and the schema that describes them.
//!
//! Nothing here knows of grids or of games, so rows can be filtered, summed and sorted freely.

mod batch;
mod column;
mod condition;
mod datum;
mod field;
mod needs;
mod schema;
mod style;

pub(crate) use batch::{Batch, Emit, Row};
pub(crate) use column::{Column, Dictionary};
pub(crate) use condition::Condition;
pub(crate) use datum::Datum;
pub(crate) use field::{Field, Figure, Fixed, Kind, Measure, Role};
pub(crate) use needs::{Need, Needs};
pub(crate) use schema::Schema;
pub(crate) use style::{NumberFormat, NumberStyle};
