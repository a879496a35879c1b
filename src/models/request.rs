//! What the engine asks of a model, and how the model says what that costs and how far it has come.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::chunk::Wanted;
use crate::declare::{ResultColumn, Results};
use crate::games::sim::Seed;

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
