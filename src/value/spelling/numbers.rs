//! Decimals, percentages, fractions, odds and sums of money, read exactly, and the dates that spreadsheets make of them.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::trimmed;
use crate::error::{Fault, quoted};
use crate::value::number::Number;

const MOST_DECIMALS: i64 = 30;
const MOST_DIGITS: usize = 300;

/// Marks that only ever group digits.
const SPACERS: [char; 7] = [' ', '_', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}'];

/// How a number was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// With the power of ten of its last digit.
    Decimal(i32),
    Percent(i32),
    Fraction,
    Odds,
}

/// A number as typed.
#[derive(Debug)]
pub(crate) struct Reading {
    pub number: Number,
    pub notation: Notation,
    /// What `1.000` or `1,000` means if its mark groups thousands.
    pub if_grouped: Option<Number>,
}

/// Reads a decimal, a percentage, a fraction or odds, exactly.
#[inline]
pub(crate) fn number(text: &str) -> Result<Reading, Fault> {
    match short_decimal(text.as_bytes()) {
        Some(reading) => Ok(reading),
        None => any_number(trimmed(text)),
    }
}

/// The usual case, without big integers: up to 18 digits around at most one mark.
#[inline]
fn short_decimal(text: &[u8]) -> Option<Reading> {
    let (mut digits, mut mark) = (0_i64, None);
    for (place, &byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits.checked_mul(10)?.checked_add(i64::from(byte - b'0'))?,
            b'.' | b',' if mark.is_none() => mark = Some(place),
            _ => return None,
        }
    }
    let decimals = mark.map_or(0, |mark| text.len() - mark - 1);
    let leading_zero = text.first()? == &b'0';
    if decimals > 18 || mark.is_some_and(|mark| mark == 0 || decimals == 0 || (leading_zero && mark > 1)) {
        return None;
    }
    let may_be_grouped = decimals == 3 && text.len() <= 7 && !leading_zero;
    Some(Reading {
        number: Number::decimal(digits, decimals as u32),
        notation: Notation::Decimal(-(decimals as i32)),
        if_grouped: may_be_grouped.then_some(Number::whole(digits)),
    })
}

fn any_number(text: &str) -> Result<Reading, Fault> {
    if let Some(reading) = short_decimal(text.as_bytes()) {
        return Ok(reading);
    }
    if text.len() > 3 * MOST_DIGITS {
        return Err(too_long(text));
    }
    if looks_like_date_or_time(text) {
        return Err(became_a_date(text));
    }
    let reading = |ratio: BigRational, notation| Reading { number: ratio.into(), notation, if_grouped: None };
    if let Some(percentage) = text.strip_suffix('%') {
        let (ratio, last_digit) = decimal(trimmed(percentage), -2, text)?;
        return Ok(reading(ratio, Notation::Percent(last_digit)));
    }
    for (divider, notation) in [("/", Notation::Fraction), (":", Notation::Odds), (" to ", Notation::Odds)] {
        if let Some((top, bottom)) = text.split_once(divider) {
            return Ok(reading(quotient(top, bottom, text)?, notation));
        }
    }
    let (ratio, last_digit) = decimal(text, 0, text)?;
    Ok(reading(ratio, Notation::Decimal(last_digit)))
}

fn quotient(top: &str, bottom: &str, whole_text: &str) -> Result<BigRational, Fault> {
    let side = |text: &str| {
        let text = trimmed(text);
        if short_decimal(text.as_bytes()).is_some_and(|reading| reading.if_grouped.is_some()) {
            let cause = format!("{} in {} could be read two ways", quoted(text), quoted(whole_text));
            return Err(Fault::new(cause, "write each side of a fraction as plain digits"));
        }
        Ok(decimal(text, 0, whole_text)?.0)
    };
    let (top, bottom) = (side(top)?, side(bottom)?);
    if bottom.is_zero() {
        return Err(Fault::new(format!("{} divides by zero", quoted(whole_text)), "write a fraction such as 2/3"));
    }
    let ratio = top / bottom;
    if ratio.denom() > &BigInt::from(10).pow(MOST_DECIMALS as u32) {
        let cause = format!("the denominator of {} is over 10^{MOST_DECIMALS}", quoted(whole_text));
        return Err(Fault::new(cause, "round the fraction"));
    }
    Ok(ratio)
}

