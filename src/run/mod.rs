//! Takes scenarios to finished reports. One that fails does not stop the others.
//!
//! | file | job |
//! |---|---|
//! | this one | what `build`, `merge`, `check` and `table` do with each scenario |
//! | `plan`, `survey`, `costs` | all that can be known and refused before any work |
//! | `grid`, `batch` | from a point's number to its rows, and from those to columns |
//! | `results`, `agreement` | has the model solve and play the points, on every thread |
//! | `flow` | carries the rows through a table's steps to its files |
//! | `parts`, `merge` | a sweep that is cut into shards |

mod agreement;
mod batch;
mod costs;
mod flow;
mod grid;
mod merge;
mod parts;
mod plan;
mod results;
mod survey;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub use agreement::Comparison;
use flow::Flow;
pub use flow::unrounded;
use parts::PartFolder;
pub(crate) use parts::Shard;
pub(crate) use plan::Plan;
use plan::Purpose;

use crate::digest::Digest;
use crate::error::{Diagnostics, Error, Fault, IoContext, Result};
use crate::guard::guarded;
use crate::publish::{self, ChangeList, Manifest, OutputFolder};
use crate::report::formats::Format;
use crate::report::view::Outline;
use crate::report::{self, Listed};
use crate::scenario::{self, Limits, Scenario, TableRequest};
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

impl Listener for RefCell<Diagnostics> {
    fn fail(&self, error: Error) {
        self.borrow_mut().absorb(error);
    }
}

/// The threads, the limits and the listener of one command.
pub(crate) struct Builder<'a> {
    pub(crate) workers: Workers,
    pub(crate) limits: Limits,
    pub(crate) listener: &'a dyn Listener,
}

/// How reports are made, and where they are put.
#[derive(Default)]
pub(crate) struct Publishing<'a> {
    pub(crate) out: PathBuf,
    /// Also rebuild the reports that are current.
    pub(crate) force: bool,
    pub(crate) changes: Option<ChangeList<'a>>,
    /// The folder of a sweep's parts, if the results are to be merged from those.
    pub(crate) parts: Option<PathBuf>,
    /// Parts may be missing, and their points are computed.
    pub(crate) fill: bool,
}

