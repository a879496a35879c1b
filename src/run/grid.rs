//! Makes points, and chunks of rows, from their numbers.
//!
//! A point's number counts through the axes as an odometer does: of `decks = [1, 2], peek = [true, false]`, point 2
//! has two decks and a peek. No table is ever listed whole, so one of a billion points takes no more memory.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::costs::pieces;
use crate::batch::Condition;
use crate::chunk::{Cell, Chunk, Nesting, Points};
use crate::declare::{Domain, Numbers, Parameter};
use crate::error::{Diagnostics, Error, Fault, MOST_DIAGNOSTICS, Result};
use crate::models::{Cost, Request};
use crate::scenario::{Axis, Computation, Invalid, Limits};
use crate::value::Value;

/// An axis with up to this many values is read once for the whole table.
const MOST_SHARED_VALUES: u64 = 1 << 14;

/// How many points are read together, unless their cases are so long that they would pass the bytes.
const POINTS_AT_ONCE: u64 = 1024;
const CASE_BYTES_AT_ONCE: u64 = 1 << 20;

pub(super) struct Grid<'a> {
    pub(super) computation: &'a Computation,
    pub(super) limits: Limits,
    /// How many points to read together, where they are only looked at.
    pub(super) points_at_once: u64,
    pub(super) most_points_in_chunk: u64,
    /// By any one point, before the filters on row keys.
    pub(super) most_rows_listed: u64,
    /// What the table asks of its model.
    pub(super) request: Request,
    /// The defaults, one for each field, then the values of the short axes.
    pub(super) shared: Arc<Vec<Value>>,
    /// For each axis, its entries among the shared values: all or none.
    shared_entries: Vec<PooledEntries>,
    /// The grid or the cases pick some of a point's rows.
    picks_rows: bool,
}

/// Neighbouring entries of an axis whose values are in a pool, and the slot of the first value.
#[derive(Clone, Copy)]
struct PooledEntries {
    start: u64,
    len: u64,
    slot: u32,
}

/// Where the reading of one axis stands.
struct AxisCursor<'a> {
    axis: &'a Axis,
    len: u64,
    entry: u64,
    pooled: PooledEntries,
}

impl<'a> Grid<'a> {
    /// The grid of a computation whose size is within the limits.
    pub(super) fn new(computation: &'a Computation, limits: Limits) -> Result<Self> {
        let longest_case = computation.cases().map_or(1, |cases| cases.longest_record.max(1));
        let most_points_in_chunk = (CASE_BYTES_AT_ONCE / longest_case as u64).max(1);
        let (mut shared, mut shared_entries) = (computation.defaults.clone(), Vec::new());
        for axis in &computation.axes {
            let is_short = axis.len().saturating_mul(axis.fields.len() as u64) <= MOST_SHARED_VALUES;
            let is_light = axis.cases().is_none() || axis.len() <= most_points_in_chunk;
            let len = if is_short && is_light { axis.len() } else { 0 };
            shared_entries.push(PooledEntries { start: 0, len, slot: shared.len() as u32 });
            axis.read(0..len, &mut shared)?;
        }
        let grid = Self {
            computation,
            limits,
            points_at_once: POINTS_AT_ONCE.min(most_points_in_chunk),
            most_points_in_chunk,
            most_rows_listed: 1,
            request: Request {
                wanted: computation.wanted,
                fractions: computation.fractions,
                max_work: limits.max_work,
            },
            shared: Arc::new(shared),
            shared_entries,
            picks_rows: !computation.picks.is_empty() || computation.filters.iter().any(Option::is_some),
        };
        Ok(Self { most_rows_listed: grid.check_size()?, ..grid })
    }

