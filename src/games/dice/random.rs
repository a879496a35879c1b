//! The game when players choose evenly among equally good picks. Values are exact expected chances.

use std::sync::Arc;

use super::board::Board;
use super::gaps::Gaps;
use super::last_player;
use super::memo::Memo;
use super::picks::Picks;
use super::search::{self, ShareDone};
use super::unreduced::Unreduced;

/// About 150 MB of subgames. Only a sweep over fixed picks gathers more.
const MOST_REMEMBERED: usize = 250_000;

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
        self.solved.forget_beyond(MOST_REMEMBERED);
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
