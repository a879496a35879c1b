//! The model `dice-roll`, and the parameters that say how a number is rolled, which the guessing game shares.

mod game;

use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::declare::{
    Domain, FixedValues, IN_DOMAIN, IsGiven, OpenDomain, OpenText, Preset, ResultColumn, Word, Words, keys,
    parameter_value, parameters, results, words,
};
use crate::error::{Fault, with_commas};
use crate::games::dice::sim::Cup;
use crate::games::dice::{DiceNotation, Distribution, Roll};
use crate::games::sim::counts_below;
use crate::models::{Cache, Cost, Job, Model, Request, Trials, TypedModel, model};
use crate::value::{Value, Weights};

pub(super) const MODELS: &[&dyn Model] = &[model::<game::Dice>(), model::<DiceRoll>()];

const MOST_OUTCOMES: u64 = DiceNotation::MOST_OUTCOMES;
const DEFAULT_FACES: u64 = 100;

words! {
    pub(crate) enum RollKind {
        RandomDie = Word::new("random_die").shown("a die of random size").phrased("a die of random size"),
        Sum = Word::new("sum").shown("a sum of dice").phrased("a sum of dice"),
        Weights = Word::new("weights").shown("by weights").phrased("a roll by weights"),
    }
}

/// The value of `roll`.
pub(crate) enum TypedRoll {
    /// The other parameters say the rest.
    Kind(RollKind),
    Notation(DiceNotation),
}

const ROLLS: OpenDomain = OpenDomain {
    words: RollKind::WORDS,
    others: "dice notation, such as d6, 2d6+1d8-1, 4d6dl1, 3d6! or 6d10>=7",
    text: OpenText::Checked(check_notation),
};

parameter_value!(TypedRoll: Domain::Open(&ROLLS), |value, _| match value {
    Value::Text(text) => Self::Notation(DiceNotation::parse(text).expect(IN_DOMAIN)),
    word => Self::Kind(RollKind::from_value(word).expect(IN_DOMAIN)),
});

fn check_notation(text: &str) -> Result<(), Fault> {
    let Err(fault) = DiceNotation::parse(text) else { return Ok(()) };
    if text.contains(|character: char| character.is_ascii_digit() || "%+".contains(character)) {
        return Err(fault);
    }
    // With no number in it, it is more likely a word that was mistyped.
    let unknown = Fault::unknown("kind of roll", text, Word::names(RollKind::WORDS));
    Err(Fault::new(
        unknown.cause,
        format!("write dice notation, such as d6 or 4d6dl1, or a kind of roll: {}", unknown.fix),
    ))
}

/// Rollers read some forms differently, so readers are told what we rolled.
fn roll_in_words(roll: &str) -> Option<String> {
    DiceNotation::parse(roll).ok().map(|notation| notation.to_string())
}

fn default_roll(is_given: &dyn Fn(&str) -> bool) -> &'static str {
    match (is_given("weights"), is_given("dice")) {
        (true, _) => "weights",
        (false, true) => "sum",
        (false, false) => "random_die",
    }
}

/// Whether a parameter that only these kinds of roll use is known to bear on a table's rows.
fn is_used_by(kinds: &[RollKind], parameter: &str, default: u64, fixed: FixedValues) -> bool {
    match fixed("roll") {
        Some(roll) => RollKind::from_value(&roll).is_some_and(|kind| kinds.contains(&kind)),
        // The rolls differ. Any other roll leaves the parameter at its default, or its point is invalid.
        None => fixed(parameter).is_none_or(|value| value.as_whole() != Some(default as i64)),
    }
}

