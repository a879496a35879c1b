//! A table as a document for readers: the order of its blocks, and how HTML, a terminal and Markdown set each.

use std::io::{self, Write};
use std::path::Path;

use maud::html;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use unicode_width::UnicodeWidthStr;

use super::Sink;
use crate::batch::Batch;
use crate::error::{IoContext, Result};
use crate::report::prose::{Piece, bare_links, linked};
use crate::report::reader::{Part, ReaderColumn, ReaderTable, spans};
use crate::report::view::{Presented, Provenance};
use crate::report::words::rules_sentence;

/// Paragraphs are wrapped to fit the narrowest terminal in common use.
const LINE: usize = 79;

/// On a terminal, a heading may be this wide before it wraps, however narrow its cells.
const NARROWEST_HEADING: usize = 10;

/// Columns are not padded to fit a longer cell than this.
const WIDEST_PADDING: usize = 40;

const ENDS_AN_ADDRESS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'|');

pub(super) enum Block<'a> {
    Title(&'a str),
    Heading(&'a str),
    Paragraph(&'a [Piece]),
    Rows(&'a Part<'a>),
}

/// Sets a block, all of whose text is plain, in some markup.
type Language = fn(&mut dyn Write, Block) -> io::Result<()>;

struct Document<'a> {
    language: Language,
    table: ReaderTable<'a>,
}

pub(super) fn open<'a>(language: Language, table: &Presented<'a>, scratch: &Path) -> Result<Box<dyn Sink + 'a>> {
    Ok(Box::new(Document { language, table: ReaderTable::new(table.clone(), scratch) }))
}

impl Sink for Document<'_> {
    fn add(&mut self, batch: &Batch, _: &mut dyn Write) -> Result<()> {
        self.table.add(batch)
    }

    fn finish(&mut self, provenance: &Provenance, out: &mut dyn Write) -> Result<()> {
        self.write(provenance, out).doing("write the table")
    }
}

impl Document<'_> {
    fn write(&self, provenance: &Provenance, out: &mut dyn Write) -> io::Result<()> {
        let Self { language, table } = self;
        let say = |out: &mut dyn Write, sentence: Option<String>| {
            sentence.map_or(Ok(()), |sentence| language(out, Block::Paragraph(&[Piece::plain(sentence)])))
        };
        language(out, Block::Title(&table.table.view.title))?;
        say(out, table.measure().map(|measure| measure + "."))?;
        for (number, part) in table.parts().enumerate() {
            let part = part?;
            say(out, (number == 0).then(|| table.rules(&part)).flatten())?;
            if let Some(heading) = &part.heading {
                language(out, Block::Heading(heading))?;
                say(out, rules_sentence(&part.rules))?;
            }
            if !part.places.is_empty() {
                language(out, Block::Rows(&part))?;
            }
            say(out, part.key)?;
        }
        language(out, Block::Paragraph(&table.note(provenance)))
    }
}

