//! Writes a report: each table's batches through all its sinks, and then the files that describe them all.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, IntoInnerError, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chart::{Collector, Drawn};
use super::datapackage::{self, RowCheck};
use super::expect::Checks;
use super::formats::csv::{CsvRows, CsvSink, Formatted};
use super::formats::{Format, Sink};
use super::page::{self, PageRows};
use super::view::{Outline, Presented, Provenance, View};
use super::workbook::Workbook;
use crate::batch::{Batch, Datum};
use crate::digest::{Digest, Hashing};
use crate::error::{Diagnostics, IoContext, Result, counted};
use crate::shape::Pivoting;

pub(super) const SCENARIO_FILE: &str = "scenario.toml";

/// What the tables of a report have added up to so far.
pub(crate) struct Report<'a> {
    outline: &'a Outline,
    folder: PathBuf,
    /// A folder for temporary files.
    scratch: &'a Path,
    workbook: Workbook<'a>,
    /// Missed expectations.
    failures: Diagnostics,
    pub(crate) files: BTreeMap<String, Digest>,
    /// Published or not.
    pub(crate) tables: Vec<Written<'a>>,
    pub(crate) warnings: Vec<String>,
}

struct OpenFile {
    name: String,
    out: BufWriter<Hashing<File>>,
}

impl<'a> Report<'a> {
    /// Writes into `folder`, which must be empty.
    pub(crate) fn new(outline: &'a Outline, folder: &Path, scratch: &'a Path) -> Result<Self> {
        let (workbook, (failures, files, tables, warnings)) = (Workbook::new(outline, scratch), Default::default());
        Ok(Self { outline, folder: folder.to_owned(), scratch, workbook, failures, files, tables, warnings })
    }

    pub(crate) fn table<'r>(&'r mut self, view: &'a View) -> Result<TableWriter<'r, 'a>> {
        let pivot = view.pivot.as_ref().filter(|_| view.is_published);
        let follows_a_shoe = self.outline.lineage(view).any(View::follows_a_shoe);
        let mut writer = TableWriter {
            written: Written::new(Presented { follows_a_shoe, ..Presented::long(view) }, self.scratch),
            pivoting: pivot.map(|pivot| Pivoting::new(pivot, &view.schema, self.scratch)),
            csv: None,
            extra: Vec::new(),
            charts: view.charts.iter().map(|chart| Collector::new(self.outline, view, chart)).collect(),
            checks: Checks::new(&view.expectations, &view.schema),
            report: self,
        };
        if view.is_published {
            writer.open(pivot.is_none(), |format| pivot.is_none() || format.is_always_long)?;
        }
        Ok(writer)
    }

    /// Fails if any expectation was missed, or if there are `other_failures`.
    pub(crate) fn finish(mut self, other_failures: Diagnostics) -> Result<Self> {
        self.failures.attempt(other_failures.finish());
        std::mem::take(&mut self.failures).finish()?;

        let (outline, warnings) = (self.outline, self.outline.warnings.len() + self.warnings.len());
        let tables = std::mem::take(&mut self.tables);
        let published: Vec<&Written> = tables.iter().filter(|written| written.view().is_published).collect();
        let [workbook, page] = [&format!("{}.xlsx", outline.name), page::FILE].map(|name| self.create(name));
        let (mut workbook, mut page) = (workbook?, page?);
        self.workbook.finish(&published, &mut workbook.out)?;
        page::write_report(outline, &published, warnings, &mut page.out).on("write", page::FILE.as_ref())?;
        [workbook, page].into_iter().try_for_each(|file| self.close(file))?;
        if outline.publish_scenario {
            self.write(SCENARIO_FILE, outline.text.as_bytes())?;
        }
        self.write("datapackage.json", datapackage::describe(outline, &published, &self.files).as_bytes())?;
        Ok(Self { tables, ..self })
    }

    fn create(&self, name: &str) -> Result<OpenFile> {
        let file = File::create_new(self.folder.join(name)).on("create", name.as_ref())?;
        Ok(OpenFile { name: name.to_owned(), out: BufWriter::new(Hashing::new(file)) })
    }

    fn close(&mut self, OpenFile { name, out }: OpenFile) -> Result<()> {
        let hashing = out.into_inner().map_err(IntoInnerError::into_error).on("write", name.as_ref())?;
        self.files.insert(name, hashing.finish().1);
        Ok(())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(name)?;
        file.out.write_all(bytes).on("write", name.as_ref())?;
        self.close(file)
    }
}

/// What is known of a table once it is written, for the files that describe it.
pub(crate) struct Written<'a> {
    pub(super) for_page: PageRows<'a>,
    pub(super) row_check: RowCheck,
    pub(crate) rows: u64,
    pub(crate) provenance: Provenance,
    pub(crate) charts: Vec<Drawn>,
    /// How many rows each expectation held on.
    pub(crate) rows_checked: Vec<u64>,
}

impl<'a> Written<'a> {
    fn new(table: Presented<'a>, scratch: &Path) -> Self {
        let (row_check, (rows, provenance, charts, rows_checked)) = (RowCheck::new(&table), Default::default());
        Self { for_page: PageRows::new(table, scratch), row_check, rows, provenance, charts, rows_checked }
    }

