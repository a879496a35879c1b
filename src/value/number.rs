use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::digits;

/// Integers up to this size are exact as doubles, so that their quotient is correctly rounded.
const EXACT_IN_DOUBLE: u64 = 1 << 53;

/// A fraction in lowest terms. It is `Small` whenever it fits, so equal numbers compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Number {
    Small(i64, i64),
    Big(#[serde(with = "super::serial::ratio")] Box<BigRational>),
}

impl Number {
    pub const fn whole(whole: i64) -> Self {
        Self::Small(whole, 1)
    }

    /// `numerator / denominator`, for a positive denominator.
    pub fn fraction(numerator: i64, denominator: i64) -> Self {
        if denominator == 1 {
            return Self::whole(numerator);
        }
        let common = numerator.gcd(&denominator);
        Self::Small(numerator / common, denominator / common)
    }

    /// `digits / 10^decimals`, for up to 18 decimals. Only twos and fives can cancel.
    pub fn decimal(mut digits: i64, decimals: u32) -> Self {
        let twos = digits.trailing_zeros().min(decimals);
        digits >>= twos;
        let mut fives_left = decimals;
        while fives_left > 0 && digits % 5 == 0 {
            digits /= 5;
            fives_left -= 1;
        }
        Self::Small(digits, 5_i64.pow(fives_left) << (decimals - twos))
    }

    pub fn to_ratio(&self) -> BigRational {
        match self {
            Self::Small(numerator, denominator) => BigRational::new_raw((*numerator).into(), (*denominator).into()),
            Self::Big(ratio) => (**ratio).clone(),
        }
    }

    #[inline]
    pub fn as_whole(&self) -> Option<i64> {
        match self {
            Self::Small(whole, 1) => Some(*whole),
            _ => None,
        }
    }

    pub fn is_whole(&self) -> bool {
        match self {
            Self::Small(_, denominator) => *denominator == 1,
            Self::Big(ratio) => ratio.is_integer(),
        }
    }

    /// The nearest double.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match *self {
            Self::Small(top, bottom) if top.unsigned_abs().max(bottom as u64) <= EXACT_IN_DOUBLE => {
                top as f64 / bottom as f64
            }
            _ => nearest(&self.to_ratio()),
        }
    }

    /// The double nearest to 1 less this chance. Subtracting doubles would lose digits near 1.
    #[inline]
    pub fn complement_f64(&self) -> f64 {
        match *self {
            Self::Small(top, bottom) if bottom as u64 <= EXACT_IN_DOUBLE => (bottom - top) as f64 / bottom as f64,
            _ => self.long_complement(),
        }
    }

    #[cold]
    fn long_complement(&self) -> f64 {
        nearest(&(BigRational::one() - self.to_ratio()))
    }

    /// In full if its decimals end, and otherwise to 12 significant digits.
    pub fn write(&self, out: &mut Vec<u8>, mark: u8) {
        if let Some(whole) = self.as_whole() {
            return digits::write_whole(out, whole);
        }
        match self.ending_decimals() {
            Some((negative, scaled, decimals)) => {
                digits::write_scaled(out, negative, scaled.as_bytes(), decimals, mark)
            }
            None => digits::write_significant(out, self.to_f64(), 0, mark),
        }
    }

    /// Whether it prints in full.
    pub(crate) fn has_ending_decimals(&self) -> bool {
        self.ending_decimals().is_some()
    }

    /// The sign, the digits, and how many of them are decimals.
    fn ending_decimals(&self) -> Option<(bool, String, usize)> {
        if let Self::Small(top, bottom) = *self
            && let Some(decimals) = (0..=18).find(|&decimals| 10_i64.pow(decimals) % bottom == 0)
        {
            let scaled = u128::from(top.unsigned_abs()) * (10_i64.pow(decimals) / bottom) as u128;
            return Some((top < 0, itoa::Buffer::new().format(scaled).to_owned(), decimals as usize));
        }
        let ratio = self.to_ratio();
        let twos = ratio.denom().trailing_zeros().unwrap_or(0) as usize;
        let mut rest = ratio.denom() >> twos;
        let mut fives = 0;
        while (&rest % 5_u8).is_zero() {
            rest /= 5_u8;
            fives += 1;
        }
        let decimals = twos.max(fives);
        rest.is_one().then(|| {
            let scaled = ratio.numer().abs() * BigInt::from(10).pow(decimals as u32) / ratio.denom();
            (ratio.is_negative(), scaled.to_string(), decimals)
        })
    }

    pub fn exact_text(&self) -> String {
        match *self {
            Self::Small(whole, 1) => whole.to_string(),
            Self::Small(numerator, denominator) => format!("{numerator}/{denominator}"),
            Self::Big(ref ratio) => ratio.to_string(),
        }
    }
}

#[cold]
fn nearest(ratio: &BigRational) -> f64 {
    ratio.to_f64().unwrap_or(f64::MAX)
}

impl From<BigRational> for Number {
    fn from(ratio: BigRational) -> Self {
        match (ratio.numer().to_i64(), ratio.denom().to_i64()) {
            (Some(numerator), Some(denominator)) => Self::Small(numerator, denominator),
            _ => Self::Big(Box::new(ratio)),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (&Self::Small(a, b), &Self::Small(c, d)) => {
                (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)))
            }
            _ => self.to_ratio().cmp(&other.to_ratio()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
