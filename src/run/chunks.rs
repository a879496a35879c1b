//! Works through a plan's chunks on every thread, and keeps the progress up to date.

use std::ops::Range;

use super::table_plan::Plan;
use super::{evaluate, stored};
use crate::error::Result;
use crate::models::{Cache, Progress, WorkDone};
use crate::workers::Workers;

/// Told the cost of the work that has been done since it was last called, which may be none.
pub(crate) type Advance<'a> = &'a dyn Fn(f64);

/// Has `make` work on each range of positions, and hands what it made to `consume` in order.
pub(super) fn in_order<Made: Send>(
    plan: &Plan,
    chunks: impl Iterator<Item = Range<u64>> + Send,
    (workers, advance): (&Workers, Advance),
    make: impl Fn(Range<u64>, &mut Cache, &Progress) -> Result<Made> + Sync,
    mut consume: impl FnMut(Made) -> Result<()>,
) -> Result<()> {
    let done = WorkDone::default();
    let report = || advance(done.take());
    let work = |positions: Range<u64>, cache: &mut Cache| {
        let progress = Progress::new(&done, plan.survey.costs.of(positions.clone()));
        make(positions, cache, &progress).inspect(|_| progress.finish())
    };
    let report_and_consume = |made| {
        report();
        consume(made).map(|()| true)
    };
    workers.in_order_ticking(chunks, work, report_and_consume, &report)
}

/// Evaluates a range of work, and hands over each chunk's results as records, each after its length.
pub(super) fn as_records(
    plan: &Plan,
    work: Range<u64>,
    (workers, advance): (&Workers, Advance),
    mut keep: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let encode = |positions, cache: &mut Cache, progress: &Progress| {
        Ok(stored::encode(plan.computation, &evaluate::chunk(plan, positions, cache, progress)?))
    };
    in_order(plan, plan.survey.costs.chunks(work), (workers, advance), encode, |records| keep(&records))
}
