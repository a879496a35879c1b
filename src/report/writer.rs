//! Writes a report: each table's batches through all its sinks, and then the files that describe them all.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::chart::{Collector, Drawn};
use super::datapackage::{self, RowCheck};
use super::expect::Checks;
use super::folder::{Folder, OpenFile};
use super::formats::csv::{CsvRows, CsvSink, Formatted};
use super::formats::{EXTRA, Format};
use super::page::{self, rows_for_page};
use super::reader::ReaderTable;
use super::sink::{Presented, Provenance, Sink};
use super::view::{Outline, View};
use super::words::Rules;
use super::workbook::{SheetRows, Workbook};
use crate::batch::{Batch, Datum};
use crate::digest::Digest;
use crate::error::{Diagnostics, IoContext, Result, counted};
use crate::shape::Pivoting;

pub(super) const SCENARIO_FILE: &str = "scenario.toml";

/// What the tables of a report have added up to so far.
pub(crate) struct Report<'a> {
    outline: &'a Outline,
    folder: Folder,
    /// A folder for temporary files.
    scratch: &'a Path,
    workbook: Workbook,
    tables: Vec<Written<'a>>,
    /// Missed expectations.
    failures: Diagnostics,
    warnings: Vec<String>,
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
        Ok(Self {
            outline,
            folder: Folder::new(folder),
            scratch,
            workbook: Workbook::new(outline, scratch),
            tables: Vec::new(),
            failures: Diagnostics::default(),
            warnings: Vec::new(),
        })
    }

    pub(crate) fn table<'r>(&'r mut self, view: &'a View) -> Result<TableWriter<'r, 'a>> {
        TableWriter::new(self, view)
    }

    /// Fails if any expectation was missed, or if there are `other_failures`.
    pub(crate) fn finish(self, other_failures: Diagnostics) -> Result<Finished<'a>> {
        let Self { outline, mut folder, workbook, tables, mut failures, warnings, .. } = self;
        failures.attempt(other_failures.finish());
        failures.finish()?;

        let published: Vec<&Written> = tables.iter().filter(|written| written.view().is_published).collect();
        let workbook_file = format!("{}.xlsx", outline.name);
        let mut file = folder.create(&workbook_file)?;
        workbook.finish(outline, &published, &mut file)?;
        folder.close(file)?;
        let mut file = folder.create(page::FILE)?;
        let warning_count = outline.warnings.len() + warnings.len();
        page::write_report(outline, &published, warning_count, &mut file).on("write", Path::new(page::FILE))?;
        folder.close(file)?;
        if outline.publish_scenario {
            folder.write(SCENARIO_FILE, outline.text.as_bytes())?;
        }
        let package = datapackage::describe(outline, &published, &folder.files);
        folder.write("datapackage.json", package.as_bytes())?;
        Ok(Finished { files: folder.files, tables, warnings })
    }
}

/// What is known of a table once it is written, for the files that describe it.
pub(crate) struct Written<'a> {
    /// As in its CSV, so wide after a pivot.
    pub(crate) table: Presented<'a>,
    pub(crate) rows: u64,
    pub(super) row_check: RowCheck,
    pub(crate) provenance: Provenance,
    /// The rows that the page shows.
    pub(crate) for_page: ReaderTable,
    pub(crate) charts: Vec<Drawn>,
    /// How many rows each expectation held on.
    pub(crate) rows_checked: Vec<u64>,
}

impl<'a> Written<'a> {
    fn new(table: Presented<'a>, scratch: &Path) -> Self {
        Self {
            rows: 0,
            row_check: RowCheck::new(&table),
            provenance: Provenance::default(),
            for_page: rows_for_page(&table, scratch),
            charts: Vec::new(),
            rows_checked: Vec::new(),
            table,
        }
    }

    pub(crate) fn view(&self) -> &'a View {
        self.table.view
    }

    /// The rules that all its rows depend on, in words.
    pub(super) fn rules(&self) -> Vec<String> {
        self.for_page.rules.phrases(&self.table.schema, self.view().csv.decimal)
    }
}

/// The sinks that take a table as it is presented: long, or wide after its pivot.
struct Presenting<'a> {
    written: Written<'a>,
    csv: CsvSink,
    csv_file: OpenFile,
    extra: ExtraFiles<'a>,
    sheet: SheetRows,
}

impl<'a> Presenting<'a> {
    fn new(table: Presented<'a>, report: &Report) -> Result<Self> {
        Ok(Self {
            csv: CsvSink::new(&table),
            csv_file: report.folder.create(&table.view.csv_file())?,
            extra: ExtraFiles::create(&table, |format| !format.is_always_long, report)?,
            sheet: report.workbook.sheet_rows(report.scratch),
            written: Written::new(table, report.scratch),
        })
    }

