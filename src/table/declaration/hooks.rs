//! Parameters that do more than hold a value: one may set others, or name a file.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::{Fault, Result};
use crate::sheet::SheetFile;

/// Says which other parameters a value sets. A fault makes the point invalid.
pub(crate) type SetOthers = fn(&str) -> Result<Vec<Setting>, Fault>;

/// What one parameter's value says of another parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    pub(crate) parameter: &'static str,
    /// For that parameter to read.
    pub(crate) value: String,
    /// The part of the text that says so, which a value given elsewhere must not contradict.
    /// Without one, the setting only takes the place of the default.
    pub(crate) code: Option<String>,
}

/// Reads the file that a value names.
pub(crate) type ReadFile = fn(&SheetFile) -> Result<Arc<dyn Any + Send + Sync>>;

/// The contents of the files that a table's parameters name, by their paths as typed.
#[derive(Clone, Default)]
pub(crate) struct FileContents(BTreeMap<String, Arc<dyn Any + Send + Sync>>);

impl FileContents {
    pub(crate) fn insert(&mut self, typed: &str, content: Arc<dyn Any + Send + Sync>) {
        self.0.insert(typed.to_owned(), content);
    }

    /// The content of a file that a valid point names, as the type that its reader gave.
    pub(crate) fn get<T: Any + Send + Sync>(&self, typed: &str) -> Arc<T> {
        let content = self.0.get(typed).expect("every named file is read before any point is");
        Arc::clone(content).downcast().expect("the file's reader gives this type")
    }
}
