//! One figure that a summary works out over the rows of each group, such as `mean(house_edge, shoe_chance)`.

use super::checked::Formula;
use super::evaluation::finite;
use super::syntax::Mistake;
use crate::batch::Batch;
use crate::chunk::Cell;
use crate::error::Result;
use crate::schema::Schema;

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
    pub(super) weight: Option<Formula>,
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
                    return Err(Box::new(Mistake::new("this weight is negative", fix, &weight.at)));
                }
                finite(number, &weight.at)
            })
        });
        weights.transpose()
    }
}
