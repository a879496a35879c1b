//! Splits a formula into its words, numbers and signs.

use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::token::{none_of, one_of, take_while};
use winnow::{Parser, error::EmptyError};

use super::syntax::{Mistake, Operator, Relation, Stretch};
use crate::error::quoted;

#[derive(Clone, PartialEq)]
pub(super) enum Token {
    Number(String),
    Text(String),
    /// A column, a function or a keyword.
    Word(String),
    /// A column's name in square brackets.
    Bracketed(String),
    Operator(Operator),
    Relation(Relation),
    Open,
    Close,
    Comma,
    End,
}

type Lexed<T> = Result<T, EmptyError>;

/// The tokens with their places. The last is [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(Token, Stretch)>, Mistake> {
    let (mut found, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_start();
        let start = text.len() - rest.len();
        let Some(first) = rest.chars().next() else {
            found.push((Token::End, start..start));
            return Ok(found);
        };
        let token = token(&mut rest).map_err(|_| stray(first, &(start..start + first.len_utf8())))?;
        found.push((token, start..text.len() - rest.len()));
    }
}

fn token(input: &mut &str) -> Lexed<Token> {
    let word =
        (one_of(|c: char| c.is_alphabetic() || c == '_'), take_while(.., |c: char| c.is_alphanumeric() || c == '_'));
    alt((
        number.map(|number| Token::Number(number.to_owned())),
        word.take().map(|word: &str| Token::Word(word.to_owned())),
        enclosed('\'', '\'').map(Token::Text),
        enclosed('[', ']').map(Token::Bracketed),
        relation.map(Token::Relation),
        operator.map(Token::Operator),
        '('.value(Token::Open),
        ')'.value(Token::Close),
        ','.value(Token::Comma),
    ))
    .parse_next(input)
}

fn number<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    (digits, opt(exponent)).take().parse_next(input)
}

/// What stands between two marks. The closing mark stands for itself when it is doubled.
fn enclosed<'a>(open: char, close: char) -> impl Parser<&'a str, String, EmptyError> {
    let letter = alt((none_of(close), (close, close).value(close)));
    delimited(open, repeat(0.., letter), close)
}

fn relation(input: &mut &str) -> Lexed<Relation> {
    alt((
        alt(("<>", "!=")).value(Relation::Unequal),
        "<=".value(Relation::AtMost),
        ">=".value(Relation::AtLeast),
        alt(("==", "=")).value(Relation::Equal),
        '<'.value(Relation::Less),
        '>'.value(Relation::Greater),
    ))
    .parse_next(input)
}

fn operator(input: &mut &str) -> Lexed<Operator> {
    alt((
        '+'.value(Operator::Add),
        '-'.value(Operator::Subtract),
        '*'.value(Operator::Multiply),
        '/'.value(Operator::Divide),
        '^'.value(Operator::Power),
    ))
    .parse_next(input)
}

/// The mistake of a character that starts no token.
fn stray(character: char, at: &Stretch) -> Mistake {
    let fix = match character {
        '\'' => return Mistake::new("this text has no closing quote", "end it with '; write '' for an apostrophe", at),
        '[' => return Mistake::new("this name has no closing bracket", "end it with ]", at),
        '"' | '“' | '”' | '‘' | '’' => "put text in straight single quotes, as in 'hit'",
        '%' => "write 5% as 0.05; for a remainder, write x - n * floor(x / n)",
        '&' | '|' | '!' => "write and, or and not as words",
        ';' => "put commas between a function's arguments, and write decimals with a point",
        ':' => "put odds in single quotes to compare them, as in '3:2', or write 3 / 2",
        '−' | '–' | '×' | '÷' | '≤' | '≥' | '≠' => "write the signs of a keyboard: - * / <= >= <>",
        _ => "leave it out; a column whose name has signs or spaces goes in brackets, as in [Min bet]",
    };
    Mistake::new(format!("{} has no meaning in a formula", quoted(&character.to_string())), fix, at)
}