    pub(super) fn points(&self, numbers: &[u64]) -> Result<Points<'_>> {
        let computation = self.computation;
        let mut slots: Vec<u32> = (0..computation.defaults.len() as u32).collect();
        let mut points = Points::new(&self.shared, &computation.files, slots.len(), numbers.len());
        let fastest_first = computation.axes.iter().zip(&self.shared_entries).rev();
        let mut cursors: Vec<_> =
            fastest_first.map(|(axis, &pooled)| AxisCursor { axis, len: axis.len(), entry: 0, pooled }).collect();
        let mut following = None;
        for &number in numbers {
            // Neighbouring points are counted off as on an odometer, which needs no division.
            let (is_next, mut rest) = (following == Some(number), number);
            for cursor in &mut cursors {
                if is_next {
                    cursor.entry = if cursor.entry + 1 == cursor.len { 0 } else { cursor.entry + 1 };
                } else {
                    (cursor.entry, rest) = (rest % cursor.len, rest / cursor.len);
                }
                if cursor.entry.wrapping_sub(cursor.pooled.start) >= cursor.pooled.len {
                    cursor.read_on(self.points_at_once, &mut points)?;
                }
                cursor.fill(&mut slots);
                if is_next && cursor.entry != 0 {
                    break;
                }
            }
            points.push(&slots);
            following = Some(number + 1);
        }
        if let Some(expander) = &computation.expander {
            expander.apply(&mut points, computation.problem_field());
        }
        Ok(points)
    }

    /// Whether every point is known to be valid and to have one row.
    pub(super) fn is_uniform(&self) -> bool {
        let has_bad_cases = self.computation.cases().is_some_and(|cases| cases.any_bad);
        self.computation.model.declaration().is_uniform && self.computation.expander.is_none() && !has_bad_cases
    }

    /// Hands `add` the keys of those of a point's rows that the table keeps, and with a request gives the point's cost.
    /// A fault makes the point invalid.
    pub(super) fn list_rows(
        &self,
        (points, index): (&Points, usize),
        request: Option<&Request>,
        add: &mut dyn FnMut(&[Cell]),
    ) -> Result<Cost, Fault> {
        let (Computation { model, filters, picks, .. }, point) = (self.computation, points.get(index));
        if let Value::Text(problem) = point.value(self.computation.problem_field()) {
            return Err(Fault::new(&**problem, "mend the case"));
        }
        points.fault(index).map_or(Ok(()), |fault| Err(fault.clone()))?;
        if !self.picks_rows {
            return model.rows(point, request, add);
        }
        let picked = picks.iter().map(|&(key, field)| (key, &model.declaration().keys[key], point.value(field)));
        let (picked, mut has_rows) = (picked.filter(|(.., value)| **value != Value::Empty), false);
        let listed = model.rows(point, request, &mut |keys| {
            let passes = |(filter, key): (&Option<Vec<Cell>>, _)| {
                filter.as_ref().is_none_or(|own| own.binary_search(key).is_ok())
            };
            if filters.iter().zip(keys).all(passes)
                && picked.clone().all(|(key, own, value)| own.key_cell(value) == keys[key])
            {
                has_rows = true;
                add(keys);
            }
        })?;
        // A case that picks a row must have it.
        let lacking: Vec<_> =
            picked.filter(|_| !has_rows).map(|(_, key, value)| format!("{} = {value}", key.name)).collect();
        if lacking.is_empty() {
            return Ok(listed);
        }
        Err(Fault::new(format!("the case has no row with {}", lacking.join(", ")), "pick a row that can occur"))
    }

    /// The points' rows, with their keys but no results yet.
    pub(super) fn chunk(&self, numbers: Vec<u64>) -> Result<Chunk<'_>> {
        let computation = self.computation;
        let mut chunk = Chunk::new(self.points(&numbers)?, numbers, computation.layout);
        if self.is_uniform() {
            chunk.add_one_row_each();
            return Ok(chunk);
        }
        for index in 0..chunk.numbers.len() {
            if let Err(fault) = chunk.add_point(|points, add| self.list_rows((points, index), None, add).map(drop))
                && computation.invalid == Invalid::Blank
            {
                chunk.points.set(index, computation.problem_field(), Value::Text(fault.cause.into()));
                chunk.add_blank_row();
            }
        }
        Ok(chunk)
    }

    /// Each point as messages name it, by those of its fields that pass a test: `decks = 8, peek = true`.
    pub(super) fn describe(&self, numbers: &[u64], is_named: impl Fn(usize) -> bool) -> Result<Vec<String>> {
        let (schema, mut described) = (&self.computation.schema, Vec::new());
        for numbers in numbers.chunks(self.points_at_once as usize) {
            let mut chunk = Chunk::new(self.points(numbers)?, numbers.to_vec(), self.computation.layout);
            chunk.add_one_row_each();
            let named = || schema.identifying().filter(|&field| is_named(field));
            described.extend(self.batch(&mut chunk).rows().map(|row| schema.describe_by(named(), row)));
        }
        Ok(described)
    }

    /// Says which point each fault is about, and points at its case or else at its table.
    /// There must be at least one, each with its point's number.
    pub(super) fn refusal(&self, mut faults: Vec<(u64, Fault)>) -> Error {
        let computation = self.computation;
        faults.sort_by_key(|(number, _)| *number);
        faults.truncate(MOST_DIAGNOSTICS);
        let numbers: Vec<u64> = faults.iter().map(|(number, _)| *number).collect();
        let points = match self.describe(&numbers, |_| true) {
            Ok(points) => points,
            Err(error) => return error,
        };
        let spans = match computation.cases() {
            Some(cases) => {
                cases.locate(&numbers.iter().map(|&own| computation.nesting(0).entry(own)).collect::<Vec<_>>())
            }
            None => vec![computation.span.clone(); numbers.len()],
        };
        let mut errors = Diagnostics::default();
        for (((_, Fault { cause, fix }), point), span) in faults.into_iter().zip(points).zip(spans) {
            errors.push(Fault::new(format!("{cause} (at {point})"), fix).at(&span));
        }
        errors.finish().expect_err("there is a fault")
    }
}