parameters! {
    pub(crate) struct RollParameters {
        /// The dice, as in d6, 2d6+1 or 4d6dl1. Or a kind of roll: random_die rolls one of the dice with
        /// 1, 2, … `faces` sides, chosen evenly; sum adds up `dice`; weights lists the chances.
        roll: TypedRoll = "Roll"
            .preset(Preset::Derived(default_roll, "weights if those are given, else sum if dice is, else random_die"))
            .phrased("rolling {}")
            .explained_by(roll_in_words),
        /// The faces of the largest die under random_die, or of each die in a sum. One fair die is roll=d6.
        faces: u64 = "Faces"
            .within(1, MOST_OUTCOMES as i64)
            .or("100")
            .either("1 face", "{} faces")
            .listed_if(|fixed| is_used_by(&[RollKind::RandomDie, RollKind::Sum], "faces", DEFAULT_FACES, fixed)),
        /// How many dice a sum adds up.
        dice: u64 = "Dice"
            .within(1, DiceNotation::MOST_DICE as i64)
            .or("1")
            .either("1 die", "{} dice")
            .listed_if(|fixed| is_used_by(&[RollKind::Sum], "dice", 1, fixed)),
        /// The relative chances of the outcomes 1, 2, 3, …
        weights: Option<Arc<Weights>> = "Weights".phrased("weights {}"),
    }
}

impl RollParameters {
    /// Nobody means three dice of 100 faces by `dice = 3`.
    fn check_given(is_given: IsGiven) -> Result<(), Fault> {
        if is_given("dice") && !is_given("faces") {
            let fix = "add `faces`, as in faces=100, or write the roll whole: roll=d6, roll=3d6 or roll=random_die";
            return Err(Fault::new("`dice` does not say how many faces each die has", fix));
        }
        Ok(())
    }

    /// The roll, unless a parameter that it needs is missing or one that it does not use is set.
    fn roll(&self) -> Result<Roll, Fault> {
        let Self { faces, dice, .. } = *self;
        let (roll, name) = match (&self.roll, &self.weights) {
            (TypedRoll::Notation(notation), _) => (Roll::Notation(notation.clone()), "a roll in dice notation"),
            (TypedRoll::Kind(RollKind::RandomDie), _) => (Roll::RandomDie(faces), "a `random_die` roll"),
            (TypedRoll::Kind(RollKind::Sum), _) => (Roll::Sum { dice, faces }, "a `sum` roll"),
            (TypedRoll::Kind(RollKind::Weights), Some(weights)) => (Roll::Weights(weights.clone()), "a `weights` roll"),
            (TypedRoll::Kind(RollKind::Weights), None) => {
                let cause = "the roll is `weights`, but no weights are given";
                return Err(Fault::new(cause, "add weights, such as \"1 2 1\""));
            }
        };
        let unused = if self.weights.is_some() && !matches!(roll, Roll::Weights(_)) {
            "weights"
        } else if dice != 1 && !matches!(roll, Roll::Sum { .. }) {
            "dice"
        } else if faces != DEFAULT_FACES && matches!(roll, Roll::Weights(_) | Roll::Notation(_)) {
            "faces"
        } else {
            return Ok(roll);
        };
        Err(Fault::new(format!("{name} does not use `{unused}`"), format!("leave out `{unused}`, or change `roll`")))
    }

    /// The roll, or `None` if it is invalid, unless it passes a limit.
    fn roll_within_limits(&self, request: &Request) -> Result<Option<Roll>, Fault> {
        let Ok(roll) = self.roll() else { return Ok(None) };
        if roll.outcomes() > MOST_OUTCOMES {
            let [outcomes, limit] = [roll.outcomes(), MOST_OUTCOMES].map(with_commas);
            let cause = format!("the roll has {outcomes} outcomes, over the limit of {limit}");
            return Err(Fault::new(cause, "use fewer dice or fewer faces"));
        }
        // The limit on outcomes keeps every other kind of roll quick, and so it does one pass over plain dice.
        if matches!(roll, Roll::Notation(_)) && roll.steps() > MOST_OUTCOMES {
            request.check_work("the roll's chances take", roll.steps().into(), "use fewer dice or fewer faces,")?;
        }
        Ok(Some(roll))
    }
}

/// About how many random draws one roll takes.
fn draws_per_roll(roll: &Roll) -> f64 {
    match roll {
        Roll::Sum { dice, .. } => *dice as f64,
        Roll::Notation(notation) => notation.throws().max(1) as f64,
        Roll::RandomDie(_) | Roll::Weights(_) => 2.0,
    }
}

