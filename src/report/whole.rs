//! A whole report: its tables one after another, and then the files that describe them all.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::Folder;
use super::table_writer::{Gathered, TableWriter};
use super::view::{Outline, View};
use super::workbook::Workbook;
use super::written::Written;
use super::{datapackage, page};
use crate::digest::Digest;
use crate::error::{Diagnostics, IoContext, Result};

const PAGE: &str = "index.html";

pub(crate) struct Report<'a> {
    outline: &'a Outline,
    gathered: Gathered<'a>,
}

/// A whole report, not yet published.
pub(crate) struct Finished<'a> {
    pub(crate) files: BTreeMap<String, Digest>,
    /// Published or not.
    pub(crate) tables: Vec<Written<'a>>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Report<'a> {
    /// Writes into `folder`, which must be empty.
    pub(crate) fn new(outline: &'a Outline, folder: &Path, scratch: &'a Path) -> Result<Self> {
        let gathered = Gathered {
            folder: Folder::new(folder),
            scratch,
            workbook: Workbook::new(outline, scratch),
            tables: Vec::new(),
            failures: Diagnostics::default(),
            warnings: Vec::new(),
        };
        Ok(Self { outline, gathered })
    }

    pub(crate) fn table<'r>(&'r mut self, view: &'a View) -> Result<TableWriter<'r, 'a>> {
        TableWriter::new(&mut self.gathered, view)
    }

    /// Fails if any expectation was missed, or if there are `other_failures`.
    pub(crate) fn finish(self, other_failures: Diagnostics) -> Result<Finished<'a>> {
        let (outline, Gathered { mut folder, workbook, tables, mut failures, warnings, .. }) =
            (self.outline, self.gathered);
        failures.attempt(other_failures.finish());
        failures.finish()?;

        let published: Vec<&Written> = tables.iter().filter(|written| written.view().is_published).collect();
        let workbook_file = format!("{}.xlsx", outline.name);
        let mut file = folder.create(&workbook_file)?;
        workbook.finish(outline, &published, &mut file)?;
        folder.close(file)?;
        let mut file = folder.create(PAGE)?;
        let all_warnings = [outline.warnings.as_slice(), &warnings].concat();
        page::write_report(outline, &published, &all_warnings, &mut file).on("write", Path::new(PAGE))?;
        folder.close(file)?;
        let package = datapackage::describe(outline, &published, &folder.files);
        folder.write("datapackage.json", package.as_bytes())?;
        Ok(Finished { files: folder.files, tables, warnings })
    }
}
