//! The swap, and recovery from one that was cut short.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::steps::step;
use super::{Manifest, foreign, manifest};
use crate::error::{Error, Fault, IoContext, Result};

pub const STAGED: &str = "new";
const RETIRED: &str = "old";
const JOURNAL: &str = "swap.json";

/// Written before a swap. After an exchange the old report lies where the new one did, so only
/// the folder's identity tells which of them it is.
#[derive(Serialize, Deserialize)]
struct Journal {
    report: String,
    staged: Option<u64>,
}

pub fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = step("create", || File::create(path))?;
    step("write", || file.write_all(bytes))?;
    file.sync_all()
}

/// Makes a folder's entries last through a power cut, where the system allows it.
fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

pub fn swap_in(root: &Path, work: &Path, name: &str, manifest: &Manifest) -> Result<()> {
    let (staged, live) = (work.join(STAGED), root.join(name));
    for file in manifest.files.keys().map(|name| staged.join(name)) {
        step("sync", || File::options().write(true).open(&file)?.sync_all()).on("write", &file)?;
    }
    write_synced(&staged.join(manifest::FILE), manifest.text().as_bytes()).on("write the manifest of", &live)?;

    match fs::symlink_metadata(&live) {
        Ok(found) if found.is_dir() => {
            foreign::carry_over(&live, &staged, manifest)?;
            sync_folder(&staged);
            let journal = serde_json::to_vec(&Journal { report: name.to_owned(), staged: identity(&staged) })
                .expect("a journal is plain data");
            write_synced(&work.join(JOURNAL), &journal).on("write in", work)?;
            sync_folder(work);
            if step("exchange", || exchange(&staged, &live)).is_err() {
                step("retire", || fs::rename(&live, work.join(RETIRED))).on("replace", &live)?;
                step("rename", || fs::rename(&staged, &live)).on("replace", &live)?;
            }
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

pub fn recover(root: &Path, work: &Path) -> Result<()> {
    if fs::symlink_metadata(work).is_err() {
        return Ok(());
    }
    let journal_path = work.join(JOURNAL);
    if let Some(journal) = fs::read(&journal_path).ok().and_then(|bytes| serde_json::from_slice::<Journal>(&bytes).ok())
    {
        let (staged, retired) = (work.join(STAGED), work.join(RETIRED));
        let live = root.join(Path::new(&journal.report).file_name().unwrap_or_default());
        let was_exchanged = staged.exists() && identity(&staged) != journal.staged;
        match if retired.exists() { Some(retired) } else { was_exchanged.then_some(staged) } {
            Some(old) if !live.exists() => step("restore", || fs::rename(&old, &live)).on("restore", &live)?,
            Some(old) => foreign::rescue(&old, &live)?,
            None => {}
        }
        // Only now may the old report lose its manifest, which tells our files from the user's.
        step("forget", || fs::remove_file(&journal_path)).on("remove", &journal_path)?;
    }
    step("remove", || foreign::remove_tree(work)).on("remove", work)
}

#[cfg(unix)]
fn identity(folder: &Path) -> Option<u64> {
    fs::metadata(folder).ok().map(|found| std::os::unix::fs::MetadataExt::ino(&found))
}

#[cfg(not(unix))]
fn identity(_: &Path) -> Option<u64> {
    None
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
