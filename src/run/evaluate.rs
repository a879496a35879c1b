//! Has the model solve, and play, one chunk of points.

use std::ops::Range;

use super::located::located;
use super::play_limits::draws_within_limit;
use super::table_plan::Plan;
use crate::chunk::{Chunk, Point};
use crate::declare::Declaration;
use crate::error::{Error, Fault, Result};
use crate::games::sim::Seed;
use crate::models::{Cache, Progress, Trials};

/// The rows of a range of work, with their results.
pub(super) fn chunk<'a>(plan: &'a Plan, work: Range<u64>, cache: &mut Cache, progress: &Progress) -> Result<Chunk<'a>> {
    let (computation, model) = (plan.computation, plan.computation.model);
    plan.check_unsurveyed(work.clone())?;
    let mut chunk = plan.grid.chunk(plan.order.numbers(work))?;
    if !computation.fractions.is_empty() {
        chunk.allow_fractions();
    }
    let mut jobs = chunk.jobs();
    model.evaluate(&mut jobs, plan.grid.request(), cache, progress);

    if let Some(simulation) = computation.simulation.filter(|_| !computation.played.is_empty()) {
        for job in &mut jobs {
            let seed = seed(simulation.seed, model.declaration(), job.point);
            let trials = Trials::new(simulation.trials, seed, computation.played);
            if let Some(per_trial) = model.draws_once_solved(job, &trials, cache, progress) {
                draws_within_limit(per_trial, trials.count, plan.grid.limits)
                    .map_err(|fault| located(&plan.grid, vec![(job.number, fault)]))?;
            }
            model.simulate(job, &trials, cache, progress);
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

/// Only the model and the parameters that are off their defaults go in, by name. So a row's streams are the same in
/// any table, and stay when its model gains a parameter. A shorthand plays as the parameters that it sets do.
fn seed(typed_seed: u64, declaration: &Declaration, point: Point) -> Seed {
    let values = declaration.parameters.iter().enumerate().map(|(field, parameter)| (parameter, point.value(field)));
    let mut set: Vec<(&str, String)> = values
        .filter(|(parameter, value)| {
            parameter.sets_others.is_none() && parameter.default(&|_| false).as_ref() != Some(value)
        })
        .map(|(parameter, value)| (parameter.name, value.exact_text()))
        .collect();
    set.sort();
    set.iter().fold(Seed::new(typed_seed).and(declaration.name), |seed, (name, value)| seed.and(name).and(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chunk::Cell;
    use crate::declare::{Domain, Parameter};
    use crate::models::{MODELS, Model};
    use crate::run::{limits::grid_within, order::Cutting, survey::Depth};
    use crate::scenario::{Limits, TableRequest, scenario_of_request};
    use crate::workers::Workers;

    /// Settings under which no result is always empty, and solving is quick, for any model that takes them.
    const SETTINGS: [(&str, &str); 5] =
        [("decks", "infinite"), ("split_hands", "2"), ("surrender", "late"), ("bankroll", "2"), ("faces", "6")];

    fn setting(parameter: &Parameter) -> Option<String> {
        let value = match (SETTINGS.iter().find(|(name, _)| *name == parameter.name), parameter.domain) {
            (Some((_, value)), _) => (*value).to_owned(),
            _ if parameter.default(&|_| false).is_some() => return None,
            (None, Domain::Whole { least, .. }) => (least + 2).to_string(),
            (None, _) => "0.6".to_owned(),
        };
        Some(format!("{}={value}", parameter.name))
    }

    fn check_rows(model: &dyn Model) {
        let Declaration { name, parameters, keys, outputs, .. } = model.declaration();
        let request = TableRequest {
            model: (*name).to_owned(),
            settings: parameters.iter().filter_map(setting).collect(),
            columns: outputs.iter().map(|output| output.name.to_owned()).collect(),
            ..TableRequest::default()
        };
        let scenario = scenario_of_request(&request, Limits::default()).unwrap();
        let grid = grid_within(&scenario.computations[0], Limits::default()).unwrap();
        let plan = Plan::new(grid, Depth::EveryPoint, Cutting::Current, &Workers::new(None).unwrap()).unwrap();
        let chunk = chunk(&plan, 0..1, &mut Cache::default(), &Progress::default()).unwrap();

        let most_rows = model.most_rows(chunk.points.get(0), plan.grid.request()).unwrap();
        assert!((1..=most_rows).contains(&(chunk.row_count() as u64)), "{name} passes its most rows");
        let rows: Vec<(&[Cell], &[Cell])> = chunk.rows().map(|row| row.split_at(keys.len())).collect();
        assert!(rows.is_sorted_by(|earlier, later| earlier.0 < later.0), "{name} has keys that do not rise");
        let is_filled = |cell: &Cell| *cell != Cell::EMPTY;
        for (row, (key_cells, results)) in rows.iter().enumerate() {
            assert!(key_cells.iter().all(is_filled) && results.iter().any(is_filled), "{name} leaves out row {row}");
        }
        for (index, output) in outputs.iter().enumerate() {
            assert!(rows.iter().any(|(_, results)| is_filled(&results[index])), "{name} lacks {}", output.name);
        }
    }

    #[test]
    fn every_model_fills_every_result_with_rising_keys() {
        MODELS.into_iter().for_each(check_rows);
    }

    #[test]
    fn no_two_results_of_a_model_share_a_stream() {
        for model in MODELS.map(Model::declaration) {
            let streams: std::collections::BTreeSet<usize> = model.outputs.iter().map(|output| output.stream).collect();
            assert_eq!(streams.len(), model.outputs.len(), "two results of {} share a stream", model.name);
        }
    }
}
