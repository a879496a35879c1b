//! Exact numbers: one fraction, and the list of them that weighs a roll.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::digits;
use crate::error::{Fault, with_commas};

/// Integers up to this size are exact as doubles, so that their quotient is correctly rounded.
const EXACT_IN_DOUBLE: u64 = 1 << 53;

/// A fraction in lowest terms. It is `Small` whenever it fits, so equal numbers compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Number {
    Small(i64, i64),
    Big(#[serde(serialize_with = "ratio_to_bytes", deserialize_with = "ratio_from_bytes")] Box<BigRational>),
}

fn ratio_to_bytes<S: Serializer>(ratio: &BigRational, out: S) -> Result<S::Ok, S::Error> {
    [ratio.numer(), ratio.denom()].map(BigInt::to_signed_bytes_le).serialize(out)
}

fn ratio_from_bytes<'de, D: Deserializer<'de>>(input: D) -> Result<Box<BigRational>, D::Error> {
    let [top, bottom] = <[&[u8]; 2]>::deserialize(input)?.map(BigInt::from_signed_bytes_le);
    Ok(Box::new(BigRational::new_raw(top, bottom)))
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
            && let twos = bottom.trailing_zeros()
            && let Some(fives) = (0..=18).find(|&fives| 5_i64.pow(fives) == bottom >> twos)
            && let decimals @ ..=18 = twos.max(fives)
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

/// Room for 1/1, 1/2, … 1/20000, whose common denominator has 28,821 bits.
const MOST_DENOMINATOR_BITS: u64 = 32_768;

/// The relative chances of the outcomes 1, 2, 3, …
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Weights {
    typed: Vec<Number>,
    common_denominator: BigInt,
    bits: u64,
    /// The two texts are made once, since a table repeats them on a row for each weight.
    printed: Vec<u8>,
    exact_text: String,
}

impl Weights {
    pub const MOST: usize = 20_000;

    pub fn new(typed: Vec<Number>) -> Result<Self, Fault> {
        let zero = Number::whole(0);
        if typed.iter().any(|weight| weight < &zero) {
            return Err(Fault::new("`weights` holds a negative weight", "weights are relative chances, 0 or more"));
        }
        if typed.iter().all(|weight| weight == &zero) {
            return Err(Fault::new("`weights` has no weight above zero", "give at least one outcome a chance"));
        }
        if typed.len() > Self::MOST {
            let (count, most) = (with_commas(typed.len() as u64), with_commas(Self::MOST as u64));
            let cause = format!("`weights` has {count} outcomes, over the limit of {most}");
            return Err(Fault::new(cause, "group neighbouring outcomes together"));
        }
        let mut common_denominator = BigInt::one();
        for weight in typed.iter().filter(|weight| !weight.is_whole()) {
            let ratio = weight.to_ratio();
            let remainder = &common_denominator % ratio.denom();
            if !remainder.is_zero() {
                common_denominator *= ratio.denom() / remainder.gcd(ratio.denom());
            }
            if common_denominator.bits() > MOST_DENOMINATOR_BITS {
                let cause =
                    format!("the common denominator of `weights` is over the limit of 2^{MOST_DENOMINATOR_BITS}");
                return Err(Fault::new(cause, "write the weights as decimals"));
            }
        }
        let greatest = typed.iter().max().expect("some weight is above zero");
        let bits = common_denominator.bits() + greatest.to_ratio().ceil().numer().bits();
        let exact_text = typed.iter().map(Number::exact_text).collect::<Vec<_>>().join(" ");
        Ok(Self { printed: printed(&typed), exact_text, typed, common_denominator, bits })
    }

    pub fn typed(&self) -> &[Number] {
        &self.typed
    }

    /// About how many bits the greatest of [`Self::whole`] has.
    pub fn bits(&self) -> u64 {
        self.bits
    }

    /// Whole numbers in the same proportions.
    pub fn whole(&self) -> impl Iterator<Item = BigUint> {
        self.typed.iter().map(|weight| {
            let ratio = weight.to_ratio();
            (&self.common_denominator / ratio.denom() * ratio.numer()).into_parts().1
        })
    }

    /// Appends the weights with spaces between them, and `mark` for the decimal point.
    pub fn write(&self, out: &mut Vec<u8>, mark: u8) {
        match mark {
            b'.' => out.extend_from_slice(&self.printed),
            _ => out.extend(self.printed.iter().map(|&byte| if byte == b'.' { mark } else { byte })),
        }
    }

    pub fn exact_text(&self) -> String {
        self.exact_text.clone()
    }
}

fn printed(weights: &[Number]) -> Vec<u8> {
    let mut printed = Vec::new();
    for weight in weights {
        weight.write(&mut printed, b'.');
        printed.push(b' ');
    }
    printed.pop();
    printed
}

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.typed().serialize(out)
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(Vec::deserialize(input)?).map_err(|fault| serde::de::Error::custom(fault.cause))
    }
}
