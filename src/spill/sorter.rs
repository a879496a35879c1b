//! An external merge sort: any number of records in flat memory.
//!
//! A record is a key and a body, both bytes. Records are sorted in runs that fit in memory. The runs wait in
//! blocks of a temporary file, and are merged as they are read back. Equal keys keep their order.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Records, decode, encode};
use crate::error::Result;

const RUN_BYTES: usize = 16 << 20;
const BLOCK_BYTES: usize = 64 << 10;

/// More runs than this are merged in several passes, since each holds a block in memory.
const MOST_RUNS_AT_ONCE: usize = 128;

/// Where a record lies among some bytes.
#[derive(Default)]
struct Entry {
    /// The key's first bytes, which settle most comparisons without a look at the record.
    prefix: u128,
    start: u32,
    key_len: u32,
    body_len: u32,
}

impl Entry {
    fn new(start: usize, key: &[u8], body_len: usize) -> Self {
        let (mut first, len) = ([0; 16], key.len().min(16));
        first[..len].copy_from_slice(&key[..len]);
        let prefix = u128::from_be_bytes(first);
        Self { prefix, start: start as u32, key_len: key.len() as u32, body_len: body_len as u32 }
    }

    fn key<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[self.start as usize..][..self.key_len as usize]
    }

    fn record<'a>(&self, bytes: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        bytes[self.start as usize..self.end()].split_at(self.key_len as usize)
    }

    fn end(&self) -> usize {
        (self.start + self.key_len + self.body_len) as usize
    }
}

pub(crate) struct Sorter {
    scratch: PathBuf,
    run_bytes: usize,
    /// The run that is being gathered.
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    spilled: Runs,
}

impl Sorter {
    pub(crate) fn new(scratch: &Path) -> Self {
        Self::with_runs_of(RUN_BYTES, scratch)
    }

    fn with_runs_of(run_bytes: usize, scratch: &Path) -> Self {
        let spilled = Runs::new(scratch);
        Self { scratch: scratch.to_owned(), run_bytes, bytes: Vec::new(), entries: Vec::new(), spilled }
    }

    pub(crate) fn add(&mut self, key: &[u8], body: &[u8]) -> Result<()> {
        self.entries.push(Entry::new(self.bytes.len(), key, body.len()));
        self.bytes.extend_from_slice(key);
        self.bytes.extend_from_slice(body);
        let is_full = self.bytes.len() + self.entries.len() * size_of::<Entry>() >= self.run_bytes;
        if is_full { self.spill() } else { Ok(()) }
    }

    fn sort_run(&mut self) {
        let bytes = &self.bytes;
        self.entries.sort_by(|a, b| a.prefix.cmp(&b.prefix).then_with(|| a.key(bytes).cmp(b.key(bytes))));
    }

    fn spill(&mut self) -> Result<()> {
        self.sort_run();
        self.entries.drain(..).try_for_each(|entry| self.spilled.write(entry.record(&self.bytes)))?;
        self.bytes.clear();
        self.spilled.end_run()
    }

    pub(crate) fn finish(mut self) -> Result<Sorted> {
        if self.spilled.runs.is_empty() {
            self.sort_run();
            return Ok(Sorted(Source::Held(self.bytes, self.entries.into_iter())));
        }
        self.spill()?;
        let mut spilled = self.spilled;
        while spilled.runs.len() > MOST_RUNS_AT_ONCE {
            let mut longer = Runs::new(&self.scratch);
            for runs in spilled.runs.chunks(MOST_RUNS_AT_ONCE) {
                let mut merge = Merge::new(&spilled.blocks, runs)?;
                while let Some(record) = merge.next_record(&spilled.blocks)? {
                    longer.write(record)?;
                }
                longer.end_run()?;
            }
            spilled = longer;
        }
        let merge = Merge::new(&spilled.blocks, &spilled.runs)?;
        Ok(Sorted(Source::Merged(Box::new(spilled.blocks), merge)))
    }
}

