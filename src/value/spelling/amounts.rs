//! The numbers in a column of `numbers`, which may be sums of money.

use super::numbers::number;
use super::words::trimmed;
use crate::error::{Fault, quoted};
use crate::value::number::Number;

/// Longer marks come before the shorter ones that they hold.
#[rustfmt::skip]
pub(crate) const CURRENCIES: &[&str] = &[
    "US$", "CA$", "AU$", "HK$", "NZ$", "A$", "C$", "R$", "S$", "$", "€", "£", "¥", "₹", "₩", "₱", "₽", "zł", "Kč", "kr",
    "USD", "EUR", "GBP", "CAD", "AUD", "CHF", "HKD", "JPY", "MOP", "NZD", "SGD",
];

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
