//! Every file operation of a swap passes through here, so that a test can stop or fail each one. A request to
//! stop waits here too, for the few steps among which the report is not whole.

use std::fs::{self, DirEntry, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

/// Called with each step's name before it. An error stands in for the step's own.
pub static BEFORE_STEP: OnceLock<fn(&str) -> io::Result<()>> = OnceLock::new();

pub(super) fn step<T>(name: &str, operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    if let Some(before) = BEFORE_STEP.get() {
        before(name)?;
    }
    operation()
}

static IS_STOPPABLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static IS_ASKED_TO_STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes SIGTERM end the process at once, or as soon as a report that is being replaced is whole.
#[cfg(unix)]
pub fn stop_on_request() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::flag;

    flag::register(SIGTERM, Arc::clone(&IS_ASKED_TO_STOP)).ok();
    if std::process::id() == 1 {
        // The first process of a container is spared a signal's usual effect, so it exits as shells report that.
        for signal in [SIGTERM, SIGINT] {
            flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&IS_STOPPABLE)).ok();
        }
    } else {
        flag::register_conditional_default(SIGTERM, Arc::clone(&IS_STOPPABLE)).ok();
    }
}

pub(super) fn without_stopping<T>(steps: impl FnOnce() -> T) -> T {
    IS_STOPPABLE.store(false, Ordering::SeqCst);
    let result = steps();
    IS_STOPPABLE.store(true, Ordering::SeqCst);
    if IS_ASKED_TO_STOP.load(Ordering::SeqCst) {
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTERM).ok();
    }
    result
}

pub(super) fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = step("create", || File::create(path))?;
    step("write", || file.write_all(bytes))?;
    file.sync_all()
}

/// Makes a folder's entries last through a power cut, where the system allows it.
pub(super) fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

pub(super) fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    fs::read_dir(folder)?.collect()
}

/// Whether anything has this path, be it a link to nothing.
pub(super) fn is_taken(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// The number that stays with a file or a folder when it is renamed or linked, on systems that have one.
#[cfg(unix)]
pub(super) fn identity(found: &fs::Metadata) -> Option<u64> {
    Some(std::os::unix::fs::MetadataExt::ino(found))
}

#[cfg(not(unix))]
pub(super) fn identity(_: &fs::Metadata) -> Option<u64> {
    None
}
