//! What a model is handed: a point with its rows to fill in, what is wanted of it, a cache, and a count of progress.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use num_rational::BigRational;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::TypedModel;
use crate::chunk::{Cell, CellLayout, PointRows, Wanted};
use crate::declare::{Keys, Parameter, Parameters, ResultColumn};
use crate::error::{Fault, with_commas};
use crate::games::sim::{Estimate, Seed};
use crate::value::{Number, Value};

/// A valid point of the model `M`, with at least one row.
pub(crate) struct Job<'a, M: TypedModel> {
    pub(crate) game: M::Game,
    pub(crate) rows: JobRows<'a, M>,
    /// Only a point that takes more than about a second needs to report to it.
    pub(crate) progress: &'a Progress,
}

/// The values of the parameters that are declared `sharing_work`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SharedWork(Vec<Value>);

impl<M: TypedModel> Job<'_, M> {
    /// The key under which to cache the work that this point shares with others.
    pub(crate) fn shared_work(&self) -> SharedWork {
        // A shorthand has already set the parameters that it stands for.
        let shares_work = |parameter: &Parameter| parameter.shares_work && parameter.sets_others.is_none();
        let fields = M::Parameters::DECLARED.iter().enumerate().filter(|(_, parameter)| shares_work(parameter));
        SharedWork(fields.map(|(field, _)| self.rows.0.point.value(field).clone()).collect())
    }

    /// Groups jobs by the work that they share, in order of first appearance.
    pub(crate) fn by_shared_work(jobs: &mut [Self]) -> IndexMap<SharedWork, Vec<&mut Self>, FxBuildHasher> {
        let mut groups = IndexMap::<_, Vec<_>, _>::default();
        jobs.iter_mut().for_each(|job| groups.entry(job.shared_work()).or_default().push(job));
        groups
    }
}

/// The rows of a point that the table keeps, in the order in which the model listed them.
pub(crate) struct JobRows<'a, M>(pub(super) PointRows<'a>, pub(super) std::marker::PhantomData<M>);

impl<M: TypedModel> JobRows<'_, M> {
    #[inline]
    pub(crate) fn each(&mut self) -> impl Iterator<Item = JobRow<'_, M>> {
        let PointRows { cells, fractions, layout, .. } = &mut self.0;
        let mut fractions = fractions.chunks_mut(layout.width);
        cells
            .chunks_mut(layout.width)
            .map(move |cells| JobRow::new(cells, fractions.next().unwrap_or_default(), layout))
    }

    /// The one row of a model without row keys.
    #[inline]
    pub(crate) fn only(&mut self) -> JobRow<'_, M> {
        JobRow::new(self.0.cells, self.0.fractions, self.0.layout)
    }
}

pub(crate) struct JobRow<'a, M: TypedModel> {
    pub(crate) keys: M::Keys,
    cells: &'a mut [Cell],
    fractions: &'a mut [Option<Number>],
    layout: &'a CellLayout,
}

impl<'a, M: TypedModel> JobRow<'a, M> {
    #[inline]
    fn new(cells: &'a mut [Cell], fractions: &'a mut [Option<Number>], layout: &'a CellLayout) -> Self {
        Self { keys: M::Keys::from_cells(cells), cells, fractions, layout }
    }

    /// Sets every result. One that is not wanted may be `None`, or any finite number.
    #[inline(always)]
    pub(crate) fn set(&mut self, results: M) {
        results.write(&mut self.cells[self.layout.exact(0)..]);
    }

    /// In place of [`Self::set`]: takes a listed row out of the table. Only for a model with row keys.
    pub(crate) fn leave_out(&mut self) {
        self.cells[self.layout.exact(0)..][..self.layout.outputs].fill(Cell::LEFT_OUT);
    }

    /// A number that was set, unless its cell is empty.
    pub(crate) fn result(&self, result: ResultColumn) -> Option<f64> {
        Some(self.cells[self.layout.exact(result.index)]).filter(|&cell| cell != Cell::LEFT_OUT)?.get()
    }

    /// Sets a result's exact value. The fraction must be in lowest terms, as `BigRational::new` leaves it.
    pub(crate) fn set_fraction(&mut self, result: ResultColumn, fraction: BigRational) {
        self.fractions[self.layout.exact(result.index)] = Some(fraction.into());
    }

