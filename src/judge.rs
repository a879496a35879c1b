//! The coin game in its contest format: `t`, then `t` triples `n p q`.

use std::ops::Range;

use crate::error::{Diagnostics, Error, Fault, IoContext, Result, Source, quoted};
use crate::games::coin::Rules;
use crate::models::coin::{DECLARATION, P, Q, STONES, chance};
use crate::table::{Domain, Origin, Parameter};
use crate::value::{Number, Value, digits};

const COUNT: Parameter =
    Parameter::new("t", "Cases", "How many cases follow.", Domain::Whole { least: 0, most: 10_i64.pow(18) });

struct Reader<'a> {
    text: &'a str,
    /// The last word read.
    word: Range<usize>,
    source: std::cell::OnceCell<std::sync::Arc<Source>>,
    errors: Diagnostics,
}

impl Reader<'_> {
    #[inline]
    fn next_word(&mut self) -> bool {
        // Old DOS files end with a control character.
        let (bytes, is_space) = (self.text.as_bytes(), |byte: &u8| *byte <= b' ');
        let Some(skipped) = bytes[self.word.end..].iter().position(|byte| !is_space(byte)) else { return false };
        let start = self.word.end + skipped;
        self.word = start..bytes[start..].iter().position(is_space).map_or(bytes.len(), |length| start + length);
        true
    }

    #[cold]
    fn report(&mut self, fault: Fault) {
        let source = self.source.get_or_init(|| Source::new("standard input", self.text, 1));
        let line = 1 + self.text[..self.word.start].matches('\n').count();
        self.errors.push(
            Fault { cause: format!("line {line}: {}", fault.cause), ..fault }.at(&source.span(self.word.clone())),
        );
    }

    /// The next number: `Err` if the input has ended, and `None` if the number is bad.
    #[inline]
    fn number(&mut self, parameter: &Parameter, missing: impl FnOnce() -> String) -> Result<Option<Number>, ()> {
        if !self.next_word() {
            self.report(Fault::new(
                format!("the input ends here, and {} is missing", missing()),
                "give t, then t triples n p q",
            ));
            return Err(());
        }
        match parameter.read(&self.text[self.word.clone()], Origin::Typed) {
            Ok(Value::Number(number)) => Ok(Some(number)),
            other => {
                other.err().into_iter().for_each(|fault| self.report(fault));
                if self.errors.is_full() { Err(()) } else { Ok(None) }
            }
        }
    }

    fn answer_all(&mut self, out: &mut Vec<u8>) -> Result<(), ()> {
        let cases =
            self.number(&COUNT, || "the number of cases".to_owned())?.and_then(|cases| cases.as_whole()).ok_or(())?;
        for case in 1..=cases {
            let mut read = |field: usize, name: &str| {
                self.number(&DECLARATION.parameters[field], || format!("{name} of case {case} of {cases}"))
            };
            if let (Some(stones), Some(p), Some(q)) = (read(STONES, "n")?, read(P, "p")?, read(Q, "q")?) {
                let stones = stones.as_whole().ok_or(())? as u64;
                let rules = Rules {
                    stones,
                    alice: chance(&p),
                    bob: chance(&q),
                    alice_first: true,
                    last_stone_wins: true,
                    informed: false,
                };
                digits::write_fixed(out, rules.solve(false).map_or(0.0, |ending| ending.alice_wins), 6, 0, b'.');
                out.push(b'\n');
            }
        }
        if self.next_word() {
            let cause = format!("{} follows the last of the {cases} cases", quoted(&self.text[self.word.clone()]));
            self.report(Fault::new(cause, "make the first number the count of the cases"));
        }
        Ok(())
    }
}

/// Alice's chance in each case, a line each. Any bad case means no answers at all.
pub fn judge(input: &[u8]) -> Result<Vec<u8>> {
    let text = crate::scenario::text_of(input).doing("read standard input").map_err(Error::blaming_input)?;
    let text = if text.is_ascii() { text } else { text.replace(|c: char| c != '\n' && c.is_whitespace(), " ") };
    let mut reader = Reader { text: &text, word: 0..0, source: Default::default(), errors: Diagnostics::default() };
    let mut answers = Vec::new();
    reader.answer_all(&mut answers).ok();
    reader.errors.finish().map(|()| answers)
}
