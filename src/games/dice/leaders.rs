//! Every pick that ties for the best.

use std::cmp::Ordering;

use super::board::{Board, NO_PICK, Standing};
use super::unreduced::Unreduced;

/// What a pick turns out to be worth.
pub(super) trait Worth: Send {
    fn compare(&self, other: &Self, board: &Board) -> Ordering;

    fn rough(&self, board: &Board) -> i64;
}

impl Worth for Standing {
    #[inline(always)]
    fn compare(&self, other: &Self, board: &Board) -> Ordering {
        board.compare(*self, *other)
    }

    #[inline(always)]
    fn rough(&self, _: &Board) -> i64 {
        self.rough
    }
}

impl Worth for Unreduced {
    fn compare(&self, other: &Self, _: &Board) -> Ordering {
        Self::compare(self, other)
    }

    fn rough(&self, board: &Board) -> i64 {
        board.rough_of(self)
    }
}

/// The best picks so far. The order in which picks are offered makes no difference.
pub(super) struct Leaders<T> {
    picks: Vec<u16>,
    worth: Option<T>,
    /// The rough value that a pick must come near to matter.
    pub(super) bar: i64,
}

impl<T: Worth> Leaders<T> {
    pub(super) fn new() -> Self {
        Self { picks: Vec::new(), worth: None, bar: NO_PICK }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, board: &Board, pick: u16, worth: T) {
        match self.worth.as_ref().map_or(Ordering::Greater, |best| worth.compare(best, board)) {
            Ordering::Less => {}
            Ordering::Equal => self.picks.push(pick),
            Ordering::Greater => {
                self.picks.clear();
                self.picks.push(pick);
                self.bar = worth.rough(board);
                self.worth = Some(worth);
            }
        }
    }

    /// The best picks, lowest first, and their worth.
    pub(super) fn finish(mut self) -> (Vec<u16>, T) {
        self.picks.sort_unstable();
        (self.picks, self.worth.expect("every player has a number to pick"))
    }
}
