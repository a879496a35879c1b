//! Doubles as correctly rounded decimal text.
//!
//! The fast path scales to an integer. That is right except near a tie, where the standard
//! library's exact conversion decides. A `shift` of 2 writes a percentage by moving the decimal
//! point, since multiplying by 100 would round twice.

/// The powers of ten that a double holds exactly.
pub const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// Each number's three digits as the bytes 0 to 9, the first digit lowest.
static TRIPLES: [u32; 1000] = {
    let (mut triples, mut n) = ([0; 1000], 0);
    while n < 1000 {
        triples[n as usize] = (n / 100) | (n / 10 % 10) << 8 | (n % 10) << 16;
        n += 1;
    }
    triples
};

/// The double nearest to the first 15 significant digits of this one, as spreadsheets compare numbers.
/// It is never −0.
#[inline]
pub fn round_to_15_digits(value: f64) -> f64 {
    let size = value.abs();
    if !size.is_finite() || (size < 1e15 && size == (size as i64) as f64) {
        return value + 0.0;
    }
    let quick = POWERS.iter().find(|&power| size * power >= 1e14).filter(|_| size < 1e15).and_then(|&power| {
        // The product's own rounding may cross a tie, which the unrounded gap shows.
        let near = (size * power + 0.5) as i64 as f64;
        let gap = libm::fma(size, power, -near);
        (gap.abs() != 0.5).then(|| (near + f64::from(gap > 0.5) - f64::from(gap < -0.5)) / power)
    });
    let exact = || format!("{size:.14e}").parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(size);
    quick.unwrap_or_else(exact).copysign(value)
}

/// Writes an integer.
#[inline]
pub fn write_whole(out: &mut Vec<u8>, whole: i64) {
    out.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
}

/// Writes `digits` with the mark before the last `decimals` of them. Zero gets no sign.
#[inline]
pub fn write_scaled(out: &mut Vec<u8>, negative: bool, digits: &[u8], decimals: usize, mark: u8) {
    if negative && digits != b"0" {
        out.push(b'-');
    }
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    if whole.is_empty() {
        out.push(b'0');
    }
    out.extend_from_slice(whole);
    if decimals > 0 {
        out.push(mark);
        out.resize(out.len() + decimals - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

/// Writes `value × 10^shift` with exactly `decimals` decimals.
#[inline]
pub fn write_fixed(out: &mut Vec<u8>, value: f64, decimals: usize, shift: usize, mark: u8) {
    match round_clear_of_ties(value.abs() * POWERS[decimals + shift]) {
        Some(scaled) => write_scaled(out, value < 0.0, itoa::Buffer::new().format(scaled).as_bytes(), decimals, mark),
        None => {
            let exact = format!("{:.*}", decimals + shift, value.abs()).replace('.', "");
            let first = exact.find(|digit| digit != '0').unwrap_or(exact.len() - 1);
            write_scaled(out, value < 0.0, &exact.as_bytes()[first..], decimals, mark);
        }
    }
}

/// Writes `value × 10^shift` to 12 significant digits, without trailing zeros.
#[inline]
pub fn write_significant(out: &mut Vec<u8>, value: f64, shift: usize, mark: u8) {
    if value == 0.0 {
        return out.push(b'0');
    }
    if value < 0.0 {
        out.push(b'-');
    }
    let (scaled, exponent) = significant(value.abs()).unwrap_or_else(|| significant_exactly(value.abs()));
    let exponent = exponent + shift as i32;
    // Packed in registers: reading back bytes that were stored in pieces would stall.
    let triple = |triple: u64| u64::from(TRIPLES[triple as usize]);
    let [first, second] =
        [scaled / 1_000_000, scaled % 1_000_000].map(|six| triple(six / 1000) | triple(six % 1000) << 24);
    let kept = 1 + if second == 0 { first.ilog2() / 8 } else { 6 + second.ilog2() / 8 } as usize;
    let text = |digits: u64| (digits | u64::from_le_bytes([b'0'; 8])).to_le_bytes();

    if (-6..0).contains(&exponent) {
        // Most chances land here. Copies of a fixed size, cut back afterwards, need no call.
        let (start, zeros_end) = (out.len(), 1 + -exponent as usize);
        out.extend_from_slice(&[b'0'; 24]);
        let room = &mut out[start..];
        room[1] = mark;
        room[zeros_end..][..8].copy_from_slice(&text(first));
        room[zeros_end + 6..][..8].copy_from_slice(&text(second));
        return out.truncate(start + zeros_end + kept);
    }
    let mut digits = [0; 14];
    digits[..8].copy_from_slice(&text(first));
    digits[6..].copy_from_slice(&text(second));
    if (0..12).contains(&exponent) {
        let whole = exponent as usize + 1;
        write_scaled(out, false, &digits[..kept.max(whole)], kept.saturating_sub(whole), mark);
    } else {
        write_scaled(out, false, &digits[..kept], kept - 1, mark);
        out.push(b'e');
        write_whole(out, exponent.into());
    }
}

/// The nearest integer, unless the one rounding that made `scaled` could have crossed a tie.
#[inline]
fn round_clear_of_ties(scaled: f64) -> Option<u64> {
    // From here up doubles are whole numbers, so adding this rounds, and the low bits are the result.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let rounded = scaled + WHOLE;
    let from_tie = 0.5 - (scaled - (rounded - WHOLE)).abs();
    (scaled < 1e15 && from_tie > scaled * f64::EPSILON).then(|| rounded.to_bits() - WHOLE.to_bits())
}

/// Twelve digits, and the power of ten of the first.
#[inline]
fn significant(size: f64) -> Option<(u64, i32)> {
    let scale = |exponent: i32| Some(size * POWERS.get(usize::try_from(11 - exponent).ok()?)?);
    let exponent = if (0.1..1.0).contains(&size) {
        -1
    } else {
        // 78913 / 2^18 is just under log10(2), so this is the exponent or one less.
        let low = (((size.to_bits() >> 52) as i32 - 1023) * 78_913) >> 18;
        low + i32::from(scale(low)? >= 1e12)
    };
    match round_clear_of_ties(scale(exponent)?)? {
        1_000_000_000_000 => Some((100_000_000_000, exponent + 1)),
        scaled => Some((scaled, exponent)),
    }
}

#[cold]
fn significant_exactly(size: f64) -> (u64, i32) {
    let text = format!("{size:.11e}");
    let (digits, exponent) = text.split_once('e').expect("results are finite");
    let scaled = digits.bytes().filter(u8::is_ascii_digit).fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
    (scaled, exponent.parse().expect("an exponent is an integer"))
}
