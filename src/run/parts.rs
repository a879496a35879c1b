//! A sweep's shards, and the part that each of them writes for a report.
//!
//! A part is a line `oddsmith part 1`, a line of JSON, each table's records, and last the SHA-256 of all that in
//! hexadecimal. Each record follows its length in four bytes. The header says what the records are of, so reading
//! a part takes no knowledge of the version that wrote it, nor of how that cut its shards.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, str};

use serde::{Deserialize, Serialize};

use super::costs::pieces;
use super::plan::{Order, Plan};
use super::results::settings;
use super::{Builder, fingerprint};
use crate::digest::{Digest, Hashing};
use crate::error::{Diagnostics, Error, Fault, IoContext, MOST_DIAGNOSTICS, Result};
use crate::report::view::Outline;

const FIRST_LINE: &str = "oddsmith part 1\n";
const LONGEST_HEADER: u64 = 64 << 20;
const HASH_LEN: u64 = 64;

/// A prime, so that the points do not fall in with an axis.
const POINTS_HASHED: u64 = 61;

/// One of the equal shares into which a report's work is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 1.
    pub(crate) number: u32,
    pub(crate) of: u32,
}

impl Shard {
    pub(crate) const MOST: u32 = 1_000_000;

    pub(super) fn all(of: u32) -> impl Iterator<Item = Self> {
        (1..=of).map(move |number| Self { number, of })
    }

    fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.number) && self.of <= Self::MOST
    }

    /// Its positions in each table: an equal share of the cost of all of them, laid end to end.
    fn work(self, plans: &[Plan]) -> Vec<Range<u64>> {
        let total: f64 = plans.iter().map(|plan| plan.survey.costs.total()).sum();
        let (mut work, mut earlier_tables) = (Vec::new(), 0.0);
        for Plan { computation, survey, .. } in plans {
            let end_of = |number: u32| {
                let cost = total * f64::from(number) / f64::from(self.of) - earlier_tables;
                if number == self.of { computation.points } else { survey.costs.position_at(cost) }
            };
            work.push(end_of(self.number - 1)..end_of(self.number));
            earlier_tables += survey.costs.total();
        }
        work
    }
}

impl str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(number, of): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        };
        match text.split_once('/').and_then(parse) {
            Some(shard) if shard.is_valid() => Ok(shard),
            Some(Self { number: 0, .. }) => Err("I runs from 1 to N: add 1 to an index that starts at 0".to_owned()),
            _ => Err(format!("write I/N, with I from 1 to N and N up to {}", Self::MOST)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.of)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) version: String,
    report: String,
    fingerprint: String,
    shard: Shard,
    /// The positions of its points in each table.
    pub(super) work: Vec<Range<u64>>,
    /// What it holds of each table. A part need not say.
    #[serde(default)]
    pub(super) tables: Vec<Contents>,
}

/// What a part's records of one table are of, in terms that mean the same to any version.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Contents {
    /// The axes along which the positions run, slowest first.
    pub(super) order: Vec<usize>,
    /// The cells of a row. A word is stored as its index, so its column lists the words.
    columns: Vec<String>,
    /// A hash of the parameters of some of the points, from all through them.
    points: String,
}

impl Contents {
    /// What this version would write for some positions.
    pub(super) fn of(plan: &Plan, order: &Order, positions: Range<u64>) -> Result<Self> {
        let (computation, declaration) = (plan.computation, plan.computation.model.declaration());
        let output = |index: usize| &declaration.outputs[index];
        let exact = computation.wanted.iter().map(output).map(|output| {
            output.words.iter().fold(output.name.to_owned(), |column, word| format!("{column}|{}", word.name))
        });
        let played = computation.played.iter().map(|index| format!("{} played", output(index).name));
        let fractions = computation.fractions.iter().map(|index| format!("{} fraction", output(index).name));

        let step = (positions.end - positions.start).div_ceil(POINTS_HASHED).max(1);
        let mut points = Vec::new();
        for number in order.numbers(pieces(positions, step).map(|piece| piece.start)) {
            points.push(settings(declaration, plan.grid.points(&[number])?.get(0)));
        }
        Ok(Self {
            order: order.axes.clone(),
            columns: exact.chain(played).chain(fractions).collect(),
            points: Digest::of(&serde_json::to_vec(&points).expect("settings are plain data")).sha256,
        })
    }
}

/// A part that is open, and read up to its first record.
pub(super) struct Part<'a> {
    pub(super) header: Header,
    path: &'a Path,
    input: BufReader<File>,
    /// The first two lines as they were read, since a header may have fields that this version does not know.
    start: Vec<u8>,
}

