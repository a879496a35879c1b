//! Plays a solved dice game many times.

use rustc_hash::FxHashMap;

use super::roll::draws_per_roll;
use crate::games::dice::sim::Cup;
use crate::games::dice::{DiceGame, DiceRules, Picks};
use crate::games::sim::{Stream, Tally};

/// Many ties make many subgames. Forgetting their choices beyond this many bounds the memory.
const MOST_REMEMBERED_CHOICES: usize = 10_000;

/// Each player's winnings when those after the `opening` picks choose for themselves.
pub(super) fn play_after(game: &mut DiceGame, opening: &[u16], trials: u64, mut stream: Stream) -> Vec<Tally> {
    let rules = game.rules().clone();
    let mut cup = Cup::new(&rules.roll);
    let mut choices: FxHashMap<Picks, Vec<u16>> = FxHashMap::default();
    let (mut picks, mut tallies) = (opening.to_vec(), vec![Tally::default(); rules.players]);
    for _ in 0..trials {
        picks.truncate(opening.len());
        if choices.len() > MOST_REMEMBERED_CHOICES {
            choices.clear();
        }
        while picks.len() < rules.players {
            let options = choices.entry(Picks::of(&picks)).or_insert_with(|| game.choices(&picks));
            picks.push(options[stream.below(options.len() as u64) as usize]);
        }
        for (tally, share) in tallies.iter_mut().zip(cup.settle(rules.winner, &picks, &mut stream)) {
            tally.add(share);
        }
    }
    tallies
}

/// The draws of one trial, in which so many games take so many rolls between them.
pub(super) fn draws(rules: &DiceRules, games: usize, rolls: f64) -> f64 {
    rolls * draws_per_roll(&rules.roll) + (games * rules.players) as f64
}
