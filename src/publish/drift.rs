//! Says how a published report differs from one just built.

use std::fs;
use std::path::Path;

use super::changes::{Change, TablePair, compare, table_pairs};
use super::listing;
use super::manifest::{self, Manifest, holds};
use crate::error::{Diagnostics, Error, Fault, Result, quoted, with_commas};

const MOST_CHANGES_SHOWN: usize = 5;

/// In characters.
const LONGEST_ROW_SHOWN: usize = 400;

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

pub(crate) fn listing_drift(root: &Path, page: &str) -> Result<()> {
    let path = root.join(listing::FILE);
    let is_current = fs::read_to_string(&path).is_ok_and(|text| text == listing::sealed(page));
    if is_current || !listing::is_ours(root) { Ok(()) } else { Err(drifted(&path, "would change")) }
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
        Change::Added(row) => format!("{} added", row_in_words(row)),
        Change::Removed(row) => format!("{} removed", row_in_words(row)),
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
