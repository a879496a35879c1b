//! Refuses an absurd table at once, by looking only at the axes that bear on its size.

use super::grid::Grid;
use super::located::located;
use super::selection::Selection;
use crate::declare::{Domain, Parameter};
use crate::error::{Error, Result};
use crate::scenario::{Axis, Computation, Limits};

/// The grid of a computation whose size is within the limits.
pub(crate) fn grid_within(computation: &Computation, limits: Limits) -> Result<Grid<'_>> {
    let mut grid = Grid::new(computation, limits)?;
    if grid.is_uniform() && computation.fractions.is_empty() {
        return Ok(grid);
    }
    // The first entry of any other axis stands for all its entries.
    let choosing = |choose: fn(&Axis) -> Option<Vec<u64>>| {
        Selection::new(computation, |axis| if bears_on_size(computation, axis) { choose(axis) } else { Some(vec![0]) })
    };
    let (ends, all) = (choosing(|axis| Some(axis.values()?.ends())), choosing(|_| None));

    // A limit is nearly always passed at the end of a range, which may be slow to reach.
    if ends.len() < all.len() || grid.is_uniform() {
        grid.most_rows_listed = check(&grid, &ends, 1)?;
    }
    // The rows of a uniform table are its points, which have been counted.
    if !grid.is_uniform() {
        grid.most_rows_listed = check(&grid, &all, computation.points / all.len())?;
    }
    Ok(grid)
}

fn bears_on_size(computation: &Computation, axis: &Axis) -> bool {
    let parameters = computation.model.declaration().parameters;
    let any_sets_size = parameters.iter().any(|parameter| parameter.sets_size);
    let sets_size = |parameter: &Parameter| parameter.sets_size || (parameter.sets_others.is_some() && any_sets_size);
    // A bad case has no values to go by, so it cannot stand for the others.
    let has_bad_cases = axis.cases().is_some_and(|cases| cases.any_bad);
    has_bad_cases || axis.fields.iter().filter_map(|&field| parameters.get(field)).any(sets_size)
}

/// Checks some points that each stand for `points_alike`, and gives the most rows that one can list.
fn check(grid: &Grid, selection: &Selection, points_alike: u64) -> Result<u64> {
    let (computation, most_kept) = (grid.computation, most_rows_kept(grid.computation));
    let (mut rows, mut most_listed) = (0_u64, 1);
    for numbers in selection.batches(grid.points_at_once) {
        let points = grid.points(&numbers)?;
        for (index, &number) in numbers.iter().enumerate() {
            let listed = grid.most_rows(points.get(index)).map_err(|fault| located(grid, vec![(number, fault)]))?;
            most_listed = most_listed.max(listed);
            rows = rows.saturating_add(listed.min(most_kept).saturating_mul(points_alike));
            if rows > grid.limits.max_rows {
                let fault = grid.limits.too_many_rows(&format!("the table `{}`", computation.name));
                return Err(Error::input(fault.at(&computation.span)));
            }
        }
    }
    Ok(most_listed)
}

/// The most rows of a point that can pass the filters on row keys.
fn most_rows_kept(computation: &Computation) -> u64 {
    let keys = computation.model.declaration().keys.iter().zip(&computation.filters);
    let values_of_each = keys.map(|(key, filter)| match (filter, key.domain) {
        (Some(kept), _) => kept.len() as u64,
        (None, Domain::Words(words)) => words.len() as u64,
        (None, Domain::Whole { least, most }) => most.abs_diff(least) + 1,
        (None, _) => u64::MAX,
    });
    values_of_each.fold(1, u64::saturating_mul)
}
