//! The dice game, a roll at a time. An outcome is its distance from the roll's lowest.

use super::{Keep, Pool, Roll, Winner};
use crate::games::sim::Stream;

/// Something to roll.
pub(crate) struct Cup<'a> {
    roll: &'a Roll,
    /// For weights: where each outcome's stretch of a spinner ends.
    spinner: Vec<f64>,
    /// For notation: the faces that one pool shows, counted from 0.
    faces: Vec<u16>,
    /// The highest outcome that can come.
    highest: u16,
}

impl<'a> Cup<'a> {
    /// Makes the dice, or the spinner.
    pub(crate) fn new(roll: &'a Roll) -> Self {
        let mut cup = Self { roll, spinner: Vec::new(), faces: Vec::new(), highest: roll.outcomes() as u16 - 1 };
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
    #[inline]
    pub(crate) fn roll(&mut self, stream: &mut Stream) -> u16 {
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
            Roll::Notation(notation) => notation.pools.iter().map(|pool| self.roll_pool(pool, stream)).sum(),
        }
    }

    /// How much more a pool adds to the roll than the least that it can.
    fn roll_pool(&mut self, pool: &Pool, stream: &mut Stream) -> u16 {
        self.faces.clear();
        self.faces.extend((0..pool.dice).map(|_| stream.below(pool.faces) as u16));
        match pool.keep {
            Keep::All => {}
            Keep::Lowest(_) => self.faces.sort_unstable(),
            Keep::Highest(_) => self.faces.sort_unstable_by(|a, b| b.cmp(a)),
        }
        let kept = self.faces[..pool.kept() as usize].iter();
        let top_face = pool.faces as u16 - 1;
        kept.map(|&face| if pool.is_subtracted { top_face - face } else { face }).sum()
    }

    /// Rolls, and gives each player's share of the win.
    pub(crate) fn settle(&mut self, winner: Winner, picks: &[u16], stream: &mut Stream) -> impl Iterator<Item = f64> {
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
