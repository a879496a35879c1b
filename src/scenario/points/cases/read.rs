//! Reads a table's `cases`, wherever they are written.

use super::column::GridParameter;
use super::list::Cases;
use super::names::Names;
use super::{file, inline};
use crate::error::Diagnostics;
use crate::scenario::context::Context;
use crate::scenario::points::draft::{CasesDraft, Draft};

/// The cases may be unfit to run if errors were added.
pub(crate) fn read(
    draft: &Draft,
    cases: &CasesDraft,
    grid: &[GridParameter],
    context: &mut Context,
    errors: &mut Diagnostics,
) -> Option<Cases> {
    let names = Names::new(draft, errors);
    let errors_before = errors.count();
    let mut warnings = Vec::new();
    let cases = match cases {
        CasesDraft::Inline(cases) => inline::read(cases, &names, grid, &mut warnings, errors),
        CasesDraft::File(path) => {
            let file = errors.attempt(context.inputs.open(&path.text, &path.span))?;
            file::read(&file, &names, grid, &mut warnings, errors)
        }
    }?;
    if errors.count() == errors_before {
        names.check_own_columns_are_among(&cases.fields, errors);
    }
    // Several tables may read one file.
    warnings.retain(|warning| !context.warnings.contains(warning));
    context.warnings.extend(warnings);
    Some(cases)
}
