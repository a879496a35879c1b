use std::sync::Arc;

use super::{Cache, Cost, Model, Trials, set_share};
use crate::error::{Fault, with_commas};
use crate::games::dice::{Distribution, Roll};
use crate::play::Estimate;
use crate::play::dice::Cup;
use crate::table::{Cell, Declaration, Domain, Job, Output, Parameter, Point, Preset, Unit, Wanted};
use crate::value::{Value, Weights};

const ROLL: usize = 0;
const FACES: usize = 1;
const DICE: usize = 2;
const WEIGHTS: usize = 3;

const MOST_OUTCOMES: u64 = Weights::MOST as u64;
const MOST_DICE: i64 = 200;

fn default_roll(is_given: &dyn Fn(&str) -> bool) -> &'static str {
    match (is_given("weights"), is_given("dice")) {
        (true, _) => "weights",
        (false, true) => "sum",
        (false, false) => "random_die",
    }
}

pub const PARAMETERS: [Parameter; 4] = [
    Parameter::new(
        "roll",
        "Kind of roll",
        "random_die rolls one of the dice with 1, 2, … faces sides, chosen evenly; sum adds up dice; weights lists the chances.",
        Domain::Words(&[("random_die", &[]), ("sum", &[]), ("weights", &[])]),
    )
    .preset(Preset::Derived(default_roll, "weights if those are given, else sum if dice is, else random_die"))
    .sharing_work()
    .setting_size(),
    Parameter::new("faces", "Faces", "The faces of the largest die, or of each die in a sum.", Domain::Whole { least: 1, most: MOST_OUTCOMES as i64 }).or("100").sharing_work().setting_size(),
    Parameter::new("dice", "Dice", "How many dice a sum adds up.", Domain::Whole { least: 1, most: MOST_DICE }).or("1").sharing_work().setting_size(),
    Parameter::new("weights", "Weights", "The relative chances of the outcomes 1, 2, 3, …", Domain::Weights).preset(Preset::Unset).sharing_work().setting_size(),
];

static DECLARATION: Declaration = Declaration {
    name: "dice-roll",
    about: "The distribution of the secret number in the dice game.",
    parameters: &PARAMETERS,
    keys: &[Parameter::new(
        "outcome",
        "Number rolled",
        "The number rolled.",
        Domain::Whole { least: 1, most: MOST_OUTCOMES as i64 + MOST_DICE },
    )],
    outputs: &[
        Output::new("chance", "Chance of this number", "The chance of exactly this number.", Unit::Chance),
        Output::new("at_most", "Chance of at most this", "The chance of this number or a lower one.", Unit::Chance),
        Output::new("at_least", "Chance of at least this", "The chance of this number or a higher one.", Unit::Chance),
    ],
};

/// The roll, unless a parameter that it needs is missing or one that it does not use is set.
pub fn checked_roll(point: Point) -> Result<Roll, Fault> {
    let (faces, dice) = (point.whole(FACES), point.whole(DICE));
    let roll = match (point.choice(ROLL, &[0, 1, 2]), point.value(WEIGHTS)) {
        (0, _) => Roll::RandomDie(faces),
        (1, _) => Roll::Sum { dice, faces },
        (_, Value::Weights(weights)) => Roll::Weights(Arc::clone(weights)),
        _ => {
            return Err(Fault::new(
                "the roll is `weights`, but no weights are given",
                "add weights, such as \"1 2 1\"",
            ));
        }
    };
    let unused = match roll {
        Roll::RandomDie(_) | Roll::Sum { .. } if point.value(WEIGHTS) != &Value::Empty => "weights",
        Roll::RandomDie(_) | Roll::Weights(_) if dice != 1 => "dice",
        Roll::Weights(_) if faces != 100 => "faces",
        _ => return Ok(roll),
    };
    Err(Fault::new(
        format!("a `{}` roll does not use `{unused}`", point.value(ROLL)),
        format!("leave out `{unused}`, or change `roll`"),
    ))
}

pub fn roll(point: Point) -> Roll {
    checked_roll(point).expect("the point is valid")
}

/// The number of outcomes, within its limit. An invalid roll counts as one.
pub fn outcomes_within_limit(point: Point) -> Result<u64, Fault> {
    match checked_roll(point).map_or(1, |roll| roll.outcomes()) {
        outcomes @ ..=MOST_OUTCOMES => Ok(outcomes),
        outcomes => Err(Fault::new(
            format!(
                "the roll has {} outcomes, over the limit of {}",
                with_commas(outcomes),
                with_commas(MOST_OUTCOMES)
            ),
            "use fewer dice or fewer faces",
        )),
    }
}

pub fn draws_per_roll(roll: &Roll) -> f64 {
    match roll {
        Roll::Sum { dice, .. } => *dice as f64,
        Roll::RandomDie(_) | Roll::Weights(_) => 2.0,
    }
}

pub struct DiceRoll;

impl Model for DiceRoll {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn most_rows(&self, point: Point, _: u64) -> Result<u64, Fault> {
        outcomes_within_limit(point)
    }

    fn check(&self, point: Point) -> Result<(), Fault> {
        checked_roll(point).map(drop)
    }

    fn list_rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) {
        let roll = roll(point);
        (0..roll.outcomes()).for_each(|outcome| add(&[Cell::whole((roll.lowest() + outcome) as usize)]));
    }

    fn cost(&self, point: Point) -> Cost {
        let outcomes = roll(point).outcomes() as f64;
        Cost { shared: 0.0, own: outcomes * (700.0 + outcomes / 2.0) }
    }

    fn draws_per_trial(&self, job: &mut Job, _: &mut Cache) -> f64 {
        draws_per_roll(&roll(job.point))
    }

    fn evaluate(&self, jobs: &mut [Job], _: Wanted, cache: &mut Cache) {
        for job in jobs {
            let roll = roll(job.point);
            cache.distribution.take_if(|(cached, _)| *cached != roll);
            let (roll, distribution) =
                cache.distribution.get_or_insert_with(|| (roll.clone(), Distribution::new(&roll)));
            for mut row in job.rows() {
                row.set(distribution.chances(row.key(0) - roll.lowest() as usize).map(Cell::real));
            }
        }
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, _: &mut Cache) {
        let (roll, mut stream) = (roll(job.point), trials.seed.stream(&[]));
        let cup = Cup::new(&roll);
        let mut rolled_below = vec![0; roll.outcomes() as usize + 1];
        for _ in 0..trials.count {
            rolled_below[usize::from(cup.roll(&mut stream)) + 1] += 1;
        }
        for outcome in 1..rolled_below.len() {
            rolled_below[outcome] += rolled_below[outcome - 1];
        }
        for mut row in job.rows() {
            let outcome = row.key(0) - roll.lowest() as usize;
            let (below, through) = (rolled_below[outcome], rolled_below[outcome + 1]);
            for (output, times) in [through - below, through, trials.count - below].into_iter().enumerate() {
                set_share(&mut row, output, Estimate::of_count(times, trials.count));
            }
        }
    }
}
