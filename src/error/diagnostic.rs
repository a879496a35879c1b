use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::fault::Fault;
use super::span::{Excerpt, Span};

/// A [`Fault`], and its place if it has one.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    fault: Fault,
    pub(super) span: Option<Span>,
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
    pub(super) fn render(&self) -> String {
        let title = Group::with_title(Level::ERROR.primary_title(&self.fault.cause));
        let with_fix = |group: Group| {
            Renderer::plain().term_width(400).render(&[group.element(Level::HELP.message(&self.fault.fix))])
        };
        let Some(span) = &self.span else { return with_fix(title) };
        let Excerpt { line, column, text, marked } = span.excerpt();
        let clipped_column = text[..marked.start].chars().count() + 1;
        let snippet = Snippet::source(text).path(&span.source.name).line_start(line);
        // The renderer counts columns in the clipped line that it is given.
        with_fix(title.element(snippet.annotation(AnnotationKind::Primary.span(marked)))).replacen(
            &format!(":{line}:{clipped_column}\n"),
            &format!(":{line}:{column}\n"),
            1,
        )
    }
}
