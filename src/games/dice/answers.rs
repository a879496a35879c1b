//! The last two players' picks, by the picks made in one search. The same picks are reached in
//! several orders, and are too many for a hash table, so each set has its own four bytes.

use std::sync::atomic::{AtomicU32, Ordering};

use super::picks::Picks;

/// 64 MB. Every game within the default limit on work needs less than a third of that.
const MOST_SETS: u64 = 1 << 24;

/// No pick is this high.
const UNKNOWN: u32 = u32::MAX;

/// Shared between threads. Two of them may solve the same set, to the same answer.
pub(super) struct Answers(Vec<AtomicU32>);

impl Answers {
    /// For every set of so many picks. It keeps nothing if they have only one order, or are too many.
    pub(super) fn new(outcomes: u16, picks: usize) -> Self {
        let sets = sets_below(outcomes, picks);
        let kept = if picks >= 2 && sets <= MOST_SETS { sets } else { 0 };
        Self((0..kept).map(|_| AtomicU32::new(UNKNOWN)).collect())
    }

    #[inline(always)]
    pub(super) fn get_or_solve(&self, made: Picks, solve: impl FnOnce() -> [u16; 2]) -> [u16; 2] {
        // Sets are numbered by their highest pick, then by their next highest, and so on.
        let number: u64 = made.sorted().iter().zip(1..).map(|(&pick, size)| sets_below(pick, size)).sum();
        let slot = usize::try_from(number).ok().and_then(|number| self.0.get(number));
        let known = slot.map_or(UNKNOWN, |slot| slot.load(Ordering::Relaxed));
        if known != UNKNOWN {
            return [(known >> 16) as u16, known as u16];
        }
        let [next_to_last, last] = solve();
        if let Some(slot) = slot {
            slot.store(u32::from(next_to_last) << 16 | u32::from(last), Ordering::Relaxed);
        }
        [next_to_last, last]
    }
}

/// How many sets of up to four picks, repeats allowed, have every pick below `bound`.
#[inline(always)]
fn sets_below(bound: u16, size: usize) -> u64 {
    let bound = u64::from(bound);
    match size {
        0 => 1,
        1 => bound,
        2 => bound * (bound + 1) / 2,
        3 => bound * (bound + 1) * (bound + 2) / 6,
        _ => bound * (bound + 1) * (bound + 2) * (bound + 3) / 24,
    }
}
