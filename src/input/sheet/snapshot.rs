//! A private copy of a file, with the digest of exactly the bytes that were copied.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::digest::{Digest, Hashing};

/// The limit on a sheet's size, both on disk and unpacked.
pub(super) const MOST_BYTES: u64 = 1 << 30;

/// A larger copy goes to a temporary file.
const HELD_IN_MEMORY: usize = 1 << 20;

const COPY_ATTEMPTS: usize = 3;

#[derive(Clone)]
pub(super) struct Snapshot {
    bytes: Arc<Mutex<SpooledTempFile>>,
    pub(super) digest: Digest,
}

impl Snapshot {
    /// Copies again if the file was written to meanwhile, since that copy may mix two versions.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let version = |file: &File| file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()));
        for _ in 0..COPY_ATTEMPTS {
            let file = File::open(path)?;
            let before = version(&file)?;
            let mut copy = Hashing::new(SpooledTempFile::new(HELD_IN_MEMORY));
            io::copy(&mut BufReader::with_capacity(128 << 10, (&file).take(MOST_BYTES)), &mut copy)?;
            if version(&file)? == before {
                let (bytes, digest) = copy.finish();
                return Ok(Self { bytes: Arc::new(Mutex::new(bytes)), digest });
            }
        }
        Err(io::Error::other("it keeps changing while it is read"))
    }

    /// Reads the copy from its start. Readers do not disturb each other.
    pub(super) fn reader(&self) -> SnapshotReader {
        BufReader::new(Cursor { bytes: Arc::clone(&self.bytes), position: 0 })
    }
}

pub(super) type SnapshotReader = BufReader<Cursor>;

pub(super) struct Cursor {
    bytes: Arc<Mutex<SpooledTempFile>>,
    position: u64,
}

impl Cursor {
    fn at_position<T>(&mut self, work: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>) -> io::Result<T> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.seek(SeekFrom::Start(self.position))?;
        let result = work(&mut bytes)?;
        self.position = bytes.stream_position()?;
        Ok(result)
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.at_position(|bytes| bytes.read(buffer))
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.at_position(|bytes| bytes.seek(to))
    }
}
