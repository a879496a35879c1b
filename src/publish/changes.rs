//! Tells how a report differs from its last build: as the CSV of `--changes`, and as the errors of `--verify`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::diff::{Change, TablePair, compare, table_pairs};
use super::manifest::{self, Manifest, holds};
use super::output::{front_page_is_ours, sealed};
use crate::error::{Diagnostics, Error, Fault, IoContext, Result, quoted, with_commas};

const HEADER: [&str; 7] = ["report", "table", "change", "row", "column", "old", "new"];

const MOST_CHANGES_SHOWN: usize = 5;

/// In characters.
const LONGEST_ROW_SHOWN: usize = 400;

/// The changes of all the reports of one run. If there is none, not even the header is printed.
pub(crate) struct ChangeList<'a> {
    out: csv::Writer<&'a mut dyn Write>,
    has_header: bool,
}

impl<'a> ChangeList<'a> {
    pub(crate) fn new(out: &'a mut dyn Write) -> Self {
        Self { out: csv::Writer::from_writer(out), has_header: false }
    }

    /// Compares the report in `live` with the one in `fresh`, which `manifest` describes.
    pub(crate) fn print(&mut self, live: &Path, fresh: &Path, manifest: &Manifest, scratch: &Path) -> Result<()> {
        let report = live.file_name().unwrap_or_default().as_encoded_bytes();
        if ![manifest::FILE, manifest::DATA_PACKAGE].iter().any(|file| live.join(file).exists()) {
            return Ok(());
        }
        for tables in table_pairs(live, fresh) {
            let digest = manifest.files.get(&tables.file_name);
            if !digest.is_some_and(|digest| holds(&live.join(&tables.file_name), digest)) {
                let table = tables.file_name.strip_suffix(".csv").unwrap_or(&tables.file_name).as_bytes();
                compare(&tables, scratch, &mut |change| self.add([report, table], &change).doing("write the changes"))?;
            }
        }
        self.out.flush().doing("write the changes")
    }

    fn add(&mut self, place: [&[u8]; 2], change: &Change) -> io::Result<()> {
        let fields: [&[u8]; 5] = match *change {
            Change::Added { row, cells } => [b"added", row.as_bytes(), b"", b"", cells.as_bytes()],
            Change::Removed { row, cells } => [b"removed", row.as_bytes(), b"", cells.as_bytes(), b""],
            Change::Changed { row, column, old, new } => [b"changed", row.as_bytes(), column.as_bytes(), old, new],
        };
        let header = if std::mem::replace(&mut self.has_header, true) { Ok(()) } else { self.out.write_record(HEADER) };
        let written = header.and_then(|()| self.out.write_record(place.into_iter().chain(fields)));
        // The kind of the system's own error picks the advice.
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(cause) => cause,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}

fn drifted(path: &Path, how: &str) -> Error {
    Error::failed(Fault::new(format!("{} {how}", path.display()), "run `oddsmith build` to bring it up to date"))
}

/// Fails with each file of `live` that is not as in `fresh`, which `new` describes.
pub(crate) fn drift(live: &Path, fresh: &Path, new: &Manifest, scratch: &Path) -> Result<()> {
    let mut errors = Diagnostics::default();
    let pairs = table_pairs(live, fresh);
    for (name, digest) in &new.files {
        let path = live.join(name);
        if !path.exists() {
            errors.absorb(drifted(&path, "is missing"));
        } else if !holds(&path, digest) {
            let how = match pairs.iter().find(|tables| tables.file_name == *name) {
                Some(tables) => format!("would change: {}", first_changes(tables, scratch)?),
                None => "would change".to_owned(),
            };
            errors.absorb(drifted(&path, &how));
        }
    }
    for name in manifest::our_files(live) {
        let path = live.join(&name);
        if !new.files.contains_key(&name) && path.exists() {
            errors.absorb(drifted(&path, "would be removed"));
        }
    }
    let manifest = live.join(manifest::FILE);
    if errors.count() == 0 && fs::read(&manifest).ok() != Some(new.text().into_bytes()) {
        errors.absorb(drifted(&manifest, "would change"));
    }
    errors.finish()
}

pub(crate) fn front_page_drift(root: &Path, page: &str) -> Result<()> {
    let path = root.join(manifest::PAGE);
    let is_current = fs::read_to_string(&path).is_ok_and(|text| text == sealed(page));
    if is_current || !front_page_is_ours(root) { Ok(()) } else { Err(drifted(&path, "would change")) }
}

fn first_changes(tables: &TablePair, scratch: &Path) -> Result<String> {
    let (mut shown, mut more) = (Vec::new(), 0_u64);
    compare(tables, scratch, &mut |change| {
        if shown.len() < MOST_CHANGES_SHOWN {
            shown.push(in_words(&change));
        } else {
            more += 1;
        }
        Ok(())
    })?;
    if shown.is_empty() {
        return Ok("no cell differs, but the headers, the order or the quoting do".to_owned());
    }
    if more > 0 {
        shown.push(format!("and {} more, which --changes lists", with_commas(more)));
    }
    Ok(shown.join("; "))
}

fn in_words(change: &Change) -> String {
    let cell =
        |text: &[u8]| if text.is_empty() { "nothing".to_owned() } else { quoted(&String::from_utf8_lossy(text)) };
    match *change {
        Change::Added { row, .. } => format!("{} added", row_in_words(row)),
        Change::Removed { row, .. } => format!("{} removed", row_in_words(row)),
        Change::Changed { row, column, old, new } => {
            format!("{} changed in column {}, from {} to {}", row_in_words(row), quoted(column), cell(old), cell(new))
        }
    }
}

/// A row's name is cut later than other text, since its last parts tell it from its neighbours.
fn row_in_words(row: &str) -> String {
    let start: String = row.chars().take(LONGEST_ROW_SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    match row.chars().nth(LONGEST_ROW_SHOWN) {
        _ if row.is_empty() => "the row".to_owned(),
        Some(_) => format!("row `{start}…`"),
        None => format!("row `{start}`"),
    }
}
