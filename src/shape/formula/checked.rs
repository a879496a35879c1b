//! A formula that is ready to be worked out for the rows of a batch.

use super::evaluation::{Evaluated, finite};
use super::expression::{Expression, Type};
use super::syntax::{Mistake, Stretch};
use crate::batch::{Batch, Column, Datum, Row};
use crate::chunk::Cell;
use crate::declare::Kind;
use crate::error::{Error, Fault, Result, Span};
use crate::schema::Schema;
use crate::value::Value;

pub(crate) struct Formula {
    /// As it was typed.
    pub(crate) text: String,
    pub(crate) kind: Kind,
    /// The fields that it reads.
    pub(crate) fields: Vec<usize>,
    pub(super) expression: Expression,
    pub(super) value_type: Type,
    /// Where the text stands in its file.
    pub(super) span: Span,
    /// The part of the text that the expression is: all of it, or an argument of an aggregate.
    pub(super) at: Stretch,
}

impl Formula {
    /// Its value in each row. The schema is for naming a row that has none.
    pub(crate) fn column(&self, batch: &Batch, schema: &Schema) -> Result<Column> {
        Ok(match self.kind {
            kind if kind.is_real() => Column::Reals(self.finite_numbers(batch, schema)?),
            Kind::Whole => Column::Wholes(self.finite_numbers(batch, schema)?),
            _ => Column::of_values(self.each_row(batch, schema, |row| self.expression.datum(row).map(plain_value))?),
        })
    }

    /// The rows in which a condition is true.
    pub(crate) fn rows_where_true(&self, batch: &Batch, schema: &Schema) -> Result<Vec<u32>> {
        let flags = self.each_row(batch, schema, |row| self.expression.flag(row))?;
        Ok((0..).zip(flags).filter(|(_, flag)| *flag == Some(true)).map(|(row, _)| row).collect())
    }

    /// Refuses what is not a condition.
    pub(crate) fn check_is_condition(&self) -> Result<(), Fault> {
        if self.value_type.shared_with(Type::Flag).is_some() {
            return Ok(());
        }
        let cause = format!("a filter must be true or false, but this is {}", self.value_type.in_words());
        Err(Fault::new(cause, "compare it with something, as in house_edge < 0.005"))
    }

    pub(super) fn finite_numbers(&self, batch: &Batch, schema: &Schema) -> Result<Vec<Cell>> {
        self.numbers(batch, schema, |number| finite(number, &self.at))
    }

    /// Its number in each row. Those that are not empty go through `vet`.
    pub(super) fn numbers(
        &self,
        batch: &Batch,
        schema: &Schema,
        vet: impl Fn(f64) -> Evaluated<f64>,
    ) -> Result<Vec<Cell>> {
        self.each_row(batch, schema, |row| {
            let number = self.expression.number(row)?;
            if number.is_nan() { Ok(Cell::EMPTY) } else { vet(number).map(Cell::real) }
        })
    }

    #[inline]
    pub(super) fn each_row<T>(
        &self,
        batch: &Batch,
        schema: &Schema,
        work_out: impl Fn(Row) -> Evaluated<T>,
    ) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(batch.len);
        for row in batch.rows() {
            values.push(work_out(row).map_err(|mistake| self.failure(*mistake, &schema.describe(row)))?);
        }
        Ok(values)
    }

    #[cold]
    fn failure(&self, Mistake { fault, at }: Mistake, row: &str) -> Error {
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
