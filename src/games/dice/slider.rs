//! The best pick in a gap that has neighbours on both sides.
//!
//! Pick `x` between `a` and `a + width` wins from midpoint `(a + x) / 2` for half the width. So
//! among gaps of one width its weight depends only on its start `a + x`, and each gap's best is
//! the maximum of a sliding window of starts.

use std::cmp::Ordering;

use super::board::Board;
use super::midpoints;

/// For the gaps with the same numbers of players on their ends.
#[derive(Clone, Copy)]
pub(super) struct Slider {
    /// The players on the lower neighbour, the pick and the upper neighbour.
    players: [u16; 3],
}

impl Slider {
    pub(super) fn new(below: u16, above: u16) -> Self {
        Self { players: [below, 1, above] }
    }

    /// The rough weight from each start, in gaps of this width.
    fn roughs(self, board: &Board, width: u16, first_start: u16) -> impl Iterator<Item = i64> {
        let [below, _, above] = self.players;
        let (from, until) = board.midpoints.rows(below, above);
        let until = &until[usize::from(first_start + width)..];
        from[usize::from(first_start)..].iter().zip(until).map(|(from, until)| until - from)
    }

    /// Whether a player takes the later of two starts, given how far its rough weight leads.
    #[inline(always)]
    fn overtakes(self, board: &Board, width: u16, [later, earlier]: [u16; 2], lead: i64) -> bool {
        if lead.abs() > board.slack {
            return lead > 0;
        }
        let weight = |start: u16| midpoints::between(start, start + width, self.players);
        let order =
            if board.slack == 0 { Ordering::Equal } else { board.masses.compare(weight(later), weight(earlier)) };
        order.is_gt() || (order.is_eq() && board.prefers_highest())
    }

    /// The best pick in one gap, which holds a free number.
    pub(super) fn best_pick(self, board: &Board, low: u16, width: u16) -> u16 {
        let starts = 2 * low + 1..2 * low + width;
        let roughs = self.roughs(board, width, starts.start);
        let best = starts.zip(roughs).reduce(|best, next| {
            if self.overtakes(board, width, [next.0, best.0], next.1 - best.1) { next } else { best }
        });
        best.expect("the gap holds a free number").0 - low
    }

    /// The best pick in every gap of one width, by the gap's lower end. Empty if such gaps are.
    pub(super) fn best_picks(self, board: &Board, width: u16) -> Vec<u16> {
        if width < 2 {
            return Vec::new();
        }
        let roughs: Vec<i64> = self.roughs(board, width, 0).collect();
        let overtakes = |later: u16, earlier: u16| {
            let lead = roughs[usize::from(later)] - roughs[usize::from(earlier)];
            self.overtakes(board, width, [later, earlier], lead)
        };
        // `queue[head..tail]` holds the starts that no later one has overtaken, best first.
        let mut queue = vec![0; roughs.len()];
        let (mut head, mut tail, mut next) = (0, 0, 1);
        let mut best = vec![0; usize::from(board.outcomes() - width)];
        for (low, best) in (0..).zip(&mut best) {
            while next < 2 * low + width {
                while tail > head && overtakes(next, queue[tail - 1]) {
                    tail -= 1;
                }
                queue[tail] = next;
                tail += 1;
                next += 1;
            }
            while queue[head] <= 2 * low {
                head += 1;
            }
            *best = queue[head] - low;
        }
        best
    }
}
