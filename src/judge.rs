//! The coin game in its contest format: `t`, then `t` triples `n p q`.

use std::ops::Range;

use crate::declare::{Domain, Origin, Parameter};
use crate::error::{Diagnostics, Fault, Result, Source, quoted};
use crate::games::coin::{Chance, CoinRules};
use crate::models::coin::{MOST_STONES, chance, coin_parameter};
use crate::value::{Number, digits};

const COUNT: Parameter = Parameter::new("t", "Cases", "How many cases follow.", Domain::whole(0, 10_i64.pow(18)));

/// The pile, and Alice's and Bob's control.
type Case = (u64, Chance, Chance);

/// Old DOS files end with a control character.
fn is_space(byte: &u8) -> bool {
    *byte <= b' '
}

/// Reads a word of `prefix` and up to `most` digits after `end`. Gives their value and their count.
#[inline(always)]
fn plain_digits(bytes: &[u8], end: &mut usize, prefix: &[u8], most: usize) -> Option<(u64, usize)> {
    let word = *end + bytes[*end..].iter().position(|byte| !is_space(byte))?;
    let rest = bytes[word..].strip_prefix(prefix)?;
    let (mut value, mut count) = (0, 0);
    for digit in rest.iter().take(most).take_while(|byte| byte.is_ascii_digit()) {
        (value, count) = (10 * value + u64::from(digit - b'0'), count + 1);
    }
    *end = word + prefix.len() + count;
    (count > 0 && rest.get(count).is_none_or(is_space)).then_some((value, count))
}

struct Reader<'a> {
    text: &'a str,
    /// The last word read.
    word: Range<usize>,
    source: std::cell::OnceCell<std::sync::Arc<Source>>,
    errors: Diagnostics,
}

impl Reader<'_> {
    fn next_word(&mut self) -> bool {
        let bytes = self.text.as_bytes();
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
    fn number(&mut self, parameter: &Parameter, missing: impl FnOnce() -> String) -> Result<Option<Number>, ()> {
        if !self.next_word() {
            self.report(Fault::new(
                format!("the input ends here, and {} is missing", missing()),
                "give t, then t triples n p q",
            ));
            return Err(());
        }
        match parameter.read(&self.text[self.word.clone()], Origin::Typed) {
            Ok(value) => Ok(value.as_number().cloned()),
            Err(fault) => {
                self.report(fault);
                if self.errors.is_full() { Err(()) } else { Ok(None) }
            }
        }
    }

    /// The next case in any spelling: `Err` if the input has ended, and `None` if a number is bad.
    fn case(&mut self, case: i64, cases: i64) -> Result<Option<Case>, ()> {
        let mut read = |parameter: &str, name: &str| {
            self.number(coin_parameter(parameter), || format!("{name} of case {case} of {cases}"))
        };
        let (stones, p, q) = (read("stones", "n")?, read("p", "p")?, read("q", "q")?);
        let (Some(stones), Some(p), Some(q)) = (stones, p, q) else { return Ok(None) };
        Ok(stones.as_whole().map(|stones| (stones as u64, chance(&p), chance(&q))))
    }

    /// The next case if it is written as contests write it, which needs none of the general parser.
    fn plain_case(&mut self) -> Option<Case> {
        let (bytes, mut end) = (self.text.as_bytes(), self.word.end);
        let (stones, _) =
            plain_digits(bytes, &mut end, b"", 19).filter(|(stones, _)| (1..=MOST_STONES).contains(stones))?;
        let mut chance = || {
            // Doubles hold 15 digits exactly, so both quotients are correctly rounded.
            let (digits, decimals) = plain_digits(bytes, &mut end, b"0.", 15)?;
            let (digits, whole) = (digits as f64, digits::POWERS[decimals]);
            Some(Chance { yes: digits / whole, no: (whole - digits) / whole })
        };
        let case = (stones, chance()?, chance()?);
        self.word = end - 1..end;
        Some(case)
    }

    fn answer_all(&mut self, out: &mut Vec<u8>) -> Result<(), ()> {
        let cases =
            self.number(&COUNT, || "the number of cases".to_owned())?.and_then(|cases| cases.as_whole()).ok_or(())?;
        for case in 1..=cases {
            let read = self.plain_case().map_or_else(|| self.case(case, cases), |plain| Ok(Some(plain)))?;
            if let Some((stones, alice, bob)) = read {
                let rules = CoinRules { stones, alice, bob, alice_first: true, last_stone_wins: true, informed: false };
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
    let text = crate::user_file::text_of(input).0;
    let text = if text.is_ascii() { text } else { text.replace(|c: char| c != '\n' && c.is_whitespace(), " ") };
    let mut reader = Reader { text: &text, word: 0..0, source: Default::default(), errors: Diagnostics::default() };
    let mut answers = Vec::new();
    reader.answer_all(&mut answers).ok();
    reader.errors.finish().map(|()| answers)
}
