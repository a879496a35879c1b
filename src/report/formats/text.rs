//! A table for a terminal, with its columns lined up and its numbers on their decimal marks.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::markup::{MarkupLanguage, wrapped};
use crate::report::prose::Piece;
use crate::report::reader::TablePart;

/// Paragraphs are wrapped to fit the narrowest terminal in common use.
const LINE: usize = 79;

/// A heading may be this much wider than the cells below it before it wraps.
const NARROWEST_HEADING: usize = 10;

/// Columns are not padded to fit a longer cell than this.
const WIDEST_PADDING: usize = 60;

pub(super) struct Text;

/// A control character in a user's text could move the cursor or change the terminal's state.
fn harmless(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl MarkupLanguage for Text {
    fn title(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        writeln!(out, "{}", harmless(title))
    }

    fn heading(&self, out: &mut dyn Write, heading: &str) -> io::Result<()> {
        writeln!(out, "\n{}", harmless(heading))
    }

    fn paragraph(&self, out: &mut dyn Write, pieces: &[Piece]) -> io::Result<()> {
        let text: String = pieces.iter().map(Piece::with_address).collect();
        wrapped(&harmless(&text), LINE).iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    fn rows(&self, out: &mut dyn Write, part: &TablePart) -> io::Result<()> {
        let (mut headings, mut widths) = (Vec::new(), Vec::new());
        for (column, extent) in part.columns() {
            let cells = extent.longest.max(extent.head + extent.tail).min(WIDEST_PADDING);
            let lines = wrapped(&harmless(&column.full_heading), cells.max(NARROWEST_HEADING));
            widths.push(lines.iter().map(|line| line.width()).fold(cells, usize::max));
            headings.push(lines);
        }
        let write_line = |out: &mut dyn Write, texts: &mut dyn Iterator<Item = String>| {
            let cells = texts.zip(part.columns()).zip(&widths).map(|((text, (column, _)), width)| {
                let padding = " ".repeat(width.saturating_sub(text.width()));
                if column.is_numeric { padding + &text } else { text + &padding }
            });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())
        };

        writeln!(out)?;
        // Each heading ends on the line just above the rule.
        for height in (0..headings.iter().map(Vec::len).max().unwrap_or(0)).rev() {
            let line_of = |lines: &Vec<String>| lines.iter().nth_back(height).cloned().unwrap_or_default();
            write_line(out, &mut headings.iter().map(line_of))?;
        }
        write_line(out, &mut widths.iter().map(|&width| "-".repeat(width)))?;
        part.each_row(|row| {
            let mut texts = row.iter().zip(part.columns()).map(|(cell, (_, extent))| {
                harmless(&cell.text) + &" ".repeat(cell.tail().map_or(0, |tail| extent.tail - tail))
            });
            write_line(out, &mut texts)
        })?;
        writeln!(out)
    }
}
