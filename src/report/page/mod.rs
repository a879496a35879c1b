//! The web pages: one for each report, and a front page that lists them. They need no script and no network.

mod align;
mod card;
mod document;
mod figure;
mod fit;
mod front;
mod method;
mod notes;
mod parts;
mod prose;
mod report;
mod rows;
mod shade;

pub(crate) use front::{Listed, front_page};
pub(super) use parts::rows_for_page;
pub(super) use report::write_report;
