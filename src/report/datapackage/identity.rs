//! Which of a table's written columns say what row it is, so that it can be found again in the next build.

use crate::report::sink::Presented;
use crate::schema::{Field, Role};

/// Whether every column that tells the rows apart is written, or goes across.
pub(super) fn is_fully_identified(table: &Presented) -> bool {
    let view = table.view;
    let goes_across = |field: usize| view.pivot.as_ref().is_some_and(|pivot| pivot.across.contains(&field));
    let is_known = |field: usize| table.fields.contains(&field) || goes_across(field);
    view.schema.identifying().all(|field| is_known(field) || view.schema[field].fixed.is_some())
}

/// The parameters and keys, or a summary's `by`. A case is known by its labels if it has any, so that it is still
/// the same case after a rule is edited.
pub(super) fn identity(table: &Presented) -> Vec<usize> {
    let is_label = |field: &Field| matches!(field.role, Role::Label);
    // The columns of the cases share an axis. A summary's columns have none.
    let labelled_axis = table.written().filter(|field| is_label(field)).find_map(|field| field.position);
    let only_describes_its_case = |field: &Field| match field.role {
        Role::CaseNumber => field.position.is_some(),
        Role::Parameter(_) => labelled_axis.is_some() && field.position == labelled_axis,
        _ => false,
    };
    let identifies = |field: &Field| field.identifies && !only_describes_its_case(field);
    match &table.view.pivot {
        // What `show` puts at the head of the wide rows is then all that tells them apart.
        Some(pivot) if labelled_axis.is_none() && !is_fully_identified(table) => pivot.leading.clone(),
        _ => table.fields.iter().copied().filter(|&field| identifies(&table.schema[field])).collect(),
    }
}
