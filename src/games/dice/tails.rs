//! Rough chances under a reroll, where a pick's weight is a share of the weight from the lowest pick up.
//!
//! That weight can be a tiny part of the total, even too small for a double. So each tail keeps its
//! own leading bits and its own length.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

const KEPT_BITS: u64 = 62;

/// What [`Tails::share`] gives for all of a tail.
pub(super) const WHOLE_TAIL: i64 = 1 << 48;

/// The weight of an outcome and all above it.
struct Tail {
    /// Its first [`KEPT_BITS`] bits.
    leading: i64,
    bits: u32,
    /// [`WHOLE_TAIL`] over `leading`, or 0 for a tail with no weight.
    scale: f64,
}

#[derive(Default)]
pub(super) struct Tails(Vec<Tail>);

impl Tails {
    /// From the weight below each outcome, with the total last.
    pub(super) fn new(below: &[BigUint]) -> Self {
        let total = &below[below.len() - 1];
        let tail = |below: &BigUint| {
            let weight = total - below;
            let bits = weight.bits();
            let leading = ((weight << KEPT_BITS) >> bits).to_i64().expect("62 bits fit");
            let scale = if leading == 0 { 0.0 } else { WHOLE_TAIL as f64 / leading as f64 };
            Tail { leading, bits: bits as u32, scale }
        };
        Self(below.iter().map(tail).collect())
    }

    /// The part of the tail at `lowest` that lies in `from..until`. It is out by less than 1.1.
    #[inline(always)]
    pub(super) fn share(&self, from: u16, until: u16, lowest: u16) -> i64 {
        let whole = &self.0[usize::from(lowest)];
        let aligned = |outcome: u16| {
            let tail = &self.0[usize::from(outcome)];
            tail.leading >> (whole.bits - tail.bits).min(63)
        };
        ((aligned(from) - aligned(until)) as f64 * whole.scale) as i64
    }
}
