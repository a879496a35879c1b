//! The dealer's figures as exact fractions.

use num_rational::BigRational;

use super::deal::DealerHand;
use crate::games::blackjack::Rank;
use crate::games::blackjack::dealer_ways::{DealerWays, FinalCount};

/// Every fraction here is of the deals that a peek, if there is one, lets go on.
pub(super) struct ExactFigures(DealerWays);

impl ExactFigures {
    /// About how many nanoseconds one shoe takes.
    pub(super) const COST: f64 = 3e6;

    pub(super) fn new(deal: &DealerHand) -> Self {
        Self(DealerWays::new(&deal.shoe, deal.soft_17, deal.peek))
    }

    /// The mean of `score` over the final hands, given the upcard if there is one.
    pub(super) fn mean(&self, upcard: Option<Rank>, score: impl Fn(FinalCount) -> usize) -> BigRational {
        BigRational::new(self.0.sum(upcard, score).into(), self.0.sum(upcard, |_| 1).into())
    }

    pub(super) fn chance(&self, upcard: Option<Rank>, happens: impl Fn(FinalCount) -> bool) -> BigRational {
        self.mean(upcard, |count| happens(count).into())
    }

    pub(super) fn upcard_chance(&self, upcard: Rank) -> BigRational {
        BigRational::new(self.0.sum(Some(upcard), |_| 1).into(), self.0.sum(None, |_| 1).into())
    }
}
