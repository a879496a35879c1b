//! The next-to-last player's choice, by ruling out whole ranges of picks.
//!
//! The picks of a gap are halved, the more promising half first, until a range's ceiling is behind
//! the best pick found.

use super::board::{Board, NO_PICK};
use super::ceilings::{Ceilings, Contest, NearestCeilings, NotOverCeilings};
use super::gaps::{Gap, Gaps};
use super::last_player;
use super::picks::Picks;
use super::rules::Winner;

/// Four earlier picks make five gaps.
const MOST_GAPS: usize = 5;

/// Is handed the picks that cannot be ruled out, and keeps the best.
pub(super) trait Umpire {
    /// Whether a pick from `low` to `high` could change the choice, if its rough value is at most `ceiling`.
    fn could_matter(&self, ceiling: i64, low: u16, high: u16) -> bool;

    fn try_pick(&mut self, pick: u16);
}

/// Hands `umpire` every pick that could matter to it.
#[inline(always)]
pub(super) fn search(board: &Board, gaps: &Gaps, picks: Picks, umpire: &mut impl Umpire) {
    // The gaps by the rough value of their best picks, best first.
    let mut ranked = [(Gap::default(), NO_PICK); MOST_GAPS];
    for (count, gap) in Gap::all(&picks).enumerate() {
        let (top, mut rank) = (gaps.top(board, gap), count);
        while rank > 0 && top > ranked[rank - 1].1 {
            ranked[rank] = ranked[rank - 1];
            rank -= 1;
        }
        ranked[rank] = (gap, top);
    }
    let best_repeat = last_player::repeats(board, &picks).fold(NO_PICK, |best, repeat| best.max(repeat.rough));

    for (rank, &(gap, top)) in ranked.iter().enumerate().take_while(|(_, (_, top))| *top != NO_PICK) {
        let (first, last) = (gap.picks(board).start, gap.picks(board).end - 1);
        if !umpire.could_matter(top, first, last) {
            continue;
        }
        let mut contest = Contest { board, gaps, gap, elsewhere: best_repeat, under_all: NO_PICK };
        for (_, &(other, top)) in ranked.iter().enumerate().filter(|&(other_rank, _)| other_rank != rank) {
            if board.rules.winner == Winner::NotOverOrReroll && other.below.is_nobody() {
                contest.under_all = contest.under_all.max(top);
            } else {
                contest.elsewhere = contest.elsewhere.max(top);
            }
        }
        let highest_first = board.prefers_highest();
        match board.rules.winner {
            Winner::Closest => {
                Bisection { ceilings: NearestCeilings(contest), top, highest_first, umpire }.run(first, last)
            }
            _ => Bisection { ceilings: NotOverCeilings(contest), top, highest_first, umpire }.run(first, last),
        }
    }
    for repeat in last_player::repeats(board, &picks) {
        if umpire.could_matter(repeat.rough, repeat.pick(), repeat.pick()) {
            umpire.try_pick(repeat.pick());
        }
    }
}

/// The search of one gap.
struct Bisection<'a, C, U> {
    ceilings: C,
    /// The rough value of the gap's best pick if nobody followed, which caps every ceiling.
    top: i64,
    /// Which of two equally promising halves to search first.
    highest_first: bool,
    umpire: &'a mut U,
}

/// A pick, with its probe.
type Probed<C> = (u16, <C as Ceilings>::Probe);

impl<C: Ceilings, U: Umpire> Bisection<'_, C, U> {
    #[inline(always)]
    fn run(&mut self, first: u16, last: u16) {
        let (low, high) = (self.probed(first), self.probed(last));
        self.search_between(low, high, self.ceiling_between(low, high));
        self.offer(low);
        if first < last {
            self.offer(high);
        }
    }

    /// Searches the picks strictly between two, unless their ceiling rules them out.
    #[inline(always)]
    fn search_between(&mut self, low: Probed<C>, high: Probed<C>, ceiling: i64) {
        if ceiling != NO_PICK && self.umpire.could_matter(ceiling, low.0 + 1, high.0 - 1) {
            self.halve(low, high);
        }
    }

    fn halve(&mut self, low: Probed<C>, high: Probed<C>) {
        let middle = self.probed(low.0.midpoint(high.0));
        let (lower, upper) = (self.ceiling_between(low, middle), self.ceiling_between(middle, high));
        if upper > lower || (upper == lower && self.highest_first) {
            self.search_between(middle, high, upper);
            self.offer(middle);
            self.search_between(low, middle, lower);
        } else {
            self.search_between(low, middle, lower);
            self.offer(middle);
            self.search_between(middle, high, upper);
        }
    }

    #[inline(always)]
    fn probed(&self, pick: u16) -> Probed<C> {
        (pick, self.ceilings.probe(pick))
    }

    /// The ceiling of the picks strictly between two, or [`NO_PICK`] if there are none.
    #[inline(always)]
    fn ceiling_between(&self, (low, at_low): Probed<C>, (high, at_high): Probed<C>) -> i64 {
        if high - low < 2 {
            return NO_PICK;
        }
        self.ceilings.of_range(low + 1, high - 1, [at_low, at_high]).min(self.top)
    }

    #[inline(always)]
    fn offer(&mut self, (pick, probe): Probed<C>) {
        if self.umpire.could_matter(self.ceilings.of_pick(pick, probe), pick, pick) {
            self.umpire.try_pick(pick);
        }
    }
}
