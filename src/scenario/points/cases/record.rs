//! A validated case as bytes. They never outlive the process that wrote them.

use std::sync::Arc;

use num_rational::BigRational;

use crate::declare::Parameter;
use crate::value::{Number, Value, Weights};

const EMPTY: u8 = 0;
const INFINITE: u8 = 1;
const FLAG: u8 = 2;
const WORD: u8 = 3;
const SMALL: u8 = 4;
const BIG: u8 = 5;
const WEIGHTS: u8 = 6;
const TEXT: u8 = 7;

pub(super) fn encode(value: &Value, out: &mut Vec<u8>) {
    let mut text = |tag: u8, text: &str| {
        out.push(tag);
        out.extend((text.len() as u64).to_le_bytes());
        out.extend_from_slice(text.as_bytes());
    };
    match value {
        Value::Text(own) => text(TEXT, own),
        Value::Number(Number::Big(_)) => text(BIG, &value.exact_text()),
        Value::Weights(_) => text(WEIGHTS, &value.exact_text()),
        Value::Number(Number::Small(numerator, denominator)) => {
            out.push(SMALL);
            out.extend(numerator.to_le_bytes());
            out.extend(denominator.to_le_bytes());
        }
        Value::Empty => out.push(EMPTY),
        Value::Infinite => out.push(INFINITE),
        Value::Flag(flag) => out.extend([FLAG, u8::from(*flag)]),
        Value::Word(place, _) => out.extend([WORD, *place]),
        Value::Real(_) => unreachable!("a case holds no computed figure"),
    }
}

/// Ends a record with the line that its case is written on.
pub(super) fn end(line: usize, out: &mut Vec<u8>) {
    out.extend((line as u64).to_le_bytes());
}

pub(super) fn line(record: &[u8]) -> usize {
    record.last_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes) as usize)
}

pub(super) fn decode(bytes: &[u8], parameters: &[Option<&Parameter>], out: &mut Vec<Value>) {
    const OWN: &str = "the record is as it was written";
    let mut reader = Unread(bytes);
    let number = |text: &str| Number::from(text.parse::<BigRational>().expect(OWN));
    out.extend(parameters.iter().map(|parameter| match reader.take(1)[0] {
        EMPTY => Value::Empty,
        INFINITE => Value::Infinite,
        FLAG => Value::Flag(reader.take(1)[0] == 1),
        WORD => {
            let (place, words) = (reader.take(1)[0], parameter.expect(OWN).domain.words());
            Value::Word(place, words[usize::from(place)].0)
        }
        SMALL => Value::Number(Number::Small(reader.whole(), reader.whole())),
        BIG => Value::Number(number(&reader.text())),
        WEIGHTS => Value::Weights(Arc::new(Weights::new(reader.text().split(' ').map(number).collect()).expect(OWN))),
        _ => Value::Text(reader.text().into()),
    }));
}

/// The rest of a record.
struct Unread<'a>(&'a [u8]);

impl<'a> Unread<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(count);
        taken
    }

    fn whole(&mut self) -> i64 {
        i64::from_le_bytes(self.take(8).as_chunks().0[0])
    }

    fn text(&mut self) -> std::borrow::Cow<'a, str> {
        let len = self.whole() as usize;
        String::from_utf8_lossy(self.take(len))
    }
}