/// The records in the order of their keys.
pub(crate) struct Sorted(Source);

enum Source {
    Held(Vec<u8>, std::vec::IntoIter<Entry>),
    Merged(Box<Records>, Merge),
}

impl Sorted {
    /// The next key and body.
    pub(crate) fn next_record(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        match &mut self.0 {
            Source::Held(bytes, entries) => Ok(entries.next().map(|entry| entry.record(bytes))),
            Source::Merged(blocks, merge) => merge.next_record(blocks),
        }
    }
}

/// Sorted runs, each a range of blocks. In a block, each record follows the lengths of its key and its body.
struct Runs {
    blocks: Records,
    open_block: Vec<u8>,
    runs: Vec<Range<u64>>,
}

impl Runs {
    fn new(scratch: &Path) -> Self {
        Self { blocks: Records::new(scratch), open_block: Vec::new(), runs: Vec::new() }
    }

    fn write(&mut self, (key, body): (&[u8], &[u8])) -> Result<()> {
        encode(&(key.len(), body.len()), &mut self.open_block);
        self.open_block.extend_from_slice(key);
        self.open_block.extend_from_slice(body);
        if self.open_block.len() >= BLOCK_BYTES { self.end_block() } else { Ok(()) }
    }

    fn end_block(&mut self) -> Result<()> {
        if !self.open_block.is_empty() {
            self.blocks.push(&self.open_block)?;
            self.open_block.clear();
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<()> {
        self.end_block()?;
        self.runs.push(self.runs.last().map_or(0, |last| last.end)..self.blocks.len());
        Ok(())
    }
}

/// A run that is being read, at its first record that has not been handed out.
struct Cursor {
    entry: Entry,
    block: Vec<u8>,
    later_blocks: Range<u64>,
}

impl Cursor {
    /// Moves on to the run's next record, and says whether there is one.
    fn advance(&mut self, blocks: &Records) -> Result<bool> {
        let mut start = self.entry.end();
        if start == self.block.len() {
            let Some(next) = self.later_blocks.next() else { return Ok(false) };
            (self.block, start) = (blocks.get(next)?, 0);
        }
        let mut rest = &self.block[start..];
        let (key_len, body_len): (usize, usize) = decode(&mut rest);
        self.entry = Entry::new(self.block.len() - rest.len(), &rest[..key_len], body_len);
        Ok(true)
    }
}

/// By key. Among equal keys, the earlier run has the earlier record.
impl Ord for Cursor {
    fn cmp(&self, other: &Self) -> Ordering {
        let run = |cursor: &Self| cursor.later_blocks.end;
        let by_prefix = self.entry.prefix.cmp(&other.entry.prefix);
        by_prefix
            .then_with(|| (self.entry.key(&self.block), run(self)).cmp(&(other.entry.key(&other.block), run(other))))
    }
}

impl PartialOrd for Cursor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cursor {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cursor {}

struct Merge {
    cursors: BinaryHeap<Reverse<Cursor>>,
    /// The least record has been handed out already.
    has_begun: bool,
}

impl Merge {
    fn new(blocks: &Records, runs: &[Range<u64>]) -> Result<Self> {
        let mut cursors = BinaryHeap::new();
        for run in runs {
            let mut cursor = Cursor { entry: Entry::default(), block: Vec::new(), later_blocks: run.clone() };
            if cursor.advance(blocks)? {
                cursors.push(Reverse(cursor));
            }
        }
        Ok(Self { cursors, has_begun: false })
    }

    fn next_record(&mut self, blocks: &Records) -> Result<Option<(&[u8], &[u8])>> {
        if std::mem::replace(&mut self.has_begun, true)
            && let Some(mut least) = self.cursors.peek_mut()
            && !least.0.advance(blocks)?
        {
            PeekMut::pop(least);
        }
        Ok(self.cursors.peek().map(|Reverse(cursor)| cursor.entry.record(&cursor.block)))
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
