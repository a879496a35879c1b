//! A table in GitHub's Markdown.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::report::reader::{MarkupLanguage, Piece, TablePart};

/// Columns are padded to line up in the source too, but not to fit a longer cell than this.
const WIDEST_PADDING: usize = 40;

const ENDS_AN_ADDRESS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\');

pub(super) struct Markdown;

/// Text on one line, in which nothing is markup.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if r"\`*_[]<>|&~$#".contains(letter) {
            safe.push('\\');
        }
        safe.push(if letter.is_control() { ' ' } else { letter });
    }
    safe
}

impl MarkupLanguage for Markdown {
    fn title(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        writeln!(out, "## {}", escaped(title))
    }

    fn heading(&self, out: &mut dyn Write, heading: &str) -> io::Result<()> {
        writeln!(out, "\n### {}", escaped(heading))
    }

    fn paragraph(&self, out: &mut dyn Write, pieces: &[Piece]) -> io::Result<()> {
        let marked = pieces.iter().map(|Piece { text, address }| match address {
            Some(address) => format!("[{}]({})", escaped(text), utf8_percent_encode(address, ENDS_AN_ADDRESS)),
            // Before a link, an exclamation mark would make it a picture.
            None => escaped(text).replace('!', r"\!"),
        });
        writeln!(out, "\n{}", marked.collect::<String>().trim())
    }

    fn rows(&self, out: &mut dyn Write, part: &TablePart) -> io::Result<()> {
        let headings: Vec<String> = part.columns.iter().map(|column| escaped(&column.full_heading)).collect();
        let widths: Vec<usize> = (headings.iter().zip(&part.longest))
            .map(|(heading, &longest)| heading.chars().count().max(longest).clamp(3, WIDEST_PADDING))
            .collect();
        let line = |out: &mut dyn Write, texts: &mut dyn Iterator<Item = String>| {
            for ((text, column), &width) in texts.zip(&part.columns).zip(&widths) {
                if column.is_numeric { write!(out, "| {text:>width$} ") } else { write!(out, "| {text:<width$} ") }?;
            }
            writeln!(out, "|")
        };
        let mut rules = part.columns.iter().zip(&widths).map(|(column, &width)| {
            let dashes = "-".repeat(width - 1);
            if column.is_numeric { format!("{dashes}:") } else { format!(":{dashes}") }
        });

        writeln!(out)?;
        line(out, &mut headings.iter().cloned())?;
        line(out, &mut rules)?;
        part.each_row(|row| line(out, &mut row.iter().map(|cell| escaped(&cell.text))))
    }
}
