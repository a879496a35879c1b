//! From TOML, cases files and arguments to checked computations and views.

mod arguments;
mod chart;
mod conditions;
mod context;
mod document;
mod expectation;
mod file_formats;
mod files;
mod formulas;
mod given;
mod index;
mod limits;
mod load;
mod names;
mod pivot;
mod placed;
mod points;
mod refusal;
mod sections;
mod show;
mod steps;
mod syntax;
mod tables;

pub(crate) use arguments::{TableRequest, scenario_of_request};
pub(crate) use files::{find_files, report_name};
pub(crate) use given::{Given, RangeSection};
pub(crate) use index::read_index;
pub(crate) use limits::Limits;
pub(crate) use load::{Scenario, load};
pub(crate) use placed::{Entries as OpenTable, Filled, Placed, PlacedText, TextOr, Whole, whole_within};
pub(crate) use points::axis::Axis;
pub(crate) use points::baseline::Baseline;
pub(crate) use points::columns::FieldSource;
pub(crate) use points::computation::Computation;
pub(crate) use points::draft::Invalid;
pub(crate) use sections::FileSection;
