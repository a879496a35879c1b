//! From TOML, cases files and arguments to checked tables.

mod arguments;
mod assemble;
mod axis;
mod cases;
mod columns;
mod document;
mod draft;
mod encoding;
mod file;
mod grid;
pub mod keys;
mod shoes;
mod spec;
mod watchers;

pub use arguments::table_from_arguments;
pub use axis::{Axis, Entries};
pub use document::whole_within;
pub use encoding::text_of;
pub use file::{find_files, load, report_name};
pub use spec::{
    Baseline, Chart, ChartKind, Expectation, Expected, Invalid, Limits, Pivot, Scenario, Simulation, Table,
};
