//! Puts finished reports in place. It knows only files.
//!
//! A report is written under `.oddsmith-work`, and swapped with the old one in one step. Whatever
//! a dead run leaves there is enough for the next one to finish or undo its swap.

mod drift;
mod foreign;
mod manifest;
pub mod steps;
mod swap;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub use drift::{drift, listing_drift};
pub use manifest::Manifest;

use crate::error::{Error, Fault, IoContext, Result};

const WORK: &str = ".oddsmith-work";
const LISTING: &str = "index.html";

/// An output folder, locked until this is dropped or the process dies.
pub struct Output {
    root: PathBuf,
    work: PathBuf,
    is_new: bool,
    lock: File,
}

impl Output {
    pub fn open(root: &Path) -> Result<Self> {
        let is_new = !root.exists();
        fs::create_dir_all(root).on("create", root)?;
        let lock = lock(root)?;
        let output = Self { root: root.to_owned(), work: root.join(WORK), is_new, lock };
        output.clear_up()?;
        Ok(output)
    }

    /// Whether a report was built from this fingerprint, and all its files are as they were written.
    pub fn is_current(&self, name: &str, fingerprint: &str) -> bool {
        let folder = self.root.join(name);
        Manifest::read(&folder).is_some_and(|manifest| {
            (manifest.format, &*manifest.version, &*manifest.fingerprint)
                == (Manifest::FORMAT, crate::VERSION, fingerprint)
                && manifest.is_intact(&folder)
        })
    }

    /// An empty folder for the next report, and one for temporary files.
    pub fn stage(&self) -> Result<(PathBuf, PathBuf)> {
        let (staged, scratch) = (self.work.join(swap::STAGED), self.work.join("scratch"));
        [&staged, &scratch].into_iter().try_for_each(|folder| fs::create_dir_all(folder).on("create", folder))?;
        Ok((staged, scratch))
    }

    /// Swaps the staged report in. Call [`Self::clear_up`] afterwards, whatever the result.
    pub fn publish(&self, name: &str, manifest: &Manifest) -> Result<()> {
        swap::swap_in(&self.root, &self.work, name, manifest)
    }

    /// Finishes or undoes any swap, and removes what is left of it.
    pub fn clear_up(&self) -> Result<()> {
        swap::recover(&self.root, &self.work)
    }

    /// Writes the page that lists the reports, if it has changed. False if the user has their own.
    pub fn write_listing(&self, page: &str) -> Result<bool> {
        let path = self.root.join(LISTING);
        if !listing_is_ours(&self.root, page) {
            return Ok(false);
        }
        // The claim comes first, so that a kill never leaves a page of ours unclaimed.
        for (path, bytes) in [(self.root.join(manifest::FILE), manifest::OF_LISTING), (path, page)] {
            if fs::read(&path).ok().as_deref() != Some(bytes.as_bytes()) {
                let staged = self.work.join("file");
                let written =
                    fs::create_dir_all(&self.work).and_then(|()| swap::write_synced(&staged, bytes.as_bytes()));
                written.and_then(|()| steps::step("list", || fs::rename(&staged, &path))).on("write", &path)?;
            }
        }
        Ok(true)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // This removes only an empty folder.
        if self.is_new {
            fs::remove_dir(&self.root).ok();
        }
        // Closing is not enough: a child that the host program is starting shares the lock.
        self.lock.unlock().ok();
    }
}

fn listing_is_ours(root: &Path, page: &str) -> bool {
    let path = root.join(LISTING);
    match fs::symlink_metadata(&path) {
        Ok(found) => {
            found.is_file()
                && (root.join(manifest::FILE).exists() || fs::read(&path).is_ok_and(|bytes| bytes == page.as_bytes()))
        }
        Err(_) => true,
    }
}

/// The reports in an output folder, by name.
pub fn reports(root: &Path) -> std::collections::BTreeMap<String, Manifest> {
    let folders = fs::read_dir(root).into_iter().flatten().flatten();
    folders
        .filter_map(|folder| Some((folder.file_name().into_string().ok()?, Manifest::read(&folder.path())?)))
        .collect()
}

/// Locks the folder itself, so that no file is left behind. Windows and some network file systems
/// can only lock a file.
fn lock(root: &Path) -> Result<File> {
    let locked =
        |file: io::Result<File>| file.map_err(TryLockError::Error).and_then(|file| file.try_lock().map(|()| file));
    let lock_file = || File::options().write(true).create(true).truncate(false).open(root.join(".oddsmith-lock"));
    let result = match locked(File::open(root)) {
        Err(TryLockError::Error(_)) => locked(lock_file()),
        result => result,
    };
    result.map_err(|error| match error {
        TryLockError::WouldBlock => Error::failed(Fault::new(
            format!("the output folder {} is in use by another run", root.display()),
            "wait for that run to finish, or pass another --out",
        )),
        TryLockError::Error(cause) => Error::io(&format!("lock {}", root.display()), &cause),
    })
}
