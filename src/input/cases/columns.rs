//! The names that a column of cases may have, and what each stands for.

use std::collections::{HashMap, HashSet};

use super::Table;
use crate::declare::Parameter;
use crate::error::{Diagnostics, Fault, quoted};
use crate::value::spelling::{Question, plain_name, trimmed, unguarded};

/// The position of what has no cell of its own, so that a fault there is one of the whole case.
pub(super) const NOWHERE: usize = usize::MAX;

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    /// Its place among a point's fields.
    pub(super) field: usize,
    pub(super) name: &'a str,
    pub(super) holds: Holds,
    /// Its header names a rule, such as `H17`, so its cells may say yes or no.
    pub(super) question: Option<&'static Question>,
    /// Where it stands in a row.
    pub(super) position: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Holds {
    Parameter(&'static Parameter),
    Label,
    Number,
    /// It picks the case's rows.
    Key(&'static Parameter),
}

impl<'a> Column<'a> {
    /// A column that stands nowhere yet.
    pub(super) fn new(field: usize, name: &'a str, holds: Holds) -> Self {
        Self { field, name, holds, question: None, position: NOWHERE }
    }

    /// The parameter or the row key that reads its cells.
    pub(super) fn parameter(&self) -> Option<&'static Parameter> {
        match self.holds {
            Holds::Parameter(parameter) | Holds::Key(parameter) => Some(parameter),
            Holds::Label | Holds::Number => None,
        }
    }

    /// The parameter's value, if the header asks a question and the text says yes or no.
    pub(super) fn answer(&self, text: &str) -> Option<&'static str> {
        self.question?.answer(text)
    }
}

pub(super) struct Names<'a> {
    pub(super) table: &'a Table<'a>,
    /// By field.
    columns: Vec<Column<'a>>,
    /// By plain name, after `rename`.
    fields: HashMap<String, usize>,
    ignored: HashSet<String>,
}

impl<'a> Names<'a> {
    pub(super) fn new(table: &'a Table, errors: &mut Diagnostics) -> Self {
        let Table { declaration, labels, numbers, ignore, rename, .. } = *table;
        let all = (declaration.parameters.iter().map(|own| (own.name, Holds::Parameter(own))))
            .chain(labels.iter().map(|name| (name.text.as_str(), Holds::Label)))
            .chain(numbers.iter().map(|name| (name.text.as_str(), Holds::Number)))
            .chain(declaration.keys.iter().map(|own| (own.name, Holds::Key(own))));
        let columns: Vec<_> = all.enumerate().map(|(field, (name, holds))| Column::new(field, name, holds)).collect();
        let fields = columns.iter().map(|column| (plain_name(column.name), column.field)).collect();
        let ignored = ignore.iter().map(|name| plain_name(&name.text)).collect();
        let mut names = Self { table, columns, fields, ignored };

        for own in labels.iter().chain(numbers) {
            errors.keep(own.read(|name| names.check_is_no_parameter(name)));
        }
        let mut renamed = Vec::new();
        for (header, name) in rename {
            let column = errors.keep(name.read(|name| names.column(name).ok_or_else(|| names.unknown(name))));
            renamed.extend(column.map(|column| (plain_name(&header.text), column.field)));
        }
        names.fields.extend(renamed);
        names
    }

    /// A label sets nothing, so a rule that was made one would be left at its default.
    fn check_is_no_parameter(&self, name: &str) -> Result<(), Fault> {
        let by_name = self.table.declaration.parameter(&plain_name(name)).map(|field| self.columns[field]);
        let Some(column) = by_name.or_else(|| self.column_by_other_name(name)) else { return Ok(()) };
        let other = format!("{} as listed", trimmed(name));
        Err(Fault::new(
            format!("{} names the parameter `{}`, so it cannot also pass through", quoted(name), column.name),
            format!(
                "take it out of this list, and its column sets the parameter; \
                 or list {other:?} here instead, and add rename = {{ {name:?} = {other:?} }}"
            ),
        ))
    }

    /// The column that the model or the scenario gives this name.
    pub(super) fn column(&self, header: &str) -> Option<Column<'a>> {
        let field = |header| self.fields.get(&plain_name(header));
        let column = self.columns[*field(header).or_else(|| field(unguarded(header)))?];
        let question = column.parameter().and_then(|parameter| parameter.shorthand.question(header));
        Some(Column { question, ..column })
    }

    /// The parameter that a header stands for without being its name: by a rule, as `H17`, or by its title.
    pub(super) fn column_by_other_name(&self, header: &str) -> Option<Column<'a>> {
        self.columns.iter().find_map(|column| {
            let Holds::Parameter(parameter) = column.holds else { return None };
            let question = parameter.shorthand.question(header);
            let is_meant = question.is_some() || plain_name(parameter.title) == plain_name(header);
            is_meant.then_some(Column { question, ..*column })
        })
    }

    pub(super) fn is_ignored(&self, header: &str) -> bool {
        self.ignored.contains(&plain_name(header))
    }

    pub(super) fn knows(&self, header: &str) -> bool {
        self.column(header).is_some() || self.is_ignored(header)
    }

    /// A column `Blackjack` may be the dealer's result of that name, but it may as well hold `blackjack_pays`.
    pub(super) fn is_result(&self, header: &str) -> bool {
        let (name, declaration) = (plain_name(header), self.table.declaration);
        let starts_parameter = declaration.parameters.iter().any(|own| own.name.starts_with(&format!("{name}_")));
        declaration.outputs.iter().any(|own| own.name == name) || ((self.table.is_result)(&name) && !starts_parameter)
    }

    pub(super) fn unknown(&self, header: &str) -> Fault {
        let mut fault = Fault::unknown("parameter or label", header, self.columns.iter().map(|column| column.name));
        // A rule that is made a label no longer bears on the figures, so that is never the first advice.
        fault.fix += "\nif it holds a rule of the game, `rename` it to that parameter; \
                      only if it has no bearing on the figures, name it in `labels`, `numbers` or `ignore`";
        fault
    }

    pub(super) fn check_own_columns_are_among(&self, columns: &[Column], errors: &mut Diagnostics) {
        let fields: HashSet<usize> = columns.iter().map(|column| column.field).collect();
        for (key, names) in [("labels", self.table.labels), ("numbers", self.table.numbers)] {
            for name in names {
                if !self.column(&name.text).is_some_and(|column| fields.contains(&column.field)) {
                    let cause = format!("`cases` has no column {}", quoted(&name.text));
                    errors.push(Fault::new(cause, format!("add the column, or take it out of `{key}`")).at(&name.span));
                }
            }
        }
    }
}
