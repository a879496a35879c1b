use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;

pub const FILE: &str = ".oddsmith-manifest.json";

/// At the top of an output folder, this says that its `index.html` is ours.
pub const OF_LISTING: &str = "{\n  \"format\": 1,\n  \"listing\": \"index.html\"\n}\n";

/// Which files of a report are ours, their hashes, and what built them.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub version: String,
    pub fingerprint: String,
    pub title: String,
    pub description: Option<String>,
    /// The file that stands for the report on the front page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) picture: Option<String>,
    pub files: BTreeMap<String, Digest>,
}

impl Manifest {
    pub const FORMAT: u32 = 1;

    /// `None` if it is missing or damaged. Then no file in the folder is known to be ours.
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n"
    }

    pub fn is_intact(&self, folder: &Path) -> bool {
        let is_as_written = fs::read(folder.join(FILE)).is_ok_and(|bytes| bytes == self.text().as_bytes());
        is_as_written
            && !self.files.is_empty()
            && self.files.iter().all(|(name, digest)| holds(&folder.join(name), digest))
    }
}

/// Whether a path is a plain file with these contents.
pub fn holds(path: &Path, digest: &Digest) -> bool {
    let has_its_size = fs::symlink_metadata(path).is_ok_and(|found| found.is_file() && found.len() == digest.bytes);
    has_its_size && Digest::of_file(path).is_ok_and(|found| found == *digest)
}
