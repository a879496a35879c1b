//! The last player's best pick within each gap between the earlier picks.

use std::cmp::Ordering;

use super::Winner;
use super::board::{Board, Standing};
use super::picks::{Group, Picks, Seat};
use super::slider::Slider;

/// Up to this many outcomes, every gap's best pick is kept. Only three-player games have more.
const MOST_TABLED_OUTCOMES: u16 = 4096;

/// The free numbers between two groups, either of which may be nobody.
#[derive(Clone, Copy)]
pub struct Gap {
    pub below: Group,
    pub above: Group,
    /// The lowest of the earlier picks.
    pub lowest: u16,
}

impl Gap {
    /// The gaps around some picks, lowest first. Each group is the `above` of one gap.
    #[inline]
    pub fn all(picks: &Picks) -> impl Iterator<Item = Self> {
        let lowest = picks.sorted().first().copied().unwrap_or(u16::MAX);
        let mut below = Group::NOBODY;
        picks.groups().chain([Group::NOBODY]).map(move |above| Self {
            below: std::mem::replace(&mut below, above),
            above,
            lowest,
        })
    }

    #[inline(always)]
    pub fn picks(self, board: &Board) -> std::ops::Range<u16> {
        let first = if self.below.count == 0 { 0 } else { self.below.pick + 1 };
        first..if self.above.count == 0 { board.masses.outcomes() } else { self.above.pick }
    }

    #[inline(always)]
    pub fn standing(self, board: &Board, pick: u16) -> Standing {
        board.standing(Seat {
            below: self.below,
            own: Group::one(pick),
            above: self.above,
            lowest: self.lowest.min(pick),
        })
    }

    /// Whether a pick gives up ground on one side as it gains on the other.
    #[inline(always)]
    fn is_two_sided(self, board: &Board) -> bool {
        board.rules.winner == Winner::Closest && self.below.count > 0 && self.above.count > 0
    }

    /// In any other gap the chance only falls away from one end, so the best picks are a run from there.
    #[inline]
    fn best_one_sided(self, board: &Board) -> u16 {
        let picks = self.picks(board);
        let peaks_high = board.rules.winner == Winner::Closest && self.below.count == 0;
        let pick_at = |distance: u16| if peaks_high { picks.end - 1 - distance } else { picks.start + distance };
        if peaks_high == board.prefers_highest() {
            return pick_at(0);
        }
        let peak = self.standing(board, pick_at(0));
        let (mut equal, mut worse) = (0, picks.end - picks.start);
        // The run is mostly one pick long, so look next door before halving.
        let mut distance = 1;
        while equal + 1 < worse {
            match board.compare(self.standing(board, pick_at(distance)), peak) {
                Ordering::Equal => equal = distance,
                _ => worse = distance,
            }
            distance = equal.midpoint(worse);
        }
        pick_at(equal)
    }
}

/// The best picks of two-sided gaps.
pub struct Gaps {
    /// By the players at the two ends, then by width, then by the lower end. Empty if not kept.
    tables: [[Vec<Vec<u16>>; 5]; 5],
    between_singles: Slider,
}

impl Gaps {
    pub fn new(board: &Board) -> Self {
        let rules = &board.rules;
        let outcomes = board.masses.outcomes();
        let is_kept = |below: usize, above: usize| {
            let can_occur =
                below > 0 && above > 0 && below + above < rules.players && (rules.repeats || below + above == 2);
            can_occur && rules.winner == Winner::Closest && (outcomes <= MOST_TABLED_OUTCOMES || rules.players > 3)
        };
        let table = |below: usize, above: usize| match is_kept(below, above) {
            true => {
                let slider = Slider::new(board, below as u16, above as u16);
                (0..outcomes).map(|width| slider.best_picks(board, width)).collect()
            }
            false => Vec::new(),
        };
        let tables = std::array::from_fn(|below| std::array::from_fn(|above| table(below, above)));
        Self { tables, between_singles: Slider::new(board, 1, 1) }
    }

    /// The best pick in a gap, unless the gap is empty.
    #[inline]
    pub fn best(&self, board: &Board, gap: Gap) -> Option<Standing> {
        let picks = gap.picks(board);
        if picks.is_empty() {
            return None;
        }
        if !gap.is_two_sided(board) {
            return Some(gap.standing(board, gap.best_one_sided(board)));
        }
        match self.tables[usize::from(gap.below.count)][usize::from(gap.above.count)].get(picks.len() + 1) {
            Some(by_lower_end) => Some(gap.standing(board, by_lower_end[usize::from(gap.below.pick)])),
            None => picks
                .map(|pick| gap.standing(board, pick))
                .reduce(|best, next| if board.prefers(next, best) { next } else { best }),
        }
    }

    /// The best pick between each two single picks `width` apart, by the lower of them.
    pub fn of_width(&self, board: &Board, width: u16) -> std::borrow::Cow<'_, [u16]> {
        if board.rules.winner == Winner::Closest {
            return self.tables[1][1]
                .get(usize::from(width))
                .map_or_else(|| self.between_singles.best_picks(board, width).into(), |kept| kept.into());
        }
        let gap = |low| Gap { below: Group::one(low), above: Group::one(low + width), lowest: low };
        (0..board.masses.outcomes() - width).filter(|_| width > 1).map(|low| gap(low).best_one_sided(board)).collect()
    }
}
