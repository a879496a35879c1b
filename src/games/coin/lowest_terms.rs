//! Reduces the coin's fractions, whose denominators are high powers of short numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};

/// `top / bottom` in lowest terms, where every prime factor of `bottom` divides `base`.
///
/// Euclid's algorithm on the two long numbers would take time in the square of their length.
pub(super) fn lowest_terms(mut top: BigInt, mut bottom: BigInt, base: &BigInt) -> BigRational {
    if top.is_zero() {
        return BigRational::zero();
    }
    loop {
        let in_top = (&top % base).gcd(base);
        let common = (&bottom % &in_top).gcd(&in_top);
        if common.is_one() {
            return BigRational::new_raw(top, bottom);
        }
        top /= &common;
        bottom /= &common;
    }
}
