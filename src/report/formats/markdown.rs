//! A table in GitHub's Markdown.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::markup::MarkupLanguage;
use crate::report::prose::{Piece, bare_links};
use crate::report::reader::TablePart;

/// Columns are padded to line up in the source too, but not to fit a longer cell than this.
const WIDEST_PADDING: usize = 40;

const ENDS_AN_ADDRESS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'|');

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
    // GitHub would take an address for a link as it stands, backslashes and all.
    safe.replace("://", r"\://").replace("www.", r"www\.")
}

fn marked(pieces: &[Piece]) -> String {
    let mut line = String::new();
    for Piece { text, address } in pieces {
        let Some(address) = address else {
            line += &escaped(text);
            continue;
        };
        // Before a link, an exclamation mark would make it a picture.
        if line.ends_with('!') {
            line.insert(line.len() - 1, '\\');
        }
        let address = utf8_percent_encode(address, ENDS_AN_ADDRESS).to_string().replace('&', "&amp;");
        line += &format!("[{}]({address})", escaped(text));
    }
    line
}

/// Plain text, in which a web address that GitHub would link is still a link.
fn inline(text: &str) -> String {
    let is_linked = |piece: &Piece| piece.text.contains("://") || piece.text.starts_with("www.");
    let pieces =
        bare_links(text).into_iter().map(|piece| if is_linked(&piece) { piece } else { Piece::plain(piece.text) });
    marked(&pieces.collect::<Vec<_>>())
}

impl MarkupLanguage for Markdown {
    fn title(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        writeln!(out, "## {}", inline(title))
    }

    fn heading(&self, out: &mut dyn Write, heading: &str) -> io::Result<()> {
        writeln!(out, "\n### {}", inline(heading))
    }

    fn paragraph(&self, out: &mut dyn Write, pieces: &[Piece]) -> io::Result<()> {
        let mut line = marked(pieces).trim().to_owned();
        // At the start of a line, `- `, `+ `, `1. ` and `1) ` would begin a list.
        let after_digits = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
        if after_digits.starts_with(['-', '+', '.', ')']) && after_digits[1..].starts_with(' ') {
            line.insert(line.len() - after_digits.len(), '\\');
        }
        writeln!(out, "\n{line}")
    }

    fn rows(&self, out: &mut dyn Write, part: &TablePart) -> io::Result<()> {
        let headings: Vec<String> = part.columns().map(|(column, _)| inline(&column.full_heading)).collect();
        let widths: Vec<usize> = (headings.iter().zip(part.columns()))
            .map(|(heading, (_, extent))| heading.chars().count().max(extent.longest).clamp(3, WIDEST_PADDING))
            .collect();
        let line = |out: &mut dyn Write, texts: &mut dyn Iterator<Item = String>| {
            for ((text, (column, _)), &width) in texts.zip(part.columns()).zip(&widths) {
                if column.is_numeric { write!(out, "| {text:>width$} ") } else { write!(out, "| {text:<width$} ") }?;
            }
            writeln!(out, "|")
        };
        let mut rules = part.columns().zip(&widths).map(|((column, _), &width)| {
            let dashes = "-".repeat(width - 1);
            if column.is_numeric { format!("{dashes}:") } else { format!(":{dashes}") }
        });

        writeln!(out)?;
        line(out, &mut headings.iter().cloned())?;
        line(out, &mut rules)?;
        part.each_row(|row| line(out, &mut row.iter().map(|cell| inline(&cell.text))))
    }
}
