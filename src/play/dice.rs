//! The dice game, a roll at a time. An outcome is its distance from the roll's lowest.

use super::Stream;
use crate::games::dice::{Roll, Winner};

/// Something to roll.
pub struct Cup<'a> {
    roll: &'a Roll,
    /// For weights: where each outcome's stretch of a spinner ends.
    spinner: Vec<f64>,
    /// The highest outcome that can come.
    highest: u16,
}

impl<'a> Cup<'a> {
    /// Makes the dice, or the spinner.
    pub fn new(roll: &'a Roll) -> Self {
        let Roll::Weights(weights) = roll else {
            return Self { roll, spinner: Vec::new(), highest: roll.outcomes() as u16 - 1 };
        };
        let mut end = 0.0;
        let spinner = weights.typed().iter().map(|weight| {
            end += weight.to_f64();
            end
        });
        let highest = weights.typed().iter().rposition(|weight| weight.to_f64() > 0.0).unwrap_or(0) as u16;
        Self { roll, spinner: spinner.collect(), highest }
    }

    /// Rolls once.
    pub fn roll(&self, stream: &mut Stream) -> u16 {
        match *self.roll {
            Roll::RandomDie(faces) => {
                let die = 1 + stream.below(faces);
                stream.below(die) as u16
            }
            Roll::Sum { dice, faces } => (0..dice).map(|_| stream.below(faces) as u16).sum(),
            Roll::Weights(_) => {
                let stop = stream.unit() * self.spinner[self.spinner.len() - 1];
                self.highest.min(self.spinner.partition_point(|&end| end <= stop) as u16)
            }
        }
    }

    /// Rolls, and gives each player's share of the win.
    pub fn settle(&self, winner: Winner, picks: &[u16], stream: &mut Stream) -> impl Iterator<Item = f64> {
        let lowest = picks.iter().copied().min().unwrap_or(0);
        let mut outcome = self.roll(stream);
        while winner == Winner::NotOverOrReroll && outcome < lowest && lowest <= self.highest {
            outcome = self.roll(stream);
        }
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
