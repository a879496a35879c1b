//! A roll's weights, as they were typed and as whole numbers.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Number;
use crate::error::{Fault, with_commas};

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
