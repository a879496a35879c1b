//! The game when players choose evenly among equally good picks. Values are exact fractions.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::{Board, Fraction, Leaders};
use super::gaps::Gap;
use super::picks::Picks;

/// A subgame with two or more players still to pick.
struct Subgame {
    best: Vec<u16>,
    /// The expected chance of each pick so far, lowest first.
    earlier: Vec<Fraction>,
    /// The expected chance of each player still to pick, in turn.
    later: Vec<Fraction>,
}

#[derive(Default)]
pub struct Random {
    solved: FxHashMap<Picks, Arc<Subgame>>,
}

impl Random {
    /// The next player's equally good best picks, lowest first, and their chance.
    pub fn best(&mut self, board: &Board, picks: Picks) -> (Vec<u16>, Fraction) {
        if picks.len() + 1 == board.rules.players {
            let best = last_picks(board, picks);
            let value = board.exact([picks.with(best[0]).seat(best[0])]);
            return (best, value);
        }
        let subgame = self.subgame(board, picks);
        (subgame.best.clone(), subgame.later[0].clone())
    }

    /// Every player's chance, over all the choices that follow the fixed picks.
    pub fn wins(&mut self, board: &Board, fixed: &[u16]) -> Vec<f64> {
        let picks = fixed.iter().fold(Picks::default(), |picks, &pick| picks.with(pick));
        let mut values: Vec<Fraction> = fixed.iter().map(|&pick| self.value(board, picks, pick)).collect();
        values.extend(self.later(board, picks));
        values.iter().map(|value| board.chance(value)).collect()
    }

    /// The expected chance of a pick that is among `picks`.
    fn value(&mut self, board: &Board, picks: Picks, pick: u16) -> Fraction {
        match board.rules.players - picks.len() {
            0 => board.exact([picks.seat(pick)]),
            1 => {
                let best = last_picks(board, picks);
                board.exact(best.iter().map(|&last| picks.with(last).seat(pick))).over(best.len())
            }
            _ => self.subgame(board, picks).earlier[picks.sorted().partition_point(|&other| other < pick)].clone(),
        }
    }

    fn later(&mut self, board: &Board, picks: Picks) -> Vec<Fraction> {
        match board.rules.players - picks.len() {
            0 => Vec::new(),
            1 => vec![self.best(board, picks).1],
            _ => self.subgame(board, picks).later.clone(),
        }
    }

    fn subgame(&mut self, board: &Board, picks: Picks) -> Arc<Subgame> {
        if let Some(subgame) = self.solved.get(&picks) {
            return Arc::clone(subgame);
        }
        let mut leaders = Leaders::new();
        for pick in board.open_picks(picks) {
            leaders.offer(pick, self.value(board, picks.with(pick), pick), Fraction::compare);
        }
        let (best, value) = leaders.finish();

        let mut totals = vec![Fraction::zero(); board.rules.players - 1];
        for &pick in &best {
            let next = picks.with(pick);
            let mut values: Vec<Fraction> =
                picks.sorted().iter().map(|&earlier| self.value(board, next, earlier)).collect();
            values.extend(self.later(board, next));
            totals = totals.into_iter().zip(&values).map(|(total, value)| total.plus(value)).collect();
        }
        let mut means = totals.into_iter().map(|total| total.over(best.len()));
        let earlier = means.by_ref().take(picks.len()).collect();
        let later = [value].into_iter().chain(means).collect();
        let subgame = Arc::new(Subgame { best, earlier, later });
        self.solved.insert(picks, Arc::clone(&subgame));
        subgame
    }
}

/// The last player's equally good best picks, lowest first.
fn last_picks(board: &Board, picks: Picks) -> Vec<u16> {
    let mut leaders = Leaders::new();
    for gap in Gap::all(&picks) {
        for pick in gap.picks(board) {
            leaders.offer(pick, gap.standing(board, pick), |a, b| board.compare(*a, *b));
        }
        if board.rules.repeats && gap.above.count > 0 {
            let pick = gap.above.pick;
            leaders.offer(pick, board.standing(picks.with(pick).seat(pick)), |a, b| board.compare(*a, *b));
        }
    }
    leaders.picks
}
