//! How people and spreadsheets write names, labels, flags and numbers, and the shorthand of single parameters.

mod numbers;

use std::borrow::Cow;

pub(crate) use numbers::{
    CURRENCIES, Notation, Reading, amount, became_a_date, currency_in, is_same_currency, looks_like_date_or_time,
    number,
};
use unicode_normalization::UnicodeNormalization;

#[rustfmt::skip]
pub(crate) const TRUE_WORDS: &[&str] = &[
    "true", "yes", "1", "1.0", "1,0", "y", "t", "on", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si", "sì",
    "vero", "verdadeiro", "sim", "waar", "sant", "sand", "sann", "tosi", "prawda", "pravda", "igaz", "истина",
    "doğru", "adevărat", "αληθες", "是", "x", "✓", "✔",
];

#[rustfmt::skip]
pub(crate) const FALSE_WORDS: &[&str] = &[
    "false", "no", "0", "0.0", "0,0", "n", "f", "off", "falsch", "nein", "faux", "non", "falso", "não", "onwaar",
    "nee", "falskt", "falsk", "usann", "nej", "nei", "epätosi", "fałsz", "nepravda", "hamis", "ложь", "yanlış",
    "yanliş", "fals", "ψευδες", "否", "✗", "✘",
];

pub(crate) const INFINITE_WORDS: &[&str] = &["infinite", "inf", "+inf", "infinity", "∞"];

/// Drops the padding around a cell, invisible characters included.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// Text in the one form that labels have, so that those which look alike are equal: trimmed, and composed.
pub(crate) fn label(text: &str) -> Cow<'_, str> {
    let text = trimmed(text);
    if text.is_ascii() { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}

/// A name in the form it is declared in: lower case, with `_` between its words.
pub(crate) fn plain_name(text: &str) -> String {
    let lower = label(text).to_lowercase();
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

/// The trade's ways of writing a parameter's values, beyond those that its domain reads, and of leaving it out.
pub(crate) struct Shorthand {
    /// A value, and the codes that stand for it.
    pub codes: &'static [(&'static str, &'static [&'static str])],
    /// What may follow a number without changing it, as in `6 decks`.
    pub units: &'static [&'static str],
    pub questions: &'static [Question],
    pub silence: Silence,
}

/// What it means that a description of a game does not mention a parameter. Where that is unclear, with the fix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Silence {
    /// It has its default.
    Default,
    /// A list of codes may leave it out as the usual rule, or as one that is not offered.
    UnclearInCodes(&'static str),
    /// Every real game has its own, so a cases file, a list of codes and a table over shoes must give it.
    Unclear(&'static str),
}

/// A column of a cases file that is headed by a rule, and says whether each case has it.
pub(crate) struct Question {
    pub headers: &'static [&'static str],
    /// The parameter's value under a yes, and under a no.
    pub yes: &'static str,
    pub no: &'static str,
}

impl Question {
    /// The parameter's value, if the text says yes or no.
    pub(crate) fn answer(&self, text: &str) -> Option<&'static str> {
        flag(text).map(|is_yes| if is_yes { self.yes } else { self.no })
    }
}

impl Shorthand {
    pub(crate) const NONE: Self = Self { codes: &[], units: &[], questions: &[], silence: Silence::Default };

    /// The plain spelling of a code, or of a number with its unit.
    pub(crate) fn expand<'a>(&self, text: &'a str) -> Option<&'a str> {
        // A spreadsheet may write the code 11 as 11.0.
        let name = plain_name(text.strip_suffix(".0").unwrap_or(text));
        let code = self.codes.iter().find(|(_, codes)| codes.iter().any(|code| plain_name(code) == name));
        code.map(|(value, _)| *value).or_else(|| self.units.iter().find_map(|unit| without_unit(text, unit)))
    }

    pub(crate) fn question(&self, header: &str) -> Option<&'static Question> {
        let name = plain_name(trimmed(header).trim_end_matches('?'));
        self.questions.iter().find(|question| question.headers.iter().any(|own| plain_name(own) == name))
    }
}

fn without_unit<'a>(text: &'a str, unit: &str) -> Option<&'a str> {
    let (number, end) = text.split_at_checked(text.len().checked_sub(unit.len())?)?;
    let number = trimmed(number).trim_end_matches('-');
    let is_value = number.ends_with(|c: char| c.is_ascii_digit()) || is_infinite(number);
    (end.eq_ignore_ascii_case(unit) && is_value).then_some(number)
}
