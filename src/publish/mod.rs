//! Puts finished reports in place. It knows only files.
//!
//! A report is written under `.oddsmith-work`, and swapped with the old one in one step. Whatever a dead run leaves
//! there is enough for the next one to finish or undo its swap.
//!
//! The lock is on a file, the only kind that holds between hosts on NFS, and the system frees it when a process dies.
//! Some cluster file systems have no locks, and there a live run cannot be told from a dead one. So each such run
//! works in a folder of its own name, and starts by taking over any other. A run whose folder is gone can move
//! nothing into place, so it fails, and two runs never publish a report between them. Others have locks that hold
//! only within a host, so every run also looks for its own scratch folder before it publishes.

mod changes;
mod diff;
mod foreign;
mod manifest;
pub(crate) mod steps;
mod swap;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use self::changes::{ChangeList, drift, front_page_drift};
pub(crate) use self::manifest::Manifest;
use self::manifest::PAGE;
use self::steps::{entries, hand_over_file, identity, is_taken, share_with_writers, step, sync_folder, write_synced};
use crate::digest::Digest;
use crate::error::{Error, Fault, IoContext, Result};

const LOCK: &str = ".oddsmith-lock";
const WORK: &str = ".oddsmith-work";
const LEFT_OVER: &str = ".oddsmith-left-over";

/// The manifest at the top of an output folder, which shows that the front page was once ours.
const CLAIM: &str = "{\n  \"format\": 1,\n  \"listing\": \"index.html\"\n}\n";

const SEAL_START: &str = "<!-- oddsmith replaces this page unless it has been edited. sha256:";

/// An output folder, held until this is dropped or the process dies.
pub(crate) struct OutputFolder<'a> {
    root: PathBuf,
    work: PathBuf,
    /// Inside the work folder, under a name that no other run has.
    scratch: PathBuf,
    warn: &'a dyn Fn(&str),
    lock: Option<File>,
    /// What this run made just to start. If it publishes nothing, it leaves no trace.
    made_root: bool,
    made_lock: bool,
}

impl<'a> OutputFolder<'a> {
    pub(crate) fn open(root: &Path, warn: &'a dyn Fn(&str)) -> Result<Self> {
        let (made_root, made_lock) = (!root.exists(), !is_taken(&root.join(LOCK)));
        fs::create_dir_all(root).on("create", root)?;
        let run = format!("{:016x}", RandomState::new().hash_one(()));
        let (lock, work) = match take_lock(root) {
            Ok(lock) => (Some(lock), root.join(WORK)),
            Err(TryLockError::Error(_)) => (None, root.join(format!("{WORK}-{run}"))),
            Err(TryLockError::WouldBlock) => return Err(in_use(root)),
        };
        let output = Self { root: root.to_owned(), scratch: work.join(run), work, warn, lock, made_root, made_lock };
        output.clear_up()?;
        for entry in entries(root).on("read", root)? {
            if entry.file_name().as_encoded_bytes().starts_with(WORK.as_bytes()) && entry.path().is_dir() {
                step("take over", || fs::rename(entry.path(), &output.work)).on("clear up", &entry.path())?;
                output.clear_up()?;
            }
        }
        Ok(output)
    }

    /// Whether a report was built from this fingerprint, and all its files are as they were written.
    pub(crate) fn is_current(&self, name: &str, fingerprint: &str) -> bool {
        let folder = self.root.join(name);
        Manifest::read(&folder).is_some_and(|manifest| {
            manifest.version == crate::VERSION && manifest.fingerprint == fingerprint && manifest.is_intact(&folder)
        })
    }

    /// Refuses an input that a build of this report might replace or remove.
    pub(crate) fn check_outside(&self, name: &str, input: &Path) -> Result<()> {
        let report = self.root.join(name);
        let Ok(folder) = report.canonicalize() else { return Ok(()) };
        // The input may be a link into the report, or a link that lies there.
        let is_inside = |path: &Path| path.canonicalize().is_ok_and(|path| path.starts_with(&folder));
        if is_inside(input) || std::path::absolute(input).is_ok_and(|path| path.parent().is_some_and(is_inside)) {
            let cause = format!("{} lies inside {}, which this build replaces", input.display(), report.display());
            return Err(Error::input(Fault::new(cause, "copy it out of that folder, or pass another --out")));
        }
        Ok(())
    }

    /// Has `build` fill an empty folder, with a second one for temporary files. Then clears up, whatever happened.
    pub(crate) fn staging<T>(&mut self, build: impl FnOnce(&mut Self, &Path, &Path) -> Result<T>) -> Result<T> {
        let (staged, scratch) = (self.work.join(swap::STAGED), self.scratch.clone());
        for folder in [&staged, &scratch] {
            fs::create_dir_all(folder).on("create", folder)?;
        }
        let built = build(self, &staged, &scratch);
        if !is_taken(&scratch) {
            // What is there now is the other run's.
            return built.map_err(|_| in_use(&self.root));
        }
        let cleared = self.clear_up();
        built.and_then(|built| cleared.map(|()| built))
    }

