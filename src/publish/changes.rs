//! Tells how a report differs from its last build: as the CSV of `--changes`, and as the errors of `--verify`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::diff::{Builds, Change};
use super::manifest::{self, Manifest, holds};
use super::{front_page_is_ours, sealed};
use crate::error::{Diagnostics, Error, Fault, IoContext, Result, printable, quoted, with_commas};

const HEADER: [&str; 7] = ["report", "table", "change", "row", "column", "old", "new"];

const MOST_CHANGES_SHOWN: usize = 5;

/// In characters. A row's name is cut later than other text, since its last parts tell it from its neighbours.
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
        if ![manifest::FILE, manifest::DATA_PACKAGE].iter().any(|file| live.join(file).exists()) {
            return Ok(());
        }
        let (report, builds) = (live.file_name().unwrap_or_default().to_string_lossy(), Builds::new(live, fresh));
        let is_unchanged = |file: &str| manifest.files.get(file).is_some_and(|digest| holds(&live.join(file), digest));
        for file in builds.tables().filter(|file| !is_unchanged(file)) {
            let table = file.strip_suffix(".csv").unwrap_or(file);
            builds.compare(file, scratch, &mut |change| self.add(&report, table, change).doing("write the changes"))?;
        }
        self.out.flush().doing("write the changes")
    }

    fn add(&mut self, report: &str, table: &str, Change { kind, row, column, old, new }: Change) -> io::Result<()> {
        let header = if std::mem::replace(&mut self.has_header, true) { Ok(()) } else { self.out.write_record(HEADER) };
        let fields = [report, table, kind, row, column].map(str::as_bytes).into_iter().chain([old, new]);
        // The kind of the system's own error picks the advice.
        header.and_then(|()| self.out.write_record(fields)).map_err(|error| match error.into_kind() {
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
    let (mut errors, builds) = (Diagnostics::default(), Builds::new(live, fresh));
    for name in new.files.keys().chain(manifest::our_files(live).iter().filter(|name| !new.files.contains_key(*name))) {
        let path = live.join(name);
        let how = match (new.files.get(name), path.exists()) {
            (None, false) => continue,
            (None, true) => "would be removed",
            (Some(_), false) => "is missing",
            (Some(digest), true) if holds(&path, digest) => continue,
            _ if name.ends_with(".csv") => &format!("would change: {}", first_changes(&builds, name, scratch)?),
            _ => "would change",
        };
        errors.absorb(drifted(&path, how));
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

fn first_changes(builds: &Builds, file: &str, scratch: &Path) -> Result<String> {
    let (mut shown, mut count) = (Vec::new(), 0);
    builds.compare(file, scratch, &mut |change| {
        shown.extend((count < MOST_CHANGES_SHOWN).then(|| in_words(change)));
        count += 1;
        Ok(())
    })?;
    Ok(match (count - shown.len()) as u64 {
        _ if count == 0 => "no cell differs, but the headers, the order or the quoting do".to_owned(),
        0 => shown.join("; "),
        more => format!("{}; and {} more, which --changes lists", shown.join("; "), with_commas(more)),
    })
}

fn in_words(Change { kind, row, column, old, new }: Change) -> String {
    let row = match row.char_indices().nth(LONGEST_ROW_SHOWN) {
        _ if row.is_empty() => "the row".to_owned(),
        Some((end, _)) => format!("row `{}…`", printable(&row[..end])),
        None => format!("row `{}`", printable(row)),
    };
    let [old, new] =
        [old, new].map(|cell| if cell.is_empty() { "nothing".into() } else { quoted(&String::from_utf8_lossy(cell)) });
    match kind {
        "changed" => format!("{row} changed in column {}, from {old} to {new}", quoted(column)),
        _ => format!("{row} {kind}"),
    }
}
