//! The sequence that the commands share: load, plan, run, report, publish.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::error::{Diagnostics, Error, IoContext, Result, counted};
use crate::plan::{Plan, Shard, fingerprint};
use crate::publish::{self, Manifest, Output};
use crate::report::{self, Listed, Report, Written};
use crate::run::{Parts, Stream};
use crate::scenario::{self, Invalid, Limits, Scenario, Table};
use crate::table::Records;
use crate::workers::Workers;

/// Told what happens. The command line prints it, and the library keeps only the errors.
pub trait Listener {
    /// A piece of work begins, of this total cost.
    fn begin(&self, _name: &str, _cost: f64) {}
    fn advance(&self, _cost: f64) {}
    /// The work has ended, well or not.
    fn end(&self) {}
    fn say(&self, _line: &str) {}
    fn warn(&self, _line: &str) {}
    fn fail(&self, error: Error);
}

/// What became of one scenario.
enum Outcome {
    Done(String),
    Unchanged,
}

pub struct Run<'a> {
    pub workers: Workers,
    pub limits: Limits,
    pub listener: &'a dyn Listener,
}

/// Where a report's results come from.
#[derive(Clone, Copy)]
pub enum Results<'a> {
    Computed,
    Merged { parts: &'a Path },
}

impl Run<'_> {
    pub fn build(&self, paths: &[PathBuf], out: &Path, results: Results, force: bool) -> Result<()> {
        let output = Output::open(out)?;
        self.each(paths, "built", |scenario, errors| {
            let is_current = !force && errors.count() == 0 && output.is_current(&scenario.name, &fingerprint(scenario));
            if is_current && matches!(results, Results::Computed) {
                return Ok(Outcome::Unchanged);
            }
            let plans = self.plan(scenario, errors)?;
            let outcome = output.stage().and_then(|(staged, scratch)| {
                let stored = match results {
                    Results::Computed => Vec::new(),
                    Results::Merged { parts } => Parts::new(parts, scenario, &plans).join(&scratch)?,
                };
                if is_current {
                    return Ok(Outcome::Unchanged);
                }
                let (manifest, summary) = self.write(scenario, &plans, stored, &staged, &scratch)?;
                output.publish(&scenario.name, &manifest).map(|()| Outcome::Done(summary))
            });
            let cleared = output.clear_up();
            outcome.and_then(|outcome| cleared.map(|()| outcome))
        });
        let reports = publish::reports(out);
        let listed = if reports.is_empty() { Ok(true) } else { output.write_listing(&listing(&reports)) };
        let cleared = output.clear_up();
        if !listed? {
            self.listener.warn(&format!(
                "oddsmith did not write {}, so it is kept, and the reports are not listed",
                out.join("index.html").display()
            ));
        }
        cleared
    }

    /// Builds each report in a temporary folder, and compares it with the published one.
    pub fn verify(&self, paths: &[PathBuf], out: &Path) -> Result<()> {
        let mut reports = publish::reports(out);
        self.each(paths, "verified", |scenario, errors| {
            let plans = self.plan(scenario, errors)?;
            let fresh = tempfile::tempdir().doing("create a temporary folder")?;
            let (manifest, summary) = self.write(scenario, &plans, Vec::new(), fresh.path(), fresh.path())?;
            let separator = |file: &str| {
                scenario
                    .tables
                    .iter()
                    .find(|table| file.strip_suffix(".csv") == Some(&table.name))
                    .map(|table| table.csv.separator)
            };
            let drift = publish::drift(&out.join(&scenario.name), fresh.path(), &manifest, separator);
            reports.insert(scenario.name.clone(), manifest);
            drift.map(|()| Outcome::Done(summary))
        });
        if reports.is_empty() { Ok(()) } else { publish::listing_drift(out, &listing(&reports)) }
    }

    pub fn build_shard(&self, paths: &[PathBuf], out: &Path, shard: Shard, force: bool) {
        self.each(paths, "built", |scenario, errors| {
            let plans = self.plan(scenario, errors)?;
            let parts = Parts::new(out, scenario, &plans);
            if !force && parts.is_finished(shard) {
                return Ok(Outcome::Unchanged);
            }
            self.listener.begin(&format!("{} {shard}", scenario.name), parts.cost(shard));
            parts.write(shard, &self.workers, &|cost| self.listener.advance(cost))?;
            Ok(Outcome::Done(format!("shard {shard} as {}", parts.path(shard).display())))
        });
    }

    /// Hands each sound scenario to `look`, and computes nothing.
    pub fn check(&self, paths: &[PathBuf], mut look: impl FnMut(&Scenario, &[Plan]) -> Result<()>) {
        self.each(paths, "checked", |scenario, errors| {
            look(scenario, &self.plan(scenario, errors)?).map(|()| Outcome::Done(String::new()))
        });
    }

    /// Writes one table as CSV.
    pub fn table(&self, table: &Table, out: &mut dyn Write) -> Result<()> {
        let plan = Plan::new(table, self.limits, &self.workers)?;
        let rows = report::csv::Rows::new(&plan);
        self.listener.begin(&table.name, plan.survey.cost());
        let advance = |cost| self.listener.advance(cost);
        let written = Stream::computing(&plan, &self.workers, &std::env::temp_dir(), &advance).and_then(|stream| {
            out.write_all(&rows.header()).doing("write the table")?;
            stream.run(|chunk| rows.format(chunk), |_, csv| out.write_all(csv).doing("write the table"))
        });
        self.listener.end();
        written.and_then(|()| out.flush().doing("write the table"))
    }

    /// Loads each scenario for `act`, which is given the errors found so far. One that fails does
    /// not stop the others.
    fn each(&self, paths: &[PathBuf], verb: &str, mut act: impl FnMut(&Scenario, Diagnostics) -> Result<Outcome>) {
        let (mut done, mut unchanged, mut failed) = (0, 0, Vec::new());
        for file in scenario::find_files(paths) {
            let (start, name) = (Instant::now(), file.as_ref().ok().map(|file| scenario::report_name(file)));
            let outcome = file.and_then(|file| {
                let mut errors = Diagnostics::default();
                let Some(scenario) = scenario::load(&file, self.limits, &mut errors) else {
                    return errors.finish().map(|()| Outcome::Unchanged);
                };
                scenario.warnings.iter().for_each(|warning| self.listener.warn(warning));
                act(&scenario, errors)
            });
            self.listener.end();
            let shown = name.as_deref().unwrap_or_default();
            match outcome {
                Ok(Outcome::Done(summary)) => {
                    done += 1;
                    if !summary.is_empty() {
                        self.listener
                            .say(&format!("{shown}: {verb} {summary} ({:.1} s)", start.elapsed().as_secs_f64()));
                    }
                }
                Ok(Outcome::Unchanged) => {
                    unchanged += 1;
                    self.listener.say(&format!("{shown}: unchanged, so skipped"));
                }
                Err(error) => {
                    failed.push(name);
                    self.listener.fail(error);
                }
            }
        }
        let mut totals = format!("{done} {verb}");
        if unchanged > 0 {
            totals += &format!(", {unchanged} unchanged");
        }
        if !failed.is_empty() {
            let names: Vec<&str> = failed.iter().flatten().map(String::as_str).collect();
            totals +=
                &format!(", {} failed{}{}", failed.len(), if names.is_empty() { "" } else { ": " }, names.join(", "));
        }
        self.listener.say(&totals);
    }

    /// Checks every point of every table, and fails with all of the scenario's errors together.
    fn plan<'s>(&self, scenario: &'s Scenario, mut errors: Diagnostics) -> Result<Vec<Plan<'s>>> {
        let mut plans = Vec::new();
        for table in &scenario.tables {
            if !errors.is_full()
                && let Some(plan) = errors.attempt(Plan::new(table, self.limits, &self.workers))
            {
                report::rehearse(&plan, &mut errors);
                plans.push(plan);
            }
        }
        errors.finish().map(|()| plans)
    }

    /// Writes a whole report into an empty folder. `stored` has each table's results, or none.
    fn write(
        &self,
        scenario: &Scenario,
        plans: &[Plan],
        stored: Vec<Records>,
        folder: &Path,
        scratch: &Path,
    ) -> Result<(Manifest, String)> {
        self.listener.begin(&scenario.name, plans.iter().map(|plan| plan.survey.cost()).sum());
        let advance = |cost| self.listener.advance(cost);
        let (mut report, mut stored) = (Report::new(scenario, folder, scratch)?, stored.into_iter());
        for plan in plans {
            let stream = match stored.next() {
                Some(records) => Stream::merging(plan, &self.workers, records, &advance),
                None => Stream::computing(plan, &self.workers, scratch, &advance)?,
            };
            let mut writer = report.table(plan)?;
            stream.run(writer.formatter(), |chunk, csv| writer.add(chunk, csv))?;
            writer.finish()?;
        }
        let report = report.finish()?;
        report.warnings.iter().for_each(|warning| self.listener.warn(&format!("{}: {warning}", scenario.name)));
        let manifest = Manifest {
            format: Manifest::FORMAT,
            version: crate::VERSION.to_owned(),
            fingerprint: fingerprint(scenario),
            title: scenario.title.clone(),
            description: scenario.description.clone(),
            files: report.files,
        };
        Ok((manifest, summary(&report.tables)))
    }
}