impl AxisCursor<'_> {
    /// Pools the current entry. While the reading is in order, it takes ever more entries with it.
    #[cold]
    fn read_on(&mut self, most_entries: u64, points: &mut Points) -> Result<()> {
        let is_in_order = self.entry == self.pooled.start + self.pooled.len;
        let wanted = if is_in_order { (2 * self.pooled.len).clamp(1, most_entries) } else { 1 };
        let (len, (slot, pool)) = (wanted.min(self.len - self.entry), points.pool());
        self.pooled = PooledEntries { start: self.entry, len, slot };
        self.axis.read(self.entry..self.entry + len, pool)
    }

    /// Points each of the axis's fields at the current entry's value.
    fn fill(&self, slots: &mut [u32]) {
        let fields = &self.axis.fields;
        let first = self.pooled.slot + (self.entry - self.pooled.start) as u32 * fields.len() as u32;
        (first..).zip(fields).for_each(|(slot, &field)| slots[field] = slot);
    }
}

/// The points at chosen entries of some axes, in row order. Each axis has those in rising order, or `None` for all.
pub(super) struct Selection(Vec<(Nesting, Option<Vec<u64>>)>);

impl Selection {
    fn new(computation: &Computation, choose: impl Fn(&Axis) -> Option<Vec<u64>>) -> Self {
        let chosen = |(index, axis)| {
            let (nesting, entries) = (computation.nesting(index), choose(axis));
            (Nesting { len: entries.as_ref().map_or(nesting.len, |entries| entries.len() as u64), ..nesting }, entries)
        };
        Self(computation.axes.iter().enumerate().map(chosen).collect())
    }

    /// At least the points whose rows can meet some conditions.
    pub(super) fn meeting(computation: &Computation, conditions: &[Condition]) -> Self {
        Self::new(computation, |axis| {
            let values = axis.values()?;
            let condition = conditions.iter().find(|condition| condition.field == axis.fields[0])?;
            let entries: BTreeSet<u64> = condition.values.iter().filter_map(|value| values.find(value)).collect();
            Some(entries.into_iter().collect())
        })
    }

