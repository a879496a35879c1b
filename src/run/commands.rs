//! What `build`, `merge`, `check` and `table` do with each scenario. One that fails does not stop the others.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::flow::Flow;
use super::merge;
use super::parts::{PartFolder, Shard};
use super::plan::{self, Plan, Purpose};
use crate::digest::Digest;
use crate::error::{Diagnostics, Error, Fault, IoContext, Result};
use crate::guard::guarded;
use crate::publish::{self, ChangeList, Manifest, OutputFolder};
use crate::report::formats::Format;
use crate::report::view::Outline;
use crate::report::{self, Listed};
use crate::scenario::{self, Limits, Scenario, TableRequest, read_index, scenario_of_request};
use crate::workers::Workers;

/// Told what happens. The command line prints it, and the library keeps only the errors.
pub(crate) trait Listener {
    /// A piece of work begins, of this total cost.
    fn begin(&self, _name: &str, _cost: f64) {}
    fn advance(&self, _cost: f64) {}
    /// The work has ended, well or not.
    fn end(&self) {}
    fn say(&self, _line: &str) {}
    fn warn(&self, _line: &str) {}
    fn fail(&self, error: Error);
}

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
    /// With `fill`, parts may be missing, and their points are computed.
    Merged {
        parts: &'a Path,
        fill: bool,
    },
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
        let warn = |warning: &str| self.listener.warn(warning);
        let mut output = OutputFolder::open(publishing.out, &warn)?;
        self.each(paths, "built", |scenario, errors| {
            self.build_one(scenario, errors, results, &mut output, &mut publishing)
        });
        let reports = publish::reports(publishing.out);
        if reports.is_empty() {
            Ok(())
        } else {
            output.write_front_page(&front_page(introduction.as_deref(), &reports))
        }
    }

    fn build_one(
        &self,
        scenario: &Scenario,
        mut errors: Diagnostics,
        results: ResultSource,
        output: &mut OutputFolder,
        Publishing { out, force, changes }: &mut Publishing,
    ) -> Result<Outcome> {
        let outline = &scenario.outline;
        for input in BTreeSet::from_iter(&scenario.input_paths) {
            errors.attempt(output.check_outside(&outline.name, input));
        }
        let is_current =
            !*force && errors.count() == 0 && output.is_current(&outline.name, &fingerprint(crate::VERSION, outline));
        if is_current && matches!(results, ResultSource::Computed) {
            return Ok(Outcome::Unchanged);
        }
        let plans = self.plans(scenario, Purpose::Report, errors)?;
        output.staging(|output, staged, scratch| {
            // A merge checks its parts even if the report is current.
            let mut merged = Vec::new();
            if let ResultSource::Merged { parts: folder, fill } = results {
                let parts = PartFolder { folder, outline, plans: &plans };
                merged = merge::join(parts, fill, scratch, &self.workers, self.listener)?;
            }
            if is_current {
                return Ok(Outcome::Unchanged);
            }
            let mut flow = self.flow(scenario, &plans, scratch);
            flow.merged = merged;
            let (manifest, summary) = flow.report(staged)?;
            // Once the old report is gone, its changes can never be listed again.
            let print =
                |changes: &mut ChangeList| match changes.print(&out.join(&outline.name), staged, &manifest, scratch) {
                    Err(error) if error.is_closed_pipe() => Err(Error::failed(Fault::new(
                        format!("the reader of the changes has gone, so `{}` is not published", outline.name),
                        "read all of the list, or leave out --changes",
                    ))),
                    printed => printed,
                };
            output.publish(&outline.name, &manifest, *force, || changes.as_mut().map_or(Ok(()), print))?;
            Ok(Outcome::Done(summary))
        })
    }

    /// Builds each report in a temporary folder, and compares it with the published one.
    pub(crate) fn verify(&self, paths: &[PathBuf], out: &Path, mut changes: Option<ChangeList>) -> Result<()> {
        let introduction = read_index(paths)?;
        let mut reports = publish::reports(out);
        self.each(paths, "verified", |scenario, errors| {
            let (name, plans) = (&scenario.outline.name, self.plans(scenario, Purpose::Report, errors)?);
            let temporary = tempfile::tempdir().doing("create a temporary folder")?;
            let (live, fresh) = (out.join(name), temporary.path());
            let (manifest, summary) = self.flow(scenario, &plans, fresh).report(fresh)?;
            if let Some(changes) = &mut changes {
                match changes.print(&live, fresh, &manifest, fresh) {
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
            publish::front_page_drift(out, &front_page(introduction.as_deref(), &reports))
        }
    }

    pub(crate) fn build_shard(&self, paths: &[PathBuf], out: &Path, shard: Shard, force: bool) {
        self.each(paths, "built", |scenario, errors| {
            let plans = self.plans(scenario, Purpose::Shard, errors)?;
            let parts = PartFolder { folder: out, outline: &scenario.outline, plans: &plans };
            if !force && parts.is_finished(shard) {
                return Ok(Outcome::Unchanged);
            }
            let costs = plans.iter().zip(shard.work(&plans)).map(|(plan, work)| plan.survey.costs.of(work));
            self.listener.begin(&format!("{} {shard}", scenario.outline.name), costs.sum());
            parts.write(shard, &self.workers, &|cost| self.listener.advance(cost))?;
            Ok(Outcome::Done(format!("shard {shard} as {}", parts.path(shard).display())))
        });
    }

    /// The numbers of the shards, out of `shards`, for which any of the reports lacks a sound part.
    pub(crate) fn missing_shards(&self, paths: &[PathBuf], parts: &Path, shards: u32) -> BTreeSet<u32> {
        let mut missing = BTreeSet::new();
        self.each(paths, "checked", |scenario, errors| {
            // This comes before a sweep's shards, so it looks at every point, to find their faults early.
            let plans = self.plans(scenario, Purpose::Report, errors)?;
            let parts = PartFolder { folder: parts, outline: &scenario.outline, plans: &plans };
            missing.extend(Shard::all(shards).filter(|&shard| !parts.is_finished(shard)).map(|shard| shard.number));
            Ok(Outcome::Done(String::new()))
        });
        missing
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
        let written = self.flow(&scenario, &plans, &std::env::temp_dir()).table(format, out);
        self.listener.end();
        written
    }

    /// Loads each scenario for `act`, which is given the errors found so far. `verb` says what it does, as in "built".
    fn each(&self, paths: &[PathBuf], verb: &str, mut act: impl FnMut(&Scenario, Diagnostics) -> Result<Outcome>) {
        let Self { limits, listener, .. } = *self;
        let mut load_and_act = |file: &Path| {
            let mut errors = Diagnostics::default();
            let Some(scenario) = scenario::load(file, limits, &mut errors) else {
                return errors.finish().map(|()| Outcome::Unchanged);
            };
            scenario.outline.warnings.iter().for_each(|warning| listener.warn(warning));
            act(&scenario, errors)
        };
        let mut counts = ScenarioCounts::default();
        for file in scenario::find_files(paths) {
            let (start, name) = (Instant::now(), file.as_ref().ok().map(|file| scenario::report_name(file)));
            let outcome = file
                .and_then(|file| guarded(|| load_and_act(&file)).unwrap_or_else(|panic| Err(crashed(&file, &panic))));
            listener.end();
            let shown = name.as_deref().unwrap_or_default();
            match outcome {
                Ok(Outcome::Done(summary)) => {
                    counts.done += 1;
                    if !summary.is_empty() {
                        listener.say(&format!("{shown}: {verb} {summary} ({:.1} s)", start.elapsed().as_secs_f64()));
                    }
                }
                Ok(Outcome::Unchanged) => {
                    counts.unchanged += 1;
                    listener.say(&format!("{shown}: unchanged, so skipped"));
                }
                // `check` has done its work, though its reader has gone.
                Err(error) if error.is_closed_pipe() => counts.done += 1,
                Err(error) => {
                    counts.failed.push(name);
                    listener.fail(error);
                }
            }
        }
        listener.say(&counts.in_words(verb));
    }

    fn plans<'s>(&self, scenario: &'s Scenario, purpose: Purpose, errors: Diagnostics) -> Result<Vec<Plan<'s>>> {
        plan::plans(scenario, purpose, self.limits, &self.workers, errors)
    }

    fn flow<'s>(&'s self, scenario: &'s Scenario, plans: &'s [Plan], scratch: &'s Path) -> Flow<'s> {
        Flow::begin(&scenario.outline, plans, &self.workers, self.listener, scratch)
    }
}

