//! What `check` says of each table of a sound scenario.

use super::describe::entry;
use crate::error::{Result, counted};
use crate::report::view::{Outline, RowSource, View};
use crate::run::Plan;
use crate::scenario::{Computation, Scenario};
use crate::schema::{Field, Schema};
use crate::value::style::NumberFormat;

/// The usual lengths of a computed cell, whose digits are not known before the work.
const NUMBER_BYTES: f64 = 14.0;
const WORD_BYTES: f64 = 4.0;
const FRACTION_BYTES: f64 = 40.0;

const NANOSECONDS_PER_BYTE_WRITTEN: f64 = 2.0;

pub(super) fn checked(scenario: &Scenario, plans: &[Plan]) -> Result<String> {
    let Outline { name, views, .. } = &scenario.outline;
    let describe = |view: &View| match view.source {
        RowSource::Computation(index) => Ok(format!("{name}/{}: {}", view.name, computed(view, &plans[index])?)),
        RowSource::View(source) => Ok(format!("{name}/{}: from the rows of {}\n", view.name, views[source].name)),
    };
    views.iter().map(describe).collect()
}

fn computed(view: &View, plan: &Plan) -> Result<String> {
    let Plan { computation, survey, .. } = plan;
    let about = if survey.is_complete { "" } else { "about " };
    let mut text = format!("{about}{} of {}", counted(survey.found.rows, "row"), view.model.name);
    if !view.steps.keeps_all_rows() {
        text += ", before they are shaped";
    } else if view.pivot.is_some() {
        text += ", before the pivot";
    }
    if survey.found.invalid > 0 {
        text += &format!(", with {}", counted(survey.found.invalid, "invalid point"));
    }
    text.push('\n');
    let defaults = computation.schema.fixed().filter(|(_, fixed)| fixed.is_default);
    let defaults: Vec<String> = defaults.map(|(field, fixed)| format!("{}={}", field.name, fixed.value)).collect();
    if !defaults.is_empty() {
        text += &entry("  defaults:", 12, &defaults.join(" "));
    }
    text += &entry("  estimate:", 12, &estimate(view, plan)?);
    Ok(text)
}

fn estimate(view: &View, plan: &Plan) -> Result<String> {
    let Computation { usual, needs, schema, .. } = plan.computation;
    let (row_bytes, of_what) = match &view.pivot {
        _ if !view.is_published || !view.steps.keeps_all_rows() => {
            let needed = usual.iter().copied().filter(|&field| needs.has(field));
            (row_bytes(plan, schema, needed)?, "of rows before they are shaped")
        }
        Some(pivot) => (row_bytes(plan, &view.schema, [pivot.value])?, "of CSV"),
        None => (row_bytes(plan, &view.schema, view.written.iter().copied())?, "of CSV"),
    };
    let rows = plan.survey.found.rows.max(1);
    let limit = view.steps.limit.filter(|_| plan.stops_early && view.steps.filter.is_none());
    let share = limit.map_or(1.0, |limit| limit.min(rows) as f64 / rows as f64);
    let bytes = share * row_bytes * rows as f64;
    let seconds = (share * plan.survey.costs.total() + NANOSECONDS_PER_BYTE_WRITTEN * bytes) / 1e9;
    Ok(format!("{} on one core, and {} {of_what}", time_in_words(seconds), size_in_words(bytes)))
}

/// About how long a row of these fields is, going by the rows of a few points.
fn row_bytes(plan: &Plan, schema: &Schema, fields: impl IntoIterator<Item = usize>) -> Result<f64> {
    let sample = plan.sample_of_rows()?;
    let cell_bytes = |index: usize| {
        let field: &Field = &schema[index];
        if field.is_worked_out() {
            return computed_cell_bytes(field);
        }
        let lengths = sample.rows().map(|row| row.get(field.copy_of.unwrap_or(index)).text(field.style).len());
        lengths.sum::<usize>() as f64 / sample.len.max(1) as f64
    };
    Ok(fields.into_iter().map(|field| cell_bytes(field) + 1.0).sum())
}

fn computed_cell_bytes(field: &Field) -> f64 {
    match field.style.decimals {
        _ if !field.kind.is_real() => WORD_BYTES,
        _ if field.style.format == NumberFormat::Fraction => FRACTION_BYTES,
        Some(decimals) => decimals as f64 + 2.0,
        None => NUMBER_BYTES,
    }
}

fn time_in_words(seconds: f64) -> String {
    let units = [("day", 86_400.0), ("hour", 3600.0), ("minute", 60.0)];
    match units.into_iter().find(|(_, length)| seconds >= 2.0 * length) {
        Some((unit, length)) => format!("about {}", counted(two_digits(seconds / length), unit)),
        None if seconds >= 1.0 => format!("about {}", counted(two_digits(seconds), "second")),
        None => "under a second".to_owned(),
    }
}

fn size_in_words(bytes: f64) -> String {
    let units = [("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)];
    match units.into_iter().find(|(_, size)| bytes >= 2.0 * size) {
        Some((unit, size)) => format!("about {} {unit}", two_digits(bytes / size)),
        None => "under 2 kB".to_owned(),
    }
}

/// Rounds to a whole number with at most two significant digits, since an estimate has no more.
fn two_digits(amount: f64) -> u64 {
    let whole = amount.round() as u64;
    let step = 10_u64.pow(whole.max(10).ilog10() - 1);
    whole.saturating_add(step / 2) / step * step
}
