//! Writes a report's shards as parts, and joins them again.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::chunks::{self, Advance};
use super::cuts::Cuts;
use super::fingerprint::{fingerprint, fingerprint_in};
use super::order::Cutting;
use super::part_file::{self, PartHeader, refusal};
use super::part_folder::PartFolder;
use super::shard::Shard;
use super::table_plan::Plan;
use crate::error::{Diagnostics, Error, Fault, IoContext, Result};
use crate::models::released;
use crate::scenario::{Computation, Scenario};
use crate::spill::{RecordWriter, Records};
use crate::workers::Workers;

/// How a scenario's shards must be cut to fit the parts that a folder holds already.
pub(crate) fn cutting_of_sweep(folder: &Path, scenario: &Scenario) -> Cutting {
    let (folder, origins) = (PartFolder { folder, report: &scenario.outline.name }, PartOrigins::of(scenario));
    let follows_release = |header: PartHeader| {
        origins.check(&header).is_ok() && (header.version == released::VERSION || header.cut_as_released)
    };
    // A folder that cannot be read is reported by whatever next needs it.
    let files = folder.files().unwrap_or_default();
    if files.iter().filter_map(|path| folder.header_of(path)).any(follows_release) {
        Cutting::AsReleased
    } else {
        Cutting::Current
    }
}

/// What a part must have been made from, by this version or by 0.1.0.
struct PartOrigins<'a> {
    fingerprint: String,
    released_fingerprint: String,
    /// A table whose cases 0.1.0 read wrongly, so that its parts hold other points.
    misread: Option<&'a Computation>,
}

const OF_ANOTHER_SCENARIO: &str = "is foreign: it was built from another scenario, or other cases";

impl<'a> PartOrigins<'a> {
    fn of(Scenario { outline, computations }: &'a Scenario) -> Self {
        Self {
            fingerprint: fingerprint(outline),
            released_fingerprint: fingerprint_in(released::VERSION, outline),
            misread: computations.iter().find(|computation| computation.was_misread()),
        }
    }

    /// On a refusal, says what the part is.
    fn check(&self, header: &PartHeader) -> Result<(), String> {
        let (fingerprint, misread) = match header.version.as_str() {
            crate::VERSION => (&self.fingerprint, None),
            released::VERSION => (&self.released_fingerprint, self.misread),
            other => return Err(format!("is foreign: oddsmith {other} wrote it, and this is {}", crate::VERSION)),
        };
        match misread {
            _ if header.fingerprint != *fingerprint => Err(OF_ANOTHER_SCENARIO.to_owned()),
            Some(table) => Err(format!(
                "is foreign: oddsmith {} wrote it, and misread the cases of the table `{}`",
                header.version, table.name
            )),
            None => Ok(()),
        }
    }
}

/// One report's parts in one folder.
pub(crate) struct ShardParts<'a> {
    folder: PartFolder<'a>,
    origins: PartOrigins<'a>,
    plans: &'a [Plan<'a>],
    cuts: Cuts,
    workers: &'a Workers,
}

impl<'a> ShardParts<'a> {
    /// The plans must have been made with this folder's [`cutting_of_sweep`].
    pub(crate) fn new(
        folder: &'a Path,
        scenario: &'a Scenario,
        plans: &'a [Plan],
        workers: &'a Workers,
    ) -> Result<Self> {
        let folder = PartFolder { folder, report: &scenario.outline.name };
        Ok(Self { folder, origins: PartOrigins::of(scenario), plans, cuts: Cuts::new(plans, workers)?, workers })
    }

    pub(crate) fn path(&self, shard: Shard) -> PathBuf {
        self.folder.path(shard)
    }

    fn is_cut_as_released(&self) -> bool {
        self.plans.iter().any(|plan| plan.order.cutting == Cutting::AsReleased)
    }

    pub(crate) fn cost(&self, shard: Shard) -> f64 {
        self.plans.iter().zip(self.cuts.work(shard)).map(|(plan, work)| plan.survey.costs.of(work)).sum()
    }

    /// Whether the shard's part is there, whole, and fit to be merged.
    pub(crate) fn is_finished(&self, shard: Shard) -> bool {
        self.read(&self.path(shard), shard, |_, _| Ok(())).is_ok()
    }

    /// Computes a shard, and gives its part its name only once it is whole.
    pub(crate) fn write(&self, shard: Shard, advance: Advance) -> Result<()> {
        let (path, unfinished) = (self.path(shard), self.folder.unfinished_path(shard));
        fs::create_dir_all(self.folder.folder).on("create", self.folder.folder)?;
        let file =
            File::options().write(true).create(true).truncate(false).open(&unfinished).on("create", &unfinished)?;
        // Some cluster file systems have no locks. The hash still catches two writers.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let cause = format!("another run is writing {}", path.display());
            return Err(Error::failed(Fault::new(cause, "wait for it to finish")));
        }
        let header = PartHeader {
            version: crate::VERSION.to_owned(),
            report: self.folder.report.to_owned(),
            fingerprint: self.origins.fingerprint.clone(),
            shard,
            work: self.cuts.work(shard),
            cut_as_released: self.is_cut_as_released(),
        };
        let write_records = |out: &mut dyn Write| {
            self.plans.iter().zip(&header.work).try_for_each(|(plan, work)| {
                let keep = |records: &[u8]| out.write_all(records).on("write", &unfinished);
                chunks::as_records(plan, work.clone(), (self.workers, advance), keep)
            })
        };
        let write_and_rename = || {
            file.set_len(0).on("write", &unfinished)?;
            part_file::write((&file, &unfinished), &header, write_records)?;
            fs::rename(&unfinished, &path).on("write", &path)
        };
        write_and_rename().inspect_err(|_| drop(fs::remove_file(&unfinished)))
    }

    /// Checks every part, and joins their records into one store for each table.
    pub(crate) fn join(&self, scratch: &Path) -> Result<Vec<Records>> {
        let mut errors = Diagnostics::default();
        let mut writers: Vec<RecordWriter> = self.plans.iter().map(|_| RecordWriter::new(scratch)).collect();
        for (shard, path) in self.folder.list(&mut errors)? {
            errors.attempt(self.read(&path, shard, |table, record| writers[table].push(record)));
        }
        errors.finish()?;
        writers.into_iter().map(RecordWriter::finish).collect()
    }

    fn read(&self, path: &Path, shard: Shard, keep: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<()> {
        let accept = |header: &PartHeader| {
            self.origins.check(header).map_err(|cause| refusal(path, &cause))?;
            let follows_release = header.version == released::VERSION || header.cut_as_released;
            if follows_release != self.is_cut_as_released() {
                let cause = format!("is foreign: it was not cut as oddsmith {} cut the others", released::VERSION);
                return Err(refusal(path, &cause));
            }
            let is_this_shard = header.shard == shard && header.work == self.cuts.work(shard);
            if is_this_shard { Ok(()) } else { Err(refusal(path, OF_ANOTHER_SCENARIO)) }
        };
        part_file::read(path, accept, keep)
    }
}
