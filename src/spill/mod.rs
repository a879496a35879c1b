//! Where data waits that could outgrow memory: validated cases, computed results, rows to sort or to lay out.
//!
//! | store | gives its contents back |
//! |---|---|
//! | [`Records`] | by number, in any order |
//! | [`Buckets`] | bucket by bucket, in the order that they came |
//! | [`Sorter`] | in the order of their keys |
//!
//! A value becomes bytes by [`encode`], in postcard's format. The bytes never outlive the process that wrote them.

mod sorter;

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub(crate) use sorter::{Sorted, Sorter};
use tempfile::SpooledTempFile;

use crate::error::{IoContext, Result};

/// Small tables never touch the disk.
const HELD_IN_MEMORY: usize = 256 << 10;

/// Past this many bytes in all, [`Buckets`] go to the file.
const HELD_IN_BUCKETS: usize = 4 << 20;

/// Appends a value's bytes.
pub(crate) fn encode(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    postcard::to_io(value, out).expect("our values have known lengths, and a vector takes them all");
}

/// Appends bytes that [`decode`] gives back as a `&[u8]`. [`encode`] would write the same, but one byte at a time.
pub(crate) fn encode_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    encode(&bytes.len(), out);
    out.extend_from_slice(bytes);
}

/// Takes a value off the front of `bytes`. It must be of the type that was encoded there.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> T {
    let (value, rest) = postcard::take_from_bytes(bytes).expect("the value is as it was written");
    *bytes = rest;
    value
}

/// A temporary file that grows at its end, and is read anywhere.
struct Log {
    file: BufWriter<SpooledTempFile>,
    is_at_end: bool,
}

impl Log {
    fn new(scratch: &Path) -> Self {
        let file = BufWriter::with_capacity(64 << 10, SpooledTempFile::new_in(HELD_IN_MEMORY, scratch));
        Self { file, is_at_end: true }
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_at_end, true) {
            self.file.seek(SeekFrom::End(0))?;
        }
        self.file.write_all(bytes)
    }

    fn read(&mut self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.is_at_end = false;
        // Seeking also writes out what is in the buffer.
        self.file.seek(SeekFrom::Start(range.start))?;
        self.file.get_mut().read_exact(&mut bytes).map(|()| bytes)
    }
}

/// Records of bytes, numbered from 0 as they are pushed. Any thread may read them.
pub(crate) struct Records {
    /// The records, and where each of them ends.
    logs: Mutex<(Log, Log)>,
    bytes: u64,
    count: u64,
}

impl Records {
    pub(crate) fn new(scratch: &Path) -> Self {
        Self { logs: Mutex::new((Log::new(scratch), Log::new(scratch))), bytes: 0, count: 0 }
    }

    pub(crate) fn len(&self) -> u64 {
        self.count
    }

    pub(crate) fn push(&mut self, record: &[u8]) -> Result<()> {
        self.append(record).doing("write a temporary file")
    }

    /// Reads neighbouring records in one go.
    pub(crate) fn read(&self, numbers: Range<u64>) -> Result<RecordRange> {
        self.fetch(numbers).doing("read a temporary file")
    }

    pub(crate) fn get(&self, number: u64) -> Result<Vec<u8>> {
        Ok(self.read(number..number + 1)?.bytes)
    }

    fn append(&mut self, record: &[u8]) -> io::Result<()> {
        let (data, ends) = self.logs.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.bytes += record.len() as u64;
        self.count += 1;
        data.append(record)?;
        ends.append(&self.bytes.to_le_bytes())
    }

    fn fetch(&self, numbers: Range<u64>) -> io::Result<RecordRange> {
        let (data, ends) = &mut *self.logs.lock().unwrap_or_else(PoisonError::into_inner);
        // A record starts where the one before it ends.
        let mut bounds = Vec::from_iter((numbers.start == 0).then_some(0));
        let ends = ends.read(8 * numbers.start.saturating_sub(1)..8 * numbers.end)?;
        bounds.extend(ends.as_chunks().0.iter().map(|end| u64::from_le_bytes(*end)));
        Ok(RecordRange { bytes: data.read(bounds[0]..bounds[bounds.len() - 1])?, bounds })
    }
}

/// Neighbouring records.
pub(crate) struct RecordRange {
    bytes: Vec<u8>,
    bounds: Vec<u64>,
}

impl RecordRange {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let offset = |bound: u64| (bound - self.bounds[0]) as usize;
        self.bounds.windows(2).map(move |pair| &self.bytes[offset(pair[0])..offset(pair[1])])
    }
}