    /// Swaps the staged report in, once nothing is in its way and `before_swap` has succeeded.
    pub(crate) fn publish(
        &mut self,
        name: &str,
        manifest: &Manifest,
        force: bool,
        before_swap: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let live = self.root.join(name);
        let in_doubt = swap::make_ready(&live, &self.work, manifest, force)?;
        before_swap()?;
        if !is_taken(&self.scratch) {
            return Err(in_use(&self.root));
        }
        swap::run(&live, &self.work, manifest, &in_doubt, self.warn)?;
        sync_folder(&self.root);
        // The lock's file stays, so that a later run with nothing to do need not touch the folder.
        self.made_lock = false;
        Ok(())
    }

    /// Finishes or undoes any swap, and removes what is left of it.
    fn clear_up(&self) -> Result<()> {
        match swap::recover(&self.root, &self.work) {
            // Another user's files may be there. We may not delete them, and they must not stop every build.
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                let mut names = (1..).map(|number| self.root.join(format!("{LEFT_OVER}-{number}")));
                let aside = names.find(|path| !is_taken(path)).expect("some number is free");
                fs::rename(&self.work, &aside).on("clear up", &self.work)?;
                (self.warn)(&format!("{} holds files that only their owner can move or delete", aside.display()));
                Ok(())
            }
            cleared => cleared.on("clear up", &self.work),
        }
    }

    /// Writes the page that lists the reports, if it has changed, unless the user has put their own there.
    pub(crate) fn write_front_page(&mut self, page: &str) -> Result<()> {
        if !front_page_is_ours(&self.root) {
            let warning = "is not known to be oddsmith's, so it is kept; delete it to get the list of reports";
            (self.warn)(&format!("{} {warning}", self.root.join(PAGE).display()));
            return Ok(());
        }
        for (name, text) in [(manifest::FILE, CLAIM), (PAGE, &sealed(page))] {
            let path = self.root.join(name);
            if !fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
                self.staging(|output, staged, _| {
                    let file = staged.join(name);
                    write_synced(&file, text.as_bytes())
                        .and_then(|()| hand_over_file(&file, &output.root, name))
                        .and_then(|()| step("list", || fs::rename(&file, &path)))
                        .on("write", &path)
                })?;
            }
        }
        Ok(())
    }
}

impl Drop for OutputFolder<'_> {
    fn drop(&mut self) {
        // Elsewhere, a run cannot tell that the file it has locked is gone.
        if self.made_lock && cfg!(unix) {
            fs::remove_file(self.root.join(LOCK)).ok();
        }
        // Closing is not enough: a child that the host program is starting shares the lock.
        self.lock.take().map(|lock| lock.unlock());
        if self.made_root {
            fs::remove_dir(&self.root).ok();
        }
    }
}

fn in_use(root: &Path) -> Error {
    let cause = format!("the output folder {} is in use by another run", root.display());
    Error::failed(Fault::new(cause, "wait for that run to finish, or pass another --out"))
}

fn take_lock(root: &Path) -> Result<File, TryLockError> {
    let path = root.join(LOCK);
    let file = match File::create_new(&path) {
        Ok(file) => Ok(file).inspect(|_| _ = share_with_writers(&path, root)),
        // NFS locks only a file that is open for writing. On a local disk, reading will do.
        Err(_) => File::options().write(true).open(&path).or_else(|_| File::open(&path)),
    };
    let file = step("lock", || file).map_err(TryLockError::Error)?;
    file.try_lock()?;

    // The run before this one may have removed the file since we opened it.
    match (file.metadata(), fs::metadata(&path)) {
        (Ok(held), Ok(named)) if identity(&held) == identity(&named) => Ok(file),
        _ => Err(TryLockError::WouldBlock),
    }
}

/// The reports in an output folder, by name.
pub(crate) fn reports(root: &Path) -> BTreeMap<String, Manifest> {
    let folders = fs::read_dir(root).into_iter().flatten().flatten();
    folders
        .filter_map(|folder| Some((folder.file_name().into_string().ok()?, Manifest::read(&folder.path())?)))
        .collect()
}

/// Our front page ends in a seal: a comment with the hash of all that is above it. So it is told from a user's page,
/// or from a user's edit of ours, by its bytes alone.
fn sealed(page: &str) -> String {
    format!("{page}{SEAL_START}{} -->\n", Digest::of(page.as_bytes()).sha256)
}

/// Whether the front page may be written, since nothing of a user's would be lost.
fn front_page_is_ours(root: &Path) -> bool {
    let path = root.join(PAGE);
    let is_sealed = |text: String| text.rsplit_once(SEAL_START).is_some_and(|(page, _)| sealed(page) == text);
    match fs::symlink_metadata(&path) {
        Err(_) => true,
        Ok(found) if !found.is_file() => false,
        // A copy of the folder that was cut short can leave our page empty.
        Ok(found) if found.len() == 0 => root.join(manifest::FILE).exists(),
        Ok(_) => fs::read_to_string(&path).is_ok_and(is_sealed),
    }
}