impl Builder<'_> {
    pub(crate) fn build(&self, paths: &[PathBuf], mut publishing: Publishing) -> Result<()> {
        let (introduction, warn) = (self.introduction(paths)?, |warning: &str| self.listener.warn(warning));
        let mut output = OutputFolder::open(&publishing.out, &warn)?;
        self.each(paths, "built", |scenario, errors| self.build_one(scenario, errors, &mut output, &mut publishing));
        front_page(introduction, &publish::reports(&publishing.out))
            .map_or(Ok(()), |page| output.write_front_page(&page))
    }

    fn build_one(
        &self,
        scenario: &Scenario,
        mut errors: Diagnostics,
        output: &mut OutputFolder,
        Publishing { out, force, changes, parts, fill }: &mut Publishing,
    ) -> Result<Outcome> {
        let outline = &scenario.outline;
        for input in BTreeSet::from_iter(&scenario.input_paths) {
            errors.attempt(output.check_outside(&outline.name, input));
        }
        let is_current =
            !*force && errors.count() == 0 && output.is_current(&outline.name, &fingerprint(crate::VERSION, outline));
        if is_current && parts.is_none() {
            return Ok(Outcome::Unchanged);
        }
        let plans = self.plans(scenario, Purpose::Report, errors)?;
        output.staging(|output, staged, scratch| {
            // A merge checks its parts even if the report is current.
            let parts = parts.as_deref().map(|folder| PartFolder { folder, outline, plans: &plans });
            let merged = parts.map_or(Ok(Vec::new()), |parts| merge::join(parts, *fill, scratch, self))?;
            if is_current {
                return Ok(Outcome::Unchanged);
            }
            let mut flow = Flow::begin(self, outline, &plans, scratch);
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
        let (introduction, mut reports) = (self.introduction(paths)?, publish::reports(out));
        self.each(paths, "verified", |scenario, errors| {
            let (name, plans) = (&scenario.outline.name, self.plans(scenario, Purpose::Report, errors)?);
            let temporary = tempfile::tempdir().doing("create a temporary folder")?;
            let (live, fresh) = (out.join(name), temporary.path());
            let (manifest, summary) = Flow::begin(self, &scenario.outline, &plans, fresh).report(fresh)?;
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
        front_page(introduction, &reports).map_or(Ok(()), |page| publish::front_page_drift(out, &page))
    }

    pub(crate) fn build_shard(&self, paths: &[PathBuf], out: &Path, shard: Shard, force: bool) {
        self.each(paths, "built", |scenario, errors| {
            let plans = self.plans(scenario, Purpose::Shard, errors)?;
            let parts = PartFolder { folder: out, outline: &scenario.outline, plans: &plans };
            if !force && parts.is_finished(shard) {
                return Ok(Outcome::Unchanged);
            }
            parts.write(shard, self)?;
            Ok(Outcome::Done(format!("shard {shard} as {}", parts.path(shard).display())))
        });
    }

    /// The numbers of the shards, out of `shards`, for which any of the reports lacks a sound part.
    pub(crate) fn missing_shards(&self, paths: &[PathBuf], parts: &Path, shards: u32) -> BTreeSet<u32> {
        let mut missing = BTreeSet::new();
        // This comes before a sweep's shards, so it looks at every point, to find their faults early.
        self.check(paths, |Scenario { outline, .. }, plans| {
            let parts = PartFolder { folder: parts, outline, plans };
            missing.extend(Shard::all(shards).filter(|&shard| !parts.is_finished(shard)).map(|shard| shard.number));
            Ok(())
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
        let scenario = request.scenario(self.limits)?;
        scenario.outline.warnings.iter().for_each(|warning| self.listener.warn(warning));
        let plans = self.plans(&scenario, Purpose::Report, Diagnostics::default())?;
        let written = Flow::begin(self, &scenario.outline, &plans, &std::env::temp_dir()).table(format, out);
        self.listener.end();
        written
    }

    /// Loads each scenario for `act`, which is given the errors found so far. `verb` says what it does, as in "built".
    fn each(&self, paths: &[PathBuf], verb: &str, mut act: impl FnMut(&Scenario, Diagnostics) -> Result<Outcome>) {
        let Self { limits, listener, .. } = *self;
        let mut load_and_act = |file: &Path| {
            let mut errors = Diagnostics::default();
            let Some(scenario) = Scenario::load(file, limits, &mut errors) else {
                return errors.finish().map(|()| Outcome::Unchanged);
            };
            scenario.outline.warnings.iter().for_each(|warning| listener.warn(warning));
            act(&scenario, errors)
        };
        // A path that names no file fails with no report's name.
        let (mut done, mut unchanged, mut failed, mut failed_names) = (0, 0, 0, Vec::new());
        for file in scenario::find_files(paths) {
            let (start, name) = (Instant::now(), file.as_ref().ok().map(|file| scenario::report_name(file)));
            let outcome =
                file.and_then(|file| guarded(|| load_and_act(&file)).map_err(|panic| crashed(&file, &panic))?);
            listener.end();
            let shown = name.as_deref().unwrap_or_default();
            match outcome {
                Ok(Outcome::Done(summary)) => {
                    done += 1;
                    if !summary.is_empty() {
                        listener.say(&format!("{shown}: {verb} {summary} ({:.1} s)", start.elapsed().as_secs_f64()));
                    }
                }
                Ok(Outcome::Unchanged) => {
                    unchanged += 1;
                    listener.say(&format!("{shown}: unchanged, so skipped"));
                }
                // `check` has done its work, though its reader has gone.
                Err(error) if error.is_closed_pipe() => done += 1,
                Err(error) => {
                    failed += 1;
                    failed_names.extend(name);
                    listener.fail(error);
                }
            }
        }
        let mut line = format!("{done} {verb}");
        line.extend((unchanged > 0).then(|| format!(", {unchanged} unchanged")));
        line.extend((failed > 0).then(|| format!(", {failed} failed")));
        line.extend((!failed_names.is_empty()).then(|| format!(": {}", failed_names.join(", "))));
        listener.say(&line);
    }

    /// The text of `index.md`, if there is one.
    fn introduction(&self, paths: &[PathBuf]) -> Result<Option<String>> {
        let (text, warning) = scenario::find_index(paths).map(|file| scenario::read_text(&file)).transpose()?.unzip();
        warning.flatten().inspect(|warning| self.listener.warn(warning));
        Ok(text)
    }
}

/// There is none without a report.
fn front_page(introduction: Option<String>, reports: &BTreeMap<String, Manifest>) -> Option<String> {
    let listed = reports.iter().map(|(name, manifest)| Listed {
        name,
        title: &manifest.title,
        description: manifest.description.as_deref(),
        section: manifest.section.as_deref(),
        language: manifest.language.as_deref(),
        picture: manifest.picture.as_deref(),
    });
    (!reports.is_empty()).then(|| report::front_page(introduction.as_deref(), &listed.collect::<Vec<_>>()))
}

/// What became of one scenario.
enum Outcome {
    /// With a summary of the work, if there is anything to say.
    Done(String),
    Unchanged,
}

fn crashed(file: &Path, panic: &str) -> Error {
    let cause = format!("{} met a fault in oddsmith, and its report is left as it was: {panic}", file.display());
    Error::failed(Fault::new(cause, "please report this, with the scenario"))
}

/// Changes whenever the scenario, a file that it reads or the program's version does.
fn fingerprint(version: &str, outline: &Outline) -> String {
    let inputs = outline.inputs.iter().map(|(_, digest)| digest.sha256.as_str());
    let parts: Vec<&str> = [version, &outline.name, &outline.text].into_iter().chain(inputs).collect();
    Digest::of(parts.join("\0").as_bytes()).sha256
}
