//! The induction from the last player back to the first, which solves each set of earlier picks once.
//!
//! [`Decided`] is for players who always take the lowest, or always the highest, of equally good picks, so that a game
//! has one ending. [`EvenChoice`] is for players who choose evenly among them, so that values are expected chances.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::board::{Board, Picks, Standing};
use super::last_player::{self, Gaps};
use super::masses::Unreduced;
use super::next_to_last::{self, Incumbent};
use super::pairs;
use super::search::{self, Memo, ShareDone};

/// About 60 MB of subgames. Only a sweep over fixed picks gathers more.
const MOST_ENDINGS: usize = 1_000_000;

pub(super) struct Decided {
    /// All the players' picks, by the picks that led to them, where three or more players were left.
    endings: Memo<Picks>,
}

impl Decided {
    pub(super) fn new() -> Self {
        Self { endings: Memo::new() }
    }

    pub(super) fn make_room(&mut self) {
        self.endings.forget_beyond(MOST_ENDINGS);
    }

    /// The next player's equally good best picks, lowest first, and the standing that one ends with.
    pub(super) fn best(&self, board: &Board, gaps: &Gaps, picks: Picks, progress: ShareDone) -> (Vec<u16>, Standing) {
        match board.players_left(picks) {
            1 => last_player::best_picks(board, gaps, picks),
            3 if gaps.are_searched(board) => {
                let endings = pairs::endings(board, gaps, picks, progress);
                let standing = |pick| board.standing(endings[usize::from(pick)].seat(pick));
                search::best_picks(board, gaps, picks, None, standing)
            }
            players_left => {
                let answers = Answers::new(board.outcomes(), players_left - 2);
                let induction = Induction { board, gaps, endings: &self.endings, answers };
                induction.best(picks, Picks::default(), Some(progress))
            }
        }
    }
}

/// One search, backwards from the last player. In each call, `made` holds those of the picks that
/// were made within the search.
struct Induction<'a> {
    board: &'a Board,
    gaps: &'a Gaps,
    endings: &'a Memo<Picks>,
    answers: Answers,
}

impl Induction<'_> {
    fn best(&self, picks: Picks, made: Picks, progress: Option<ShareDone>) -> (Vec<u16>, Standing) {
        let standing = |pick| self.board.standing(self.ending(picks.with(pick), made.with(pick)).seat(pick));
        search::best_picks(self.board, self.gaps, picks, progress, standing)
    }

    /// All the picks, once the remaining players have played their best.
    fn ending(&self, picks: Picks, made: Picks) -> Picks {
        let Self { board, gaps, .. } = *self;
        match board.players_left(picks) {
            1 => picks.with(last_player::pick(board, gaps, picks)),
            2 => {
                let [next_to_last, last] = self.answers.get_or_solve(made, || LastTwo::solve(board, gaps, picks));
                picks.with(next_to_last).with(last)
            }
            _ => self.endings.get_or_solve(picks, || {
                let (best, _) = self.best(picks, made, None);
                let pick = board.rules.indifferent.shown(&best);
                self.ending(picks.with(pick), made.with(pick))
            }),
        }
    }
}

/// The last two players' picks. Nearly all of a large game's time is spent here.
struct LastTwo<'a> {
    board: &'a Board,
    gaps: &'a Gaps,
    picks: Picks,
    /// The next-to-last player's best standing so far, and the last player's answer to it.
    best: Option<(Standing, u16)>,
}

impl<'a> LastTwo<'a> {
    fn solve(board: &'a Board, gaps: &'a Gaps, picks: Picks) -> [u16; 2] {
        let mut last_two = Self { board, gaps, picks, best: None };
        next_to_last::search(board, gaps, picks, &mut last_two);
        let (next_to_last, last) = last_two.best.expect("every player has a number to pick");
        [next_to_last.pick(), last]
    }
}

impl Incumbent for LastTwo<'_> {
    #[inline(always)]
    fn could_matter(&self, ceiling: i64, low: u16, high: u16) -> bool {
        let Some((best, _)) = self.best else { return true };
        // Where rough values are exact, a pick that can only tie must lie on the side that the player favours.
        if self.board.slack == 0 && ceiling == best.rough {
            return if self.board.prefers_highest() { high > best.pick() } else { low < best.pick() };
        }
        !self.board.is_ruled_out(ceiling, best.rough)
    }

    #[inline(never)]
    fn try_pick(&mut self, pick: u16) {
        let Self { board, gaps, picks, .. } = *self;
        let answer = last_player::pick(board, gaps, picks.with(pick));
        let standing = board.standing(picks.next_seat(pick).after(answer));
        if self.best.is_none_or(|(best, _)| board.prefers(standing, best)) {
            self.best = Some((standing, answer));
        }
    }
}

