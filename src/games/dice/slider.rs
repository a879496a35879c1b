//! The best pick of every gap that has neighbours on both sides, a width at a time.
//!
//! Pick `x` between `a` and `a + width` wins from midpoint `(a + x) / 2` for half the width. So
//! its weight depends on `a + x` alone, and each gap's best is the maximum of a sliding window.

use std::cmp::Ordering;

use super::board::Board;

pub struct Slider {
    /// The players on the lower neighbour, the pick and the upper neighbour.
    players: [u16; 3],
    /// A weight's leading digit is the sum of a part for each of its two doubled midpoints.
    by_start: Vec<i64>,
    by_end: Vec<i64>,
}

impl Slider {
    pub fn new(board: &Board, below: u16, above: u16) -> Self {
        let (players, last) = ([below, 1, above], 2 * (board.masses.outcomes() - 1));
        let rough = |start, end| board.masses.rough(Board::between(start, end, players));
        Self {
            players,
            by_start: (0..=last).map(|start| rough(start, last)).collect(),
            by_end: (0..=last).map(|end| rough(0, end) - rough(0, last)).collect(),
        }
    }

    /// By the gap's lower end.
    pub fn best_picks(&self, board: &Board, width: u16) -> Vec<u16> {
        if width < 2 {
            return Vec::new();
        }
        let masses = &board.masses;
        let roughs: Vec<i64> = self.by_start.iter().zip(&self.by_end[width.into()..]).map(|(a, b)| a + b).collect();
        let weight = |start: u16| Board::between(start, start + width, self.players);
        let least = if board.prefers_highest() { Ordering::Equal } else { Ordering::Greater };
        let overtakes = |later: u16, earlier: u16| {
            let lead = roughs[usize::from(later)] - roughs[usize::from(earlier)];
            if lead.abs() > masses.slack { lead > 0 } else { masses.compare(weight(later), weight(earlier)) >= least }
        };
        // The starts that no later one has overtaken, best first from `head` up to `tail`.
        let (mut queue, mut head, mut tail, mut next) = (vec![0; roughs.len()], 0, 0, 1);
        let mut best = vec![0; usize::from(masses.outcomes() - width)];
        for (low, best) in (0..).zip(&mut best) {
            while next < 2 * low + width {
                while tail > head && overtakes(next, queue[tail - 1]) {
                    tail -= 1;
                }
                queue[tail] = next;
                (tail, next) = (tail + 1, next + 1);
            }
            while queue[head] <= 2 * low {
                head += 1;
            }
            *best = queue[head] - low;
        }
        best
    }
}
