use std::io;
use std::path::Path;

use super::failure::{Error, Result};
use super::fault::Fault;

impl Error {
    pub(crate) fn io(action: &str, cause: &io::Error) -> Self {
        let fix = match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some disk space, and run again",
            io::ErrorKind::FileTooLarge => "raise the limit on file size, and run again",
            _ if is_out_of_file_handles(cause) => {
                "raise the limit on open files, as with `ulimit -n 1024`, and run again"
            }
            _ => "check the path, its permissions and the disk, and run again",
        };
        let mut error = Self::failed(Fault::new(format!("cannot {action}: {cause}"), fix));
        error.closed_pipe = cause.kind() == io::ErrorKind::BrokenPipe;
        error
    }
}

#[cfg(unix)]
fn is_out_of_file_handles(cause: &io::Error) -> bool {
    rustix::io::Errno::from_io_error(cause) == Some(rustix::io::Errno::MFILE)
}

#[cfg(not(unix))]
fn is_out_of_file_handles(_: &io::Error) -> bool {
    false
}

/// Names the action and the path in an I/O error.
pub(crate) trait IoContext<T> {
    fn doing(self, action: &str) -> Result<T>;
    fn on(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn doing(self, action: &str) -> Result<T> {
        self.map_err(|cause| Error::io(action, &cause))
    }

    fn on(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(&format!("{verb} {}", path.display()), &cause))
    }
}
