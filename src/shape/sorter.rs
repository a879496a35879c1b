//! Sorts any number of records in flat memory.
//!
//! A record is a key and a body, both bytes. SortedRecords are sorted in runs that fit in memory. The runs
//! wait in one temporary file, and are merged as they are read back. Equal keys keep their order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::error::{IoContext, Result};

const RUN_BYTES: usize = 16 << 20;

/// More runs than this are merged in several passes, since each takes a buffer.
const MOST_RUNS_AT_ONCE: usize = 128;
const READ_BUFFER_BYTES: usize = 64 << 10;

/// Where a record lies in the run that is being gathered.
struct HeldRecord {
    /// The key's first bytes, which settle most comparisons without a look at the record.
    prefix: u128,
    start: u32,
    key_len: u32,
    body_len: u32,
}

impl HeldRecord {
    fn key<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[self.start as usize..][..self.key_len as usize]
    }

    fn body<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[(self.start + self.key_len) as usize..][..self.body_len as usize]
    }
}

fn prefix(key: &[u8]) -> u128 {
    let (mut first, len) = ([0; 16], key.len().min(16));
    first[..len].copy_from_slice(&key[..len]);
    u128::from_be_bytes(first)
}

pub(crate) struct Sorter {
    scratch: PathBuf,
    run_bytes: usize,
    bytes: Vec<u8>,
    entries: Vec<HeldRecord>,
    spilled: Option<RunFile>,
}

impl Sorter {
    pub(crate) fn new(scratch: &Path) -> Self {
        Self::with_runs_of(RUN_BYTES, scratch)
    }

    fn with_runs_of(run_bytes: usize, scratch: &Path) -> Self {
        Self { scratch: scratch.to_owned(), run_bytes, bytes: Vec::new(), entries: Vec::new(), spilled: None }
    }

    pub(crate) fn add(&mut self, key: &[u8], body: &[u8]) -> Result<()> {
        let (start, key_len, body_len) = (self.bytes.len() as u32, key.len() as u32, body.len() as u32);
        self.entries.push(HeldRecord { prefix: prefix(key), start, key_len, body_len });
        self.bytes.extend_from_slice(key);
        self.bytes.extend_from_slice(body);
        if self.bytes.len() + self.entries.len() * size_of::<HeldRecord>() >= self.run_bytes {
            self.spill().doing("write a temporary file")?;
        }
        Ok(())
    }

    fn sort_run(&mut self) {
        let bytes = &self.bytes;
        self.entries.sort_by(|a, b| a.prefix.cmp(&b.prefix).then_with(|| a.key(bytes).cmp(b.key(bytes))));
    }

    fn spill(&mut self) -> io::Result<()> {
        self.sort_run();
        let file = match &mut self.spilled {
            Some(file) => file,
            none => none.insert(RunFile::new(&self.scratch)?),
        };
        for entry in self.entries.drain(..) {
            file.write(entry.key(&self.bytes), entry.body(&self.bytes))?;
        }
        file.end_run();
        self.bytes.clear();
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Sorted> {
        if self.spilled.is_none() {
            self.sort_run();
            return Ok(Sorted(SortedRecords::Held { bytes: self.bytes, entries: self.entries.into_iter() }));
        }
        self.spill().doing("write a temporary file")?;
        let spilled = self.spilled.expect("a run was just spilled");
        merge_all(spilled, &self.scratch)
            .map(|merge| Sorted(SortedRecords::Merged(merge)))
            .doing("sort in a temporary file")
    }
}

/// The records in the order of their keys.
pub(crate) struct Sorted(SortedRecords);

enum SortedRecords {
    Held { bytes: Vec<u8>, entries: std::vec::IntoIter<HeldRecord> },
    Merged(Merge),
}

impl Sorted {
    /// The next key and body.
    pub(crate) fn next_record(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        match &mut self.0 {
            SortedRecords::Held { bytes, entries } => {
                Ok(entries.next().map(|entry| (entry.key(bytes), entry.body(bytes))))
            }
            SortedRecords::Merged(merge) => merge.next_record().doing("read a temporary file"),
        }
    }
}

/// Sorted runs, one after another. Each record comes after the lengths of its key and its body.
struct RunFile {
    out: BufWriter<File>,
    written: u64,
    runs: Vec<Range<u64>>,
}

impl RunFile {
    fn new(scratch: &Path) -> io::Result<Self> {
        let out = BufWriter::with_capacity(READ_BUFFER_BYTES, tempfile::tempfile_in(scratch)?);
        Ok(Self { out, written: 0, runs: Vec::new() })
    }

