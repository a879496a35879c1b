//! How many random draws `simulate` may take.

use crate::error::{Fault, with_commas};
use crate::scenario::Limits;

/// For each unit of `--max-work`.
const DRAWS_FOR_A_POINT: f64 = 10.0;
const DRAWS_FOR_A_TABLE: f64 = 1000.0;

/// The draws that playing one point takes, unless they are too many.
pub(crate) fn draws_within_limit(per_trial: f64, trials: u64, limits: Limits) -> Result<f64, Fault> {
    if per_trial.is_infinite() {
        let fix = "leave this point out, or leave out `simulate`";
        return Err(Fault::new("the game never ends, so `simulate` cannot play it", fix));
    }
    let (draws, limit) = (per_trial * trials as f64, DRAWS_FOR_A_POINT * limits.max_work as f64);
    if draws > limit {
        let fix = "use fewer trials or a shorter game, or raise the limit with --max-work";
        return Err(Fault::new(format!("`simulate` would take too long: {}", over(draws, limit)), fix));
    }
    Ok(draws)
}

pub(super) fn check_whole_table(draws: f64, limits: Limits) -> Result<(), Fault> {
    let limit = DRAWS_FOR_A_TABLE * limits.max_work as f64;
    if draws > limit {
        let cause = format!("`simulate` would take too long for the whole table: {}", over(draws, limit));
        return Err(Fault::new(cause, "use fewer trials or fewer points, or raise the limit with --max-work"));
    }
    Ok(())
}

fn over(draws: f64, limit: f64) -> String {
    format!("about {draws:.1e} random draws, over the limit of {}", with_commas(limit as u128))
}
