//! Refuses an absurd table at once, by looking only at the axes that bear on its size.

use super::survey::located;
use super::{Grid, Selection};
use crate::error::{Error, Result};
use crate::scenario::{Axis, Limits};
use crate::table::Domain;
use crate::value::Value;

pub fn check(grid: &Grid, limits: Limits) -> Result<()> {
    let computation = grid.computation;
    let declaration = computation.model.declaration();
    let sets_size = |axis: &Axis| {
        axis.fields.iter().any(|&field| declaration.parameters.get(field).is_some_and(|parameter| parameter.sets_size))
    };
    // A bad case has no values to go by, so it cannot stand for the others.
    let has_bad_cases = |axis: &Axis| axis.cases().is_some_and(|cases| cases.any_bad);
    let selection = Selection::new(computation, |axis| (!sets_size(axis) && !has_bad_cases(axis)).then(|| vec![0]));
    let points_alike = computation.points / selection.len();

    let kept = declaration.keys.iter().zip(&computation.filters).map(|(key, filter)| match (filter, key.domain) {
        (Some(kept), _) => kept.len() as u64,
        (None, Domain::Words(words)) => words.len() as u64,
        (None, Domain::Number { .. } | Domain::Coded(_)) => u64::MAX,
        (None, domain) => domain.bounds().map_or(1, |(least, most)| (most - least + 1) as u64),
    });
    let most_kept = kept.fold(1, u64::saturating_mul);

    let mut rows = 0_u64;
    for numbers in selection.batches(1024) {
        let points = grid.points(&numbers)?;
        for (place, &number) in numbers.iter().enumerate() {
            let point = points.get(place);
            let most = match point.value(computation.problem_field()) {
                Value::Text(_) => Ok(1),
                _ => computation.model.size(point, &grid.request(limits.max_work)),
            };
            let most = most.map_err(|fault| located(grid, vec![(number, fault)]))?;
            rows = rows.saturating_add(most.min(most_kept).saturating_mul(points_alike));
            if rows > limits.max_rows {
                return Err(Error::input(
                    limits.too_many_rows(&format!("the table `{}`", computation.name)).at(&computation.span),
                ));
            }
        }
    }
    Ok(())
}