    pub(super) fn len(&self) -> u64 {
        self.0.iter().map(|(nesting, _)| nesting.len).product()
    }

    /// The numbers of some of its points.
    pub(super) fn numbers(&self, indices: Range<u64>) -> Vec<u64> {
        if self.0.iter().all(|(_, entries)| entries.is_none()) {
            return indices.collect();
        }
        let number = |mut rest: u64| {
            let mut number = 0;
            for (Nesting { stride, len }, entries) in self.0.iter().rev() {
                number += stride * entries.as_ref().map_or(rest % len, |entries| entries[(rest % len) as usize]);
                rest /= len;
            }
            number
        };
        indices.map(number).collect()
    }
}

/// Checking a table's size.
impl Grid<'_> {
    /// Gives the most rows that a point can list. An absurd table is refused at once, since only the axes that bear on
    /// its size are looked at.
    fn check_size(&self) -> Result<u64> {
        let computation = self.computation;
        if self.is_uniform() && computation.fractions.is_empty() {
            return Ok(1);
        }
        // The first entry of any other axis stands for all its entries.
        let choosing = |choose: fn(&Axis) -> Option<Vec<u64>>| {
            Selection::new(computation, |axis| if self.bears_on_size(axis) { choose(axis) } else { Some(vec![0]) })
        };
        let (ends, all) = (choosing(|axis| Some(axis.values()?.ends())), choosing(|_| None));
        // The rows of a uniform table are its points, which have been counted.
        if self.is_uniform() {
            return self.check_rows(&ends, 1);
        }
        // A limit is nearly always passed at the end of a range, which may be slow to reach.
        if ends.len() < all.len() {
            self.check_rows(&ends, 1)?;
        }
        self.check_rows(&all, computation.points / all.len())
    }

    fn bears_on_size(&self, axis: &Axis) -> bool {
        let parameters = self.computation.model.declaration().parameters;
        let any_sets_size = parameters.iter().any(|parameter| parameter.sets_size);
        let sets_size = |own: &Parameter| own.sets_size || (own.sets_others.is_some() && any_sets_size);
        // A bad case has no values to go by, so it cannot stand for the others.
        let has_bad_cases = axis.cases().is_some_and(|cases| cases.any_bad);
        has_bad_cases || axis.fields.iter().filter_map(|&field| parameters.get(field)).any(sets_size)
    }

    /// Checks some points that each stand for `points_alike`, and gives the most rows that one can list.
    fn check_rows(&self, selection: &Selection, points_alike: u64) -> Result<u64> {
        let Computation { model, filters, .. } = self.computation;
        let values_of_keys =
            model.declaration().keys.iter().zip(filters).map(|(key, filter)| match (filter, key.domain) {
                (Some(kept), _) => kept.len() as u64,
                (None, Domain::Words(words)) => words.len() as u64,
                (None, Domain::Number(Numbers::Whole, least, most)) => most.abs_diff(least) + 1,
                (None, _) => u64::MAX,
            });
        let (most_kept, mut rows, mut most_listed) = (values_of_keys.fold(1, u64::saturating_mul), 0_u64, 1);
        for numbers in pieces(0..selection.len(), self.points_at_once).map(|indices| selection.numbers(indices)) {
            let points = self.points(&numbers)?;
            for (point, &number) in numbers.iter().enumerate().map(|(index, number)| (points.get(index), number)) {
                let listed = match point.value(self.computation.problem_field()) {
                    Value::Text(_) => 1,
                    _ => model.most_rows(point, &self.request).map_err(|fault| self.refusal(vec![(number, fault)]))?,
                };
                most_listed = most_listed.max(listed);
                rows = rows.saturating_add(listed.min(most_kept).saturating_mul(points_alike));
                if rows > self.limits.max_rows {
                    return Err(Error::input(self.computation.too_many_rows(self.limits)));
                }
            }
        }
        Ok(most_listed)
    }
}
