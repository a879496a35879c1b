//! What a model implements, and the same model as the engine sees it, without its types.

use std::marker::PhantomData;
use std::sync::Arc;

use super::job::{Cache, Cost, Job, JobRows, Progress, Request, Trials};
use crate::chunk::{Cell, Chunk, Point, PointRows};
use crate::declare::{Declaration, IsGiven, Keys, Parameters, Results};
use crate::error::Fault;
use crate::value::Value;

/// A model is stated on its struct of results.
///
/// The engine calls the functions in this order. Those before `evaluate` are also called by `check`
/// for every point, so they must be quick and solve nothing.
pub(crate) trait TypedModel: Results + Sized {
    const NAME: &'static str;
    const ABOUT: &'static str;
    /// See [`Declaration`] for this and the next two. Only the fractions of a uniform model may have a limit.
    const IS_UNIFORM: bool = false;
    const SHARES_WORK: bool = false;

    type Parameters: Parameters;
    /// What valid parameters amount to, in the terms of `games`.
    type Game;
    type Keys: Keys;

    fn check_given(_is_given: IsGiven) -> Result<(), Fault> {
        Ok(())
    }

    /// The most rows that a point can have, or the limit that it passes. The point may be invalid,
    /// and stands for all that agree with it on the parameters declared `setting_size`.
    fn most_rows(_parameters: &Self::Parameters, _request: &Request) -> Result<u64, Fault> {
        Ok(1)
    }

    /// Checks the rules between parameters. A fault makes the point invalid.
    fn game(parameters: Self::Parameters) -> Result<Self::Game, Fault>;

    /// Hands over each row's keys, in rising order. A model without row keys has its one row.
    fn list_rows(_game: &Self::Game, mut add: impl FnMut(Self::Keys)) {
        add(Self::Keys::from_cells(&[]));
    }

    fn cost(game: &Self::Game, request: &Request) -> Cost;

    /// For a model whose figures are given something, such as a peek that finds no blackjack: how many times as likely
    /// that is with these cards removed as with none. It weighs the shoes of a table in `row_chance`.
    fn shoe_weight(_parameters: &Self::Parameters) -> f64 {
        1.0
    }

    /// The text that a number stands for, in a result `as Text` of a valid point.
    fn text(_parameters: &Self::Parameters, _number: usize) -> Arc<str> {
        Arc::default()
    }

    /// About how many random draws one trial of these rows takes: infinite if it may never end.
    fn draws_per_trial(game: &Self::Game, rows: &[Self::Keys]) -> f64;

    /// Sets each row's results. A point's results must never depend on the other jobs.
    fn evaluate(jobs: &mut [Job<Self>], request: &Request, cache: &mut Cache);

    /// Sets at least the wanted fractions, wherever the result is not empty. Called only if some are wanted.
    fn add_fractions(_job: &mut Job<Self>, _request: &Request, _cache: &mut Cache) {}

    /// The draws of one trial, where only the solved game tells them, so that `draws_per_trial`
    /// could give no more than their least. The limit on play is then checked again.
    fn draws_once_solved(_job: &mut Job<Self>, _trials: &Trials, _cache: &mut Cache) -> Option<f64> {
        None
    }

    /// Records what play gives for at least the wanted results.
    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache);
}

/// Every [`TypedModel`] is one, and its functions are explained there.
pub(crate) trait Model: Sync {
    fn declaration(&self) -> &'static Declaration;

    fn most_rows(&self, point: Point, request: &Request) -> Result<u64, Fault>;

    /// Hands over the keys of a point's rows, or says why it is invalid. With a request, it gives the point's cost.
    fn rows(&self, point: Point, request: Option<&Request>, add: &mut dyn FnMut(&[Cell])) -> Result<Cost, Fault>;

    fn shoe_weight(&self, point: Point) -> f64;

    fn text(&self, point: Point, cell: Cell) -> Value;

    fn draws_per_trial(&self, rows: PointRows) -> f64;

    fn evaluate(&self, chunk: &mut Chunk, request: &Request, cache: &mut Cache, progress: &Progress);

    /// Plays a point, unless `check` refuses its draws once it is solved.
    fn simulate(&self, rows: PointRows, trials: &Trials, cache: &mut Cache, check: CheckDraws) -> Result<(), Fault>;
}

type CheckDraws<'a> = &'a dyn Fn(f64) -> Result<f64, Fault>;

/// A model without its types.
pub(super) const fn model<M: TypedModel>() -> &'static dyn Model {
    &PhantomData::<fn() -> M>
}

#[inline(always)]
fn parameters<M: TypedModel>(point: Point) -> M::Parameters {
    M::Parameters::read(point, &mut 0)
}

#[inline(always)]
fn job<'a, M: TypedModel>(rows: PointRows<'a>, progress: &'a Progress) -> Job<'a, M> {
    let game = M::game(parameters::<M>(rows.point)).expect("the point is valid");
    Job { game, rows: JobRows(rows, PhantomData), progress }
}

impl<M: TypedModel> Model for PhantomData<fn() -> M> {
    fn declaration(&self) -> &'static Declaration {
        const {
            &Declaration {
                name: M::NAME,
                about: M::ABOUT,
                parameters: M::Parameters::DECLARED,
                keys: M::Keys::DECLARED,
                outputs: M::DECLARED,
                is_uniform: M::IS_UNIFORM,
                shares_work: M::SHARES_WORK,
                check_given: M::check_given,
            }
        }
    }

    fn most_rows(&self, point: Point, request: &Request) -> Result<u64, Fault> {
        M::most_rows(&parameters::<M>(point), request)
    }

    fn rows(&self, point: Point, request: Option<&Request>, add: &mut dyn FnMut(&[Cell])) -> Result<Cost, Fault> {
        let game = M::game(parameters::<M>(point))?;
        M::list_rows(&game, |keys| keys.with_cells(add));
        Ok(request.map_or_else(Cost::default, |request| M::cost(&game, request)))
    }

    fn shoe_weight(&self, point: Point) -> f64 {
        M::shoe_weight(&parameters::<M>(point))
    }

    fn text(&self, point: Point, cell: Cell) -> Value {
        cell.get().map_or(Value::Empty, |_| Value::Text(M::text(&parameters::<M>(point), cell.index())))
    }

    fn draws_per_trial(&self, rows: PointRows) -> f64 {
        let keys = Vec::from_iter(rows.cells.chunks(rows.layout.width).map(M::Keys::from_cells));
        M::draws_per_trial(&job::<M>(rows, &Progress::default()).game, &keys)
    }

    fn evaluate(&self, chunk: &mut Chunk, request: &Request, cache: &mut Cache, progress: &Progress) {
        if M::IS_UNIFORM && !request.wants_any_fraction() {
            // Such a point is so cheap that to list the jobs first would cost as much as to solve them.
            return chunk.jobs().for_each(|rows| M::evaluate(&mut [job::<M>(rows, progress)], request, cache));
        }
        let mut jobs: Vec<Job<M>> = chunk.jobs().map(|rows| job::<M>(rows, progress)).collect();
        M::evaluate(&mut jobs, request, cache);
        if request.wants_any_fraction() {
            jobs.iter_mut().for_each(|job| M::add_fractions(job, request, cache));
        }
    }

    fn simulate(&self, rows: PointRows, trials: &Trials, cache: &mut Cache, check: CheckDraws) -> Result<(), Fault> {
        // Its solving has been counted already.
        let progress = Progress::default();
        let mut job = job::<M>(rows, &progress);
        M::draws_once_solved(&mut job, trials, cache).map(check).transpose()?;
        M::simulate(&mut job, trials, cache);
        Ok(())
    }
}
