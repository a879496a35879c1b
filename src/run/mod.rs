//! Evaluates a plan in parallel, and streams its rows in order.

mod agreement;
mod evaluate;
mod part;
mod stored;

use std::ops::Range;
use std::path::Path;

pub(crate) use agreement::Agreement;
pub use agreement::Comparison;
pub use part::Parts;

use agreement::Verdict;

use crate::error::Result;
use crate::models::Cache;
use crate::plan::{Plan, pieces};
use crate::rows::Batch;
use crate::table::{RecordWriter, Records};
use crate::workers::Workers;

/// Told the cost of each piece of work as it is finished.
pub type Advance<'a> = &'a dyn Fn(f64);

/// Evaluates a range of work, and hands over each chunk's results as length-prefixed records.
fn compute(
    plan: &Plan,
    work: Range<u64>,
    workers: &Workers,
    advance: Advance,
    mut keep: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let encode = |work: Range<u64>, cache: &mut Cache| {
        Ok((stored::encode(plan.computation, &evaluate::chunk(plan, work.clone(), cache)?), work))
    };
    workers.in_order(plan.survey.chunks(work), encode, |(records, work)| {
        advance(cost_of(plan, work));
        keep(&records).map(|()| true)
    })
}

fn cost_of(plan: &Plan, work: Range<u64>) -> f64 {
    plan.survey.cost_until(work.end) - plan.survey.cost_until(work.start)
}

/// A table's rows, on their way to the sinks.
pub struct Stream<'a> {
    plan: &'a Plan<'a>,
    workers: &'a Workers,
    advance: Advance<'a>,
    /// Every point's results in work order, where rows cannot be written as they are computed.
    stored: Option<Records>,
}

impl<'a> Stream<'a> {
    /// Computes the whole table now if its rows come in another order, or need each other.
    pub fn computing(plan: &'a Plan, workers: &'a Workers, scratch: &Path, advance: Advance<'a>) -> Result<Self> {
        let mut stream = Self { plan, workers, advance, stored: None };
        if !plan.order.is_row_order() || plan.computation.baseline.is_some() {
            let mut writer = RecordWriter::new(scratch);
            compute(plan, plan.all_work(), workers, advance, |records| {
                stored::split(records).try_for_each(|record| writer.push(record))
            })?;
            (stream.stored, stream.advance) = (Some(writer.finish()?), &|_| {});
        }
        Ok(stream)
    }

    pub fn merging(plan: &'a Plan, workers: &'a Workers, stored: Records, advance: Advance<'a>) -> Self {
        Self { plan, workers, advance, stored: Some(stored) }
    }

    /// Hands every batch to `prepare` on a worker, and what that makes of it to `consume` in row order.
    pub(crate) fn run<Prepared: Send>(
        self,
        agreement: &Agreement,
        prepare: impl Fn(Batch) -> Result<Prepared> + Sync,
        mut consume: impl FnMut(Prepared) -> Result<()>,
    ) -> Result<Verdict> {
        let Self { plan, workers, advance, stored } = self;
        let tasks: Box<dyn Iterator<Item = Range<u64>> + Send> = match stored {
            Some(_) => Box::new(pieces(plan.all_work(), plan.survey.points_per_light_chunk())),
            None => Box::new(plan.survey.chunks(plan.all_work())),
        };
        let make = |points: Range<u64>, cache: &mut Cache| {
            let chunk = match &stored {
                Some(records) => stored::chunk(plan, records, points.clone())?,
                None => evaluate::chunk(plan, points.clone(), cache)?,
            };
            let comparisons = agreement.compare(&chunk);
            let batch = plan.grid.batch(chunk);
            Ok((agreement.verdict(comparisons, &batch), prepare(batch)?, points))
        };
        let mut verdict = Verdict::default();
        workers.in_order(tasks, make, |(on_batch, prepared, points)| {
            advance(cost_of(plan, points));
            verdict.add(on_batch);
            consume(prepared).map(|()| true)
        })?;
        Ok(verdict)
    }
}
