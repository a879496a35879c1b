//! The swap, and recovery from one that was cut short.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::manifest::{self, Manifest};
use super::steps::{identity, is_taken, step, sync_folder, write_synced};
use super::{foreign, in_place, owners};
use crate::error::{Error, Fault, IoContext, Result};

pub(super) const STAGED: &str = "new";
const RETIRED: &str = "old";
const JOURNAL: &str = "swap.json";

/// Written before a swap, for whoever has to finish it.
#[derive(Serialize, Deserialize)]
struct Journal {
    report: String,
    /// The identity of the new report's folder. After an exchange the old report lies where the new one did, and
    /// only this tells them apart.
    staged: Option<u64>,
    #[serde(default)]
    is_in_place: bool,
}

fn folder_identity(folder: &Path) -> Option<u64> {
    identity(&fs::metadata(folder).ok()?)
}

/// Puts the staged report in the place of `name`.
pub(super) fn swap_in(root: &Path, work: &Path, name: &str, manifest: &Manifest, force: bool) -> Result<()> {
    let (staged, live) = (work.join(STAGED), root.join(name));
    for file in manifest.files.keys().map(|name| staged.join(name)) {
        step("sync", || File::options().write(true).open(&file)?.sync_all()).on("write", &file)?;
    }
    write_synced(&staged.join(manifest::FILE), manifest.text().as_bytes()).on("write the manifest of", &live)?;

    match fs::symlink_metadata(&live) {
        Ok(found) if found.is_dir() => {
            make_way(&live, &staged, manifest, force)?;
            replace(root, work, name, manifest)?;
        }
        Ok(_) => {
            return Err(Error::failed(Fault::new(
                format!("{} is in the way, and is not a plain folder", live.display()),
                "move it, or rename the scenario",
            )));
        }
        Err(_) => {
            sync_folder(&staged);
            step("rename", || fs::rename(&staged, &live)).on("create", &live)?;
        }
    }
    sync_folder(root);
    Ok(())
}

/// Fails if a new file would replace one that may be a user's. If that doubt comes from a damaged manifest,
/// `force` moves the file aside instead.
fn make_way(live: &Path, staged: &Path, new: &Manifest, force: bool) -> Result<()> {
    let files = foreign::in_the_way(live, staged, new)?;
    let Some(first) = files.first() else { return Ok(()) };
    if !Manifest::is_damaged(live) {
        return Err(foreign::would_be_overwritten(first));
    }
    if !force {
        return Err(Error::failed(Fault::new(
            format!(
                "the manifest {} is damaged, so oddsmith cannot tell its own files from yours",
                live.join(manifest::FILE).display()
            ),
            "run again with --force, which keeps each file that is in the way as NAME.rescued",
        )));
    }
    files.iter().try_for_each(|file| foreign::keep_beside(file, file).on("keep", file))
}

fn replace(root: &Path, work: &Path, name: &str, manifest: &Manifest) -> Result<()> {
    let (staged, live) = (work.join(STAGED), root.join(name));
    for file in manifest.files.keys().map(String::as_str).chain([manifest::FILE]) {
        owners::hand_over_file(&staged.join(file), &live, file).on("replace", &live.join(file))?;
    }
    let can_swap = foreign::carry_over(&live, &staged)? && hand_over_folder(&staged, &live).on("replace", &live)?;
    sync_folder(&staged);

    if !can_swap {
        in_place::begin(&live, work, manifest).on("write in", &live)?;
    }
    let journal = Journal { report: name.to_owned(), staged: folder_identity(&staged), is_in_place: !can_swap };
    let journal = serde_json::to_vec(&journal).expect("a journal is plain data");
    write_synced(&work.join(JOURNAL), &journal).on("write in", work)?;
    sync_folder(work);

    if !can_swap {
        return in_place::finish(&staged, &live).on("replace the files of", &live);
    }
    if step("exchange", || exchange(&staged, &live)).is_err() {
        step("retire", || fs::rename(&live, work.join(RETIRED))).on("replace", &live)?;
        step("rename", || fs::rename(&staged, &live)).on("replace", &live)?;
    }
    Ok(())
}

/// Says whether the new folder got the old one's group. Its owner may change: users who share an output folder do
/// so through a group.
fn hand_over_folder(staged: &Path, live: &Path) -> io::Result<bool> {
    let old = fs::metadata(live)?;
    owners::copy_owner(staged, &old)?;
    fs::set_permissions(staged, old.permissions())?;
    Ok(owners::have_one_group(&old, &fs::metadata(staged)?))
}

/// Finishes or undoes any swap, and removes the work folder.
pub(super) fn recover(root: &Path, work: &Path) -> io::Result<()> {
    if !is_taken(work) {
        return Ok(());
    }
    let journal_path = work.join(JOURNAL);
    let journal = fs::read(&journal_path).ok().and_then(|bytes| serde_json::from_slice::<Journal>(&bytes).ok());
    if let Some(journal) = journal {
        settle(root, work, &journal)?;
        // Only now may the old report lose its manifest, which tells our files from the user's.
        step("forget", || fs::remove_file(&journal_path))?;
    }
    step("remove", || foreign::remove_tree(work))
}

/// Leaves one whole report in place, with all of the user's files.
fn settle(root: &Path, work: &Path, journal: &Journal) -> io::Result<()> {
    let (staged, retired) = (work.join(STAGED), work.join(RETIRED));
    let live = root.join(Path::new(&journal.report).file_name().unwrap_or_default());
    if journal.is_in_place {
        return if live.exists() { in_place::finish(&staged, &live) } else { Ok(()) };
    }
    let was_exchanged = staged.exists() && folder_identity(&staged) != journal.staged;
    let old = match (retired.exists(), was_exchanged) {
        (true, _) => retired,
        (false, true) => staged,
        (false, false) => return Ok(()),
    };
    if live.exists() { foreign::rescue(&old, &live) } else { step("restore", || fs::rename(&old, &live)) }
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
