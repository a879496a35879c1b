//! The most that the next-to-last player can be left with, for a whole range of picks in one gap.
//!
//! A pick wins at most what it would if nobody followed. Where the last player is sure to cut in
//! beside it, it wins much less. The higher the pick, the more the last player can win under it and
//! the less over it, so the two ends of a range show whether that is sure for all of it.

use super::board::{Board, NO_PICK};
use super::gaps::{Gap, Gaps};
use super::picks::Group;
use super::rules::{Indifferent, Winner};

/// Rough upper bounds on the chances of the picks in one gap.
pub(super) trait Ceilings {
    /// What is worked out once about a pick, for the ranges on both sides of it.
    type Probe: Copy;

    fn probe(&self, pick: u16) -> Self::Probe;

    fn of_pick(&self, pick: u16, probe: Self::Probe) -> i64;

    /// For the picks from `low` to `high`, with the probes of those two or of picks outside them.
    fn of_range(&self, low: u16, high: u16, probes: [Self::Probe; 2]) -> i64;
}

/// The gap that the next-to-last player picks in.
#[derive(Clone, Copy)]
pub(super) struct Contest<'a> {
    pub(super) board: &'a Board,
    pub(super) gaps: &'a Gaps,
    pub(super) gap: Gap,
    /// The most, roughly, that the last player can win outside this gap, apart from `under_all`.
    pub(super) elsewhere: i64,
    /// Under a reroll, what the last player wins in another gap that lies under all the picks. That
    /// makes more rolls count, and so lowers everyone else's chance. Otherwise [`NO_PICK`].
    pub(super) under_all: i64,
}

/// The least and the most that the last player can win on one side of a range's picks.
#[derive(Clone, Copy)]
struct Prospect {
    least: i64,
    most: i64,
}

impl Contest<'_> {
    /// The ceiling of picks that win up to `untouched`, or what `cut_under` or `cut_over` gives if the
    /// last player comes in on that side.
    #[inline(always)]
    fn ceiling(
        &self,
        untouched: i64,
        [under, over]: [Prospect; 2],
        cut_under: impl FnOnce() -> i64,
        cut_over: impl FnOnce() -> i64,
    ) -> i64 {
        let board = self.board;
        let assured = under.least.max(over.least);
        if !board.is_behind(self.elsewhere, assured) {
            return untouched;
        }
        let mut ceiling = NO_PICK;
        if !board.is_behind(under.most, assured) {
            ceiling = cut_under();
        }
        if !board.is_behind(over.most, assured) {
            ceiling = ceiling.max(cut_over());
        }
        ceiling.min(untouched)
    }
}

/// For a game that the nearest pick wins.
pub(super) struct NearestCeilings<'a>(pub(super) Contest<'a>);

/// The last player's best pick on one side, and its rough value or [`NO_PICK`].
type Cut = (u16, i64);

impl NearestCeilings<'_> {
    /// The most that a pick from `low` to `high` keeps if the last player picks the same number.
    #[inline(always)]
    fn joined(&self, low: u16, high: u16, assured: i64) -> i64 {
        let Contest { board, gap, .. } = self.0;
        if !board.rules.repeats {
            return NO_PICK;
        }
        let half = board.masses.rough(board.nearest_weight(gap.seat(low).after(low), high));
        if board.is_behind(half, assured) { NO_PICK } else { half }
    }
}

