//! The closest-number game, solved by backward induction.
//!
//! A pick wins the weight between the midpoints to its neighbours. So with the picks `P` made, the next player takes
//!
//! ```text
//! best(P) = the x with the greatest weight(x, ending(P + x)),    ending(P) = ending(P + best(P))
//! ```
//!
//! where `ending` is all the picks once everyone has played. On a d6 with two players, an opening of 3 is answered by 4,
//! and each wins 1/2. An opening of 2 is answered by 3, and keeps only 1/3.
//!
//! Every choice rests on an exact comparison, since one wrong tie changes the whole equilibrium. Rough 64-bit values
//! only rule out picks that are behind by more than rounding could explain, so pruning changes no figure, and neither
//! does the number of threads. Inside this module an outcome is its distance from the roll's lowest.
//!
//! | player | shortcut | file |
//! |---|---|---|
//! | the last | Takes the best pick of each gap between the earlier picks. | `last_player` |
//! | the next to last | Halves each gap, and drops a range of picks whose ceiling is behind the best found. | `next_to_last` |
//! | the others | Try picks in falling order of what they would win if nobody followed. | `search` |

pub(crate) mod board;
pub(crate) mod induction;
pub(crate) mod last_player;
pub(crate) mod masses;
pub(crate) mod next_to_last;
pub(crate) mod pairs;
pub(crate) mod search;

use num_rational::BigRational;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::roll::Roll;
use board::{Board, Picks};
use induction::{Decided, EvenChoice};
use last_player::Gaps;
use masses::Unreduced;
use search::ShareDone;

/// Which pick wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    /// The nearest.
    Closest,
    /// The nearest that is not over; nobody if all are.
    NotOver,
    /// The nearest that is not over, or else the lowest.
    NotOverOrLowest,
    /// The nearest that is not over, rolling again until there is one.
    NotOverOrReroll,
}

/// Which of several equally good picks a player takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indifferent {
    /// The lowest.
    Lowest,
    /// The highest.
    Highest,
    /// Any, evenly.
    Random,
}

impl Indifferent {
    /// The one that stands for some equally good picks, given lowest first.
    pub(super) fn shown(self, best: &[u16]) -> u16 {
        match self {
            Self::Lowest | Self::Random => best[0],
            Self::Highest => best[best.len() - 1],
        }
    }
}

/// One game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiceRules {
    /// The secret number.
    pub roll: Roll,
    /// From 1 to 6.
    pub players: usize,
    /// Which pick wins.
    pub winner: Winner,
    /// Whether a number may be picked again.
    pub repeats: bool,
    /// How ties between picks are settled.
    pub indifferent: Indifferent,
}

/// A sweep over fixed picks revisits the same turns. This bounds the memory of them.
const MOST_REMEMBERED_TURNS: usize = 100_000;

/// Up to this many outcomes, every gap's best pick is kept. Beyond it, only four or more free
/// players need that, and they take a raised limit.
const MOST_OUTCOMES_WITH_KEPT_GAPS: u16 = 4096;

/// How one player's game goes.
#[derive(Clone, Debug)]
pub struct Finish {
    /// The fixed pick, or the best.
    pub pick: u16,
    /// The chance of winning, shares included. It is not in lowest terms.
    pub win: BigRational,
    /// The lowest and highest outcome on which the pick wins or shares.
    pub wins_on: (u16, u16),
}

/// The best answer to some picks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The pick.
    pub pick: u16,
    /// Its chance when the later players play their best.
    pub win: f64,
    /// How many picks are as good.
    pub count: usize,
}

enum Solver {
    Decided(Decided),
    Random(EvenChoice),
}

/// A game, and the subgames solved so far.
pub struct DiceGame {
    board: Board,
    gaps: Gaps,
    solver: Solver,
    turns: FxHashMap<Picks, Turn>,
}

impl DiceGame {
    /// Needs a free number for each player. Nothing is solved until it is asked for.
    pub fn new(rules: DiceRules) -> Self {
        let board = Board::new(rules);
        let gaps = Gaps::new(&board, board.outcomes() <= MOST_OUTCOMES_WITH_KEPT_GAPS);
        let solver = match board.rules.indifferent {
            Indifferent::Random => Solver::Random(EvenChoice::new()),
            Indifferent::Lowest | Indifferent::Highest => Solver::Decided(Decided::new()),
        };
        Self { board, gaps, solver, turns: FxHashMap::default() }
    }

    /// What it was made from.
    pub fn rules(&self) -> &DiceRules {
        &self.board.rules
    }

    /// Forgets the solved subgames if they have grown too many. Call it between two sets of fixed picks.
    pub fn make_room(&mut self) {
        match &mut self.solver {
            Solver::Decided(decided) => decided.make_room(),
            Solver::Random(random) => random.make_room(),
        }
    }

