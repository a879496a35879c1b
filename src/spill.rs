//! Numbered records of bytes in a temporary file: written once in order, then read in any order.
//! Validated cases and computed results both wait here, so that neither grows in memory.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::error::{IoContext, Result};

/// Small tables never touch the disk.
const HELD_IN_MEMORY: usize = 256 << 10;

pub(crate) struct RecordWriter {
    data: BufWriter<SpooledTempFile>,
    /// Where each record starts, and where the last one ends.
    bounds: BufWriter<SpooledTempFile>,
    written: u64,
    count: u64,
}

impl RecordWriter {
    pub(crate) fn new(scratch: &Path) -> Self {
        let file = || BufWriter::with_capacity(64 << 10, SpooledTempFile::new_in(HELD_IN_MEMORY, scratch));
        Self { data: file(), bounds: file(), written: 0, count: 0 }
    }

    pub(crate) fn push(&mut self, record: &[u8]) -> Result<()> {
        let start = self.written.to_le_bytes();
        self.written += record.len() as u64;
        self.count += 1;
        self.bounds.write_all(&start).and_then(|()| self.data.write_all(record)).doing("write a temporary file")
    }

    pub(crate) fn finish(mut self) -> Result<Records> {
        let mut files = || -> io::Result<()> {
            self.bounds.write_all(&self.written.to_le_bytes())?;
            self.bounds.flush()?;
            self.data.flush()
        };
        files().doing("write a temporary file")?;
        Ok(Records { files: Mutex::new((self.data.into_parts().0, self.bounds.into_parts().0)), count: self.count })
    }
}

pub(crate) struct Records {
    files: Mutex<(SpooledTempFile, SpooledTempFile)>,
    count: u64,
}

impl Records {
    pub(crate) fn len(&self) -> u64 {
        self.count
    }

    /// Reads neighbouring records in one go.
    pub(crate) fn read(&self, range: Range<u64>) -> Result<RecordRange> {
        let (data, bounds) = &mut *self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let bounds = read_at(bounds, 8 * range.start..8 * (range.end + 1))?;
        let bounds: Vec<u64> = bounds.as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes)).collect();
        Ok(RecordRange { bytes: read_at(data, bounds[0]..bounds[bounds.len() - 1])?, bounds })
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

fn read_at(file: &mut SpooledTempFile, range: Range<u64>) -> Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start)).and_then(|_| file.read_exact(&mut bytes)).doing("read a temporary file")?;
    Ok(bytes)
}
