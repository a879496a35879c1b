//! Files in a report's folder that oddsmith did not write. They are never deleted or overwritten.

use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::manifest::{self, Manifest, holds};
use super::owners;
use super::steps::{entries, identity, is_taken, step};
use crate::digest::Digest;
use crate::error::{Error, Fault, IoContext, Result};

/// The entries of a report's folder, less our own files.
pub(super) fn foreign_entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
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

pub(super) fn would_be_overwritten(file: &Path) -> Error {
    Error::failed(Fault::new(
        format!("{} would be overwritten, but oddsmith has no record of writing it", file.display()),
        "move or delete it, or rename the table or chart",
    ))
}

/// Links the foreign entries into the new report before the swap, so that they are never absent. False if
/// one of them cannot go with it: a folder of another user's, or a file that we may not read.
pub(super) fn carry_over(live: &Path, staged: &Path) -> Result<bool> {
    for entry in foreign_entries(live).on("read", live)? {
        let (from, to) = (entry.path(), staged.join(entry.file_name()));
        if is_taken(&to) {
            continue;
        }
        match link_tree(&from, &to) {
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
        if !owners::copy_owner(to, &found)? {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        for entry in entries(from)? {
            link_tree(&entry.path(), &to.join(entry.file_name()))?;
        }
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
    for entry in foreign_entries(old)? {
        rescue_tree(&entry.path(), &live.join(entry.file_name()))?;
    }
    Ok(())
}

fn rescue_tree(from: &Path, to: &Path) -> io::Result<()> {
    let old = fs::symlink_metadata(from)?;
    let Ok(new) = fs::symlink_metadata(to) else {
        return step("rescue", || fs::rename(from, to));
    };
    if old.is_dir() && new.is_dir() {
        for entry in entries(from)? {
            rescue_tree(&entry.path(), &to.join(entry.file_name()))?;
        }
        Ok(())
    } else if identity(&old).is_some() && identity(&old) == identity(&new) {
        Ok(())
    } else if is_copy((from, &old), (to, &new))? {
        // The original has the right owner. If it cannot be moved, as from a read-only folder, the copy will do.
        step("rescue", || fs::rename(from, to)).ok();
        Ok(())
    } else {
        keep_beside(from, to)
    }
}

fn is_copy((from, old): (&Path, &Metadata), (to, new): (&Path, &Metadata)) -> io::Result<bool> {
    Ok(match old.file_type() {
        kind if kind != new.file_type() => false,
        kind if kind.is_symlink() => fs::read_link(from)? == fs::read_link(to)?,
        kind if kind.is_file() => holds(to, &Digest::of_file(from)?),
        _ => false,
    })
}

/// Moves a file to a free name that starts with that of `taken`.
pub(super) fn keep_beside(file: &Path, taken: &Path) -> io::Result<()> {
    let mut beside = taken.as_os_str().to_owned();
    while is_taken(beside.as_ref()) {
        beside.push(".rescued");
    }
    step("rescue", || fs::rename(file, &beside))
}

/// Removes a folder of ours, even if it holds the copy of a folder that is read-only.
pub(super) fn remove_tree(folder: &Path) -> io::Result<()> {
    if fs::symlink_metadata(folder)?.is_dir() {
        owners::unprotect(folder);
        for entry in entries(folder)? {
            if entry.file_type()?.is_dir() {
                remove_tree(&entry.path())?;
            }
        }
    }
    step("delete", || fs::remove_dir_all(folder))
}
