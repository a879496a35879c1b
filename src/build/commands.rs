//! What `build`, `merge`, `check` and `table` do.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::each::{Outcome, each_scenario};
use super::listener::Listener;
use super::prepare::{self, Purpose};
use super::write::Planned;
use crate::error::{Diagnostics, IoContext, Result};
use crate::plan::{Plan, Shard, fingerprint};
use crate::publish::{self, Manifest, OutputFolder};
use crate::report::formats::Format;
use crate::report::{self, Listed};
use crate::run::Parts;
use crate::scenario::{Limits, Scenario, TableRequest, read_index, scenario_of_request};
use crate::workers::Workers;

/// The threads, the limits and the listener of one command.
pub(crate) struct Builder<'a> {
    pub(crate) workers: Workers,
    pub(crate) limits: Limits,
    pub(crate) listener: &'a dyn Listener,
}

/// Where a report's results come from.
#[derive(Clone, Copy)]
pub(crate) enum Results<'a> {
    Computed,
    Merged { parts: &'a Path },
}

impl Builder<'_> {
    pub(crate) fn build(&self, paths: &[PathBuf], out: &Path, results: Results, force: bool) -> Result<()> {
        let introduction = read_index(paths)?;
        let output = OutputFolder::open(out)?;
        self.each(paths, "built", |scenario, errors| {
            let outline = &scenario.outline;
            let is_current = !force && errors.count() == 0 && output.is_current(&outline.name, &fingerprint(outline));
            if is_current && matches!(results, Results::Computed) {
                return Ok(Outcome::Unchanged);
            }
            let plans = self.plans(scenario, Purpose::Report, errors)?;
            let outcome = output.stage().and_then(|(staged, scratch)| {
                let merged = match results {
                    Results::Computed => None,
                    Results::Merged { parts } => Some(Parts::new(parts, outline, &plans).join(&scratch)?),
                };
                if is_current {
                    return Ok(Outcome::Unchanged);
                }
                let (manifest, summary) = self.planned(scenario, &plans).report(merged, &staged, &scratch)?;
                output.publish(&outline.name, &manifest, force).map(|()| Outcome::Done(summary))
            });
            let cleared = output.clear_up();
            outcome.and_then(|outcome| cleared.map(|()| outcome))
        });
        let reports = publish::reports(out);
        let listed = if reports.is_empty() {
            Ok(())
        } else {
            output.write_listing(&listing(introduction.as_deref(), &reports))
        };
        let cleared = output.clear_up();
        output.take_warnings().iter().for_each(|warning| self.listener.warn(warning));
        listed.and(cleared)
    }

    /// Builds each report in a temporary folder, and compares it with the published one.
    pub(crate) fn verify(&self, paths: &[PathBuf], out: &Path) -> Result<()> {
        let introduction = read_index(paths)?;
        let mut reports = publish::reports(out);
        self.each(paths, "verified", |scenario, errors| {
            let (outline, plans) = (&scenario.outline, self.plans(scenario, Purpose::Report, errors)?);
            let fresh = tempfile::tempdir().doing("create a temporary folder")?;
            let (manifest, summary) = self.planned(scenario, &plans).report(None, fresh.path(), fresh.path())?;
            let separator =
                |file: &str| outline.views.iter().find(|view| view.csv_file() == file).map(|view| view.csv.separator);
            let drift = publish::drift(&out.join(&outline.name), fresh.path(), &manifest, separator);
            reports.insert(outline.name.clone(), manifest);
            drift.map(|()| Outcome::Done(summary))
        });
        if reports.is_empty() {
            Ok(())
        } else {
            publish::listing_drift(out, &listing(introduction.as_deref(), &reports))
        }
    }

    pub(crate) fn build_shard(&self, paths: &[PathBuf], out: &Path, shard: Shard, force: bool) {
        self.each(paths, "built", |scenario, errors| {
            let plans = self.plans(scenario, Purpose::Shard, errors)?;
            let parts = Parts::new(out, &scenario.outline, &plans);
            if !force && parts.is_finished(shard) {
                return Ok(Outcome::Unchanged);
            }
            self.listener.begin(&format!("{} {shard}", scenario.outline.name), parts.cost(shard));
            parts.write(shard, &self.workers, &|cost| self.listener.advance(cost))?;
            Ok(Outcome::Done(format!("shard {shard} as {}", parts.path(shard).display())))
        });
    }

    /// Hands each sound scenario to `look`, and computes nothing.
    pub(crate) fn check(&self, paths: &[PathBuf], mut look: impl FnMut(&Scenario, &[Plan]) -> Result<()>) {
        self.each(paths, "checked", |scenario, errors| {
            look(scenario, &self.plans(scenario, Purpose::Report, errors)?).map(|()| Outcome::Done(String::new()))
        });
    }

    /// Writes one table, as CSV if no other format is given.
    pub(crate) fn table(&self, request: &TableRequest, format: Option<&Format>, out: &mut dyn Write) -> Result<()> {
        let scenario = scenario_of_request(request, self.limits)?;
        scenario.outline.warnings.iter().for_each(|warning| self.listener.warn(warning));
        let plans = self.plans(&scenario, Purpose::Report, Diagnostics::default())?;
        let written = self.planned(&scenario, &plans).table(format, out);
        self.listener.end();
        written
    }

    fn each(&self, paths: &[PathBuf], verb: &str, act: impl FnMut(&Scenario, Diagnostics) -> Result<Outcome>) {
        each_scenario(paths, self.limits, self.listener, verb, act);
    }

    fn plans<'s>(&self, scenario: &'s Scenario, purpose: Purpose, errors: Diagnostics) -> Result<Vec<Plan<'s>>> {
        prepare::plans(scenario, purpose, self.limits, &self.workers, errors)
    }

    fn planned<'s>(&'s self, scenario: &'s Scenario, plans: &'s [Plan]) -> Planned<'s> {
        Planned { scenario, plans, workers: &self.workers, listener: self.listener }
    }
}

fn listing(introduction: Option<&str>, reports: &BTreeMap<String, Manifest>) -> String {
    let listed = reports.iter().map(|(name, manifest)| Listed {
        name,
        title: &manifest.title,
        description: manifest.description.as_deref(),
        picture: manifest.picture.as_deref(),
    });
    report::front_page(introduction, &listed.collect::<Vec<_>>())
}