    fn add(&mut self, batch: &Batch, csv: &Formatted) -> Result<()> {
        self.written.rows += batch.len as u64;
        self.written.for_page.add(batch)?;
        self.written.row_check.add(batch);
        self.csv.add_formatted(batch, csv, &mut self.csv_file).on("write", Path::new(&self.csv_file.name))?;
        self.extra.add(batch)?;
        self.sheet.add(batch)
    }

    fn finish(mut self, provenance: &Provenance, report: &mut Report) -> Result<Written<'a>> {
        self.csv.finish(provenance, &mut self.csv_file)?;
        report.folder.close(self.csv_file)?;
        self.extra.close(provenance, &mut report.folder)?;
        report.workbook.add(&self.written.table, self.sheet)?;
        Ok(self.written)
    }
}

/// What becomes of the long rows.
enum Destination<'a> {
    Unpublished,
    Long(Box<Presenting<'a>>),
    /// The wide rows lack some fields, so the rules are found in the long ones.
    Pivot(Box<Pivoting<'a>>, Rules),
}

pub(crate) struct TableWriter<'r, 'a> {
    report: &'r mut Report<'a>,
    view: &'a View,
    destination: Destination<'a>,
    always_long: ExtraFiles<'a>,
    charts: Vec<Collector<'a>>,
    checks: Checks<'a>,
}

impl<'r, 'a> TableWriter<'r, 'a> {
    fn new(report: &'r mut Report<'a>, view: &'a View) -> Result<Self> {
        let long = Presented::long(view);
        let always_long = ExtraFiles::create(&long, |format| format.is_always_long, report)?;
        let destination = match &view.pivot {
            _ if !view.is_published => Destination::Unpublished,
            Some(pivot) => Destination::Pivot(Box::new(Pivoting::new(pivot, &view.schema, report.scratch)), long.rules),
            None => Destination::Long(Box::new(Presenting::new(long, report)?)),
        };
        let charts = view.charts.iter().map(|chart| Collector::new(report.outline, view, chart)).collect();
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
            Destination::Pivot(pivoting, rules) => {
                rules.add_all(batch);
                pivoting.add(batch)?;
            }
        }
        self.always_long.add(batch)?;
        self.checks.add(batch, &mut self.report.failures);
        self.charts.iter_mut().try_for_each(|chart| chart.add(batch))
    }

    pub(crate) fn finish(self, provenance: Provenance) -> Result<()> {
        let Self { report, view, destination, always_long, charts, checks } = self;
        report.warnings.extend(omissions(view, &provenance));
        always_long.close(&provenance, &mut report.folder)?;
        let mut written = match destination {
            Destination::Unpublished => Written::new(Presented::long(view), report.scratch),
            Destination::Long(presenting) => presenting.finish(&provenance, report)?,
            Destination::Pivot(pivoting, rules) => {
                let mut wide = pivoting.finish(view.csv.decimal)?;
                let table = Presented {
                    view,
                    schema: wide.schema.clone(),
                    fields: wide.fields.clone(),
                    rules: rules.settled(),
                };
                let mut presenting = Presenting::new(table, report)?;
                wide.emit_rows(&mut |batch| presenting.add(batch, &Formatted::default()))?;
                presenting.finish(&provenance, report)?
            }
        };
        written.provenance = provenance;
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

/// The files that `formats` asks for.
struct ExtraFiles<'a>(Vec<(Box<dyn Sink + 'a>, OpenFile)>);

impl<'a> ExtraFiles<'a> {
    /// Those of the table's formats that pass a test.
    fn create(table: &Presented<'a>, test: fn(&Format) -> bool, report: &Report) -> Result<Self> {
        let view = table.view;
        let formats = EXTRA.iter().filter(|format| view.is_published && view.formats.contains(&format.name));
        let open =
            |format: &Format| Ok(((format.open)(table, report.scratch)?, report.folder.create(&format.file(view))?));
        formats.filter(|format| test(format)).map(open).collect::<Result<_>>().map(Self)
    }

    fn add(&mut self, batch: &Batch) -> Result<()> {
        self.0.iter_mut().try_for_each(|(sink, file)| sink.add(batch, file))
    }

    fn close(self, provenance: &Provenance, folder: &mut Folder) -> Result<()> {
        self.0.into_iter().try_for_each(|(mut sink, mut file)| {
            sink.finish(provenance, &mut file)?;
            folder.close(file)
        })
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
    let chance =
        provenance.invalid_chance.map(|chance| format!(", whose `shoe_chance` adds up to {}", Datum::Real(chance)));
    Some(format!("the summary in `{}` {points}{}", view.name, chance.unwrap_or_default()))
}
