//! The grammar of formulas. Each function reads one rank of operators, loosest first.

use super::syntax::{Connective, Mistake, Node, Operator, Relation, Stretch, Term};
use super::tokens::{Token, tokens};
use crate::error::{quoted, with_commas};

const MOST_CHARACTERS: usize = 10_000;
const DEEPEST: usize = 100;

type Parsed = Result<Node, Mistake>;

pub(super) fn parse(text: &str) -> Parsed {
    if text.chars().count() > MOST_CHARACTERS {
        let cause = format!("the formula is over the limit of {} characters", with_commas(MOST_CHARACTERS as u64));
        return Err(Mistake::new(cause, "work it out in several computed columns", &(0..text.len())));
    }
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, depth: 0 };
    let formula = parser.any_of()?;
    match parser.peek() {
        Token::End => Ok(formula),
        Token::Close => Err(parser.mistake("this ) closes nothing", "leave it out, or add its (")),
        Token::Comma => Err(parser.mistake("this comma is outside any function", "write decimals with a point: 0.5")),
        _ => Err(parser.missing_operator()),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Stretch)>,
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn here(&self) -> &Stretch {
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

    fn mistake(&self, cause: impl Into<String>, fix: &str) -> Mistake {
        Mistake::new(cause, fix, self.here())
    }

    fn missing_operator(&self) -> Mistake {
        let cause = format!("an operator is missing before {}", quoted(&self.text[self.here().clone()]));
        self.mistake(cause, "add one, such as *; a column whose name has spaces goes in brackets, as in [Min bet]")
    }

    /// Reads something one level further in. The limit keeps every later step within its stack.
    fn nested(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == DEEPEST {
            let cause = format!("the formula is nested more than the limit of {DEEPEST} deep");
            return Err(self.mistake(cause, "work it out in several computed columns, or use `switch`"));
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
        self.logic(Connective::And, Self::denial)
    }

    fn logic(&mut self, connective: Connective, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.here().start;
        let mut operands = vec![operand(self)?];
        while self.skip_keyword(connective.word()) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { self.node(Term::Logic(connective, operands), start) })
    }

    fn denial(&mut self) -> Parsed {
        let start = self.here().start;
        if !self.skip_keyword("not") {
            return self.comparison();
        }
        let denied = self.nested(Self::denial)?;
        Ok(self.node(Term::Not(Box::new(denied)), start))
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.here().start;
        let left = self.sum()?;
        let &Token::Relation(relation) = self.peek() else { return Ok(left) };
        self.next += 1;
        let right = self.sum()?;
        if matches!(self.peek(), Token::Relation(_)) {
            return Err(self.mistake("comparisons cannot be chained", "join them with `and`: 0.1 < p and p < 0.3"));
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

    fn missing_value(&self) -> Mistake {
        let last = self.next.checked_sub(1).map(|last| &self.tokens[last].0);
        let fix = match (last, self.peek()) {
            (None, Token::End) => return self.mistake("the formula is empty", "write one, such as 1 - house_edge"),
            (None, Token::Relation(Relation::Equal)) => "leave out the = at the start",
            (Some(Token::Operator(Operator::Multiply)), Token::Operator(Operator::Multiply)) => "write a power as 2^3",
            (_, Token::Word(_)) => "write `a and b`, `a or b`, and `not a` in parentheses",
            _ => "write a number, a column, text in single quotes, or a function",
        };
        self.mistake("a value is missing here", fix)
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

    fn close(&mut self, open: &Stretch) -> Result<(), Mistake> {
        if self.skip(|token| *token == Token::Close) {
            return Ok(());
        }
        Err(match self.peek() {
            Token::End => Mistake::new("this ( is never closed", "add its )", open),
            Token::Comma => self.mistake("this comma is outside any function", "write decimals with a point: 0.5"),
            _ => self.missing_operator(),
        })
    }
}
