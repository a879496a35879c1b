//! Reads the keys that shape a table's rows: `compute`, `filter`, `summary`, `sort` and `limit`.

use super::sections::{SummarySection, TableSection};
use super::show::distinct_fields;
use crate::error::{Diagnostic, Diagnostics, Fault, quoted, with_commas};
use crate::input::toml::{Placed, PlacedText};
use crate::report::view::{RowOrder, View};
use crate::schema::{Field, Fixed, Role, Schema};
use crate::shape::{Computed, Formula, Groups, SortKey, Summary, read_formula};
use crate::value::spelling;

const MOST_COMPUTED: usize = 1000;

/// A new column's name and its formula.
type Definition = (PlacedText, PlacedText);

/// Each step maps the schema as it will map the rows. `None` if an error leaves it unknown which columns there are.
pub(super) fn read(section: &TableSection, view: &mut View, errors: &mut Diagnostics) -> Option<()> {
    if let Some(compute) = &section.compute {
        add_computed(&compute.value.0, view, errors)?;
    }
    view.steps.rows = view.schema.clone();
    view.steps.filter = section.filter.as_ref().and_then(|typed| {
        let formula = errors.keep(read_formula(&typed.text, &typed.span, &view.schema, None))?;
        errors.keep(typed.read(|_| formula.check_is_condition())).map(|()| formula)
    });
    if let Some(section) = &section.summary {
        let summary = summary(section, &view.schema, errors)?;
        view.schema = summary.schema.clone();
        view.written = view.schema.those(|field| !field.is_hidden).collect();
        view.steps.summary = Some(summary);
        // The groups are new rows, which owe nothing to the order or the columns of the old ones.
        (view.order, view.has_show, view.rows_are_distinct) = (RowOrder::Groups, false, true);
    }
    if let Some(names) = &section.sort {
        (view.steps.sort, view.order) = (sort_keys(&names.0, &view.schema, errors), RowOrder::Sorted);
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
    let fields =
        distinct_fields("sort", names, |typed| schema.find(reversed(typed).as_deref().unwrap_or(typed)), errors);
    let key = |(field, name): (usize, &PlacedText)| SortKey { field, is_reversed: reversed(&name.text).is_some() };
    fields.into_iter().zip(names).map(key).collect()
}

/// `None` if a column has an error, since what names it could only fail too.
fn add_computed(columns: &[Definition], view: &mut View, errors: &mut Diagnostics) -> Option<()> {
    let inherited = view.schema.those(|field| matches!(field.role, Role::Formula(_)) && !field.is_hidden).count();
    errors.keep(check_count(columns, inherited))?;
    let mut faulty = Vec::new();
    for column @ (name, _) in columns {
        let Some(formula) = formula_of(column, &view.schema, None, &mut faulty, errors) else { continue };
        let plain_name = spelling::plain_name(&name.text);
        if view.written.iter().all(|&field| view.schema[field].name != plain_name) {
            view.schema.free_name(&plain_name);
        }
        let computed = add_field(name, formula, &mut view.schema, errors);
        view.written.push(computed.field);
        view.steps.compute.push(computed);
    }
    faulty.is_empty().then_some(())
}

fn check_count(columns: &[Definition], inherited: usize) -> Result<(), Diagnostic> {
    let Some((name, _)) = columns.get(MOST_COMPUTED.saturating_sub(inherited)) else { return Ok(()) };
    let cause = format!("the table is over the limit of {} computed columns", with_commas(MOST_COMPUTED as u64));
    Err(Fault::new(cause, "split it into several tables, or make rows of the columns with a grid").at(&name.span))
}

/// The summary of some rows, unless it has errors.
fn summary(section: &Placed<SummarySection>, rows: &Schema, errors: &mut Diagnostics) -> Option<Summary> {
    let (SummarySection { by, values }, errors_before) = (&section.value, errors.count());
    let values = values.as_ref().map_or(&[][..], |values| &values.0);
    if by.is_empty() && values.is_empty() {
        let fix = "write, say, summary = { by = \"decks\", values = { edge = \"mean(house_edge)\" } }";
        errors.push(Fault::new("the summary has no columns", fix).at(&section.span));
    }
    errors.keep(check_count(values, 0))?;
    let by = distinct_fields("by", by, |name| rows.find(name), errors);
    let grouping = |&field: &usize| Field {
        identifies: true,
        is_uneven: is_uneven(rows, field),
        position: None,
        ..rows[field].clone()
    };
    let mut schema = Schema { fields: by.iter().map(grouping).collect() };
    let (mut aggregates, mut computed, mut faulty) = (Vec::new(), Vec::new(), Vec::new());
    for column @ (name, _) in values {
        let groups = Groups { by: &by, schema: &mut schema, aggregates: &mut aggregates };
        let formula = formula_of(column, rows, Some(groups), &mut faulty, errors);
        computed.extend(formula.map(|formula| add_field(name, formula, &mut schema, errors)));
    }
    // The rules that hold in every row still hold, and pages and charts state them.
    for field in rows.those(|_| true).filter(|field| !by.contains(field)).map(|field| &rows[field]) {
        let pinned = field.pinned.clone().map(|value| Fixed { value, is_default: false });
        if let fixed @ Some(_) = field.fixed.clone().or(pinned) {
            schema.push(Field { identifies: false, position: None, is_hidden: true, fixed, ..field.clone() });
        }
    }
    let summary = Summary { by, aggregates, values: computed, schema, span: section.span.clone() };
    (errors.count() == errors_before).then_some(summary)
}

/// Reads a column's formula, or adds its name to the `faulty`. One that may name such a column gets no error of its own.
fn formula_of<'a>(
    (name, typed): &'a Definition,
    rows: &Schema,
    groups: Option<Groups>,
    faulty: &mut Vec<&'a str>,
    errors: &mut Diagnostics,
) -> Option<Formula> {
    let report = |fault| {
        if !typed.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| faulty.contains(&word)) {
            errors.push(fault);
        }
        faulty.push(&name.text);
    };
    read_formula(&typed.text, &typed.span, rows, groups).map_err(report).ok()
}

