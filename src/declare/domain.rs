//! The values that a parameter can take, and the one way from text to such a value.

use std::any::Any;
use std::sync::Arc;

use super::parameter::Parameter;
use super::results::Kind;
use super::words::Word;
use crate::error::{Fault, Result, quoted, with_commas};
use crate::user_file::{UserFile, public_name};
use crate::value::spelling::{self, Notation, Reading};
use crate::value::{Number, Value, Weights};

#[derive(Clone, Copy)]
pub(crate) enum Domain {
    /// From the least to the greatest.
    Number(Numbers, i64, i64),
    Flag,
    Words(&'static [Word]),
    Weights,
    /// One of some words, or else text that prints as it was typed.
    Open(&'static OpenDomain),
    /// Text that a row key holds as a number.
    Coded(&'static Code),
}

/// Which numbers a [`Domain`] has between its bounds, and what else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numbers {
    Whole,
    WholeOrInfinite,
    /// Or the word `none`.
    WholeOrNone,
    Any,
    Chance,
    /// It may be written as odds, `3:2`, and readers see it so.
    Payout,
}

/// Values that cannot all be listed, such as dice notation or the path of a file.
pub(crate) struct OpenDomain {
    pub(crate) words: &'static [Word],
    /// What else may be typed, for help and messages: "dice notation, such as 2d6+1".
    pub(crate) others: &'static str,
    pub(crate) text: OpenText,
}

/// What becomes of text that is no word.
#[derive(Clone, Copy)]
pub(crate) enum OpenText {
    /// It is refused if it has no meaning.
    Checked(fn(&str) -> Result<(), Fault>),
    /// It is the path of a file, from the scenario's folder, which this reads.
    Path(ReadFile),
}

pub(crate) type ReadFile = fn(&UserFile) -> Result<Arc<dyn Any + Send + Sync>>;

/// Texts with numbers that rise in the order of their rows.
pub(crate) struct Code {
    /// What may be typed, for help and messages.
    pub(crate) in_words: &'static str,
    pub(crate) read: fn(&str) -> Result<u32, Fault>,
    pub(crate) text: fn(u32) -> String,
}

/// Where text came from, which decides how far it can be trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A scenario file or the command line, where a point is a decimal point.
    Typed,
    /// A cases file, which a spreadsheet in any locale may have saved.
    Sheet,
}

impl Domain {
    pub(crate) const fn whole(least: i64, most: i64) -> Self {
        Self::Number(Numbers::Whole, least, most)
    }

    /// Numbers whose bounds are left empty, so that every declaration has to set them with `within`.
    pub(super) const fn unbounded(numbers: Numbers) -> Self {
        Self::Number(numbers, 1, 0)
    }

    pub(crate) fn bounds(self) -> Option<(i64, i64)> {
        if let Self::Number(_, least, most) = self { Some((least, most)) } else { None }
    }

    pub(crate) fn has(self, numbers: Numbers) -> bool {
        matches!(self, Self::Number(own, ..) if own == numbers)
    }

    /// The type of a column of its values.
    pub(crate) const fn kind(self) -> Kind {
        match self {
            Self::Number(Numbers::Whole | Numbers::WholeOrInfinite | Numbers::WholeOrNone, ..) => Kind::Whole,
            Self::Number(..) => Kind::Number,
            Self::Flag => Kind::Flag,
            Self::Words(_) => Kind::Word,
            Self::Weights | Self::Open(_) | Self::Coded(_) => Kind::Text,
        }
    }

    /// For a domain that has paths among its values.
    pub(crate) fn file_reader(self) -> Option<ReadFile> {
        if let Self::Open(&OpenDomain { text: OpenText::Path(read), .. }) = self { Some(read) } else { None }
    }

    /// The words among its values. A [`Value::Word`] holds its index in this list.
    pub(crate) const fn words(self) -> &'static [Word] {
        match self {
            Self::Words(words) => words,
            Self::Open(open) => open.words,
            Self::Number(Numbers::WholeOrNone, ..) => &[Word::NONE],
            _ => &[],
        }
    }

