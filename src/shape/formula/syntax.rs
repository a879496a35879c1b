//! Reads a formula's text into tokens, and those into a tree. Its names and types are not checked yet.

use std::cmp::Ordering;
use std::ops::Range;

use winnow::Parser as _;
use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::error::EmptyError;
use winnow::token::{none_of, one_of, take_while};

use crate::error::{Fault, quoted, with_commas};

/// Some bytes of a formula's text.
pub(super) type TextRange = Range<usize>;

/// What is wrong with a formula, and where in its text.
pub(super) struct FormulaError {
    pub(super) fault: Fault,
    pub(super) at: TextRange,
}

impl FormulaError {
    pub(super) fn new(cause: impl Into<String>, fix: impl Into<String>, at: &TextRange) -> Self {
        Self { fault: Fault::new(cause, fix), at: at.clone() }
    }
}

pub(super) struct Node {
    pub(super) term: Term,
    pub(super) at: TextRange,
}

/// A run of operators of one rank is a list, so a long sum is no deeper than a short one.
pub(super) enum Term {
    /// As typed, so that it can be compared exactly with a parameter.
    Number(String),
    Text(String),
    Flag(bool),
    Empty,
    Column(String),
    Negated(Box<Node>),
    /// Each later operand follows one of `+ - * / ^`.
    Arithmetic(Box<Node>, Vec<(char, Node)>),
    Comparison(Relation, Box<[Node; 2]>),
    Not(Box<Node>),
    /// The operands of `and` or of `or`.
    Logic(&'static str, Vec<Node>),
    Call(String, Vec<Node>),
}

/// Whether a comparison holds where its left side is the less, where the two are equal, and where it is the greater.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Relation([bool; 3]);

impl Relation {
    pub(super) const EQUAL: Self = Self([false, true, false]);

    /// Whether it asks which side is the greater.
    pub(super) fn is_ordering(self) -> bool {
        self.holds(Ordering::Less) != self.holds(Ordering::Greater)
    }

    pub(super) fn holds(self, order: Ordering) -> bool {
        self.0[(order as i8 + 1) as usize]
    }
}

#[derive(Clone, PartialEq)]
enum Token {
    Number(String),
    Text(String),
    /// A column, a function or a keyword.
    Word(String),
    /// A column's name in square brackets.
    Bracketed(String),
    Relation(Relation),
    /// An operator of arithmetic, a parenthesis or a comma.
    Sign(char),
    End,
}

const CLOSE_THE_TEXT: &str = "end it with '; write '' for an apostrophe";
const PERCENT_OR_REMAINDER: &str = "write a percentage with no space, as in 5%, and a remainder as mod(x, n)";

/// The tokens with their places. The last is [`Token::End`].
fn tokens(text: &str) -> Result<Vec<(Token, TextRange)>, FormulaError> {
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

fn token(input: &mut &str) -> Result<Token, EmptyError> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let word =
        (one_of(|c: char| c.is_alphabetic() || c == '_'), take_while(.., |c: char| c.is_alphanumeric() || c == '_'));
    let relation = alt(("<>", "<=", ">=", "==", "=", "<", ">", "!=".value("<>")));
    alt((
        (digits, opt(exponent), opt('%')).take().map(|number: &str| Token::Number(number.to_owned())),
        word.take().map(|word: &str| Token::Word(word.to_owned())),
        enclosed('\'', '\'').map(Token::Text),
        enclosed('[', ']').map(Token::Bracketed),
        relation.map(|signs: &str| Token::Relation(Relation(['<', '=', '>'].map(|sign| signs.contains(sign))))),
        one_of(['+', '-', '*', '/', '^', '(', ')', ',']).map(Token::Sign),
    ))
    .parse_next(input)
}

/// What stands between two marks. The closing mark stands for itself when it is doubled.
fn enclosed<'a>(open: char, close: char) -> impl winnow::Parser<&'a str, String, EmptyError> {
    let letter = alt((none_of(close), (close, close).value(close)));
    delimited(open, repeat(0.., letter), close)
}

/// The error of a character that starts no token.
fn stray(character: char, at: &TextRange) -> FormulaError {
    let fix = match character {
        '\'' => return FormulaError::new("this text has no closing quote", CLOSE_THE_TEXT, at),
        '[' => return FormulaError::new("this name has no closing bracket", "end it with ]", at),
        '"' | '“' | '”' | '‘' | '’' => "put text in straight single quotes, as in 'hit'",
        '%' => PERCENT_OR_REMAINDER,
        '&' | '|' | '!' => "write and, or and not as words",
        ';' => "put commas between a function's arguments, and write decimals with a point",
        ':' => "put odds in single quotes to compare them, as in '3:2', or write 3 / 2",
        '−' | '–' | '×' | '÷' | '≤' | '≥' | '≠' => "write the signs of a keyboard: - * / <= >= <>",
        _ => "leave it out; a column whose name has signs or spaces goes in brackets, as in [Min bet]",
    };
    FormulaError::new(format!("{} has no meaning in a formula", quoted(&character.to_string())), fix, at)
}

const MOST_CHARACTERS: usize = 10_000;
const DEEPEST: usize = 100;

type Parsed = Result<Node, FormulaError>;

pub(super) fn parse(text: &str) -> Parsed {
    if text.chars().count() > MOST_CHARACTERS {
        let cause = format!("the formula is over the limit of {} characters", with_commas(MOST_CHARACTERS as u64));
        return Err(FormulaError::new(cause, "work it out in several computed columns", &(0..text.len())));
    }
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, depth: 0 };
    let formula = parser.any_of()?;
    if *parser.peek() == Token::End { Ok(formula) } else { Err(parser.missing_operator()) }
}