fn listing(reports: &BTreeMap<String, Manifest>) -> String {
    let listed = reports.iter().map(|(name, manifest)| Listed {
        name,
        title: &manifest.title,
        description: manifest.description.as_deref(),
    });
    report::listing(&listed.collect::<Vec<_>>())
}

fn summary(tables: &[Written]) -> String {
    let total = |count: &dyn Fn(&Written) -> u64| tables.iter().map(count).sum::<u64>();
    let invalid =
        |policy: Invalid| total(&|written| if written.table.invalid == policy { written.invalid_points } else { 0 });
    let sizes = [
        (tables.len() as u64, "table"),
        (total(&|written| written.rows), "row"),
        (total(&|written| written.charts.len() as u64), "chart"),
    ];
    let notes = [
        ("", invalid(Invalid::Skip), "invalid point", " skipped"),
        ("", invalid(Invalid::Blank), "invalid point", " left blank"),
        ("", total(&|written| written.rows_checked.len() as u64), "expectation", " met"),
        ("play and theory agree in ", total(&|written| written.figures_played), "figure", ""),
    ];
    let notes = notes
        .into_iter()
        .filter(|(_, count, ..)| *count > 0)
        .map(|(before, count, noun, after)| format!("; {before}{}{after}", counted(count, noun)));
    sizes.map(|(count, noun)| counted(count, noun)).join(", ") + &notes.collect::<String>()
}
