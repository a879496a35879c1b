//! Checks a [`Draft`] against its model, and makes a [`Computation`] of it.

use std::collections::BTreeMap;

use super::axis::{Axis, AxisEntries};
use super::baseline::Baseline;
use super::cases::{self, GridParameter};
use super::columns::{Columns, point_fields};
use super::computation::Computation;
use super::draft::{Draft, Invalid, ShoesDraft};
use super::expander::{Effect, Expander};
use super::grid_section::GridAxes;
use super::named_files;
use crate::chunk::{CellLayout, Wanted};
use crate::error::{Diagnostics, Fault, Span, quoted};
use crate::models::{ShoeFields, ShoeList};
use crate::scenario::context::Context;
use crate::schema::{Field, Needs, Role, Schema};
use crate::value::{Value, spelling};

/// The table may be unfit to run if errors were added, but its columns can still be looked up.
pub(crate) fn assemble(draft: Draft, context: &mut Context, errors: &mut Diagnostics) -> Computation {
    let errors_before = errors.count();
    let (declaration, fields) = (draft.model.declaration(), point_fields(&draft));
    let grid = GridAxes::read(&draft, context.limits, errors);
    let mut defaults = defaults(&draft, &fields, &grid);
    let cases = cases_axis(&draft, &grid, defaults.len() - 1, context, errors);

    let given: Vec<&Axis> = cases.iter().chain(grid.axes.iter().map(|(axis, _)| axis)).collect();
    let expander = Expander::new(declaration, &given);
    let effects = expander.as_ref().and_then(|expander| errors.attempt(expander.effects(&given, &defaults)));
    let effects = effects.unwrap_or_default();
    for (field, effect) in &effects {
        if let Effect::Always(value) = effect {
            defaults[*field] = value.clone();
        }
    }
    let constant = |field: usize| match given.iter().find(|axis| axis.fields.contains(&field)) {
        Some(axis) => axis.constant(field),
        None if effects.iter().any(|(own, effect)| *own == field && matches!(effect, Effect::Varies)) => None,
        None => Some(&defaults[field]),
    };
    let shoes = draft.shoes.as_ref().and_then(|shoes| {
        let axis = shoes_axis(&draft, shoes, &fields, constant).map_err(|fault| fault.at(&shoes.span));
        Some((errors.keep(axis)?, shoes.span.clone()))
    });

    let axes = in_row_order(cases, shoes.into_iter().chain(grid.axes), &fields, errors);
    if errors.count() == errors_before && !draft.incomplete {
        check_required(&draft, &axes, errors);
    }
    let points = axes.iter().try_fold(1_u64, |points, axis| points.checked_mul(axis.len()));
    if points.is_none_or(|points| points > context.limits.max_rows || points == u64::MAX) {
        errors.push(context.limits.too_many_rows(&format!("the table `{}`", draft.name)).at(&draft.span));
    }
    let axes_are_sound = errors.count() == errors_before;

    let columns = Columns::new(&draft, &grid.filters, fields, &axes, &defaults, &effects);
    check_labels(&draft, &columns.schema, errors);
    let baseline = draft.baseline.as_ref().filter(|_| axes_are_sound);
    Computation {
        baseline: baseline.and_then(|pairs| Baseline::find(pairs, &columns, &axes, &grid.filters, errors)),
        files: named_files::read(&draft, &axes, context, errors),
        layout: CellLayout::new(
            declaration.keys.len(),
            declaration.outputs.len(),
            draft.simulation.is_some(),
            draft.baseline.is_some(),
        ),
        name: draft.name,
        span: draft.span,
        model: draft.model,
        axes,
        points: points.unwrap_or(0),
        defaults,
        expander,
        filters: grid.filters,
        invalid: draft.invalid,
        simulation: draft.simulation,
        columns,
        needs: Needs::default(),
        wanted: Wanted::default(),
        played: Wanted::default(),
        fractions: Wanted::default(),
    }
}

/// A value for each field, and last an empty problem, which only `invalid = "blank"` has among its fields.
fn defaults(draft: &Draft, fields: &[Field], grid: &GridAxes) -> Vec<Value> {
    let in_grid = |name: &str| grid.axes.iter().any(|(axis, _)| fields[axis.fields[0]].name == name);
    let parameters = draft.model.declaration().parameters.iter();
    let mut defaults: Vec<Value> =
        parameters.map(|parameter| parameter.default(&in_grid).unwrap_or(Value::Empty)).collect();
    defaults.resize(fields.len() + usize::from(draft.invalid != Invalid::Blank), Value::Empty);
    defaults
}

