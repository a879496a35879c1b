//! Part files: one shard's results for one report.
//!
//! A part is a line `oddsmith part 1`, a line of JSON, each table's records, and last the SHA-256
//! of all that in hexadecimal.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Advance, compute};
use crate::digest::Hashing;
use crate::error::{Diagnostics, Error, Fault, IoContext, Result};
use crate::plan::{Plan, Shard, fingerprint};
use crate::table::{RecordWriter, Records};
use crate::view::Outline;
use crate::workers::Workers;

const FIRST_LINE: &str = "oddsmith part 1\n";
const LONGEST_HEADER: u64 = 4 << 20;
const LONGEST_RECORD: u32 = 16 << 20;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Header {
    version: String,
    report: String,
    fingerprint: String,
    shard: Shard,
    work: Vec<Range<u64>>,
}

/// One report's parts in one folder.
pub struct Parts<'a> {
    folder: &'a Path,
    report: &'a str,
    fingerprint: String,
    plans: &'a [Plan<'a>],
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::failed(Fault::new(
        format!("the part {} {cause}", path.display()),
        "delete it, and build that shard again with this scenario and this program",
    ))
}

/// Reads up to the first record.
fn read_header(input: &mut impl BufRead) -> Option<Header> {
    let mut first = [0; FIRST_LINE.len()];
    input.read_exact(&mut first).ok().filter(|()| first == FIRST_LINE.as_bytes())?;
    let mut line = Vec::new();
    input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok().filter(|header: &Header| {
        (1..=header.shard.of).contains(&header.shard.number) && header.shard.of <= Shard::MOST
    })
}

fn header_bytes(header: &Header) -> Vec<u8> {
    format!("{FIRST_LINE}{}\n", serde_json::to_string(header).expect("a header is plain data")).into_bytes()
}

impl<'a> Parts<'a> {
    pub fn new(folder: &'a Path, outline: &'a Outline, plans: &'a [Plan]) -> Self {
        Self { folder, report: &outline.name, fingerprint: fingerprint(outline), plans }
    }

    pub fn path(&self, shard: Shard) -> PathBuf {
        self.folder.join(format!("{}.{}-of-{}.part", self.report, shard.number, shard.of))
    }

    fn header(&self, shard: Shard) -> Header {
        let (version, report, fingerprint) =
            (crate::VERSION.to_owned(), self.report.to_owned(), self.fingerprint.clone());
        Header { version, report, fingerprint, shard, work: shard.work(self.plans) }
    }

    pub fn cost(&self, shard: Shard) -> f64 {
        self.plans.iter().zip(shard.work(self.plans)).map(|(plan, work)| super::cost_of(plan, work)).sum()
    }

    /// Whether the shard's part is there, whole, and of this scenario and program.
    pub fn is_finished(&self, shard: Shard) -> bool {
        self.read(&self.path(shard), shard, |_, _| Ok(())).is_ok()
    }

