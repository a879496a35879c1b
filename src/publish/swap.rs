//! The swap, and recovery from one that was cut short.
//!
//! The new report takes the old one's place in the best of three ways that the system allows. In none of them does
//! any moment show files of both.
//!
//! | way | where | a kill midway leaves |
//! |---|---|---|
//! | the folders are exchanged | Linux and macOS | the old report or the new |
//! | two renames | NFS, Windows | no report; the next run puts the old one back |
//! | in place: all old files out, then all new ones in | a folder that cannot move | part of one report; the next run finishes |

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::foreign;
use super::manifest::{self, Manifest};
use super::steps::{self, access, entries, identity, is_taken, set_owner, step, sync_folder, write_synced};
use crate::error::{Error, Fault, IoContext, Result};

pub(super) const STAGED: &str = "new";
const RETIRED: &str = "old";
const JOURNAL: &str = "swap.json";

/// A file on its way into a report that is replaced in place.
const ARRIVING: &str = ".oddsmith-arriving";

/// Written before a swap, for whoever has to finish it.
#[derive(Serialize, Deserialize)]
struct Journal {
    report: String,
    /// The identity of the new report's folder. After an exchange the old report lies where the new one did, and
    /// only this tells them apart.
    staged: Option<u64>,
    #[serde(default)]
    is_in_place: bool,
}

fn folder_identity(folder: &Path) -> Option<u64> {
    identity(&fs::metadata(folder).ok()?)
}

/// Finishes the staged report, and fails if a new file would replace one that may be a user's. Nothing that is
/// published changes yet. Gives the files in the way that may be ours or the user's, if the old manifest is damaged.
pub(super) fn make_ready(live: &Path, work: &Path, manifest: &Manifest, force: bool) -> Result<Vec<PathBuf>> {
    let staged = work.join(STAGED);
    for file in manifest.files.keys().map(|name| staged.join(name)) {
        step("sync", || File::options().write(true).open(&file)?.sync_all()).on("write", &file)?;
    }
    write_synced(&staged.join(manifest::FILE), manifest.text().as_bytes()).on("write the manifest of", live)?;

    let refuse = |cause: String, fix: &str| Err(Error::failed(Fault::new(cause, fix)));
    let Ok(found) = fs::symlink_metadata(live) else { return Ok(Vec::new()) };
    if !found.is_dir() {
        let cause = format!("{} is in the way, and is not a plain folder", live.display());
        return refuse(cause, "move it, or rename the scenario");
    }
    let in_the_way = foreign::in_the_way(live, &staged, manifest)?;
    match in_the_way.first().map(|file| file.display()) {
        Some(file) if !Manifest::is_damaged(live) => {
            let cause = format!("{file} would be overwritten, but oddsmith has no record of writing it");
            refuse(cause, "move or delete it, or rename the table or chart")
        }
        Some(_) if !force => {
            let file = live.join(manifest::FILE).display().to_string();
            let cause = format!("the manifest {file} is damaged, so oddsmith cannot tell its own files from yours");
            refuse(cause, "run again with --force, which keeps each file that is in the way as NAME.rescued")
        }
        _ => Ok(in_the_way),
    }
}

/// Puts the staged report in its place. Each file that it had to rescue is told to `warn`.
pub(super) fn run(live: &Path, work: &Path, new: &Manifest, in_doubt: &[PathBuf], warn: &dyn Fn(&str)) -> Result<()> {
    let staged = &work.join(STAGED);
    if !is_taken(live) {
        sync_folder(staged);
        return step("rename", || fs::rename(staged, live)).on("create", live);
    }
    let tell = |file: &Path, kept: io::Result<PathBuf>| {
        let kept = kept.on("keep", file)?;
        warn(&format!("{} is not as oddsmith wrote it, so it is kept as {}", file.display(), kept.display()));
        Ok(())
    };
    in_doubt.iter().try_for_each(|file| tell(file, foreign::keep_beside(file, file)))?;
    foreign::edited(live, new).iter().try_for_each(|file| tell(file, foreign::keep_copy(file)))?;

    for file in new.files.keys().map(String::as_str).chain([manifest::FILE]) {
        steps::hand_over_file(&staged.join(file), live, file).on("replace", &live.join(file))?;
    }
    // To move the folder must take nothing from another user.
    let may_move = foreign::carry_over(live, staged)? && hand_over_folder(staged, live).on("replace", live)?;
    sync_folder(staged);
    steps::without_stopping(|| replace(live, work, may_move)).on("replace", live)
}

