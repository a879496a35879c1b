//! The record of which files in a report's folder are ours.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::steps::is_taken;
use crate::digest::Digest;

pub(super) const FILE: &str = ".oddsmith-manifest.json";

/// A report's page, and the front page above the reports.
pub(super) const PAGE: &str = "index.html";

pub(super) const DATA_PACKAGE: &str = "datapackage.json";

/// Which files of a report are ours, their hashes, and what built them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) format: u32,
    pub(crate) version: String,
    pub(crate) fingerprint: String,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    /// The heading under which the front page lists the report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) section: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) language: Option<String>,
    /// The file that stands for the report on the front page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) picture: Option<String>,
    pub(crate) files: BTreeMap<String, Digest>,
}

impl Manifest {
    pub(crate) const FORMAT: u32 = 1;

    /// `None` if it is missing or damaged.
    pub(super) fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    pub(super) fn is_damaged(folder: &Path) -> bool {
        is_taken(&folder.join(FILE)) && Self::read(folder).is_none()
    }

    pub(super) fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n"
    }

    /// Whether the folder holds this manifest and all its files, byte for byte.
    pub(super) fn is_intact(&self, folder: &Path) -> bool {
        let is_as_written = fs::read(folder.join(FILE)).is_ok_and(|bytes| bytes == self.text().as_bytes());
        let is_sound = is_as_written && self.format == Self::FORMAT && !self.files.is_empty();
        is_sound && self.files.iter().all(|(name, digest)| holds(&folder.join(name), digest))
    }
}

/// The names of the files that oddsmith is known to have written in a report's folder, less the manifest.
pub(super) fn our_files(folder: &Path) -> BTreeSet<String> {
    match Manifest::read(folder) {
        Some(manifest) => manifest.files.into_keys().collect(),
        None if Manifest::is_damaged(folder) => files_in_data_package(folder).unwrap_or_default(),
        None => BTreeSet::new(),
    }
}

/// A report's Data Package, or null if it is missing or damaged.
pub(super) fn data_package(folder: &Path) -> Json {
    serde_json::from_slice(&fs::read(folder.join(DATA_PACKAGE)).unwrap_or_default()).unwrap_or_default()
}

/// Our Data Package has the hash of every other file, so it can stand in for a damaged manifest.
fn files_in_data_package(folder: &Path) -> Option<BTreeSet<String>> {
    let package = data_package(folder);
    let (tables, other_files) = (package["resources"].as_array()?, package["oddsmith"]["files"].as_array()?);
    let name_if_unchanged = |file: &Json| {
        let (name, sha256) = (file["path"].as_str()?, file["hash"].as_str()?.strip_prefix("sha256:")?.to_owned());
        let digest = Digest { bytes: file["bytes"].as_u64()?, sha256 };
        holds(&folder.join(name), &digest).then(|| name.to_owned())
    };
    let unchanged = tables.iter().chain(other_files).filter_map(name_if_unchanged);
    Some(unchanged.chain([DATA_PACKAGE.to_owned()]).collect())
}

/// Whether a path is a plain file with these contents.
pub(super) fn holds(path: &Path, digest: &Digest) -> bool {
    let has_its_size = fs::symlink_metadata(path).is_ok_and(|found| found.is_file() && found.len() == digest.bytes);
    has_its_size && Digest::of_file(path).is_ok_and(|found| found == *digest)
}
