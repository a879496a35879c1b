//! Names, flags and infinity, as people and spreadsheets in several languages write them.

#[rustfmt::skip]
pub(crate) const TRUE_WORDS: &[&str] = &[
    "true", "yes", "1", "1.0", "1,0", "y", "t", "on", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si", "sì",
    "vero", "verdadeiro", "sim", "waar", "sant", "sand", "sann", "tosi", "prawda", "pravda", "igaz", "истина",
    "doğru", "adevărat", "αληθες",
];

#[rustfmt::skip]
pub(crate) const FALSE_WORDS: &[&str] = &[
    "false", "no", "0", "0.0", "0,0", "n", "f", "off", "falsch", "nein", "faux", "non", "falso", "não", "onwaar",
    "nee", "falskt", "falsk", "usann", "nej", "nei", "epätosi", "fałsz", "nepravda", "hamis", "ложь", "yanlış",
    "yanliş", "fals", "ψευδες",
];

pub(crate) const INFINITE_WORDS: &[&str] = &["infinite", "inf", "+inf", "infinity", "∞"];

/// Drops the padding around a cell, invisible characters included.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// A name in the form it is declared in: lower case, with `_` between its words.
pub(crate) fn plain_name(text: &str) -> String {
    let lower = trimmed(text).to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| c.is_whitespace() || c == '-').filter(|word| !word.is_empty()).collect();
    if lower.starts_with('-') || lower.ends_with('-') { lower } else { words.join("_") }
}

pub(crate) fn flag(text: &str) -> Option<bool> {
    let word = plain_name(text);
    let is_in = |words: &[&str]| words.contains(&word.as_str());
    (is_in(TRUE_WORDS) || is_in(FALSE_WORDS)).then(|| is_in(TRUE_WORDS))
}

pub(crate) fn is_infinite(text: &str) -> bool {
    INFINITE_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether a spreadsheet that opens a CSV file would take this text for a formula.
pub(crate) fn would_run_as_formula(text: &str) -> bool {
    let is_digits = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |unsigned: &str| {
        let unsigned = unsigned.strip_suffix('%').unwrap_or(unsigned);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        is_digits(&mantissa.replacen(['.', ','], "", 1))
            && is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
    };
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.strip_prefix(['+', '-']).is_some_and(is_number)
}

/// Text without the apostrophe that keeps it from running as a formula.
pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| would_run_as_formula(rest)).unwrap_or(text)
}
