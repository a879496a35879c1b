//! Comparing and rounding as spreadsheets do: by the first 15 significant digits.
//!
//! The later digits of a double are noise from binary arithmetic. Without this, `floor(0.29 * 100)` would be 28.

use std::cmp::Ordering;

use crate::value::digits::{POWERS, round_to_15_digits};

/// Rounding to 15 digits moves a number by far less than this share of it. Most numbers lie
/// further than that from the edge in question, and so need no rounding first.
const CLEAR: f64 = 1e-13;

/// From here up, 15 digits hold no decimals.
const NO_DECIMALS: f64 = 1e15;

pub(super) fn compare(left: f64, right: f64) -> Option<Ordering> {
    if (left - right).abs() > CLEAR * left.abs() {
        return left.partial_cmp(&right);
    }
    round_to_15_digits(left).partial_cmp(&round_to_15_digits(right))
}

/// A number that rounds to the same whole numbers as this one's first 15 digits do.
pub(super) fn without_noise(number: f64) -> f64 {
    // Whole numbers and halves are the edges.
    let halves = (2.0 * number).abs();
    let past_edge = halves - (halves as u64) as f64;
    // A number that is right on an edge has no noise, and one of 16 digits would lose a real digit.
    let is_clear = past_edge.min(1.0 - past_edge) > CLEAR * halves || past_edge == 0.0 || number.abs() >= NO_DECIMALS;
    if is_clear { number } else { round_to_15_digits(number) }
}

/// Halves go away from zero.
pub(super) fn round(number: f64) -> f64 {
    without_noise(number).round()
}

/// Rounds to so many decimals, or with a negative count to tens, hundreds and so on.
pub(super) fn round_to(number: f64, decimals: i32) -> f64 {
    let number = if number.abs() < NO_DECIMALS { round_to_15_digits(number) } else { number };
    let scaled = shifted(number, decimals);
    if scaled.abs() < NO_DECIMALS || decimals <= 0 { shifted(round(scaled), -decimals) } else { number }
}

/// The remainder, with the sign of the divisor. That of 0.3 by 0.1 is 0, though their doubles leave nearly 0.1.
pub(super) fn modulo(number: f64, divisor: f64) -> f64 {
    let [number, divisor] = [number, divisor].map(without_noise);
    let (quotient, remainder) = (number / divisor, libm::fmod(number, divisor));
    let are_whole = number.fract() == 0.0 && divisor.fract() == 0.0;
    let is_noise = !are_whole && quotient != 0.0 && compare(quotient, quotient.round()) == Some(Ordering::Equal);
    match remainder {
        _ if remainder.is_nan() => remainder,
        _ if remainder == 0.0 || is_noise => 0.0,
        _ if (remainder < 0.0) == (divisor < 0.0) => remainder,
        _ => remainder + divisor,
    }
}

/// Moves the decimal point so many places to the right, with one rounding.
fn shifted(number: f64, places: i32) -> f64 {
    match POWERS.get(places.unsigned_abs() as usize) {
        Some(power) if places < 0 => number / power,
        Some(power) => number * power,
        None => format!("{number}e{places}").parse().unwrap_or(number),
    }
}
