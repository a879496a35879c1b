//! From TOML, cases files and arguments to checked computations and views.

mod arguments;
mod chart;
mod conditions;
mod expectation;
mod files;
mod formulas;
mod given;
mod load;
pub(crate) mod points;
mod sections;
mod show;
mod tables;

pub(crate) use arguments::{TableRequest, scenario_of_request, toml_list, toml_text, toml_value, whole_argument};
pub(crate) use files::{check_report_name, find_files, find_index, read_index, report_name};
pub(crate) use given::RangeSection;
pub(crate) use load::{Limits, Scenario, load};
pub(crate) use points::Invalid;
pub(crate) use points::axis::{Axis, Baseline};
pub(crate) use points::computation::{Computation, FieldSource};
pub(crate) use sections::FileSection;
