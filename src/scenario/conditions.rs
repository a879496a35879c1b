//! Reads the names of columns, and the `where` of a chart or an expectation.

use super::given::Settings;
use super::points::GridItem;
use crate::batch::Condition;
use crate::error::{Diagnostics, Fault, quoted};
use crate::input::toml::PlacedText;
use crate::schema::{Field, Schema};

/// The field of this name, if it passes `fits`. Otherwise the error says what is `needed`.
pub(super) fn field_that(
    schema: &Schema,
    name: &str,
    fits: impl Fn(&Field) -> bool,
    needed: &str,
) -> Result<usize, Fault> {
    let field = schema.find(name)?;
    if fits(&schema[field]) {
        Ok(field)
    } else {
        Err(Fault::new(format!("{} cannot be used here", quoted(name)), format!("name {needed}")))
    }
}

/// The fields that the list under `key` names, each of which it may name once.
pub(super) fn distinct_fields(
    key: &str,
    names: &[PlacedText],
    find: impl Fn(&str) -> Result<usize, Fault>,
    errors: &mut Diagnostics,
) -> Vec<usize> {
    let mut found = Vec::new();
    for name in names {
        match errors.keep(name.read(&find)) {
            Some(field) if found.contains(&field) => {
                let cause = format!("`{key}` names {} twice", quoted(&name.text));
                errors.push(Fault::new(cause, "name each column once").at(&name.span));
            }
            field => found.extend(field),
        }
    }
    found
}

pub(super) fn conditions(settings: Option<&Settings>, schema: &Schema, errors: &mut Diagnostics) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for (name, given) in settings.iter().flat_map(|settings| &settings.0) {
        let Some(field) = errors.keep(name.read(|name| schema.find(name))) else { continue };
        let read = |item: GridItem| match item {
            GridItem::One(typed) => typed.read(|text| schema[field].read(text)),
            GridItem::Range { span, .. } => {
                Err(Fault::new("`where` does not take a range", "list the values").at(&span))
            }
        };
        let values = given.items(name, errors).into_iter().filter_map(|item| errors.keep(read(item))).collect();
        conditions.push(Condition { field, values });
    }
    conditions
}
