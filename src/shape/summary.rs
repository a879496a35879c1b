//! The `summary` step: one row for each group of rows, in the order that the groups first appear.

use rustc_hash::FxHashMap;

use super::formula::{Aggregate, Statistic};
use super::rows::RowCodec;
use super::steps::{Computed, add_computed};
use crate::batch::{Batch, Column, Emit, Row};
use crate::chunk::Cell;
use crate::error::{Error, Fault, Result, Span, with_commas};
use crate::schema::{Needs, Schema};
use crate::value::Value;

const MOST_GROUPS: usize = 1_000_000;

pub(crate) struct Summary {
    /// The fields of the rows that tell groups apart. They are the first fields of `schema`.
    pub(crate) by: Vec<usize>,
    pub(crate) aggregates: Vec<Aggregate>,
    pub(crate) values: Vec<Computed>,
    /// Of the groups.
    pub(crate) schema: Schema,
    pub(crate) span: Span,
}

impl Summary {
    /// What it needs of the rows, given what is needed of the groups.
    pub(super) fn needs_of_rows(&self, of_groups: &Needs) -> Needs {
        let mut needs = Needs::default();
        needs.add_values(self.by.iter().copied().chain(self.aggregates.iter().flat_map(Aggregate::fields)));
        self.by.iter().enumerate().for_each(|(own, &field)| needs.add(field, of_groups.of(own)));
        needs
    }

    /// Appends two columns for each aggregate: what each row adds, and its weight. Workers do this.
    pub(super) fn add_arguments(&self, batch: &mut Batch, rows: &Schema) -> Result<()> {
        for aggregate in &self.aggregates {
            let arguments = [aggregate.values(batch, rows)?, aggregate.weights(batch, rows)?];
            batch.columns.extend(arguments.map(|cells| cells.map_or(Column::Absent, Column::Reals)));
        }
        Ok(())
    }
}

/// Gathers the groups. Rows are added in their order, so the sums never depend on threads or shards.
pub(super) struct Summarising<'a> {
    summary: &'a Summary,
    /// Each group's index, by its values of `by`.
    groups: FxHashMap<Box<[Value]>, u32>,
    /// The cells of `by` in each group's first row, and what reads them.
    first_rows: Vec<u8>,
    codec: Option<RowCodec>,
    /// For each aggregate, by group.
    accumulators: Vec<Vec<Accumulator>>,
}

impl<'a> Summarising<'a> {
    pub(super) fn new(summary: &'a Summary) -> Self {
        let mut groups = FxHashMap::default();
        // Without `by` there is one group, even of no rows.
        groups.extend(summary.by.is_empty().then(|| (Box::default(), 0)));
        let accumulators = vec![vec![Accumulator::default(); groups.len()]; summary.aggregates.len()];
        Self { summary, groups, first_rows: Vec::new(), codec: None, accumulators }
    }

