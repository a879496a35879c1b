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
    Arithmetic(Box<Node>, Vec<(Operator, Node)>),
    Comparison(Relation, Box<[Node; 2]>),
    Not(Box<Node>),
    Logic(Connective, Vec<Node>),
    Call(String, Vec<Node>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    /// Written as a call of `mod`.
    Modulo,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    /// Whether it asks which side is the greater.
    pub(super) fn is_ordering(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }

    #[inline]
    pub(super) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Connective {
    And,
    Or,
}

impl Connective {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::And => "and",
            Self::Or => "or",
        }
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
    Operator(Operator),
    Relation(Relation),
    Open,
    Close,
    Comma,
    End,
}

const PERCENT_OR_REMAINDER: &str = "write a percentage with no space, as in 5%, and a remainder as mod(x, n)";

type Lexed<T> = Result<T, EmptyError>;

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
    (digits, opt(exponent), opt('%')).take().parse_next(input)
}

/// What stands between two marks. The closing mark stands for itself when it is doubled.
fn enclosed<'a>(open: char, close: char) -> impl winnow::Parser<&'a str, String, EmptyError> {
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

/// The error of a character that starts no token.
fn stray(character: char, at: &TextRange) -> FormulaError {
    let fix = match character {
        '\'' => {
            return FormulaError::new(
                "this text has no closing quote",
                "end it with '; write '' for an apostrophe",
                at,
            );
        }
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
    match parser.peek() {
        Token::End => Ok(formula),
        Token::Close => Err(parser.error("this ) closes nothing", "leave it out, or add its (")),
        Token::Comma => Err(parser.error("this comma is outside any function", "write decimals with a point: 0.5")),
        _ => Err(parser.missing_operator()),
    }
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

    /// Moves past the next token if it passes a test.
    fn skip(&mut self, test: impl FnOnce(&Token) -> bool) -> bool {
        let passes = test(self.peek());
        self.next += usize::from(passes);
        passes
    }

    fn skip_keyword(&mut self, keyword: &str) -> bool {
        self.skip(|token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(keyword)))
    }

    /// A node from `start` to the end of the last token that was read.
    fn node(&self, term: Term, start: usize) -> Node {
        Node { term, at: start..self.tokens[self.next - 1].1.end }
    }

    fn error(&self, cause: impl Into<String>, fix: &str) -> FormulaError {
        FormulaError::new(cause, fix, self.here())
    }

    fn missing_operator(&self) -> FormulaError {
        let cause = format!("an operator is missing before {}", quoted(&self.text[self.here().clone()]));
        if matches!(&self.tokens[self.next - 1].0, Token::Number(digits) if digits.ends_with('%')) {
            return self.error(cause, PERCENT_OR_REMAINDER);
        }
        self.error(cause, "add one, such as *; a column whose name has spaces goes in brackets, as in [Min bet]")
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
        self.logic(Connective::Or, Self::all_of)
    }

    fn all_of(&mut self) -> Parsed {
        self.logic(Connective::And, Self::negation)
    }

    fn logic(&mut self, connective: Connective, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.here().start;
        let mut operands = vec![operand(self)?];
        while self.skip_keyword(connective.word()) {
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
        self.arithmetic([Operator::Add, Operator::Subtract], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.arithmetic([Operator::Multiply, Operator::Divide], Self::signed)
    }

    fn arithmetic(&mut self, operators: [Operator; 2], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.here().start;
        let (first, mut rest) = (operand(self)?, Vec::new());
        while let &Token::Operator(operator) = self.peek()
            && operators.contains(&operator)
        {
            self.next += 1;
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { self.node(Term::Arithmetic(Box::new(first), rest), start) })
    }

    fn signed(&mut self) -> Parsed {
        let start = self.here().start;
        if !self.skip(|token| *token == Token::Operator(Operator::Subtract)) {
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
        if !self.skip(|token| *token == Token::Operator(Operator::Power)) {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.node(Term::Arithmetic(Box::new(base), vec![(Operator::Power, exponent)]), start))
    }

    fn value(&mut self) -> Parsed {
        let start = self.here().start;
        let term = match self.peek().clone() {
            Token::Open => return self.parenthesised(),
            Token::Number(digits) => Term::Number(digits),
            Token::Text(text) => Term::Text(text),
            Token::Bracketed(name) => Term::Column(name),
            Token::Word(word) => match word.to_lowercase().as_str() {
                "true" => Term::Flag(true),
                "false" => Term::Flag(false),
                "empty" => Term::Empty,
                "and" | "or" | "not" => return Err(self.missing_value()),
                name if self.tokens[self.next + 1].0 == Token::Open => return self.call(name),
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
            (None, Token::Relation(Relation::Equal)) => "leave out the = at the start",
            (Some(Token::Operator(Operator::Multiply)), Token::Operator(Operator::Multiply)) => "write a power as 2^3",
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
        let mut has_more = *self.peek() != Token::Close;
        while has_more {
            arguments.push(self.nested(Self::any_of)?);
            has_more = self.skip(|token| *token == Token::Comma);
        }
        self.close(&open)?;
        Ok(self.node(Term::Call(name.to_owned(), arguments), start))
    }

    fn close(&mut self, open: &TextRange) -> Result<(), FormulaError> {
        if self.skip(|token| *token == Token::Close) {
            return Ok(());
        }
        Err(match self.peek() {
            Token::End => FormulaError::new("this ( is never closed", "add its )", open),
            Token::Comma => self.error("this comma is outside any function", "write decimals with a point: 0.5"),
            _ => self.missing_operator(),
        })
    }
}
