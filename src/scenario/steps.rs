//! Reads the keys that shape a table's rows. Each step maps the schema as it will map the rows.

use super::conditions::distinct_fields;
use super::formulas;
use super::placed::PlacedText;
use super::sections::TableSection;
use crate::error::Diagnostics;
use crate::report::view::{RowOrder, View};
use crate::schema::Schema;
use crate::shape::SortKey;

/// `None` if an error leaves it unknown which columns the table has.
pub(super) fn add(section: &TableSection, view: &mut View, errors: &mut Diagnostics) -> Option<()> {
    if let Some(compute) = &section.compute {
        (formulas::add_computed(&compute.value, view, errors) && compute.is_whole).then_some(())?;
    }
    view.steps.rows = view.schema.clone();
    view.steps.filter = section.filter.as_ref().and_then(|filter| formulas::filter(filter, &view.schema, errors));
    if let Some(summary) = &section.summary {
        let summary = formulas::summary(summary, &view.schema, errors)?;
        view.schema = summary.schema.clone();
        view.written = view.schema.those(|field| !field.is_hidden).collect();
        view.steps.summary = Some(summary);
        // The groups are new rows, which owe nothing to the order or the columns of the old ones.
        (view.order, view.has_show) = (RowOrder::Groups, false);
        view.rows_are_distinct = true;
    }
    if let Some(names) = &section.sort {
        view.steps.sort = sort_keys(&names.0, &view.schema, errors);
        view.order = RowOrder::Sorted;
    }
    view.steps.limit = section.limit.map(|limit| limit.0);
    Some(())
}

fn sort_keys(names: &[PlacedText], schema: &Schema, errors: &mut Diagnostics) -> Vec<SortKey> {
    // A label's own name may start with a dash.
    let reversed = |typed: &'_ str| {
        let is_whole_name = schema.fields.iter().any(|field| field.name == typed);
        typed.trim_start().strip_prefix('-').filter(|_| !is_whole_name).map(str::to_owned)
    };
    let find = |typed: &str| schema.find(reversed(typed).as_deref().unwrap_or(typed));
    let fields = distinct_fields("sort", names, find, errors);
    let key = |(field, name): (usize, &PlacedText)| SortKey { field, is_reversed: reversed(&name.text).is_some() };
    fields.into_iter().zip(names).map(key).collect()
}
