//! Finds `index.md`, which introduces the site.

use std::path::{Path, PathBuf};

use super::files::read_text;
use crate::error::Result;

const FILE: &str = "index.md";

/// The text of the first `index.md` that is in one of these folders, or beside one of these files.
pub(crate) fn read_index(paths: &[PathBuf]) -> Result<Option<String>> {
    let beside = |path: &PathBuf| {
        if path.is_dir() { path.join(FILE) } else { path.parent().unwrap_or(Path::new("")).join(FILE) }
    };
    paths.iter().map(beside).find(|file| file.is_file()).map(|file| read_text(&file)).transpose()
}