    /// Records an estimate where each play gave a share between 0 and 1.
    pub(crate) fn set_played_share(&mut self, result: ResultColumn, estimate: Estimate) {
        self.set_played_mean(result, estimate, None);
    }

    /// Records an estimate where plays lie within `span` of each other.
    pub(crate) fn set_played_mean(&mut self, result: ResultColumn, estimate: Estimate, span: impl Into<Option<f64>>) {
        let played = [Some(estimate.mean), Some(estimate.stderr), span.into()];
        self.cells[self.layout.played(result.index)..][..3].copy_from_slice(&played.map(Cell::from));
    }
}

/// Rough nanoseconds on one core, for `check`'s estimate and for sizing chunks, shards and the progress bar.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// Paid once by neighbouring points that share work.
    pub(crate) shared: f64,
    pub(crate) own: f64,
}

impl Cost {
    /// Of a point that shares no work.
    pub(crate) fn own(own: f64) -> Self {
        Self { shared: 0.0, own }
    }
}

/// Which results a table needs, and the limit on the work for a point.
pub(crate) struct Request {
    pub(crate) max_work: u64,
    pub(crate) wanted: Wanted,
    pub(crate) fractions: Wanted,
}

impl Request {
    #[inline]
    pub(crate) fn wants(&self, result: ResultColumn) -> bool {
        self.wanted.has(result.index)
    }

    pub(crate) fn wants_fraction(&self, result: ResultColumn) -> bool {
        self.fractions.has(result.index)
    }

    #[inline]
    pub(crate) fn wants_any_fraction(&self) -> bool {
        !self.fractions.is_empty()
    }

    /// Refuses a point that takes too many steps. `what` comes before their number, as in "the game takes".
    pub(super) fn check_work(&self, what: impl std::fmt::Display, steps: u128, fix: &str) -> Result<(), Fault> {
        if steps <= self.max_work.into() {
            return Ok(());
        }
        let cause = format!("{what} {} steps, over the limit of {}", with_commas(steps), with_commas(self.max_work));
        Err(Fault::new(cause, format!("{fix} or raise the limit with --max-work")))
    }
}

/// How much to play, with which random streams, and for which results.
pub(crate) struct Trials {
    pub(crate) count: u64,
    /// Made from the user's seed and the point's parameters.
    pub(crate) seed: Seed,
    pub(crate) wanted: Wanted,
}

impl Trials {
    pub(crate) fn wants(&self, result: ResultColumn) -> bool {
        self.wanted.has(result.index)
    }

    /// The estimate of something that happened in so many of them.
    pub(crate) fn share(&self, times: u64) -> Estimate {
        Estimate::of_count(times, self.count)
    }
}

/// How far one chunk has come. Any thread may add to it.
#[derive(Default)]
pub(crate) struct Progress {
    /// The nanoseconds of work, by [`Cost`], that all the table's chunks have done and that are not shown yet.
    table: Arc<AtomicU64>,
    /// Whatever a model reports, a chunk counts for its cost: no more, and in the end no less.
    nanoseconds_left: AtomicU64,
}

impl Progress {
    pub(crate) fn new(table: &Arc<AtomicU64>, cost: f64) -> Self {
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
        self.table.fetch_add(nanoseconds.min(left), Ordering::Relaxed);
    }
}

/// What one worker keeps from one point to the next: at most one value of each type. It lasts for one table.
#[derive(Default)]
pub(crate) struct Cache(FxHashMap<TypeId, Box<dyn Any + Send>>);

impl Cache {
    /// The working space of this type, which is made on first use.
    pub(crate) fn space<T: Any + Send + Default>(&mut self) -> &mut T {
        self.shared((), |_| T::default())
    }

    /// The work for this key: that of the last call if its key was the same, and else what `work` gives.
    /// The key is usually a job's `shared_work()`.
    pub(crate) fn shared<K: Any + Send + PartialEq, T: Any + Send>(
        &mut self,
        key: K,
        work: impl FnOnce(&mut Self) -> T,
    ) -> &mut T {
        // Stale work is dropped before the new is made, so that the two are never in memory together.
        let kind = TypeId::of::<(K, T)>();
        let kept = self.0.remove(&kind).filter(|kept| kept.downcast_ref::<(K, T)>().is_some_and(|kept| kept.0 == key));
        let entry = kept.unwrap_or_else(|| Box::new((key, work(self))));
        &mut self.0.entry(kind).or_insert(entry).downcast_mut::<(K, T)>().expect("it is kept by its type").1
    }
}
