//! Gets the system's own error out of the spreadsheet libraries, which wrap it, print it or panic with it.

use std::io::{self, Write};

use rust_xlsxwriter::XlsxError;
use zip::result::ZipError;

use crate::error::{IoContext, Result};
use crate::guard::guarded;

pub(super) fn attempt<T>(work: impl FnOnce() -> Result<T, XlsxError>) -> Result<T> {
    let result = match guarded(work) {
        Ok(result) => result.map_err(cause_of),
        Err(panic) => Err(cause_in_panic(&panic)),
    };
    result.doing("write the workbook")
}

fn cause_of(error: XlsxError) -> io::Error {
    match error {
        XlsxError::IoError(cause) | XlsxError::TempFileError(_, cause) | XlsxError::ZipError(ZipError::Io(cause)) => {
            cause
        }
        other => io::Error::other(other.to_string()),
    }
}

/// When a sheet's temporary file cannot be written, the panic shows the error as `Os { code: 28, … }`.
fn cause_in_panic(message: &str) -> io::Error {
    let code = message.split_once("Os { code: ").and_then(|(_, rest)| rest.split(',').next()?.parse().ok());
    code.map_or_else(|| io::Error::other(message), io::Error::from_raw_os_error)
}

/// Passes bytes on until that fails, and keeps the error for later. A zip archive that meets an error
/// prints its own account of it when it is dropped.
pub(super) struct ErrorKept<W> {
    out: W,
    result: io::Result<()>,
}

impl<W: Write> ErrorKept<W> {
    /// Lets `work` write to `out`, and fails afterwards if any write did.
    pub(super) fn writing(out: W, work: impl FnOnce(&mut Self) -> Result<(), XlsxError>) -> Result<(), XlsxError> {
        let mut kept = Self { out, result: Ok(()) };
        work(&mut kept)?;
        kept.result?;
        Ok(kept.out.flush()?)
    }
}

impl<W: Write> Write for ErrorKept<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.result.is_ok() {
            self.result = self.out.write_all(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
