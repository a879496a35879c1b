//! The choice of a player whom others follow, trying only the picks that could be best, and keeping all that tie.

use std::cmp::{Ordering, Reverse};
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::board::{Board, NO_PICK, Picks, Standing};
use super::last_player::{self, Gap, Gaps};
use super::masses::Unreduced;
use super::next_to_last::{self, Incumbent};

/// Is told, from any thread, each time that a share of the work is done. The shares add up to 1 at most.
pub type ShareDone<'a> = &'a (dyn Fn(f64) + Sync);

/// A search of fewer sequences of picks than this is over before a second thread could help.
const LEAST_SHARED_WORK: f64 = 1e5;

/// The next player's equally good best picks, lowest first, and their worth. Two or more players are left.
///
/// The outermost search is given `progress`, and shares its picks among the threads. Which picks are
/// ruled out unseen then depends on timing, but the best are always among those tried.
pub(super) fn best_picks<T: Worth>(
    board: &Board,
    gaps: &Gaps,
    picks: Picks,
    progress: Option<ShareDone>,
    worth_of: impl Fn(u16) -> T + Sync,
) -> (Vec<u16>, T) {
    let players_left = board.players_left(picks);
    if players_left == 2 {
        let mut incumbent = KeepsTies { board, leaders: Leaders::new(), worth_of };
        next_to_last::search(board, gaps, picks, &mut incumbent);
        return incumbent.leaders.finish();
    }

    let candidates = by_share_now(board, picks);
    let work = f64::from(board.outcomes()).powi(players_left as i32 - 1);
    match progress {
        Some(progress) if work >= LEAST_SHARED_WORK => try_in_parallel(board, &candidates, progress, worth_of),
        _ => try_in_turn(board, &candidates, worth_of),
    }
}

/// A pick, and its rough value if nobody followed.
type Candidate = (u16, i64);

/// The next player's picks, those with the most to lose first.
fn by_share_now(board: &Board, picks: Picks) -> Vec<Candidate> {
    let mut candidates = Vec::with_capacity(board.outcomes().into());
    for gap in Gap::all(&picks) {
        candidates.extend(gap.picks(board).map(|pick| (pick, board.standing(gap.seat(pick)).rough)));
    }
    candidates.extend(last_player::repeats(board, &picks).map(|repeat| (repeat.pick(), repeat.rough)));
    candidates.sort_by_key(|&(_, share)| Reverse(share));
    candidates
}

fn try_in_turn<T: Worth>(board: &Board, candidates: &[Candidate], worth_of: impl Fn(u16) -> T) -> (Vec<u16>, T) {
    let mut leaders = Leaders::new();
    for &(pick, share) in candidates {
        if board.is_behind(share, leaders.bar) {
            break;
        }
        leaders.offer(board, pick, worth_of(pick));
    }
    leaders.finish()
}

fn try_in_parallel<T: Worth>(
    board: &Board,
    candidates: &[Candidate],
    progress: ShareDone,
    worth_of: impl Fn(u16) -> T + Sync,
) -> (Vec<u16>, T) {
    let shared = Mutex::new(Leaders::new());
    let leaders = || shared.lock().expect("no thread panics");
    // The bridge hands out the picks in order, so that the likeliest set the bar for the rest.
    candidates.iter().par_bridge().for_each(|&(pick, share)| {
        let bar = leaders().bar;
        if !board.is_behind(share, bar) {
            let worth = worth_of(pick);
            leaders().offer(board, pick, worth);
        }
        progress(1.0 / candidates.len() as f64);
    });
    shared.into_inner().expect("no thread panics").finish()
}

struct KeepsTies<'a, T, F> {
    board: &'a Board,
    leaders: Leaders<T>,
    worth_of: F,
}

impl<T: Worth, F: Fn(u16) -> T> Incumbent for KeepsTies<'_, T, F> {
    fn could_matter(&self, ceiling: i64, _: u16, _: u16) -> bool {
        !self.board.is_ruled_out(ceiling, self.leaders.bar)
    }

    fn try_pick(&mut self, pick: u16) {
        self.leaders.offer(self.board, pick, (self.worth_of)(pick));
    }
}

/// What a pick turns out to be worth.
pub(super) trait Worth: Send {
    fn compare(&self, other: &Self, board: &Board) -> Ordering;

    fn rough(&self, board: &Board) -> i64;
}

impl Worth for Standing {
    #[inline(always)]
    fn compare(&self, other: &Self, board: &Board) -> Ordering {
        board.compare(*self, *other)
    }

    #[inline(always)]
    fn rough(&self, _: &Board) -> i64 {
        self.rough
    }
}

impl Worth for Unreduced {
    fn compare(&self, other: &Self, _: &Board) -> Ordering {
        Self::compare(self, other)
    }

    fn rough(&self, board: &Board) -> i64 {
        board.rough_of(self)
    }
}

/// The best picks so far. The order in which picks are offered makes no difference.
pub(super) struct Leaders<T> {
    picks: Vec<u16>,
    worth: Option<T>,
    /// The rough value that a pick must come near to matter.
    pub(super) bar: i64,
}

impl<T: Worth> Leaders<T> {
    pub(super) fn new() -> Self {
        Self { picks: Vec::new(), worth: None, bar: NO_PICK }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, board: &Board, pick: u16, worth: T) {
        match self.worth.as_ref().map_or(Ordering::Greater, |best| worth.compare(best, board)) {
            Ordering::Less => {}
            Ordering::Equal => self.picks.push(pick),
            Ordering::Greater => {
                self.picks.clear();
                self.picks.push(pick);
                self.bar = worth.rough(board);
                self.worth = Some(worth);
            }
        }
    }

    /// The best picks, lowest first, and their worth.
    pub(super) fn finish(mut self) -> (Vec<u16>, T) {
        self.picks.sort_unstable();
        (self.picks, self.worth.expect("every player has a number to pick"))
    }
}

/// Enough that threads seldom want the same one.
const SHARDS: usize = 64;

/// Solved subgames, shared between threads.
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
