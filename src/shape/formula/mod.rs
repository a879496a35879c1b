//! Formulas: the language of `compute`, `filter`, a summary's `values`, and the lines of a pay table.
//!
//! | step | module | gives |
//! |---|---|---|
//! | read the text | `syntax` | a tree |
//! | find the columns and check the types | `check` | a [`Formula`] |
//! | work it out for a row | `evaluate`, with `rounding` | a value |

mod check;
mod evaluate;
mod rounding;
mod syntax;

use crate::batch::{Batch, Column, Datum, Row};
use crate::chunk::Cell;
use crate::declare::Kind;
use crate::error::{Error, Fault, Result, Span};
use crate::schema::Schema;
use crate::value::Value;
pub(crate) use check::{Groups, read_formula, read_logic};
use evaluate::{Evaluated, Expression, Type, finite};
use syntax::{FormulaError, TextRange};

pub(crate) struct Formula {
    /// As it was typed.
    pub(crate) text: String,
    pub(crate) kind: Kind,
    /// The fields that it reads.
    pub(crate) fields: Vec<usize>,
    expression: Expression,
    value_type: Type,
    /// Where the text stands in its file.
    span: Span,
    /// The part of the text that the expression is: all of it, or an argument of an aggregate.
    at: TextRange,
}

/// A condition taken apart, so that each test can be worked out for just the columns that it reads.
pub(crate) enum Logic {
    Test(Box<Formula>),
    Not(Box<Logic>),
    All(Vec<Logic>),
    Any(Vec<Logic>),
}

impl Logic {
    pub(crate) fn reads(&self, field: usize) -> bool {
        match self {
            Self::Test(test) => test.fields.contains(&field),
            Self::Not(negated) => negated.reads(field),
            Self::All(operands) | Self::Any(operands) => operands.iter().any(|operand| operand.reads(field)),
        }
    }
}

impl Formula {
    /// The field that it reads, if it does nothing more.
    pub(crate) fn bare_field(&self) -> Option<usize> {
        if let Expression::Column(field) = self.expression { Some(field) } else { None }
    }

    /// Its value in each row. The schema is for naming a row that has none.
    pub(crate) fn column(&self, batch: &Batch, schema: &Schema) -> Result<Column> {
        Ok(match self.kind {
            kind if kind.is_real() => Column::Reals(self.finite_numbers(batch, schema)?),
            Kind::Whole => Column::Wholes(self.finite_numbers(batch, schema)?),
            _ => Column::of_values(self.each_row(batch, schema, |row| self.expression.datum(row).map(plain_value))?),
        })
    }

    /// A condition's value in each row, or `None` where it is empty.
    pub(crate) fn flags(&self, batch: &Batch, schema: &Schema) -> Result<Vec<Option<bool>>> {
        self.each_row(batch, schema, |row| self.expression.flag(row))
    }

    /// Refuses what is not a condition.
    pub(crate) fn check_is_condition(&self) -> Result<(), Fault> {
        if self.value_type.shared_with(Type::Flag).is_some() {
            return Ok(());
        }
        let cause = format!("a filter must be true or false, but this is {}", self.value_type.in_words());
        Err(Fault::new(cause, "compare it with something, as in house_edge < 0.005"))
    }

    fn finite_numbers(&self, batch: &Batch, schema: &Schema) -> Result<Vec<Cell>> {
        self.numbers(batch, schema, |number| finite(number, &self.at))
    }

    /// Its number in each row. Those that are not empty go through `vet`.
    fn numbers(&self, batch: &Batch, schema: &Schema, vet: impl Fn(f64) -> Evaluated<f64>) -> Result<Vec<Cell>> {
        self.each_row(batch, schema, |row| {
            let number = self.expression.number(row)?;
            if number.is_nan() { Ok(Cell::EMPTY) } else { vet(number).map(Cell::real) }
        })
    }

    fn each_row<T>(&self, batch: &Batch, schema: &Schema, work_out: impl Fn(Row) -> Evaluated<T>) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(batch.len);
        for row in batch.rows() {
            values.push(work_out(row).map_err(|error| self.failure(*error, &schema.describe(row)))?);
        }
        Ok(values)
    }

    #[cold]
    fn failure(&self, FormulaError { fault, at }: FormulaError, row: &str) -> Error {
        let fault = Fault::new(format!("{} (at {row})", fault.cause), fault.fix);
        Error::input(fault.at(&self.span.part_of(&self.text, at)))
    }
}

/// A computed column has no model's words, so it holds them as text.
fn plain_value(datum: Datum) -> Value {
    match datum {
        Datum::Given(value @ (Value::Word(..) | Value::Weights(_))) => Value::Text(value.to_string().into()),
        other => other.to_value(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Statistic {
    Count,
    Sum,
    Min,
    Max,
    Mean,
    Stdev,
    /// The mean of a condition, with 1 for true and 0 for false.
    Share,
}

pub(crate) struct Aggregate {
    /// The hidden field of the summary that holds it, for the formula around it to read.
    pub(crate) field: usize,
    pub(crate) statistic: Statistic,
    /// `count` has none.
    pub(super) value: Option<Formula>,
    weight: Option<Formula>,
    /// The field of the rows whose fractions it adds up too, if it is an exact sum that is written as one.
    pub(super) fraction_of: Option<usize>,
}

impl Aggregate {
    /// The fields that it reads in the rows that are summed up.
    pub(crate) fn fields(&self) -> impl Iterator<Item = usize> {
        self.value.iter().chain(&self.weight).flat_map(|formula| formula.fields.iter().copied())
    }

    /// What each row adds, if it takes an argument.
    pub(crate) fn values(&self, batch: &Batch, schema: &Schema) -> Result<Option<Vec<Cell>>> {
        let values = self.value.as_ref().map(|value| match self.statistic {
            Statistic::Share => value.each_row(batch, schema, |row| {
                Ok(value.expression.flag(row)?.map(|flag| f64::from(u8::from(flag))).into())
            }),
            // The least of some numbers may be finite though one of them is `infinite`.
            Statistic::Min => value.numbers(batch, schema, Ok),
            _ => value.finite_numbers(batch, schema),
        });
        values.transpose()
    }

    /// Each row's weight, if it has weights.
    pub(crate) fn weights(&self, batch: &Batch, schema: &Schema) -> Result<Option<Vec<Cell>>> {
        let weights = self.weight.as_ref().map(|weight| {
            weight.numbers(batch, schema, |number| {
                if number < 0.0 {
                    let fix = "weigh by a chance or a count; for other sums of products, write sum(x * y)";
                    return Err(Box::new(FormulaError::new("this weight is negative", fix, &weight.at)));
                }
                finite(number, &weight.at)
            })
        });
        weights.transpose()
    }
}
