//! Reads the keys that shape a table's rows. Each step maps the schema as it will map the rows.

use super::conditions::distinct_fields;
use super::sections::TableSection;
use super::typed::Typed;
use crate::error::Diagnostics;
use crate::rows::Schema;
use crate::shape::SortKey;
use crate::view::View;

pub(super) fn add(section: &TableSection, view: &mut View, errors: &mut Diagnostics) {
    if let Some(names) = &section.sort {
        view.steps.sort = sort_keys(&names.0, &view.schema, errors);
        (view.is_in_grid_order, view.is_sorted) = (false, true);
    }
    view.steps.limit = section.limit.map(|limit| limit.0);
}

fn sort_keys(names: &[Typed], schema: &Schema, errors: &mut Diagnostics) -> Vec<SortKey> {
    // A label's own name may start with a dash.
    let reversed = |typed: &'_ str| {
        let is_whole_name = schema.fields.iter().any(|field| field.name == typed);
        typed.trim_start().strip_prefix('-').filter(|_| !is_whole_name).map(str::to_owned)
    };
    let find = |typed: &str| schema.find(reversed(typed).as_deref().unwrap_or(typed));
    let fields = distinct_fields("sort", names, find, errors);
    let key = |(field, name): (usize, &Typed)| SortKey { field, is_reversed: reversed(&name.text).is_some() };
    fields.into_iter().zip(names).map(key).collect()
}
