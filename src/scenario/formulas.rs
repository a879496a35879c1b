//! Reads the keys that hold formulas: `compute`, `filter` and `summary`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::conditions::distinct_fields;
use crate::error::{Diagnostic, Diagnostics, Fault, quoted, with_commas};
use crate::input::toml::{Entries, Placed, PlacedText};
use crate::report::view::View;
use crate::schema::{Field, Role, Schema};
use crate::shape::{Computed, Formula, Groups, Summary, read_formula};
use crate::value::spelling;

const MOST_COMPUTED: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SummarySection {
    /// There is one row for each value of these columns. Default one row in all.
    #[serde(default)]
    by: Vec<PlacedText>,
    /// Each new column, and its formula over aggregates such as mean(x).
    #[serde(default)]
    values: Entries<PlacedText>,
}

/// Adds the computed columns. False if one has an error, since what names it could only fail too.
pub(super) fn add_computed(entries: &Entries<PlacedText>, view: &mut View, errors: &mut Diagnostics) -> bool {
    let inherited = view.schema.those(|field| matches!(field.role, Role::Formula(_)) && !field.is_hidden).count();
    if errors.keep(check_count(entries, inherited)).is_none() {
        return false;
    }
    let mut faulty = FaultyColumns::default();
    for (name, typed) in &entries.0 {
        let Some(formula) = faulty.read(name, typed, &view.schema, None, errors) else { continue };
        let plain_name = spelling::plain_name(&name.text);
        if view.written.iter().all(|&field| view.schema[field].name != plain_name) {
            view.schema.free_name(&plain_name);
        }
        let computed = add_field(name, formula, &mut view.schema, errors);
        view.written.push(computed.field);
        view.steps.compute.push(computed);
    }
    faulty.names.is_empty()
}

fn check_count(entries: &Entries<PlacedText>, inherited: usize) -> Result<(), Diagnostic> {
    let Some((name, _)) = entries.0.get(MOST_COMPUTED.saturating_sub(inherited)) else { return Ok(()) };
    let cause = format!("the table is over the limit of {} computed columns", with_commas(MOST_COMPUTED as u64));
    Err(Fault::new(cause, "split it into several tables, or make rows of the columns with a grid").at(&name.span))
}

pub(super) fn filter(typed: &PlacedText, schema: &Schema, errors: &mut Diagnostics) -> Option<Formula> {
    let formula = errors.keep(read_formula(&typed.text, &typed.span, schema, None))?;
    errors.keep(typed.read(|_| formula.check_is_condition())).map(|()| formula)
}

/// The summary of some rows, unless it has errors.
pub(super) fn summary(section: &Placed<SummarySection>, rows: &Schema, errors: &mut Diagnostics) -> Option<Summary> {
    let (SummarySection { by, values }, errors_before) = (&section.value, errors.count());
    if by.is_empty() && values.0.is_empty() {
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
    let fields = by.iter().map(grouping).collect();
    let mut summary = Summary {
        by,
        aggregates: Vec::new(),
        values: Vec::new(),
        schema: Schema { fields },
        span: section.span.clone(),
    };

    let mut faulty = FaultyColumns::default();
    for (name, typed) in &values.0 {
        let groups = Groups { by: &summary.by, schema: &mut summary.schema, aggregates: &mut summary.aggregates };
        if let Some(formula) = faulty.read(name, typed, rows, Some(groups), errors) {
            summary.values.push(add_field(name, formula, &mut summary.schema, errors));
        }
    }
    // The rules that hold in every row still hold, and pages and charts state them.
    for fixed in rows.those(|field| field.fixed.is_some()).filter(|field| !summary.by.contains(field)) {
        summary.schema.push(Field { identifies: false, position: None, is_hidden: true, ..rows[fixed].clone() });
    }
    (errors.count() == errors_before).then_some(summary)
}

/// The columns whose formulas have errors.
#[derive(Default)]
struct FaultyColumns {
    names: Vec<String>,
}

impl FaultyColumns {
    /// Reads a column's formula. One that may name a faulty column gets no error of its own.
    fn read(
        &mut self,
        name: &PlacedText,
        typed: &PlacedText,
        rows: &Schema,
        groups: Option<Groups>,
        errors: &mut Diagnostics,
    ) -> Option<Formula> {
        let fault = match read_formula(&typed.text, &typed.span, rows, groups) {
            Ok(formula) => return Some(formula),
            Err(fault) => fault,
        };
        let words: Vec<&str> = typed.text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        if !self.names.iter().any(|faulty| words.contains(&faulty.as_str())) {
            errors.push(fault);
        }
        self.names.push(name.text.clone());
        None
    }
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