/// Each of its functions reads one rank of operators, loosest first.
struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, TextRange)>,
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn here(&self) -> &TextRange {
        &self.tokens[self.next].1
    }

    /// Moves past the next token if it is one of these signs.
    fn skip(&mut self, signs: &str) -> Option<char> {
        let &Token::Sign(sign) = self.peek() else { return None };
        signs.contains(sign).then_some(sign).inspect(|_| self.next += 1)
    }

    fn skip_keyword(&mut self, keyword: &str) -> bool {
        let is_next = matches!(self.peek(), Token::Word(word) if word.eq_ignore_ascii_case(keyword));
        self.next += usize::from(is_next);
        is_next
    }

    /// A node from `start` to the end of the last token that was read.
    fn node(&self, term: Term, start: usize) -> Node {
        Node { term, at: start..self.tokens[self.next - 1].1.end }
    }

    fn error(&self, cause: impl Into<String>, fix: &str) -> FormulaError {
        FormulaError::new(cause, fix, self.here())
    }

    /// The error of a token that follows a whole value.
    fn missing_operator(&self) -> FormulaError {
        let cause = format!("an operator is missing before {}", quoted(&self.text[self.here().clone()]));
        match (&self.tokens[self.next - 1].0, self.peek()) {
            (_, Token::Sign(')')) => self.error("this ) closes nothing", "leave it out, or add its ("),
            (_, Token::Sign(',')) => {
                self.error("this comma is outside any function", "write decimals with a point: 0.5")
            }
            (Token::Number(digits), _) if digits.ends_with('%') => self.error(cause, PERCENT_OR_REMAINDER),
            _ => self
                .error(cause, "add one, such as *; a column whose name has spaces goes in brackets, as in [Min bet]"),
        }
    }

    /// Reads something one level further in. The limit keeps every later step within its stack.
    fn nested(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == DEEPEST {
            let cause = format!("the formula is nested more than the limit of {DEEPEST} deep");
            return Err(self.error(cause, "work it out in several computed columns, or use `switch`"));
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }

    fn any_of(&mut self) -> Parsed {
        self.logic("or", |parser| parser.logic("and", Self::negation))
    }

    fn logic(&mut self, connective: &'static str, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.here().start;
        let mut operands = vec![operand(self)?];
        while self.skip_keyword(connective) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { self.node(Term::Logic(connective, operands), start) })
    }

    fn negation(&mut self) -> Parsed {
        let start = self.here().start;
        if !self.skip_keyword("not") {
            return self.comparison();
        }
        let negated = self.nested(Self::negation)?;
        Ok(self.node(Term::Not(Box::new(negated)), start))
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.here().start;
        let left = self.sum()?;
        let &Token::Relation(relation) = self.peek() else { return Ok(left) };
        self.next += 1;
        let right = self.sum()?;
        if matches!(self.peek(), Token::Relation(_)) {
            return Err(self.error("comparisons cannot be chained", "join them with `and`: 0.1 < p and p < 0.3"));
        }
        Ok(self.node(Term::Comparison(relation, Box::new([left, right])), start))
    }

    fn sum(&mut self) -> Parsed {
        self.arithmetic("+-", |parser| parser.arithmetic("*/", Self::signed))
    }

    fn arithmetic(&mut self, operators: &str, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.here().start;
        let (first, mut rest) = (operand(self)?, Vec::new());
        while let Some(operator) = self.skip(operators) {
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { self.node(Term::Arithmetic(Box::new(first), rest), start) })
    }

    fn signed(&mut self) -> Parsed {
        let start = self.here().start;
        if self.skip("-").is_none() {
            return self.power();
        }
        let term = match self.nested(Self::signed)? {
            Node { term: Term::Number(digits), .. } if !digits.starts_with('-') => Term::Number(format!("-{digits}")),
            other => Term::Negated(Box::new(other)),
        };
        Ok(self.node(term, start))
    }

    fn power(&mut self) -> Parsed {
        let start = self.here().start;
        let base = self.value()?;
        if self.skip("^").is_none() {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.node(Term::Arithmetic(Box::new(base), vec![('^', exponent)]), start))
    }

    fn value(&mut self) -> Parsed {
        let start = self.here().start;
        let term = match self.peek().clone() {
            Token::Sign('(') => return self.parenthesised(),
            Token::Number(digits) => Term::Number(digits),
            Token::Text(text) => Term::Text(text),
            Token::Bracketed(name) => Term::Column(name),
            Token::Word(word) => match word.to_lowercase().as_str() {
                "true" => Term::Flag(true),
                "false" => Term::Flag(false),
                "empty" => Term::Empty,
                "and" | "or" | "not" => return Err(self.missing_value()),
                name if self.tokens[self.next + 1].0 == Token::Sign('(') => return self.call(name),
                _ => Term::Column(word),
            },
            _ => return Err(self.missing_value()),
        };
        self.next += 1;
        Ok(self.node(term, start))
    }

    fn missing_value(&self) -> FormulaError {
        let last = self.next.checked_sub(1).map(|last| &self.tokens[last].0);
        let fix = match (last, self.peek()) {
            (None, Token::End) => return self.error("the formula is empty", "write one, such as 1 - house_edge"),
            (None, Token::Relation(Relation::EQUAL)) => "leave out the = at the start",
            (Some(Token::Sign('*')), Token::Sign('*')) => "write a power as 2^3",
            (_, Token::Word(_)) => "write `a and b`, `a or b`, and `not a` in parentheses",
            _ => "write a number, a column, text in single quotes, or a function",
        };
        self.error("a value is missing here", fix)
    }

    fn parenthesised(&mut self) -> Parsed {
        let open = self.here().clone();
        self.next += 1;
        let inner = self.nested(Self::any_of)?;
        self.close(&open)?;
        Ok(self.node(inner.term, open.start))
    }

    fn call(&mut self, name: &str) -> Parsed {
        let (start, open) = (self.here().start, self.tokens[self.next + 1].1.clone());
        self.next += 2;
        let mut arguments = Vec::new();
        let mut has_more = *self.peek() != Token::Sign(')');
        while has_more {
            arguments.push(self.nested(Self::any_of)?);
            has_more = self.skip(",").is_some();
        }
        self.close(&open)?;
        Ok(self.node(Term::Call(name.to_owned(), arguments), start))
    }

    fn close(&mut self, open: &TextRange) -> Result<(), FormulaError> {
        match self.peek() {
            Token::End => Err(FormulaError::new("this ( is never closed", "add its )", open)),
            _ => self.skip(")").map(drop).ok_or_else(|| self.missing_operator()),
        }
    }
}
