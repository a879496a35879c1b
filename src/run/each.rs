//! Goes through the scenario files of a command. One that fails does not stop the others.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::listener::Listener;
use crate::error::{Diagnostics, Error, Fault, Result};
use crate::guard::guarded;
use crate::scenario::{self, Limits, Scenario};

/// What became of one scenario.
pub(super) enum Outcome {
    /// With a summary of the work, if there is anything to say.
    Done(String),
    Unchanged,
}

/// Loads each scenario for `act`, which is given the errors found so far. `verb` says what it does, as in "built".
pub(super) fn each_scenario(
    paths: &[PathBuf],
    limits: Limits,
    listener: &dyn Listener,
    verb: &str,
    mut act: impl FnMut(&Scenario, Diagnostics) -> Result<Outcome>,
) {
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
        let outcome =
            file.and_then(|file| guarded(|| load_and_act(&file)).unwrap_or_else(|panic| Err(crashed(&file, &panic))));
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
            // Printing comes last, so the work is done though its reader has gone.
            Err(error) if error.is_closed_pipe() => counts.done += 1,
            Err(error) => {
                counts.failed.push(name);
                listener.fail(error);
            }
        }
    }
    listener.say(&counts.in_words(verb));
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
