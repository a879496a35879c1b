//! The models: each one's declaration, and its calls into `games` and `play`.

mod blackjack;
mod blackjack_hands;
mod blackjack_strategy;
pub mod coin;
mod dealer;
mod dice;
mod dice_roll;
pub mod shoe;

use crate::error::Fault;
use crate::games::blackjack::{Analysis, Analyst, Dealer};
use crate::games::dice::{Distribution, Game, Roll};
use crate::play::{Estimate, Seed};
use crate::table::{Cell, Declaration, Job, Point, RowMut, Wanted};
use crate::value::spelling;

pub static MODELS: [&dyn Model; 9] = [
    &coin::Coin,
    &dice::Dice,
    &dice_roll::DiceRoll,
    &dealer::ByUpcard,
    &dealer::Overall,
    &dealer::ByCards,
    &blackjack::Blackjack,
    &blackjack_hands::Hands,
    &blackjack_strategy::Strategy,
];

pub fn find(typed: &str) -> Result<&'static dyn Model, Fault> {
    let name = spelling::plain_name(typed).replace('_', "-");
    let found = MODELS.into_iter().find(|model| model.declaration().name == name);
    found.ok_or_else(|| Fault::unknown("model", typed, MODELS.map(|model| model.declaration().name)))
}

/// Rough nanoseconds, for sizing chunks, shards and the progress bar.
#[derive(Clone, Copy)]
pub struct Cost {
    /// Paid once by neighbouring points that share work.
    pub shared: f64,
    pub own: f64,
}

/// How much to play, and with which random streams.
pub struct Trials {
    pub count: u64,
    /// Made from the user's seed and the point's parameters.
    pub seed: Seed,
    pub wanted: Wanted,
}

/// The engine asks the methods in this order. After `check`, they only see valid points.
pub trait Model: Sync {
    fn declaration(&self) -> &'static Declaration;

    /// Whether every point is valid, has one row and costs the same, so none needs looking at.
    fn is_uniform(&self) -> bool {
        false
    }

    /// Whether points that agree on the parameters declared to share work should be evaluated together.
    fn shares_work(&self) -> bool {
        false
    }

    /// The most rows that a point can have, or the limit that it passes. Reads only the
    /// parameters that are declared to set size.
    fn most_rows(&self, _point: Point, _max_work: u64) -> Result<u64, Fault> {
        Ok(1)
    }

    /// The rules between parameters.
    fn check(&self, _point: Point) -> Result<(), Fault> {
        Ok(())
    }

    /// Hands over each row's keys, in order.
    fn list_rows(&self, _point: Point, add: &mut dyn FnMut(&[Cell])) {
        add(&[]);
    }

    fn cost(&self, point: Point) -> Cost;

    /// About how many random draws one trial of all these rows takes: infinite if it may never end.
    fn draws_per_trial(&self, job: &mut Job, cache: &mut Cache) -> f64;

    /// Fills in at least the wanted results. A point's results never depend on the other jobs.
    fn evaluate(&self, jobs: &mut [Job], wanted: Wanted, cache: &mut Cache);

    /// Fills in what play gives for the wanted results, after `evaluate`.
    fn simulate(&self, job: &mut Job, trials: &Trials, cache: &mut Cache);
}

/// One thread's latest shared work.
#[derive(Default)]
pub struct Cache {
    distribution: Option<(Roll, Distribution)>,
    dice_game: Option<Game>,
    dealer: Option<Dealer>,
    analyst: Option<Analyst>,
    analysis: Option<Analysis>,
}

/// Records an estimate where each play gave a share between 0 and 1.
fn set_share(row: &mut RowMut, output: usize, estimate: Estimate) {
    row.set_played(output, estimate.mean, estimate.stderr, None);
}

/// Records an estimate where plays lie within `span` of each other.
fn set_mean(row: &mut RowMut, output: usize, estimate: Estimate, span: f64) {
    row.set_played(output, estimate.mean, estimate.stderr, Some(span));
}

/// One list of declarations after another.
const fn joined<T: Copy, const A: usize, const B: usize, const BOTH: usize>(
    first: [T; A],
    second: [T; B],
) -> [T; BOTH] {
    assert!(A + B == BOTH);
    let mut both = [first[0]; BOTH];
    let (front, back) = both.split_at_mut(A);
    front.copy_from_slice(&first);
    back.copy_from_slice(&second);
    both
}
