use std::ops::Range;

use crate::error::{Error, Fault, Result};
use crate::models::{Cache, Trials};
use crate::plan::Plan;
use crate::play::Seed;
use crate::table::Chunk;

/// The rows of a range of work, with their results.
pub fn chunk<'a>(plan: &'a Plan, work: Range<u64>, cache: &mut Cache) -> Result<Chunk<'a>> {
    let (table, declaration) = (plan.table, plan.table.model.declaration());
    let mut chunk = plan.grid.chunk(plan.order.numbers(work))?;
    let mut jobs = chunk.jobs();
    table.model.evaluate(&mut jobs, table.wanted, cache);

    if let Some(simulation) = table.simulation.filter(|_| table.played.iter().next().is_some()) {
        for job in &mut jobs {
            // Only the parameters go in, defaults too, so a row's streams are the same in any table.
            let values = (0..declaration.parameters.len()).map(|field| job.point.value(field).exact_text());
            let seed = values.fold(Seed::new(simulation.seed).and(declaration.name), |seed, value| seed.and(&value));
            table.model.simulate(job, &Trials { count: simulation.trials, seed, wanted: table.played }, cache);
        }
    }
    if !chunk.is_finite() {
        let fault = Fault::new(
            "a result is not a finite number, so nothing was written",
            "this is a fault in oddsmith: please report it, with the scenario",
        );
        return Err(Error::failed(fault.at(&table.span)));
    }
    Ok(chunk)
}
