//! The last player's choice, which needs no looking ahead.

use super::board::{Board, Standing};
use super::gaps::{Gap, Gaps};
use super::leaders::Leaders;
use super::picks::Picks;

/// The next player's standing on each number that is already picked, if the rules allow that.
#[inline]
pub(super) fn repeats(board: &Board, picks: &Picks) -> impl Iterator<Item = Standing> {
    let groups = picks.groups().take_while(|_| board.rules.repeats);
    groups.map(|group| board.standing(picks.next_seat(group.pick)))
}

/// The pick of a last player who is never in doubt.
pub(super) fn pick(board: &Board, gaps: &Gaps, picks: Picks) -> u16 {
    let mut best = None;
    for gap in Gap::all(&picks) {
        best = board.better(best, gaps.best(board, gap));
    }
    for repeat in repeats(board, &picks) {
        best = board.better(best, Some(repeat));
    }
    best.expect("every player has a number to pick").pick()
}

/// The last player's equally good best picks, lowest first, and the standing of one of them.
pub(super) fn best_picks(board: &Board, gaps: &Gaps, picks: Picks) -> (Vec<u16>, Standing) {
    let mut leaders = Leaders::new();
    for repeat in repeats(board, &picks) {
        leaders.offer(board, repeat.pick(), repeat);
    }
    let tops: Vec<(Gap, i64)> = Gap::all(&picks).map(|gap| (gap, gaps.top(board, gap))).collect();
    let bar = tops.iter().fold(leaders.bar, |bar, &(_, top)| bar.max(top));
    for (gap, _) in tops.into_iter().filter(|&(_, top)| !board.is_behind(top, bar)) {
        for pick in gap.picks(board) {
            leaders.offer(board, pick, board.standing(gap.seat(pick)));
        }
    }
    leaders.finish()
}