    fn write(&mut self, key: &[u8], body: &[u8]) -> io::Result<()> {
        let lengths = [key, body].map(|bytes| (bytes.len() as u32).to_le_bytes());
        for bytes in [lengths.as_flattened(), key, body] {
            self.out.write_all(bytes)?;
            self.written += bytes.len() as u64;
        }
        Ok(())
    }

    fn end_run(&mut self) {
        self.runs.push(self.runs.last().map_or(0, |last| last.end)..self.written);
    }
}

fn merge_all(mut spilled: RunFile, scratch: &Path) -> io::Result<Merge> {
    loop {
        let file = Rc::new(spilled.out.into_inner()?);
        if spilled.runs.len() <= MOST_RUNS_AT_ONCE {
            return Merge::new(&file, &spilled.runs);
        }
        let mut longer = RunFile::new(scratch)?;
        for runs in spilled.runs.chunks(MOST_RUNS_AT_ONCE) {
            let mut merge = Merge::new(&file, runs)?;
            while let Some((key, body)) = merge.next_record()? {
                longer.write(key, body)?;
            }
            longer.end_run();
        }
        spilled = longer;
    }
}

/// A stretch of a file that other readers share.
struct FileRange {
    file: Rc<File>,
    left: Range<u64>,
}

impl Read for FileRange {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.file).seek(SeekFrom::Start(self.left.start))?;
        let len = (&*self.file).take(self.left.end - self.left.start).read(buffer)?;
        self.left.start += len as u64;
        Ok(len)
    }
}

/// A run's first record that has not been handed out. The order of the fields is the order of the records.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Head {
    prefix: u128,
    key: Vec<u8>,
    /// Among equal keys, the earlier run has the earlier record.
    run: usize,
    body: Vec<u8>,
}

impl Head {
    /// Moves on to the run's next record, and says whether there is one.
    fn advance(&mut self, run: &mut BufReader<FileRange>) -> io::Result<bool> {
        if run.buffer().is_empty() && run.get_ref().left.is_empty() {
            return Ok(false);
        }
        let mut lengths = [[0; 4]; 2];
        run.read_exact(lengths.as_flattened_mut())?;
        for (bytes, len) in [&mut self.key, &mut self.body].into_iter().zip(lengths) {
            bytes.resize(u32::from_le_bytes(len) as usize, 0);
            run.read_exact(bytes)?;
        }
        self.prefix = prefix(&self.key);
        Ok(true)
    }
}

struct Merge {
    runs: Vec<BufReader<FileRange>>,
    heads: BinaryHeap<Reverse<Head>>,
    /// The least head has been handed out already.
    has_begun: bool,
}

impl Merge {
    fn new(file: &Rc<File>, runs: &[Range<u64>]) -> io::Result<Self> {
        let mut merge = Self { runs: Vec::new(), heads: BinaryHeap::new(), has_begun: false };
        for (run, left) in runs.iter().cloned().enumerate() {
            let mut reader = BufReader::with_capacity(READ_BUFFER_BYTES, FileRange { file: Rc::clone(file), left });
            let mut head = Head { run, ..Head::default() };
            if head.advance(&mut reader)? {
                merge.heads.push(Reverse(head));
            }
            merge.runs.push(reader);
        }
        Ok(merge)
    }

    fn next_record(&mut self) -> io::Result<Option<(&[u8], &[u8])>> {
        if std::mem::replace(&mut self.has_begun, true)
            && let Some(mut least) = self.heads.peek_mut()
        {
            let run = &mut self.runs[least.0.run];
            if !least.0.advance(run)? {
                PeekMut::pop(least);
            }
        }
        Ok(self.heads.peek().map(|Reverse(head)| (&head.key[..], &head.body[..])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_come_out_in_stable_order_however_many_passes_it_takes() {
        let keys = (0..20_000_u32).map(|index| format!("a long shared prefix {}", index * 7919 % 613));
        let records: Vec<(Vec<u8>, Vec<u8>)> =
            keys.zip(0_u32..).map(|(key, index)| (key.into_bytes(), index.to_le_bytes().into())).collect();
        let mut expected = records.clone();
        expected.sort_by(|a, b| a.0.cmp(&b.0));

        // All in memory; one merge; and more runs than are merged at once.
        for run_bytes in [RUN_BYTES, 100_000, 1000] {
            let mut sorter = Sorter::with_runs_of(run_bytes, &std::env::temp_dir());
            records.iter().for_each(|(key, body)| sorter.add(key, body).unwrap());
            let (mut sorted, mut found) = (sorter.finish().unwrap(), Vec::new());
            while let Some((key, body)) = sorted.next_record().unwrap() {
                found.push((key.to_vec(), body.to_vec()));
            }
            assert!(found == expected, "with runs of {run_bytes} bytes");
        }
    }
}
