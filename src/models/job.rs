//! One point as its model sees it: the game to solve, and the rows to fill in.

use std::marker::PhantomData;

use num_rational::BigRational;
use rustc_hash::FxHashMap;

use super::request::Progress;
use crate::chunk::{Point, PointRows, RowMut};
use crate::declare::{Keys, Parameter, ResultColumn, Results};
use crate::games::sim::Estimate;
use crate::value::Value;

/// A valid point with at least one row: its game `G`, and its rows with keys `K` and results `R`.
pub(crate) struct Job<'a, G, K, R> {
    pub(crate) game: G,
    pub(crate) rows: JobRows<'a, K, R>,
    /// Only a point that takes more than about a second needs to report to it.
    pub(crate) progress: &'a Progress,
    parameters: &'static [Parameter],
}

/// The values of the parameters that are declared `sharing_work`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SharedWork(Vec<Value>);

impl<'a, G, K, R> Job<'a, G, K, R> {
    #[inline]
    pub(super) fn new(game: G, rows: PointRows<'a>, parameters: &'static [Parameter], progress: &'a Progress) -> Self {
        Self { game, rows: JobRows { cells: rows, types: PhantomData }, progress, parameters }
    }

    /// The key under which to cache the work that this point shares with others.
    pub(crate) fn shared_work(&self) -> SharedWork {
        let point: Point = self.rows.cells.point;
        // A shorthand has already set the parameters that it stands for.
        let shares_work = |parameter: &Parameter| parameter.shares_work && parameter.sets_others.is_none();
        let fields = self.parameters.iter().enumerate().filter(|(_, parameter)| shares_work(parameter));
        SharedWork(fields.map(|(field, _)| point.value(field).clone()).collect())
    }

    /// Groups jobs by the work that they share, in order of first appearance.
    pub(crate) fn by_shared_work(jobs: &mut [Self]) -> Vec<(SharedWork, Vec<&mut Self>)> {
        let mut groups: Vec<(SharedWork, Vec<&mut Self>)> = Vec::new();
        let mut index_of_key = FxHashMap::default();
        for job in jobs {
            let index = *index_of_key.entry(job.shared_work()).or_insert_with_key(|key| {
                groups.push((key.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[index].1.push(job);
        }
        groups
    }
}

/// The rows of a point that the table keeps, in the order in which the model listed them.
pub(crate) struct JobRows<'a, K, R> {
    cells: PointRows<'a>,
    types: PhantomData<fn() -> (K, R)>,
}

impl<K: Keys, R: Results> JobRows<'_, K, R> {
    #[inline]
    pub(crate) fn each(&mut self) -> impl Iterator<Item = JobRow<'_, K, R>> {
        self.cells.rows().map(|cells| JobRow { keys: K::from_cells(cells.keys()), cells, results: PhantomData })
    }
}

impl<R: Results> JobRows<'_, (), R> {
    /// The one row of a model without row keys.
    #[inline]
    pub(crate) fn only(&mut self) -> JobRow<'_, (), R> {
        JobRow { keys: (), cells: self.cells.only_row(), results: PhantomData }
    }
}

pub(crate) struct JobRow<'a, K, R> {
    pub(crate) keys: K,
    cells: RowMut<'a>,
    results: PhantomData<fn() -> R>,
}

impl<K, R: Results> JobRow<'_, K, R> {
    /// Sets every result. One that is not wanted may be `None`, or any finite number.
    #[inline]
    pub(crate) fn set(&mut self, results: R) {
        results.write(self.cells.results());
    }

    /// In place of [`Self::set`]: takes a listed row out of the table. Only for a model with row keys.
    pub(crate) fn leave_out(&mut self) {
        self.cells.leave_out();
    }

    /// A number that was set, unless its cell is empty.
    pub(crate) fn result(&self, result: ResultColumn<R>) -> Option<f64> {
        self.cells.result(result.index())
    }

    /// Sets a result's exact value. The fraction must be in lowest terms, as `BigRational::new` leaves it.
    pub(crate) fn set_fraction(&mut self, result: ResultColumn<R>, fraction: BigRational) {
        self.cells.set_fraction(result.index(), fraction.into());
    }

    /// Records an estimate where each play gave a share between 0 and 1.
    pub(crate) fn set_played_share(&mut self, result: ResultColumn<R>, estimate: Estimate) {
        self.cells.set_played(result.index(), estimate.mean, estimate.stderr, None);
    }

    /// Records an estimate where plays lie within `span` of each other.
    pub(crate) fn set_played_mean(&mut self, result: ResultColumn<R>, estimate: Estimate, span: f64) {
        self.cells.set_played(result.index(), estimate.mean, estimate.stderr, Some(span));
    }
}