fn replace(live: &Path, work: &Path, may_move: bool) -> io::Result<()> {
    let (staged, report) = (&work.join(STAGED), live.file_name().unwrap_or_default().to_string_lossy());
    let write_journal = |is_in_place| {
        let journal = Journal { report: report.to_string(), staged: folder_identity(staged), is_in_place };
        write_synced(&work.join(JOURNAL), &serde_json::to_vec(&journal)?).map(|()| sync_folder(work))
    };
    if may_move {
        write_journal(false)?;
        if step("exchange", || steps::exchange(staged, live)).is_ok() {
            return Ok(());
        }
        match step("retire", || fs::rename(live, work.join(RETIRED))) {
            // The old folder is in a container's image, or a volume is mounted on it.
            Err(cause) if matches!(cause.kind(), ErrorKind::CrossesDevices | ErrorKind::ResourceBusy) => {}
            retired => return retired.and_then(|()| step("rename", || fs::rename(staged, live))),
        }
    }
    // There is no way back once this has begun, so first see that we may write there.
    step("create", || File::create(live.join(ARRIVING)).and_then(|_| fs::remove_file(live.join(ARRIVING))))?;
    write_journal(true)?;
    finish_in_place(staged, live)
}

/// Removes our old files, changes the manifest, and moves the new files in. It may be run again: the manifest that
/// is in place owns whichever of our files are there, and tells which half is still to do.
fn finish_in_place(staged: &Path, live: &Path) -> io::Result<()> {
    // A run that was cut short may have left a copy on its way in.
    fs::remove_file(live.join(ARRIVING)).ok();
    // The page links to the other files, so it is the first to go and the last to come.
    let is_page = |name: &String| name == manifest::PAGE;
    if is_taken(&staged.join(manifest::FILE)) {
        let ours = manifest::our_files(live);
        let files = entries(live)?.into_iter().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let mut old: Vec<String> = files.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        old.retain(|name| ours.contains(name));
        old.sort_by_key(|name| !is_page(name));
        old.iter().try_for_each(|name| step("remove old", || fs::remove_file(live.join(name))))?;
        sync_folder(live);
        move_in(staged, live, manifest::FILE)?;
    }
    let mut new = Vec::from_iter(manifest::our_files(live).into_iter().filter(|name| is_taken(&staged.join(name))));
    new.sort_by_key(is_page);
    new.iter().try_for_each(|name| move_in(staged, live, name))?;
    sync_folder(live);
    Ok(())
}

fn move_in(staged: &Path, live: &Path, name: &str) -> io::Result<()> {
    let (from, arriving) = (staged.join(name), live.join(ARRIVING));
    match step("replace", || fs::rename(&from, live.join(name))) {
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {
            step("copy", || fs::copy(&from, &arriving).and_then(|_| File::open(&arriving)?.sync_all()))?;
            set_owner(&arriving, access(&fs::metadata(&from)?))?;
            step("arrive", || fs::rename(&arriving, live.join(name)))?;
            fs::remove_file(&from)
        }
        moved => moved,
    }
}

/// Says whether the new folder got the old one's group. Its owner may change: users who share an output folder do
/// so through a group.
fn hand_over_folder(staged: &Path, live: &Path) -> io::Result<bool> {
    let old = fs::metadata(live)?;
    let new = set_owner(staged, access(&old))?;
    fs::set_permissions(staged, old.permissions())?;
    Ok(new.group == access(&old).group)
}

/// Finishes or undoes any swap, and removes the work folder.
pub(super) fn recover(root: &Path, work: &Path) -> io::Result<()> {
    if !is_taken(work) {
        return Ok(());
    }
    if let Ok(journal) = serde_json::from_slice(&fs::read(work.join(JOURNAL)).unwrap_or_default()) {
        settle(root, work, &journal)?;
        // Only now may the old report lose its manifest, which tells our files from the user's.
        step("forget", || fs::remove_file(work.join(JOURNAL)))?;
    }
    step("remove", || foreign::remove_tree(work))
}

/// Leaves one whole report in place, with all of the user's files.
fn settle(root: &Path, work: &Path, journal: &Journal) -> io::Result<()> {
    let (staged, retired) = (work.join(STAGED), work.join(RETIRED));
    let live = root.join(Path::new(&journal.report).file_name().unwrap_or_default());
    if journal.is_in_place {
        return if live.exists() { finish_in_place(&staged, &live) } else { Ok(()) };
    }
    let was_exchanged = staged.exists() && folder_identity(&staged) != journal.staged;
    let Some(old) = retired.exists().then_some(retired).or(was_exchanged.then_some(staged)) else { return Ok(()) };
    if live.exists() { foreign::rescue(&old, &live) } else { step("restore", || fs::rename(&old, &live)) }
}