/// To paste into a page. It has no script and no style sheet, and takes on that page's looks.
pub(super) fn html(out: &mut dyn Write, block: Block) -> io::Result<()> {
    let part = match block {
        Block::Title(title) => return writeln!(out, "{}", html! { h2 { (title) } }.0),
        Block::Heading(heading) => return writeln!(out, "{}", html! { h3 { (heading) } }.0),
        Block::Paragraph(pieces) => return writeln!(out, "{}", html! { p { (linked(pieces)) } }.0),
        Block::Rows(part) => part,
    };
    let columns: Vec<&ReaderColumn> = part.columns().map(|(column, _)| column).collect();
    let side = |column: &ReaderColumn| if column.is_numeric { "text-align:right" } else { "text-align:left" };
    let headings = html! {
        @if !spans(&columns).is_empty() {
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

/// For a terminal, with numbers lined up on their decimal marks.
pub(super) fn text(out: &mut dyn Write, block: Block) -> io::Result<()> {
    // A control character in a user's text could move the cursor or change the terminal's state.
    let harmless = |text: &str| text.replace(char::is_control, " ");
    let part = match block {
        Block::Title(title) => return writeln!(out, "{}", harmless(title)),
        Block::Heading(heading) => return writeln!(out, "\n{}", harmless(heading)),
        Block::Paragraph(pieces) => {
            let text: String = pieces.iter().map(Piece::with_address).collect();
            return writeln!(out, "{}", wrapped(&harmless(&text), LINE).join("\n"));
        }
        Block::Rows(part) => part,
    };
    let (mut headings, mut widths) = (Vec::new(), Vec::new());
    for (column, extent) in part.columns() {
        let cells = extent.longest.max(extent.head + extent.tail).min(WIDEST_PADDING);
        let lines = wrapped(&harmless(&column.full_heading), cells.max(NARROWEST_HEADING));
        widths.push(lines.iter().map(|line| line.width()).fold(cells, usize::max));
        headings.push(lines);
    }
    writeln!(out)?;
    let mut line = |texts: Vec<String>| writeln!(out, "{}", padded(part, &widths, texts).join("  ").trim_end());
    // Each heading ends on the line just above the rule.
    for height in (0..headings.iter().map(Vec::len).max().unwrap_or(0)).rev() {
        line(headings.iter().map(|lines| lines.iter().nth_back(height).cloned().unwrap_or_default()).collect())?;
    }
    line(widths.iter().map(|&width| "-".repeat(width)).collect())?;
    part.each_row(|row| {
        let texts = row.iter().zip(part.columns()).map(|(cell, (_, extent))| {
            harmless(&cell.text) + &" ".repeat(cell.tail().map_or(0, |tail| extent.tail - tail))
        });
        line(texts.collect())
    })?;
    writeln!(out)
}

/// A row's texts, each set to one side of its column's width.
fn padded(part: &Part, widths: &[usize], texts: Vec<String>) -> Vec<String> {
    let cells = texts.into_iter().zip(part.columns()).zip(widths).map(|((text, (column, _)), width)| {
        let padding = " ".repeat(width.saturating_sub(text.width()));
        if column.is_numeric { padding + &text } else { text + &padding }
    });
    cells.collect()
}

/// A text in lines of up to this width. A longer word has a line to itself.
pub(super) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// GitHub's Markdown, with columns that line up in the source too.
pub(super) fn markdown(out: &mut dyn Write, block: Block) -> io::Result<()> {
    let part = match block {
        Block::Title(title) => return writeln!(out, "## {}", inline(title)),
        Block::Heading(heading) => return writeln!(out, "\n### {}", inline(heading)),
        Block::Paragraph(pieces) => {
            let mut line = marked(pieces).trim().to_owned();
            // At the start of a line, `- `, `+ `, `1. ` and `1) ` would begin a list.
            let after_digits = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
            if after_digits.starts_with(['-', '+', '.', ')']) && after_digits[1..].starts_with(' ') {
                line.insert(line.len() - after_digits.len(), '\\');
            }
            return writeln!(out, "\n{line}");
        }
        Block::Rows(part) => part,
    };
    let (mut headings, mut widths, mut rules) = (Vec::new(), Vec::new(), Vec::new());
    for (column, extent) in part.columns() {
        let heading = inline(&column.full_heading);
        let width = heading.width().max(extent.longest).clamp(3, WIDEST_PADDING);
        rules.push(if column.is_numeric { format!("{:->width$}", ":") } else { format!("{:-<width$}", ":") });
        headings.push(heading);
        widths.push(width);
    }
    writeln!(out)?;
    let mut line = |texts: Vec<String>| writeln!(out, "| {} |", padded(part, &widths, texts).join(" | "));
    line(headings)?;
    line(rules)?;
    part.each_row(|row| line(row.iter().map(|cell| inline(&cell.text)).collect()))
}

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
