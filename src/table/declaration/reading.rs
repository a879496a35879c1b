//! Reads a parameter's value from text.

use std::sync::Arc;

use super::parameter::Parameter;
use crate::error::{Fault, quoted};
use crate::table::domain::{Choice, Domain, Origin};
use crate::value::spelling::{self, Notation, Reading};
use crate::value::{Number, Value, Weights};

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
            Domain::WholeOrInfinite { .. } if spelling::is_infinite(text) => Ok(Value::Infinite),
            Domain::WholeOrNone { .. } => {
                self.read_word(text, self.domain.words()).or_else(|_| self.read_number(text, origin).map(Value::Number))
            }
            Domain::Open(open) => self.read_word(text, open.words).or_else(|_| {
                (open.check)(text).map_err(|fault| self.naming_itself(fault))?;
                Ok(Value::Text(text.into()))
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

    fn read_word(&self, text: &str, choices: &'static [Choice]) -> Result<Value, Fault> {
        // A spreadsheet may write the rank 6 as 6.0.
        let whole = spelling::number(text).ok().filter(|reading| matches!(reading.notation, Notation::Decimal(_)));
        let whole = whole.and_then(|reading| reading.number.as_whole());
        let name = whole.map_or_else(|| spelling::plain_name(text), |whole| whole.to_string());
        let spells = |word: &str| {
            word.bytes().map(|byte| if byte == b' ' { b'_' } else { byte.to_ascii_lowercase() }).eq(name.bytes())
        };
        match choices.iter().position(|(word, others)| spells(word) || others.iter().any(|other| spells(other))) {
            Some(index) => Ok(Value::Word(index as u8, choices[index].0)),
            None if spelling::looks_like_date_or_time(text) => Err(self.naming_itself(spelling::became_a_date(text))),
            None => Err(Fault::unknown(&format!("`{}` value", self.name), text, choices.iter().map(|(word, _)| *word))),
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
            Notation::Odds => matches!(self.domain, Domain::Payout { .. }),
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
            (Domain::Chance, Some(2..=100)) => ". For a percentage, add %; for decimals, write a point, as in 0.5",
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
