use std::io::{self, Read, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use super::codec::RowCodec;
use crate::batch::Batch;
use crate::error::{IoContext, Result};

/// Small tables never touch the disk.
const HELD_IN_MEMORY: usize = 256 << 10;

/// Rows are written and read back in pieces of about this size, however long their texts are.
const PIECE_BYTES: usize = 1 << 20;

/// Rows that wait in a temporary file, to be read again in the same order, as often as needed.
pub(crate) struct Spool {
    file: SpooledTempFile,
    codec: Option<RowCodec>,
    pieces: u64,
    rows: u64,
}

impl Spool {
    pub(crate) fn new(scratch: &Path) -> Self {
        Self { file: SpooledTempFile::new_in(HELD_IN_MEMORY, scratch), codec: None, pieces: 0, rows: 0 }
    }

    pub(crate) fn rows(&self) -> u64 {
        self.rows
    }

    /// Adds rows. All of them must be added before any is read.
    pub(crate) fn add(&mut self, batch: &Batch) -> Result<()> {
        let codec = self.codec.get_or_insert_with(|| RowCodec::of_all_fields(batch));
        let (mut piece, mut rows_in_piece) = (Vec::new(), 0_u64);
        for row in 0..batch.len {
            codec.encode(batch, row, &mut piece);
            rows_in_piece += 1;
            if piece.len() >= PIECE_BYTES || row + 1 == batch.len {
                let sizes = [rows_in_piece, piece.len() as u64].map(u64::to_le_bytes);
                let written = self.file.write_all(sizes.as_flattened()).and_then(|()| self.file.write_all(&piece));
                written.doing("write a temporary file")?;
                self.pieces += 1;
                rows_in_piece = 0;
                piece.clear();
            }
        }
        self.rows += batch.len as u64;
        Ok(())
    }

    /// The rows from the start.
    pub(crate) fn batches(&mut self) -> impl Iterator<Item = Result<Batch>> + Send {
        let Self { file, codec, pieces, .. } = self;
        (0..*pieces).map(move |piece| {
            let codec = codec.as_ref().expect("a piece was written, so there is a codec");
            let start = if piece == 0 { file.rewind() } else { Ok(()) };
            start.and_then(|()| read_piece(file, codec)).doing("read a temporary file")
        })
    }
}

fn read_piece(file: &mut SpooledTempFile, codec: &RowCodec) -> io::Result<Batch> {
    let mut sizes = [[0; 8]; 2];
    file.read_exact(sizes.as_flattened_mut())?;
    let [rows, len] = sizes.map(u64::from_le_bytes);
    let mut piece = vec![0; len as usize];
    file.read_exact(&mut piece)?;
    let (mut batch, mut rest) = (codec.batch(), &piece[..]);
    for _ in 0..rows {
        codec.decode(&mut rest, &mut batch);
    }
    Ok(batch)
}
