use super::diagnostic::Diagnostic;
use super::failure::{Error, ErrorKind, MOST_DIAGNOSTICS, Result};
use super::span::Span;

/// Gathers a file's errors, so that they all come in one run.
#[derive(Default)]
pub(crate) struct Diagnostics {
    found: Vec<Diagnostic>,
    kind: Option<ErrorKind>,
    count: usize,
    muted: Vec<Span>,
}

impl Diagnostics {
    /// Adds a fault of the input.
    pub(crate) fn push(&mut self, diagnostic: impl Into<Diagnostic>) {
        self.absorb(Error::input(diagnostic));
    }

    pub(crate) fn absorb(&mut self, error: Error) {
        self.kind = self.kind.max(Some(error.kind()));
        self.count += error.diagnostics.len();
        let room = MOST_DIAGNOSTICS - self.found.len();
        let is_heard = |found: &Diagnostic| {
            !self.muted.iter().any(|muted| found.span.as_ref().is_some_and(|span| muted.holds(span)))
        };
        self.found.extend(error.diagnostics.into_iter().filter(is_heard).take(room));
    }

    /// Hides later errors within a span, which could only be echoes of the one it has.
    pub(crate) fn mute(&mut self, span: Span) {
        self.muted.push(span);
    }

    /// The value, or `None` with its fault recorded.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// The value, or `None` with its errors recorded.
    pub(crate) fn attempt<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.absorb(error)).ok()
    }

    /// How many were found so far, shown or not.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn is_full(&self) -> bool {
        self.found.len() >= MOST_DIAGNOSTICS
    }

    /// The errors in the order of their lines, if there are any.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.found.sort_by_cached_key(|diagnostic| {
            diagnostic.span.as_ref().map(|span| (span.source.name.clone(), span.source.first_line, span.start()))
        });
        self.kind.map_or(Ok(()), |kind| Err(Error::new(kind, self.found)))
    }
}