    /// Takes a batch that has been through [`Summary::add_arguments`].
    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        let groups = self.group_of_each_row(batch)?;
        let aggregates = &self.summary.aggregates;
        let (arguments, _) = batch.columns[batch.columns.len() - 2 * aggregates.len()..].as_chunks();
        for ((aggregate, accumulators), [values, weights]) in
            aggregates.iter().zip(&mut self.accumulators).zip(arguments)
        {
            accumulators.resize(self.groups.len(), Accumulator::default());
            for (row, &group) in groups.iter().enumerate() {
                if let (Some(value), Some(weight)) = (argument(values, row), argument(weights, row))
                    && weight > 0.0
                {
                    accumulators[group as usize].add(aggregate.statistic, value, weight);
                }
            }
        }
        Ok(())
    }

    fn group_of_each_row(&mut self, batch: &Batch) -> Result<Vec<u32>> {
        let by = &self.summary.by;
        let are_alike = |one: Row, other: Row| by.iter().all(|&field| one.get(field) == other.get(field));
        let (mut groups, mut key) = (Vec::with_capacity(batch.len), Vec::new());
        for (index, row) in batch.rows().enumerate() {
            // A grid repeats its slower values row after row.
            if index > 0 && are_alike(batch.row(index - 1), row) {
                groups.push(groups[index - 1]);
                continue;
            }
            key.clear();
            key.extend(by.iter().map(|&field| row.get(field).to_value_as_compared()));
            groups.push(match self.groups.get(&key[..]) {
                Some(&group) => group,
                None => self.new_group(&key, batch, index)?,
            });
        }
        Ok(groups)
    }

    fn new_group(&mut self, key: &[Value], batch: &Batch, row: usize) -> Result<u32> {
        if self.groups.len() == MOST_GROUPS {
            let cause = format!("the summary is over the limit of {} groups", with_commas(MOST_GROUPS as u64));
            let fix = "name fewer columns in `by`, or round a computed one";
            return Err(Error::input(Fault::new(cause, fix).at(&self.summary.span)));
        }
        let codec = self.codec.get_or_insert_with(|| RowCodec::new(batch, self.summary.by.iter().copied()));
        codec.encode(batch, row, &mut self.first_rows);
        let group = self.groups.len() as u32;
        self.groups.insert(key.into(), group);
        Ok(group)
    }

    pub(super) fn finish(self, emit: Emit) -> Result<()> {
        let Self { summary, groups, first_rows, codec, accumulators } = self;
        let (count, mut first_rows) = (groups.len(), &first_rows[..]);
        drop(groups);
        for start in (0..count).step_by(Batch::USUAL_LEN) {
            let len = Batch::USUAL_LEN.min(count - start);
            let mut batch = Batch { len, columns: vec![Column::Absent; summary.schema.fields.len()] };
            if let Some(codec) = &codec {
                let mut rows = codec.batch();
                (0..len).for_each(|_| codec.decode(&mut first_rows, &mut rows));
                for (own, &field) in summary.by.iter().enumerate() {
                    batch.columns[own] = std::mem::take(&mut rows.columns[field]);
                }
            }
            for (aggregate, accumulators) in summary.aggregates.iter().zip(&accumulators) {
                let results = accumulators[start..][..len].iter().map(|group| group.result(aggregate.statistic));
                batch.columns[aggregate.field] = Column::Reals(results.collect());
            }
            add_computed(&summary.values, &mut batch, &summary.schema)?;
            emit(&batch)?;
        }
        Ok(())
    }
}

/// A row's value or weight. One that the aggregate does not take is 1.
#[inline]
fn argument(column: &Column, row: usize) -> Option<f64> {
    match column {
        Column::Reals(cells) => Cell::get(cells[row]),
        _ => Some(1.0),
    }
}

/// Neumaier's sum, which carries along what each addition rounds away.
#[derive(Clone, Copy, Default)]
struct CompensatedSum {
    sum: f64,
    lost: f64,
}

impl CompensatedSum {
    #[inline]
    fn add(&mut self, term: f64) {
        let sum = self.sum + term;
        self.lost += if self.sum.abs() >= term.abs() { (self.sum - sum) + term } else { (term - sum) + self.sum };
        self.sum = sum;
    }

    fn total(self) -> f64 {
        self.sum + self.lost
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Accumulator {
    weights: CompensatedSum,
    /// Of the weighted values. For a spread, of the weighted squares of their distances from the mean.
    terms: CompensatedSum,
    /// The least or the greatest value so far, or for a spread the mean so far.
    running: CompensatedSum,
}

impl Accumulator {
    /// Takes in a value that is not empty, whose weight is above 0.
    #[inline]
    pub(super) fn add(&mut self, statistic: Statistic, value: f64, weight: f64) {
        let weight_before = self.weights.total();
        self.weights.add(weight);
        let extreme = &mut self.running.sum;
        match statistic {
            Statistic::Count => {}
            Statistic::Sum | Statistic::Mean | Statistic::Share => self.terms.add(weight * value),
            Statistic::Min | Statistic::Max if weight_before == 0.0 => *extreme = value,
            Statistic::Min => *extreme = extreme.min(value),
            Statistic::Max => *extreme = extreme.max(value),
            // West's update (1979). Subtracting the squared mean at the end would lose a small spread.
            Statistic::Stdev => {
                let distance = (value - self.running.sum) - self.running.lost;
                let step = distance * (weight / self.weights.total());
                self.running.add(step);
                self.terms.add(weight_before * distance * step);
            }
        }
    }

    pub(super) fn result(&self, statistic: Statistic) -> Cell {
        let (weight, total) = (self.weights.total(), self.terms.total());
        let result = match statistic {
            Statistic::Count => weight,
            Statistic::Sum => total,
            _ if weight == 0.0 => return Cell::EMPTY,
            Statistic::Min | Statistic::Max => self.running.sum,
            Statistic::Mean | Statistic::Share => total / weight,
            Statistic::Stdev => (total / weight).sqrt(),
        };
        // A sum that overflowed is NaN, which a formula would take for empty. It refuses an infinity.
        Cell::real(if result.is_nan() { f64::INFINITY } else { result })
    }
}
