//! A table in HTML, to paste into a page. It has no script and no style sheet, and takes on that page's looks.

use std::io::{self, Write};

use maud::html;

use super::markup::MarkupLanguage;
use crate::report::prose::{Piece, linked};
use crate::report::reader::{ReaderColumn, TablePart, spans};

pub(super) struct Html;

fn side(column: &ReaderColumn) -> &'static str {
    if column.is_numeric { "text-align:right" } else { "text-align:left" }
}

impl MarkupLanguage for Html {
    fn title(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        writeln!(out, "{}", html! { h2 { (title) } }.0)
    }

    fn heading(&self, out: &mut dyn Write, heading: &str) -> io::Result<()> {
        writeln!(out, "{}", html! { h3 { (heading) } }.0)
    }

    fn paragraph(&self, out: &mut dyn Write, pieces: &[Piece]) -> io::Result<()> {
        writeln!(out, "{}", html! { p { (linked(pieces)) } }.0)
    }

    fn rows(&self, out: &mut dyn Write, part: &TablePart) -> io::Result<()> {
        let columns: Vec<&ReaderColumn> = part.columns().map(|(column, _)| column).collect();
        let headings = html! {
            @if columns.iter().any(|column| column.spanner.is_some()) {
                tr { @for (spanner, count) in spans(&columns) {
                    @if let Some(spanner) = spanner { th scope="colgroup" colspan=(count) { (spanner) } } @else { td {} }
                } }
            }
            tr { @for column in &columns { th scope="col" style=(side(column)) { (column.heading) } } }
        };
        writeln!(out, "<table>\n<thead>{}</thead>\n<tbody>", headings.0)?;
        part.each_row(|row| {
            let cells =
                html! { @for (cell, column) in row.iter().zip(&columns) { td style=(side(column)) { (cell.text) } } };
            writeln!(out, "<tr>{}</tr>", cells.0)
        })?;
        writeln!(out, "</tbody>\n</table>")
    }
}
