//! Says how a published report differs from one just built.

use std::fs::{self, File};
use std::path::Path;

use super::listing;
use super::manifest::{self, Manifest, holds};
use crate::error::{Diagnostics, Error, Fault, Result, quoted};

const MOST_CELLS_SHOWN: usize = 5;

fn drifted(path: &Path, how: &str) -> Error {
    Error::failed(Fault::new(format!("{} {how}", path.display()), "run `oddsmith build` to bring it up to date"))
}

/// `separator` gives that of each CSV file.
pub fn drift(live: &Path, fresh: &Path, new: &Manifest, separator: impl Fn(&str) -> Option<u8>) -> Result<()> {
    let mut errors = Diagnostics::default();
    for (name, digest) in &new.files {
        let path = live.join(name);
        if !path.exists() {
            errors.absorb(drifted(&path, "is missing"));
        } else if !holds(&path, digest) {
            let cells = separator(name)
                .and_then(|separator| first_changes(&path, &fresh.join(name), separator).ok())
                .unwrap_or_default();
            errors.absorb(drifted(
                &path,
                &format!("would change{}{}", if cells.is_empty() { "" } else { ": " }, cells.join("; ")),
            ));
        }
    }
    let stale = Manifest::read(live)
        .into_iter()
        .flat_map(|old| old.files.into_keys())
        .filter(|name| !new.files.contains_key(name));
    stale
        .map(|name| live.join(name))
        .filter(|path| path.exists())
        .for_each(|path| errors.absorb(drifted(&path, "would be removed")));
    let manifest = live.join(manifest::FILE);
    if errors.count() == 0 && fs::read(&manifest).ok() != Some(new.text().into_bytes()) {
        errors.absorb(drifted(&manifest, "would change"));
    }
    errors.finish()
}

pub fn listing_drift(root: &Path, page: &str) -> Result<()> {
    let path = root.join(listing::FILE);
    let is_current = fs::read_to_string(&path).is_ok_and(|text| text == listing::sealed(page));
    if is_current || !listing::is_ours(root) { Ok(()) } else { Err(drifted(&path, "would change")) }
}

fn first_changes(old: &Path, new: &Path, separator: u8) -> csv::Result<Vec<String>> {
    let open = |path| {
        File::open(path).map(|file| {
            csv::ReaderBuilder::new()
                .delimiter(separator)
                .has_headers(false)
                .flexible(true)
                .from_reader(file)
                .into_byte_records()
        })
    };
    let (mut old, mut new) = (open(old)?, open(new)?);
    let (mut changes, mut header) = (Vec::new(), None);
    let show = |cell: Option<&[u8]>| cell.map_or("nothing".to_owned(), |cell| quoted(&String::from_utf8_lossy(cell)));
    for line in 1.. {
        let (was, is) = match (old.next().transpose()?, new.next().transpose()?) {
            (Some(was), Some(is)) => (was, is),
            (None, None) => break,
            (was, _) => {
                changes.push(format!(
                    "rows would be {} from line {line}",
                    if was.is_some() { "removed" } else { "added" }
                ));
                break;
            }
        };
        let header = header.get_or_insert_with(|| is.clone());
        for column in (0..was.len().max(is.len())).filter(|&column| was.get(column) != is.get(column)) {
            changes.push(format!(
                "line {line}, column {}, from {} to {}",
                show(header.get(column).or(was.get(column))),
                show(was.get(column)),
                show(is.get(column))
            ));
        }
        if changes.len() >= MOST_CELLS_SHOWN {
            break;
        }
    }
    changes.truncate(MOST_CELLS_SHOWN);
    Ok(changes)
}
