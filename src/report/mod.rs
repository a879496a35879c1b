//! The sinks that turn rows into a report's files. Rows pass once, in order. None knows a grid or a game.
//!
//! | sink | holds at most |
//! |---|---|
//! | CSV, checks | one batch |
//! | workbook | one row; the others wait in a temporary file |
//! | page | 100,000 cells a table |
//! | Markdown, LaTeX, HTML, text | 4 MB of rows; the others wait in a temporary file |
//! | Parquet | a row group of 16 MB |
//! | heatmap | 4,000,000 cells |
//! | other charts | 1,000,000 points |

mod chart;
mod datapackage;
mod expect;
pub(crate) mod formats;
mod page;
mod prose;
mod reader;
pub(crate) mod view;
mod words;
mod workbook;
mod writer;

pub(crate) use chart::{Collector, FONT_NOTICE, check_size as check_chart_size};
pub(crate) use expect::{Matcher, matches_no_row};
pub(crate) use formats::Sink;
pub(crate) use page::{Listed, front_page};
pub(crate) use view::{Played, Presented, Provenance};
pub(crate) use writer::{Report, Written};