    /// The next player's best answer to the `earlier` picks. The work depends only on the players who are left.
    pub fn turn(&mut self, earlier: &[u16], progress: ShareDone) -> Turn {
        let picks = Picks::of(earlier);
        if let Some(turn) = self.turns.get(&picks) {
            return *turn;
        }
        let (best, value) = self.best(picks, progress);
        let pick = self.rules().indifferent.shown(&best);
        let win = self.board.chance(value).to_f64().expect("a chance is a number");
        let turn = Turn { pick, win, count: best.len() };
        if self.turns.len() >= MOST_REMEMBERED_TURNS {
            self.turns.clear();
        }
        self.turns.insert(picks, turn);
        turn
    }

    /// The `fixed` picks, and then each later player's best.
    pub fn picks(&mut self, fixed: &[u16]) -> Vec<u16> {
        let mut picks = fixed.to_vec();
        while picks.len() < self.rules().players {
            picks.push(self.turn(&picks, &|_| {}).pick);
        }
        picks
    }

    /// How each player's game goes, after the first players have made the `fixed` picks.
    pub fn play(&mut self, fixed: &[u16]) -> Vec<Finish> {
        let picks = self.picks(fixed);
        let (board, all) = (&self.board, Picks::of(&picks));
        let wins = match &self.solver {
            Solver::Decided(_) => picks.iter().map(|&pick| board.exact([all.seat(pick)])).collect(),
            Solver::Random(random) => random.wins(board, &self.gaps, fixed),
        };
        let player = |(pick, win)| Finish { pick, win: board.chance(win), wins_on: board.wins_on(all.seat(pick)) };
        picks.into_iter().zip(wins).map(player).collect()
    }

    /// The picks among which the next player chooses evenly, lowest first.
    pub fn choices(&mut self, earlier: &[u16]) -> Vec<u16> {
        match self.solver {
            Solver::Decided(_) => vec![self.turn(earlier, &|_| {}).pick],
            Solver::Random(_) => self.best(Picks::of(earlier), &|_| {}).0,
        }
    }

    /// The most rolls that a reroll takes on average, once the others have followed the `earlier` picks.
    pub fn most_rolls(&mut self, earlier: &[u16]) -> f64 {
        let lowest = self.highest_low_pick(earlier);
        self.board.masses.rolls_to_reach(lowest)
    }

    /// The highest that the lowest pick can be, once the others have followed the `earlier` picks.
    fn highest_low_pick(&mut self, earlier: &[u16]) -> u16 {
        let low = Picks::of(earlier).lowest();
        if earlier.len() == self.rules().players {
            return low;
        }
        let mut highest = 0;
        for pick in self.choices(earlier).into_iter().rev() {
            if pick.min(low) > highest {
                highest = highest.max(self.highest_low_pick(&[earlier, &[pick]].concat()));
            }
        }
        highest
    }

    /// The next player's equally good best picks, lowest first, and their chance.
    fn best(&mut self, picks: Picks, progress: ShareDone) -> (Vec<u16>, Unreduced) {
        let board = &self.board;
        if board.players_left(picks) >= 4 && !self.gaps.are_kept {
            self.gaps = Gaps::new(board, true);
        }
        match &self.solver {
            Solver::Decided(decided) => {
                let (best, standing) = decided.best(board, &self.gaps, picks, progress);
                (best, board.exact([standing.seat]))
            }
            Solver::Random(random) => random.best(board, &self.gaps, picks, progress),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::dice::roll::Roll;
    use crate::games::dice::solver::Winner;
    use crate::value::{Number, Weights};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    use std::sync::Arc;

    /// Only a large roll is solved without kept gaps, and no plain solver could check one.
    #[test]
    fn games_come_out_the_same_without_kept_gaps() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(18);
        let mut below = |bound: usize| (random.next_u64() % bound as u64) as usize;
        for _ in 0..1500 {
            let (outcomes, players, repeats) = (6 + below(20), 3 + below(4), below(2) == 1);
            // A large unit makes weights of two digits, whose leading ones cannot settle a near tie.
            let unit = [1, 1 << 58][below(2)];
            let weight = |_| Number::whole(unit * below(3) as i64 + below(2) as i64);
            let weights = [Number::whole(unit)].into_iter().chain((1..outcomes).map(weight)).collect();
            let roll = Roll::Weights(Arc::new(Weights::new(weights).unwrap()));
            let indifferent = [Indifferent::Lowest, Indifferent::Highest][below(2)];
            let rules = DiceRules { roll, players, winner: Winner::Closest, repeats, indifferent };
            let mut fixed = Vec::new();
            while fixed.len() < players - 3 {
                let pick = below(outcomes) as u16;
                if repeats || !fixed.contains(&pick) {
                    fixed.push(pick);
                }
            }

            let (mut kept, mut unkept) = (DiceGame::new(rules.clone()), DiceGame::new(rules.clone()));
            unkept.gaps = Gaps::new(&unkept.board, false);
            assert_eq!(unkept.turn(&fixed, &|_| {}), kept.turn(&fixed, &|_| {}), "{rules:?} after {fixed:?}");
            assert_eq!(unkept.picks(&fixed), kept.picks(&fixed), "{rules:?} after {fixed:?}");
        }
    }
}
