//! A formula whose names and types are checked, and its value in one row.
//!
//! Each type has a function of its own, so that numbers pass as plain doubles. There NaN stands for
//! empty. An operation that makes a NaN out of real numbers stops the work, so the two never mix.

use std::cmp::Ordering;

use super::rounding;
use super::syntax::{FormulaError, Relation, TextRange};
use crate::batch::{Datum, Row};
use crate::declare::Kind;
use crate::error::quoted;
use crate::schema::Schema;
use crate::value::Value;

/// Those that can fail for some row keep their place in the text.
pub(super) enum Expression {
    Number(f64),
    /// Text, a flag, nothing, or a value as a parameter reads it.
    Constant(Value),
    Column(usize),
    /// A column of words that stand for numbers, with the number of each.
    NumberedWords(usize, Vec<f64>),
    /// Here `%` stands for `mod`.
    Arithmetic(Box<Expression>, Vec<(char, Expression)>, TextRange),
    /// With the kind of its result, unless that is the argument's.
    Function(fn(f64) -> f64, Option<Kind>, Box<Expression>, TextRange),
    /// A number, and the digits to round it to.
    Round(Box<[Expression; 2]>, TextRange),
    /// The least or the greatest, by the function that picks it from two.
    Extreme(fn(f64, f64) -> f64, Vec<Expression>),
    Comparison(Relation, Box<[Expression; 2]>),
    Not(Box<Expression>),
    /// With the value of an operand that settles the whole: true for `or`, and false for `and`.
    Logic(bool, Vec<Expression>),
    IsEmpty(Box<Expression>),
    If(Box<[Expression; 3]>),
    /// The subject, then each key and its value, and perhaps a default.
    Switch(Vec<Expression>, TextRange),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Flag,
    Text,
    /// Of `empty` itself, which may stand for any other.
    Empty,
}

impl Type {
    /// The type of what may be either, if there is one.
    pub(super) fn shared_with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Empty, only) | (only, Self::Empty) => Some(only),
            _ => (self == other).then_some(self),
        }
    }

    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Flag => "true or false",
            Self::Text => "text",
            Self::Empty => "empty",
        }
    }
}

/// The error is boxed to keep the usual result small.
pub(super) type Evaluated<T> = Result<T, Box<FormulaError>>;

const EMPTY: f64 = f64::NAN;

/// More decimals than this, either way, change no double.
const MOST_DECIMALS: f64 = 400.0;

static FLAGS: [Value; 2] = [Value::Flag(false), Value::Flag(true)];

impl Expression {
    /// The value of an expression of any type.
    pub(super) fn datum<'a>(&'a self, row: Row<'a>) -> Evaluated<Datum<'a>> {
        Ok(match self {
            Self::Constant(value) => Datum::of(value),
            Self::Column(field) => row.get(*field),
            Self::If(parts) => {
                let [condition, if_true, otherwise] = &**parts;
                if condition.flag(row)? == Some(true) { if_true } else { otherwise }.datum(row)?
            }
            Self::Switch(parts, at) => switch(parts, row, at)?,
            Self::Comparison(..) | Self::Not(_) | Self::Logic(..) | Self::IsEmpty(_) => {
                self.flag(row)?.map_or(Datum::Empty, |flag| Datum::Given(&FLAGS[usize::from(flag)]))
            }
            _ => Some(self.number(row)?).filter(|number| !number.is_nan()).map_or(Datum::Empty, Datum::Real),
        })
    }

