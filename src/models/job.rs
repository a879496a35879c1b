//! What a model is handed: a point with its rows to fill in, what is wanted of it, a cache, and a count of progress.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use num_rational::BigRational;
use rustc_hash::FxHashMap;

use crate::chunk::{Point, PointRows, RowMut, Wanted};
use crate::declare::{Keys, Parameter, ResultColumn, Results};
use crate::games::sim::{Estimate, Seed};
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

/// Rough nanoseconds on one core, for `check`'s estimate and for sizing chunks, shards and the progress bar.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// Paid once by neighbouring points that share work.
    pub(crate) shared: f64,
    pub(crate) own: f64,
}

/// Which of the results `R` a table needs, and the limit on the work for a point.
pub(crate) struct Request<R = ()> {
    pub(crate) max_work: u64,
    pub(crate) wanted: Wanted,
    pub(crate) fractions: Wanted,
    results: PhantomData<fn() -> R>,
}

impl Request {
    pub(crate) fn new(wanted: Wanted, fractions: Wanted, max_work: u64) -> Self {
        Self { max_work, wanted, fractions, results: PhantomData }
    }

    #[inline]
    pub(super) fn of<R>(&self) -> Request<R> {
        Request { max_work: self.max_work, wanted: self.wanted, fractions: self.fractions, results: PhantomData }
    }
}

impl<R: Results> Request<R> {
    #[inline]
    pub(crate) fn wants(&self, result: ResultColumn<R>) -> bool {
        self.wanted.has(result.index())
    }

    pub(crate) fn wants_fraction(&self, result: ResultColumn<R>) -> bool {
        self.fractions.has(result.index())
    }

    #[inline]
    pub(crate) fn wants_any_fraction(&self) -> bool {
        !self.fractions.is_empty()
    }
}

/// How much to play, with which random streams, and for which of the results `R`.
pub(crate) struct Trials<R = ()> {
    pub(crate) count: u64,
    /// Made from the user's seed and the point's parameters.
    pub(crate) seed: Seed,
    pub(crate) wanted: Wanted,
    results: PhantomData<fn() -> R>,
}

impl Trials {
    pub(crate) fn new(count: u64, seed: Seed, wanted: Wanted) -> Self {
        Self { count, seed, wanted, results: PhantomData }
    }

    pub(super) fn of<R>(&self) -> Trials<R> {
        Trials { count: self.count, seed: self.seed.clone(), wanted: self.wanted, results: PhantomData }
    }
}

impl<R: Results> Trials<R> {
    pub(crate) fn wants(&self, result: ResultColumn<R>) -> bool {
        self.wanted.has(result.index())
    }
}

/// The nanoseconds of work, by [`Cost`], that a table's chunks have done and that are not shown yet.
#[derive(Clone, Default)]
pub(crate) struct WorkDone(Arc<AtomicU64>);

impl WorkDone {
    pub(crate) fn take(&self) -> f64 {
        self.0.swap(0, Ordering::Relaxed) as f64
    }
}

/// How far one chunk has come. Any thread may add to it.
#[derive(Default)]
pub(crate) struct Progress {
    table: WorkDone,
    /// Whatever a model reports, a chunk counts for its cost: no more, and in the end no less.
    nanoseconds_left: AtomicU64,
}

impl Progress {
    pub(crate) fn new(table: &WorkDone, cost: f64) -> Self {
        Self { table: table.clone(), nanoseconds_left: AtomicU64::new(cost as u64) }
    }

    /// Reports a piece of work that [`Cost`] puts at so many nanoseconds. Call the function with
    /// each further share of it that is finished, so that the shares add up to 1.
    pub(crate) fn of(&self, nanoseconds: f64) -> impl Fn(f64) + Sync {
        move |share| self.add((share * nanoseconds) as u64)
    }

    pub(crate) fn finish(&self) {
        self.add(u64::MAX);
    }

    fn add(&self, nanoseconds: u64) {
        let less = |left: u64| Some(left.saturating_sub(nanoseconds));
        let (Ok(left) | Err(left)) = self.nanoseconds_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, less);
        self.table.0.fetch_add(nanoseconds.min(left), Ordering::Relaxed);
    }
}

/// What one worker keeps from one point to the next: at most one value of each type. It lasts for one table.
#[derive(Default)]
pub(crate) struct Cache {
    entries: Vec<Box<dyn Any + Send>>,
}

/// Work, and what it was done for.
struct Keyed<K, T> {
    key: K,
    work: T,
}

impl Cache {
    /// The working space of this type, which is made on first use.
    pub(crate) fn space<T: Any + Send + Default>(&mut self) -> &mut T {
        let index = self.index_of::<T>().unwrap_or_else(|| self.push(T::default()));
        self.entry(index)
    }

    /// The work for this key: that of the last call if its key was the same, and else what `work` gives.
    /// The key is usually a job's `shared_work()`.
    pub(crate) fn shared<K, T>(&mut self, key: K, work: impl FnOnce(&mut Self) -> T) -> &mut T
    where
        K: Any + Send + PartialEq,
        T: Any + Send,
    {
        // Stale work is dropped before the new is made, so that the two are never in memory together.
        self.entries.retain(|entry| entry.downcast_ref::<Keyed<K, T>>().is_none_or(|kept| kept.key == key));
        let index = self.index_of::<Keyed<K, T>>().unwrap_or_else(|| {
            let work = work(self);
            self.push(Keyed { key, work })
        });
        &mut self.entry::<Keyed<K, T>>(index).work
    }

    fn index_of<T: Any>(&self) -> Option<usize> {
        self.entries.iter().position(|entry| entry.is::<T>())
    }

    fn push(&mut self, entry: impl Any + Send) -> usize {
        self.entries.push(Box::new(entry));
        self.entries.len() - 1
    }

    fn entry<T: Any>(&mut self, index: usize) -> &mut T {
        self.entries[index].downcast_mut().expect("the entry was found by its type")
    }
}
