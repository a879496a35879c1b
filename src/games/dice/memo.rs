//! Solved subgames, shared between threads.

use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::picks::Picks;

/// Enough that threads seldom want the same one.
const SHARDS: usize = 64;

pub(super) struct Memo<T> {
    shards: [Mutex<FxHashMap<Picks, T>>; SHARDS],
}

impl<T: Clone> Memo<T> {
    pub(super) fn new() -> Self {
        Self { shards: std::array::from_fn(|_| Mutex::default()) }
    }

    /// No lock is held while solving. Two threads may then solve the same subgame, to the same answer.
    pub(super) fn get_or_solve(&self, picks: Picks, solve: impl FnOnce() -> T) -> T {
        if let Some(known) = self.shard(picks).get(&picks) {
            return known.clone();
        }
        let solved = solve();
        self.shard(picks).insert(picks, solved.clone());
        solved
    }

    /// Starts afresh if it holds more than `most` subgames.
    pub(super) fn forget_beyond(&mut self, most: usize) {
        let held = self.shards.iter_mut().map(|shard| shard.get_mut().expect("no thread panics").len());
        if held.sum::<usize>() > most {
            *self = Self::new();
        }
    }

    fn shard(&self, picks: Picks) -> MutexGuard<'_, FxHashMap<Picks, T>> {
        let sum: usize = picks.sorted().iter().map(|&pick| usize::from(pick)).sum();
        self.shards[sum % SHARDS].lock().expect("no thread panics")
    }
}
