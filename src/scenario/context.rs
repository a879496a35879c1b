use std::path::Path;

use super::limits::Limits;
use crate::digest::Digest;

/// What the tables of one scenario share.
pub(crate) struct Context<'a> {
    /// Where the paths of cases files start.
    pub(crate) folder: &'a Path,
    pub(crate) limits: Limits,
    pub(crate) cases_files: Vec<(String, Digest)>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(folder: &'a Path, limits: Limits) -> Self {
        Self { folder, limits, cases_files: Vec::new(), warnings: Vec::new() }
    }
}
