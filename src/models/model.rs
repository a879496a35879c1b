//! What a model implements, and the same model as the engine sees it, without its types.

use std::sync::Arc;

use super::job::{Cache, Cost, Job, Progress, Request, Trials};
use crate::chunk::{Cell, Chunk, Point, PointRows};
use crate::declare::{Declaration, IsGiven, Keys, ParameterList, Parameters, Results, TextNumber};
use crate::error::Fault;
use crate::value::Value;

/// A job of the model `M`.
pub(crate) type JobOf<'a, M> = Job<'a, <M as TypedModel>::Game, <M as TypedModel>::Keys, <M as TypedModel>::Results>;

/// The engine calls the functions in this order. Those before `evaluate` are also called by `check`
/// for every point, so they must be quick and solve nothing.
pub(crate) trait TypedModel: Sync + Sized {
    const NAME: &'static str;
    const ABOUT: &'static str;
    /// Whether every point is valid, has one row and costs the same, so that none needs looking at.
    /// Only its fractions may then have a limit.
    const IS_UNIFORM: bool = false;
    /// Whether points that agree on the parameters declared `sharing_work` are evaluated together.
    const SHARES_WORK: bool = false;

    type Parameters: ParameterList;
    /// What valid parameters amount to, in the terms of `games`.
    type Game;
    type Keys: Keys;
    type Results: Results;

    /// Refuses a point whose given parameters leave its game to a default that the user is unlikely to mean.
    fn check_given(_is_given: IsGiven) -> Result<(), Fault> {
        Ok(())
    }

    /// The most rows that a point can have, or the limit that it passes. The point may be invalid,
    /// and stands for all that agree with it on the parameters declared `setting_size`.
    fn most_rows(_parameters: &Self::Parameters, _request: &Request<Self::Results>) -> Result<u64, Fault> {
        Ok(1)
    }

    /// Checks the rules between parameters. A fault makes the point invalid.
    fn game(parameters: Self::Parameters) -> Result<Self::Game, Fault>;

    /// Hands over each row's keys, in rising order.
    fn list_rows(game: &Self::Game, add: impl FnMut(Self::Keys));

    fn cost(game: &Self::Game, request: &Request<Self::Results>) -> Cost;

    /// For a model whose figures are given something, such as a peek that finds no blackjack: how many times as likely
    /// that is with these cards removed as with none. It weighs the shoes of a table in `row_chance`.
    fn shoe_weight(_parameters: &Self::Parameters) -> f64 {
        1.0
    }

    /// The text of a result of a valid point. Only a model with a [`TextNumber`] among its results is asked.
    fn text(_parameters: &Self::Parameters, _number: TextNumber) -> Arc<str> {
        Arc::default()
    }

    /// About how many random draws one trial of these rows takes: infinite if it may never end.
    fn draws_per_trial(game: &Self::Game, rows: &[Self::Keys]) -> f64;

    /// Sets each row's results. A point's results must never depend on the other jobs.
    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<Self::Results>, cache: &mut Cache);

    /// Sets at least the wanted fractions, wherever the result is not empty. Called only if some are wanted.
    fn add_fractions(_job: &mut JobOf<Self>, _request: &Request<Self::Results>, _cache: &mut Cache) {}

    /// The draws of one trial, where only the solved game tells them, so that `draws_per_trial`
    /// could give no more than their least. The limit on play is then checked again.
    fn draws_once_solved(_job: &mut JobOf<Self>, _trials: &Trials<Self::Results>, _cache: &mut Cache) -> Option<f64> {
        None
    }

    /// Records what play gives for at least the wanted results.
    fn simulate(job: &mut JobOf<Self>, trials: &Trials<Self::Results>, cache: &mut Cache);
}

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
