//! The file operations that a swap is made of, and all that differs between systems.
//!
//! Each passes through [`step`], so that a test can stop or fail it. A request to stop waits here too, for the few
//! steps among which the report is not whole.

use std::fs::{self, DirEntry, File, Metadata};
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
pub(super) fn identity(found: &Metadata) -> Option<u64> {
    access(found).inode
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
pub(super) fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
pub(super) fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Whose a file is. Where the system has no owners, all files are alike.
#[derive(Clone, Copy, Default)]
pub(super) struct Access {
    inode: Option<u64>,
    pub(super) user: u32,
    pub(super) group: u32,
    mode: u32,
}

#[cfg_attr(not(unix), expect(unused_variables))]
pub(super) fn access(found: &Metadata) -> Access {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;
    #[cfg(unix)]
    return Access { inode: Some(found.ino()), user: found.uid(), group: found.gid(), mode: found.mode() };
    #[cfg(not(unix))]
    Access::default()
}

/// Sets as much as we may, and says what the file then has. Only root may give a file away, and others may give it
/// only to a group of their own.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(super) fn set_owner(path: &Path, Access { user, group, .. }: Access) -> io::Result<Access> {
    #[cfg(unix)]
    [Some(user), None].into_iter().any(|user| std::os::unix::fs::lchown(path, user, Some(group)).is_ok());
    Ok(access(&fs::symlink_metadata(path)?))
}

/// Some file systems have no permissions to set, so this cannot fail.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(super) fn set_mode(path: &Path, mode: u32) {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).ok();
}

/// Readies a file to become `name` in `folder`, with the owner and the group of what it replaces, so that nobody
/// loses access.
pub(super) fn hand_over_file(file: &Path, folder: &Path, name: &str) -> io::Result<()> {
    /// On a folder, this bit gives its group to every file that is made in it.
    const SET_GROUP_ID: u32 = 0o2000;

    let parent = access(&fs::metadata(folder)?);
    let replaced = fs::symlink_metadata(folder.join(name)).map_or(parent, |found| access(&found));
    let folder_sets_group = parent.mode & SET_GROUP_ID != 0;
    let group = if folder_sets_group { parent.group } else { replaced.group };
    if set_owner(file, Access { group, ..replaced })?.group == group || !folder_sets_group {
        return Ok(());
    }
    // We are not in the group, so the only way to get it is to make the file in that folder.
    let remade = tempfile::Builder::new().prefix(".oddsmith-").tempfile_in(folder)?;
    fs::copy(file, remade.path())?;
    remade.persist(file)?.sync_all()
}

/// Lets all who may write in a folder write to this file of it.
pub(super) fn share_with_writers(file: &Path, folder: &Path) -> io::Result<()> {
    let folder = access(&fs::metadata(folder)?);
    set_owner(file, folder).map(|_| set_mode(file, folder.mode & 0o666))
}
