//! Finds the header of a cases file, and what its columns stand for.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::sheet::{Sheet, SheetRow};
use crate::error::{Diagnostics, Error, Fault, Result, Span, quoted};
use crate::scenario::draft::{Draft, Typed};
use crate::value::spelling::{plain_name, trimmed};

/// The header must be among this many filled rows at the top.
const ROWS_SEARCHED: usize = 50;

/// The names that a column of cases may have.
pub struct Names<'a> {
    draft: &'a Draft,
    /// By plain name, after `rename`.
    fields: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub fn new(draft: &'a Draft, errors: &mut Diagnostics) -> Self {
        let mut names = Self { draft, fields: HashMap::new() };
        names.fields = names.declared().enumerate().map(|(field, name)| (plain_name(name), field)).collect();
        let renamed = draft.rename.iter().filter_map(|(header, name)| {
            Some((plain_name(&header.text), errors.keep(name.read(|name| names.known(name)))?))
        });
        let renamed: Vec<_> = renamed.collect();
        names.fields.extend(renamed);
        names
    }

    fn declared(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let parameters = self.draft.model.declaration().parameters.iter().map(|parameter| parameter.name);
        parameters.chain(self.draft.labels.iter().map(|label| label.text.as_str()))
    }

    pub fn field(&self, typed: &str) -> Option<usize> {
        self.fields.get(&plain_name(typed)).copied()
    }

    fn known(&self, typed: &str) -> Result<usize, Fault> {
        self.field(typed).ok_or_else(|| {
            if self.draft.model.declaration().key(&plain_name(typed)).is_some() {
                return Fault::new(
                    format!("{} is a row key, which a case cannot set", quoted(typed)),
                    "name it in the grid, to keep only some rows",
                );
            }
            let fault = Fault::unknown("parameter or label", typed, self.declared());
            Fault { fix: format!("{}; to pass it through as text, name it in `labels`", fault.fix), ..fault }
        })
    }

    /// The fields of inline cases, in order of first appearance.
    pub fn of_inline(&self, cases: &[(Span, Vec<(Typed, Typed)>)], errors: &mut Diagnostics) -> Vec<usize> {
        let mut fields = Vec::new();
        for (name, _) in cases.iter().flat_map(|(_, pairs)| pairs) {
            if errors.is_full() {
                break;
            }
            let field = errors.keep(name.read(|name| self.known(name)));
            fields.extend(field.filter(|field| !fields.contains(field)));
        }
        fields
    }

    pub fn check_labels_are_among(&self, fields: &[usize], errors: &mut Diagnostics) {
        for label in self
            .draft
            .labels
            .iter()
            .filter(|label| !self.field(&label.text).is_some_and(|field| fields.contains(&field)))
        {
            errors.push(
                Fault::new(
                    format!("`cases` has no column {}", quoted(&label.text)),
                    "add the column, or take it out of `labels`",
                )
                .at(&label.span),
            );
        }
    }
}

/// How much a row looks like the header. With no name known, the widest row is the best guess.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    known: usize,
    cells: usize,
}

pub struct Header {
    /// The separator or the sheet.
    reading: usize,
    line: usize,
    pub span: Span,
    /// The field of each cell that has a name.
    pub fields: Vec<Option<usize>>,
    /// Which cells those are.
    pub positions: Vec<usize>,
    /// Its names have spaces around them, so the labels' spaces are padding too.
    pub is_padded: bool,
}

impl Header {
    /// The header is the row that has the most known names, under the reading that gives the most.
    pub fn find(
        sheet: &mut Sheet,
        names: &Names,
        named_at: &Span,
        warnings: &mut Vec<String>,
        errors: &mut Diagnostics,
    ) -> Option<Self> {
        let mut candidates: Vec<(Score, usize, SheetRow)> = Vec::new();
        let mut unreadable = None;
        for reading in 0..sheet.readings() {
            let (mut best, mut searched) = (None, 0);
            let result = sheet.rows(reading, &mut |row| {
                let known = row.filled().filter(|(_, text)| names.field(text).is_some()).count();
                let score = Score { known, cells: if known > 0 { row.len() } else { row.filled().count() } };
                if best
                    .as_ref()
                    .is_none_or(|(best, ..): &(Score, _, _)| known > best.known || (best.known == 0 && score > *best))
                {
                    best = Some((score, reading, row.clone()));
                }
                searched += 1;
                if searched < ROWS_SEARCHED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            unreadable = unreadable.or(result.err());
            candidates.extend(best);
        }
        if sheet.is_workbook() && candidates.iter().any(|(score, ..)| score.known > 0) {
            candidates.retain(|(score, ..)| score.known > 0);
            if candidates.len() > 1 {
                warnings.push(format!(
                    "several sheets hold cases; only the first is read: {}",
                    sheet.name(candidates[0].1)
                ));
            }
            candidates.truncate(1);
        }
        let Some((_, reading, row)) = candidates.into_iter().rev().max_by_key(|(score, ..)| *score) else {
            let empty = Fault::new(
                "the cases file is empty",
                "give it a header row of parameter names, and a row for each case",
            )
            .at(named_at);
            errors.absorb(unreadable.unwrap_or_else(|| Error::input(empty)));
            return None;
        };
        Self::of_row(&row, reading, names, errors)
    }

    fn of_row(row: &SheetRow, reading: usize, names: &Names, errors: &mut Diagnostics) -> Option<Self> {
        let before = errors.count();
        let mut header = Self {
            reading,
            line: row.line,
            span: row.whole_span(),
            fields: vec![None; row.len()],
            positions: Vec::new(),
            is_padded: false,
        };
        for (position, text) in row.filled() {
            match names.known(text) {
                _ if errors.is_full() => break,
                Ok(field) if header.fields.contains(&Some(field)) => errors.push(
                    Fault::new(format!("there are two columns for {}", quoted(trimmed(text))), "keep one of them")
                        .at(&row.span(position)),
                ),
                Ok(field) => header.fields[position] = Some(field),
                Err(fault) => errors.push(fault.at(&row.span(position))),
            }
            header.positions.push(position);
            header.is_padded |= text.starts_with(' ') || text.ends_with(' ');
        }
        (errors.count() == before).then_some(header)
    }

    /// Visits the filled rows below the header.
    pub fn rows(&self, sheet: &mut Sheet, mut visit: impl FnMut(&SheetRow) -> ControlFlow<()>) -> Result<()> {
        sheet.rows(self.reading, &mut |row| if row.line > self.line { visit(row) } else { ControlFlow::Continue(()) })
    }

    /// A cell under no header, which would otherwise be dropped in silence.
    pub fn stray_cell(&self, row: &SheetRow) -> Option<(Fault, Span)> {
        let (position, text) =
            row.filled().find(|(position, _)| self.fields.get(*position).is_none_or(Option::is_none))?;
        let fix = "give the column a header, or clear the cell; a value that holds the separator, such as a decimal comma, needs quotes";
        Some((Fault::new(format!("{} stands under no header", quoted(text)), fix), row.span(position)))
    }
}
