//! Evaluates a plan in parallel, and streams its rows in order.

mod evaluate;
mod part;
mod stored;
mod unrounded;

use std::ops::Range;
use std::path::Path;

pub use part::Parts;
pub use unrounded::unrounded;

use crate::error::Result;
use crate::models::Cache;
use crate::plan::{Plan, pieces};
use crate::table::{Chunk, RecordWriter, Records};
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
        Ok((stored::encode(plan.table, &evaluate::chunk(plan, work.clone(), cache)?), work))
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
        if !plan.order.is_row_order() || plan.table.baseline.is_some() {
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

    /// Hands every chunk to `consume` in row order, with what `format` made of it on a worker.
    pub fn run(
        self,
        format: impl Fn(&Chunk) -> Vec<u8> + Sync,
        mut consume: impl FnMut(&Chunk, &[u8]) -> Result<()>,
    ) -> Result<()> {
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
            Ok((format(&chunk), chunk, points))
        };
        workers.in_order(tasks, make, |(text, chunk, points)| {
            advance(cost_of(plan, points));
            consume(&chunk, &text).map(|()| true)
        })
    }
}
