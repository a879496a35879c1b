//! Spellings that belong to one parameter, such as `6D` or `DAS`.

use super::words::{flag, is_infinite, plain_name, trimmed};

/// The trade's ways of writing a parameter's values, beyond those that its domain reads.
pub(crate) struct Shorthand {
    /// A value, and the codes that stand for it.
    pub codes: &'static [(&'static str, &'static [&'static str])],
    /// What may follow a number without changing it, as in `6 decks`.
    pub units: &'static [&'static str],
    pub questions: &'static [Question],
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
    pub(crate) const NONE: Self = Self { codes: &[], units: &[], questions: &[] };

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
