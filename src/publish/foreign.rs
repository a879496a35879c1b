//! What a user has put in a report's folder: files of their own, and edits of ours. Neither is ever lost.

use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use super::manifest::{self, Manifest, holds};
use super::steps::{access, entries, identity, is_taken, set_mode, set_owner, step};
use crate::digest::Digest;
use crate::error::{IoContext, Result};

/// The entries of a report's folder, less our own files.
fn foreign_entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let ours = manifest::our_files(folder);
    let is_ours = |entry: &DirEntry| {
        let is_listed = entry.file_name().to_str().is_some_and(|name| name == manifest::FILE || ours.contains(name));
        is_listed && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    Ok(entries(folder)?.into_iter().filter(|entry| !is_ours(entry)).collect())
}

/// The foreign entries whose names the new report takes for something else.
pub(super) fn in_the_way(live: &Path, staged: &Path, new: &Manifest) -> Result<Vec<PathBuf>> {
    let is_in_the_way = |entry: &DirEntry| {
        let new_digest = entry.file_name().to_str().and_then(|name| new.files.get(name));
        let is_the_same = || new_digest.is_some_and(|digest| holds(&entry.path(), digest));
        is_taken(&staged.join(entry.file_name())) && !is_the_same()
    };
    let foreign = foreign_entries(live).on("read", live)?;
    Ok(foreign.into_iter().filter(is_in_the_way).map(|entry| entry.path()).collect())
}

/// Our files that have been changed since we wrote them, and that the new report would not bring back as they are.
pub(super) fn edited(live: &Path, new: &Manifest) -> Vec<PathBuf> {
    let old = Manifest::read(live).map(|old| old.files).unwrap_or_default();
    let is_edited = |name: &&String| {
        let (path, digests) = (live.join(name), old.get(*name).into_iter().chain(new.files.get(*name)));
        // A damaged manifest could name a path outside the report.
        let is_ours = path.parent() == Some(live) && fs::symlink_metadata(&path).is_ok_and(|found| found.is_file());
        is_ours && !digests.into_iter().any(|digest| holds(&path, digest))
    };
    old.keys().filter(is_edited).map(|name| live.join(name)).collect()
}

/// Gives a file a second name, under which it is the user's. The old report stays whole meanwhile.
pub(super) fn keep_copy(file: &Path) -> io::Result<PathBuf> {
    let digest = Digest::of_file(file)?;
    // A run that was cut short may have made the copy already.
    let copy = rescue_name(file, |name| !is_taken(name) || holds(name, &digest));
    if !is_taken(&copy) {
        step("rescue", || fs::hard_link(file, &copy).or_else(|_| fs::copy(file, &copy).map(drop)))?;
    }
    Ok(copy)
}

/// Links the foreign entries into the new report before the swap, so that they are never absent. False if
/// one of them cannot go with it: a folder of another user's, or a file that we may not read.
pub(super) fn carry_over(live: &Path, staged: &Path) -> Result<bool> {
    for entry in foreign_entries(live).on("read", live)? {
        let (from, to) = (entry.path(), staged.join(entry.file_name()));
        match if is_taken(&to) { Ok(()) } else { link_tree(&from, &to) } {
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => return Ok(false),
            linked => linked.on("keep", &from)?,
        }
    }
    Ok(true)
}

fn link_tree(from: &Path, to: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(from)?;
    if found.is_dir() {
        step("keep", || fs::create_dir(to))?;
        let (old, new) = (access(&found), set_owner(to, access(&found))?);
        if (new.user, new.group) != (old.user, old.group) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        entries(from)?.iter().try_for_each(|entry| link_tree(&entry.path(), &to.join(entry.file_name())))?;
        return fs::set_permissions(to, found.permissions());
    }
    #[cfg(unix)]
    if found.is_symlink() {
        return step("keep", || std::os::unix::fs::symlink(fs::read_link(from)?, to));
    }
    // Another user's file may not be linked, and some file systems have no links. A copy stands in until
    // `rescue` brings the file itself.
    match step("keep", || fs::hard_link(from, to)) {
        Err(_) if found.is_file() => fs::copy(from, to).map(drop),
        linked => linked,
    }
}

/// Moves into the new report whatever of the user's is only in the old one, such as a file saved during the swap.
pub(super) fn rescue(old: &Path, live: &Path) -> io::Result<()> {
    foreign_entries(old)?.iter().try_for_each(|entry| rescue_tree(&entry.path(), &live.join(entry.file_name())))
}

fn rescue_tree(from: &Path, to: &Path) -> io::Result<()> {
    let old = fs::symlink_metadata(from)?;
    let Ok(new) = fs::symlink_metadata(to) else { return step("rescue", || fs::rename(from, to)) };
    if old.is_dir() && new.is_dir() {
        entries(from)?.iter().try_for_each(|entry| rescue_tree(&entry.path(), &to.join(entry.file_name())))
    } else if identity(&old).is_some() && identity(&old) == identity(&new) {
        Ok(())
    } else if old.is_symlink() && fs::read_link(from).ok() == fs::read_link(to).ok()
        || old.is_file() && holds(to, &Digest::of_file(from)?)
    {
        // The original has the right owner. If it cannot be moved, as from a read-only folder, the copy will do.
        step("rescue", || fs::rename(from, to)).ok();
        Ok(())
    } else {
        keep_beside(from, to).map(drop)
    }
}

/// Moves a file to a free name that starts with that of `taken`.
pub(super) fn keep_beside(file: &Path, taken: &Path) -> io::Result<PathBuf> {
    let beside = rescue_name(taken, |name| !is_taken(name));
    step("rescue", || fs::rename(file, &beside)).map(|()| beside)
}

/// `NAME.rescued`, or else `NAME.2.rescued` and so on.
fn rescue_name(file: &Path, will_do: impl Fn(&Path) -> bool) -> PathBuf {
    let endings = [".rescued".to_owned()].into_iter().chain((2..).map(|number| format!(".{number}.rescued")));
    let mut names = endings.map(|ending| PathBuf::from(OsString::from_iter([file.as_os_str(), ending.as_ref()])));
    names.find(|name| will_do(name)).expect("some number is free")
}

/// Removes a folder of ours, even if it holds the copy of a folder that is read-only.
pub(super) fn remove_tree(folder: &Path) -> io::Result<()> {
    if fs::symlink_metadata(folder)?.is_dir() {
        set_mode(folder, 0o700);
        let is_folder = |entry: &&DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
        entries(folder)?.iter().filter(is_folder).try_for_each(|entry| remove_tree(&entry.path()))?;
    }
    step("delete", || fs::remove_dir_all(folder))
}
