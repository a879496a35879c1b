//! The dice game with no pruning: every pick is tried after every set of earlier picks.
//!
//! Machine fractions and a memory of the sets make it quick enough for thousands of games.

use std::collections::HashMap;

use num_rational::Ratio;

pub(crate) type Share = Ratio<i128>;

/// Picks and outcomes count from 0.
#[derive(Debug)]
pub(crate) struct Unpruned<'a> {
    pub weights: Vec<i128>,
    pub players: usize,
    pub winner: &'a str,
    pub repeats: bool,
    pub indifferent: &'a str,
    /// The chances of a sorted set's picks, and then of the later players.
    pub solved: HashMap<Vec<usize>, Vec<Share>>,
}

impl Unpruned<'_> {
    /// One player's chance, once everyone has picked.
    fn settle(&self, picks: &[usize], player: usize) -> Share {
        let lowest = *picks.iter().min().unwrap();
        let [closest, or_lowest, or_reroll] =
            ["closest", "not_over_or_lowest", "not_over_or_reroll"].map(|rule| rule == self.winner);
        let (mut won, mut counted) = (0, 0);
        for (outcome, &weight) in self.weights.iter().enumerate() {
            if outcome >= lowest || !or_reroll {
                counted += 60 * weight;
            }
            let may_win = |pick: usize| closest || pick <= outcome || (or_lowest && outcome < lowest);
            let distance = |pick: usize| if may_win(pick) { pick.abs_diff(outcome) } else { usize::MAX };
            let own = distance(picks[player]);
            if own != usize::MAX && picks.iter().all(|&pick| distance(pick) >= own) {
                won += weight * (60 / picks.iter().filter(|&&pick| distance(pick) == own).count()) as i128;
            }
        }
        Share::new_raw(won, counted.max(1))
    }

    /// The next player's best picks, lowest first, and their chance.
    pub(crate) fn best(&mut self, picks: &[usize]) -> (Vec<usize>, Share) {
        let (mut best, mut greatest) = (Vec::new(), Share::from(0));
        let mut next = [picks, &[0]].concat();
        for pick in 0..self.weights.len() {
            if picks.contains(&pick) && !self.repeats {
                continue;
            }
            next[picks.len()] = pick;
            let is_last = next.len() == self.players;
            let chance = if is_last { self.settle(&next, picks.len()) } else { self.chances(&next)[picks.len()] };
            if chance > greatest {
                (best, greatest) = (Vec::new(), chance);
            }
            if chance == greatest {
                best.push(pick);
            }
        }
        (best, greatest)
    }

    /// Every player's chance when the rest play their best.
    pub(crate) fn chances(&mut self, picks: &[usize]) -> Vec<Share> {
        if picks.len() == self.players {
            return (0..self.players).map(|player| self.settle(picks, player)).collect();
        }
        let mut sorted = picks.to_vec();
        sorted.sort_unstable();
        if !self.solved.contains_key(&sorted) {
            let chances = self.solve(&sorted);
            self.solved.insert(sorted.clone(), chances);
        }
        let chances = &self.solved[&sorted];
        let earlier = picks.iter().map(|pick| chances[sorted.binary_search(pick).unwrap()]);
        earlier.chain(chances[picks.len()..].iter().copied()).collect()
    }

    fn solve(&mut self, picks: &[usize]) -> Vec<Share> {
        let (best, _) = self.best(picks);
        let mut after = |pick: usize| self.chances(&[picks, &[pick]].concat());
        let endings: Vec<Vec<Share>> = best.iter().map(|&pick| after(pick)).collect();
        let mean =
            |player| endings.iter().map(|chances: &Vec<Share>| chances[player]).sum::<Share>() / best.len() as i128;
        match self.indifferent {
            "lowest" => endings[0].clone(),
            "highest" => endings[endings.len() - 1].clone(),
            _ => (0..self.players).map(|player: usize| mean(player)).collect(),
        }
    }
}
