use std::ops::Range;
use std::path::Path;

use super::agreement::{Agreement, Verdict};
use super::chunks::{self, Advance};
use super::pieces::pieces;
use super::table_plan::Plan;
use super::{baseline, evaluate, stored};
use crate::batch::Batch;
use crate::chunk::Chunk;
use crate::error::Result;
use crate::models::{Cache, Progress};
use crate::spill::{RecordWriter, Records};
use crate::workers::Workers;

/// A computation's rows, on their way to be shaped and written.
pub(crate) struct RowStream<'a> {
    plan: &'a Plan<'a>,
    workers: &'a Workers,
    advance: Advance<'a>,
    /// Every point's results in work order, where rows cannot be written as they are computed.
    stored: Option<Records>,
}

impl<'a> RowStream<'a> {
    /// Computes the whole table now if its rows come in another order, or need each other.
    pub(crate) fn computing(
        plan: &'a Plan,
        workers: &'a Workers,
        scratch: &Path,
        advance: Advance<'a>,
    ) -> Result<Self> {
        if plan.order.is_row_order() && plan.computation.baseline.is_none() {
            return Ok(Self { plan, workers, advance, stored: None });
        }
        let mut writer = RecordWriter::new(scratch);
        let keep = |records: &[u8]| stored::split(records).try_for_each(|record| writer.push(record));
        chunks::as_records(plan, plan.all_work(), (workers, advance), keep)?;
        Ok(Self::merging(plan, workers, writer.finish()?, &|_| {}))
    }

    pub(crate) fn merging(plan: &'a Plan, workers: &'a Workers, stored: Records, advance: Advance<'a>) -> Self {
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
            Some(_) => Box::new(pieces(plan.all_work(), plan.survey.costs.points_per_stored_chunk())),
            None => Box::new(plan.survey.costs.chunks(plan.all_work())),
        };
        let make = |numbers: Range<u64>, cache: &mut Cache, progress: &Progress| {
            let chunk = match &stored {
                Some(records) => read_back(plan, records, numbers)?,
                None => evaluate::chunk(plan, numbers, cache, progress)?,
            };
            let comparisons = agreement.compare(&chunk);
            let batch = plan.grid.batch(chunk);
            Ok((agreement.verdict(comparisons, &batch), prepare(batch)?))
        };
        let mut verdict = Verdict::default();
        chunks::in_order(plan, tasks, (workers, advance), make, |(on_batch, prepared)| {
            verdict.add(on_batch);
            consume(prepared)
        })?;
        Ok(verdict)
    }
}

/// The rows of some points, with their results and their changes from the baseline.
fn read_back<'a>(plan: &'a Plan, records: &Records, numbers: Range<u64>) -> Result<Chunk<'a>> {
    let mut chunk = stored::load(plan, records, numbers.collect())?;
    if let Some(baseline) = &plan.computation.baseline {
        baseline::add_changes(plan, records, baseline, &mut chunk)?;
    }
    Ok(chunk)
}
