//! The last player's choice, which needs no looking ahead: the best of each gap between the earlier picks.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;

use super::board::{Board, Group, NO_PICK, Picks, Seat, Standing};
use super::search::Leaders;
use super::{Winner, masses};

/// The next player's standing on each number that is already picked, if the rules allow that.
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

/// Finds the best pick in the two-sided gaps that have the same numbers of players on their ends.
///
/// Pick `x` between `a` and `a + width` wins from midpoint `(a + x) / 2` for half the width. So among gaps of one width
/// its weight depends only on its start `a + x`, and each gap's best is the maximum of a sliding window of starts.
#[derive(Clone, Copy)]
pub(super) struct Slider {
    /// The players on the lower neighbour, the pick and the upper neighbour.
    players: [u16; 3],
}

impl Slider {
    pub(super) fn new(below: u16, above: u16) -> Self {
        Self { players: [below, 1, above] }
    }

    /// The rough weight from each start, in gaps of this width.
    fn roughs(self, board: &Board, width: u16, first_start: u16) -> impl Iterator<Item = i64> {
        let [below, _, above] = self.players;
        let (from, until) = board.midpoints.rows(below, above);
        let until = &until[usize::from(first_start + width)..];
        from[usize::from(first_start)..].iter().zip(until).map(|(from, until)| until - from)
    }

    /// Whether a player takes the later of two starts, given how far its rough weight leads.
    #[inline(always)]
    fn overtakes(self, board: &Board, width: u16, [later, earlier]: [u16; 2], lead: i64) -> bool {
        if lead.abs() > board.slack {
            return lead > 0;
        }
        let weight = |start: u16| masses::between(start, start + width, self.players);
        let order =
            if board.slack == 0 { Ordering::Equal } else { board.masses.compare(weight(later), weight(earlier)) };
        order.is_gt() || (order.is_eq() && board.prefers_highest())
    }

    /// The best pick in one gap, which holds a free number.
    pub(super) fn best_pick(self, board: &Board, low: u16, width: u16) -> u16 {
        let starts = 2 * low + 1..2 * low + width;
        let roughs = self.roughs(board, width, starts.start);
        let best = starts.zip(roughs).reduce(|best, next| {
            if self.overtakes(board, width, [next.0, best.0], next.1 - best.1) { next } else { best }
        });
        best.expect("the gap holds a free number").0 - low
    }

    /// The best pick in every gap of one width, by the gap's lower end. Empty if such gaps are.
    pub(super) fn best_picks(self, board: &Board, width: u16) -> Vec<u16> {
        if width < 2 {
            return Vec::new();
        }
        let roughs: Vec<i64> = self.roughs(board, width, 0).collect();
        let overtakes = |later: u16, earlier: u16| {
            let lead = roughs[usize::from(later)] - roughs[usize::from(earlier)];
            self.overtakes(board, width, [later, earlier], lead)
        };
        // `queue[head..tail]` holds the starts that no later one has overtaken, best first.
        let mut queue = vec![0; roughs.len()];
        let (mut head, mut tail, mut next) = (0, 0, 1);
        let mut best = vec![0; usize::from(board.outcomes() - width)];
        for (low, best) in (0..).zip(&mut best) {
            while next < 2 * low + width {
                while tail > head && overtakes(next, queue[tail - 1]) {
                    tail -= 1;
                }
                queue[tail] = next;
                tail += 1;
                next += 1;
            }
            while queue[head] <= 2 * low {
                head += 1;
            }
            *best = queue[head] - low;
        }
        best
    }
}
