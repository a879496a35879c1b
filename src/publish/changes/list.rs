//! The CSV that `--changes` prints.

use std::io::{self, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use super::compare::{Change, compare};
use super::package::table_pairs;
use crate::error::{IoContext, Result};
use crate::publish::manifest::{self, Manifest, holds};

const HEADER: &[u8] = b"report,table,change,row,column,old,new\n";

/// A short list never touches the disk.
const HELD_IN_MEMORY: usize = 256 << 10;

/// The changes of all the reports of one run. If there is none, not even the header is printed.
pub(crate) struct ChangeList<'a> {
    out: &'a mut dyn Write,
    has_header: bool,
}

/// One report's lines. They wait, since a report that is not published has changed nothing.
pub(crate) struct PendingChanges(SpooledTempFile);

impl<'a> ChangeList<'a> {
    pub(crate) fn new(out: &'a mut dyn Write) -> Self {
        Self { out, has_header: false }
    }

    /// Compares the report in `live` with the one in `fresh`, which `manifest` describes.
    pub(crate) fn find(live: &Path, fresh: &Path, manifest: &Manifest, scratch: &Path) -> Result<PendingChanges> {
        let mut lines = csv::Writer::from_writer(SpooledTempFile::new_in(HELD_IN_MEMORY, scratch));
        let report = live.file_name().unwrap_or_default().as_encoded_bytes();
        let was_built = [manifest::FILE, manifest::DATA_PACKAGE].iter().any(|file| live.join(file).exists());
        let pairs = if was_built { table_pairs(live, fresh) } else { Vec::new() };
        for tables in &pairs {
            let digest = manifest.files.get(&tables.file_name);
            if digest.is_some_and(|digest| holds(&live.join(&tables.file_name), digest)) {
                continue;
            }
            let table = tables.file_name.strip_suffix(".csv").unwrap_or(&tables.file_name).as_bytes();
            compare(tables, scratch, &mut |change| {
                let fields = [report, table].into_iter().chain(fields_of(&change));
                lines.write_record(fields).map_err(cause_of).doing("write a temporary file")
            })?;
        }
        let lines = lines.into_inner().map_err(|error| error.into_error());
        lines.map(PendingChanges).doing("write a temporary file")
    }

    pub(crate) fn print(&mut self, PendingChanges(mut lines): PendingChanges) -> Result<()> {
        let mut copy = || {
            if lines.stream_position()? == 0 {
                return Ok(());
            }
            if !std::mem::replace(&mut self.has_header, true) {
                self.out.write_all(HEADER)?;
            }
            lines.rewind()?;
            io::copy(&mut lines, self.out)?;
            self.out.flush()
        };
        copy().doing("write the changes")
    }
}

fn fields_of<'a>(change: &Change<'a>) -> [&'a [u8]; 5] {
    match *change {
        Change::Added(row) => [b"added", row.as_bytes(), b"", b"", b""],
        Change::Removed(row) => [b"removed", row.as_bytes(), b"", b"", b""],
        Change::Changed { row, column, old, new } => [b"changed", row.as_bytes(), column.as_bytes(), old, new],
    }
}

/// The system's own error, whose kind picks the advice.
fn cause_of(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}
