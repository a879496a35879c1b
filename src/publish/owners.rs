//! Gives what a build makes the owner and the group of what it replaces, so that nobody loses access.
//!
//! Only root may give a file away, and others may give it only to a group of their own. Where the system has
//! no owners, there is nothing to do.

#[cfg(not(unix))]
pub(super) use elsewhere::*;
#[cfg(unix)]
pub(super) use unix::*;

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
    use std::path::Path;

    /// On a folder, this bit gives its group to every file that is made in it.
    const SET_GROUP_ID: u32 = 0o2000;

    const READ_AND_WRITE_FOR_ALL: u32 = 0o666;

    /// Sets as much as we may.
    fn set_owner(path: &Path, user: u32, group: u32) -> io::Result<Metadata> {
        lchown(path, Some(user), Some(group)).or_else(|_| lchown(path, None, Some(group))).ok();
        fs::symlink_metadata(path)
    }

    /// Says whether the owner and the group both carried over.
    pub(crate) fn copy_owner(path: &Path, original: &Metadata) -> io::Result<bool> {
        let now = set_owner(path, original.uid(), original.gid())?;
        Ok((now.uid(), now.gid()) == (original.uid(), original.gid()))
    }

    pub(crate) fn have_one_group(first: &Metadata, second: &Metadata) -> bool {
        first.gid() == second.gid()
    }

    /// Readies a file to become `name` in `folder`.
    pub(crate) fn hand_over_file(file: &Path, folder: &Path, name: &str) -> io::Result<()> {
        let parent = fs::metadata(folder)?;
        let replaced = fs::symlink_metadata(folder.join(name)).unwrap_or_else(|_| parent.clone());
        let folder_sets_group = parent.mode() & SET_GROUP_ID != 0;
        let group = if folder_sets_group { parent.gid() } else { replaced.gid() };
        if set_owner(file, replaced.uid(), group)?.gid() == group || !folder_sets_group {
            return Ok(());
        }
        // We are not in the group, so the only way to get it is to make the file in that folder.
        let mut remade = tempfile::Builder::new().prefix(".oddsmith-").tempfile_in(folder)?;
        let mut original = File::open(file)?;
        remade.as_file().set_permissions(original.metadata()?.permissions())?;
        io::copy(&mut original, &mut remade)?;
        remade.persist(file)?.sync_all()
    }

    /// Lets all who may write in a folder write to this file of it.
    pub(crate) fn share_with_writers(file: &Path, folder: &Path) -> io::Result<()> {
        let folder = fs::metadata(folder)?;
        set_owner(file, folder.uid(), folder.gid())?;
        fs::set_permissions(file, Permissions::from_mode(folder.mode() & READ_AND_WRITE_FOR_ALL))
    }

    /// Lets us empty a folder, if it is ours.
    pub(crate) fn unprotect(folder: &Path) {
        fs::set_permissions(folder, Permissions::from_mode(0o700)).ok();
    }
}

#[cfg(not(unix))]
mod elsewhere {
    use std::fs::Metadata;
    use std::io;
    use std::path::Path;

    pub(crate) fn copy_owner(_path: &Path, _original: &Metadata) -> io::Result<bool> {
        Ok(true)
    }

    pub(crate) fn have_one_group(_: &Metadata, _: &Metadata) -> bool {
        true
    }

    pub(crate) fn hand_over_file(_file: &Path, _folder: &Path, _name: &str) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn share_with_writers(_file: &Path, _folder: &Path) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn unprotect(_folder: &Path) {}
}
