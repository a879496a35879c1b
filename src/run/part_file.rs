//! The format of a part: one shard's results for one report.
//!
//! A part is a line `oddsmith part 1`, a line of JSON, each table's records, and last the SHA-256
//! of all that in hexadecimal. Each record follows its length in four bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::shard::Shard;
use crate::digest::Hashing;
use crate::error::{Error, Fault, IoContext, Result};

const FIRST_LINE: &str = "oddsmith part 1\n";
const LONGEST_HEADER: u64 = 4 << 20;
const HASH_LEN: u64 = 64;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PartHeader {
    pub(super) version: String,
    pub(super) report: String,
    pub(super) fingerprint: String,
    pub(super) shard: Shard,
    /// The positions of its points in each table.
    pub(super) work: Vec<Range<u64>>,
    /// It continues a sweep that 0.1.0 began, whose own parts may all be replaced in time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) cut_as_released: bool,
}

impl PartHeader {
    /// Reads up to the first record.
    fn read(input: &mut impl BufRead) -> Option<Self> {
        let mut first = [0; FIRST_LINE.len()];
        input.read_exact(&mut first).ok().filter(|()| first == FIRST_LINE.as_bytes())?;
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok()?;
        serde_json::from_slice(&line).ok().filter(|header: &Self| header.shard.is_valid())
    }

    pub(super) fn of_file(path: &Path) -> Option<Self> {
        Self::read(&mut BufReader::new(File::open(path).ok()?))
    }

    fn to_bytes(&self) -> Vec<u8> {
        format!("{FIRST_LINE}{}\n", serde_json::to_string(self).expect("a header is plain data")).into_bytes()
    }
}

pub(super) fn refusal(path: &Path, cause: &str) -> Error {
    Error::failed(Fault::new(
        format!("the part {} {cause}", path.display()),
        "delete it, and build that shard again with this scenario and this program",
    ))
}

/// Writes a whole part into an empty file. `write_records` is given the place for the records.
pub(super) fn write(
    (file, path): (&File, &Path),
    header: &PartHeader,
    write_records: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut hashing = Hashing::new(BufWriter::new(file));
    hashing.write_all(&header.to_bytes()).on("write", path)?;
    write_records(&mut hashing)?;
    let (mut out, digest) = hashing.finish();
    out.write_all(digest.sha256.as_bytes()).and_then(|()| out.flush()).and_then(|()| file.sync_all()).on("write", path)
}

/// Hands over each record with the index of its table, if `accept` passes the header. The records
/// can be trusted only if this succeeds.
pub(super) fn read(
    path: &Path,
    accept: impl FnOnce(&PartHeader) -> Result<()>,
    mut keep: impl FnMut(usize, &[u8]) -> Result<()>,
) -> Result<()> {
    let damaged = || refusal(path, "is cut off or damaged");
    let file = File::open(path).on("read", path)?;
    let size = file.metadata().on("read", path)?.len();
    let mut input = BufReader::with_capacity(128 << 10, file);
    let header = PartHeader::read(&mut input).ok_or_else(damaged)?;
    accept(&header)?;

    let (mut hashing, mut record) = (BufWriter::new(Hashing::new(io::sink())), Vec::new());
    hashing.write_all(&header.to_bytes()).on("read", path)?;
    for (table, work) in header.work.into_iter().enumerate() {
        for _ in work {
            let len = read_record(&mut input, size, &mut record).ok_or_else(damaged)?;
            hashing.write_all(&len).and_then(|()| hashing.write_all(&record)).on("read", path)?;
            keep(table, &record)?;
        }
    }
    // One more byte is asked for, to notice anything after the hash.
    let mut hash = Vec::new();
    hashing.flush().and_then(|()| input.take(HASH_LEN + 1).read_to_end(&mut hash)).on("read", path)?;
    let (_, digest) = hashing.into_parts().0.finish();
    if hash == digest.sha256.as_bytes() { Ok(()) } else { Err(damaged()) }
}

/// Gives the bytes of the record's length. A damaged one must not ask for more memory than the file's size.
#[inline]
fn read_record(input: &mut impl Read, file_size: u64, record: &mut Vec<u8>) -> Option<[u8; 4]> {
    let mut len_bytes = [0; 4];
    input.read_exact(&mut len_bytes).ok()?;
    let len = Some(u32::from_le_bytes(len_bytes)).filter(|&len| u64::from(len) <= file_size)?;
    record.resize(len as usize, 0);
    input.read_exact(record).ok().map(|()| len_bytes)
}
