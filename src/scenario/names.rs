//! The names of tables and charts, which become the names of files.

use std::collections::HashSet;

use super::placed::PlacedText;
use crate::error::{Diagnostics, Fault, quoted};

const LONGEST_NAME: usize = 200;

/// The files of a report so far, in lower case.
#[derive(Default)]
pub(super) struct FileNames(HashSet<String>);

impl FileNames {
    /// Checks that `NAME.EXTENSION` is safe as a file's name, and that no other file has it.
    pub(super) fn claim(&mut self, name: &PlacedText, extension: &str, errors: &mut Diagnostics) {
        let PlacedText { text: name, span } = name;
        let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        if !(1..=LONGEST_NAME).contains(&name.len()) || name.starts_with('.') || !name.chars().all(is_allowed) {
            let fix = format!("use 1 to {LONGEST_NAME} letters, digits, -, _ and ., and do not start with a dot");
            errors.push(Fault::new(format!("the name {} cannot be part of a file's name", quoted(name)), fix).at(span));
        } else if !self.0.insert(format!("{}.{extension}", name.to_uppercase().to_lowercase())) {
            let cause = format!("the report already has a file `{name}.{extension}`");
            errors.push(Fault::new(cause, "choose a name that differs by more than letter case").at(span));
        }
    }
}
