use super::grid::Grid;
use crate::error::{Diagnostics, Error, Fault, MOST_DIAGNOSTICS};
use crate::scenario::Axis;

/// Says which point each fault is about, and points at its case or else at its table.
/// There must be at least one, each with its point's number.
pub(crate) fn located(grid: &Grid, mut faults: Vec<(u64, Fault)>) -> Error {
    let computation = grid.computation;
    faults.sort_by_key(|(number, _)| *number);
    faults.truncate(MOST_DIAGNOSTICS);
    let numbers: Vec<u64> = faults.iter().map(|(number, _)| *number).collect();
    let points = match grid.describe(&numbers) {
        Ok(points) => points,
        Err(error) => return error,
    };
    // Cases are the slowest axis.
    let spans = match computation.axes.first().and_then(Axis::cases) {
        Some(cases) => {
            let points_per_case = computation.points / cases.len();
            cases.locate(&numbers.iter().map(|number| number / points_per_case).collect::<Vec<_>>())
        }
        None => vec![computation.span.clone(); numbers.len()],
    };
    let mut errors = Diagnostics::default();
    for (((_, Fault { cause, fix }), point), span) in faults.into_iter().zip(points).zip(spans) {
        errors.push(Fault::new(format!("{cause} (at {point})"), fix).at(&span));
    }
    errors.finish().expect_err("there is a fault")
}
