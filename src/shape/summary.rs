//! The `summary` step: one row for each group of rows, in the order that the groups first appear.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::formula::{Aggregate, Formula, Statistic};
use super::rows::RowCodec;
use super::{Computed, add_computed};
use crate::batch::{Batch, Column, Datum, Emit, Row};
use crate::chunk::Cell;
use crate::error::{Error, Fault, Result, Span, with_commas};
use crate::schema::{Need, Needs, Schema};
use crate::value::{Number, Value};

const MOST_GROUPS: usize = 1_000_000;

/// Of groups times aggregates.
const MOST_FIGURES: usize = 20_000_000;

/// Of the common denominator of an exact sum. Putting a longer one in lowest terms would take many seconds.
const MOST_DIGITS: u64 = 100_000;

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
    pub(super) fn needs_of_rows(&mut self, of_groups: &Needs) -> Needs {
        let mut needs = Needs::default();
        for aggregate in &mut self.aggregates {
            let is_written_as_fraction = |value: &Computed| {
                value.formula.bare_field() == Some(aggregate.field) && of_groups.of(value.field) == Need::Fraction
            };
            if self.schema[aggregate.field].is_exact_sum && self.values.iter().any(is_written_as_fraction) {
                aggregate.fraction_of = aggregate.value.as_ref().and_then(Formula::bare_field);
                aggregate.fraction_of.into_iter().for_each(|field| needs.add(field, Need::Fraction));
            }
        }
        needs.add_values(self.by.iter().copied().chain(self.aggregates.iter().flat_map(Aggregate::fields)));
        self.by.iter().enumerate().for_each(|(own, &field)| needs.add(field, of_groups.of(own)));
        needs
    }

    fn most_groups(&self) -> usize {
        MOST_GROUPS.min(MOST_FIGURES / self.aggregates.len().max(1))
    }

    /// Refuses so many groups, if they are past a limit.
    pub(crate) fn check_size(&self, groups: u64) -> Result<()> {
        let (limit, unit) = match self.most_groups() {
            most if groups <= most as u64 => return Ok(()),
            MOST_GROUPS => (MOST_GROUPS, "groups"),
            _ => (MOST_FIGURES, "groups × aggregates"),
        };
        let cause = format!("the summary is over the limit of {} {unit}", with_commas(limit as u64));
        Err(self.refuse(cause, "name fewer columns in `by`, or round a computed one"))
    }

    fn refuse(&self, cause: String, fix: &str) -> Error {
        Error::input(Fault::new(cause, fix).at(&self.span))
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
    /// For each aggregate.
    accumulators: Vec<Accumulators>,
    has_rows: bool,
}

impl<'a> Summarising<'a> {
    pub(super) fn new(summary: &'a Summary) -> Self {
        let mut groups = FxHashMap::default();
        // Without `by` there is one group, even of no rows.
        groups.extend(summary.by.is_empty().then(|| (Box::default(), 0)));
        let accumulators = summary.aggregates.iter().map(|_| Accumulators::default()).collect();
        Self { summary, groups, first_rows: Vec::new(), codec: None, accumulators, has_rows: false }
    }

    /// Takes a batch that has been through [`Summary::add_arguments`].
    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        let groups = self.group_of_each_row(batch)?;
        let aggregates = &self.summary.aggregates;
        self.has_rows |= batch.len > 0;
        let (arguments, _) = batch.columns[batch.columns.len() - 2 * aggregates.len()..].as_chunks();
        for ((aggregate, accumulators), [values, weights]) in
            aggregates.iter().zip(&mut self.accumulators).zip(arguments)
        {
            accumulators.grow(aggregate, self.groups.len(), self.summary.most_groups());
            for (row, &group) in groups.iter().enumerate() {
                if let (Some(value), Some(weight)) = (argument(values, row), argument(weights, row))
                    && weight > 0.0
                {
                    accumulators.add(group as usize, aggregate.statistic, value, weight);
                }
            }
            let Some(field) = aggregate.fraction_of else { continue };
            for (row, &group) in batch.rows().zip(&groups) {
                if let Datum::Exact(_, number) | Datum::Given(Value::Number(number)) = row.get(field)
                    && !accumulators.fractions[group as usize].add(number)
                {
                    let cause = format!("an exact sum is over the limit of {} digits", with_commas(MOST_DIGITS));
                    return Err(self.summary.refuse(cause, "write it in decimals, with format = \"number\" in `show`"));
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
        self.summary.check_size(self.groups.len() as u64 + 1)?;
        let codec = self.codec.get_or_insert_with(|| RowCodec::new(batch, self.summary.by.iter().copied()));
        codec.encode(batch, row, &mut self.first_rows);
        let group = self.groups.len() as u32;
        self.groups.insert(key.into(), group);
        Ok(group)
    }

    pub(super) fn finish(self, emit: Emit) -> Result<()> {
        let Self { summary, groups, first_rows, codec, mut accumulators, has_rows } = self;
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
            for (aggregate, accumulators) in summary.aggregates.iter().zip(&mut accumulators) {
                accumulators.grow(aggregate, count, count);
                let results =
                    (start..start + len).map(|group| accumulators.result(group, aggregate.statistic, has_rows));
                batch.columns[aggregate.field] = match aggregate.fraction_of {
                    Some(_) => Column::Exact(
                        results.zip(accumulators.fractions[start..].iter().map(ExactSum::total)).collect(),
                    ),
                    None => Column::Reals(results.collect()),
                };
            }
            add_computed(&summary.values, &mut batch, &summary.schema)?;
            emit(&batch)?;
        }
        Ok(())
    }
}

/// A row's value or weight. One that the aggregate does not take is 1.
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
    fn add(&mut self, term: f64) {
        let sum = self.sum + term;
        self.lost += if self.sum.abs() >= term.abs() { (self.sum - sum) + term } else { (term - sum) + self.sum };
        self.sum = sum;
    }

