//! The game when players always take the lowest, or always the highest, of equally good picks.

use super::answers::Answers;
use super::bisection::{self, Umpire};
use super::board::{Board, Standing};
use super::gaps::Gaps;
use super::memo::Memo;
use super::picks::Picks;
use super::search::{self, ShareDone};
use super::{last_player, pairs};

/// About 60 MB of subgames. Only a sweep over fixed picks gathers more.
const MOST_REMEMBERED: usize = 1_000_000;

pub(super) struct Decided {
    /// All the players' picks, by the picks that led to them, where three or more players were left.
    endings: Memo<Picks>,
}

impl Decided {
    pub(super) fn new() -> Self {
        Self { endings: Memo::new() }
    }

    pub(super) fn make_room(&mut self) {
        self.endings.forget_beyond(MOST_REMEMBERED);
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
        bisection::search(board, gaps, picks, &mut last_two);
        let (next_to_last, last) = last_two.best.expect("every player has a number to pick");
        [next_to_last.pick(), last]
    }
}

impl Umpire for LastTwo<'_> {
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
