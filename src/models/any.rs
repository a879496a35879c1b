//! A model as the engine sees it, without its types.

use super::cache::Cache;
use super::job::Job;
use super::request::{Cost, Progress, Request, Trials};
use super::typed::{JobOf, TypedModel};
use crate::chunk::{Cell, Chunk, Point, PointRows};
use crate::declare::{Declaration, Keys, ParameterList, Parameters, Results, TextNumber};
use crate::error::Fault;
use crate::value::Value;

/// Every [`TypedModel`] is one, and its functions are explained there.
pub(crate) trait Model: Sync {
    fn declaration(&self) -> &'static Declaration;

    fn is_uniform(&self) -> bool;

    fn shares_work(&self) -> bool;

    fn most_rows(&self, point: Point, request: &Request) -> Result<u64, Fault>;

    /// Hands over the keys of a point's rows, or says why it is invalid.
    fn rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) -> Result<(), Fault>;

    /// As [`Self::rows`], and gives the point's cost. It is one call, so that the point is read once.
    fn rows_and_cost(&self, point: Point, request: &Request, add: &mut dyn FnMut(&[Cell])) -> Result<Cost, Fault>;

    fn shoe_weight(&self, point: Point) -> f64;

    fn text(&self, point: Point, cell: Cell) -> Value;

    fn draws_per_trial(&self, job: &mut PointRows) -> f64;

    fn evaluate(&self, chunk: &mut Chunk, request: &Request, cache: &mut Cache, progress: &Progress);

    fn draws_once_solved(
        &self,
        job: &mut PointRows,
        trials: &Trials,
        cache: &mut Cache,
        progress: &Progress,
    ) -> Option<f64>;

    fn simulate(&self, job: &mut PointRows, trials: &Trials, cache: &mut Cache, progress: &Progress);
}

#[inline(always)]
fn parameters<M: TypedModel>(point: Point) -> M::Parameters {
    M::Parameters::read(point, 0, point.files())
}

#[inline(always)]
fn valid_game<M: TypedModel>(point: Point) -> M::Game {
    M::game(parameters::<M>(point)).expect("the point is valid")
}

#[inline(always)]
fn typed<'a, M: TypedModel>(rows: PointRows<'a>, progress: &'a Progress) -> JobOf<'a, M> {
    Job::new(valid_game::<M>(rows.point), rows, M::Parameters::DECLARED, progress)
}

impl<M: TypedModel> Model for M {
    fn declaration(&self) -> &'static Declaration {
        const {
            &Declaration {
                name: M::NAME,
                about: M::ABOUT,
                parameters: M::Parameters::DECLARED,
                keys: M::Keys::DECLARED,
                outputs: M::Results::DECLARED,
                check_given: M::check_given,
            }
        }
    }

    fn is_uniform(&self) -> bool {
        M::IS_UNIFORM
    }

    fn shares_work(&self) -> bool {
        M::SHARES_WORK
    }

    fn most_rows(&self, point: Point, request: &Request) -> Result<u64, Fault> {
        M::most_rows(&parameters::<M>(point), &request.of())
    }

    fn rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) -> Result<(), Fault> {
        M::list_rows(&M::game(parameters::<M>(point))?, |keys| keys.with_cells(add));
        Ok(())
    }

    fn rows_and_cost(&self, point: Point, request: &Request, add: &mut dyn FnMut(&[Cell])) -> Result<Cost, Fault> {
        let game = M::game(parameters::<M>(point))?;
        M::list_rows(&game, |keys| keys.with_cells(add));
        Ok(M::cost(&game, &request.of()))
    }

    fn shoe_weight(&self, point: Point) -> f64 {
        M::shoe_weight(&parameters::<M>(point))
    }

    fn text(&self, point: Point, cell: Cell) -> Value {
        cell.get().map_or(Value::Empty, |_| Value::Text(M::text(&parameters::<M>(point), TextNumber(cell.index()))))
    }

    fn draws_per_trial(&self, job: &mut PointRows) -> f64 {
        let rows: Vec<M::Keys> = job.rows().map(|row| M::Keys::from_cells(row.keys())).collect();
        M::draws_per_trial(&valid_game::<M>(job.point), &rows)
    }

    fn evaluate(&self, chunk: &mut Chunk, request: &Request, cache: &mut Cache, progress: &Progress) {
        let request = request.of();
        if M::IS_UNIFORM && !request.wants_any_fraction() {
            // Such a point is so cheap that to list the jobs first would cost as much as to solve them.
            return chunk.jobs().for_each(|rows| M::evaluate(&mut [typed::<M>(rows, progress)], &request, cache));
        }
        let mut jobs: Vec<JobOf<M>> = chunk.jobs().map(|rows| typed::<M>(rows, progress)).collect();
        M::evaluate(&mut jobs, &request, cache);
        if request.wants_any_fraction() {
            jobs.iter_mut().for_each(|job| M::add_fractions(job, &request, cache));
        }
    }

    fn draws_once_solved(
        &self,
        job: &mut PointRows,
        trials: &Trials,
        cache: &mut Cache,
        progress: &Progress,
    ) -> Option<f64> {
        M::draws_once_solved(&mut typed::<M>(job.reborrow(), progress), &trials.of(), cache)
    }

    fn simulate(&self, job: &mut PointRows, trials: &Trials, cache: &mut Cache, progress: &Progress) {
        M::simulate(&mut typed::<M>(job.reborrow(), progress), &trials.of(), cache);
    }
}
