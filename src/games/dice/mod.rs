//! The closest-number game, solved backwards from the last player.
//!
//! Every comparison is exact, since one wrong tie changes the whole equilibrium. Inside this
//! module an outcome is its distance from the roll's lowest.

mod board;
mod decided;
mod gaps;
mod masses;
mod picks;
mod random;
mod roll;
mod slider;

use rustc_hash::FxHashMap;

use board::Board;
use decided::Decided;
pub use picks::Picks;
use random::Random;
pub use roll::{Distribution, Roll};

/// A sweep over fixed picks revisits the same turns. This bounds the memory of them.
const MOST_REMEMBERED_TURNS: usize = 100_000;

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

/// One game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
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

/// One player's row.
#[derive(Clone, Copy, Debug)]
pub struct Player {
    /// The fixed pick, or the best.
    pub pick: u16,
    /// The chance of winning, shares included.
    pub win: f64,
    /// The lowest and highest outcome on which the pick wins or shares.
    pub wins_on: (u16, u16),
    /// The best answer to the earlier picks.
    pub best: Turn,
}

/// The best answer to some picks.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The pick.
    pub pick: u16,
    /// Its chance when the later players play their best.
    pub win: f64,
    /// How many picks are as good.
    pub count: usize,
}

enum Solver {
    Decided(Box<Decided>),
    Random(Random),
}

/// A game, and the subgames solved so far.
pub struct Game {
    board: Board,
    solver: Solver,
    turns: FxHashMap<Picks, Turn>,
}

impl Game {
    /// Needs a free number for each player.
    pub fn new(rules: Rules) -> Self {
        let board = Board::new(rules);
        let solver = match board.rules.indifferent {
            Indifferent::Random => Solver::Random(Random::default()),
            Indifferent::Lowest | Indifferent::Highest => Solver::Decided(Box::new(Decided::new(&board))),
        };
        Self { board, solver, turns: FxHashMap::default() }
    }

    /// What it was made from.
    pub fn rules(&self) -> &Rules {
        &self.board.rules
    }

    /// Every player's row, after the first players have made the `fixed` picks.
    pub fn play(&mut self, fixed: &[u16]) -> Vec<Player> {
        let mut shown = Picks::default();
        let mut players = Vec::with_capacity(self.rules().players);
        for player in 0..self.rules().players {
            let best = self.turn(shown);
            let pick = fixed.get(player).copied().unwrap_or(best.pick);
            shown = shown.with(pick);
            players.push(Player { pick, win: 0.0, wins_on: (pick, pick), best });
        }
        let board = &self.board;
        let wins: Vec<f64> = match &mut self.solver {
            Solver::Decided(_) => {
                players.iter().map(|player| board.chance(&board.exact([shown.seat(player.pick)]))).collect()
            }
            Solver::Random(random) => random.wins(board, fixed),
        };
        for (player, win) in players.iter_mut().zip(wins) {
            (player.win, player.wins_on) = (win, board.wins_on(shown.seat(player.pick)));
        }
        players
    }

    /// The picks among which the next player chooses evenly.
    pub fn choices(&mut self, picks: Picks) -> Vec<u16> {
        match &mut self.solver {
            Solver::Decided(_) => vec![self.turn(picks).pick],
            Solver::Random(random) => random.best(&self.board, picks).0,
        }
    }

    /// The highest that the lowest pick can be, once the others have followed `picks`.
    pub fn highest_low_pick(&mut self, picks: Picks) -> u16 {
        let low = picks.sorted().first().copied().unwrap_or(u16::MAX);
        if picks.len() == self.rules().players {
            return low;
        }
        let mut highest = 0;
        for pick in self.choices(picks).into_iter().rev() {
            if pick.min(low) > highest {
                highest = highest.max(self.highest_low_pick(picks.with(pick)));
            }
        }
        highest
    }

    /// How many rolls it takes, on average, to roll `outcome` or more, or else the highest that can come.
    pub fn rolls_to_reach(&self, outcome: u16) -> f64 {
        self.board.masses.rolls_to_reach(outcome)
    }

    fn turn(&mut self, picks: Picks) -> Turn {
        if let Some(turn) = self.turns.get(&picks) {
            return *turn;
        }
        let (best, value) = match &mut self.solver {
            Solver::Decided(decided) => decided.best(&self.board, picks),
            Solver::Random(random) => random.best(&self.board, picks),
        };
        let pick = best[if self.board.prefers_highest() { best.len() - 1 } else { 0 }];
        let turn = Turn { pick, win: self.board.chance(&value), count: best.len() };
        if self.turns.len() >= MOST_REMEMBERED_TURNS {
            self.turns.clear();
        }
        self.turns.insert(picks, turn);
        turn
    }
}
