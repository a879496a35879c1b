//! Finds one report's parts in a folder, going by their headers rather than by their names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::part_file::PartHeader;
use super::shard::Shard;
use crate::error::{Diagnostics, Error, Fault, IoContext, MOST_DIAGNOSTICS, Result};

#[derive(Clone, Copy)]
pub(super) struct PartFolder<'a> {
    pub(super) folder: &'a Path,
    pub(super) report: &'a str,
}

impl PartFolder<'_> {
    pub(super) fn path(self, shard: Shard) -> PathBuf {
        self.folder.join(format!("{}.{}-of-{}.part", self.report, shard.number, shard.of))
    }

    /// Where a part is written before it gets its name.
    pub(super) fn unfinished_path(self, shard: Shard) -> PathBuf {
        self.folder.join(format!(".{}.{}-of-{}.unfinished", self.report, shard.number, shard.of))
    }

    pub(super) fn files(self) -> io::Result<Vec<PathBuf>> {
        let mut paths = fs::read_dir(self.folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.is_file());
        paths.sort();
        Ok(paths)
    }

    /// The header of a file that is a finished part of this report.
    pub(super) fn header_of(self, path: &Path) -> Option<PartHeader> {
        let is_hidden = path.file_name()?.as_encoded_bytes().starts_with(b".");
        PartHeader::of_file(path).filter(|header| header.report == self.report && !is_hidden)
    }

    /// Which shard a file is. A part that is too damaged to say is known by its name.
    fn shard_of(self, path: &Path) -> Option<Shard> {
        self.header_of(path).map(|header| header.shard).or_else(|| {
            let name = path.file_name()?.to_str()?;
            let numbers = name.strip_prefix(self.report)?.strip_prefix('.')?.strip_suffix(".part")?;
            numbers.replace("-of-", "/").parse().ok()
        })
    }

    /// The parts in order. Reports any that are missing or in excess.
    pub(super) fn list(self, errors: &mut Diagnostics) -> Result<Vec<(Shard, PathBuf)>> {
        let mut report = |cause: String, fix: &str| errors.absorb(Error::failed(Fault::new(cause, fix)));
        let mut by_split: BTreeMap<u32, BTreeMap<u32, PathBuf>> = BTreeMap::new();
        for path in self.files().on("read the parts in", self.folder)? {
            let Some(shard) = self.shard_of(&path) else { continue };
            if let Some(twin) = by_split.entry(shard.of).or_default().insert(shard.number, path.clone()) {
                let cause = format!("the part {} is repeated: {} is shard {shard} too", path.display(), twin.display());
                report(cause, "delete one of them");
            }
        }
        let Some((&of, _)) = by_split.iter().max_by_key(|(_, parts)| parts.len()) else {
            let cause = format!("the parts of `{}` are missing from {}", self.report, self.folder.display());
            let fix = "build them with `oddsmith build --shard I/N --out` that folder";
            return Err(Error::failed(Fault::new(cause, fix)));
        };
        let parts = by_split.remove(&of).unwrap_or_default();
        for path in by_split.values().flat_map(BTreeMap::values) {
            let cause = format!("the part {} is foreign: the others are of a split into {of}", path.display());
            report(cause, "delete the parts of the split that is not wanted");
        }
        for shard in Shard::all(of).filter(|shard| !parts.contains_key(&shard.number)).take(MOST_DIAGNOSTICS) {
            let cause = format!("the part {} is missing", self.path(shard).display());
            report(cause, &format!("build it with --shard {shard}"));
        }
        Ok(parts.into_iter().map(|(number, path)| (Shard { number, of }, path)).collect())
    }
}