fn front_page(introduction: Option<&str>, reports: &BTreeMap<String, Manifest>) -> String {
    let listed = reports.iter().map(|(name, manifest)| Listed {
        name,
        title: &manifest.title,
        description: manifest.description.as_deref(),
        section: manifest.section.as_deref(),
        language: manifest.language.as_deref(),
        picture: manifest.picture.as_deref(),
    });
    report::front_page(introduction, &listed.collect::<Vec<_>>())
}

/// What became of one scenario.
enum Outcome {
    /// With a summary of the work, if there is anything to say.
    Done(String),
    Unchanged,
}

fn crashed(file: &Path, panic: &str) -> Error {
    Error::failed(Fault::new(
        format!("{} met a fault in oddsmith, and its report is left as it was: {panic}", file.display()),
        "please report this, with the scenario",
    ))
}

#[derive(Default)]
struct ScenarioCounts {
    done: usize,
    unchanged: usize,
    /// A path that names no file has no report's name.
    failed: Vec<Option<String>>,
}

impl ScenarioCounts {
    fn in_words(&self, verb: &str) -> String {
        let mut words = format!("{} {verb}", self.done);
        if self.unchanged > 0 {
            words += &format!(", {} unchanged", self.unchanged);
        }
        if !self.failed.is_empty() {
            words += &format!(", {} failed", self.failed.len());
        }
        let names: Vec<&str> = self.failed.iter().flatten().map(String::as_str).collect();
        if !names.is_empty() {
            words += &format!(": {}", names.join(", "));
        }
        words
    }
}

/// Changes whenever the scenario, a file that it reads or the program's version does.
pub(super) fn fingerprint(version: &str, outline: &Outline) -> String {
    let inputs = outline.inputs.iter().map(|(_, digest)| digest.sha256.as_str());
    let parts: Vec<&str> = [version, &outline.name, &outline.text].into_iter().chain(inputs).collect();
    Digest::of(parts.join("\0").as_bytes()).sha256
}
