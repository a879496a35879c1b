//! The sinks that turn rows into a report's files. Rows pass once, in order. None knows a grid or a game.
//!
//! | sink | holds at most |
//! |---|---|
//! | CSV, checks | one batch |
//! | workbook | one row; the others wait in a temporary file |
//! | page | 1,000 rows a table |
//! | Markdown, LaTeX | 4 MB of rows; the others wait in a temporary file |
//! | Parquet | a row group of 16 MB |
//! | heatmap | 4,000,000 cells |
//! | other charts | 1,000,000 points |

mod chart;
mod datapackage;
mod expect;
mod folder;
pub(crate) mod formats;
mod omissions;
mod page;
mod provenance;
mod reader;
mod sink;
mod table_files;
mod table_writer;
pub(crate) mod view;
mod whole;
mod words;
mod workbook;
mod written;

pub(crate) use chart::{Collector, FONT_NOTICE, check_size as check_chart_size};
pub(crate) use expect::{Matcher, matches_no_row};
pub(crate) use page::{Listed, front_page};
pub(crate) use provenance::{Played, Provenance};
pub(crate) use sink::{Presented, Sink};
pub(crate) use whole::Report;
pub(crate) use written::Written;