fn cases_axis(
    draft: &Draft,
    grid: &GridAxes,
    problem_field: usize,
    context: &mut Context,
    errors: &mut Diagnostics,
) -> Option<Axis> {
    let Some((cases, _)) = &draft.cases else {
        let headers = draft.rename.iter().map(|(header, _)| header);
        for unused in draft.labels.iter().chain(&draft.numbers).chain(headers).filter(|_| !draft.incomplete) {
            let cause = format!("{} is a column of `cases`, but there are none", quoted(&unused.text));
            errors.push(Fault::new(cause, "add `cases`, or leave this out").at(&unused.span));
        }
        return None;
    };
    let parameter = |axis: &Axis| GridParameter { field: axis.fields[0], only: axis.constant(axis.fields[0]).cloned() };
    let in_grid: Vec<GridParameter> = grid.axes.iter().map(|(axis, _)| parameter(axis)).collect();
    Some(Axis::of_cases(cases::read(draft, cases, &in_grid, context, errors)?, problem_field))
}

/// `constant` gives a parameter's value, if that is the same in every row.
fn shoes_axis<'a>(
    draft: &Draft,
    shoes: &ShoesDraft,
    fields: &[Field],
    constant: impl Fn(usize) -> Option<&'a Value>,
) -> Result<Axis, Fault> {
    let own = ShoeFields::of(draft.model.declaration())?;
    let list = ShoeList::new(constant(own.full_shoe), shoes.removed, shoes.sample)?;
    let chance = fields.iter().position(|field| matches!(field.role, Role::ShoeChance));
    Ok(Axis { fields: own.removed.chain(chance).collect(), entries: AxisEntries::Shoes(Box::new(list)) })
}

/// The cases, and after them the other axes, none of which may set a field that an earlier one does.
fn in_row_order(
    cases: Option<Axis>,
    others: impl Iterator<Item = (Axis, Span)>,
    fields: &[Field],
    errors: &mut Diagnostics,
) -> Vec<Axis> {
    let mut axes: Vec<Axis> = cases.into_iter().collect();
    for (axis, span) in others {
        let is_set = |field: &&usize| axes.iter().any(|earlier| earlier.fields.contains(field));
        if let Some(&field) = axis.fields.iter().find(is_set) {
            let cause = format!("`{}` is set in more than one of `cases`, `shoes` and the grid", fields[field].name);
            errors.push(Fault::new(cause, "set it in one place").at(&span));
        }
        axes.push(axis);
    }
    axes
}

fn check_required(draft: &Draft, axes: &[Axis], errors: &mut Diagnostics) {
    let declaration = draft.model.declaration();
    let is_set = |field| axes.iter().any(|axis| axis.fields.contains(&field));
    let checked = (declaration.check_given)(&|name| declaration.parameter(name).is_some_and(is_set));
    errors.keep(checked.map_err(|fault| fault.at(&draft.span)));
    for (field, parameter) in declaration.parameters.iter().enumerate() {
        if !is_set(field) && parameter.default(&|_| false).is_none() {
            let cause = format!("the model `{}` needs `{}`", declaration.name, parameter.name);
            let fix = format!("give it a value in the grid: {}", parameter.domain.in_words());
            errors.push(Fault::new(cause, fix).at(&draft.span));
        }
    }
}

fn check_labels(draft: &Draft, schema: &Schema, errors: &mut Diagnostics) {
    let mut uses = BTreeMap::new();
    for field in schema.fields.iter().filter(|field| !field.is_hidden) {
        *uses.entry(spelling::plain_name(&field.name)).or_insert(0) += 1;
    }
    for label in draft.labels.iter().chain(&draft.numbers) {
        let name = spelling::plain_name(&label.text);
        if name.is_empty() || uses.remove(&name) > Some(1) {
            let cause = format!("the label {} is empty, or has the name of another column", quoted(&label.text));
            let fix = "give the label a name of its own; `rename` can change a file's header";
            errors.push(Fault::new(cause, fix).at(&label.span));
        }
    }
}
