//! Runs a table's charts, pivot and expectations over its rows before there are any results, so
//! that their faults show before the work.

use super::chart::Collector;
use super::expect::matches_no_row;
use super::pivot::Wide;
use crate::error::{Diagnostics, Result};
use crate::plan::{Plan, Selection};
use crate::table::{Chunk, Condition};

pub fn rehearse(plan: &Plan, errors: &mut Diagnostics) {
    let (table, layout) = (plan.table, &plan.table.layout);
    let is_known = |column: &usize| !layout.columns[*column].is_result();
    let are_known = |conditions: &[Condition]| conditions.iter().all(|condition| is_known(&condition.column));

    if let Some(pivot) = &table.pivot {
        errors.attempt(
            Wide::new(plan, pivot).and_then(|mut wide| visit(plan, &[], |chunk| wide.add(chunk).map(|()| true))),
        );
    }
    for chart in table
        .charts
        .iter()
        .filter(|chart| are_known(&chart.conditions) && chart.series.iter().chain([&chart.x]).all(is_known))
    {
        errors.attempt(Collector::new(plan, chart).and_then(|mut collector| {
            visit(plan, &chart.conditions, |chunk| collector.add(chunk).map(|()| true))?;
            collector.check_has_rows()
        }));
    }
    for expectation in table.expectations.iter().filter(|expectation| are_known(&expectation.conditions)) {
        let mut found = false;
        let search = visit(plan, &expectation.conditions, |chunk| {
            found = chunk.rows().any(|row| Condition::all_hold(&expectation.conditions, layout, row));
            Ok(!found)
        });
        errors.attempt(search.and_then(|()| if found { Ok(()) } else { Err(matches_no_row(expectation)) }));
    }
}

/// Visits at least the rows that meet the conditions, until `look` returns false.
fn visit(plan: &Plan, conditions: &[Condition], mut look: impl FnMut(&Chunk) -> Result<bool>) -> Result<()> {
    for numbers in Selection::meeting(plan.table, conditions).batches(plan.survey.points_per_light_chunk()) {
        if !look(&plan.grid.chunk(numbers)?)? {
            break;
        }
    }
    Ok(())
}
