//! Makes points, and chunks of rows, from their numbers.

use std::sync::Arc;

use super::batch::Batcher;
use crate::batch::Batch;
use crate::chunk::{Cell, Chunk, Point, Points};
use crate::error::{Fault, Result};
use crate::models::{Cost, Request};
use crate::scenario::{Axis, Computation, Invalid, Limits};
use crate::value::Value;

/// An axis with up to this many values is read once for the whole table.
const MOST_SHARED_VALUES: u64 = 1 << 14;

/// How many points are read together, unless their cases are so long that they would pass the bytes.
const POINTS_AT_ONCE: u64 = 1024;
const CASE_BYTES_AT_ONCE: u64 = 1 << 20;

pub(crate) struct Grid<'a> {
    pub(crate) computation: &'a Computation,
    pub(crate) limits: Limits,
    /// How many points to read together, where they are only looked at.
    pub(crate) points_at_once: u64,
    pub(super) most_points_in_chunk: u64,
    /// By any one point, before the filters on row keys.
    pub(super) most_rows_listed: u64,
    request: Request,
    /// The defaults, one for each field, then the values of the short axes.
    shared: Arc<Vec<Value>>,
    /// For each axis, its entries among the shared values: all or none.
    shared_entries: Vec<PooledEntries>,
    has_filters: bool,
    batcher: Batcher<'a>,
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
    pub(super) fn new(computation: &'a Computation, limits: Limits) -> Result<Self> {
        let most_points_in_chunk = (CASE_BYTES_AT_ONCE / computation.longest_case().max(1)).max(1);
        let (mut shared, mut shared_entries) = (computation.defaults.clone(), Vec::new());
        for axis in &computation.axes {
            let is_short = axis.len().saturating_mul(axis.fields.len() as u64) <= MOST_SHARED_VALUES;
            let is_light = axis.cases().is_none() || axis.len() <= most_points_in_chunk;
            let len = if is_short && is_light { axis.len() } else { 0 };
            shared_entries.push(PooledEntries { start: 0, len, slot: shared.len() as u32 });
            axis.read(0..len, &mut shared)?;
        }
        let shared = Arc::new(shared);
        Ok(Self {
            computation,
            limits,
            points_at_once: POINTS_AT_ONCE.min(most_points_in_chunk),
            most_points_in_chunk,
            most_rows_listed: 1,
            request: Request::new(computation.wanted, computation.fractions, limits.max_work),
            batcher: Batcher::new(computation, Arc::clone(&shared)),
            shared,
            shared_entries,
            has_filters: computation.filters.iter().any(Option::is_some),
        })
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

    /// What the table asks of its model.
    pub(crate) fn request(&self) -> &Request {
        &self.request
    }

    /// Whether every point is known to be valid and to have one row.
    pub(super) fn is_uniform(&self) -> bool {
        let computation = self.computation;
        computation.model.is_uniform() && computation.expander.is_none() && !computation.has_bad_cases()
    }

    /// The most rows that a point can list, valid or not, or the limit that it passes.
    pub(super) fn most_rows(&self, point: Point) -> Result<u64, Fault> {
        match point.value(self.computation.problem_field()) {
            Value::Text(_) => Ok(1),
            _ => self.computation.model.most_rows(point, &self.request),
        }
    }

    /// The point, unless it is invalid whatever the model says.
    #[inline]
    fn well_formed<'p>(&self, points: &'p Points, index: usize) -> Result<Point<'p>, Fault> {
        let point = points.get(index);
        if let Value::Text(problem) = point.value(self.computation.problem_field()) {
            return Err(Fault::new(&**problem, "mend the case"));
        }
        points.fault(index).map_or(Ok(point), |fault| Err(fault.clone()))
    }

    #[inline]
    fn keeps(&self, keys: &[Cell]) -> bool {
        let mut filters = self.computation.filters.iter().zip(keys);
        !self.has_filters || filters.all(|(filter, &key)| filter.as_ref().is_none_or(|filter| filter.keeps(key)))
    }

    /// How many rows of a point the table keeps and what the point costs, or why it is invalid.
    #[inline]
    pub(super) fn rows_and_cost(&self, points: &Points, index: usize) -> Result<(u64, Cost), Fault> {
        let (point, mut rows) = (self.well_formed(points, index)?, 0);
        let mut count = |keys: &[Cell]| rows += u64::from(self.keeps(keys));
        let cost = self.computation.model.rows_and_cost(point, &self.request, &mut count)?;
        Ok((rows, cost))
    }

    /// The points' rows, with their keys but no results yet.
    pub(crate) fn chunk(&self, numbers: Vec<u64>) -> Result<Chunk<'_>> {
        let computation = self.computation;
        let mut chunk = Chunk::new(self.points(&numbers)?, numbers, computation.layout);
        if self.is_uniform() {
            chunk.add_one_row_each();
            return Ok(chunk);
        }
        for index in 0..chunk.numbers.len() {
            let listed = chunk.add_point(|points, add| {
                let point = self.well_formed(points, index)?;
                computation.model.rows(point, &mut |keys| {
                    if self.keeps(keys) {
                        add(keys);
                    }
                })
            });
            if let Err(fault) = listed
                && computation.invalid == Invalid::Blank
            {
                chunk.points.set(index, computation.problem_field(), Value::Text(fault.cause.into()));
                chunk.add_blank_row();
            }
        }
        Ok(chunk)
    }

    /// A chunk's rows as columns.
    pub(crate) fn batch(&self, chunk: Chunk) -> Batch {
        self.batcher.batch(chunk)
    }

    /// Each point as messages name it: `decks = 8, peek = true`.
    pub(super) fn describe(&self, numbers: &[u64]) -> Result<Vec<String>> {
        let mut described = Vec::new();
        for numbers in numbers.chunks(self.points_at_once as usize) {
            let mut chunk = Chunk::new(self.points(numbers)?, numbers.to_vec(), self.computation.layout);
            chunk.add_one_row_each();
            described.extend(self.batch(chunk).rows().map(|row| self.computation.columns.schema.describe(row)));
        }
        Ok(described)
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
    #[inline]
    fn fill(&self, slots: &mut [u32]) {
        let fields = &self.axis.fields;
        let first = self.pooled.slot + (self.entry - self.pooled.start) as u32 * fields.len() as u32;
        (first..).zip(fields).for_each(|(slot, &field)| slots[field] = slot);
    }
}