impl Ceilings for NearestCeilings<'_> {
    /// Under the pick, and over it.
    type Probe = [Cut; 2];

    #[inline(always)]
    fn probe(&self, pick: u16) -> [Cut; 2] {
        let Contest { board, gaps, gap, .. } = self.0;
        [gaps.nearest_top(board, gap.under(pick)), gaps.nearest_top(board, gap.over(pick))]
    }

    #[inline(always)]
    fn of_pick(&self, pick: u16, probe: [Cut; 2]) -> i64 {
        let Contest { board, gap, .. } = self.0;
        // A last player who chooses evenly may take any pick that ties with the probe's.
        if board.rules.indifferent == Indifferent::Random {
            return self.of_range(pick, pick, [probe, probe]);
        }
        let [(pick_under, under), (pick_over, over)] = probe;
        let won = |below, above| board.midpoints.won(below, pick, above);
        let ceiling = self.0.ceiling(
            won(gap.below, gap.above),
            [Prospect { least: under, most: under }, Prospect { least: over, most: over }],
            || won(Group::one(pick_under), gap.above),
            || won(gap.below, Group::one(pick_over)),
        );
        ceiling.max(self.joined(pick, pick, under.max(over)))
    }

    #[inline(always)]
    fn of_range(&self, low: u16, high: u16, probes: [[Cut; 2]; 2]) -> i64 {
        let Contest { board, gap, .. } = self.0;
        let [[(_, under_low), (_, over_low)], [(_, under_high), (_, over_high)]] = probes;
        let (under, over) =
            (Prospect { least: under_low, most: under_high }, Prospect { least: over_high, most: over_low });
        let (from, until) = (board.midpoints.from(gap.below, low), board.midpoints.until(high, gap.above));
        let free = gap.picks(board);
        // On a slope the last player may be sure to take the very next number. Anywhere else, what
        // that player wins on one side comes out of the gap's weight on that side.
        let cut_under = || match board.slopes.favour_highest(gap.below, Group::one(high)) {
            true => until - board.midpoints.from(Group::one(low - 1), low),
            false => until - board.below(free.start) - under.least.max(0),
        };
        let cut_over = || match board.slopes.favour_lowest(Group::one(low), gap.above) {
            true => board.midpoints.until(high, Group::one(high + 1)) - from,
            false => board.below(free.end) - from - over.least.max(0),
        };
        let ceiling = self.0.ceiling(until - from, [under, over], cut_under, cut_over);
        ceiling.max(self.joined(low, high, under.least.max(over.least)))
    }
}

/// For a game that the nearest pick not over the number wins. A last player who cuts in takes the
/// first free number on that side, or one that comes to the same.
pub(super) struct NotOverCeilings<'a>(pub(super) Contest<'a>);

impl Ceilings for NotOverCeilings<'_> {
    type Probe = ();

    fn probe(&self, _: u16) {}

    #[inline(always)]
    fn of_pick(&self, pick: u16, (): ()) -> i64 {
        self.of_range(pick, pick, [(), ()])
    }

    #[inline(always)]
    fn of_range(&self, low: u16, high: u16, _: [(); 2]) -> i64 {
        let Contest { board, gap, elsewhere, under_all, .. } = self.0;
        let (first, end) = (gap.picks(board).start, gap.picks(board).end);
        // Under a reroll, the lower the lowest pick, the more rolls count and the less each is worth.
        let won = |from, until, new_pick: u16| board.rough_run(from, until, gap.lowest.min(new_pick));
        let cutting = |from, until, new_pick| if from < until { won(from, until, new_pick) } else { NO_PICK };
        let most_just_under = cutting(first, high, first);
        let under = Prospect { least: cutting(first, low, first).max(under_all), most: most_just_under.max(under_all) };
        let over = Prospect { least: cutting(high + 1, end, low), most: cutting(low + 1, end, low + 1) };

        let takes_all_below = gap.below.is_nobody() && board.rules.winner == Winner::NotOverOrLowest;
        let from = if takes_all_below { 0 } else { low };
        let untouched = won(from, end, low);
        let cut_under = || won(low, end, if board.is_behind(most_just_under, under_all) { 0 } else { first });
        let contest = Contest { elsewhere: board.diluted(elsewhere, gap.lowest, high), ..self.0 };
        let ceiling = contest.ceiling(untouched, [under, over], cut_under, || won(from, high + 1, low));
        let may_be_joined = board.rules.repeats && !board.is_behind(untouched / 2, under.least.max(over.least));
        if may_be_joined { ceiling.max(untouched / 2) } else { ceiling }
    }
}