    /// Computes a shard, and gives its part its name only once it is whole.
    pub fn write(&self, shard: Shard, workers: &Workers, advance: Advance) -> Result<()> {
        let path = self.path(shard);
        let unfinished = self.folder.join(format!(".{}.{}-of-{}.unfinished", self.report, shard.number, shard.of));
        fs::create_dir_all(self.folder).on("create", self.folder)?;
        let file =
            File::options().write(true).create(true).truncate(false).open(&unfinished).on("create", &unfinished)?;
        // Some cluster file systems have no locks. The hash still catches two writers.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::failed(Fault::new(
                format!("another run is writing {}", path.display()),
                "wait for it to finish",
            )));
        }
        let write = || {
            file.set_len(0).on("write", &unfinished)?;
            let (header, mut out) = (self.header(shard), Hashing::new(BufWriter::new(&file)));
            out.write_all(&header_bytes(&header)).on("write", &unfinished)?;
            for (plan, work) in self.plans.iter().zip(header.work) {
                compute(plan, work, workers, advance, |records| out.write_all(records).on("write", &unfinished))?;
            }
            let (mut out, digest) = out.finish();
            out.write_all(digest.sha256.as_bytes())
                .and_then(|()| out.flush())
                .and_then(|()| file.sync_all())
                .on("write", &unfinished)?;
            fs::rename(&unfinished, &path).on("write", &path)
        };
        write().inspect_err(|_| drop(fs::remove_file(&unfinished)))
    }

    /// Checks every part, and joins their records into one store for each table.
    pub fn join(&self, scratch: &Path) -> Result<Vec<Records>> {
        let mut errors = Diagnostics::default();
        let mut writers: Vec<RecordWriter> = self.plans.iter().map(|_| RecordWriter::new(scratch)).collect();
        for (shard, path) in self.list(&mut errors)? {
            errors.attempt(self.read(&path, shard, |table, record| writers[table].push(record)));
        }
        errors.finish()?;
        writers.into_iter().map(RecordWriter::finish).collect()
    }

    /// The report's parts in order, going by their headers. Reports any that are missing or in excess.
    fn list(&self, errors: &mut Diagnostics) -> Result<Vec<(Shard, PathBuf)>> {
        let entries = fs::read_dir(self.folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
        let mut paths = entries.on("read the parts in", self.folder)?;
        paths.sort();
        let mut by_count: BTreeMap<u32, BTreeMap<u32, PathBuf>> = BTreeMap::new();
        for path in paths.into_iter().filter(|path| path.is_file()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let named = name
                .strip_prefix(self.report)
                .and_then(|rest| rest.strip_prefix('.')?.strip_suffix(".part")?.replace("-of-", "/").parse().ok());
            let header = File::open(&path).ok().and_then(|file| read_header(&mut BufReader::new(file)));
            let shard = header
                .filter(|header| header.report == self.report && !name.starts_with('.'))
                .map(|header| header.shard)
                .or(named);
            if let Some(Shard { number, of }) = shard
                && let Some(twin) = by_count.entry(of).or_default().insert(number, path.clone())
            {
                let cause =
                    format!("the part {} is repeated: {} is shard {number}/{of} too", path.display(), twin.display());
                errors.absorb(Error::failed(Fault::new(cause, "delete one of them")));
            }
        }
        let Some(&of) = by_count.iter().max_by_key(|(_, parts)| parts.len()).map(|(of, _)| of) else {
            let cause = format!("the parts of `{}` are missing from {}", self.report, self.folder.display());
            return Err(Error::failed(Fault::new(
                cause,
                "build them with `oddsmith build --shard I/N --out` that folder",
            )));
        };
        let parts = by_count.remove(&of).unwrap_or_default();
        for path in by_count.values().flat_map(BTreeMap::values) {
            errors.absorb(Error::failed(Fault::new(
                format!("the part {} is foreign: the others are of a split into {of}", path.display()),
                "delete the parts of the split that is not wanted",
            )));
        }
        for shard in
            Shard::all(of).filter(|shard| !parts.contains_key(&shard.number)).take(crate::error::MOST_DIAGNOSTICS)
        {
            errors.absorb(Error::failed(Fault::new(
                format!("the part {} is missing", self.path(shard).display()),
                format!("build it with --shard {shard}"),
            )));
        }
        Ok(parts.into_iter().map(|(number, path)| (Shard { number, of }, path)).collect())
    }

    /// Hands over each record with the place of its table. They can be trusted only if this succeeds.
    fn read(&self, path: &Path, shard: Shard, mut keep: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<()> {
        let damaged = || refusal(path, "is cut off or damaged");
        let mut input = BufReader::with_capacity(128 << 10, File::open(path).on("read", path)?);
        let header = read_header(&mut input).ok_or_else(damaged)?;
        if header.version != crate::VERSION {
            return Err(refusal(
                path,
                &format!("is foreign: oddsmith {} wrote it, and this is {}", header.version, crate::VERSION),
            ));
        }
        if header != self.header(shard) {
            return Err(refusal(path, "is foreign: it was built from another scenario, or other cases"));
        }
        let (mut hashing, mut record) = (BufWriter::new(Hashing::new(io::sink())), Vec::new());
        let mut next_record = |record: &mut Vec<u8>| {
            let mut len = [0; 4];
            input.read_exact(&mut len).ok()?;
            record.resize(Some(u32::from_le_bytes(len)).filter(|&len| len <= LONGEST_RECORD)? as usize, 0);
            input.read_exact(record).ok().map(|()| len)
        };
        hashing.write_all(&header_bytes(&header)).on("read", path)?;
        for (table, work) in header.work.into_iter().enumerate() {
            for _ in work {
                let len = next_record(&mut record).ok_or_else(damaged)?;
                hashing.write_all(&len).and_then(|()| hashing.write_all(&record)).on("read", path)?;
                keep(table, &record)?;
            }
        }
        let mut trailer = Vec::new();
        hashing.flush().and_then(|()| input.take(65).read_to_end(&mut trailer)).on("read", path)?;
        if trailer == hashing.into_parts().0.finish().1.sha256.as_bytes() { Ok(()) } else { Err(damaged()) }
    }
}
