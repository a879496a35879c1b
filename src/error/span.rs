use std::ops::Range;
use std::sync::Arc;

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
    pub(super) source: Arc<Source>,
    bytes: Range<usize>,
}

/// A span's first line, clipped around it.
pub(super) struct Excerpt {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) text: String,
    pub(super) marked: Range<usize>,
}

impl Span {
    /// Its first byte in its source.
    pub(crate) fn start(&self) -> usize {
        self.bytes.start
    }

    /// Some bytes of a text that this span gives. It stays whole if escapes make the two differ.
    pub(crate) fn part_of(&self, text: &str, bytes: Range<usize>) -> Self {
        let written = self.source.text.get(self.bytes.clone()).unwrap_or_default();
        let start = written.find(text).filter(|_| !text.is_empty()).map(|offset| self.bytes.start + offset);
        start.map_or_else(|| self.clone(), |start| self.source.span(start + bytes.start..start + bytes.end))
    }

    pub(super) fn holds(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && (self.bytes.start..=self.bytes.end).contains(&other.bytes.start)
    }

    pub(super) fn excerpt(&self) -> Excerpt {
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
