//! The input files of one report.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::file::SheetFile;
use crate::digest::Digest;
use crate::error::{Result, Span};

/// Copies each file once, however many tables name it, so that they all see the same version.
pub(crate) struct InputFiles {
    folder: PathBuf,
    opened: HashMap<PathBuf, SheetFile>,
    digests: Vec<(String, Digest)>,
}

impl InputFiles {
    /// Paths start from `folder`.
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), opened: HashMap::new(), digests: Vec::new() }
    }

    pub(crate) fn open(&mut self, typed_path: &str, named_at: &Span) -> Result<SheetFile> {
        // Scenarios travel between systems.
        let path = self.folder.join(typed_path.replace('\\', "/"));
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        let file = match self.opened.get(&identity) {
            Some(file) => file.named_again(typed_path, named_at),
            None => SheetFile::open(&path, typed_path, named_at)?,
        };
        self.opened.entry(identity).or_insert_with(|| file.clone());
        self.digests.push((typed_path.to_owned(), file.digest().clone()));
        Ok(file)
    }

    /// The path as typed and the digest, for each time that a file was opened.
    pub(crate) fn digests(&self) -> &[(String, Digest)] {
        &self.digests
    }
}
