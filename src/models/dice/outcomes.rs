//! The model `dice-roll`: the chance of each outcome.

use num_traits::ToPrimitive;

use super::roll::{RollParameters, draws_per_roll, nanoseconds_to_weigh};
use crate::declare::{ResultColumn, keys, parameters, results};
use crate::error::{Fault, with_commas};
use crate::games::dice::sim::Cup;
use crate::games::dice::{DiceNotation, Distribution, Roll};
use crate::games::sim::{Estimate, counts_below};
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::typed::{JobOf, TypedModel};

parameters! {
    pub(crate) struct RollAlone {
        roll: RollParameters = group.sharing_work().setting_size(),
    }
}

keys! {
    pub(crate) struct Rolled {
        /// The number rolled.
        outcome: i64 = "Number rolled".within(-DiceNotation::LARGEST, DiceNotation::LARGEST).phrased("a roll of {}"),
    }
}

results! {
    pub(crate) struct OfOutcome {
        /// The chance of exactly this number.
        chance: f64 as Chance = "Chance of this number".with_fraction().weighing_rows(),
        /// The chance of this number or a lower one.
        at_most: f64 as Chance = "Chance of at most this".with_fraction(),
        /// The chance of this number or a higher one.
        at_least: f64 as Chance = "Chance of at least this".with_fraction(),
    }
}

/// In the order of [`Distribution::chances`].
const CHANCES: [ResultColumn<OfOutcome>; 3] = [OfOutcome::chance, OfOutcome::at_most, OfOutcome::at_least];

/// The steps that it takes to bring the wanted fractions to lowest terms.
fn steps_to_reduce(roll: &Roll, request: &Request<OfOutcome>) -> u64 {
    let columns = CHANCES.into_iter().filter(|&result| request.wants_fraction(result)).count() as u64;
    columns * roll.outcomes() * roll.bits() * roll.bits().div_ceil(64)
}

pub(crate) struct DiceRoll;

impl TypedModel for DiceRoll {
    const NAME: &'static str = "dice-roll";
    const ABOUT: &'static str = "The chance of each outcome of a roll: roll=d6 for one fair die, roll=2d6, roll=4d6dl1. \
        With no parameters, the secret number of the 100-dice puzzle.";

    type Parameters = RollAlone;
    type Game = Roll;
    type Keys = Rolled;
    type Results = OfOutcome;

    fn most_rows(parameters: &RollAlone, request: &Request<OfOutcome>) -> Result<u64, Fault> {
        let Some(roll) = parameters.roll.roll_within_limits(request.max_work)? else { return Ok(1) };
        let steps = steps_to_reduce(&roll, request);
        if steps > request.max_work {
            let [steps, limit] = [steps, request.max_work].map(with_commas);
            return Err(Fault::new(
                format!(
                    "the roll's exact fractions are so long that they take {steps} steps, over the limit of {limit}"
                ),
                "ask for decimals, use fewer outcomes, or raise the limit with --max-work",
            ));
        }
        Ok(roll.outcomes())
    }

    fn game(parameters: RollAlone) -> Result<Roll, Fault> {
        parameters.roll.roll()
    }

    fn list_rows(roll: &Roll, mut add: impl FnMut(Rolled)) {
        (roll.lowest()..=roll.highest()).for_each(|outcome| add(Rolled { outcome }));
    }

    fn cost(roll: &Roll, request: &Request<OfOutcome>) -> Cost {
        let rounding = roll.outcomes() as f64 * (700.0 + roll.bits() as f64 / 3.0);
        Cost { shared: 0.0, own: nanoseconds_to_weigh(roll) + rounding + steps_to_reduce(roll, request) as f64 }
    }

    fn draws_per_trial(roll: &Roll, _: &[Rolled]) -> f64 {
        draws_per_roll(roll)
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<OfOutcome>, cache: &mut Cache) {
        for job in jobs {
            let distribution = cache.shared(job.shared_work(), |_| Distribution::new(&job.game));
            let lowest = job.game.lowest();
            for mut row in job.rows.each() {
                let exact = distribution.chances((row.keys.outcome - lowest) as usize);
                let [chance, at_most, at_least] = exact.each_ref().map(|exact| exact.to_f64().expect("it is a chance"));
                row.set(OfOutcome { chance, at_most, at_least });
                for (result, exact) in CHANCES.into_iter().zip(exact) {
                    if request.wants_fraction(result) {
                        row.set_fraction(result, exact.reduced());
                    }
                }
            }
        }
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<OfOutcome>, _: &mut Cache) {
        let (mut cup, mut stream) = (Cup::new(&job.game), trials.seed.stream(&[]));
        let rolls = (0..trials.count).map(|_| usize::from(cup.roll(&mut stream)));
        let rolled_below = counts_below(job.game.outcomes() as usize, rolls);
        for mut row in job.rows.each() {
            let outcome = (row.keys.outcome - job.game.lowest()) as usize;
            let (below, through) = (rolled_below[outcome], rolled_below[outcome + 1]);
            for (result, times) in CHANCES.into_iter().zip([through - below, through, trials.count - below]) {
                row.set_played_share(result, Estimate::of_count(times, trials.count));
            }
        }
    }
}
