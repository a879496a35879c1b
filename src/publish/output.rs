//! An output folder, from the moment that a run locks it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::lock::Lock;
use super::manifest::Manifest;
use super::steps::is_taken;
use super::{listing, swap};
use crate::error::{IoContext, Result};

const WORK: &str = ".oddsmith-work";
const LEFT_OVER: &str = ".oddsmith-left-over";

/// An output folder, locked until this is dropped or the process dies.
pub(crate) struct OutputFolder {
    root: PathBuf,
    work: PathBuf,
    warnings: RefCell<Vec<String>>,
    // Fields are dropped in this order, and the lock file must go before its folder can.
    lock: Lock,
    _made: Option<RemovedIfEmpty>,
}

struct RemovedIfEmpty(PathBuf);

impl Drop for RemovedIfEmpty {
    fn drop(&mut self) {
        fs::remove_dir(&self.0).ok();
    }
}

impl OutputFolder {
    pub(crate) fn open(root: &Path) -> Result<Self> {
        let is_new = !root.exists();
        fs::create_dir_all(root).on("create", root)?;
        let mut lock = Lock::take(root)?;
        let output = Self {
            root: root.to_owned(),
            work: root.join(WORK),
            warnings: RefCell::new(Vec::from_iter(lock.warning.take())),
            lock,
            _made: is_new.then(|| RemovedIfEmpty(root.to_owned())),
        };
        output.clear_up()?;
        Ok(output)
    }

    /// Whether a report was built from this fingerprint, and all its files are as they were written.
    pub(crate) fn is_current(&self, name: &str, fingerprint: &str) -> bool {
        let folder = self.root.join(name);
        Manifest::read(&folder).is_some_and(|manifest| {
            manifest.format == Manifest::FORMAT
                && manifest.version == crate::VERSION
                && manifest.fingerprint == fingerprint
                && manifest.is_intact(&folder)
        })
    }

    /// An empty folder for the next report, and one for temporary files.
    pub(crate) fn stage(&self) -> Result<(PathBuf, PathBuf)> {
        let (staged, scratch) = (self.work.join(swap::STAGED), self.work.join("scratch"));
        for folder in [&staged, &scratch] {
            fs::create_dir_all(folder).on("create", folder)?;
        }
        Ok((staged, scratch))
    }

    /// Swaps the staged report in. Call [`Self::clear_up`] afterwards, whatever the result.
    pub(crate) fn publish(&self, name: &str, manifest: &Manifest, force: bool) -> Result<()> {
        swap::swap_in(&self.root, &self.work, name, manifest, force)?;
        self.lock.keep_file();
        Ok(())
    }

    /// Finishes or undoes any swap, and removes what is left of it.
    pub(crate) fn clear_up(&self) -> Result<()> {
        let cleared = match swap::recover(&self.root, &self.work) {
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => self.set_work_aside(),
            cleared => cleared,
        };
        cleared.on("clear up", &self.work)
    }

    /// Another user's files may be in the work folder. We may not delete them, and they must not stop every build.
    fn set_work_aside(&self) -> io::Result<()> {
        let mut names = (1..).map(|number| self.root.join(format!("{LEFT_OVER}-{number}")));
        let aside = names.find(|path| !is_taken(path)).expect("some number is free");
        fs::rename(&self.work, &aside)?;
        self.warn(format!("{} holds files that only their owner can move or delete", aside.display()));
        Ok(())
    }

    /// Writes the page that lists the reports, unless the user has put their own there.
    pub(crate) fn write_listing(&self, page: &str) -> Result<()> {
        if listing::is_ours(&self.root) {
            return listing::write(&self.root, &self.work, page);
        }
        let path = self.root.join(listing::FILE);
        self.warn(format!("oddsmith did not write {}, so it is kept, and the reports are not listed", path.display()));
        Ok(())
    }

    fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    pub(crate) fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }
}

/// The reports in an output folder, by name.
pub(crate) fn reports(root: &Path) -> BTreeMap<String, Manifest> {
    let folders = fs::read_dir(root).into_iter().flatten().flatten();
    folders
        .filter_map(|folder| Some((folder.file_name().into_string().ok()?, Manifest::read(&folder.path())?)))
        .collect()
}
