use std::path::Path;

use super::limits::Limits;
use crate::input::sheet::InputFiles;

/// What the tables of one scenario share.
pub(crate) struct Context {
    pub(crate) limits: Limits,
    pub(crate) inputs: InputFiles,
    pub(crate) warnings: Vec<String>,
}

impl Context {
    /// The paths of input files start from `folder`.
    pub(crate) fn new(folder: &Path, limits: Limits) -> Self {
        Self { limits, inputs: InputFiles::new(folder), warnings: Vec::new() }
    }
}