impl<'a> Part<'a> {
    /// `None` if the file does not start as a part does.
    fn open(path: &'a Path) -> io::Result<Option<Self>> {
        let (mut input, mut start) = (BufReader::with_capacity(128 << 10, File::open(path)?), Vec::new());
        input.by_ref().take(FIRST_LINE.len() as u64).read_to_end(&mut start)?;
        if start != FIRST_LINE.as_bytes() {
            return Ok(None);
        }
        input.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut start)?;
        let header = serde_json::from_slice::<Header>(&start[FIRST_LINE.len()..]).ok();
        Ok(header.filter(|header| header.shard.is_valid()).map(|header| Self { header, path, input, start }))
    }

    /// Hands over each record with its table's index and its position. They can be trusted only if this succeeds.
    pub(super) fn read(self, mut keep: impl FnMut(usize, u64, &[u8]) -> Result<()>) -> Result<()> {
        let Self { header, path, mut input, start } = self;
        let size = input.get_ref().metadata().on("read", path)?.len();
        let (mut hashing, mut record) = (BufWriter::new(Hashing::new(io::sink())), Vec::new());
        hashing.write_all(&start).on("read", path)?;
        for (table, work) in header.work.into_iter().enumerate() {
            for position in work {
                let len = read_record(&mut input, size, &mut record).ok_or_else(|| refusal(path, DAMAGED))?;
                hashing.write_all(&len).and_then(|()| hashing.write_all(&record)).on("read", path)?;
                keep(table, position, &record)?;
            }
        }
        // One more byte is asked for, to notice anything after the hash.
        let mut hash = Vec::new();
        hashing.flush().and_then(|()| input.take(HASH_LEN + 1).read_to_end(&mut hash)).on("read", path)?;
        let (_, digest) = hashing.into_parts().0.finish();
        if hash == digest.sha256.as_bytes() { Ok(()) } else { Err(refusal(path, DAMAGED)) }
    }
}

/// Gives the bytes of the record's length. A damaged one must not ask for more memory than the file's size.
fn read_record(input: &mut impl Read, file_size: u64, record: &mut Vec<u8>) -> Option<[u8; 4]> {
    let mut len_bytes = [0; 4];
    input.read_exact(&mut len_bytes).ok()?;
    let len = Some(u32::from_le_bytes(len_bytes)).filter(|&len| u64::from(len) <= file_size)?;
    record.resize(len as usize, 0);
    input.read_exact(record).ok().map(|()| len_bytes)
}

const DAMAGED: &str = "is cut off or damaged";

fn refusal(path: &Path, cause: &str) -> Error {
    let fix = "delete it; then build that shard again, or merge with --fill";
    Error::failed(Fault::new(format!("the part {} {cause}", path.display()), fix))
}

/// One report's parts in one folder.
#[derive(Clone, Copy)]
pub(super) struct PartFolder<'a> {
    pub(super) folder: &'a Path,
    pub(super) outline: &'a Outline,
    pub(super) plans: &'a [Plan<'a>],
}

