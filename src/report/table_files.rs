//! The files of one table: its CSV, and those that `formats` asks for.

use std::path::Path;
use std::sync::Arc;

use super::folder::{Folder, OpenFile};
use super::formats::csv::{CsvRows, CsvSink, Formatted};
use super::formats::{EXTRA, Format};
use super::provenance::Provenance;
use super::sink::{Presented, Sink};
use crate::batch::Batch;
use crate::error::{IoContext, Result};

pub(super) struct CsvFile {
    sink: CsvSink,
    file: OpenFile,
}

impl CsvFile {
    pub(super) fn create(table: &Presented, folder: &Folder) -> Result<Self> {
        Ok(Self { sink: CsvSink::new(table), file: folder.create(&table.view.csv_file())? })
    }

    pub(super) fn formatter(&self) -> Arc<CsvRows> {
        self.sink.formatter()
    }

    pub(super) fn add(&mut self, batch: &Batch, text: &Formatted) -> Result<()> {
        let written = self.sink.add_formatted(batch, text, &mut self.file);
        written.on("write", Path::new(&self.file.name))
    }

    pub(super) fn close(mut self, provenance: &Provenance, folder: &mut Folder) -> Result<()> {
        self.sink.finish(provenance, &mut self.file)?;
        folder.close(self.file)
    }
}

pub(super) struct ExtraFiles<'a>(Vec<(Box<dyn Sink + 'a>, OpenFile)>);

impl<'a> ExtraFiles<'a> {
    /// Those of the table's formats that pass a test.
    pub(super) fn create(
        table: &Presented<'a>,
        test: fn(&Format) -> bool,
        folder: &Folder,
        scratch: &Path,
    ) -> Result<Self> {
        let view = table.view;
        let formats = EXTRA.iter().filter(|format| view.is_published && view.formats.contains(&format.name));
        let open = |format: &Format| {
            Ok(((format.open)(table, scratch)?, folder.create(&format!("{}.{}", view.name, format.extension))?))
        };
        formats.filter(|format| test(format)).map(open).collect::<Result<_>>().map(Self)
    }

    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        self.0.iter_mut().try_for_each(|(sink, file)| sink.add(batch, file))
    }

    pub(super) fn close(self, provenance: &Provenance, folder: &mut Folder) -> Result<()> {
        self.0.into_iter().try_for_each(|(mut sink, mut file)| {
            sink.finish(provenance, &mut file)?;
            folder.close(file)
        })
    }
}