    pub(super) fn word(self, value: &Value) -> Option<&'static Word> {
        let Value::Word(index, _) = value else { return None };
        self.words().get(usize::from(*index))
    }

    pub(crate) fn is_whole(self) -> bool {
        self.kind() == Kind::Whole
    }

    #[inline]
    pub(super) fn holds(self, number: &Number) -> bool {
        let within = |(least, most)| (Number::whole(least)..=Number::whole(most)).contains(number);
        self.bounds().is_some_and(within) && (number.is_whole() || !self.is_whole())
    }

    pub(crate) fn in_words(self) -> String {
        match self {
            Self::Number(numbers, least, most) => {
                let range = format!("from {} to {}", in_digits(least), in_digits(most));
                match numbers {
                    Numbers::Whole => format!("a whole number {range}"),
                    Numbers::WholeOrInfinite => format!("a whole number {range}, or infinite"),
                    Numbers::WholeOrNone => format!("none, or a whole number {range}"),
                    Numbers::Any | Numbers::Chance => format!("a number {range}"),
                    Numbers::Payout => format!("a number {range}, or odds such as 3:2"),
                }
            }
            Self::Flag => "true or false".to_owned(),
            Self::Words(choices) => choices.iter().map(|word| word.name).collect::<Vec<_>>().join(", "),
            Self::Weights => "numbers with spaces between them, such as 1 2 1".to_owned(),
            Self::Open(OpenDomain { words: [], others, .. }) => (*others).to_owned(),
            Self::Open(open) => format!("{}, or {}", Self::Words(open.words).in_words(), open.others),
            Self::Coded(code) => code.in_words.to_owned(),
        }
    }
}

fn in_digits(bound: i64) -> String {
    match bound {
        1_000_000_000_000_000_000 => "10^18".to_owned(),
        ..0 => format!("-{}", with_commas(bound.unsigned_abs())),
        _ => with_commas(bound.unsigned_abs()),
    }
}

impl Parameter {
    /// The one way from text to a value, for scenario files, cases and the command line.
    #[inline]
    pub(crate) fn read(&self, text: &str, origin: Origin) -> Result<Value, Fault> {
        self.read_without_shorthand(text, origin).or_else(|fault| self.read_shorthand(text, origin).ok_or(fault))
    }

    /// Reads `6D`, or two spellings that agree, as in `Hit (H17)`.
    #[cold]
    fn read_shorthand(&self, text: &str, origin: Origin) -> Option<Value> {
        let read = |text: &str| {
            let text = spelling::trimmed(text);
            let plain = self.read_without_shorthand(text, origin).ok();
            plain.or_else(|| self.read_without_shorthand(self.shorthand.expand(text)?, origin).ok())
        };
        match spelling::trimmed(text).strip_suffix(')').and_then(|text| text.split_once('(')) {
            Some((first, second)) => read(first).filter(|value| read(second).as_ref() == Some(value)),
            None => read(text),
        }
    }

    #[inline]
    pub(crate) fn read_without_shorthand(&self, text: &str, origin: Origin) -> Result<Value, Fault> {
        let text = spelling::trimmed(text);
        match self.domain {
            Domain::Flag => spelling::flag(text).map(Value::Flag).ok_or_else(|| self.refusal(text, "")),
            Domain::Words(choices) => self.read_word(text, choices),
            Domain::Weights => self.read_weights(text, origin),
            Domain::Number(Numbers::WholeOrInfinite, ..) if spelling::is_infinite(text) => Ok(Value::Infinite),
            Domain::Number(Numbers::WholeOrNone, ..) => {
                self.read_word(text, self.domain.words()).or_else(|_| self.read_number(text, origin).map(Value::Number))
            }
            Domain::Open(open) => self.read_word(text, open.words).or_else(|unknown| match open.text {
                OpenText::Checked(check) => {
                    check(text).map(|()| Value::Text(text.into())).map_err(|fault| self.naming_itself(fault))
                }
                OpenText::Path(_) if text.contains(['.', '/', '\\']) => Ok(Value::Text(public_name(text).into())),
                // A bare word is far more likely to be a slip than a file's name.
                OpenText::Path(_) => {
                    let fix = format!("{} (or give {}, with a dot or a slash in it)", unknown.fix, open.others);
                    Err(Fault { fix, ..unknown })
                }
            }),
            Domain::Coded(code) => {
                let number = (code.read)(text).map_err(|fault| self.naming_itself(fault))?;
                Ok(Value::Text((code.text)(number).into()))
            }
            _ => self.read_number(text, origin).map(Value::Number),
        }
    }

    fn refusal(&self, text: &str, hint: &str) -> Fault {
        let limit = if self.domain.bounds().is_some() { "within its limits: " } else { "" };
        let fix = format!("give `{}` a value {limit}{}{hint}", self.name, self.domain.in_words());
        Fault::new(format!("`{}` cannot be {}", self.name, quoted(text)), fix)
    }