fn add_field(name: &PlacedText, formula: Formula, schema: &mut Schema, errors: &mut Diagnostics) -> Computed {
    if spelling::trimmed(&name.text).is_empty() || schema.find(&name.text).is_ok() {
        let cause = format!("the name {} is empty, or is that of another column", quoted(&name.text));
        let fix = "give the new column a name of its own; `show` can give it any heading";
        errors.push(Fault::new(cause, fix).at(&name.span));
    }
    let about = format!("Computed as {}.", formula.text.split_whitespace().collect::<Vec<_>>().join(" "));
    let field =
        Field::new(&name.text, &in_words(&name.text), &about, Role::Formula(formula.text.clone()), formula.kind);
    let is_from_play = formula.fields.iter().any(|&read| schema[read].is_from_play);
    let is_uneven = formula.fields.iter().any(|&read| is_uneven(schema, read));
    let is_exact_sum = formula.bare_field().is_some_and(|bare| schema[bare].is_exact_sum && schema[bare].is_hidden);
    Computed { field: schema.push(Field { is_from_play, is_uneven, is_exact_sum, ..field }), formula }
}

/// Whether groups by this field are not equally likely. A result or an aggregate can depend on any of its row's keys.
fn is_uneven(schema: &Schema, field: usize) -> bool {
    let Field { role, is_uneven, is_hidden, .. } = &schema[field];
    let is_figure =
        matches!(role, Role::Result(..) | Role::ShoeChance) || (*is_hidden && matches!(role, Role::Formula(_)));
    *is_uneven || (is_figure && schema.identifying().any(|key| schema[key].is_uneven))
}

/// "True count" for `true_count`.
fn in_words(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
