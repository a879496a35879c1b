use std::ops::Range;

use crate::error::{Error, Fault, Result};
use crate::models::{Cache, Progress, Trials};
use crate::plan::Plan;
use crate::play::Seed;
use crate::table::{Chunk, Declaration, Point};

/// The rows of a range of work, with their results.
pub fn chunk<'a>(plan: &'a Plan, work: Range<u64>, cache: &mut Cache) -> Result<Chunk<'a>> {
    let (computation, declaration) = (plan.computation, plan.computation.model.declaration());
    let mut chunk = plan.grid.chunk(plan.order.numbers(work))?;
    if !computation.fractions.is_empty() {
        chunk.allow_fractions();
    }
    let mut jobs = chunk.jobs();
    let progress = Progress::default();
    computation.model.compute(&mut jobs, &plan.grid.request(u64::MAX), cache, &progress);

    if let Some(simulation) = computation.simulation.filter(|_| !computation.played.is_empty()) {
        for job in &mut jobs {
            let trials =
                Trials::new(simulation.trials, seed(simulation.seed, declaration, job.point), computation.played);
            computation.model.play(job, &trials, cache, &progress);
        }
    }
    if !chunk.is_finite() {
        let fault = Fault::new(
            "a result is not a finite number, so nothing was written",
            "this is a fault in oddsmith: please report it, with the scenario",
        );
        return Err(Error::failed(fault.at(&computation.span)));
    }
    Ok(chunk)
}

/// Only the model and the parameters go in, defaults too, so that a row's streams are the same in any table.
fn seed(typed_seed: u64, declaration: &Declaration, point: Point) -> Seed {
    let mut seed = Seed::new(typed_seed).and(declaration.name);
    for (field, parameter) in declaration.parameters.iter().enumerate() {
        let value = point.value(field);
        if !parameter.is_added {
            seed = seed.and(&value.exact_text());
        } else if parameter.sets_others.is_none() && parameter.default(&|_| false).as_ref() != Some(value) {
            // At its default an added parameter leaves the released figures as they were. A shorthand
            // is left out altogether, so that it plays as the parameters that it sets do.
            seed = seed.and(parameter.name).and(&value.exact_text());
        }
    }
    seed
}
