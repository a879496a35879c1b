//! Diagnostics: what went wrong, where, and how to put it right.
//!
//! A [`Fault`] is a cause and its fix. With a [`Span`] it becomes a [`Diagnostic`], and one or more of those make an
//! [`Error`]. [`Diagnostics`] gathers them, so that all of a file's errors come in one run.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// A message lists no more choices than this.
const MOST_CHOICES: usize = 60;

/// A cause and its fix, before it is known where the text came from.
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: String,
    pub fix: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into() }
    }

    /// A name that is none of `known`. The fix is the one that was likely meant, or else the list.
    pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let fix = match likely_meant(typed, &known) {
            Some(name) => format!("did you mean `{name}`?"),
            None if known.is_empty() => "there is none to choose from here; leave it out".to_owned(),
            None if known.len() > MOST_CHOICES => format!("the choices include {}", known[..MOST_CHOICES].join(", ")),
            None => format!("the choices are {}", known.join(", ")),
        };
        Self::new(format!("unknown {what} {}", quoted(typed)), printable(&fix))
    }
}

/// The nearest name, if it is near: a few slips of the keyboard away, or the same but for a word or an ending.
fn likely_meant<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let plain = |name: &str| name.chars().take(64).collect::<String>().to_lowercase().replace([' ', '-'], "_");
    let typed = plain(typed);
    let slips_if_near = |name: &str| {
        let name = plain(name);
        let slips = strsim::damerau_levenshtein(&typed, &name);
        let [shorter, longer] = if typed.len() < name.len() { [&typed, &name] } else { [&name, &typed] };
        let letters = shorter.chars().count();
        let is_part = letters >= 3 && (longer.starts_with(shorter) || longer.ends_with(&format!("_{shorter}")));
        (slips <= (letters + 1) / 4 || is_part).then_some(slips)
    };
    known
        .iter()
        .filter_map(|&name| Some((slips_if_near(name)?, name)))
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, name)| name)
}

/// Characters kept on each side of a fault when its line is long.
const CONTEXT_CHARS: usize = 45;

/// Text that was read: a file, a row of one, or an argument.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    pub first_line: usize,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, text: impl Into<String>, first_line: usize) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), first_line })
    }

    pub(crate) fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        Span { source: Arc::clone(self), bytes }
    }
}

/// A stretch of a [`Source`].
#[derive(Clone, Debug)]
pub struct Span {
    source: Arc<Source>,
    bytes: Range<usize>,
}

/// A span's first line, clipped around it.
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Span {
    /// Its first byte in its source.
    pub(crate) fn start(&self) -> usize {
        self.bytes.start
    }

    /// Some of its bytes, counted from its start.
    pub(crate) fn part(&self, bytes: Range<usize>) -> Self {
        self.source.span(self.bytes.start + bytes.start..self.bytes.start + bytes.end)
    }

    /// Some bytes of a text that this span gives. It stays whole if escapes make the two differ.
    pub(crate) fn part_of(&self, text: &str, bytes: Range<usize>) -> Self {
        let written = self.source.text.get(self.bytes.clone()).unwrap_or_default();
        let start = written.find(text).filter(|_| !text.is_empty());
        start.map_or_else(|| self.clone(), |start| self.part(start + bytes.start..start + bytes.end))
    }

    fn holds(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && (self.bytes.start..=self.bytes.end).contains(&other.bytes.start)
    }

    fn excerpt(&self) -> Excerpt {
        let text = &self.source.text;
        let boundary = |byte: usize| (0..=byte.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(self.bytes.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = boundary(self.bytes.end).clamp(start, line_end);

        let before: Vec<char> = text[line_start..start].chars().collect();
        let cut = before.len().saturating_sub(CONTEXT_CHARS);
        let mut shown = String::from(if cut > 0 { "…" } else { "" });
        shown.extend(&before[cut..]);
        let marked_from = shown.len();
        shown.extend(text[start..end].chars().take(CONTEXT_CHARS));
        let marked = marked_from..shown.len();
        let mut rest = text[start + marked.len()..line_end].chars();
        shown.extend(rest.by_ref().take(CONTEXT_CHARS));
        shown.extend(rest.next().map(|_| '…'));
        let line = self.source.first_line + text[..start].matches('\n').count();
        Excerpt { line, column: before.len() + 1, text: shown, marked }
    }
}

/// A [`Fault`], and its place if it has one.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    fault: Fault,
    span: Option<Span>,
}

impl Fault {
    pub fn at(self, span: &Span) -> Diagnostic {
        Diagnostic { fault: self, span: Some(span.clone()) }
    }
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        Self { fault, span: None }
    }
}

impl Diagnostic {
    fn render(&self) -> String {
        let title = Group::with_title(Level::ERROR.primary_title(printable(&self.fault.cause)));
        let with_fix = |group: Group| {
            Renderer::plain().term_width(400).render(&[group.element(Level::HELP.message(&self.fault.fix))])
        };
        let Some(span) = &self.span else { return with_fix(title) };
        let Excerpt { line, column, text, marked } = span.excerpt();
        let clipped_column = text[..marked.start].chars().count() + 1;
        let snippet = Snippet::source(text).path(printable(&span.source.name)).line_start(line);
        // The renderer counts columns in the clipped line that it is given.
        with_fix(title.element(snippet.annotation(AnnotationKind::Primary.span(marked)))).replacen(
            &format!(":{line}:{clipped_column}\n"),
            &format!(":{line}:{column}\n"),
            1,
        )
    }
}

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
    diagnostics: Vec<Diagnostic>,
    closed_pipe: bool,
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

    fn new(kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Self {
        Self { kind, diagnostics, closed_pipe: false }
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
        out.write_str(&printable_lines(&shown.join("\n\n")))
    }
}

impl std::error::Error for Error {}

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

    /// Where those found so far stand.
    pub(crate) fn spans(&self) -> impl Iterator<Item = &Span> {
        self.found.iter().filter_map(|diagnostic| diagnostic.span.as_ref())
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

/// One line that is safe on a terminal. Every message passes through here, since any may hold a user's text, and a
/// control character in that could move the cursor, forge a line or turn the rest of one round.
pub(crate) fn printable(line: &str) -> String {
    let shown = |c: char| match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    line.chars().map(shown).collect()
}

/// The same, for a message that is laid out in lines.
pub(crate) fn printable_lines(message: &str) -> String {
    message.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// A user's text in backquotes, shortened and kept to one line.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = printable(&text.chars().take(60).collect::<String>());
    if text.chars().nth(60).is_some() {
        shown.push('…');
    }
    format!("`{shown}`")
}

/// A count with its thousands marked, for messages.
pub(crate) fn with_commas(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let mut marked = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            marked.push(',');
        }
        marked.push(digit);
    }
    marked
}

/// A count and its noun: `1 row`, `1,200 rows`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", with_commas(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::likely_meant;

    #[test]
    fn only_a_near_name_is_suggested() {
        let known = ["surrender", "shoes", "decks", "house_edge", "p", "blackjack_pays", "title"];
        let near = [("surender", "surrender"), ("Deck", "decks"), ("edge", "house_edge"), ("titel", "title")];
        for (typed, meant) in near {
            assert_eq!(likely_meant(typed, &known), Some(meant));
        }
        for typed in ["insurance", "sort", "x", "", "players"] {
            assert_eq!(likely_meant(typed, &known), None, "{typed}");
        }
    }
}
