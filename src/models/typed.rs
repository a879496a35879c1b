//! What a model implements.

use std::sync::Arc;

use super::cache::Cache;
use super::job::Job;
use super::request::{Cost, Request, Trials};
use crate::declare::{IsGiven, Keys, ParameterList, Results, TextNumber};
use crate::error::Fault;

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
