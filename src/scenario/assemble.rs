//! Checks a [`Draft`] against its model, and makes a [`Computation`] of it.

use std::collections::BTreeMap;

use super::axis::{Axis, Entries};
use super::cases::{self, GridParameter};
use super::columns::{Columns, Origin, point_fields};
use super::computation::{Baseline, Computation};
use super::context::Context;
use super::draft::{Draft, Invalid, ShoesDraft};
use super::grid::Values;
use super::limits::Limits;
use super::sections::TableSection;
use super::shoes::Shoes;
use super::typed::Typed;
use crate::error::{Diagnostic, Diagnostics, Fault, Result, Span, counted, quoted};
use crate::games::blackjack::RANKS;
use crate::models::shoe::{DECKS, REMOVED_2};
use crate::rows::{Field, Needs, Role, Schema};
use crate::table::{Cell, CellPlaces, Wanted};
use crate::value::{Value, spelling};

/// The grid's axes with where each is named, and the filters on row keys.
struct Grid {
    axes: Vec<(Axis, Span)>,
    filters: Vec<Option<Vec<usize>>>,
}

/// The table may be unfit to run if errors were added, but its columns can still be looked up.
pub fn assemble(draft: Draft, context: &mut Context, errors: &mut Diagnostics) -> Computation {
    let before = errors.count();
    let declaration = draft.model.declaration();
    let fields = point_fields(&draft);
    let grid = grid(&draft, context.limits, errors);
    let in_grid = |name: &str| grid.axes.iter().any(|(axis, _)| fields[axis.fields[0]].name == name);

    let mut defaults: Vec<Value> =
        declaration.parameters.iter().map(|parameter| parameter.default(&in_grid).unwrap_or(Value::Empty)).collect();
    defaults.resize(fields.len() + usize::from(draft.invalid != Invalid::Blank), Value::Empty);
    let mut axes: Vec<Axis> = Vec::new();
    match &draft.cases {
        Some((cases, _)) => {
            let cases = cases::read(&draft, cases, &grid_parameters(&grid), context, errors);
            axes.extend(cases.map(|cases| Axis::of_cases(cases, defaults.len() - 1)));
        }
        None if draft.incomplete => {}
        None => {
            for unused in draft.labels.iter().chain(&draft.numbers).chain(draft.rename.iter().map(|(header, _)| header))
            {
                errors.push(
                    Fault::new(
                        format!("{} is a column of `cases`, but there are none", quoted(&unused.text)),
                        "add `cases`, or leave this out",
                    )
                    .at(&unused.span),
                );
            }
        }
    }
    let shoes = draft
        .shoes
        .as_ref()
        .and_then(|shoes| Some((errors.keep(shoes_axis(shoes, &fields, &grid, &axes))?, shoes.span.clone())));
    for (axis, span) in shoes.into_iter().chain(grid.axes) {
        if let Some(&field) = axis.fields.iter().find(|field| axes.iter().any(|earlier| earlier.fields.contains(field)))
        {
            let cause = format!("`{}` is set in more than one of `cases`, `shoes` and the grid", fields[field].name);
            errors.push(Fault::new(cause, "set it in one place").at(&span));
        }
        axes.push(axis);
    }
    if errors.count() == before && !draft.incomplete {
        let is_missing = |(field, _): &(usize, _)| !axes.iter().any(|axis| axis.fields.contains(field));
        for (_, parameter) in declaration
            .parameters
            .iter()
            .enumerate()
            .filter(is_missing)
            .filter(|(_, parameter)| parameter.default(&|_| false).is_none())
        {
            let fix = format!("give it a value in the grid: {}", parameter.domain.in_words());
            errors.push(
                Fault::new(format!("the model `{}` needs `{}`", declaration.name, parameter.name), fix).at(&draft.span),
            );
        }
    }
    let points = axes.iter().try_fold(1_u64, |points, axis| points.checked_mul(axis.len()));
    if points.is_none_or(|points| points > context.limits.max_rows || points == u64::MAX) {
        errors.push(context.limits.too_many_rows(&format!("the table `{}`", draft.name)).at(&draft.span));
    }
    let axes_are_sound = errors.count() == before;

    let columns = Columns::new(&draft, fields, &axes, &defaults);
    check_labels(&draft, &columns.schema, errors);
    let baseline = draft
        .baseline
        .as_ref()
        .filter(|_| axes_are_sound)
        .and_then(|pairs| baseline(pairs, &columns, &axes, &grid.filters, errors));
    Computation {
        places: CellPlaces::new(declaration, draft.simulation.is_some(), draft.baseline.is_some()),
        name: draft.name,
        span: draft.span,
        model: draft.model,
        axes,
        points: points.unwrap_or(0),
        defaults,
        filters: grid.filters,
        baseline,
        invalid: draft.invalid,
        simulation: draft.simulation,
        columns,
        needs: Needs::default(),
        wanted: Wanted::default(),
        played: Wanted::default(),
        fractions: Wanted::default(),
    }
}

