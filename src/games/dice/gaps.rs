//! The best pick within each gap between the earlier picks, for a player whom nobody follows.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;

use super::board::{Board, NO_PICK, Standing};
use super::picks::{Group, Picks, Seat};
use super::rules::Winner;
use super::slider::Slider;

/// A gap has at most four players on one end: another is on its other end, and one is yet to pick.
const MOST_ON_ONE_END: usize = 4;

/// The free numbers between two groups, either of which may be nobody.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub(super) below: Group,
    pub(super) above: Group,
    /// The lowest of the earlier picks.
    pub(super) lowest: u16,
}

impl Gap {
    /// The gaps around some picks, lowest first. Each group is the `above` of one gap.
    #[inline]
    pub(super) fn all(picks: &Picks) -> impl Iterator<Item = Self> {
        let lowest = picks.lowest();
        let mut below = Group::NOBODY;
        picks.groups().chain([Group::NOBODY]).map(move |above| {
            let gap = Self { below, above, lowest };
            below = above;
            gap
        })
    }

    #[inline(always)]
    pub(super) fn picks(self, board: &Board) -> Range<u16> {
        let first = if self.below.is_nobody() { 0 } else { self.below.pick + 1 };
        let end = if self.above.is_nobody() { board.outcomes() } else { self.above.pick };
        first..end
    }

    #[inline(always)]
    pub(super) fn seat(self, pick: u16) -> Seat {
        Seat { below: self.below, own: Group::one(pick), above: self.above, lowest: self.lowest.min(pick) }
    }

    /// What is left of this gap below `pick`, once a player has taken that.
    #[inline(always)]
    pub(super) fn under(self, pick: u16) -> Self {
        Self { below: self.below, above: Group::one(pick), lowest: self.lowest.min(pick) }
    }

    /// What is left of this gap above `pick`, once a player has taken that.
    #[inline(always)]
    pub(super) fn over(self, pick: u16) -> Self {
        Self { below: Group::one(pick), above: self.above, lowest: self.lowest.min(pick) }
    }

    /// Whether a pick gives up ground on one side as it gains on the other. In any other gap the
    /// chance only falls away from one end.
    #[inline(always)]
    fn is_two_sided(self, board: &Board) -> bool {
        board.rules.winner == Winner::Closest && !self.below.is_nobody() && !self.above.is_nobody()
    }

    /// Whether the chance in a one-sided gap is greatest at the upper end.
    #[inline(always)]
    fn peaks_high(self, board: &Board) -> bool {
        board.rules.winner == Winner::Closest && self.below.is_nobody()
    }

    /// The pick at this distance from the better end of a one-sided gap.
    #[inline(always)]
    fn standing_from_peak(self, board: &Board, distance: u16) -> Standing {
        let picks = self.picks(board);
        let pick = if self.peaks_high(board) { picks.end - 1 - distance } else { picks.start + distance };
        board.standing(self.seat(pick))
    }

    /// The best picks of a one-sided gap are a run from its peak, and a player takes one end of that.
    #[inline(always)]
    fn best_one_sided(self, board: &Board) -> Standing {
        let peak = self.standing_from_peak(board, 0);
        let takes_the_peak = self.peaks_high(board) == board.prefers_highest();
        let free_numbers = self.picks(board).len() as u16;
        // The run is mostly one pick long, so look next door before searching for its end.
        if takes_the_peak || free_numbers == 1 || board.is_behind(self.standing_from_peak(board, 1).rough, peak.rough) {
            return peak;
        }
        self.standing_from_peak(board, self.end_of_run(board, free_numbers))
    }

    /// The greatest distance from the peak at which a pick is as good.
    #[inline(never)]
    fn end_of_run(self, board: &Board, free_numbers: u16) -> u16 {
        let peak = self.standing_from_peak(board, 0);
        let (mut equal, mut worse, mut distance) = (0, free_numbers, 1);
        while equal + 1 < worse {
            match board.compare(self.standing_from_peak(board, distance), peak) {
                Ordering::Equal => equal = distance,
                _ => worse = distance,
            }
            distance = equal.midpoint(worse);
        }
        equal
    }
}

/// Finds the best pick in any gap.
pub(super) struct Gaps {
    /// The best picks of the two-sided gaps, worked out when first needed: by the players on the two
    /// ends, then by width, then by lower end. Empty unless they are kept.
    kept: Vec<OnceLock<Box<[u16]>>>,
    pub(super) are_kept: bool,
}

impl Gaps {
    /// Keeping the picks makes each look-up O(1), for up to N² bytes for each pair of counts on the ends.
    pub(super) fn new(board: &Board, are_kept: bool) -> Self {
        let kinds_of_gap = match board.rules.winner {
            Winner::Closest if are_kept && board.rules.repeats => MOST_ON_ONE_END * MOST_ON_ONE_END,
            Winner::Closest if are_kept => 1,
            _ => 0,
        };
        Self { kept: vec![OnceLock::new(); kinds_of_gap * usize::from(board.outcomes())], are_kept }
    }

    /// Whether finding a gap's best pick can take time in proportion to the gap.
    pub(super) fn are_searched(&self, board: &Board) -> bool {
        board.rules.winner == Winner::Closest && !self.are_kept && (board.rules.repeats || !board.slopes.are_one())
    }

    /// The best pick in a gap, unless the gap is empty.
    #[inline(always)]
    pub(super) fn best(&self, board: &Board, gap: Gap) -> Option<Standing> {
        if gap.picks(board).is_empty() {
            None
        } else if gap.is_two_sided(board) {
            let (pick, rough) = self.nearest_top(board, gap);
            Some(Standing { seat: gap.seat(pick), rough })
        } else {
            Some(gap.best_one_sided(board))
        }
    }

    /// The rough value of the best pick in a gap, or [`NO_PICK`].
    #[inline(always)]
    pub(super) fn top(&self, board: &Board, gap: Gap) -> i64 {
        if board.rules.winner == Winner::Closest {
            return self.nearest_top(board, gap).1;
        }
        gap.picks(board).next().map_or(NO_PICK, |first| board.standing(gap.seat(first)).rough)
    }

    /// Where the nearest pick wins: a best pick in a gap, and its rough value or [`NO_PICK`].
    #[inline(always)]
    pub(super) fn nearest_top(&self, board: &Board, gap: Gap) -> (u16, i64) {
        let free = gap.picks(board);
        if free.is_empty() {
            return (0, NO_PICK);
        }
        let pick = if board.slopes.favour_lowest(gap.below, gap.above) {
            free.start
        } else if board.slopes.favour_highest(gap.below, gap.above) {
            free.end - 1
        } else {
            self.best_off_slope(board, gap)
        };
        (pick, board.midpoints.won(gap.below, pick, gap.above))
    }

    #[inline(always)]
    fn best_off_slope(&self, board: &Board, Gap { below, above, .. }: Gap) -> u16 {
        let (slider, width) = (Slider::new(below.count, above.count), above.pick - below.pick);
        let kind = usize::from(below.count - 1) * MOST_ON_ONE_END + usize::from(above.count - 1);
        match self.kept.get(kind * usize::from(board.outcomes()) + usize::from(width)) {
            Some(kept) => kept.get_or_init(|| slider.best_picks(board, width).into())[usize::from(below.pick)],
            None => slider.best_pick(board, below.pick, width),
        }
    }
}
