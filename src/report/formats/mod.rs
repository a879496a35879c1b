//! The formats that a table can be written in.

pub(crate) mod csv;
mod latex;
mod markup;
mod parquet;

use std::io::Write;
use std::path::Path;

use super::view::{Presented, Provenance, View};
use crate::batch::Batch;
use crate::error::{Fault, Result};
use crate::value::spelling;

/// Writes one table in one format. It is given the same `out` each time, and batches may be empty.
pub(crate) trait Sink {
    fn add(&mut self, batch: &Batch, out: &mut dyn Write) -> Result<()>;

    /// Called once, after the last batch.
    fn finish(&mut self, provenance: &Provenance, out: &mut dyn Write) -> Result<()>;
}

/// Opens a sink for a table. The folder is for its temporary files.
type Open = for<'a> fn(&Presented<'a>, &Path) -> Result<Box<dyn Sink + 'a>>;

pub(crate) struct Format {
    /// What `formats` and `--format` call it.
    pub(crate) name: &'static str,
    /// What readers call it.
    pub(crate) title: &'static str,
    pub(crate) extension: &'static str,
    /// Whether it stays long under a pivot.
    pub(crate) is_always_long: bool,
    pub(crate) open: Open,
}

impl Format {
    const fn new(name: &'static str, title: &'static str, extension: &'static str, open: Open) -> Self {
        Self { name, title, extension, is_always_long: false, open }
    }

    /// Those that a table asks for.
    pub(super) fn of(view: &View) -> impl Iterator<Item = &'static Self> {
        EXTRA.iter().filter(|format| view.formats.contains(&format.name))
    }

    /// The name of a table's file in this format, which must not be the page's.
    pub(super) fn file(&self, view: &View) -> String {
        let is_taken = format!("{}.{}", view.name, self.extension).eq_ignore_ascii_case(super::page::FILE);
        format!("{}{}.{}", view.name, if is_taken { ".table" } else { "" }, self.extension)
    }
}

/// For a terminal, and never a file of a report.
pub(crate) static TEXT: Format = Format::new("text", "Text", "txt", |table, at| markup::open(markup::text, table, at));

/// Those that a table gets on request, beside its CSV.
pub(crate) static EXTRA: &[Format] = &[
    Format::new("markdown", "Markdown", "md", |table, at| markup::open(markup::markdown, table, at)),
    Format::new("latex", "LaTeX", "tex", |table, at| markup::open(latex::latex, table, at)),
    Format::new("html", "HTML", "html", |table, at| markup::open(markup::html, table, at)),
    Format { is_always_long: true, ..Format::new("parquet", "Parquet", "parquet", parquet::open) },
];

/// In `formats`, this asks for charts as SVG too.
pub(crate) const SVG: &str = "svg";

/// A name that `formats` may hold.
pub(crate) fn find_extra(typed: &str) -> Result<&'static str, Fault> {
    let names = EXTRA.iter().map(|format| format.name).chain([SVG]);
    let found = names.clone().find(|name| *name == spelling::plain_name(typed));
    found.ok_or_else(|| Fault::unknown("format", typed, names))
}