fn grid(draft: &Draft, limits: Limits, errors: &mut Diagnostics) -> Grid {
    let declaration = draft.model.declaration();
    let mut grid = Grid { axes: Vec::new(), filters: vec![None; declaration.keys.len()] };
    let mut named = Vec::new();
    for entry in &draft.grid {
        let name = spelling::plain_name(&entry.name.text);
        if errors.is_full() {
            break;
        } else if named.contains(&name) {
            errors.push(
                Fault::new(format!("`{name}` is given twice"), "give all its values in one list").at(&entry.name.span),
            );
        } else if let Some(field) = declaration.parameter(&name) {
            let values = Values::read(&declaration.parameters[field], &entry.items, limits, errors);
            grid.axes.push((Axis { fields: vec![field], entries: Entries::Values(values) }, entry.name.span.clone()));
        } else if let Some(key) = declaration.key(&name) {
            let before = errors.count();
            let values = Values::read(&declaration.keys[key], &entry.items, Limits::default(), errors);
            let len = if errors.count() == before { values.len() } else { 0 };
            let mut kept: Vec<usize> = (0..len).map(|place| Cell::of_key(&values.get(place)).index()).collect();
            kept.sort_unstable();
            grid.filters[key] = Some(kept);
        } else {
            let known = declaration.parameters.iter().chain(declaration.keys).map(|parameter| parameter.name);
            let mut fault = Fault::unknown("parameter", &entry.name.text, known);
            if TableSection::has_key(&name) {
                fault.fix = format!("`{name}` is a key of the table: move it above [table.grid]");
            }
            errors.push(fault.at(&entry.name.span));
        }
        named.push(name);
    }
    grid
}

fn grid_parameters(grid: &Grid) -> Vec<GridParameter> {
    let parameter = |axis: &Axis| GridParameter { field: axis.fields[0], only: axis.constant(axis.fields[0]).cloned() };
    grid.axes.iter().map(|(axis, _)| parameter(axis)).collect()
}

fn shoes_axis(draft: &ShoesDraft, fields: &[Field], grid: &Grid, cases: &[Axis]) -> Result<Axis, Diagnostic> {
    let refuse = |cause: &str, fix: &str| Fault::new(cause, fix).at(&draft.span);
    let Role::Parameter(decks @ crate::table::Parameter { name: "decks", .. }) = fields[DECKS].role else {
        return Err(refuse("this model has no shoe", "use `shoes` with a dealer or a blackjack model"));
    };
    let decks =
        match cases.iter().chain(grid.axes.iter().map(|(axis, _)| axis)).find(|axis| axis.fields.contains(&DECKS)) {
            Some(axis) => axis.constant(DECKS).cloned(),
            None => decks.default(&|_| false),
        };
    let decks = decks
        .and_then(|decks| decks.as_whole())
        .ok_or_else(|| refuse("with `shoes`, `decks` must be one whole number", "write, say, decks = 1 in the grid"))?
        as u64;
    if draft.removed > 52 * decks {
        return Err(refuse(
            &format!("{} cannot be removed from {}", counted(draft.removed, "card"), counted(decks, "deck")),
            "remove fewer cards, or use more decks",
        ));
    }
    let chance = fields.iter().position(|column| matches!(column.role, Role::ShoeChance));
    let shoes = Shoes::new(decks as u16, draft.removed as usize, draft.sample);
    Ok(Axis {
        fields: (REMOVED_2..REMOVED_2 + RANKS).chain(chance).collect(),
        entries: Entries::Shoes(Box::new(shoes)),
    })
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
            errors.push(
                Fault::new(cause, "give the label a name of its own; `rename` can change a file's header")
                    .at(&label.span),
            );
        }
    }
}

fn baseline(
    pairs: &[(Typed, Typed)],
    columns: &Columns,
    axes: &[Axis],
    filters: &[Option<Vec<usize>>],
    errors: &mut Diagnostics,
) -> Option<Baseline> {
    let mut baseline = Baseline { entries: Vec::new(), keys: Vec::new() };
    let no_row = |typed: &Typed| {
        Fault::new(
            format!("no row has the `baseline` value {}", quoted(&typed.text)),
            "name a value that the table has",
        )
        .at(&typed.span)
    };
    let mut by_axis: BTreeMap<usize, (Vec<_>, &Typed)> = BTreeMap::new();
    for (name, typed) in pairs {
        let Some(field) = errors.keep(name.read(|name| columns.schema.find(name))) else { continue };
        let column = &columns.schema[field];
        let Some(value) = errors.keep(typed.read(|text| column.read(text))) else { continue };
        let axis = axes.iter().position(|axis| column.position.is_some() && axis.fields.contains(&field));
        match (columns.origins[field], axis) {
            (Origin::Key(key), _)
                if filters[key].as_ref().is_some_and(|kept| !kept.contains(&Cell::of_key(&value).index())) =>
            {
                errors.push(no_row(typed))
            }
            (Origin::Key(key), _) => baseline.keys.push((key, Cell::of_key(&value))),
            (_, Some(axis)) => by_axis.entry(axis).or_insert((Vec::new(), typed)).0.push((field, value)),
            _ => errors.push(
                Fault::new(
                    format!("`baseline` names `{}`, which does not tell rows apart", column.name),
                    "name a column of `cases`, a parameter of the grid or a row key",
                )
                .at(&name.span),
            ),
        }
    }
    for (axis, (wanted, typed)) in by_axis {
        match errors.attempt(axes[axis].search(&wanted))?[..] {
            [] => errors.push(no_row(typed)),
            [entry] => baseline.entries.push((axis, entry)),
            _ => errors.push(
                Fault::new(
                    "`baseline` fits more than one case",
                    "name more columns, or a label that only one case has",
                )
                .at(&typed.span),
            ),
        }
    }
    Some(baseline)
}
