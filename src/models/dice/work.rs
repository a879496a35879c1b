//! How much work a dice game is: for its limit, and in time.

use super::parameters::DiceParameters;
use crate::error::{Fault, with_commas};
use crate::games::dice::{DiceRules, Indifferent, Roll, Winner};

/// Refuses a game that is over the limit. `judges_fixed_picks` says whether the fixed players' own
/// best picks are wanted, which takes as much work as if they were free.
pub(super) fn check_limit(parameters: &DiceParameters, judges_fixed_picks: bool, max_work: u64) -> Result<(), Fault> {
    let outcomes = parameters.roll.roll_within_limits(max_work)?.map_or(1, |roll| roll.outcomes());
    let steps_over_limit = |free_players: usize| {
        // A last player who is never in doubt has an answer ready in each gap.
        let exponent = free_players.saturating_sub(usize::from(parameters.indifferent != Indifferent::Random));
        let steps = u128::from(outcomes).pow(exponent as u32);
        (steps > u128::from(max_work)).then(|| {
            format!("{outcomes}^{exponent} = {} steps, over the limit of {}", with_commas(steps), with_commas(max_work))
        })
    };
    if let Some(steps) = steps_over_limit(parameters.free_players()) {
        let fix = "use fewer players or outcomes, or raise the limit with --max-work";
        return Err(Fault::new(format!("the game takes {steps}"), fix));
    }
    match steps_over_limit(parameters.players) {
        Some(steps) if judges_fixed_picks => Err(Fault::new(
            format!("the fixed players' `best_pick`, `best_win` and `best_count` take {steps}"),
            "leave those out with `columns` or `show`, as in --columns pick,win; or raise the limit with --max-work",
        )),
        _ => Ok(()),
    }
}

/// About how long it takes to find the best pick, with so many players left.
pub(super) fn nanoseconds_to_search(rules: &DiceRules, players_left: usize) -> f64 {
    let outcomes = rules.roll.outcomes() as f64;
    if players_left < 2 {
        return 10.0 * outcomes * players_left as f64;
    }
    // Nearly all the time goes to the last two players, once for each set of earlier picks.
    let sets: f64 = (1..=players_left - 2).map(|picks| outcomes / picks as f64).product();
    // Pruning is sharpest where the weights only fall, as they do for a single die.
    let is_one_die = match &rules.roll {
        Roll::RandomDie(_) | Roll::Sum { dice: 1, .. } => true,
        Roll::Notation(notation) => notation.dice() == 1,
        Roll::Sum { .. } | Roll::Weights(_) => false,
    };
    let is_sharply_pruned = rules.winner != Winner::Closest || is_one_die;
    let last_two = match rules.indifferent {
        Indifferent::Random => 5000.0 + 100.0 * outcomes,
        _ if rules.winner == Winner::NotOverOrReroll => 3000.0,
        _ if is_sharply_pruned => 700.0,
        _ => 700.0 + 8.0 * outcomes,
    };
    sets * last_two
}