/// `text × 10^shift`, and the power of ten of its last digit.
fn decimal(text: &str, shift: i64, whole_text: &str) -> Result<(BigRational, i32), Fault> {
    let no_number =
        || Fault::new(format!("{} is not a number", quoted(whole_text)), "write a number such as 6, 0.55, 55% or 2/3");
    let negative = text.starts_with(['-', '−']);
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().map_err(|_| no_number())?),
        None => (unsigned, 0),
    };
    let (whole, fraction) = split_at_mark(mantissa);
    let mut digits = ungrouped(whole).ok_or_else(no_number)?;
    digits.push_str(fraction);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(no_number());
    }
    let last_digit = i64::from(exponent) + shift - fraction.len() as i64;
    if last_digit < -MOST_DECIMALS {
        let cause = format!("{} has over {MOST_DECIMALS} decimals", quoted(whole_text));
        return Err(Fault::new(
            cause,
            format!("round it to {MOST_DECIMALS} decimals, or write a fraction such as 2/3"),
        ));
    }
    if digits.len() as i64 + last_digit > MOST_DIGITS as i64 {
        return Err(too_long(whole_text));
    }
    let size = BigRational::from_integer(digits.parse().map_err(|_| no_number())?)
        * BigRational::from_integer(10.into()).pow(last_digit as i32);
    Ok((if negative { -size.abs() } else { size }, last_digit as i32))
}

/// The last `.` or `,` is the decimal mark, unless it stands more than once.
fn split_at_mark(mantissa: &str) -> (&str, &str) {
    match mantissa.rfind(['.', ',']) {
        Some(at) if !mantissa[..at].contains(&mantissa[at..=at]) => (&mantissa[..at], &mantissa[at + 1..]),
        _ => (mantissa, ""),
    }
}

/// The digits of `1,000,000` or `1 000`. Groups of other sizes are no number.
fn ungrouped(whole: &str) -> Option<String> {
    let groups: Vec<&str> = whole.split(|c| c == '.' || c == ',' || SPACERS.contains(&c)).collect();
    let in_threes = (1..=3).contains(&groups[0].len())
        && !whole.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    (groups.len() == 1 || in_threes).then(|| groups.concat())
}

fn too_long(text: &str) -> Fault {
    Fault::new(format!("{} has over {MOST_DIGITS} digits", quoted(text)), "write a smaller number")
}

/// Longer marks come before the shorter ones that they hold.
#[rustfmt::skip]
pub(crate) const CURRENCIES: &[&str] = &[
    "US$", "CA$", "AU$", "HK$", "NZ$", "A$", "C$", "R$", "S$", "$", "€", "£", "¥", "₹", "₩", "₱", "₽", "zł", "Kč", "kr",
    "USD", "EUR", "GBP", "CAD", "AUD", "CHF", "HKD", "JPY", "MOP", "NZD", "SGD",
];

/// The currency that a number's format, or its text as shown, names.
pub(crate) fn currency_in(text: &str) -> Option<&'static str> {
    CURRENCIES.iter().copied().find(|currency| text.contains(currency))
}

/// A bare `$` or `kr` may be of any country, so it is the same only as itself.
pub(crate) fn is_same_currency(first: &str, second: &str) -> bool {
    #[rustfmt::skip]
    const ALIKE: &[[&str; 2]] = &[
        ["€", "EUR"], ["£", "GBP"], ["US$", "USD"], ["CA$", "CAD"], ["C$", "CAD"], ["AU$", "AUD"], ["A$", "AUD"],
        ["HK$", "HKD"], ["NZ$", "NZD"], ["S$", "SGD"],
    ];
    let code = |mark| ALIKE.iter().find(|[sign, _]| *sign == mark).map_or(mark, |[_, code]| *code);
    code(first) == code(second)
}

/// A number, and the currency that was written beside it.
pub(crate) struct Amount {
    pub number: Number,
    pub currency: Option<&'static str>,
}

