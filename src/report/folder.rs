//! Writes a report's files, and remembers their hashes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::digest::{Digest, Hashing};
use crate::error::{IoContext, Result};

pub(super) struct Folder {
    path: PathBuf,
    pub files: BTreeMap<String, Digest>,
}

pub(super) struct OpenFile {
    pub name: String,
    out: BufWriter<Hashing<File>>,
}

impl OpenFile {
    pub(super) fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).on("write", Path::new(&self.name))
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Folder {
    pub(super) fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), files: BTreeMap::new() }
    }

    pub(super) fn create(&self, name: &str) -> Result<OpenFile> {
        let file = File::create_new(self.path.join(name)).on("create", Path::new(name))?;
        Ok(OpenFile { name: name.to_owned(), out: BufWriter::new(Hashing::new(file)) })
    }

    pub(super) fn close(&mut self, OpenFile { name, out }: OpenFile) -> Result<()> {
        let hashing = out.into_inner().map_err(io::IntoInnerError::into_error).on("write", Path::new(&name))?;
        self.files.insert(name, hashing.finish().1);
        Ok(())
    }

    pub(super) fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(name)?;
        file.put(bytes)?;
        self.close(file)
    }
}

/// A file's name as a relative link.
pub(super) fn link(name: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(name, ESCAPED).to_string()
}
