//! Makes points, and chunks of rows, from their numbers.
//!
//! A point's number counts through the axes as an odometer does: of `decks = [1, 2], peek = [true, false]`, point 2
//! has two decks and a peek. No table is ever listed whole, so one of a billion points takes no more memory.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::batch::Batcher;
use super::costs::pieces;
use crate::batch::{Batch, Condition};
use crate::chunk::{Cell, Chunk, Nesting, Point, Points};
use crate::declare::{Domain, Parameter};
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
    fn new(computation: &'a Computation, limits: Limits) -> Result<Self> {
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
            has_filters: computation.picks_rows(),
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
    fn keeps(&self, point: Point, keys: &[Cell]) -> bool {
        !self.has_filters || self.computation.keeps(point, keys)
    }

    /// How many rows of a point the table keeps and what the point costs, or why it is invalid.
    #[inline]
    pub(super) fn rows_and_cost(&self, points: &Points, index: usize) -> Result<(u64, Cost), Fault> {
        let (point, mut rows) = (self.well_formed(points, index)?, 0);
        let mut count = |keys: &[Cell]| rows += u64::from(self.keeps(point, keys));
        let cost = self.computation.model.rows_and_cost(point, &self.request, &mut count)?;
        if rows == 0 {
            self.computation.check_may_have_no_rows(point)?;
        }
        Ok((rows, cost))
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
            let listed = chunk.add_point(|points, add| {
                let (point, mut has_rows) = (self.well_formed(points, index)?, false);
                computation.model.rows(point, &mut |keys| {
                    if self.keeps(point, keys) {
                        has_rows = true;
                        add(keys);
                    }
                })?;
                if has_rows { Ok(()) } else { computation.check_may_have_no_rows(point) }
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
    pub(super) fn batch(&self, chunk: Chunk) -> Batch {
        self.batcher.batch(chunk)
    }

    /// Each point as messages name it, by those of its fields that pass a test: `decks = 8, peek = true`.
    pub(super) fn describe(&self, numbers: &[u64], is_named: impl Fn(usize) -> bool) -> Result<Vec<String>> {
        let (schema, mut described) = (&self.computation.columns.schema, Vec::new());
        for numbers in numbers.chunks(self.points_at_once as usize) {
            let mut chunk = Chunk::new(self.points(numbers)?, numbers.to_vec(), self.computation.layout);
            chunk.add_one_row_each();
            let named = || schema.identifying().filter(|&field| is_named(field));
            described.extend(self.batch(chunk).rows().map(|row| schema.describe_by(named(), row)));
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
        // Cases are the slowest axis.
        let spans = match computation.axes.first().and_then(Axis::cases) {
            Some(cases) => {
                let points_per_case = computation.points / cases.len();
                cases.locate(&numbers.iter().map(|number| number / points_per_case).collect::<Vec<_>>())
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
    #[inline]
    fn fill(&self, slots: &mut [u32]) {
        let fields = &self.axis.fields;
        let first = self.pooled.slot + (self.entry - self.pooled.start) as u32 * fields.len() as u32;
        (first..).zip(fields).for_each(|(slot, &field)| slots[field] = slot);
    }
}

/// The points at chosen entries of some axes, in row order.
pub(super) struct Selection {
    axes: Vec<ChosenEntries>,
}

struct ChosenEntries {
    nesting: Nesting,
    /// In rising order, or `None` for all.
    entries: Option<Vec<u64>>,
}

impl ChosenEntries {
    fn len(&self) -> u64 {
        self.entries.as_ref().map_or(self.nesting.len, |entries| entries.len() as u64)
    }

    fn get(&self, index: u64) -> u64 {
        self.entries.as_ref().map_or(index, |entries| entries[index as usize])
    }
}

impl Selection {
    /// `choose` gives an axis's entries in rising order, or `None` for all.
    pub(super) fn new(computation: &Computation, choose: impl Fn(&Axis) -> Option<Vec<u64>>) -> Self {
        let axes = &computation.axes;
        let chosen = |(index, axis)| ChosenEntries { nesting: Axis::nesting(axes, index), entries: choose(axis) };
        Self { axes: axes.iter().enumerate().map(chosen).collect() }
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
        self.axes.iter().map(ChosenEntries::len).product()
    }

    /// The points' numbers, so many at a time.
    pub(super) fn batches(&self, size: u64) -> impl Iterator<Item = Vec<u64>> {
        let is_whole = self.axes.iter().all(|axis| axis.entries.is_none());
        let number = move |index| if is_whole { index } else { self.number(index) };
        pieces(0..self.len(), size).map(move |indices| indices.map(number).collect())
    }

    fn number(&self, index: u64) -> u64 {
        let (mut number, mut rest) = (0, index);
        for axis in self.axes.iter().rev() {
            number += axis.nesting.stride * axis.get(rest % axis.len());
            rest /= axis.len();
        }
        number
    }
}

impl<'a> Grid<'a> {
    /// The grid of a computation whose size is within the limits. An absurd one is refused at once, since only the
    /// axes that bear on its size are looked at.
    pub(super) fn within(computation: &'a Computation, limits: Limits) -> Result<Self> {
        let mut grid = Grid::new(computation, limits)?;
        if grid.is_uniform() && computation.fractions.is_empty() {
            return Ok(grid);
        }
        // The first entry of any other axis stands for all its entries.
        let choosing = |choose: fn(&Axis) -> Option<Vec<u64>>| {
            Selection::new(
                computation,
                |axis| if bears_on_size(computation, axis) { choose(axis) } else { Some(vec![0]) },
            )
        };
        let (ends, all) = (choosing(|axis| Some(axis.values()?.ends())), choosing(|_| None));

        // A limit is nearly always passed at the end of a range, which may be slow to reach.
        if ends.len() < all.len() || grid.is_uniform() {
            grid.most_rows_listed = check_rows(&grid, &ends, 1)?;
        }
        // The rows of a uniform table are its points, which have been counted.
        if !grid.is_uniform() {
            grid.most_rows_listed = check_rows(&grid, &all, computation.points / all.len())?;
        }
        Ok(grid)
    }
}

fn bears_on_size(computation: &Computation, axis: &Axis) -> bool {
    let parameters = computation.model.declaration().parameters;
    let any_sets_size = parameters.iter().any(|parameter| parameter.sets_size);
    let sets_size = |parameter: &Parameter| parameter.sets_size || (parameter.sets_others.is_some() && any_sets_size);
    // A bad case has no values to go by, so it cannot stand for the others.
    let has_bad_cases = axis.cases().is_some_and(|cases| cases.any_bad);
    has_bad_cases || axis.fields.iter().filter_map(|&field| parameters.get(field)).any(sets_size)
}

/// Checks some points that each stand for `points_alike`, and gives the most rows that one can list.
fn check_rows(grid: &Grid, selection: &Selection, points_alike: u64) -> Result<u64> {
    let (computation, most_kept) = (grid.computation, most_rows_kept(grid.computation));
    let (mut rows, mut most_listed) = (0_u64, 1);
    for numbers in selection.batches(grid.points_at_once) {
        let points = grid.points(&numbers)?;
        for (index, &number) in numbers.iter().enumerate() {
            let listed = grid.most_rows(points.get(index)).map_err(|fault| grid.refusal(vec![(number, fault)]))?;
            most_listed = most_listed.max(listed);
            rows = rows.saturating_add(listed.min(most_kept).saturating_mul(points_alike));
            if rows > grid.limits.max_rows {
                let fault = grid.limits.too_many_rows(&format!("the table `{}`", computation.name));
                return Err(Error::input(fault.at(&computation.span)));
            }
        }
    }
    Ok(most_listed)
}

/// The most rows of a point that can pass the filters on row keys.
fn most_rows_kept(computation: &Computation) -> u64 {
    let keys = computation.model.declaration().keys.iter().zip(&computation.filters);
    let values_of_each = keys.map(|(key, filter)| match (filter, key.domain) {
        (Some(kept), _) => kept.len() as u64,
        (None, Domain::Words(words)) => words.len() as u64,
        (None, Domain::Whole { least, most }) => most.abs_diff(least) + 1,
        (None, _) => u64::MAX,
    });
    values_of_each.fold(1, u64::saturating_mul)
}