    fn total(self) -> f64 {
        self.sum + self.lost
    }
}

/// A sum of fractions over their least common denominator. It is put in lowest terms only at the end.
#[derive(Clone)]
struct ExactSum {
    numerator: BigInt,
    denominator: BigInt,
}

impl ExactSum {
    /// Says whether the sum is still within [`MOST_DIGITS`].
    fn add(&mut self, term: &Number) -> bool {
        let (numerator, denominator) = term.to_ratio().into_raw();
        let remainder = &self.denominator % &denominator;
        if !remainder.is_zero() {
            let lacking = &denominator / remainder.gcd(&denominator);
            self.numerator *= &lacking;
            self.denominator *= lacking;
        }
        self.numerator += &self.denominator / denominator * numerator;
        self.denominator.bits() as f64 * std::f64::consts::LOG10_2 <= MOST_DIGITS as f64
    }

    fn total(&self) -> Number {
        BigRational::new(self.numerator.clone(), self.denominator.clone()).into()
    }
}

/// What is kept of one aggregate while the rows go by, for each group. A list that it has no use for stays empty.
#[derive(Default)]
struct Accumulators {
    weights: Vec<CompensatedSum>,
    /// Of the weighted values. For a spread, of the weighted squares of their distances from the mean.
    /// For `min` and `max`, the extreme so far.
    terms: Vec<CompensatedSum>,
    /// For a spread: the mean so far.
    means: Vec<CompensatedSum>,
    fractions: Vec<ExactSum>,
}

impl Accumulators {
    /// Makes room for so many groups, and never reserves it for more than `most`.
    fn grow(&mut self, aggregate: &Aggregate, groups: usize, most: usize) {
        let means = (aggregate.statistic == Statistic::Stdev).then_some(&mut self.means);
        for sums in [&mut self.weights, &mut self.terms].into_iter().chain(means) {
            sums.reserve_exact(groups.next_power_of_two().min(most) - sums.len());
            sums.resize(groups, CompensatedSum::default());
        }
        if aggregate.fraction_of.is_some() {
            self.fractions.resize(groups, ExactSum { numerator: 0.into(), denominator: 1.into() });
        }
    }

    /// Takes in a value that is not empty, whose weight is above 0.
    fn add(&mut self, group: usize, statistic: Statistic, value: f64, weight: f64) {
        let (weights, terms) = (&mut self.weights[group], &mut self.terms[group]);
        let weight_before = weights.total();
        weights.add(weight);
        match statistic {
            Statistic::Count => {}
            Statistic::Sum | Statistic::Mean | Statistic::Share => terms.add(weight * value),
            Statistic::Min | Statistic::Max if weight_before == 0.0 => terms.sum = value,
            Statistic::Min => terms.sum = terms.sum.min(value),
            Statistic::Max => terms.sum = terms.sum.max(value),
            // West's update (1979). Subtracting the squared mean at the end would lose a small spread.
            Statistic::Stdev => {
                let mean = &mut self.means[group];
                let distance = (value - mean.sum) - mean.lost;
                let step = distance * (weight / weights.total());
                mean.add(step);
                terms.add(weight_before * distance * step);
            }
        }
    }

    fn result(&self, group: usize, statistic: Statistic, has_rows: bool) -> Cell {
        let (weight, total) = (self.weights[group].total(), self.terms[group].total());
        let result = match statistic {
            Statistic::Count => weight,
            // Nothing adds up to 0, but figures that are all missing add up to nothing known.
            Statistic::Sum if !has_rows => 0.0,
            _ if weight == 0.0 => return Cell::EMPTY,
            Statistic::Sum | Statistic::Min | Statistic::Max => total,
            Statistic::Mean | Statistic::Share => total / weight,
            Statistic::Stdev => (total / weight).sqrt(),
        };
        // A sum that overflowed is NaN, which a formula would take for empty. It refuses an infinity.
        Cell::real(if result.is_nan() { f64::INFINITY } else { result })
    }
}
