//! What a scenario asks to be written: each table's source, steps, columns, charts and checks.

mod chart;
mod csv_style;
mod expectation;
mod outline;
mod table;

pub(crate) use chart::{Chart, ChartKind, ReferenceLine};
pub(crate) use csv_style::CsvStyle;
pub(crate) use expectation::{Expectation, Expected};
pub(crate) use outline::Outline;
pub(crate) use table::{RowSource, View};
