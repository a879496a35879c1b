//! Tells a note under the table from a case that leaves every parameter at its default.

use std::ops::ControlFlow;

use super::header::CasesHeader;
use crate::declare::Origin;
use crate::error::Result;
use crate::input::sheet::{SheetReader, SheetRow};

/// Is shown the rows below the header, in order.
pub(super) struct NoteFinder<'a> {
    header: &'a CasesHeader<'a>,
    is_text: bool,
    /// An empty row has come since the last row that gave a parameter.
    is_after_gap: bool,
    /// The line of the last such row in the whole sheet, once it had to be looked for.
    last_case: Option<Option<usize>>,
}

/// What a row below the header looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowKind {
    Case,
    /// It gives no parameter, and might be a heading.
    Defaults,
    Note,
}

impl<'a> NoteFinder<'a> {
    pub(super) fn new(header: &'a CasesHeader, is_text: bool) -> Self {
        Self { header, is_text, is_after_gap: false, last_case: None }
    }

    /// `reopen` gives a second reader, to look ahead with. Most files never need one.
    pub(super) fn kind_of(&mut self, row: &SheetRow, reopen: impl FnOnce() -> Result<SheetReader>) -> Result<RowKind> {
        if !self.header.has_parameter() || self.gives_parameter(row) {
            self.is_after_gap = false;
            return Ok(RowKind::Case);
        }
        self.is_after_gap |= row.follows_empty_row;
        let is_set_apart = self.is_after_gap || (self.is_text && row.len() < self.header.row.len());
        if is_set_apart && self.last_case(reopen)?.is_some_and(|last| last < row.line) {
            return Ok(RowKind::Note);
        }
        // Prose under a parameter that is no note is a wrong value.
        Ok(if self.header.parameter_cells(row).next().is_some() { RowKind::Case } else { RowKind::Defaults })
    }

    /// A note starts in the first column, and that may be a parameter's. Prose alone in its row gives none.
    fn gives_parameter(&self, row: &SheetRow) -> bool {
        let Some((column, text)) = self.header.parameter_cells(row).next() else { return false };
        let is_prose = || {
            let has_words = text.contains(char::is_whitespace) && !text.starts_with(|c: char| c.is_ascii_digit());
            let is_value = || column.parameter().is_some_and(|parameter| parameter.read(text, Origin::Sheet).is_ok());
            (has_words || text.starts_with(['`', '#', '*'])) && !is_value()
        };
        self.header.columns.len() == 1 || row.filled().nth(1).is_some() || !is_prose()
    }

    fn last_case(&mut self, reopen: impl FnOnce() -> Result<SheetReader>) -> Result<Option<usize>> {
        if let Some(known) = self.last_case {
            return Ok(known);
        }
        let mut last = None;
        self.header.rows(&mut reopen()?, |row| {
            if self.gives_parameter(row) {
                last = Some(row.line);
            }
            ControlFlow::Continue(())
        })?;
        Ok(*self.last_case.insert(last))
    }
}

/// Whether the row is the rule under a Markdown table's header, such as `|---|--:|`.
pub(super) fn is_rule(row: &SheetRow) -> bool {
    row.filled().all(|(_, text)| {
        let dashes = text.trim().trim_matches(':');
        text.trim().len() >= 3 && !dashes.is_empty() && dashes.bytes().all(|byte| byte == b'-')
    })
}