    fn naming_itself(&self, fault: Fault) -> Fault {
        Fault::new(format!("`{}`: {}", self.name, fault.cause), fault.fix)
    }

    fn read_word(&self, text: &str, choices: &'static [Word]) -> Result<Value, Fault> {
        // A spreadsheet may write the rank 6 as 6.0.
        let whole = spelling::number(text).ok().filter(|reading| matches!(reading.notation, Notation::Decimal(_)));
        let whole = whole.and_then(|reading| reading.number.as_whole());
        let name = whole.map_or_else(|| spelling::plain_name(text), |whole| whole.to_string());
        let spells = |word: &str| {
            word.bytes().map(|byte| if byte == b' ' { b'_' } else { byte.to_ascii_lowercase() }).eq(name.bytes())
        };
        match choices.iter().position(|word| word.spellings().any(spells)) {
            Some(index) => Ok(Value::Word(index as u8, choices[index].name)),
            None if spelling::looks_like_date_or_time(text) => Err(self.naming_itself(spelling::became_a_date(text))),
            None => Err(Fault::unknown(&format!("`{}` value", self.name), text, Word::names(choices))),
        }
    }

    #[inline]
    fn read_number(&self, text: &str, origin: Origin) -> Result<Number, Fault> {
        let Reading { number, notation, if_grouped } =
            spelling::number(text).map_err(|fault| self.naming_itself(fault))?;
        if let Some(grouped) = if_grouped.filter(|grouped| self.domain.holds(grouped)) {
            return Err(self.two_ways(text, &number, &grouped));
        }
        let notation_fits = match notation {
            Notation::Decimal(_) => true,
            Notation::Percent(_) | Notation::Fraction => !self.domain.is_whole(),
            Notation::Odds => self.domain.has(Numbers::Payout),
        };
        if !notation_fits || !self.domain.holds(&number) {
            return Err(self.refusal(text, self.likely_slip(&number, origin)));
        }
        // A spreadsheet shows a long number as 1.23457E+17, and saves what it shows.
        let has_long_mantissa = matches!(notation, Notation::Decimal(6..)) && text.find('E') >= Some(7);
        if origin == Origin::Sheet && has_long_mantissa && text.contains("E+") {
            let cause = format!("`{}`: a spreadsheet has rounded {} and lost its last digits", self.name, quoted(text));
            return Err(Fault::new(cause, "format the column as text, and type every digit"));
        }
        Ok(number)
    }

    fn likely_slip(&self, number: &Number, origin: Origin) -> &'static str {
        match (self.domain, number.as_whole()) {
            (_, Some(30_000..=60_000)) if origin == Origin::Sheet => {
                ". This looks like a date that a spreadsheet made of what was typed: format the column as text"
            }
            (Domain::Number(Numbers::Chance, ..), Some(2..=100)) => {
                ". For a percentage, add %; for decimals, write a point, as in 0.5"
            }
            _ => "",
        }
    }

    fn two_ways(&self, text: &str, number: &Number, grouped: &Number) -> Fault {
        let [number, grouped] = [number, grouped].map(|number| Value::Number(number.clone()));
        Fault::new(
            format!("`{}`: {} could be read two ways, as {number} or as {grouped}", self.name, quoted(text)),
            "write thousands with no mark, and decimals with more or fewer than three digits",
        )
    }

    fn read_weights(&self, text: &str, origin: Origin) -> Result<Value, Fault> {
        let inner = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        let mut items: Vec<&str> =
            inner.split(|c: char| c.is_whitespace() || c == ';').map(|item| item.trim_end_matches(',')).collect();
        items.retain(|item| !item.is_empty());
        if let [only] = items[..] {
            match only.matches(',').count() {
                0 => {}
                1 => {
                    return Err(Fault::new(
                        format!("`weights`: {} could be one weight or two", quoted(text)),
                        "put spaces between weights",
                    ));
                }
                _ => items = only.split(',').collect(),
            }
        }
        let weight = |item: &&str| {
            let reading = spelling::number(item).map_err(|fault| self.naming_itself(fault))?;
            match reading.if_grouped {
                Some(grouped) if origin == Origin::Sheet || item.contains(',') => {
                    Err(self.two_ways(item, &reading.number, &grouped))
                }
                _ if reading.notation == Notation::Odds => Err(self.refusal(text, "")),
                _ => Ok(reading.number),
            }
        };
        let weights = Weights::new(items.iter().map(weight).collect::<Result<_, _>>()?)?;
        Ok(Value::Weights(Arc::new(weights)))
    }
}
