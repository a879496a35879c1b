use std::ops::Index;

use super::batch::Row;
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

    /// The fields that pass a test, in order.
    pub(crate) fn those(&self, test: impl Fn(&Field) -> bool + Clone) -> impl Iterator<Item = usize> + Clone {
        (0..self.fields.len()).filter(move |&field| test(&self.fields[field]))
    }

    /// The field of this name: as typed if there is one, and else in any letter case and spacing.
    pub(crate) fn find(&self, typed: &str) -> Result<usize, Fault> {
        let visible = self.those(Field::is_visible);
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
        let pairs: Vec<String> = self
            .identifying()
            .filter(|&field| row.get(field) != Datum::Empty)
            .map(|field| format!("{} = {}", self[field].name, quoted(&row.get(field).to_string()).trim_matches('`')))
            .collect();
        if pairs.is_empty() { "the defaults".to_owned() } else { pairs.join(", ") }
    }
}
