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

#[inline]
pub(super) fn compare(left: f64, right: f64) -> Option<Ordering> {
    if (left - right).abs() > CLEAR * left.abs() {
        return left.partial_cmp(&right);
    }
    round_to_15_digits(left).partial_cmp(&round_to_15_digits(right))
}

/// A number that rounds to the same whole numbers as this one's first 15 digits do.
#[inline]
fn without_noise(number: f64) -> f64 {
    // Whole numbers and halves are the edges.
    let halves = (2.0 * number).abs();
    let past_edge = halves - (halves as u64) as f64;
    if past_edge.min(1.0 - past_edge) > CLEAR * halves { number } else { round_to_15_digits(number) }
}

pub(super) fn floor(number: f64) -> f64 {
    without_noise(number).floor()
}

pub(super) fn ceil(number: f64) -> f64 {
    without_noise(number).ceil()
}

pub(super) fn trunc(number: f64) -> f64 {
    without_noise(number).trunc()
}

/// Halves go away from zero.
pub(super) fn round(number: f64) -> f64 {
    without_noise(number).round()
}

/// Rounds to so many decimals, or with a negative count to tens, hundreds and so on.
pub(super) fn round_to(number: f64, decimals: i32) -> f64 {
    let number = round_to_15_digits(number);
    let scaled = shifted(number, decimals);
    if scaled.abs() < NO_DECIMALS { shifted(round(scaled), -decimals) } else { number }
}

/// Moves the decimal point so many places to the right, with one rounding.
fn shifted(number: f64, places: i32) -> f64 {
    match POWERS.get(places.unsigned_abs() as usize) {
        Some(power) if places < 0 => number / power,
        Some(power) => number * power,
        None => format!("{number}e{places}").parse().unwrap_or(number),
    }
}