    /// The value of a number, or NaN if it is empty.
    pub(super) fn number(&self, row: Row) -> Evaluated<f64> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Column(field) => Ok(as_number(row.get(*field))),
            _ => self.worked_out_number(row),
        }
    }

    fn worked_out_number(&self, row: Row) -> Evaluated<f64> {
        match self {
            Self::NumberedWords(field, numbers) => Ok(match row.get(*field) {
                Datum::Given(Value::Word(index, _)) => numbers[usize::from(*index)],
                _ => EMPTY,
            }),
            Self::Arithmetic(first, rest, at) => rest.iter().try_fold(first.number(row)?, |left, (operator, right)| {
                let right = right.number(row)?;
                if left.is_nan() || right.is_nan() { Ok(EMPTY) } else { finite(apply(*operator, left, right), at) }
            }),
            Self::Function(function, _, argument, at) => {
                let argument = argument.number(row)?;
                if argument.is_nan() { Ok(EMPTY) } else { finite(function(argument), at) }
            }
            Self::Round(parts, at) => round(parts[0].number(row)?, parts[1].number(row)?, at),
            // `f64::min` and `f64::max` pass over a NaN.
            Self::Extreme(pick, numbers) => {
                numbers.iter().try_fold(EMPTY, |best, next| Ok(pick(best, next.number(row)?)))
            }
            _ => self.datum(row).map(as_number),
        }
    }

    /// The value of a condition, or `None` if it is empty.
    pub(super) fn flag(&self, row: Row) -> Evaluated<Option<bool>> {
        Ok(match self {
            Self::Comparison(relation, sides) => match (sides[0].datum(row)?, sides[1].datum(row)?) {
                (Datum::Empty, _) | (_, Datum::Empty) => None,
                (left, right) => match order(left, right) {
                    Some(order) => Some(relation.holds(order)),
                    // A word such as `none` is no number, so it is neither above nor below one.
                    None => (!relation.is_ordering()).then(|| relation.holds(Ordering::Less)),
                },
            },
            Self::Not(negated) => negated.flag(row)?.map(|flag| !flag),
            &Self::Logic(settling, ref operands) => {
                // As in SQL, one operand can settle the whole even if another is empty.
                let mut unsettled = Some(!settling);
                for operand in operands {
                    match operand.flag(row)? {
                        Some(flag) if flag == settling => return Ok(Some(settling)),
                        flag => unsettled = unsettled.and(flag),
                    }
                }
                unsettled
            }
            Self::IsEmpty(tested) => Some(tested.datum(row)? == Datum::Empty),
            _ => match self.datum(row)? {
                Datum::Given(Value::Flag(flag)) => Some(*flag),
                _ => None,
            },
        })
    }

    /// What a number measures, as far as the formula shows. It decides whether `percent` and `decimals` reach it.
    pub(super) fn kind(&self, schema: &Schema) -> Kind {
        match self {
            Self::Number(number) if number.fract() == 0.0 => Kind::Whole,
            Self::NumberedWords(..) => Kind::Whole,
            Self::Column(field) => schema[*field].kind,
            Self::Function(_, kind, argument, _) => kind.unwrap_or_else(|| argument.kind(schema)),
            Self::Arithmetic(first, rest, _) => {
                let kind = common_kind([&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)), schema);
                let keeping_it = if kind == Kind::Whole { "+-*%" } else { "+-" };
                if rest.iter().all(|(operator, _)| keeping_it.contains(*operator)) { kind } else { Kind::Number }
            }
            Self::Extreme(_, numbers) => common_kind(numbers, schema),
            Self::If(parts) => common_kind(&parts[1..], schema),
            Self::Switch(parts, _) => common_kind(parts[1..].chunks(2).filter_map(<[_]>::last), schema),
            _ => Kind::Number,
        }
    }
}

/// The kind of a sum of these numbers, or of a choice among them.
fn common_kind<'a>(numbers: impl IntoIterator<Item = &'a Expression>, schema: &Schema) -> Kind {
    let numbers = numbers.into_iter().filter(|number| !matches!(number, Expression::Constant(Value::Empty)));
    // The 1 of `1 - bust` is a chance too.
    let may_be_share = |number: &Expression| matches!(number, Expression::Number(number) if number.abs() <= 1.0);
    let kinds: Vec<(Kind, bool)> = numbers.map(|number| (number.kind(schema), may_be_share(number))).collect();
    let has = |kind: Kind| kinds.iter().any(|(own, _)| *own == kind);
    let are_shares = kinds.iter().all(|(kind, may_be_share)| kind.is_share() || *may_be_share);
    if kinds.iter().all(|(kind, _)| *kind == Kind::Whole) {
        return Kind::Whole;
    }
    [Kind::Gain, Kind::Chance].into_iter().find(|&share| are_shares && has(share)).unwrap_or(Kind::Number)
}

