//! What `build`, `merge`, `check` and `table` do.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::ShardParts;
use super::each::{Outcome, each_scenario};
use super::fingerprint::fingerprint;
use super::listener::Listener;
use super::prepare::{self, PlanPurpose};
use super::shard::Shard;
use super::table_plan::Plan;
use super::write::Planned;
use crate::error::{Diagnostics, IoContext, Result};
use crate::publish::{self, ChangeList, Manifest, OutputFolder};
use crate::report::formats::Format;
use crate::report::{self, Listed};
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
pub(crate) enum ResultSource<'a> {
    Computed,
    Merged { parts: &'a Path },
}

/// Where and how finished reports are put.
pub(crate) struct Publishing<'a> {
    pub(crate) out: &'a Path,
    /// Also rebuild the reports that are current.
    pub(crate) force: bool,
    pub(crate) changes: Option<ChangeList<'a>>,
}

impl Builder<'_> {
    pub(crate) fn build(&self, paths: &[PathBuf], results: ResultSource, mut publishing: Publishing) -> Result<()> {
        let introduction = read_index(paths)?;
        let output = OutputFolder::open(publishing.out)?;
        self.each(paths, "built", |scenario, errors| {
            let outcome = self.build_one(scenario, errors, results, &output, &mut publishing);
            let cleared = output.clear_up();
            outcome.and_then(|outcome| cleared.map(|()| outcome))
        });
        let reports = publish::reports(publishing.out);
        let listed =
            if reports.is_empty() { Ok(()) } else { output.write_listing(&listing(introduction.as_deref(), &reports)) };
        let cleared = output.clear_up();
        output.take_warnings().iter().for_each(|warning| self.listener.warn(warning));
        listed.and(cleared)
    }

    fn build_one(
        &self,
        scenario: &Scenario,
        errors: Diagnostics,
        results: ResultSource,
        output: &OutputFolder,
        Publishing { out, force, changes }: &mut Publishing,
    ) -> Result<Outcome> {
        let outline = &scenario.outline;
        let is_current = !*force && errors.count() == 0 && output.is_current(&outline.name, &fingerprint(outline));
        if is_current && matches!(results, ResultSource::Computed) {
            return Ok(Outcome::Unchanged);
        }
        let purpose = match results {
            ResultSource::Computed => PlanPurpose::Report,
            ResultSource::Merged { parts } => PlanPurpose::Merge { parts },
        };
        let plans = self.plans(scenario, purpose, errors)?;
        let (staged, scratch) = output.stage()?;
        // A merge checks its parts even if the report is current.
        let merged = match results {
            ResultSource::Computed => None,
            ResultSource::Merged { parts } => {
                Some(ShardParts::new(parts, scenario, &plans, &self.workers)?.join(&scratch)?)
            }
        };
        if is_current {
            return Ok(Outcome::Unchanged);
        }

        let (manifest, summary) = self.planned(scenario, &plans).report(merged, &staged, &scratch)?;
        match changes {
            None => output.publish(&outline.name, &manifest, *force)?,
            Some(changes) => {
                let found = ChangeList::find(&out.join(&outline.name), &staged, &manifest, &scratch)?;
                output.publish(&outline.name, &manifest, *force)?;
                changes.print(found)?;
            }
        }
        Ok(Outcome::Done(summary))
    }

    /// Builds each report in a temporary folder, and compares it with the published one.
    pub(crate) fn verify(&self, paths: &[PathBuf], out: &Path, mut changes: Option<ChangeList>) -> Result<()> {
        let introduction = read_index(paths)?;
        let mut reports = publish::reports(out);
        self.each(paths, "verified", |scenario, errors| {
            let (name, plans) = (&scenario.outline.name, self.plans(scenario, PlanPurpose::Report, errors)?);
            let temporary = tempfile::tempdir().doing("create a temporary folder")?;
            let (live, fresh) = (out.join(name), temporary.path());
            let (manifest, summary) = self.planned(scenario, &plans).report(None, fresh, fresh)?;
            if let Some(changes) = &mut changes {
                match changes.print(ChangeList::find(&live, fresh, &manifest, fresh)?) {
                    // A reader that has seen enough must not hide the drift.
                    Err(error) if error.is_closed_pipe() => {}
                    printed => printed?,
                }
            }
            let drift = publish::drift(&live, fresh, &manifest, fresh);
            reports.insert(name.clone(), manifest);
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
            let plans = self.plans(scenario, PlanPurpose::Shard { parts: out }, errors)?;
            let parts = ShardParts::new(out, scenario, &plans, &self.workers)?;
            if !force && parts.is_finished(shard) {
                return Ok(Outcome::Unchanged);
            }
            self.listener.begin(&format!("{} {shard}", scenario.outline.name), parts.cost(shard));
            parts.write(shard, &|cost| self.listener.advance(cost))?;
            Ok(Outcome::Done(format!("shard {shard} as {}", parts.path(shard).display())))
        });
    }

    /// The numbers of the shards, out of `shards`, for which any of the reports lacks a sound part.
    pub(crate) fn missing_shards(&self, paths: &[PathBuf], parts: &Path, shards: u32) -> BTreeSet<u32> {
        let mut missing = BTreeSet::new();
        self.each(paths, "checked", |scenario, errors| {
            let plans = self.plans(scenario, PlanPurpose::Merge { parts }, errors)?;
            let parts = ShardParts::new(parts, scenario, &plans, &self.workers)?;
            missing.extend(Shard::all(shards).filter(|&shard| !parts.is_finished(shard)).map(|shard| shard.number));
            Ok(Outcome::Done(String::new()))
        });
        missing
    }

    /// Hands each sound scenario to `look`, and computes nothing.
    pub(crate) fn check(&self, paths: &[PathBuf], mut look: impl FnMut(&Scenario, &[Plan]) -> Result<()>) {
        self.each(paths, "checked", |scenario, errors| {
            look(scenario, &self.plans(scenario, PlanPurpose::Report, errors)?).map(|()| Outcome::Done(String::new()))
        });
    }

    /// Writes one table, as CSV if no other format is given.
    pub(crate) fn table(&self, request: &TableRequest, format: Option<&Format>, out: &mut dyn Write) -> Result<()> {
        let scenario = scenario_of_request(request, self.limits)?;
        scenario.outline.warnings.iter().for_each(|warning| self.listener.warn(warning));
        let plans = self.plans(&scenario, PlanPurpose::Report, Diagnostics::default())?;
        let written = self.planned(&scenario, &plans).table(format, out);
        self.listener.end();
        written
    }

    fn each(&self, paths: &[PathBuf], verb: &str, act: impl FnMut(&Scenario, Diagnostics) -> Result<Outcome>) {
        each_scenario(paths, self.limits, self.listener, verb, act);
    }

    fn plans<'s>(&self, scenario: &'s Scenario, purpose: PlanPurpose, errors: Diagnostics) -> Result<Vec<Plan<'s>>> {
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