/// About how long a roll's exact weights take to work out.
fn nanoseconds_to_weigh(roll: &Roll) -> f64 {
    2.0 * roll.steps() as f64 + 200.0 * roll.outcomes() as f64
}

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
    pub(crate) struct DiceRoll {
        /// The chance of exactly this number.
        chance: f64 as Chance = "Chance of this number".with_fraction().weighing_rows(),
        /// The chance of this number or a lower one.
        at_most: f64 as Chance = "Chance of at most this".with_fraction(),
        /// The chance of this number or a higher one.
        at_least: f64 as Chance = "Chance of at least this".with_fraction(),
    }
}

/// In the order of [`Distribution::chances`].
const CHANCES: [ResultColumn; 3] = [DiceRoll::chance, DiceRoll::at_most, DiceRoll::at_least];

/// The steps that it takes to bring the wanted fractions to lowest terms.
fn steps_to_reduce(roll: &Roll, request: &Request) -> u64 {
    let columns = CHANCES.into_iter().filter(|&result| request.wants_fraction(result)).count() as u64;
    columns * roll.outcomes() * roll.bits() * roll.bits().div_ceil(64)
}

impl TypedModel for DiceRoll {
    const NAME: &'static str = "dice-roll";
    const ABOUT: &'static str = "The chance of each outcome of a roll: roll=d6 for one fair die, roll=2d6, roll=4d6dl1. \
        With no parameters, the secret number of the 100-dice puzzle.";

    type Parameters = RollAlone;
    type Game = Roll;
    type Keys = Rolled;

    fn check_given(is_given: IsGiven) -> Result<(), Fault> {
        if is_given("faces") && !["roll", "dice", "weights"].into_iter().any(is_given) {
            return Err(Fault::new(
                "`faces` alone could be one fair die, or a die of random size",
                "for a fair die, write roll=d6 in its place; for one of the dice with 1, 2, … faces, add roll=random_die",
            ));
        }
        RollParameters::check_given(is_given)
    }

    fn most_rows(parameters: &RollAlone, request: &Request) -> Result<u64, Fault> {
        let Some(roll) = parameters.roll.roll_within_limits(request)? else { return Ok(1) };
        let what = "the roll's exact fractions are so long that they take";
        request.check_work(what, steps_to_reduce(&roll, request).into(), "ask for decimals, use fewer outcomes,")?;
        Ok(roll.outcomes())
    }

    fn game(parameters: RollAlone) -> Result<Roll, Fault> {
        parameters.roll.roll()
    }

    fn list_rows(roll: &Roll, mut add: impl FnMut(Rolled)) {
        (roll.lowest()..=roll.highest()).for_each(|outcome| add(Rolled { outcome }));
    }

    fn cost(roll: &Roll, request: &Request) -> Cost {
        let rounding = roll.outcomes() as f64 * (700.0 + roll.bits() as f64 / 3.0);
        Cost::own(nanoseconds_to_weigh(roll) + rounding + steps_to_reduce(roll, request) as f64)
    }

    fn draws_per_trial(roll: &Roll, _: &[Rolled]) -> f64 {
        draws_per_roll(roll)
    }

    fn evaluate(jobs: &mut [Job<Self>], request: &Request, cache: &mut Cache) {
        for job in jobs {
            let distribution = cache.shared(job.shared_work(), |_| Distribution::new(&job.game));
            let lowest = job.game.lowest();
            for mut row in job.rows.each() {
                let exact = distribution.chances((row.keys.outcome - lowest) as usize);
                let [chance, at_most, at_least] = exact.each_ref().map(|exact| exact.to_f64().expect("it is a chance"));
                row.set(Self { chance, at_most, at_least });
                for (result, exact) in CHANCES.into_iter().zip(exact) {
                    if request.wants_fraction(result) {
                        row.set_fraction(result, exact.reduced());
                    }
                }
            }
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, _: &mut Cache) {
        let (cup, mut stream) = (Cup::new(&job.game), trials.seed.stream(&[]));
        let rolls = (0..trials.count).map(|_| usize::from(cup.roll(&mut stream)));
        let rolled_below = counts_below(job.game.outcomes() as usize, rolls);
        for mut row in job.rows.each() {
            let outcome = (row.keys.outcome - job.game.lowest()) as usize;
            let (below, through) = (rolled_below[outcome], rolled_below[outcome + 1]);
            for (result, times) in CHANCES.into_iter().zip([through - below, through, trials.count - below]) {
                row.set_played_share(result, trials.share(times));
            }
        }
    }
}
