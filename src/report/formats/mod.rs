//! The formats that a table can be written in, one file each.

pub(crate) mod csv;
mod html;
mod latex;
mod markdown;
mod markup;
mod parquet;
mod text;

use std::path::Path;

use markup::MarkupSink;

use super::sink::{Presented, Sink};
use super::view::View;
use crate::error::{Fault, Result};
use crate::value::spelling;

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
    /// The name of a table's file in this format.
    pub(super) fn file(&self, view: &View) -> String {
        let file = format!("{}.{}", view.name, self.extension);
        if file.eq_ignore_ascii_case(super::page::FILE) {
            format!("{}.table.{}", view.name, self.extension)
        } else {
            file
        }
    }
}

/// For a terminal, and never a file of a report.
pub(crate) static TEXT: Format = Format {
    name: "text",
    title: "Text",
    extension: "txt",
    is_always_long: false,
    open: |table, scratch| Ok(MarkupSink::boxed(&text::Text, table, scratch)),
};

/// Those that a table gets on request, beside its CSV.
pub(crate) static EXTRA: &[Format] = &[
    Format {
        name: "markdown",
        title: "Markdown",
        extension: "md",
        is_always_long: false,
        open: |table, scratch| Ok(MarkupSink::boxed(&markdown::Markdown, table, scratch)),
    },
    Format {
        name: "latex",
        title: "LaTeX",
        extension: "tex",
        is_always_long: false,
        open: |table, scratch| Ok(MarkupSink::boxed(&latex::Latex, table, scratch)),
    },
    Format {
        name: "html",
        title: "HTML",
        extension: "html",
        is_always_long: false,
        open: |table, scratch| Ok(MarkupSink::boxed(&html::Html, table, scratch)),
    },
    Format {
        name: "parquet",
        title: "Parquet",
        extension: "parquet",
        is_always_long: true,
        open: |table, _| Ok(Box::new(parquet::ParquetSink::new(table))),
    },
];

/// In `formats`, this asks for charts as SVG too.
pub(crate) const SVG: &str = "svg";

/// A name that `formats` may hold.
pub(crate) fn find_extra(typed: &str) -> Result<&'static str, Fault> {
    let names = EXTRA.iter().map(|format| format.name).chain([SVG]);
    names
        .clone()
        .find(|name| *name == spelling::plain_name(typed))
        .ok_or_else(|| Fault::unknown("format", typed, names))
}
