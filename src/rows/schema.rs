use std::borrow::Cow;
use std::ops::Index;

use super::batch::{Batch, Row};
use super::datum::Datum;
use super::field::{Field, Figure, Fixed, Role};
use crate::error::{Fault, quoted};
use crate::value::{Value, spelling};

/// Every column that a table has, written or not. A field is named by its index here.
#[derive(Clone, Default)]
pub(crate) struct Schema {
    pub(crate) fields: Vec<Field>,
}

impl Index<usize> for Schema {
    type Output = Field;

    fn index(&self, field: usize) -> &Field {
        &self.fields[field]
    }
}

impl Schema {
    /// Adds a field, and gives its index.
    pub(crate) fn push(&mut self, field: Field) -> usize {
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// Adds a second field with the values of this one, which can have a heading and a style of its own.
    /// Such copies come last, and only the sinks see them.
    pub(crate) fn push_copy_of(&mut self, field: usize) -> usize {
        let copy = Field { heading: None, identifies: false, fixed: None, is_hidden: true, ..self[field].clone() };
        self.push(Field { copy_of: Some(field), ..copy })
    }

    pub(crate) fn width_without_copies(&self) -> usize {
        self.those(|field| field.copy_of.is_none()).count()
    }

    pub(crate) fn without_copies(&self) -> Self {
        Self { fields: self.fields[..self.width_without_copies()].to_vec() }
    }

    /// The batch with a column for each copy too.
    pub(crate) fn with_copies<'a>(&self, batch: &'a Batch) -> Cow<'a, Batch> {
        let mut batch = Cow::Borrowed(batch);
        for original in self.fields.iter().filter_map(|field| field.copy_of) {
            let column = batch.columns[original].clone();
            batch.to_mut().columns.push(column);
        }
        batch
    }

    /// Frees a name for a user's own column, if only something that the model gained later has it.
    pub(crate) fn hide_later_additions(&mut self, plain_name: &str) {
        for field in self.fields.iter_mut().filter(|field| field.is_later_addition() && field.name == plain_name) {
            field.is_hidden = true;
        }
    }

    /// The fields that pass a test, in order.
    pub(crate) fn those(&self, test: impl Fn(&Field) -> bool + Clone) -> impl Iterator<Item = usize> + Clone {
        (0..self.fields.len()).filter(move |&field| test(&self.fields[field]))
    }

    /// The field of this name: as typed if there is one, and else in any letter case and spacing.
    pub(crate) fn find(&self, typed: &str) -> Result<usize, Fault> {
        let visible = self.those(|field| !field.is_hidden);
        let plain = spelling::plain_name(typed);
        let found = visible.clone().find(|&field| self[field].name == typed);
        let found = found.or_else(|| visible.clone().find(|&field| spelling::plain_name(&self[field].name) == plain));
        found.ok_or_else(|| Fault::unknown("column", typed, visible.map(|field| self[field].name.as_str())))
    }

    /// The field that holds another figure of the same result as `exact`.
    pub(crate) fn figure_of(&self, exact: usize, figure: Figure) -> Option<usize> {
        let Role::Result(output, Figure::Exact) = self[exact].role else { return None };
        self.fields.iter().position(
            |field| matches!(field.role, Role::Result(other, own) if other.name == output.name && own == figure),
        )
    }

    /// The field of a result, and those of its other figures.
    pub(crate) fn figures_of(&self, exact: usize) -> impl Iterator<Item = usize> {
        let figures = [Figure::Exact, Figure::Change, Figure::Simulated, Figure::Stderr];
        figures.into_iter().filter_map(move |figure| self.figure_of(exact, figure))
    }

    /// The field that is not empty in the blank row of an invalid point.
    pub(crate) fn problem(&self) -> Option<usize> {
        self.those(|field| matches!(field.role, Role::Problem)).next()
    }

    pub(crate) fn identifying(&self) -> impl Iterator<Item = usize> + Clone {
        self.those(|field| field.identifies)
    }

    /// The parameters that have one and the same value in every row.
    pub(crate) fn fixed(&self) -> impl Iterator<Item = (&Field, &Fixed)> {
        let fixed = self.fields.iter().filter_map(|field| Some((field, field.fixed.as_ref()?)));
        fixed.filter(|(_, fixed)| fixed.value != Value::Empty)
    }

    /// `decks = 8, upcard = A`, for messages.
    pub(crate) fn describe(&self, row: Row) -> String {
        self.describe_by(self.identifying(), row)
    }

    pub(crate) fn describe_by(&self, fields: impl Iterator<Item = usize>, row: Row) -> String {
        let pairs: Vec<String> = fields
            .filter(|&field| row.get(field) != Datum::Empty)
            .map(|field| format!("{} = {}", self[field].name, quoted(&row.get(field).to_string()).trim_matches('`')))
            .collect();
        if pairs.is_empty() { "the defaults".to_owned() } else { pairs.join(", ") }
    }
}
