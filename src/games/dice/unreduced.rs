//! Exact expected chances.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

/// A fraction that is never reduced: most are compared once and dropped.
#[derive(Clone)]
pub(super) struct Unreduced {
    pub(super) top: BigInt,
    pub(super) bottom: BigInt,
}

impl Unreduced {
    pub(super) fn zero() -> Self {
        Self { top: BigInt::zero(), bottom: BigInt::one() }
    }

    /// The sum. Adding 0 changes nothing, even if it is the 0/0 of a reroll that nobody can win.
    pub(super) fn plus(self, other: &Self) -> Self {
        if other.top.is_zero() {
            return self;
        }
        if self.top.is_zero() {
            return other.clone();
        }
        if self.bottom == other.bottom {
            return Self { top: self.top + &other.top, ..self };
        }
        let common = self.bottom.gcd(&other.bottom);
        let (own_factor, other_factor) = (&other.bottom / &common, &self.bottom / &common);
        Self { top: self.top * &own_factor + &other.top * other_factor, bottom: self.bottom * own_factor }
    }

    pub(super) fn divided_by(self, count: usize) -> Self {
        Self { bottom: self.bottom * count, ..self }
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        (&self.top * &other.bottom).cmp(&(&other.top * &self.bottom))
    }
}
