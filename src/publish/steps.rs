//! Every file operation of a swap passes through here, so that a test can stop or fail each one.

use std::io;
use std::sync::OnceLock;

/// Called with each step's name before it. An error stands in for the step's own.
pub static BEFORE_STEP: OnceLock<fn(&str) -> io::Result<()>> = OnceLock::new();

pub(super) fn step<T>(name: &str, operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    BEFORE_STEP.get().map_or(Ok(()), |before| before(name))?;
    operation()
}