/// Values filed under numbers from 0, which may come in any order.
pub(crate) struct Buckets {
    blocks: Records,
    buckets: Vec<Bucket>,
    held_bytes: usize,
}

/// Its older values are in blocks of the file, and its newest in memory.
#[derive(Default)]
struct Bucket {
    blocks: Vec<u64>,
    held: Vec<u8>,
}

impl Buckets {
    pub(crate) fn new(scratch: &Path) -> Self {
        Self { blocks: Records::new(scratch), buckets: Vec::new(), held_bytes: 0 }
    }

    /// One more than the highest bucket that has a value.
    pub(crate) fn len(&self) -> usize {
        self.buckets.len()
    }

    pub(crate) fn push(&mut self, bucket: usize, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
        self.buckets.resize_with(self.len().max(bucket + 1), Bucket::default);
        let held = &mut self.buckets[bucket].held;
        let bytes_before = held.len();
        encode(value, held);
        self.held_bytes += held.len() - bytes_before;
        if self.held_bytes > HELD_IN_BUCKETS {
            for bucket in self.buckets.iter_mut().filter(|bucket| !bucket.held.is_empty()) {
                bucket.blocks.push(self.blocks.len());
                self.blocks.append(&std::mem::take(&mut bucket.held))?;
            }
            self.held_bytes = 0;
        }
        Ok(())
    }

    /// Visits a bucket's values.
    pub(crate) fn each<T: DeserializeOwned>(
        &self,
        bucket: usize,
        mut visit: impl FnMut(T) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(Bucket { blocks, held }) = self.buckets.get(bucket) else { return Ok(()) };
        let mut visit_all = |mut bytes: &[u8]| {
            while !bytes.is_empty() {
                visit(decode(&mut bytes))?;
            }
            Ok(())
        };
        blocks.iter().try_for_each(|&block| visit_all(&self.blocks.fetch(block..block + 1)?.bytes))?;
        visit_all(held)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use num_rational::BigRational;

    use super::*;
    use crate::value::{Number, Value, Weights};

    #[test]
    fn every_kind_of_value_comes_back_as_it_was() {
        let long = Number::from("-123456789012345678901234567890/11".parse::<BigRational>().unwrap());
        let weights = Weights::new(vec![Number::fraction(1, 3), Number::whole(0), Number::whole(2)]).unwrap();
        let values = vec![
            Value::Empty,
            Value::Number(Number::fraction(-2, 3)),
            Value::Number(long),
            Value::Infinite,
            Value::Flag(true),
            Value::Word(1, "hit"),
            Value::Word(0, "hit"),
            Value::Word(1, "stand"),
            Value::Weights(Arc::new(weights)),
            Value::Text("é\0".into()),
            Value::Real((-0.1_f64).to_bits()),
        ];
        let mut bytes = Vec::new();
        encode(&values, &mut bytes);
        encode_bytes(&[255; 300], &mut bytes);
        let mut rest = &bytes[..];
        assert_eq!(decode::<Vec<Value>>(&mut rest), values);
        assert_eq!(decode::<&[u8]>(&mut rest), [255; 300]);
        assert!(rest.is_empty());
    }

    #[test]
    fn records_can_be_read_between_pushes_in_memory_and_on_disk() {
        let record = |number: u64| vec![number as u8; number as usize % 700];
        let mut records = Records::new(&std::env::temp_dir());
        for number in 0..3000 {
            records.push(&record(number)).unwrap();
            assert_eq!(records.get(number / 2).unwrap(), record(number / 2));
        }
        for range in [0..0, 0..3000, 699..702, 3000..3000] {
            assert!(records.read(range.clone()).unwrap().iter().eq(range.map(record)));
        }
    }

    #[test]
    fn interleaved_buckets_come_back_whole_and_in_order_from_the_file() {
        let value = |number: usize| (number, "é".repeat(number % 900));
        let mut buckets = Buckets::new(&std::env::temp_dir());
        (0..12_000).for_each(|number| buckets.push(number % 7, &value(number)).unwrap());
        assert_eq!(buckets.buckets[0].blocks.len(), 2);
        for bucket in 0..7 {
            let mut expected = (bucket..12_000).step_by(7).map(value);
            let check = |found: (usize, String)| {
                assert_eq!(Some(found), expected.next());
                Ok(())
            };
            buckets.each(bucket, check).unwrap();
            assert_eq!(expected.next(), None);
        }
    }
}
