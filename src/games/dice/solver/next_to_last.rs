//! The next-to-last player's choice, by branch and bound.
//!
//! The picks of a gap are halved, the more promising half first, until a range's ceiling is behind the best pick found.
//!
//! A pick wins at most what it would if nobody followed. Where the last player is sure to cut in beside it, it wins much
//! less. The higher the pick, the more the last player can win under it and the less over it, so the two ends of a range
//! show whether that is sure for all of it.

use super::board::{Board, Group, NO_PICK, Picks};
use super::last_player::{self, Gap, Gaps};
use super::{Indifferent, Winner};

/// Four earlier picks make five gaps.
const MOST_GAPS: usize = 5;

/// Is handed the picks that cannot be ruled out, and keeps the best.
pub(super) trait Incumbent {
    /// Whether a pick from `low` to `high` could change the choice, if its rough value is at most `ceiling`.
    fn could_matter(&self, ceiling: i64, low: u16, high: u16) -> bool;

    fn try_pick(&mut self, pick: u16);
}

/// Hands `incumbent` every pick that could matter to it.
#[inline(always)]
pub(super) fn search(board: &Board, gaps: &Gaps, picks: Picks, incumbent: &mut impl Incumbent) {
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
        if !incumbent.could_matter(top, first, last) {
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
                Bisection { ceilings: NearestCeilings(contest), top, highest_first, incumbent }.run(first, last)
            }
            _ => Bisection { ceilings: NotOverCeilings(contest), top, highest_first, incumbent }.run(first, last),
        }
    }
    for repeat in last_player::repeats(board, &picks) {
        if incumbent.could_matter(repeat.rough, repeat.pick(), repeat.pick()) {
            incumbent.try_pick(repeat.pick());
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
    incumbent: &'a mut U,
}

/// A pick, with its probe.
type Probed<C> = (u16, <C as Ceilings>::Probe);

impl<C: Ceilings, U: Incumbent> Bisection<'_, C, U> {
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
        if ceiling != NO_PICK && self.incumbent.could_matter(ceiling, low.0 + 1, high.0 - 1) {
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
        if self.incumbent.could_matter(self.ceilings.of_pick(pick, probe), pick, pick) {
            self.incumbent.try_pick(pick);
        }
    }
}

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