fn switch<'a>(parts: &'a [Expression], row: Row<'a>, at: &TextRange) -> Evaluated<Datum<'a>> {
    let (subject, (arms, default)) = (parts[0].datum(row)?, parts[1..].as_chunks());
    if subject == Datum::Empty {
        return Ok(Datum::Empty);
    }
    for [key, value] in arms {
        if order(subject, key.datum(row)?) == Some(Ordering::Equal) {
            return value.datum(row);
        }
    }
    let [default] = default else {
        let cause = format!("`switch` has no key for {}", quoted(&subject.to_string()));
        return Err(Box::new(FormulaError::new(cause, "add that key and its value, or a default at the end", at)));
    };
    default.datum(row)
}

fn as_number(datum: Datum) -> f64 {
    match datum {
        Datum::Given(Value::Infinite) => f64::INFINITY,
        other => other.to_f64().unwrap_or(EMPTY),
    }
}

fn apply(operator: char, left: f64, right: f64) -> f64 {
    match operator {
        '+' => left + right,
        '-' => left - right,
        '*' => left * right,
        '/' => left / right,
        '^' => libm::pow(left, right),
        _ => rounding::modulo(left, right),
    }
}

/// Lets a finite number through, and turns −0 into 0.
pub(super) fn finite(number: f64, at: &TextRange) -> Evaluated<f64> {
    if number.is_finite() { Ok(number + 0.0) } else { Err(not_finite(at)) }
}

#[cold]
fn not_finite(at: &TextRange) -> Box<FormulaError> {
    let fix = "look for a division by 0, a root or a logarithm of too small a number, or `infinite`, \
               and pass over that row, as in if(x = 0, empty, 1 / x)";
    Box::new(FormulaError::new("this is not a finite number", fix, at))
}

fn round(number: f64, decimals: f64, at: &TextRange) -> Evaluated<f64> {
    if number.is_nan() || decimals.is_nan() {
        return Ok(EMPTY);
    }
    let whole = rounding::round(decimals);
    if rounding::compare(whole, decimals) != Some(Ordering::Equal) {
        let cause = format!("`round` cannot keep {} digits", Datum::Real(decimals));
        return Err(Box::new(FormulaError::new(cause, "give it a whole number of digits", at)));
    }
    finite(rounding::round_to(number, whole.clamp(-MOST_DECIMALS, MOST_DECIMALS) as i32), at)
}

/// How two values stand to each other, if they can be compared.
fn order(left: Datum, right: Datum) -> Option<Ordering> {
    match (left, right) {
        (Datum::Given(left), Datum::Given(right)) => order_as_given(left, right),
        _ => rounding::compare(as_number(left), as_number(right)),
    }
}

/// Values that no arithmetic has touched are exact.
fn order_as_given(left: &Value, right: &Value) -> Option<Ordering> {
    let is_text = |value: &Value| matches!(value, Value::Word(..) | Value::Text(_) | Value::Weights(_));
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => Some(left.cmp(right)),
        (Value::Flag(left), Value::Flag(right)) => Some(left.cmp(right)),
        (Value::Word(_, left), Value::Word(_, right)) if left == right => Some(Ordering::Equal),
        (Value::Word(left_index, left), Value::Word(right_index, right)) => {
            Some(left_index.cmp(right_index).then(left.cmp(right)))
        }
        (Value::Text(left), Value::Text(right)) => Some(left.cmp(right)),
        _ if is_text(left) && is_text(right) => Some(left.exact_text().cmp(&right.exact_text())),
        _ => as_number(Datum::Given(left)).partial_cmp(&as_number(Datum::Given(right))),
    }
}
