//! The dice game, a roll at a time. An outcome is its distance from the roll's lowest.

use super::notation::{Die, Faces, Modifier, Term};
use super::{Roll, Winner};
use crate::games::sim::Stream;

/// Something to roll.
pub(crate) struct Cup<'a> {
    roll: &'a Roll,
    /// For weights: where each outcome's stretch of a spinner ends.
    spinner: Vec<f64>,
    /// The highest outcome that can come.
    highest: u16,
}

impl<'a> Cup<'a> {
    /// Makes the dice, or the spinner.
    pub(crate) fn new(roll: &'a Roll) -> Self {
        let mut cup = Self { roll, spinner: Vec::new(), highest: roll.outcomes() as u16 - 1 };
        if let Roll::Weights(weights) = roll {
            let mut end = 0.0;
            for (outcome, weight) in (0..).zip(weights.typed()) {
                let weight = weight.to_f64();
                end += weight;
                cup.spinner.push(end);
                if weight > 0.0 {
                    cup.highest = outcome;
                }
            }
        }
        cup
    }

    /// Rolls once.
    pub(crate) fn roll(&self, stream: &mut Stream) -> u16 {
        match self.roll {
            Roll::RandomDie(faces) => {
                let die = 1 + stream.below(*faces);
                stream.below(die) as u16
            }
            Roll::Sum { dice, faces } => (0..*dice).map(|_| stream.below(*faces) as u16).sum(),
            Roll::Weights(_) => {
                let stop = stream.unit() * self.spinner[self.spinner.len() - 1];
                self.highest.min(self.spinner.partition_point(|&end| end <= stop) as u16)
            }
            Roll::Notation(notation) => (throw(&notation.term, stream) - self.roll.lowest()) as u16,
        }
    }

    /// Rolls, and gives each player's share of the win.
    pub(crate) fn settle(&self, winner: Winner, picks: &[u16], stream: &mut Stream) -> impl Iterator<Item = f64> {
        let lowest = picks.iter().copied().min().unwrap_or(0);
        let mut outcome = self.roll(stream);
        while winner == Winner::NotOverOrReroll && outcome < lowest && lowest <= self.highest {
            outcome = self.roll(stream);
        }
        // A pick that cannot win has no distance.
        let distance = move |&pick: &u16| match winner {
            Winner::Closest => Some(pick.abs_diff(outcome)),
            Winner::NotOverOrLowest if outcome < lowest => Some(pick),
            _ => outcome.checked_sub(pick),
        };
        let nearest = picks.iter().filter_map(distance).min();
        let wins = move |pick: &u16| nearest.is_some() && distance(pick) == nearest;
        let winners = picks.iter().filter(|pick| wins(pick)).count();
        picks.iter().map(move |pick| if wins(pick) { 1.0 / winners as f64 } else { 0.0 })
    }
}

fn throw(term: &Term, stream: &mut Stream) -> i64 {
    match term {
        Term::Number(number) => *number,
        Term::Negative(term) => -throw(term, stream),
        Term::Sum(terms) => terms.iter().map(|term| throw(term, stream)).sum(),
        Term::Product(factors) => factors.iter().map(|factor| throw(factor, stream)).product(),
        Term::Pool(pool) => {
            let dice = pool.kinds.iter().flat_map(|(count, die)| std::iter::repeat_n(die, *count as usize));
            let mut shown: Vec<i64> = dice.map(|die| throw_die(die, pool.modifiers(die).0.len(), stream)).collect();
            shown.sort_unstable();
            let die = &pool.kinds[0].1;
            let late = pool.modifiers(die).0.len()..die.modifiers.len();
            let kept = shown[pool.dropped[0] as usize..][..pool.kept() as usize].iter();
            kept.map(|&value| late.clone().fold(value, |value, index| modified(value, die, index, stream))).sum()
        }
    }
}

/// Throws a die with its first so many modifiers.
fn throw_die(die: &Die, modifiers: usize, stream: &mut Stream) -> i64 {
    let face = match &die.faces {
        Faces::Range { lowest, highest } => lowest + stream.below(highest.abs_diff(*lowest) + 1) as i64,
        Faces::Listed(faces) => faces[stream.below(faces.len() as u64) as usize],
        Faces::Roll(term) => throw(term, stream),
    };
    (0..modifiers).fold(face, |value, index| modified(value, die, index, stream))
}

/// Applies the die's modifier of this index to the value that it shows.
fn modified(mut value: i64, die: &Die, index: usize, stream: &mut Stream) -> i64 {
    match die.modifiers[index] {
        Modifier::RerollOnce(test) if test.passes(value) => value = throw_die(die, index, stream),
        Modifier::Reroll(test) => {
            while test.passes(value) {
                value = throw_die(die, index, stream);
            }
        }
        Modifier::Explode { test, most_rolls } => {
            let (mut last, mut rolls) = (value, 1);
            while test.passes(last) && rolls < most_rolls {
                last = throw_die(die, index, stream);
                (value, rolls) = (value + last, rolls + 1);
            }
        }
        other => value = other.map(value).unwrap_or(value),
    }
    value
}