/// 64 MB. Every game within the default limit on work needs less than a third of that.
const MOST_SETS: u64 = 1 << 24;

/// No pick is this high.
const UNKNOWN: u32 = u32::MAX;

/// The last two players' picks, by the picks made in one search. The same picks are reached in several orders, and are
/// too many for a hash table, so each set has its own four bytes. Two threads may solve one set, to the same answer.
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

/// About 150 MB of subgames. Only a sweep over fixed picks gathers more.
const MOST_SUBGAMES: usize = 250_000;

/// A subgame with two or more players still to pick.
struct Subgame {
    best: Vec<u16>,
    /// The expected chance of each pick so far, lowest first.
    earlier: Vec<Unreduced>,
    /// The expected chance of each player still to pick, in turn.
    later: Vec<Unreduced>,
}

pub(super) struct EvenChoice {
    solved: Memo<Arc<Subgame>>,
}

impl EvenChoice {
    pub(super) fn new() -> Self {
        Self { solved: Memo::new() }
    }

    pub(super) fn make_room(&mut self) {
        self.solved.forget_beyond(MOST_SUBGAMES);
    }

    /// The next player's equally good best picks, lowest first, and their chance.
    pub(super) fn best(&self, board: &Board, gaps: &Gaps, picks: Picks, progress: ShareDone) -> (Vec<u16>, Unreduced) {
        if board.players_left(picks) == 1 {
            let (best, standing) = last_player::best_picks(board, gaps, picks);
            return (best, board.exact([standing.seat]));
        }
        let subgame = self.subgame(board, gaps, picks, Some(progress));
        (subgame.best.clone(), subgame.later[0].clone())
    }

    /// Every player's chance in turn, over all the choices that follow the fixed picks.
    pub(super) fn wins(&self, board: &Board, gaps: &Gaps, fixed: &[u16]) -> Vec<Unreduced> {
        self.values(board, gaps, Picks::of(fixed), fixed)
    }

    /// The expected chance of each of `asked`, which are among `picks`, and then of each player still to pick.
    fn values(&self, board: &Board, gaps: &Gaps, picks: Picks, asked: &[u16]) -> Vec<Unreduced> {
        match board.players_left(picks) {
            0 => asked.iter().map(|&pick| board.exact([picks.seat(pick)])).collect(),
            1 => {
                let (answers, standing) = last_player::best_picks(board, gaps, picks);
                let earlier = asked.iter().map(|&pick| mean_after(board, picks, pick, &answers));
                earlier.chain([board.exact([standing.seat])]).collect()
            }
            _ => {
                let subgame = self.subgame(board, gaps, picks, None);
                let earlier = asked.iter().map(|&pick| subgame.value_of(picks, pick));
                earlier.chain(subgame.later.iter().cloned()).collect()
            }
        }
    }

    /// The expected chance of a pick that is among `picks`, with one or more players still to pick.
    fn value(&self, board: &Board, gaps: &Gaps, picks: Picks, pick: u16) -> Unreduced {
        match board.players_left(picks) {
            1 => mean_after(board, picks, pick, &last_player::best_picks(board, gaps, picks).0),
            _ => self.subgame(board, gaps, picks, None).value_of(picks, pick),
        }
    }

    fn subgame(&self, board: &Board, gaps: &Gaps, picks: Picks, progress: Option<ShareDone>) -> Arc<Subgame> {
        self.solved.get_or_solve(picks, || {
            let value_of = |pick| self.value(board, gaps, picks.with(pick), pick);
            let (best, own) = search::best_picks(board, gaps, picks, progress, value_of);

            // Everyone else's chance is its mean over this player's best picks.
            let mut totals = vec![Unreduced::zero(); board.rules.players - 1];
            for &pick in &best {
                let values = self.values(board, gaps, picks.with(pick), picks.sorted());
                totals = totals.into_iter().zip(&values).map(|(total, value)| total.plus(value)).collect();
            }
            let mut means = totals.into_iter().map(|total| total.divided_by(best.len()));
            let earlier = means.by_ref().take(picks.len()).collect();
            let later = [own].into_iter().chain(means).collect();
            Arc::new(Subgame { best, earlier, later })
        })
    }
}

impl Subgame {
    /// The expected chance of one of the `picks` that led here.
    fn value_of(&self, picks: Picks, pick: u16) -> Unreduced {
        self.earlier[picks.sorted().partition_point(|&other| other < pick)].clone()
    }
}

/// The mean chance of one of `picks`, over the last player's `answers`.
fn mean_after(board: &Board, picks: Picks, pick: u16, answers: &[u16]) -> Unreduced {
    let seat = picks.seat(pick);
    board.exact(answers.iter().map(|&answer| seat.after(answer))).divided_by(answers.len())
}
