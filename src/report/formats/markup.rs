//! The order in which a table's pieces go into a document, whatever its markup.

use std::io::{self, Write};
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use crate::batch::Batch;
use crate::error::{IoContext, Result};
use crate::report::prose::Piece;
use crate::report::reader::{ReaderTable, TablePart};
use crate::report::sink::{Presented, Provenance, Sink};
use crate::report::words::rules_sentence;

/// A language that tables for readers are written in. Each method gets plain text, and escapes it.
pub(crate) trait MarkupLanguage {
    fn title(&self, out: &mut dyn Write, title: &str) -> io::Result<()>;
    fn heading(&self, out: &mut dyn Write, heading: &str) -> io::Result<()>;
    fn paragraph(&self, out: &mut dyn Write, pieces: &[Piece]) -> io::Result<()>;
    fn rows(&self, out: &mut dyn Write, part: &TablePart) -> io::Result<()>;
}

/// Writes a table in some markup, once it is whole.
pub(crate) struct MarkupSink {
    markup: &'static dyn MarkupLanguage,
    table: ReaderTable,
}

impl MarkupSink {
    pub(crate) fn boxed(markup: &'static dyn MarkupLanguage, table: &Presented, scratch: &Path) -> Box<dyn Sink> {
        Box::new(Self { markup, table: ReaderTable::new(table, scratch) })
    }
}

impl Sink for MarkupSink {
    fn add(&mut self, batch: &Batch, _: &mut dyn Write) -> Result<()> {
        self.table.add(batch)
    }

    fn finish(&mut self, provenance: &Provenance, out: &mut dyn Write) -> Result<()> {
        write_table(self.markup, &self.table, provenance, out).doing("write the table")
    }
}

fn write_table(
    markup: &dyn MarkupLanguage,
    table: &ReaderTable,
    provenance: &Provenance,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (layout, rules) = (&table.layout, table.rules_in_words());
    let say = |out: &mut dyn Write, sentence: Option<String>| match sentence {
        Some(sentence) => markup.paragraph(out, &[Piece::plain(sentence)]),
        None => Ok(()),
    };

    markup.title(out, &layout.title)?;
    say(out, layout.measure.as_ref().map(|measure| format!("{measure}.")))?;
    for (number, part) in table.parts().enumerate() {
        let part = part?;
        if let Some(heading) = &part.heading {
            if number == 0 {
                say(out, rules_sentence(&rules))?;
            }
            markup.heading(out, heading)?;
            say(out, rules_sentence(&part.rules))?;
        } else {
            say(out, rules_sentence(&[rules.as_slice(), &part.rules].concat()))?;
        }
        if !part.places.is_empty() {
            markup.rows(out, &part)?;
        }
        say(out, part.key_sentence())?;
    }
    markup.paragraph(out, &layout.note(provenance))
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
