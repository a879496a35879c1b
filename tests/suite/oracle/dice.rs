//! The dice game, by trying every sequence of picks against every outcome.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::whole;

pub(crate) fn random_die(faces: usize) -> Vec<BigRational> {
    (1..=faces).map(|outcome| (outcome..=faces).map(|die| whole(1) / whole((die * faces) as i64)).sum()).collect()
}

/// From the lowest sum to the highest.
pub(crate) fn sum_of_dice(dice: usize, faces: usize) -> Vec<BigRational> {
    let mut chances = vec![whole(1)];
    for _ in 0..dice {
        let mut more = vec![whole(0); chances.len() + faces - 1];
        for (sum, chance) in chances.iter().enumerate() {
            (0..faces).for_each(|face| more[sum + face] += chance / whole(faces as i64));
        }
        chances = more;
    }
    chances
}

/// Picks and outcomes count from 0.
pub(crate) struct Game<'a> {
    weights: Vec<BigInt>,
    pub players: usize,
    pub winner: &'a str,
    pub repeats: bool,
    pub indifferent: &'a str,
}

impl<'a> Game<'a> {
    pub(crate) fn new(
        chances: &[BigRational],
        players: usize,
        winner: &'a str,
        repeats: bool,
        indifferent: &'a str,
    ) -> Self {
        let scale = chances.iter().fold(whole(1), |scale, chance| &scale * (chance * &scale).denom());
        Self {
            weights: chances.iter().map(|chance| (chance * &scale).to_integer()).collect(),
            players,
            winner,
            repeats,
            indifferent,
        }
    }

    pub(crate) fn winners(&self, picks: &[usize], outcome: usize) -> Vec<usize> {
        let all_over = picks.iter().all(|&pick| pick > outcome);
        let may_win = |pick: usize| {
            self.winner == "closest" || pick <= outcome || (all_over && self.winner == "not_over_or_lowest")
        };
        let nearest = picks.iter().filter(|&&pick| may_win(pick)).map(|pick| pick.abs_diff(outcome)).min();
        (0..picks.len())
            .filter(|&player| may_win(picks[player]) && Some(picks[player].abs_diff(outcome)) == nearest)
            .collect()
    }

    fn settle(&self, picks: &[usize]) -> Vec<BigRational> {
        let (mut sixtieths, mut counted) = (vec![BigInt::zero(); picks.len()], BigInt::zero());
        for (outcome, weight) in self.weights.iter().enumerate() {
            let winners = self.winners(picks, outcome);
            if !winners.is_empty() || self.winner != "not_over_or_reroll" {
                counted += weight * 60;
            }
            winners.iter().for_each(|&player| sixtieths[player] += weight * (60 / winners.len()));
        }
        sixtieths
            .into_iter()
            .map(|share| if counted.is_zero() { whole(0) } else { BigRational::new_raw(share, counted.clone()) })
            .collect()
    }

    /// The next player's best picks, each with every player's chance after it.
    pub(crate) fn best(&self, picks: &[usize]) -> Vec<(usize, Vec<BigRational>)> {
        let free = (0..self.weights.len()).filter(|pick| self.repeats || !picks.contains(pick));
        let mut options: Vec<_> = free.map(|pick| (pick, self.chances(&[picks, &[pick]].concat()))).collect();
        let greatest = options.iter().map(|(_, chances)| chances[picks.len()].clone()).max().unwrap();
        options.retain(|(_, chances)| chances[picks.len()] == greatest);
        options
    }

    /// Every player's chance when the rest play their best.
    pub(crate) fn chances(&self, picks: &[usize]) -> Vec<BigRational> {
        if picks.len() == self.players {
            return self.settle(picks);
        }
        let mut best = self.best(picks);
        match self.indifferent {
            "lowest" => best.swap_remove(0).1,
            "highest" => best.pop().unwrap().1,
            _ => (0..self.players)
                .map(|player| {
                    best.iter().map(|(_, chances)| &chances[player]).sum::<BigRational>() / whole(best.len() as i64)
                })
                .collect(),
        }
    }
}