impl PartFolder<'_> {
    pub(super) fn path(self, shard: Shard) -> PathBuf {
        self.folder.join(format!("{}.{}-of-{}.part", self.outline.name, shard.number, shard.of))
    }

    /// Computes a shard, and gives its part its name only once it is whole.
    pub(super) fn write(self, shard: Shard, builder: &Builder) -> Result<()> {
        let (path, report) = (self.path(shard), &self.outline.name);
        let unfinished = self.folder.join(format!(".{report}.{}-of-{}.unfinished", shard.number, shard.of));
        fs::create_dir_all(self.folder).on("create", self.folder)?;
        let file =
            File::options().write(true).create(true).truncate(false).open(&unfinished).on("create", &unfinished)?;
        // Some cluster file systems have no locks. The hash still catches two writers.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let cause = format!("another run is writing {}", path.display());
            return Err(Error::failed(Fault::new(cause, "wait for it to finish")));
        }
        let write_and_rename = || {
            let (header, mut out) = (self.header(shard)?, Hashing::new(BufWriter::new(&file)));
            let start = format!("{FIRST_LINE}{}\n", serde_json::to_string(&header).expect("a header is plain data"));
            file.set_len(0).and_then(|()| out.write_all(start.as_bytes())).on("write", &unfinished)?;
            let tables = self.plans.iter().zip(header.work);
            let cost = tables.clone().map(|(plan, work)| plan.survey.costs.of(work)).sum();
            builder.listener.begin(&format!("{report} {shard}"), cost);
            for (plan, work) in tables {
                builder
                    .as_records(plan, &plan.order, work, |records| out.write_all(records).on("write", &unfinished))?;
            }
            let (mut out, digest) = out.finish();
            let ended = out.write_all(digest.sha256.as_bytes()).and_then(|()| out.flush());
            ended.and_then(|()| file.sync_all()).and_then(|()| fs::rename(&unfinished, &path)).on("write", &path)
        };
        write_and_rename().inspect_err(|_| drop(fs::remove_file(&unfinished)))
    }

    fn header(self, shard: Shard) -> Result<Header> {
        let work = shard.work(self.plans);
        let contents = |(plan, work): (&Plan, &Range<u64>)| Contents::of(plan, &plan.order, work.clone());
        Ok(Header {
            version: crate::VERSION.to_owned(),
            report: self.outline.name.clone(),
            fingerprint: fingerprint(crate::VERSION, self.outline),
            shard,
            tables: self.plans.iter().zip(&work).map(contents).collect::<Result<_>>()?,
            work,
        })
    }

    /// Opens a part, if some version made it for this shard of this very scenario.
    pub(super) fn open(self, path: &Path, shard: Shard) -> Result<Part<'_>> {
        let part = Part::open(path).on("read", path)?.ok_or_else(|| refusal(path, DAMAGED))?;
        let Header { version, fingerprint: made_from, work, .. } = &part.header;
        let is_this_scenario = *made_from == fingerprint(version, self.outline) && work.len() == self.plans.len();
        let foreign = || refusal(path, "is foreign: it was built from another scenario, or other cases");
        Some(part).filter(|part| is_this_scenario && part.header.shard == shard).ok_or_else(foreign)
    }

    /// Whether the shard's part is there, whole, and fit to be merged.
    pub(super) fn is_finished(self, shard: Shard) -> bool {
        self.open(&self.path(shard), shard).and_then(|part| part.read(|_, _, _| Ok(()))).is_ok()
    }

    /// Which of this report's shards a file is, going by its header. One that is too damaged to say goes by its name.
    fn shard_of(self, path: &Path) -> Option<Shard> {
        let name = path.file_name()?.to_string_lossy();
        let part = Part::open(path).ok().flatten();
        let of_report = part.filter(|part| part.header.report == self.outline.name && !name.starts_with('.'));
        of_report.map(|part| part.header.shard).or_else(|| {
            let numbers = name.strip_prefix(&self.outline.name)?.strip_prefix('.')?.strip_suffix(".part")?;
            numbers.replace("-of-", "/").parse().ok()
        })
    }

    /// The parts in order. Reports any that are in excess and, unless some `may_lack`, any that are missing.
    pub(super) fn list(self, may_lack: bool, errors: &mut Diagnostics) -> Result<Vec<(Shard, PathBuf)>> {
        let paths = fs::read_dir(self.folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = paths.on("read the parts in", self.folder)?;
        paths.sort();
        let mut report = |cause: String, fix: &str| errors.absorb(Error::failed(Fault::new(cause, fix)));
        let mut by_split: BTreeMap<u32, BTreeMap<u32, PathBuf>> = BTreeMap::new();
        for path in paths.into_iter().filter(|path| path.is_file()) {
            let Some(shard) = self.shard_of(&path) else { continue };
            if let Some(twin) = by_split.entry(shard.of).or_default().insert(shard.number, path.clone()) {
                let cause = format!("the part {} is repeated: {} is shard {shard} too", path.display(), twin.display());
                report(cause, "delete one of them");
            }
        }
        let of = by_split.iter().max_by_key(|(_, parts)| parts.len()).map_or(0, |(&of, _)| of);
        let parts = by_split.remove(&of).unwrap_or_default();
        for path in by_split.values().flat_map(BTreeMap::values) {
            let cause = format!("the part {} is foreign: the others are of a split into {of}", path.display());
            report(cause, "delete the parts of the split that is not wanted");
        }
        if !may_lack {
            if parts.is_empty() {
                let cause = format!("the parts of `{}` are missing from {}", self.outline.name, self.folder.display());
                report(cause, "build them with `oddsmith build --shard I/N --out` that folder");
            }
            for shard in Shard::all(of).filter(|shard| !parts.contains_key(&shard.number)).take(MOST_DIAGNOSTICS) {
                let cause = format!("the part {} is missing", self.path(shard).display());
                report(cause, &format!("build it with --shard {shard}, or merge with --fill"));
            }
        }
        Ok(parts.into_iter().map(|(number, path)| (Shard { number, of }, path)).collect())
    }
}
