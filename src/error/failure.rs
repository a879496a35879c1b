use std::fmt;

use super::diagnostic::Diagnostic;

/// How many of a file's errors one run shows.
pub(crate) const MOST_DIAGNOSTICS: usize = 100;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The work failed: I/O, a missed expectation, drift. Exit status 1.
    Failed,
    /// The input or the call is wrong. Exit status 2.
    Input,
}

/// One or more diagnostics. Its `Display` is the text that the command prints.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) closed_pipe: bool,
}

impl Error {
    /// Whether the input was wrong or the work failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(diagnostic: impl Into<Diagnostic>) -> Self {
        Self::new(ErrorKind::Input, vec![diagnostic.into()])
    }

    pub(crate) fn failed(diagnostic: impl Into<Diagnostic>) -> Self {
        Self::new(ErrorKind::Failed, vec![diagnostic.into()])
    }

    pub(super) fn new(kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Self {
        Self { kind, diagnostics, closed_pipe: false }
    }

    pub(crate) fn blaming_input(self) -> Self {
        Self { kind: ErrorKind::Input, ..self }
    }

    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.closed_pipe
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown: Vec<String> = self.diagnostics.iter().map(Diagnostic::render).collect();
        if shown.len() >= MOST_DIAGNOSTICS {
            shown.push(format!("note: stopped after {MOST_DIAGNOSTICS} errors; there may be more"));
        }
        out.write_str(&shown.join("\n\n"))
    }
}

impl std::error::Error for Error {}
