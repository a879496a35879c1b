//! The names that a column of cases may have, and what the columns of a cases file stand for.

use std::collections::{HashMap, HashSet};

use super::Table;
use crate::declare::Parameter;
use crate::error::{Diagnostics, Fault, quoted};
use crate::input::sheet::SheetRow;
use crate::value::spelling::{Question, plain_name, trimmed, unguarded};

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
        Self { field, name, holds, question: None, position: usize::MAX }
    }

    /// The parameter or the row key that reads its cells.
    pub(super) fn parameter(&self) -> Option<&'static Parameter> {
        match self.holds {
            Holds::Parameter(parameter) | Holds::Key(parameter) => Some(parameter),
            Holds::Label | Holds::Number => None,
        }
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
        let Table { declaration, keys, .. } = *table;
        let all = (declaration.parameters.iter().map(|own| (own.name, Holds::Parameter(own))))
            .chain(keys.labels.iter().map(|name| (name.text.as_str(), Holds::Label)))
            .chain(keys.numbers.iter().map(|name| (name.text.as_str(), Holds::Number)))
            .chain(declaration.keys.iter().map(|own| (own.name, Holds::Key(own))));
        let columns: Vec<_> = all.enumerate().map(|(field, (name, holds))| Column::new(field, name, holds)).collect();
        let fields = columns.iter().map(|column| (plain_name(column.name), column.field)).collect();
        let ignored = keys.ignore.iter().map(|name| plain_name(&name.text)).collect();
        let mut names = Self { table, columns, fields, ignored };

        for own in keys.labels.iter().chain(&keys.numbers) {
            errors.keep(own.read(|name| names.check_is_no_parameter(name)));
        }
        let mut renamed = Vec::new();
        for (header, name) in &keys.rename {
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
    fn column_by_other_name(&self, header: &str) -> Option<Column<'a>> {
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

    /// A column `Blackjack` may be the dealer's result of that name, but it may as well hold `blackjack_pays`.
    fn is_result(&self, header: &str) -> bool {
        let (name, declaration) = (plain_name(header), self.table.declaration);
        let starts_parameter = declaration.parameters.iter().any(|own| own.name.starts_with(&format!("{name}_")));
        declaration.outputs.iter().any(|own| own.name == name) || ((self.table.is_result)(&name) && !starts_parameter)
    }

    pub(super) fn unknown(&self, header: &str) -> Fault {
        let fault = Fault::unknown("parameter or label", header, self.columns.iter().map(|column| column.name));
        // A rule that is made a label no longer bears on the figures, so that is never the first advice.
        let fix = format!(
            "{}\nif it holds a rule of the game, `rename` it to that parameter; \
             only if it has no bearing on the figures, name it in `labels`, `numbers` or `ignore`",
            fault.fix
        );
        Fault { fix, ..fault }
    }

    pub(super) fn check_own_columns_are_among(&self, columns: &[Column], errors: &mut Diagnostics) {
        let fields: HashSet<usize> = columns.iter().map(|column| column.field).collect();
        for (key, names) in [("labels", &self.table.keys.labels), ("numbers", &self.table.keys.numbers)] {
            for name in names {
                if !self.column(&name.text).is_some_and(|column| fields.contains(&column.field)) {
                    let cause = format!("`cases` has no column {}", quoted(&name.text));
                    errors.push(Fault::new(cause, format!("add the column, or take it out of `{key}`")).at(&name.span));
                }
            }
        }
    }
}

/// The columns of a cases file.
#[derive(Default)]
pub(super) struct FileColumns<'a> {
    pub(super) read: Vec<Column<'a>>,
    /// The positions of results, in a table that oddsmith wrote.
    pub(super) results: Vec<usize>,
    /// The position of a first column with no header, such as the index that pandas and R save.
    pub(super) index: Option<usize>,
    /// What is wrong with the cell at some position.
    pub(super) faults: Vec<(Fault, usize)>,
}

impl<'a> FileColumns<'a> {
    pub(super) fn new(header: &SheetRow, names: &Names<'a>) -> Self {
        let index = header.filled().next().and_then(|(first, _)| first.checked_sub(1));
        let mut columns = Self { index, ..Self::default() };
        // `H17,DAS` alone may be the first case of a file that has no header.
        let has_known_name = header.filled().any(|(_, text)| names.column(text).is_some() || names.is_ignored(text));
        for (position, text) in header.filled().filter(|(_, text)| !names.is_ignored(text)) {
            let by_other_name = || names.column_by_other_name(text).filter(|_| has_known_name);
            match names.column(text).or_else(by_other_name) {
                _ if columns.faults.len() > crate::error::MOST_DIAGNOSTICS => break,
                Some(column) if columns.read.iter().any(|earlier| earlier.field == column.field) => {
                    let cause = format!("there are two columns for {}", quoted(column.name));
                    columns.faults.push((Fault::new(cause, "keep one of them"), position));
                }
                Some(column) => columns.read.push(Column { position, ..column }),
                None if has_known_name && names.is_result(text) => columns.results.push(position),
                // pandas gives this name to an index that it has read back.
                None if position == 0 && has_known_name && text == "Unnamed: 0" => columns.index = Some(0),
                None => columns.faults.push((names.unknown(text), position)),
            }
        }
        columns
    }
}
