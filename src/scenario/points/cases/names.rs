//! The names that a column of cases may have.

use std::collections::HashMap;

use super::column::{CaseColumn, Holds};
use crate::error::{Diagnostics, Fault, quoted};
use crate::models::MODELS;
use crate::scenario::points::draft::Draft;
use crate::value::spelling::{plain_name, unguarded};

pub(super) struct Names<'a> {
    pub(super) draft: &'a Draft,
    /// By field.
    columns: Vec<CaseColumn<'a>>,
    /// By plain name, after `rename`.
    fields: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(draft: &'a Draft, errors: &mut Diagnostics) -> Self {
        let parameters = draft.model.declaration().parameters.iter().enumerate();
        let mut columns: Vec<_> = parameters.map(|(field, own)| CaseColumn::of_parameter(field, own)).collect();
        for (names, holds) in [(&draft.labels, Holds::Label), (&draft.numbers, Holds::Number)] {
            for name in names {
                columns.push(CaseColumn { field: columns.len(), name: &name.text, holds, question: None });
            }
        }
        // The later of two equal names wins, so a label `Rules` stays a label.
        let fields = columns.iter().map(|column| (plain_name(column.name), column.field)).collect();
        let mut names = Self { draft, columns, fields };

        let mut renamed = Vec::new();
        for (header, name) in &draft.rename {
            let column = errors.keep(name.read(|name| names.known(name)));
            renamed.extend(column.map(|column| (plain_name(&header.text), column.field)));
        }
        names.fields.extend(renamed);
        names
    }

    /// The column that the model or the scenario gives this name.
    pub(super) fn column(&self, header: &str) -> Option<CaseColumn<'a>> {
        let field = |header| self.fields.get(&plain_name(header));
        let column = self.columns[*field(header).or_else(|| field(unguarded(header)))?];
        let question = column.parameter().and_then(|parameter| parameter.shorthand.question(header));
        Some(CaseColumn { question, ..column })
    }

    /// The parameter that a header stands for without being its name: by a rule, as `H17`, or by its title.
    pub(super) fn column_by_other_name(&self, header: &str) -> Option<CaseColumn<'a>> {
        self.columns.iter().find_map(|column| {
            let parameter = column.parameter()?;
            let question = parameter.shorthand.question(header);
            let is_meant = question.is_some() || plain_name(parameter.title) == plain_name(header);
            is_meant.then_some(CaseColumn { question, ..*column })
        })
    }

    pub(super) fn known(&self, header: &str) -> Result<CaseColumn<'a>, Fault> {
        self.column(header).ok_or_else(|| self.unknown(header))
    }

    pub(super) fn unknown(&self, header: &str) -> Fault {
        if self.is_row_key(header) {
            let cause = format!("{} is a row key, which a case cannot set", quoted(header));
            return Fault::new(cause, "name it in the grid, to keep only some rows");
        }
        let fault = Fault::unknown("parameter or label", header, self.columns.iter().map(|column| column.name));
        // A rule that is made a label no longer bears on the figures, so that is never the first advice.
        let fix = format!(
            "{}; if it holds a rule of the game, `rename` it to that parameter; \
             only if it has no bearing on the figures, name it in `labels` or `numbers`",
            fault.fix
        );
        Fault { fix, ..fault }
    }

    pub(super) fn is_row_key(&self, header: &str) -> bool {
        self.draft.model.declaration().key(&plain_name(header)).is_some()
    }

    pub(super) fn own_column_count(&self) -> usize {
        self.draft.labels.len() + self.draft.numbers.len()
    }

    pub(super) fn check_own_columns_are_among(&self, fields: &[usize], errors: &mut Diagnostics) {
        for (key, names) in [("labels", &self.draft.labels), ("numbers", &self.draft.numbers)] {
            for name in names {
                if !self.column(&name.text).is_some_and(|column| fields.contains(&column.field)) {
                    let cause = format!("`cases` has no column {}", quoted(&name.text));
                    errors.push(Fault::new(cause, format!("add the column, or take it out of `{key}`")).at(&name.span));
                }
            }
        }
    }
}

/// Whether some table of ours has figures under this header.
pub(super) fn is_result(header: &str) -> bool {
    let name = plain_name(header);
    let stem = ["_change", "_simulated", "_stderr"].iter().find_map(|ending| name.strip_suffix(ending));
    let mut outputs = MODELS.iter().flat_map(|model| model.declaration().outputs);
    name == "problem"
        || name == "shoe_chance"
        || name == "row_chance"
        || outputs.any(|output| output.name == name || Some(output.name) == stem)
}
