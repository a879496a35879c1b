//! The choice of a player whom others follow, trying only the picks that could be best.

use std::cmp::Reverse;
use std::sync::Mutex;

use rayon::prelude::*;

use super::bisection::{self, Umpire};
use super::board::Board;
use super::gaps::{Gap, Gaps};
use super::last_player;
use super::leaders::{Leaders, Worth};
use super::picks::Picks;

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
        let mut umpire = KeepsTies { board, leaders: Leaders::new(), worth_of };
        bisection::search(board, gaps, picks, &mut umpire);
        return umpire.leaders.finish();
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

impl<T: Worth, F: Fn(u16) -> T> Umpire for KeepsTies<'_, T, F> {
    fn could_matter(&self, ceiling: i64, _: u16, _: u16) -> bool {
        !self.board.is_ruled_out(ceiling, self.leaders.bar)
    }

    fn try_pick(&mut self, pick: u16) {
        self.leaders.offer(self.board, pick, (self.worth_of)(pick));
    }
}
