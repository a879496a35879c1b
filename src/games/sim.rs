//! What the simulators share: seeded random streams, and tallies that turn plays into estimates.
//!
//! Play is evidence only if it shares no arithmetic with the exact side. So each game's `sim` takes the rules and the
//! players' decisions from its game, and nothing else.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// Names a family of random streams. What goes into it is all that a stream depends on.
#[derive(Clone)]
pub struct Seed(Sha256);

impl Seed {
    /// The family for a user's seed.
    pub fn new(seed: u64) -> Self {
        Self(Sha256::new_with_prefix(seed.to_le_bytes()))
    }

    /// A narrower family.
    pub fn and(mut self, text: &str) -> Self {
        self.0.update((text.len() as u64).to_le_bytes());
        self.0.update(text);
        self
    }

    /// The stream with this name.
    pub fn stream(&self, name: &[usize]) -> Stream {
        let hash = name.iter().fold(self.0.clone(), |hash, &part| hash.chain_update((part as u64).to_le_bytes()));
        Stream(Xoshiro256PlusPlus::from_seed(hash.finalize().into()))
    }
}

/// Random numbers that are the same on every platform.
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// One of `0..bound`, each exactly as likely.
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let wide = u128::from(self.0.next_u64()) * u128::from(bound);
            let rest = wide as u64;
            if rest >= bound || rest >= bound.wrapping_neg() % bound {
                return (wide >> 64) as u64;
            }
        }
    }

    /// From 0 up to, but never, 1.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// What play says of a figure.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The mean over the plays.
    pub mean: f64,
    /// Its standard error.
    pub stderr: f64,
}

impl Estimate {
    /// Of something that happened `times` in `trials` plays.
    pub fn of_count(times: u64, trials: u64) -> Self {
        let (mean, rest) = (times as f64 / trials as f64, (trials - times) as f64 / trials as f64);
        Self { mean, stderr: (mean * rest / (trials - 1) as f64).sqrt() }
    }

    /// Of the ratio of two means. Each kind of play comes as its two figures, and how many such plays there were.
    pub fn of_ratio(kinds: impl Iterator<Item = [f64; 3]> + Clone) -> Self {
        let total = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            kinds.clone().map(|[top, bottom, plays]| plays * term(top, bottom)).sum()
        };
        let (plays, bottoms) = (total(&|_, _| 1.0), total(&|_, bottom| bottom));
        let mean = total(&|top, _| top) / bottoms;
        let squares = total(&|top, bottom| (top - mean * bottom) * (top - mean * bottom));
        Self { mean, stderr: (squares * plays / (plays - 1.0)).sqrt() / bottoms }
    }
}

/// The mean and spread of two plays or more.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Sums are taken from the first value, so that a constant has no spread at all.
    first: f64,
    /// Of each play's distance from the first, to the powers 0 to 4.
    power_sums: [f64; 5],
    least: f64,
    most: f64,
}

impl Tally {
    /// Records one play.
    pub fn add(&mut self, value: f64) {
        self.add_many(value, 1);
    }

    /// Records several plays that gave the same value.
    pub fn add_many(&mut self, value: f64, plays: u64) {
        if self.power_sums[0] == 0.0 {
            self.first = value;
        }
        let (offset, mut term) = (value - self.first, plays as f64);
        for sum in &mut self.power_sums {
            *sum += term;
            term *= offset;
        }
        (self.least, self.most) = (self.least.min(offset), self.most.max(offset));
    }

    /// The distance between the extreme plays.
    pub fn range(&self) -> f64 {
        self.most - self.least
    }

    /// The mean and its standard error.
    pub fn estimate(&self) -> Estimate {
        let [plays, sum, squares, ..] = self.power_sums;
        let variance = (squares - sum * sum / plays).max(0.0) / (plays - 1.0);
        Estimate { mean: (self.first * plays + sum) / plays, stderr: (variance / plays).sqrt() }
    }

    /// The standard deviation, with the standard error that follows from that of the variance.
    pub(crate) fn std_dev(&self) -> Estimate {
        let plays = self.power_sums[0];
        let [_, mean, squares, cubes, fourths] = self.power_sums.map(|sum| sum / plays);
        let variance = squares - mean * mean;
        if variance <= 0.0 {
            return Estimate { mean: 0.0, stderr: 0.0 };
        }
        let fourth_moment = fourths - mean * (4.0 * cubes - mean * (6.0 * squares - 3.0 * mean * mean));
        let stderr_of_variance = ((fourth_moment - variance * variance).max(0.0) / (plays - 1.0)).sqrt();
        let std_dev = (variance * plays / (plays - 1.0)).sqrt();
        Estimate { mean: std_dev, stderr: stderr_of_variance / (2.0 * std_dev) }
    }

    /// The span under which [`Self::std_dev`] can be judged as a mean is, where no play is `farthest` from the mean.
    ///
    /// The variance is a mean of squares that lie within `farthest²` of each other, and a gap in it
    /// shrinks by about the standard deviation under the root. The factor 2 covers the root's curve.
    pub(crate) fn span_of_std_dev(farthest: f64, exact: f64) -> f64 {
        if exact > 0.0 { 2.0 * farthest * farthest / exact } else { farthest }
    }
}

/// For each of the outcomes `0..outcomes`, how many plays gave a lower one, and last how many gave any.
pub fn counts_below(outcomes: usize, plays: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut below = vec![0; outcomes + 1];
    for outcome in plays {
        below[outcome + 1] += 1;
    }
    for outcome in 1..=outcomes {
        below[outcome] += below[outcome - 1];
    }
    below
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(values: &[f64]) -> Estimate {
        let mut tally = Tally::default();
        values.iter().for_each(|&value| tally.add(value));
        tally.std_dev()
    }

    #[test]
    fn the_estimate_follows_from_the_moments_about_the_mean() {
        // The mean is 105, the mean squared distance from it 4, and the mean fourth power 44.5.
        let Estimate { mean, stderr } = estimate(&[102.0, 104.0, 104.0, 104.0, 105.0, 105.0, 107.0, 109.0]);
        assert!((mean - (32.0_f64 / 7.0).sqrt()).abs() < 1e-14);
        assert!((stderr - (28.5_f64 / 7.0).sqrt() / (2.0 * mean)).abs() < 1e-14);
    }

    #[test]
    fn a_constant_has_no_spread() {
        let Estimate { mean, stderr } = estimate(&[1.2; 7]);
        assert_eq!((mean, stderr), (0.0, 0.0));
    }
}