/// Reads `25`, `$25`, `-$5` or `25 €`. `point_is_decimal` says that `1.125` cannot mean 1125.
pub(crate) fn amount(text: &str, point_is_decimal: bool) -> Result<Amount, Fault> {
    let text = trimmed(text);
    let (sign, unsigned) = text.split_at(text.len() - text.strip_prefix(['-', '−', '+']).unwrap_or(text).len());
    let marked = CURRENCIES.iter().find_map(|currency| {
        let digits = unsigned.strip_prefix(currency).or_else(|| unsigned.strip_suffix(currency))?;
        Some((Some(*currency), trimmed(digits)))
    });
    let (currency, digits) = marked.unwrap_or((None, unsigned));
    let reading = number(&format!("{sign}{digits}")).map_err(|fault| match currency {
        Some(_) => Fault::new(format!("{} is not a number", quoted(text)), "write one amount, such as 25, $25 or 25 €"),
        None => fault,
    })?;

    let unsigned_digits = digits.trim_start_matches(['-', '−']);
    if number(unsigned_digits).is_ok_and(|unsigned| unsigned.if_grouped.is_some()) {
        // Money has no third decimal, and a currency's users have a usual mark for thousands.
        let usual_mark = currency.map(|currency| if GROUPED_BY_POINTS.contains(&currency) { '.' } else { ',' });
        let grouped = format!("{sign}{}", digits.replace(['.', ','], ""));
        if usual_mark.is_some_and(|mark| digits.contains(mark)) {
            return Ok(Amount { number: number(&grouped)?.number, currency });
        }
        if !point_is_decimal || digits.contains(',') {
            return Err(Fault::new(
                format!("{} could be read two ways, as {} or as {grouped}", quoted(text), reading.number.to_f64()),
                "write thousands with no mark, and decimals with more or fewer than three digits",
            ));
        }
    }
    Ok(Amount { number: reading.number, currency })
}

const GROUPED_BY_POINTS: &[&str] = &["€", "EUR", "R$", "zł", "Kč", "kr"];

/// Tells `01.05.2025`, `1-May`, `1.5.`, `02/03` and `3:02:00` from `2/3`, `3:2` and `1.000.000`.
pub(crate) fn looks_like_date_or_time(text: &str) -> bool {
    const MONTHS: &[&str] = &[
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mär", "mrz", "mai", "okt",
        "dez", "fév", "avr", "jui", "aoû", "déc", "ene", "abr", "ago", "dic", "gen", "mag", "giu", "lug", "set", "ott",
        "mei", "maj",
    ];
    const MONTH_ENDINGS: &[&str] = &["ary", "uar", "rch", "ril", "ust", "ber", "bre", "ier", "let", "ero", "io", "to"];
    let lower = text.to_lowercase();
    let parts: Vec<&str> = lower.split(['.', '/', ':', '-', ' ']).filter(|part| !part.is_empty()).collect();
    let is_digits = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_short = |part: &&str| is_digits(part) && matches!(part.len(), 1 | 2 | 4);
    // `Dec` and `December` are months, but `decks` is not.
    let is_month = |part: &str| {
        MONTHS.iter().any(|month| part.starts_with(month))
            && (part.chars().count() <= 4 || MONTH_ENDINGS.iter().any(|ending| part.ends_with(ending)))
    };
    let is_word = |part: &&str| matches!(*part, "am" | "pm") || is_month(part);
    match parts[..] {
        _ if parts.iter().any(is_word) => parts.iter().any(is_short),
        [a, b] if is_short(&a) && is_short(&b) => {
            let padded = |part: &str| part.len() == 2 && part.starts_with('0');
            padded(a) || text.ends_with('.') || (padded(b) && !text.contains('.'))
        }
        [a, b, ..] => parts.len() > 2 && is_short(&a) && is_short(&b) && text.matches(['.', '/', ':', '-']).count() > 1,
        _ => false,
    }
}

pub(crate) fn became_a_date(text: &str) -> Fault {
    Fault::new(
        format!("{} is a date or a time, which a spreadsheet may have made of what was typed", quoted(text)),
        "format the column as text in the spreadsheet, and type the value again",
    )
}
