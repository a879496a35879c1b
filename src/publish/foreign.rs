//! Files in a report's folder that oddsmith did not write. They are never deleted or overwritten.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use super::manifest::{self, Manifest, holds};
use super::steps::step;
use crate::digest::Digest;
use crate::error::{Error, Fault, IoContext, Result};

fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    fs::read_dir(folder)?.collect()
}

fn foreign_entries(folder: &Path) -> Result<Vec<DirEntry>> {
    let ours = Manifest::read(folder).map(|manifest| manifest.files).unwrap_or_default();
    let is_ours = |entry: &DirEntry| {
        let is_listed =
            entry.file_name().to_str().is_some_and(|name| name == manifest::FILE || ours.contains_key(name));
        is_listed && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    Ok(entries(folder).on("read", folder)?.into_iter().filter(|entry| !is_ours(entry)).collect())
}

/// Links the foreign files into the new report before the swap, so that they are never absent.
pub fn carry_over(live: &Path, staged: &Path, new: &Manifest) -> Result<()> {
    for entry in foreign_entries(live)? {
        let (from, to) = (entry.path(), staged.join(entry.file_name()));
        if fs::symlink_metadata(&to).is_err() {
            link_tree(&from, &to).on("keep", &from)?;
        } else if !entry
            .file_name()
            .to_str()
            .and_then(|name| new.files.get(name))
            .is_some_and(|digest| holds(&from, digest))
        {
            let cause = format!("{} would be overwritten, but oddsmith has no record of writing it", from.display());
            return Err(Error::failed(Fault::new(cause, "move or delete it, or rename the table or chart")));
        }
    }
    fs::metadata(live)
        .and_then(|found| fs::set_permissions(staged, found.permissions()))
        .on("copy the permissions of", live)
}

fn link_tree(from: &Path, to: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(from)?;
    if found.is_dir() {
        step("keep", || fs::create_dir(to))?;
        entries(from)?.iter().try_for_each(|entry| link_tree(&entry.path(), &to.join(entry.file_name())))?;
        return fs::set_permissions(to, found.permissions());
    }
    #[cfg(unix)]
    if found.is_symlink() {
        return step("keep", || std::os::unix::fs::symlink(fs::read_link(from)?, to));
    }
    step("keep", || fs::hard_link(from, to))
        .or_else(|cause| if found.is_file() { fs::copy(from, to).map(drop) } else { Err(cause) })
}

/// Moves into the new report whatever was saved in the old one after [`carry_over`].
pub fn rescue(old: &Path, live: &Path) -> Result<()> {
    foreign_entries(old)?
        .iter()
        .try_for_each(|entry| rescue_tree(&entry.path(), &live.join(entry.file_name())).on("keep", &entry.path()))
}

fn rescue_tree(from: &Path, to: &Path) -> io::Result<()> {
    let (old, Ok(new)) = (fs::symlink_metadata(from)?, fs::symlink_metadata(to)) else {
        return step("rescue", || fs::rename(from, to));
    };
    if old.is_dir() && new.is_dir() {
        return entries(from)?.iter().try_for_each(|entry| rescue_tree(&entry.path(), &to.join(entry.file_name())));
    }
    let is_kept = match old.file_type() {
        kind if kind != new.file_type() => false,
        kind if kind.is_symlink() => fs::read_link(from)? == fs::read_link(to)?,
        kind if kind.is_file() => is_one_file(&old, &new) || holds(to, &Digest::of_file(from)?),
        _ => true,
    };
    let mut beside = to.as_os_str().to_owned();
    while !is_kept && fs::symlink_metadata(&beside).is_ok() {
        beside.push(".rescued");
    }
    if is_kept { Ok(()) } else { step("rescue", || fs::rename(from, PathBuf::from(beside))) }
}

#[cfg(unix)]
fn is_one_file(first: &fs::Metadata, second: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    first.ino() == second.ino()
}

#[cfg(not(unix))]
fn is_one_file(_: &fs::Metadata, _: &fs::Metadata) -> bool {
    false
}

/// Removes a folder of ours, even if it holds the copy of a folder that is read-only.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if fs::symlink_metadata(folder)?.is_dir() {
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700)).ok();
        let is_folder = |entry: &DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
        entries(folder)?.into_iter().filter(is_folder).try_for_each(|entry| remove_tree(&entry.path()))?;
    }
    step("delete", || fs::remove_dir_all(folder))
}
