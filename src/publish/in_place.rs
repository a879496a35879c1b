//! Replaces a report file by file, where swapping its folder would take something from another user.
//!
//! Each file is replaced in one step, but the report is not. So all of it is written first, and if the run is cut
//! short among the renames, the next run finishes them.

use std::fs;
use std::io;
use std::path::Path;

use super::manifest::{self, Manifest};
use super::owners;
use super::steps::{entries, is_taken, step, sync_folder, write_synced};
use crate::digest::Digest;

/// Gives the live report a manifest that owns the files of both builds, and that matches no scenario. Whatever
/// happens next, none of ours is taken for a user's, and a mixed report is never taken for current.
pub(super) fn begin(live: &Path, work: &Path, new: &Manifest) -> io::Result<()> {
    let mut both = Manifest { fingerprint: String::new(), ..new.clone() };
    for name in manifest::our_files(live) {
        both.files.entry(name).or_insert_with(|| Digest::of(b""));
    }
    let file = work.join("file");
    write_synced(&file, both.text().as_bytes())?;
    owners::hand_over_file(&file, live, manifest::FILE)?;
    step("claim", || fs::rename(&file, live.join(manifest::FILE)))
}

/// Moves in the staged files, removes our stale ones, and ends with the manifest. It may be run again.
pub(super) fn finish(staged: &Path, live: &Path) -> io::Result<()> {
    let Some(new) = Manifest::read(staged) else { return Ok(()) };
    for name in new.files.keys().filter(|name| is_taken(&staged.join(name))) {
        step("replace", || fs::rename(staged.join(name), live.join(name)))?;
    }
    let ours = manifest::our_files(live);
    for entry in entries(live)? {
        let is_stale =
            entry.file_name().to_str().is_some_and(|name| ours.contains(name) && !new.files.contains_key(name));
        if is_stale && entry.file_type()?.is_file() {
            step("remove stale", || fs::remove_file(entry.path()))?;
        }
    }
    step("replace", || fs::rename(staged.join(manifest::FILE), live.join(manifest::FILE)))?;
    sync_folder(live);
    Ok(())
}
