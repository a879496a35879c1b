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
}

/// The mean and spread of two plays or more.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    plays: u64,
    /// Sums are taken from the first value, so that a constant has no spread at all.
    first: f64,
    sum: f64,
    squares: f64,
    least: f64,
    most: f64,
}

impl Tally {
    /// Records one play.
    #[inline]
    pub fn add(&mut self, value: f64) {
        self.add_many(value, 1);
    }

    /// Records several plays that gave the same value.
    #[inline]
    pub fn add_many(&mut self, value: f64, plays: u64) {
        if self.plays == 0 {
            self.first = value;
        }
        let offset = value - self.first;
        self.plays += plays;
        self.sum += offset * plays as f64;
        self.squares += offset * offset * plays as f64;
        (self.least, self.most) = (self.least.min(offset), self.most.max(offset));
    }

    /// The distance between the extreme plays.
    pub fn range(&self) -> f64 {
        self.most - self.least
    }

    /// The mean and its standard error.
    pub fn estimate(&self) -> Estimate {
        let plays = self.plays as f64;
        let variance = (self.squares - self.sum * self.sum / plays).max(0.0) / (plays - 1.0);
        Estimate { mean: (self.first * plays + self.sum) / plays, stderr: (variance / plays).sqrt() }
    }
}

/// A share of the hands played, where a round has up to four.
#[derive(Clone, Copy, Default)]
pub struct RatioTally {
    /// Rounds, by their hands and by how many of those count.
    rounds: [[u64; 5]; 5],
}

impl RatioTally {
    /// Records one round.
    #[inline]
    pub fn add(&mut self, counted: u8, hands: u8) {
        self.rounds[usize::from(hands)][usize::from(counted)] += 1;
    }

    /// The share, with the standard error of a ratio of two means.
    pub fn estimate(&self) -> Estimate {
        let total = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            let kinds = self
                .rounds
                .iter()
                .enumerate()
                .flat_map(|(hands, row)| row.iter().enumerate().map(move |kind| (hands, kind)));
            kinds.map(|(hands, (counted, &rounds))| rounds as f64 * term(counted as f64, hands as f64)).sum()
        };
        let (rounds, hands) = (total(&|_, _| 1.0), total(&|_, hands| hands));
        let mean = total(&|counted, _| counted) / hands;
        let squares = total(&|counted, hands| (counted - mean * hands) * (counted - mean * hands));
        Estimate { mean, stderr: (squares * rounds / (rounds - 1.0)).sqrt() / hands }
    }
}
