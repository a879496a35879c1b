//! Checks a [`Draft`] against its model, and makes a [`Computation`] of it.

use std::collections::BTreeMap;

use super::axis::{Axis, AxisEntries, Baseline};
use super::computation::{Columns, Computation, point_fields};
use super::expander::{Effect, Expander, Expansion};
use super::grid::{GridAxes, KeyFilter};
use super::{Draft, GridItem, Invalid, ShoesDraft};
use crate::chunk::{CellLayout, FileContents, Wanted};
use crate::declare::Origin;
use crate::error::{Diagnostics, Fault, Span, quoted};
use crate::input::cases::{self, CaseKeys, RuleCodes, Table, TypedCases};
use crate::input::toml::PlacedText;
use crate::models::{MODELS, ShoeFields, ShoeList};
use crate::scenario::load::Context;
use crate::schema::{Field, Needs, Role, Schema};
use crate::value::Value;
use crate::value::spelling::{self, Silence};

/// The table may be unfit to run if errors were added, but its columns can still be looked up.
pub(crate) fn assemble(draft: Draft, context: &mut Context, errors: &mut Diagnostics) -> Computation {
    let errors_before = errors.count();
    let (declaration, fields) = (draft.model.declaration(), point_fields(&draft));
    let grid = GridAxes::read(&draft, context.limits, errors);
    let mut defaults = defaults(&draft, &fields, &grid);
    let cases = cases_axis(&draft, &grid, defaults.len() - 1, context, errors);

    let given: Vec<&Axis> = cases.iter().chain(grid.axes.iter().map(|(axis, _)| axis)).collect();
    let is_sound = errors.count() == errors_before && !draft.incomplete;
    let (expander, effects) = expand(&draft, &given, &defaults, is_sound, errors).unzip();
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
        check_required(&draft, &axes, expander.is_some(), errors);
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
        picks: picks(&draft, &axes, &grid.filters, errors),
        baseline: baseline.and_then(|pairs| Baseline::find(pairs, &columns, &axes, &grid.filters, errors)),
        files: named_files(&draft, &axes, context, errors),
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
    let Some((typed, _)) = &draft.cases else {
        let CaseKeys { labels, numbers, ignore, rename, .. } = &draft.case_keys;
        let headers = labels.iter().chain(numbers).chain(ignore).chain(rename.iter().map(|(header, _)| header));
        for unused in headers.filter(|_| !draft.incomplete) {
            let cause = format!("{} is a column of `cases`, but there are none", quoted(&unused.text));
            errors.push(Fault::new(cause, "add `cases`, or leave this out").at(&unused.span));
        }
        return None;
    };
    let (declaration, axes) = (draft.model.declaration(), grid.axes.iter().map(|(axis, _)| axis));
    let codes = RuleCodes::of(declaration).and_then(|codes| axes.clone().find(|axis| axis.fields == [codes.field]));
    let table = Table {
        declaration,
        keys: &draft.case_keys,
        grid: axes.map(|axis| axis.fields[0]).collect(),
        grid_codes: codes.and_then(Axis::values).into_iter().flat_map(|values| values.singles().cloned()).collect(),
        baseline: draft.baseline.as_deref().unwrap_or_default(),
        keeps_invalid: draft.invalid != Invalid::Error,
        is_result,
    };
    Some(Axis::of_cases(cases::read(typed, &table, &mut context.inputs, &mut context.warnings, errors)?, problem_field))
}

fn is_result(name: &str) -> bool {
    let stem = ["_change", "_simulated", "_stderr"].iter().find_map(|ending| name.strip_suffix(ending));
    let mut outputs = MODELS.iter().flat_map(|model| model.declaration().outputs);
    ["problem", "shoe_chance", "row_chance"].contains(&name)
        || outputs.any(|output| output.name == name || Some(output.name) == stem)
}

/// Whether the table is about games that exist, or about a particular shoe, so that no number of decks is a fair guess.
fn is_about_real_games(draft: &Draft) -> bool {
    draft.shoes.is_some() || matches!(draft.cases, Some((TypedCases::File(_), _)))
}

/// For a table that gives `rules`: what applies them, and what they make of the parameters that no axis sets.
fn expand(
    draft: &Draft,
    axes: &[&Axis],
    defaults: &[Value],
    is_sound: bool,
    errors: &mut Diagnostics,
) -> Option<(Expander, Vec<(usize, Effect)>)> {
    let codes = RuleCodes::of(draft.model.declaration())?;
    let (expander, axis) = errors.attempt(Expander::new(codes, axes, draft.case_keys.empty))??;
    let Expansion { effects, lacking } = errors.attempt(expander.survey(axis, defaults, is_about_real_games(draft)))?;
    // A parameter may seem not to be given only because its name was mistyped.
    for (entry, fault) in lacking.into_iter().filter(|_| is_sound) {
        let span = match axis.cases() {
            Some(cases) => cases.locate(&[entry]).remove(0),
            None => typed_in_grid(draft, codes.field).nth(entry as usize).map_or(&draft.span, |own| &own.span).clone(),
        };
        errors.push(fault.at(&span));
    }
    Some((expander, effects))
}

