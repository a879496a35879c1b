//! Reads the files that a table's parameters name, such as strategy cards.

use super::axis::Axis;
use super::draft::{Draft, GridItem};
use crate::chunk::FileContents;
use crate::error::{Diagnostics, Span};
use crate::scenario::context::Context;
use crate::value::{Value, spelling};

/// Each file becomes an input of the report, so that editing it builds the report again.
pub(crate) fn read(draft: &Draft, axes: &[Axis], context: &mut Context, errors: &mut Diagnostics) -> FileContents {
    let (parameters, mut files) = (draft.model.declaration().parameters, FileContents::default());
    for axis in axes {
        for &field in &axis.fields {
            let Some(read_file) = parameters.get(field).and_then(|parameter| parameter.reads_file) else { continue };
            for value in errors.attempt(axis.distinct_values(field)).unwrap_or_default() {
                let Value::Text(path) = &value else { continue };
                if errors.is_full() {
                    break;
                }
                let file = context.inputs.open(path, &where_named(draft, axis, path));
                if let Some(content) = errors.attempt(file.and_then(|file| read_file(&file))) {
                    files.insert(path, content);
                }
            }
        }
    }
    files
}

/// The value in the grid, or else the table's `cases`.
fn where_named(draft: &Draft, axis: &Axis, path: &str) -> Span {
    if let (Some(_), Some((_, span))) = (axis.cases(), &draft.cases) {
        return span.clone();
    }
    let in_grid = draft.grid.iter().flat_map(|entry| &entry.items).find_map(|item| match item {
        GridItem::One(typed) if spelling::trimmed(&typed.text) == path => Some(&typed.span),
        _ => None,
    });
    in_grid.unwrap_or(&draft.span).clone()
}
