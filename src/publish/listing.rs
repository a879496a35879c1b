//! The page at the top of an output folder, which lists its reports. Users may put their own in its place.
//!
//! Our page ends in a seal: a comment with the hash of all that is above it. So it is told from a user's page,
//! or from a user's edit of ours, by its bytes alone.

use std::fs;
use std::io;
use std::path::Path;

use super::steps::{step, write_synced};
use super::{manifest, owners};
use crate::digest::Digest;
use crate::error::{IoContext, Result};

pub(super) const FILE: &str = "index.html";

/// The manifest at the top of an output folder. Without it, release 0.1.0 takes the page for a user's.
const CLAIM: &str = "{\n  \"format\": 1,\n  \"listing\": \"index.html\"\n}\n";

const SEAL_START: &str = "<!-- oddsmith replaces this page unless it has been edited. sha256:";

pub(super) fn sealed(page: &str) -> String {
    format!("{page}{SEAL_START}{} -->\n", Digest::of(page.as_bytes()).sha256)
}

fn is_sealed(text: &str) -> bool {
    text.rsplit_once(SEAL_START).is_some_and(|(page, _)| sealed(page) == text)
}

/// Release 0.1.0 wrote no seal. Its page is known by the fixed text around the list, and by the tags in it.
fn is_from_first_release(text: &str) -> bool {
    const SHA256_BEFORE_LIST: &str = "d643bfe1757308a598e670cf16f93fe238739c261d0052c7edaed64e32da0212";
    const AFTER_LIST: &str = "</ul><footer>Computed exactly by oddsmith 0.1.0.</footer></body></html>\n";
    const TAGS: [&str; 7] = ["li", "/li", "h2", "/h2", "/a", "p class=\"text\"", "/p"];

    let parts = text.strip_suffix(AFTER_LIST).and_then(|rest| rest.split_once("<ul class=\"reports\">"));
    let Some((before_list, list)) = parts else { return false };
    let is_link_to_report = |tag: &str| tag.starts_with("a href=\"") && tag.ends_with("/index.html\"");
    let mut tags = list.split('<').skip(1).map(|rest| rest.split_once('>').map_or(rest, |(tag, _)| tag));
    Digest::of(before_list.as_bytes()).sha256 == SHA256_BEFORE_LIST
        && tags.all(|tag| TAGS.contains(&tag) || is_link_to_report(tag))
}

/// Whether the page may be written, since nothing of a user's would be lost.
pub(super) fn is_ours(root: &Path) -> bool {
    let path = root.join(FILE);
    match fs::symlink_metadata(&path) {
        Err(_) => true,
        Ok(found) if !found.is_file() => false,
        // A copy of the folder that was cut short can leave our page empty.
        Ok(found) if found.len() == 0 => root.join(manifest::FILE).exists(),
        Ok(_) => fs::read_to_string(&path).is_ok_and(|text| is_sealed(&text) || is_from_first_release(&text)),
    }
}

/// Writes the page, if it has changed.
pub(super) fn write(root: &Path, work: &Path, page: &str) -> Result<()> {
    for (name, text) in [(manifest::FILE, CLAIM), (FILE, &sealed(page))] {
        let path = root.join(name);
        if !fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            replace(root, work, name, text).on("write", &path)?;
        }
    }
    Ok(())
}

fn replace(root: &Path, work: &Path, name: &str, text: &str) -> io::Result<()> {
    let staged = work.join("file");
    fs::create_dir_all(work)?;
    write_synced(&staged, text.as_bytes())?;
    owners::hand_over_file(&staged, root, name)?;
    step("list", || fs::rename(&staged, root.join(name)))
}
