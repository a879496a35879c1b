//! The sinks that turn rows into a report's files. Rows pass once, in order. None knows a game.
//!
//! | sink | holds at most |
//! |---|---|
//! | CSV, checks | one chunk |
//! | workbook | one row |
//! | page | 1,000 rows a table |
//! | pivot, heatmap | 4,000,000 cells |
//! | line or bar chart | 1,000,000 points |

pub mod agreement;
mod chart;
pub mod csv;
mod datapackage;
mod expect;
mod folder;
mod page;
mod pivot;
mod rehearse;
mod table_writer;
mod workbook;

use std::collections::BTreeMap;
use std::path::Path;

pub use chart::FONT_NOTICE;
pub use page::{Listed, listing};
pub use rehearse::rehearse;
pub use table_writer::TableWriter;

use crate::digest::Digest;
use crate::error::{Diagnostics, Result};
use crate::plan::Plan;
use crate::scenario::{Scenario, Table};
use crate::table::Column;
use folder::Folder;
use workbook::Workbook;

/// What is known of a table once it is written, for the files that describe it.
pub struct Written<'a> {
    pub table: &'a Table,
    /// As in its CSV, so wide after a pivot.
    pub columns: Vec<Column>,
    pub rows: u64,
    pub invalid_points: u64,
    /// Its cells, unless it is too long for the page.
    pub text: Option<Vec<Vec<String>>>,
    pub charts: Vec<chart::Drawn>,
    /// How many rows each expectation held on.
    pub rows_checked: Vec<u64>,
    /// How many figures play confirmed.
    pub figures_played: u64,
}

impl Written<'_> {
    pub fn file(&self) -> String {
        format!("{}.csv", self.table.name)
    }
}

pub struct Report<'a> {
    scenario: &'a Scenario,
    folder: Folder,
    workbook: Workbook,
    tables: Vec<Written<'a>>,
    /// Missed expectations and disagreements, from all the tables.
    failures: Diagnostics,
    warnings: Vec<String>,
}

/// A whole report, not yet published.
pub struct Finished<'a> {
    pub files: BTreeMap<String, Digest>,
    pub tables: Vec<Written<'a>>,
    pub warnings: Vec<String>,
}

impl<'a> Report<'a> {
    /// Writes into `folder`, which must be empty.
    pub fn new(scenario: &'a Scenario, folder: &Path, scratch: &Path) -> Result<Self> {
        let workbook = Workbook::new(scenario, scratch)?;
        Ok(Self {
            scenario,
            folder: Folder::new(folder),
            workbook,
            tables: Vec::new(),
            failures: Diagnostics::default(),
            warnings: Vec::new(),
        })
    }

    pub fn table<'r>(&'r mut self, plan: &'a Plan) -> Result<TableWriter<'r, 'a>> {
        TableWriter::new(self, plan)
    }

    pub fn finish(self) -> Result<Finished<'a>> {
        let Self { scenario, mut folder, workbook, tables, failures, warnings } = self;
        failures.finish()?;
        let workbook_file = format!("{}.xlsx", scenario.name);
        let mut file = folder.create(&workbook_file)?;
        workbook.finish(scenario, &tables, &mut file)?;
        folder.close(file)?;
        folder.write("index.html", page::report(scenario, &tables, &workbook_file).as_bytes())?;
        let package = datapackage::describe(scenario, &tables, &folder.files);
        folder.write("datapackage.json", package.as_bytes())?;
        Ok(Finished { files: folder.files, tables, warnings })
    }
}