/// The single values that the grid gives a parameter, as they were typed.
fn typed_in_grid(draft: &Draft, field: usize) -> impl Iterator<Item = &PlacedText> {
    let name = draft.model.declaration().parameters[field].name;
    let entries = draft.grid.iter().filter(move |entry| spelling::plain_name(&entry.name.text) == name);
    entries
        .flat_map(|entry| &entry.items)
        .filter_map(|item| if let GridItem::One(own) = item { Some(own) } else { None })
}

/// Each row key that is a column of the cases, and its field.
fn picks(draft: &Draft, axes: &[Axis], filters: &[Option<KeyFilter>], errors: &mut Diagnostics) -> Vec<(usize, usize)> {
    let (Some(cases), Some((_, span))) = (axes.first().and_then(Axis::cases), &draft.cases) else { return Vec::new() };
    let declaration = draft.model.declaration();
    let all = (0..declaration.keys.len()).map(|key| (key, draft.field_of_pick(key)));
    let picks: Vec<_> = all.filter(|(_, field)| cases.fields.contains(field)).collect();
    for (key, _) in picks.iter().filter(|(key, _)| filters[*key].is_some()) {
        let cause = format!("`{}` is set in both `cases` and the grid", declaration.keys[*key].name);
        errors.push(Fault::new(cause, "set it in one place").at(span));
    }
    picks
}

/// `constant` gives a parameter's value, if that is the same in every row.
fn shoes_axis<'a>(
    draft: &Draft,
    shoes: &ShoesDraft,
    fields: &[Field],
    constant: impl Fn(usize) -> Option<&'a Value>,
) -> Result<Axis, Fault> {
    let own = ShoeFields::of(draft.model.declaration())?;
    let list = ShoeList::new(own.full_shoe.map(&constant), shoes.removed, shoes.sample)?;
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

/// With codes in `rules`, each point has been checked for what they may not leave out.
fn check_required(draft: &Draft, axes: &[Axis], has_codes: bool, errors: &mut Diagnostics) {
    let declaration = draft.model.declaration();
    let is_set = |field| axes.iter().any(|axis| axis.fields.contains(&field));
    // Cases have been checked one by one.
    if draft.cases.is_none() {
        let checked = (declaration.check_given)(&|name| declaration.parameter(name).is_some_and(is_set));
        errors.keep(checked.map_err(|fault| fault.at(&draft.span)));
    }
    for (field, parameter) in declaration.parameters.iter().enumerate() {
        let fault = match parameter.shorthand.silence {
            _ if is_set(field) => continue,
            Silence::Unclear(fix) if is_about_real_games(draft) && !has_codes => {
                Fault::new(format!("a table with a cases file or `shoes` must give `{}`", parameter.name), fix)
            }
            _ if parameter.default(&|_| false).is_some() => continue,
            _ => Fault::new(
                format!("the model `{}` needs `{}`", declaration.name, parameter.name),
                format!("give it a value in the grid: {}", parameter.domain.in_words()),
            ),
        };
        errors.push(fault.at(&draft.span));
    }
}

fn check_labels(draft: &Draft, schema: &Schema, errors: &mut Diagnostics) {
    let mut uses = BTreeMap::new();
    for field in schema.fields.iter().filter(|field| !field.is_hidden) {
        *uses.entry(spelling::plain_name(&field.name)).or_insert(0) += 1;
    }
    for label in draft.case_keys.labels.iter().chain(&draft.case_keys.numbers) {
        let name = spelling::plain_name(&label.text);
        // The name of a parameter has been refused already.
        let is_parameter = draft.model.declaration().parameter(&name).is_some();
        if name.is_empty() || (uses.remove(&name) > Some(1) && !is_parameter) {
            let cause = format!("the label {} is empty, or has the name of another column", quoted(&label.text));
            let fix = "give the label a name of its own; `rename` can change a file's header";
            errors.push(Fault::new(cause, fix).at(&label.span));
        }
    }
}

/// Reads the files that parameters name, such as strategy cards. Each becomes an input of the report.
fn named_files(draft: &Draft, axes: &[Axis], context: &mut Context, errors: &mut Diagnostics) -> FileContents {
    let (parameters, mut files) = (draft.model.declaration().parameters, FileContents::default());
    let mut paths_by_name = BTreeMap::new();
    for (axis, &field) in axes.iter().flat_map(|axis| axis.fields.iter().map(move |field| (axis, field))) {
        let Some(read_file) = parameters.get(field).and_then(|parameter| parameter.reads_file) else { continue };
        let paths: Vec<(&str, &Span)> = match (axis.cases(), &draft.cases) {
            (Some(cases), Some((_, span))) => {
                cases.paths.iter().filter(|(own, _)| *own == field).map(|(_, path)| (&**path, span)).collect()
            }
            _ => typed_in_grid(draft, field).map(|own| (spelling::trimmed(&own.text), &own.span)).collect(),
        };
        for (path, span) in paths {
            let Ok(Value::Text(name)) = parameters[field].read(path, Origin::Typed) else { continue };
            if errors.is_full() {
                break;
            }
            if let Some(other) = paths_by_name.insert(name.clone(), path).filter(|other| *other != path) {
                let cause = format!("{} and {} would both print as {}", quoted(other), quoted(path), quoted(&name));
                errors.push(Fault::new(cause, "give their paths from the scenario's folder").at(span));
            }
            if let Some(content) = errors.attempt(context.inputs.open(path, span).and_then(|file| read_file(&file))) {
                files.insert(&name, content);
            }
        }
    }
    files
}
