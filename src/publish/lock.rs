//! Keeps two runs out of one output folder.
//!
//! There are two locks. The one on a file is the only kind that holds between hosts on NFS. The one on the
//! folder itself is what release 0.1.0 takes. The system frees both when a process dies.

use std::cell::Cell;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::owners;
use super::steps::identity;
use crate::error::{Error, Fault, Result};

const FILE: &str = ".oddsmith-lock";

pub(super) struct Lock {
    held: Vec<File>,
    /// The lock file, if this run made it and has published nothing. Such a run leaves no trace.
    to_remove: Cell<Option<PathBuf>>,
    /// Why the folder alone is locked.
    pub(super) warning: Option<String>,
}

impl Lock {
    pub(super) fn take(root: &Path) -> Result<Self> {
        let in_use = || {
            Error::failed(Fault::new(
                format!("the output folder {} is in use by another run", root.display()),
                "wait for that run to finish, or pass another --out",
            ))
        };
        let mut lock = Self { held: Vec::new(), to_remove: Cell::new(None), warning: None };
        match File::open(root).map_err(TryLockError::Error).and_then(locked) {
            Ok(folder) => lock.held.push(folder),
            Err(TryLockError::WouldBlock) => return Err(in_use()),
            // Windows and some network file systems cannot lock a folder.
            Err(TryLockError::Error(_)) => {}
        }

        let path = root.join(FILE);
        match lock_file(root, &path) {
            Ok((file, is_new)) => {
                lock.held.push(file);
                lock.to_remove.set(is_new.then_some(path));
            }
            Err(TryLockError::WouldBlock) => return Err(in_use()),
            Err(TryLockError::Error(cause)) if lock.held.is_empty() => {
                return Err(Error::io(&format!("lock {}", path.display()), &cause));
            }
            Err(TryLockError::Error(cause)) => {
                let path = path.display();
                lock.warning = Some(format!("cannot lock {path}: {cause}; only runs on this host are kept out"));
            }
        }
        Ok(lock)
    }

    /// Leaves the lock file for later runs, so that one with nothing to do need not touch the folder.
    pub(super) fn keep_file(&self) {
        self.to_remove.take();
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Elsewhere, a run cannot tell that the file it has locked is gone.
        if let Some(path) = self.to_remove.take().filter(|_| cfg!(unix)) {
            fs::remove_file(path).ok();
        }
        // Closing is not enough: a child that the host program is starting shares the locks.
        for file in &self.held {
            file.unlock().ok();
        }
    }
}

fn locked(file: File) -> Result<File, TryLockError> {
    file.try_lock()?;
    Ok(file)
}

/// Locks the file, and says whether it had to be made.
fn lock_file(root: &Path, path: &Path) -> Result<(File, bool), TryLockError> {
    let (file, is_new) = open_or_create(root, path).map_err(TryLockError::Error)?;
    let file = locked(file)?;

    // The run before this one may have removed the file since we opened it.
    match (file.metadata(), fs::metadata(path)) {
        (Ok(held), Ok(named)) if identity(&held) == identity(&named) => Ok((file, is_new)),
        _ => Err(TryLockError::WouldBlock),
    }
}

fn open_or_create(root: &Path, path: &Path) -> io::Result<(File, bool)> {
    match File::create_new(path) {
        Ok(file) => {
            // Some file systems have no permissions to set.
            owners::share_with_writers(path, root).ok();
            Ok((file, true))
        }
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
            // NFS locks only a file that is open for writing. On a local disk, reading will do.
            let file = File::options().write(true).open(path).or_else(|_| File::open(path))?;
            Ok((file, false))
        }
        Err(cause) => Err(cause),
    }
}
