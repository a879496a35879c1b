//! The standard deviation of plays, as a figure that play estimates.

use super::tally::Estimate;

/// Estimates the standard deviation of two plays or more.
#[derive(Clone, Copy, Default)]
pub(crate) struct SpreadTally {
    /// Sums are taken from the first value, so that a constant has no spread at all.
    first: Option<f64>,
    /// Of each play's distance from the first, to the powers 0 to 4.
    power_sums: [f64; 5],
}

impl SpreadTally {
    /// Records one play.
    #[inline]
    pub(crate) fn add(&mut self, value: f64) {
        let offset = value - *self.first.get_or_insert(value);
        let mut power = 1.0;
        for sum in &mut self.power_sums {
            *sum += power;
            power *= offset;
        }
    }

    /// The standard deviation, with the standard error that follows from that of the variance.
    pub(crate) fn estimate(&self) -> Estimate {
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

    /// The span under which the estimate can be judged as a mean is, where no play is `farthest` from the mean.
    ///
    /// The variance is a mean of squares that lie within `farthest²` of each other, and a gap in it
    /// shrinks by about the standard deviation under the root. The factor 2 covers the root's curve.
    pub(crate) fn span(farthest: f64, exact: f64) -> f64 {
        if exact > 0.0 { 2.0 * farthest * farthest / exact } else { farthest }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(values: &[f64]) -> Estimate {
        let mut tally = SpreadTally::default();
        values.iter().for_each(|&value| tally.add(value));
        tally.estimate()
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