    /// As in its CSV, so wide after a pivot.
    pub(super) fn table(&self) -> &Presented<'a> {
        &self.for_page.rows.table
    }

    pub(crate) fn view(&self) -> &'a View {
        self.table().view
    }
}

/// Takes a table's long rows. Under a pivot, most sinks are opened only at the end, and take the wide ones.
pub(crate) struct TableWriter<'r, 'a> {
    report: &'r mut Report<'a>,
    written: Written<'a>,
    pivoting: Option<Pivoting<'a>>,
    /// While this is open, the page and the workbook take the rows too.
    csv: Option<(CsvSink, OpenFile)>,
    /// The files that `formats` asks for.
    extra: Vec<(Box<dyn Sink + 'a>, OpenFile)>,
    charts: Vec<Collector<'a>>,
    checks: Checks<'a>,
}

impl TableWriter<'_, '_> {
    fn open(&mut self, with_csv: bool, is_wanted: impl Fn(&Format) -> bool) -> Result<()> {
        let (report, table) = (&self.report, self.written.table());
        if with_csv {
            self.csv = Some((CsvSink::new(table), report.create(&table.view.csv_file())?));
        }
        for format in Format::of(table.view).filter(|format| is_wanted(format)) {
            self.extra.push(((format.open)(table, report.scratch)?, report.create(&format.file(table.view))?));
        }
        Ok(())
    }

    /// What workers can format batches with, for [`Self::add`], if the rows are written as they come.
    pub(crate) fn formatter(&self) -> Option<Arc<CsvRows>> {
        self.csv.as_ref().map(|(csv, _)| csv.formatter())
    }

    pub(crate) fn add(&mut self, batch: &Batch, text: &Formatted) -> Result<()> {
        if let Some(pivoting) = &mut self.pivoting {
            // The wide rows lack some fields, so the rules are found in the long ones.
            self.written.for_page.rows.table.rules.add_all(batch);
            pivoting.add(batch)?;
        }
        self.write(batch, text)?;
        self.checks.add(batch, &mut self.report.failures);
        self.charts.iter_mut().try_for_each(|chart| chart.add(batch))
    }

    fn write(&mut self, batch: &Batch, text: &Formatted) -> Result<()> {
        if let Some((csv, file)) = &mut self.csv {
            csv.add_formatted(batch, text, &mut file.out).on("write", file.name.as_ref())?;
            self.written.rows += batch.len as u64;
            self.written.row_check.add(batch);
            self.written.for_page.add(batch)?;
            self.report.workbook.add(batch)?;
        }
        self.extra.iter_mut().try_for_each(|(sink, file)| sink.add(batch, &mut file.out))
    }

    fn close(&mut self, provenance: &Provenance) -> Result<()> {
        let has_sheet = self.csv.is_some();
        self.extra.extend(self.csv.take().map(|(csv, file)| (Box::new(csv) as _, file)));
        for (mut sink, mut file) in self.extra.drain(..) {
            sink.finish(provenance, &mut file.out)?;
            self.report.close(file)?;
        }
        if has_sheet { self.report.workbook.end_table(self.written.table()) } else { Ok(()) }
    }

    pub(crate) fn finish(mut self, provenance: Provenance) -> Result<()> {
        let view = self.written.view();
        self.close(&provenance)?;
        if let Some(pivoting) = self.pivoting.take() {
            let (mut wide, long) = (pivoting.finish(view.csv.decimal)?, self.written.table());
            let (schema, fields) = (wide.schema.clone(), wide.fields.clone());
            let table = Presented { schema, fields, rules: long.rules.settled(), ..*long };
            self.written = Written::new(table, self.report.scratch);
            self.open(true, |format| !format.is_always_long)?;
            wide.emit_rows(&mut |batch| self.write(batch, &Formatted::default()))?;
            self.close(&provenance)?;
        }
        let Self { report, mut written, charts, checks, .. } = self;
        report.warnings.extend(omissions(view, &provenance));
        for collector in charts {
            let (chart, files) = collector.draw(&mut report.warnings)?;
            files.iter().try_for_each(|(name, bytes)| report.write(name, bytes))?;
            written.charts.push(chart);
        }
        report.tables.push(Written { provenance, rows_checked: checks.finish(&mut report.failures), ..written });
        Ok(())
    }
}

/// A summary hides the points that had no results, so the build says how much is missing from it.
fn omissions(view: &View, provenance: &Provenance) -> Option<String> {
    view.steps.summary.as_ref()?;
    let points = match (provenance.skipped_points, provenance.blank_points) {
        (0, 0) => return None,
        (skipped, 0) => format!("leaves out {}", counted(skipped, "skipped point")),
        (_, blank) => format!("has no results for {}", counted(blank, "blank point")),
    };
    let chance = provenance.invalid_chance.map(|sum| format!(", whose `shoe_chance` adds up to {}", Datum::Real(sum)));
    Some(format!("the summary in `{}` {points}{}", view.name, chance.unwrap_or_default()))
}
