//! Passes one table's batches through all its sinks.

use std::path::Path;
use std::sync::Arc;

use super::chart::Collector;
use super::datapackage::KeyCheck;
use super::expect::Checks;
use super::folder::Folder;
use super::formats::csv::{CsvRows, Formatted};
use super::omissions;
use super::page::rows_for_page;
use super::provenance::Provenance;
use super::reader::ReaderTable;
use super::sink::Presented;
use super::table_files::{CsvFile, ExtraFiles};
use super::view::View;
use super::workbook::{SheetRows, Workbook};
use super::written::Written;
use crate::batch::Batch;
use crate::error::{Diagnostics, Result};
use crate::shape::Pivoting;

/// What the tables of a report have added up to so far.
pub(super) struct Gathered<'a> {
    pub(super) folder: Folder,
    /// A folder for temporary files.
    pub(super) scratch: &'a Path,
    pub(super) workbook: Workbook,
    pub(super) tables: Vec<Written<'a>>,
    /// Missed expectations.
    pub(super) failures: Diagnostics,
    pub(super) warnings: Vec<String>,
}

/// The sinks that take a table as it is presented: long, or wide after its pivot.
struct Presenting<'a> {
    table: Presented<'a>,
    rows: u64,
    csv: CsvFile,
    extra: ExtraFiles<'a>,
    sheet: SheetRows,
    key: KeyCheck,
    for_page: ReaderTable,
}

impl<'a> Presenting<'a> {
    fn new(table: Presented<'a>, report: &Gathered) -> Result<Self> {
        Ok(Self {
            csv: CsvFile::create(&table, &report.folder)?,
            extra: ExtraFiles::create(&table, |format| !format.is_always_long, &report.folder, report.scratch)?,
            sheet: report.workbook.sheet_rows(report.scratch),
            for_page: rows_for_page(&table, report.scratch),
            key: KeyCheck::new(&table),
            rows: 0,
            table,
        })
    }

    fn add(&mut self, batch: &Batch, csv: &Formatted) -> Result<()> {
        self.rows += batch.len as u64;
        self.for_page.add(batch)?;
        self.key.add(batch);
        self.csv.add(batch, csv)?;
        self.extra.add(batch)?;
        self.sheet.add(batch)
    }

    fn finish(self, provenance: Provenance, report: &mut Gathered) -> Result<Written<'a>> {
        let Self { table, rows, csv, extra, sheet, key, for_page } = self;
        csv.close(&provenance, &mut report.folder)?;
        extra.close(&provenance, &mut report.folder)?;
        report.workbook.add(&table, sheet)?;
        Ok(Written {
            table,
            rows,
            key: key.finish(),
            provenance,
            for_page,
            charts: Vec::new(),
            rows_checked: Vec::new(),
        })
    }
}

fn unwritten<'a>(view: &'a View, provenance: Provenance, scratch: &Path) -> Written<'a> {
    let table = Presented::long(view);
    let for_page = rows_for_page(&table, scratch);
    Written { table, rows: 0, key: Vec::new(), provenance, for_page, charts: Vec::new(), rows_checked: Vec::new() }
}

/// What becomes of the long rows.
enum Destination<'a> {
    Unpublished,
    Long(Box<Presenting<'a>>),
    Pivot(Box<Pivoting<'a>>),
}

pub(crate) struct TableWriter<'r, 'a> {
    report: &'r mut Gathered<'a>,
    view: &'a View,
    destination: Destination<'a>,
    always_long: ExtraFiles<'a>,
    charts: Vec<Collector<'a>>,
    checks: Checks<'a>,
}

impl<'r, 'a> TableWriter<'r, 'a> {
    pub(super) fn new(report: &'r mut Gathered<'a>, view: &'a View) -> Result<Self> {
        let long = Presented::long(view);
        let always_long = ExtraFiles::create(&long, |format| format.is_always_long, &report.folder, report.scratch)?;
        let destination = match &view.pivot {
            _ if !view.is_published => Destination::Unpublished,
            Some(pivot) => Destination::Pivot(Box::new(Pivoting::new(pivot, &view.schema, report.scratch))),
            None => Destination::Long(Box::new(Presenting::new(long, report)?)),
        };
        let charts = view.charts.iter().map(|chart| Collector::new(view, chart)).collect();
        let checks = Checks::new(&view.expectations, &view.schema);
        Ok(Self { report, view, destination, always_long, charts, checks })
    }

    /// What workers can format batches with, for [`Self::add`], if the rows are written as they come.
    pub(crate) fn formatter(&self) -> Option<Arc<CsvRows>> {
        match &self.destination {
            Destination::Long(presenting) => Some(presenting.csv.formatter()),
            _ => None,
        }
    }

    pub(crate) fn add(&mut self, batch: &Batch, csv: &Formatted) -> Result<()> {
        match &mut self.destination {
            Destination::Unpublished => {}
            Destination::Long(presenting) => presenting.add(batch, csv)?,
            Destination::Pivot(pivoting) => pivoting.add(batch)?,
        }
        self.always_long.add(batch)?;
        self.checks.add(batch, &mut self.report.failures);
        self.charts.iter_mut().try_for_each(|chart| chart.add(batch))
    }

    pub(crate) fn finish(self, provenance: Provenance) -> Result<()> {
        let Self { report, view, destination, always_long, charts, checks } = self;
        report.warnings.extend(omissions::warning(view, &provenance));
        always_long.close(&provenance, &mut report.folder)?;
        let mut written = match destination {
            Destination::Unpublished => unwritten(view, provenance, report.scratch),
            Destination::Long(presenting) => presenting.finish(provenance, report)?,
            Destination::Pivot(pivoting) => {
                let mut wide = pivoting.finish(view.csv.decimal)?;
                let table = Presented { view, schema: wide.schema.clone(), fields: wide.fields.clone() };
                let mut presenting = Presenting::new(table, report)?;
                wide.emit_rows(&mut |batch| presenting.add(batch, &Formatted::default()))?;
                presenting.finish(provenance, report)?
            }
        };
        written.rows_checked = checks.finish(&mut report.failures);
        for collector in charts {
            let (chart, files) = collector.draw(&mut report.warnings)?;
            files.iter().try_for_each(|(name, bytes)| report.folder.write(name, bytes))?;
            written.charts.push(chart);
        }
        report.tables.push(written);
        Ok(())
    }
}
