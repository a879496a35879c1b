//! The parameters that say how the number is rolled.

use std::sync::Arc;

use crate::chunk::FileContents;
use crate::declare::{Domain, FixedValues, OpenDomain, ParameterValue, Word, Words, parameters, words};
use crate::error::{Fault, with_commas};
use crate::games::dice::{DiceNotation, Roll};
use crate::value::{Value, Weights};

const MOST_OUTCOMES: u64 = Weights::MOST as u64;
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

impl ParameterValue for TypedRoll {
    const DOMAIN: Domain = Domain::Open(&OpenDomain {
        words: RollKind::CHOICES,
        others: "dice notation, such as d6, 2d6+1d8-1, d%, 4dF or 4d6dl1",
        check: check_notation,
    });
    const WORDS: &'static [Word] = <RollKind as Words>::WORDS;

    fn read(value: &Value, _: &FileContents) -> Self {
        match value {
            Value::Text(text) => Self::Notation(DiceNotation::parse(text).expect("the domain has parsed it")),
            word => Self::Kind(RollKind::from_value(word).expect("a roll is notation or a word")),
        }
    }
}

fn check_notation(text: &str) -> Result<(), Fault> {
    let Err(fault) = DiceNotation::parse(text) else { return Ok(()) };
    if text.contains(|character: char| character.is_ascii_digit() || "%+".contains(character)) {
        return Err(fault);
    }
    // With no number in it, it is more likely a word that was mistyped.
    let unknown = Fault::unknown("kind of roll", text, RollKind::CHOICES.iter().map(|(word, _)| *word));
    Err(Fault::new(unknown.cause, format!("{}; or write dice notation, such as d6 or 4d6dl1", unknown.fix)))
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
            .phrased("rolling {}"),
        /// The faces of the largest die under random_die, or of each die in a sum. Alone, faces=6 is not
        /// a fair die: that is roll=d6.
        faces: u64 = "Faces"
            .within(1, MOST_OUTCOMES as i64)
            .or("100")
            .counting("1 face", "{} faces")
            .listed_if(|fixed| is_used_by(&[RollKind::RandomDie, RollKind::Sum], "faces", DEFAULT_FACES, fixed)),
        /// How many dice a sum adds up.
        dice: u64 = "Dice"
            .within(1, DiceNotation::MOST_DICE as i64)
            .or("1")
            .counting("1 die", "{} dice")
            .listed_if(|fixed| is_used_by(&[RollKind::Sum], "dice", 1, fixed)),
        /// The relative chances of the outcomes 1, 2, 3, …
        weights: Option<Arc<Weights>> = "Weights".phrased("weights {}"),
    }
}

impl RollParameters {
    /// The roll, unless a parameter that it needs is missing or one that it does not use is set.
    pub(super) fn roll(&self) -> Result<Roll, Fault> {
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
    pub(super) fn roll_within_limits(&self, max_work: u64) -> Result<Option<Roll>, Fault> {
        let Ok(roll) = self.roll() else { return Ok(None) };
        if roll.outcomes() > MOST_OUTCOMES {
            let [outcomes, limit] = [roll.outcomes(), MOST_OUTCOMES].map(with_commas);
            let cause = format!("the roll has {outcomes} outcomes, over the limit of {limit}");
            return Err(Fault::new(cause, "use fewer dice or fewer faces"));
        }
        // The limit on outcomes keeps every other kind of roll quick.
        if matches!(&roll, Roll::Notation(notation) if notation.drops_dice()) && roll.steps() > max_work {
            let [steps, limit] = [roll.steps(), max_work].map(with_commas);
            return Err(Fault::new(
                format!("the roll's chances take {steps} steps, over the limit of {limit}"),
                "use fewer dice or fewer faces, or raise the limit with --max-work",
            ));
        }
        Ok(Some(roll))
    }
}

/// About how many random draws one roll takes.
pub(super) fn draws_per_roll(roll: &Roll) -> f64 {
    match roll {
        Roll::Sum { dice, .. } => *dice as f64,
        Roll::Notation(notation) => notation.dice().max(1) as f64,
        Roll::RandomDie(_) | Roll::Weights(_) => 2.0,
    }
}

/// About how long a roll's exact weights take to work out.
pub(super) fn nanoseconds_to_weigh(roll: &Roll) -> f64 {
    2.0 * roll.steps() as f64 + 200.0 * roll.outcomes() as f64
}
