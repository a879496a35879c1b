//! The order in which a table's pieces go into a document, whatever its markup.

use std::io::{self, Write};
use std::path::Path;

use super::links::{Piece, pieces};
use super::part::TablePart;
use super::table::ReaderTable;
use crate::batch::Batch;
use crate::error::{IoContext, Result};
use crate::report::provenance::Provenance;
use crate::report::sink::{Presented, Sink};
use crate::report::words::rules_sentence;

/// A language that tables for articles are written in. Each method gets plain text, and escapes it.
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
        Box::new(Self { markup, table: ReaderTable::new(table, u64::MAX, scratch) })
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
    let layout = &table.layout;
    let plain = |text: String| Piece { text, address: None };
    let say = |out: &mut dyn Write, sentence: Option<String>| match sentence {
        Some(sentence) => markup.paragraph(out, &[plain(sentence)]),
        None => Ok(()),
    };

    markup.title(out, &layout.title)?;
    say(out, layout.measure.as_ref().map(|measure| format!("{measure}.")))?;
    for (number, part) in table.parts().enumerate() {
        let part = part?;
        if let Some(heading) = &part.heading {
            if number == 0 {
                say(out, rules_sentence(&layout.rules))?;
            }
            markup.heading(out, heading)?;
            say(out, rules_sentence(&part.rules))?;
        } else {
            say(out, rules_sentence(&[part.rules.as_slice(), &layout.rules].concat()))?;
        }
        if !part.columns.is_empty() {
            markup.rows(out, &part)?;
        }
        say(out, part.key_sentence())?;
    }

    let mut note = vec![plain(layout.method(provenance))];
    for (number, source) in layout.sources.iter().enumerate() {
        note.push(plain(if number == 0 { " Checked against: " } else { "; " }.to_owned()));
        note.extend(pieces(source.trim_end_matches('.')));
    }
    if !layout.sources.is_empty() {
        note.push(plain(".".to_owned()));
    }
    markup.paragraph(out, &note)
}
